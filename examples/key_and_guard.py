"""The exit counts only with the key, which lies in a dead end beyond a guard."""

import numpy as np

import wayout

LEVEL = """
###########
#S..#####k#
#.#.....#.#
#.#.###...#
#G#.....###
###########
"""
level = np.array([list(row) for row in LEVEL.split()])
round_ = [
    (2, 7),
    (2, 6),
    (2, 5),
    (2, 4),
    (2, 3),
    (3, 3),
    (4, 3),
    (4, 4),
    (4, 5),
    (4, 6),
    (4, 7),
    (3, 7),
]

world = wayout.World(
    level == "#",
    start=(1, 1),
    goals=level == "G",
    via=[level == "k"],  # one search, so an early key that leads nowhere cannot mislead it
    hazards=[wayout.Patrol([round_])],
)

result = wayout.solve(world)
key_tick = result.route.tolist().index([1, 9])
print(f"The key at tick {key_tick}, the exit at tick {result.arrival}.")

wayout.render(world, result, path="key_and_guard.png", title="Fetch the key past the guard")
