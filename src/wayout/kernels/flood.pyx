"""Searches of worlds whose hazards only grow, where a cell is worth reaching only once."""
cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t

from wayout.kernels.common cimport EXHAUSTED, FOUND, NEVER, RUNNING, address, zeroed
from wayout.kernels.course cimport Course
from wayout.kernels.heap cimport Heap, Item, pop, push, release
from wayout.kernels.terrain cimport Spot, Terrain

import numpy as np


@cython.final
cdef class Distances:
    """Breadth-first steps from the sources, for any moves and portals."""

    cdef Terrain terrain
    cdef readonly object steps
    cdef int32_t* known
    cdef int32_t* queue
    cdef int64_t head, tail
    cdef Spot* near
    cdef list arrays

    def __init__(self, Terrain terrain, sources):
        cdef const int32_t* cells = <int32_t*>address(sources, 4, len(sources))
        cdef int64_t index
        self.terrain, self.arrays = terrain, []
        self.steps = np.full((terrain.height, terrain.width), NEVER, np.int32)
        self.known = <int32_t*>address(self.steps, 4, terrain.cells)
        self.queue = <int32_t*>zeroed(self.arrays, 4, terrain.cells + 1)
        self.near = terrain.room_for_neighbours(self.arrays)
        for index in range(len(sources)):
            if not terrain.walls[cells[index]] and self.known[cells[index]]:
                self.known[cells[index]] = 0
                self.queue[self.tail] = cells[index]
                self.tail += 1

    def run(self, int64_t work):
        cdef int64_t head = self.head, tail = self.tail, stop = head + work
        cdef int index, cell, steps
        with nogil:
            while head < tail and head < stop:
                steps = self.known[self.queue[head]] + 1
                for index in range(self.terrain.neighbours(self.queue[head], self.near)):
                    cell = self.near[index].cell
                    self.queue[tail] = cell
                    tail += self.known[cell] == NEVER
                    self.known[cell] = min(self.known[cell], steps)
                head += 1
        self.head, self.tail = head, tail
        return RUNNING if head < tail else EXHAUSTED


@cython.final
cdef class Flood:
    """A* against a deadline for each cell. Ticks stop counting at NEVER, and never overflow."""

    cdef Terrain terrain
    cdef Course course
    cdef Heap heap
    cdef object spare_array
    cdef uint32_t* spare  # NEVER + 1 - tick for each stage and cell, so that zero means unreached
    cdef Spot* near
    cdef Item last
    cdef list arrays

    def __init__(self, Terrain terrain, Course course):
        self.terrain, self.course, self.arrays = terrain, course, []
        self.spare_array = np.zeros((course.last + 1, terrain.height, terrain.width), np.uint32)
        self.spare = <uint32_t*>address(self.spare_array, 4, 0)
        self.near = terrain.room_for_neighbours(self.arrays)

    def __dealloc__(self):
        release(&self.heap)

    def seed(self, cells, int stage, int64_t tick):
        cdef int64_t count = len(cells), index
        cdef const int32_t* starts = <int32_t*>address(cells, 4, count)
        with nogil:
            for index in range(count):
                self.offer(self.terrain.spot(starts[index]), stage, tick)

    cdef inline int64_t tick_at(self, int cell, int stage) noexcept nogil:
        return <int64_t>NEVER + 1 - self.spare[stage * self.terrain.cells + cell]

    cdef inline int offer(self, Spot spot, int stage, int64_t tick) except -1 nogil:
        tick = min(tick, NEVER)
        stage = self.course.advance(spot, stage)
        cdef uint32_t* known = &self.spare[stage * self.terrain.cells + spot.cell]
        if <int64_t>NEVER + 1 - tick <= known[0] or self.terrain.is_lost(spot.cell, tick):
            return 0
        known[0] = <int64_t>NEVER + 1 - tick
        return push(&self.heap, tick + self.course.estimate(spot, stage), spot.cell, tick, stage)

    def run(self, int64_t work):
        cdef int status = RUNNING, index
        cdef Item item
        cdef Spot spot
        with nogil:
            while work > 0 and self.heap.size:
                work -= 1
                pop(&self.heap, &item)
                if item.tick != self.tick_at(item.cell, item.tag):
                    continue
                if self.course.ends(self.terrain.spot(item.cell), item.tag, item.tick):
                    self.last = item
                    status = FOUND
                    break
                for index in range(self.terrain.neighbours(item.cell, self.near)):
                    spot = self.near[index]
                    self.offer(spot, item.tag, item.tick + self.terrain.cost(spot.cell))
        return status if status == FOUND or self.heap.size else EXHAUSTED

    @property
    def tick(self):
        return min(<int64_t>self.heap.last, NEVER)

    def arrivals(self):
        return np.uint32(2**31) - self.spare_array[0]

    def route(self, Terrain behind):
        """Walk back from the goal through cells whose ticks fit, until none does: at a seed."""
        cdef Spot* near = behind.room_for_neighbours(self.arrays)
        cdef int cell = self.last.cell, stage = self.last.tag, earlier, index, before
        cdef int64_t tick = self.last.tick, due
        cells = []
        while True:
            cells.append(cell)
            due, before = tick - self.terrain.cost(cell), -1
            for earlier in range(stage, -1, -1):
                if self.course.advance(behind.spot(cell), earlier) != stage:
                    break
                for index in range(behind.neighbours(cell, near)):
                    if self.tick_at(near[index].cell, earlier) == due:
                        before = near[index].cell
                if before >= 0:
                    break
            if before < 0:
                cells.reverse()
                return np.array(cells, np.int32), stage, tick
            cell, stage, tick = before, earlier, due


@cython.final
cdef class Ebb:
    """The flood run backwards: the last tick at which each cell still leads to a seed in time."""

    cdef Terrain behind
    cdef Heap heap
    cdef readonly object latest
    cdef int32_t* known
    cdef Spot* near
    cdef list arrays

    def __init__(self, Terrain behind, cells, ticks):
        cdef int64_t count = len(cells), index
        cdef const int32_t* seeds = <int32_t*>address(cells, 4, count)
        cdef const int32_t* limits = <int32_t*>address(ticks, 4, count)
        self.behind, self.arrays = behind, []
        self.latest = np.full((behind.height, behind.width), -1, np.int32)
        self.known = <int32_t*>address(self.latest, 4, behind.cells)
        self.near = behind.room_for_neighbours(self.arrays)
        for index in range(count):
            if not behind.walls[seeds[index]]:
                self.offer(seeds[index], limits[index])

    def __dealloc__(self):
        release(&self.heap)

    cdef inline int offer(self, int cell, int64_t tick) except -1 nogil:
        if self.behind.is_lost(cell, tick):
            tick = self.behind.deadlines[cell] - 1
        if tick <= self.known[cell]:
            return 0
        self.known[cell] = tick
        return push(&self.heap, NEVER - tick, cell, tick, 0)

    def run(self, int64_t work):
        cdef Item item
        cdef int index
        cdef int64_t tick
        with nogil:
            while work > 0 and self.heap.size:
                work -= 1
                pop(&self.heap, &item)
                if item.tick == self.known[item.cell]:
                    tick = NEVER if item.tick == NEVER else item.tick - self.behind.cost(item.cell)
                    for index in range(self.behind.neighbours(item.cell, self.near)):
                        self.offer(self.near[index].cell, tick)
        return RUNNING if self.heap.size else EXHAUSTED
