"""The chance of getting out of each room, over thousands of fires that start anywhere.

python escape_chances.py [FIRES] [--cluster]      --cluster needs: pip install ".[cluster]"
"""

import argparse
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from rich.progress import track

import wayout

ROOMS = {
    "north-west": (2, 2),
    "north": (2, 9),
    "north-east": (2, 17),
    "south-west": (8, 2),
    "south": (8, 9),
    "south-east": (8, 17),
}
ALARM_TICKS = 3  # how long a fire burns before anybody moves


def worlds(office, fires):
    """A generator, so that memory stays flat however many fires there are."""
    origins = np.random.default_rng(0).choice(np.argwhere(~office.walls), fires)
    for origin in origins:
        hazards = [wayout.Spread(origin, speed=1 / 3)]
        for cell in ROOMS.values():
            yield wayout.World(
                office.walls, start=cell, goals=office.goals, hazards=hazards, cost=office.cost
            )


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("fires", type=int, nargs="?", default=2000)
    parser.add_argument("--cluster", action="store_true", help="use a local Dask cluster")
    options = parser.parse_args()
    (office,) = wayout.load(Path(__file__).with_name("building_fire.toml"))
    escapes = np.zeros(len(ROOMS))
    with ExitStack() as stack:
        executor = None
        if options.cluster:
            from distributed import Client

            executor = stack.enter_context(Client(dashboard_address=None)).get_executor()
        results = wayout.solve_many(
            worlds(office, options.fires), depart=ALARM_TICKS, executor=executor
        )
        for index, result in enumerate(track(results, "Burning", total=options.fires * len(ROOMS))):
            escapes[index % len(ROOMS)] += bool(result)
    for room, count in zip(ROOMS, escapes, strict=True):
        print(f"{room:12}{count / options.fires:4.0%}")


if __name__ == "__main__":
    main()
