"""`World` and `solve` beside other libraries, and `auto` beside each engine."""

import time
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import maps
import numpy as np
import peers
from measuring import duration, heading, megabytes, ratio_heading, ratio_row, row, side_by_side

from wayout import Drift, Patrol, Rules, Spread, World, solve, solve_many


class Work(NamedTuple):
    name: str
    build: Callable[[], World]
    peers: dict[str, Callable]
    target: float | None


def arrival(world, **options):
    result = solve(world, **options)
    return len(result.route) - 1 if result else None


def fire(name, walls, start, goal, source, target=40):
    def build():
        return World(walls, start=start, goals=[goal], hazards=[Spread([source])])

    rivals = {"tcod": peers.tcod_fire, "SciPy": peers.scipy_fire}
    return Work(
        name, build, {n: partial(f, walls, start, goal, source) for n, f in rivals.items()}, target
    )


def fire_works():
    """From a fire at the walker's heels on a straight run, to those that need the whole map."""
    for side in (512, 1024, 2048, 4096):
        ends = (side // 8, side // 8), (side - 1, side - 1)
        yield fire(f"fire, {side}²", maps.rocks(side), *ends, (0, 0))
    yield fire("fire cuts the way, 2048²", maps.rocks(2048), (0, 0), (2047, 2047), (1024, 1024))
    walls = maps.rocks(2048)
    yield fire("fire, along a row, 2048²", walls, (1024, 0), (1024, 2047), (0, 0))
    walls = walls.copy()
    walls[-9, -9:] = walls[-9:, -9] = True
    yield fire("fire, goal walled off, 2048²", walls, (0, 0), (2047, 2047), (0, 2047))
    if (maze := maps.moving_ai("maze512-32-9.map")) is not None:
        yield fire("fire, maze512-32-9", maze, (40, 40), (500, 500), (1, 1))
    walls, start, goal = maps.rocks(1024), (128, 128), (1023, 1023)
    cost = np.random.default_rng(0).integers(1, 5, walls.shape, np.int32)

    def build():
        hazards = [Spread([(0, 0)], speed=Fraction(1, 3))]
        return World(walls, start=start, goals=[goal], hazards=hazards, cost=cost)

    rival = partial(peers.tcod_fire, walls, start, goal, (0, 0), cost, 3)
    yield Work("fire over slow ground, 1024²", build, {"tcod": rival}, 10)


def drift_works():
    blocks, (walls, winds) = maps.falling_walls(1024), maps.blizzards(1024)

    def falling():
        hazards, ends = [Drift(blocks, step=(1, 0))], {"start": (1023, 0), "goals": [(0, 1023)]}
        return World(np.zeros_like(blocks), hazards=hazards, rules=Rules(moves=8), **ends)

    def valley():
        how = {"wrap": True, "within": (1, 1, 1023, 1023), "contact": "pass"}
        hazards = [Drift(mask, step=step, **how) for step, mask in winds.items()]
        return World(walls, start=(0, 1), goals=[(1023, 1022)], hazards=hazards)

    yield Work("falling walls, 1024²", falling, {"NumPy": partial(peers.numpy_falling, blocks)}, 80)
    yield Work(
        "blizzards, 1024²", valley, {"NumPy": partial(peers.numpy_blizzards, walls, winds)}, 80
    )


def still_works():
    rivals = {"tcod": peers.tcod_still, "pyastar2d": peers.pyastar_still, "w9": peers.w9_still}
    for name, walls, start, goal in (
        ("20% rocks, 1024²", maps.rocks(1024), (0, 0), (1023, 1023)),
        ("empty, 1024²", maps.rocks(1024, 0), (0, 0), (1023, 1023)),
        ("goal 20 steps away, 1024²", maps.rocks(1024, 0), (512, 512), (522, 522)),
        ("maze512-32-9", maps.moving_ai("maze512-32-9.map"), (1, 1), (500, 500)),
        ("random-32-32-20", maps.moving_ai("random-32-32-20.map"), (0, 0), (31, 31)),
    ):
        if walls is not None:
            build = partial(World, walls, start=start, goals=[goal])
            found = {peer: partial(rival, walls, start, goal) for peer, rival in rivals.items()}
            yield Work(f"no hazards, {name}", build, found, 1)


def among_robots(side, count, ticks, fire=None):
    """Each side gets lists of tuples, in its own axis order."""
    walls = maps.rocks(side, 0.1)
    paths = maps.robots(walls, count, ticks)
    ours, theirs = ([list(map(tuple, p)) for p in a.tolist()] for a in (paths, paths[..., ::-1]))
    start, goal = (0, 0), (side - 1, side - 1)

    def build():
        hazards = [Patrol(ours, end="vanish")]
        hazards += [Spread([fire[0]], speed=Fraction(1, fire[1]))] if fire else []
        return World(walls, start=start, goals=[goal], hazards=hazards)

    return build, partial(peers.w9_among, walls, theirs, fire), start, goal


def robot_works():
    settings = [
        (f"{n:,} robots, {side}²", (side, n, side)) for side in (256, 1024) for n in (200, 2000)
    ]
    for name, setting in [*settings, ("fire and 10 patrols, 64²", (64, 10, 128, ((32, 8), 3)))]:
        build, set_up, start, goal = among_robots(*setting)
        yield Work(name, build, {"w9": lambda s=set_up, a=start, b=goal: s()(a, b)}, 20)


GROUPS = {"fire": fire_works, "drift": drift_works, "still": still_works, "robots": robot_works}


def against_peers(group):
    ratio_heading()
    for work in GROUPS[group]():
        ours, *theirs = side_by_side(lambda w=work: arrival(w.build()), *work.peers.values())
        for peer, seconds in zip(work.peers, theirs, strict=True):
            ratio_row(work.name, peer, ours, seconds, work.target)


def queries():
    """Twenty journeys in a world that both sides have already set up."""
    ratio_heading()
    for side, count in ((256, 200), (256, 2000), (1024, 200), (1024, 2000)):
        build, set_up, start, goal = among_robots(side, count, side)
        world, rival = build(), set_up()
        cells = np.random.default_rng(3).choice(np.argwhere(~world.walls), (19, 2)).tolist()
        trips = [(start, goal), *((tuple(a), tuple(b)) for a, b in cells)]
        trips = [(a, b) for a, b in trips if solve(world, start=a, goals=[b])]
        ours, theirs = side_by_side(
            lambda w=world, t=trips: tuple(arrival(w, start=a, goals=[b]) for a, b in t),
            lambda r=rival, t=trips: tuple(r(a, b) for a, b in t),
        )
        name = f"{count:,} robots, {side}², the query alone"
        ratio_row(name, "w9", ours / len(trips), theirs / len(trips), 3)


def engines():
    heading("work", "auto", "flood", "sweep", "intervals", "auto / best (target 1.5)")
    for work in (work for group in GROUPS.values() for work in group()):
        names = [
            "auto",
            *(n for n in ("flood", "sweep", "intervals") if _is_quick(work.build(), n)),
        ]
        runs = (lambda name=name, w=work: arrival(w.build(), engine=name) for name in names)
        times = dict(zip(names, side_by_side(*runs, seconds=0.5), strict=True))
        ratio = times["auto"] / min(seconds for name, seconds in times.items() if name != "auto")
        shown = (
            duration(times[n]) if n in times else ""
            for n in ("auto", "flood", "sweep", "intervals")
        )
        row(work.name, *shown, f"{ratio:.2f}" + " **missed**" * (ratio > 1.5))


def _is_quick(world, engine):
    try:
        bool(solve(world, engine=engine, timeout=3))
    except (ValueError, TypeError):  # refused, or undecided
        return False
    return True


def threads():
    """Worlds are built outside the clock, or inside it; either way each is solved only once."""
    walls = maps.rocks(512)
    sources = np.random.default_rng(0).choice(np.argwhere(~walls), 600)
    ratio_heading()

    def worlds(speed):
        ends = {"start": (64, 64), "goals": [(511, 511)]}
        return (World(walls, hazards=[Spread(cell, speed=speed)], **ends) for cell in sources)

    for name, speed, prepare in (
        ("fire", 1, list),
        ("half-speed fire", 0.5, list),
        ("fire, built on the way", 1, iter),
        ("half-speed fire, built on the way", 0.5, iter),
    ):
        times, answers = ([], []), set()
        for _ in range(7):
            for found, verb in zip(
                times, (partial(solve_many, workers=2), partial(map, solve)), strict=True
            ):
                stream, began = prepare(worlds(speed)), time.perf_counter()
                answers.add(tuple(getattr(result, "arrival", None) for result in verb(stream)))
                found.append(time.perf_counter() - began)
        if len(answers) != 1:
            raise SystemExit("the answers differ")
        work = f"`solve_many`, 2 threads, 600 × 512², {name}"
        ratio_row(work, "a loop of `solve`", *map(np.median, times), 1.7)


def stream():
    """A million small worlds. Memory must not grow after the first tenth."""
    heading("worlds through `solve_many`", "seconds", "memory in use")
    walls, began = maps.rocks(16), time.perf_counter()
    worlds = (World(walls, start=(0, 0), goals=[(15, 15)]) for _ in range(10**6))
    for number, _ in enumerate(solve_many(worlds), 1):
        if number in (10**5, 10**6):
            row(f"{number:,}", f"{time.perf_counter() - began:.0f}", f"{megabytes('VmRSS'):.0f} MB")
