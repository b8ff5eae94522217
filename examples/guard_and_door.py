"""A guard walks a corridor with one alcove, and the door at its end opens 2 ticks in 12."""

import numpy as np

import wayout

plan = np.array([list(row) for row in ["#####.######", "S.........+G", "############"]])
beat = [(1, col) for col in range(9, 1, -1)]

world = wayout.World(
    plan == "#",
    start=(1, 0),
    goals=plan == "G",
    hazards=[
        wayout.Patrol([beat + beat[-2:0:-1]]),  # there and back, for ever
        wayout.Door(plan == "+", open=[(0, 2)], period=12),
    ],
)

result = wayout.solve(world)
wayout.check(world, result.route)
print(f"Out at tick {result.arrival}, by {result.route.tolist()}")

# Without the alcove there is no getting past, and that is a proof, not a search that gave up.
plan[0] = "#"
sealed = wayout.World(plan == "#", start=(1, 0), goals=plan == "G", hazards=world.hazards)
print(wayout.solve(sealed).reason)
