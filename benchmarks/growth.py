"""Each engine at its usual size and with ten times the cells, against its stated cost."""

import math
import subprocess
import sys
import time
from pathlib import Path

import maps
import numpy as np
from measuring import duration, heading, megabytes, row

from wayout import Door, Drift, Rules, Spread, World, solve

# Each shape gives, for a number of cells, World's arguments and about how many ticks it spans.


def rocks_and_fire(cells):
    side = math.isqrt(cells)
    ends = {"start": (side // 8, side // 8), "goals": (side - 1, side - 1)}
    return {"walls": maps.rocks(side), "hazards": [Spread((0, 0), speed=0.5)], **ends}, 2 * side


def falling_walls(cells):
    blocks = maps.falling_walls(side := math.isqrt(cells))
    ends = {"start": (side - 1, 0), "goals": (0, side - 1), "rules": Rules(moves=8)}
    return {"walls": np.zeros_like(blocks), "hazards": [Drift(blocks, step=(1, 0))], **ends}, side


def serpentine(cells):
    side = math.isqrt(cells) // 4 * 4 + 1
    return {"walls": maps.serpentine(side, side), "start": (0, 0), "goals": (side - 1,) * 2}, cells


def door_and_no_way_out(cells):
    """Two cells of door that are open one tick in four: the walker cannot pass both."""
    arguments, ticks = serpentine(cells)
    last = len(arguments["walls"]) - 1
    door = Door([(last, last - 1), (last, last - 2)], open=[(0, 1)], period=4)
    return arguments | {"hazards": [door]}, ticks


def one_row(cells):
    return {"walls": np.zeros((1, cells), bool), "start": (0, 0), "goals": (0, cells - 1)}, cells


def one_column(cells):
    return {"walls": np.zeros((cells, 1), bool), "start": (0, 0), "goals": (cells - 1, 0)}, cells


WORST = [serpentine, one_row, one_column]
SHAPES = {
    "flood": [rocks_and_fire, *WORST],
    "sweep": [falling_walls, *WORST, door_and_no_way_out],
    "intervals": [rocks_and_fire, *WORST, door_and_no_way_out],
    "reference": [rocks_and_fire, *WORST, door_and_no_way_out],
}


def stated_cost(engine, cells, ticks):
    return {"flood": cells, "intervals": cells * math.log(ticks)}.get(engine, cells * ticks)


def growth():
    heading("engine", "world", "cells", "time", "its growth", "stated growth", "peak memory")
    for engine, shapes in SHAPES.items():
        sizes = (1000, 10_000) if engine == "reference" else (100_000, 1_000_000)
        for shape in shapes:
            runs = [[sys.executable, __file__, engine, shape.__name__, str(n)] for n in sizes]
            small, large = ([*map(float, subprocess.check_output(run).split())] for run in runs)
            row(
                f"`{engine}`",
                shape.__name__.replace("_", " "),
                " → ".join(f"{size:,}" for size in sizes),
                f"{duration(small[0])} → {duration(large[0])}",
                f"{large[0] / small[0]:.1f}",
                f"{large[2] / small[2]:.0f}",
                f"{small[1]:.1f} → {large[1]:.1f} MB",
            )


def _measure(engine, shape, cells):
    """In a process of its own, so that the peak is this search's."""
    arguments, ticks = shape(cells)
    solve(World(**shape(400)[0]), engine=engine)
    Path("/proc/self/clear_refs").write_text("5")  # forget the peak so far
    before, times, peak = megabytes("VmRSS"), [], None
    while sum(times) < 1.5:
        began = time.perf_counter()
        getattr(solve(World(**arguments), engine=engine), "route", None)
        times.append(time.perf_counter() - began)
        peak = peak or megabytes("VmHWM")
    print(min(times), peak - before, stated_cost(engine, cells, ticks))


if __name__ == "__main__":
    _measure(sys.argv[1], globals()[sys.argv[2]], int(sys.argv[3]))
