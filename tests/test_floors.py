import numpy as np
import pytest
from hypothesis import given
from support.worlds import arrival, randoms

import wayout
from wayout import Drift, Floors, Rules, Spread, World

EMPTY = np.zeros((3, 2, 3), bool)


def test_stairs_lead_both_ways_unless_told():
    stairs = [((0, 0, 2), (2, 1, 0))]
    ends = {"start": (2, 0, 0), "goals": (0, 0, 0)}
    floors = Floors(EMPTY, stairs)
    world = floors.world(**ends)
    assert arrival(world) == 4
    assert floors.places(wayout.solve(world).route)[:3].tolist() == [
        [2, 0, 0],
        [2, 1, 0],
        [0, 0, 2],
    ]
    assert arrival(Floors(EMPTY, stairs, one_way=True).world(**ends)) is None
    assert wayout.loads(wayout.dumps(world))[0].floors == ("Floor 0", "Floor 1", "Floor 2")


@pytest.mark.parametrize("reach", range(1, 14))
def test_floors_never_leak(reach):
    floors, moves = Floors(EMPTY), [(0, 1), (0, -1), (1, 0), (0, reach), (1, -reach)]
    body = floors.cells([(1, 1, 2)])
    hazards = [Spread(body, moves=moves, delay=9), Drift(body, step=(0, reach), wrap=True)]
    world = floors.world(start=(1, 0, 0), goals=(), hazards=hazards, rules=Rules(moves=moves))
    for ticks in (wayout.earliest_arrival(world), wayout.first_occupied(world)):
        assert (floors.split(ticks) < wayout.NEVER).any(axis=(1, 2)).tolist() == [
            False,
            True,
            False,
        ]


def test_translation_goes_both_ways():
    floors, places = Floors(EMPTY), np.argwhere(~EMPTY)
    assert np.array_equal(floors.places(floors.cells(places)), places)
    stack = np.arange(EMPTY.size).reshape(EMPTY.shape)
    assert np.array_equal(floors.split(floors.join(stack)), stack)
    assert np.array_equal(floors.join(stack)[tuple(floors.cells(places).T)], stack.ravel())


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: Floors(EMPTY, [((0, 0, 0), (3, 0, 0))]), "stairs.*outside"),
        (lambda: Floors(~EMPTY, [((0, 0, 0), (1, 0, 0))]), "stairs.*wall"),
        (lambda: Floors(EMPTY, names=["one"]), "names"),
        (lambda: Floors(EMPTY).places([(0, 4)]), "on no floor"),
        (lambda: Floors(EMPTY).world(start=(0, 0), goals=()), "start must be"),
    ],
)
def test_bad_floors(call, words):
    with pytest.raises(ValueError, match=words):
        call()


@given(randoms)
def test_slow_ground_equals_tcods_dijkstra(rng):
    path = pytest.importorskip("tcod.path")
    noise, diagonal = np.random.default_rng(rng.getrandbits(32)), rng.randint(0, 1)
    cost = noise.integers(0, rng.choice([3, 9, 10**6]), (rng.randint(1, 20), rng.randint(1, 20)))
    cost[0, 0] = 7
    expected = path.maxarray(cost.shape, np.int32)
    expected[0, 0] = 0
    path.dijkstra2d(expected, cost, 1, diagonal, out=expected)
    goal = len(cost) - 1, len(cost[0]) - 1
    world = World(
        cost == 0, start=(0, 0), goals=goal, cost=cost, rules=Rules(moves=4 + 4 * diagonal)
    )
    assert np.array_equal(wayout.earliest_arrival(world), expected)
    assert getattr(wayout.solve(world), "arrival", wayout.NEVER) == expected[goal]
