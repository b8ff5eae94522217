"""Draws the pictures in the docs again: python docs/pictures.py"""

import contextlib
import runpy
import tempfile
from pathlib import Path

import wayout

DOCS = Path(__file__).resolve().parent
(DOCS / "images").mkdir(exist_ok=True)

(chase,) = wayout.loads("""
map = '''
.S...#.......
.###.#.#.##.#
.....#....#..
#.##...##.##.
*.#..#..#...G
'''
[[spread]]
sources = "*"
speed = "2/3"
[[patrol]]
paths = [[[2, 6], [2, 7], [2, 8], [2, 9], [3, 9], [2, 9], [2, 8], [2, 7]]]
""")
wayout.render(chase, path=DOCS / "images/replay.gif")

for example in ("three_storeys", "key_and_guard"):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        runpy.run_path(str(DOCS.parent / f"examples/{example}.py"))
        (DOCS / f"images/{example}.png").write_bytes(Path(f"{example}.png").read_bytes())
