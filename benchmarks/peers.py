"""The same work done with other libraries, each in the fastest way that we know.

Each function returns the arrival tick, or None. Set-up is inside the function, and so is counted.
"""

import numpy as np
import pyastar2d
import tcod.path
from scipy.sparse import csgraph, csr_array
from w9_pathfinding import envs, mapf, pf


def _tcod_map(cost, source):
    ticks = tcod.path.maxarray(cost.shape, np.int32)
    ticks[source] = 0
    return tcod.path.dijkstra2d(ticks, cost, 1, 0, out=ticks)


def tcod_fire(walls, start, goal, source, cost=None, slowness=1):
    """One map for the fire and one for the walker.

    Comparing them at the goal is exact at equal speeds. On slow ground it is not, which favours
    the peer; the benchmark's map is one on which the answer is still right.
    """
    floor = (~walls).view(np.uint8)
    fire, walker = (
        _tcod_map(floor, source),
        _tcod_map(floor if cost is None else floor * cost, start),
    )
    return int(walker[goal]) if walker[goal] < int(fire[goal]) * slowness else None


def scipy_fire(walls, start, goal, source):
    """Two breadth-first orders, several times faster here than `csgraph.dijkstra`."""
    fenced = np.pad(walls, 1, constant_values=True)
    width, floor = fenced.shape[1], ~fenced.ravel()
    near = np.flatnonzero(floor).astype(np.int32)[:, None] + np.int32([-width, -1, 1, width])
    edges = near.ravel()  # an edge into a wall is harmless, since none leads out
    starts = np.concatenate([[0], np.cumsum(floor, dtype=np.int32) * 4], dtype=np.int32)
    graph = csr_array((np.ones(len(edges)), edges, starts), shape=(floor.size,) * 2)

    def distance(cell):
        _, before = csgraph.breadth_first_order(graph, (cell[0] + 1) * width + cell[1] + 1)
        node, steps = (goal[0] + 1) * width + goal[1] + 1, 0
        while (node := before[node]) >= 0:
            steps += 1
        return steps or np.inf

    return walker if (walker := distance(start)) < distance(source) else None


def numpy_falling(blocks):
    """No route is kept, which favours the peer. Rows that the walls have left are not masked."""
    side = len(blocks)
    free, cells = ~blocks, np.zeros_like(blocks)
    cells[-1, 0] = True
    for tick in range(1, 4 * side):
        wide = cells.copy()
        wide[:, 1:] |= cells[:, :-1]
        wide[:, :-1] |= cells[:, 1:]
        cells = wide.copy()
        cells[1:] |= wide[:-1]
        cells[:-1] |= wide[1:]
        for fallen in (tick - 1, tick):
            cells[fallen:] &= free[: max(side - fallen, 0)]
        if cells[0, -1] or not cells.any():
            return tick if cells[0, -1] else None
    return None


def numpy_blizzards(walls, winds):
    """No route is kept. Each wind is stored twice over, so a shift is a slice and not a roll."""
    height, width = len(walls) - 2, len(walls[0]) - 2
    calm = {step: np.tile(~mask[1:-1, 1:-1], (2, 2)) for step, mask in winds.items()}
    floor, cells = ~walls, np.zeros_like(walls)
    cells[0, 1] = True
    for tick in range(1, 100 * height):
        moved = cells.copy()
        moved[1:] |= cells[:-1]
        moved[:-1] |= cells[1:]
        moved[:, 1:] |= cells[:, :-1]
        moved[:, :-1] |= cells[:, 1:]
        moved &= floor
        for (drow, dcol), mask in calm.items():
            top, left = -drow * tick % height, -dcol * tick % width
            moved[1:-1, 1:-1] &= mask[top : top + height, left : left + width]
        cells = moved
        if cells[-1, -2]:
            return tick
    return None


def tcod_still(walls, start, goal):
    graph = tcod.path.SimpleGraph(cost=(~walls).view(np.int8), cardinal=1, diagonal=0)
    finder = tcod.path.Pathfinder(graph)
    finder.add_root(start)
    return len(finder.path_to(goal)) - 1


def pyastar_still(walls, start, goal):
    weights = np.where(walls, np.float32(np.inf), np.float32(1))
    return len(pyastar2d.astar_path(weights, start, goal, allow_diagonal=False)) - 1


def _w9_grid(walls, **options):
    return envs.Grid(np.where(walls, -1.0, 1.0).tolist(), **options)


def w9_still(walls, start, goal):
    return len(pf.AStar(_w9_grid(walls)).find_path(start[::-1], goal[::-1])) - 1


def w9_among(walls, paths, fire=None):
    """A function for queries. Paths are lists of `(x, y)`; fire is a source and a slowness."""
    grid = _w9_grid(walls, edge_collision=True)
    table = mapf.ReservationTable(grid)
    for path in paths:
        table.add_path(path)
    if fire:
        ticks = _tcod_map((~walls).view(np.uint8), fire[0])
        rows, cols = np.nonzero(ticks < 2**31 - 1)
        burns = (ticks[rows, cols] * fire[1]).tolist()
        for tick, x, y in zip(burns, cols.tolist(), rows.tolist(), strict=True):
            table.add_vertex_constraint(tick, (x, y), permanent=True)
    finder = mapf.SpaceTimeAStar(grid)

    def query(start, goal):
        path = finder.find_path_with_length_limit(
            start[::-1],
            goal[::-1],
            max_length=8 * len(walls),
            stay_at_goal=False,
            reservation_table=table,
        )
        return len(path) - 1 if path else None

    return query
