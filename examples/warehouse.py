"""A warehouse: each new robot plans round those before it, and parks where nobody will pass."""

import numpy as np

import wayout

shelves = np.zeros((13, 22), bool)
shelves[2:-1:2, 2:-2] = True
shelves[:, 7::7] = False

jobs = [((row, 0), (12 - row, 21)) for row in (1, 3, 5, 7, 9, 11)]
jobs += [((row, 21), (12 - row, 0)) for row in (2, 6, 10)]

paths = []
for number, (start, goal) in enumerate(jobs):
    world = wayout.World(
        shelves,
        start=start,
        goals=[goal],
        hazards=[wayout.Patrol(paths, end="stay")],  # no head-on swaps: contact="swap" by default
        rules=wayout.Rules(stay=True),
    )
    result = wayout.solve(world)
    if not result:
        raise SystemExit(f"Robot {number} is stuck. {result.reason}")
    paths.append(result.route)
    print(f"Robot {number} parks at tick {result.arrival}.")

wayout.render(world, result, path="warehouse.html", title="The last robot, among the others")
