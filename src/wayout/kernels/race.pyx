"""Floods of 4 or 8 moves that advance an 8 × 8 tile at a time, as one 64-bit word.

A cell is bit `8 * (col % 8) + row % 8` of its tile, and a ring of empty tiles surrounds the grid.
"""
cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from wayout.kernels.common cimport (
    EXHAUSTED, FOUND, NEVER, RUNNING, START_TAKEN, address, lowest_bit, zeroed
)

import numpy as np

cdef uint64_t TOP = 0x0101010101010101ULL
cdef uint64_t BOTTOM = 0x8080808080808080ULL

cdef struct Tile:
    uint64_t open  # neither blocked nor reached
    uint64_t fresh  # reached in the step under way

cdef struct Trail:
    uint64_t thirds[2]  # 1 + steps % 3 of each cell, in two bits: enough to walk back
    uint64_t goals

cdef struct Front:
    uint64_t cells
    int64_t tile


cdef inline uint64_t _eight_bytes(const uint8_t* at) noexcept nogil:
    # Compilers turn this into one load, whatever the byte order.
    return (
        <uint64_t>at[0] | <uint64_t>at[1] << 8 | <uint64_t>at[2] << 16 | <uint64_t>at[3] << 24
        | <uint64_t>at[4] << 32 | <uint64_t>at[5] << 40 | <uint64_t>at[6] << 48
        | <uint64_t>at[7] << 56
    )


cdef inline uint64_t _bit(int row, int col) noexcept nogil:
    return <uint64_t>1 << (8 * (col & 7) + (row & 7))


cdef inline int32_t* _enter(Tile* tiles, int32_t* touched, int tile, uint64_t cells) noexcept nogil:
    cells &= tiles[tile].open
    touched[0] = tile
    touched += (cells != 0) & (tiles[tile].fresh == 0)  # no branch: it would be mispredicted
    tiles[tile].fresh |= cells
    return touched


@cython.final
cdef class Floor:
    """The cells that are not walls, as tiles."""

    cdef int height, width, pitch, count
    cdef uint64_t* words
    cdef list arrays

    def __init__(self, walls):
        self.height, self.width = walls.shape
        self.pitch = (self.width + 7) // 8 + 1
        self.count = ((self.height + 7) // 8 + 2) * self.pitch + 2
        self.arrays = []
        self.words = <uint64_t*>zeroed(self.arrays, 8, self.count)
        cdef const uint8_t* line = <uint8_t*>address(walls, 1, <int64_t>self.height * self.width)
        cdef int row, col, whole = self.width // 8
        cdef uint64_t* words
        cdef uint64_t ones = TOP
        with nogil:
            for row in range(self.height):
                words = self.words + self.tile(row, 0)
                for col in range(whole):
                    words[col] |= (_eight_bytes(line + 8 * col) ^ ones) << (row & 7)
                for col in range(8 * whole, self.width):
                    words[whole] |= 0 if line[col] else _bit(row, col)
                line += self.width

    cdef inline int tile(self, int row, int col) noexcept nogil:
        return ((row >> 3) + 1) * self.pitch + (col >> 3) + 1


@cython.final
cdef class Wave:
    """One breadth-first flood. Its first step reaches the sources."""

    cdef Floor floor
    cdef Tile* tiles
    cdef Front* front
    cdef int32_t* touched
    cdef int64_t size, steps, source_count
    cdef const int32_t* sources
    cdef bint diagonal
    cdef list arrays

    def __init__(self, Floor floor, sources, immune, bint diagonal):
        cdef int64_t index
        cdef int row, col
        self.floor, self.diagonal, self.arrays = floor, diagonal, [sources]
        self.source_count = len(sources)
        self.sources = <int32_t*>address(sources, 4, self.source_count)
        self.tiles = <Tile*>zeroed(self.arrays, sizeof(Tile) + sizeof(Front) + 4, floor.count)
        self.front = <Front*>(self.tiles + floor.count)
        self.touched = <int32_t*>(self.front + floor.count)
        for index in range(floor.count):
            self.tiles[index].open = floor.words[index]
        cdef const int32_t* barred = <int32_t*>address(immune, 4, 0)
        for index in range(len(immune) if barred else 0):
            row, col = barred[index] // floor.width, barred[index] % floor.width
            self.tiles[floor.tile(row, col)].open &= ~_bit(row, col)
        self.steps = -1

    cdef inline bint is_spent(self) noexcept nogil:
        return self.steps >= 0 and self.size == 0

    cdef void step(self) noexcept nogil:
        cdef Tile* tiles = self.tiles
        cdef Front* front = self.front
        cdef int32_t* end = self.touched
        cdef int pitch = self.floor.pitch, tile, row, col
        cdef int64_t index
        cdef uint64_t cells, column, up, down, top = TOP, bottom = BOTTOM
        if self.steps < 0:
            for index in range(self.source_count):
                row = self.sources[index] // self.floor.width
                col = self.sources[index] % self.floor.width
                end = _enter(tiles, end, self.floor.tile(row, col), _bit(row, col))
        elif self.diagonal:
            for index in range(self.size):
                cells, tile = front[index].cells, front[index].tile
                column = cells | (cells & ~top) >> 1 | (cells & ~bottom) << 1
                up, down = (cells & top) << 7, (cells & bottom) >> 7
                end = _enter(tiles, end, tile - 1, column << 56)
                end = _enter(tiles, end, tile, column | column << 8 | column >> 8)
                end = _enter(tiles, end, tile + 1, column >> 56)
                if up:
                    end = _enter(tiles, end, tile - pitch - 1, up << 56)
                    end = _enter(tiles, end, tile - pitch, up | up << 8 | up >> 8)
                    end = _enter(tiles, end, tile - pitch + 1, up >> 56)
                if down:
                    end = _enter(tiles, end, tile + pitch - 1, down << 56)
                    end = _enter(tiles, end, tile + pitch, down | down << 8 | down >> 8)
                    end = _enter(tiles, end, tile + pitch + 1, down >> 56)
        else:
            for index in range(self.size):
                cells, tile = front[index].cells, front[index].tile
                column = (cells & ~top) >> 1 | (cells & ~bottom) << 1
                end = _enter(tiles, end, tile - pitch, (cells & top) << 7)
                end = _enter(tiles, end, tile - 1, cells << 56)
                end = _enter(tiles, end, tile, column | cells << 8 | cells >> 8)
                end = _enter(tiles, end, tile + 1, cells >> 56)
                end = _enter(tiles, end, tile + pitch, (cells & bottom) >> 7)
        self.size = end - self.touched
        self.steps += 1
        for index in range(self.size):
            tile = self.touched[index]
            front[index].tile, front[index].cells = tile, tiles[tile].fresh
            tiles[tile].open ^= tiles[tile].fresh
            tiles[tile].fresh = 0


@cython.final
cdef class Distances:
    """The steps from a wave's sources to each cell."""

    cdef Wave wave
    cdef readonly object steps
    cdef int32_t* known

    def __init__(self, Wave wave):
        self.wave = wave
        self.steps = np.full((wave.floor.height, wave.floor.width), NEVER, np.int32)
        self.known = <int32_t*>address(self.steps, 4, 0)

    def run(self, int64_t work):
        cdef Wave wave = self.wave
        cdef int width = wave.floor.width, pitch = wave.floor.pitch, bit, steps
        cdef unsigned tile
        cdef int64_t index
        cdef uint64_t cells
        cdef int32_t* corner
        with nogil:
            while work > 0 and not wave.is_spent():
                wave.step()
                work -= wave.size + 1
                steps = wave.steps
                for index in range(wave.size):
                    cells, tile = wave.front[index].cells, wave.front[index].tile - pitch - 1
                    corner = self.known + 8 * (tile // pitch * width + tile % pitch)
                    while cells:
                        bit = lowest_bit(cells)
                        corner[(bit & 7) * width + (bit >> 3)] = steps
                        cells &= cells - 1
        return EXHAUSTED if wave.is_spent() else RUNNING


@cython.final
cdef class Race:
    """The walker's wave against at most one fire's, which runs no further than is needed."""

    cdef Wave walker, fire
    cdef int64_t delay, numerator, denominator
    cdef readonly int64_t tick
    cdef Trail* trails
    cdef Front goal

    def __init__(self, Wave walker, goals, int64_t depart, Wave fire=None, pace=(0, 1, 1)):
        cdef Floor floor = walker.floor
        cdef const int32_t* cells = <int32_t*>address(goals, 4, len(goals))
        cdef int64_t index
        cdef int row, col
        self.walker, self.fire, self.tick = walker, fire, depart
        self.delay, self.numerator, self.denominator = pace
        self.trails = <Trail*>zeroed(walker.arrays, sizeof(Trail), floor.count)
        for index in range(len(goals)):
            row, col = cells[index] // floor.width, cells[index] % floor.width
            self.trails[floor.tile(row, col)].goals |= _bit(row, col)

    cdef inline bint fire_is_due(self) noexcept nogil:
        if self.fire is None or self.fire.is_spent():
            return False
        return (self.fire.steps + 1) * self.denominator <= (self.tick - self.delay) * self.numerator

    cdef int advance(self, int64_t work) noexcept nogil:
        cdef int64_t index
        cdef Front front
        cdef Trail* trail
        cdef Tile* tiles = self.walker.tiles
        cdef uint64_t low, high
        while work > 0:
            if self.fire_is_due():
                self.fire.step()
                for index in range(self.fire.size):
                    front = self.fire.front[index]
                    tiles[front.tile].open &= ~front.cells
                work -= self.fire.size + 1
                continue
            self.walker.step()
            if self.walker.size == 0:
                return EXHAUSTED if self.walker.steps else START_TAKEN
            low = -<uint64_t>(self.walker.steps % 3 != 1)
            high = -<uint64_t>(self.walker.steps % 3 != 0)
            for index in range(self.walker.size):
                front = self.walker.front[index]
                trail = &self.trails[front.tile]
                trail.thirds[0] |= front.cells & low
                trail.thirds[1] |= front.cells & high
                if front.cells & trail.goals:
                    self.goal.cells, self.goal.tile = front.cells & trail.goals, front.tile
                    return FOUND
            work -= self.walker.size + 1
            self.tick += 1
        return RUNNING

    def run(self, int64_t work):
        cdef int status
        with nogil:
            status = self.advance(work)
        return status

    cdef inline int third(self, int row, int col) noexcept nogil:
        cdef Trail* trail = &self.trails[self.walker.floor.tile(row, col)]
        cdef uint64_t bit = _bit(row, col)
        return (trail.thirds[0] & bit != 0) + 2 * (trail.thirds[1] & bit != 0) - 1

    def route(self):
        """Neighbours differ by at most one step, so steps modulo 3 tell which came before."""
        cdef int[8] drows = [0, 0, -1, 1, -1, -1, 1, 1]
        cdef int[8] dcols = [-1, 1, 0, 0, -1, 1, -1, 1]
        cdef int pitch = self.walker.floor.pitch, bit = lowest_bit(self.goal.cells), move
        cdef int row = (self.goal.tile - pitch - 1) // pitch * 8 + (bit & 7)
        cdef int col = (self.goal.tile - pitch - 1) % pitch * 8 + (bit >> 3)
        cdef int64_t step
        route = np.empty((self.walker.steps + 1, 2), np.int32)
        cdef int32_t* pairs = <int32_t*>address(route, 4, 0)
        for step in range(self.walker.steps, -1, -1):
            pairs[2 * step], pairs[2 * step + 1] = row, col
            for move in range(8 if step else 0):
                if self.third(row + drows[move], col + dcols[move]) == (step - 1) % 3:
                    row, col = row + drows[move], col + dcols[move]
                    break
        return route
