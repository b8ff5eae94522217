"""The registry of judges. It drives recognition, the command line and the tests."""

from wayout.formats.judge import Judge
from wayout.formats.judges.aoc2022d24 import Aoc2022D24
from wayout.formats.judges.boj3055 import Boj3055
from wayout.formats.judges.boj4179 import Boj4179
from wayout.formats.judges.boj5427 import Boj5427
from wayout.formats.judges.boj16954 import Boj16954
from wayout.formats.judges.cf128a import Cf128a
from wayout.formats.judges.cses1194 import Cses1194
from wayout.formats.judges.ioi2009mecho import Ioi2009Mecho
from wayout.formats.judges.leetcode2258 import Leetcode2258
from wayout.formats.judges.swea7793 import Swea7793
from wayout.formats.judges.uva11624 import Uva11624

JUDGES: dict[str, Judge] = {
    judge.name: judge
    for judge in (
        Swea7793(),
        Boj16954(),
        Cf128a(),
        Boj3055(),
        Boj5427(),
        Boj4179(),
        Uva11624(),
        Cses1194(),
        Leetcode2258(),
        Ioi2009Mecho(),
        Aoc2022D24(),
    )
}
