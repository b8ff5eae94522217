import numpy as np
import pytest
from hypothesis import given
from PIL import Image
from support.outside import shared
from support.worlds import drawn, random_world, randoms

import wayout
from wayout import NEVER, Deadline, Door, Drift, FormatError, Frames, Patrol, Rules, Spread

# Every key of version 1. Later releases must go on reading this text as this world.
VERSION_1 = '''version = 1
via = ["k", [[0, 1]]]
portals = [[[0, 1], [2, 6]]]
cost = { "~" = 3 }
map = """
S.~#...G
.v.#.*.k
...+....
"""
[rules]
moves = 8
wait = false
cut_corners = false
stay = true
[[spread]]
sources = "*"
speed = "1/3"
moves = [[0, 1]]
delay = 2
immune = "G"
use_portals = false
[[drift]]
cells = "v"
step = [1, 0]
every = 2
wrap = true
within = [0, 0, 3, 3]
contact = "swap"
[[door]]
cells = "+"
open = [[0, 3]]
period = 10
[[patrol]]
paths = [[[2, 5], [2, 6]]]
end = "stay"
delay = 1
contact = "solid"
[[deadline]]
ticks = { "k" = 40 }
[[frames]]
frames = ["+", []]
end = "vanish"
contact = "solid"
'''
MAP = 'map = """\nS.\n.G\n"""\n'
ENDS = "start = [0, 0]\ngoals = [[0, 0]]\n"


def test_version_1():
    cost, ticks, frames = np.ones((3, 8)), np.full((3, 8), NEVER), np.zeros((2, 3, 8))
    cost[0, 2], ticks[1, 7], frames[0, 2, 3] = 3, 40, 1
    hazards = [
        Spread((1, 5), speed=1 / 3, moves=[(0, 1)], delay=2, immune=(0, 7), use_portals=False),
        Drift((1, 1), step=(1, 0), every=2, wrap=True, within=(0, 0, 3, 3), contact="swap"),
        Door((2, 3), open=[(0, 3)], period=10),
        Patrol([[(2, 5), (2, 6)]], end="stay", delay=1, contact="solid"),
        Deadline(ticks),
        Frames(frames, end="vanish", contact="solid"),
    ]
    rules = Rules(moves=8, wait=False, cut_corners=False, stay=True)
    options = {"via": [(1, 7), (0, 1)], "portals": [((0, 1), (2, 6))], "cost": cost, "rules": rules}
    expected = [drawn("S..#...G/...#..../........", hazards, **options)]
    assert wayout.loads(VERSION_1) == wayout.loads(f"```toml\n{VERSION_1}```\n") == expected
    assert wayout.loads(VERSION_1.replace("\n", " \r\n  ").encode("utf-16")) == expected


@given(randoms)
def test_dumps_and_loads_are_inverses(rng):
    world = random_world(rng, most_hazards=5)
    (copy,) = wayout.loads(wayout.dumps(world))
    assert copy == world
    assert copy.hazards == world.hazards


def test_awkward_values_survive():
    names = ['a "b" \\ \n', "2층 \u00a0 😀"]
    world = wayout.Floors(np.zeros((2, 1, 1)), names=names).world(
        start=(0, 0, 0), goals=(), hazards=[Patrol([]), Spread((), speed=10**30)]
    )
    assert wayout.loads(wayout.dumps(world)) == [world]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("version = 2\nnovelty = 1\n", 1, "version 2"),
        (MAP + "goal = [1, 1]\n", 5, "did you mean 'goals'"),
        (MAP + '[[spread]]\nsources = []\n[[spread]]\nsorces = "."\n', 8, "did you mean 'sources'"),
        (MAP + "[[spreads]]\n", 5, "did you mean 'spread'"),
        (MAP + "[rules]\nvia = []\n", 6, "above the first"),
        (MAP + "moves = 8\n", 5, r"under \[rules\]"),
        (MAP.replace(".G", ".g"), 3, "'g'; did you mean 'G'"),
        (MAP.replace(".G", "FG") + '[[spread]]\nsources = "f"\n', 3, "'F'; did you mean 'f'"),
        (MAP.replace(".G", "SG"), 3, "second 'S'"),
        (MAP.replace(".G", ".."), 1, "no 'G'"),
        (MAP.replace(".G", ".G."), 3, "3 cells"),
        (MAP + "start = [0, 1]\n", 2, "'S'"),
        (MAP + "[[door]]\ncells = [0, 1]\n", 5, "needs `open"),
        (MAP + "[[door]]\ncells = [0, 1]\nopen = []\nperiod = 0\n", 8, "period"),
        (MAP + "[[spread]]\nsources = [[5, 5]]\n", 6, "outside"),
        (MAP + '[[spread]]\nsources = []\nspeed = "1e999999999"\n', 7, "speed"),
        (MAP + '[[spread]]\nsources = []\nspeed = "1/0"\n', 7, "speed"),
        (MAP + 'cost = { "." = 0 }\n', 5, "cost"),
        (MAP + "rules = 3\n", 5, "table"),
        (MAP + "via = [\n", 5, "TOML"),
        ('map_file = "absent.png"\n', 1, "no file"),
        ("version = 1\n", 1, "map or map_file"),
    ],
)
def test_a_fault_is_placed_and_explained(text, line, words):
    with pytest.raises(FormatError, match=words) as raised:
        wayout.loads(text)
    assert raised.value.line == line


@pytest.mark.parametrize(
    "junk", ["3", '"x"', "[]", "[[]]", "[1]", "{}", "true", "nan", "1979-05-27"]
)
def test_a_value_of_any_type_is_read_or_refused(junk):
    lines, refused = VERSION_1.split("\n"), 0
    for index, line in enumerate(lines):
        if " = " in line and not line.startswith("map"):
            spoilt = [*lines[:index], f"{line.split(' = ')[0]} = {junk}", *lines[index + 1 :]]
            try:
                wayout.solve(wayout.loads("\n".join(spoilt))[0])
            except FormatError:
                refused += 1
    assert refused > 15


def walls_of(folder, name):
    (folder / "plan.toml").write_text(f"map_file = '{name}'\n{ENDS}")
    return wayout.load(folder / "plan.toml")[0].walls


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "RGBA", "LA", "I;16", "P with alpha"])
def test_png_plans(tmp_path, mode):
    dark = np.array([[0, 1, 0], [1, 1, 0]], bool)
    grey = Image.fromarray(np.where(dark, 40, 220).astype(np.uint8))
    if mode == "I;16":
        image = Image.fromarray(np.where(dark, 9000, 60000).astype(np.uint16))
    elif mode in ("RGBA", "LA", "P with alpha"):  # black ink on nothing
        image = Image.new("RGBA", grey.size)
        image.putalpha(Image.fromarray(dark.astype(np.uint8) * 255))
        image = image.quantize() if mode == "P with alpha" else image.convert(mode)
    else:
        image = grey.convert(mode, dither=Image.Dither.NONE)
    image.save(tmp_path / "plan.png")
    assert np.array_equal(walls_of(tmp_path, "plan.png"), dark)


def test_arrays_and_moving_ai_maps(tmp_path):
    np.save(tmp_path / "plan.npy", np.eye(2, 3).T)
    assert np.array_equal(walls_of(tmp_path, "plan.npy"), np.eye(3, 2))
    (tmp_path / "a.map").write_bytes(b"type octile\r\nheight 2\r\nwidth 4\r\nmap\r\n.GS.\r\n@OTW")
    assert walls_of(tmp_path, "a.map").tolist() == [[False] * 4, [True] * 4]
    np.save(tmp_path / "cost.npy", np.full((2, 2), 4))
    (tmp_path / "slow.toml").write_text(f'cost = "cost.npy"\n{MAP}')
    assert wayout.solve(wayout.load(tmp_path / "slow.toml")[0]).arrival == 8


def test_a_real_moving_ai_map(tmp_path):
    path = shared("judges/movingai/maze512-32-9.map")
    assert walls_of(tmp_path, path).sum() == path.read_text().count("@")


class Bomb:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_nothing_is_unpickled_and_damage_is_reported(tmp_path):
    np.save(tmp_path / "bomb.npy", np.array([[Bomb(tmp_path / "exploded")]]), allow_pickle=True)
    np.save(tmp_path / "cut.npy", np.zeros((50, 50)))
    (tmp_path / "cut.npy").write_bytes((tmp_path / "cut.npy").read_bytes()[:300])
    (tmp_path / "text.png").write_text("not a picture")
    (tmp_path / "short.map").write_text("type octile\nheight 3\nwidth 1\nmap\n.\n")
    for name in ("bomb.npy", "cut.npy", "text.png", "short.map"):
        with pytest.raises(FormatError, match=name):
            walls_of(tmp_path, name)
    assert not (tmp_path / "exploded").exists()
