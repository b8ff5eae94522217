"""The compiled hot loops. `COMPILED` is False where the package was built without a compiler.

A cell here is the flat index `row * width + col`. Every search has a `run(work)` that releases the
GIL and returns a status after about `work` steps, so its caller can watch the clock and Ctrl-C.
"""

RUNNING, FOUND, EXHAUSTED, START_TAKEN, CROWDED = range(5)  # as in common.pxd

try:
    from wayout.kernels import (
        course,
        dash,
        flood,
        intervals,
        paths,
        planes,
        race,
        stepper,
        sweep,
        terrain,
        tiles,
        timeline,
    )
except ImportError:
    COMPILED = False
else:
    COMPILED = True

__all__ = [
    "course",
    "dash",
    "flood",
    "intervals",
    "paths",
    "planes",
    "race",
    "stepper",
    "sweep",
    "terrain",
    "tiles",
    "timeline",
]
