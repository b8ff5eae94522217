"""BOJ 5427: the game of BOJ 4179, after a count, and with the width before the height."""

from typing import ClassVar

from wayout.formats.judges.boj4179 import Boj4179


class Boj5427(Boj4179):
    name = "boj5427"
    title = "Baekjoon 5427, 불 (Fire)"
    symbols = ".#@*"
    unique: ClassVar[dict[str, str]] = {"@": "the start"}
    counted = True
    header = ("cols", "rows")
