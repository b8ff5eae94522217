"""Finds, shrinks and explains the inputs on which someone's program is wrong."""

from wayout.stress.problem import Problem
from wayout.stress.problems.blizzards import Blizzards
from wayout.stress.problems.falling import Falling
from wayout.stress.problems.spreading import Escape, Monsters, Outside
from wayout.stress.problems.waiting import Mecho, Safehouse

PROBLEMS: dict[str, Problem] = {
    problem.judge.name: problem
    for problem in (
        Escape("swea7793", smallest=2),
        Escape("boj3055", smallest=1),
        Falling("boj16954"),
        Falling("cf128a"),
        Outside("boj5427"),
        Outside("boj4179"),
        Outside("uva11624"),
        Monsters("cses1194"),
        Safehouse("leetcode2258"),
        Mecho("ioi2009mecho"),
        Blizzards("aoc2022d24"),
    )
}
