"""UVa 11624: the cases of BOJ 4179, after a count."""

from wayout.formats.judges.boj4179 import Boj4179


class Uva11624(Boj4179):
    name = "uva11624"
    title = "UVa 11624, Fire!"
    counted = True
