"""The earliest escape through a grid that changes over time, or proof that there is none.

Only the names in `__all__` are public.
"""

from wayout.analysis import (
    earliest_arrival,
    first_occupied,
    latest_departure,
    occupied,
    reachable,
)
from wayout.batch import solve_many
from wayout.checking import check
from wayout.floors import Floors
from wayout.formats import dumps, load, loads
from wayout.hazards import Deadline, Door, Drift, Frames, Hazard, Patrol, Spread
from wayout.pictures import render, render_margin
from wayout.pictures import thumbnail as _thumbnail
from wayout.results import BudgetExceeded, Escaped, FormatError, IllegalRoute, Trapped, Undecided
from wayout.rules import Rules
from wayout.solving import solve
from wayout.values import NEVER
from wayout.version import __version__
from wayout.world import World

World._draw = _thumbnail

__all__ = [
    "NEVER",
    "BudgetExceeded",
    "Deadline",
    "Door",
    "Drift",
    "Escaped",
    "Floors",
    "FormatError",
    "Frames",
    "Hazard",
    "IllegalRoute",
    "Patrol",
    "Rules",
    "Spread",
    "Trapped",
    "Undecided",
    "World",
    "__version__",
    "check",
    "dumps",
    "earliest_arrival",
    "first_occupied",
    "latest_departure",
    "load",
    "loads",
    "occupied",
    "reachable",
    "render",
    "render_margin",
    "solve",
    "solve_many",
]
