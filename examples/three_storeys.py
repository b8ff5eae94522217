"""Three storeys, slow stairs at both ends, and a fire on the first floor."""

from fractions import Fraction

import numpy as np

import wayout

STOREY = """
#############
#...#...#...#
#...#...#...#
##.###.###.##
#...........#
##.###.###.##
#...#...#...#
#############
"""
plans = np.array([[[symbol == "#" for symbol in row] for row in STOREY.split()]] * 3)
exit_ = (0, 4, 0)
plans[exit_] = False

stairs = [((floor, 4, col), (floor + 1, 4, col)) for floor in (0, 1) for col in (1, 11)]
cost = np.ones(plans.shape, int)
cost[:, 4, [1, 11]] = 4  # a flight takes four ticks

building = wayout.Floors(plans, stairs, names=["Ground floor", "First floor", "Second floor"])
fire = wayout.Spread(building.cells([(1, 1, 2)]), speed=Fraction(1, 5))
world = building.world(start=(2, 1, 10), goals=[exit_], hazards=[fire], cost=cost)

result = wayout.solve(world)
floors = building.places(result.route)[:, 0]
print(f"Out at tick {result.arrival}; ticks on each floor: {np.bincount(floors).tolist()}")

latest = building.split(wayout.latest_departure(world))
for name, ticks, walls in zip(building.names, latest, plans, strict=True):
    print(f"{name}: {np.sum(ticks[~walls] < 0)} cells have no way out even at tick 0.")

wayout.render_margin(world, path="three_storeys.png", title="A fire on the first floor")
