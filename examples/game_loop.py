"""Replanning in a game loop: the plan is made again whenever a new fire breaks out."""

from fractions import Fraction

import numpy as np

import wayout

FRAME_BUDGET = 0.25  # seconds; a game would allow a few milliseconds, which is ample here

rng = np.random.default_rng(4)
walls = rng.random((48, 48)) < 0.15
hero, door = (0, 0), (47, 47)
walls[hero] = walls[door] = False

fires, plan, tick = [], [], 0
while hero != door:
    if tick % 20 == 0:
        origin = rng.integers(0, 40, size=2)
        fires.append(wayout.Spread(origin, speed=Fraction(1, 4), delay=tick))
        plan = []
    if not plan:
        world = wayout.World(walls, start=hero, goals=[door], hazards=fires)
        match wayout.solve(world, depart=tick, timeout=FRAME_BUDGET):
            case wayout.Escaped(route=route, arrival=arrival):
                plan = [tuple(cell) for cell in route[1:].tolist()]
                print(f"tick {tick}: new plan from {hero}, out at tick {arrival}")
            case wayout.Trapped(reason=reason):
                raise SystemExit(f"Game over. {reason}")
            case wayout.Undecided():
                plan = [hero]  # stand still for a frame, and ask again
    hero, tick = plan.pop(0), tick + 1

print(f"Escaped at tick {tick}.")
