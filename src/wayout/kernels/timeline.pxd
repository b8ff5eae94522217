cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from wayout.kernels.terrain cimport Spot, Terrain

cdef enum:  # in the order of CONTACTS and ENDS in hazards.py
    PASS = 0
    SWAP = 1
    SOLID = 2
    LOOP = 0
    STAY = 1
    VANISH = 2

cdef struct Span:  # half-open
    int64_t first
    int64_t until

cdef struct Track:  # one path, or one door
    int64_t first  # its visits
    int64_t count
    int64_t delay
    int64_t period  # 0 if it does not repeat
    const Span* closed  # NULL for a path
    int64_t closed_count
    int end
    int contact

cdef struct Visit:
    int32_t cell
    int32_t track
    int32_t ticks  # how long the body stays
    int32_t next  # 1 + the next visit to the same cell, or 0

cdef struct Sheet:  # a drift, or frames: bit planes that slide or take turns
    const uint64_t* words
    const int32_t* gaps  # shifts until a body covers each cell of the box; may be NULL
    int64_t pitch
    int64_t frame_size
    int64_t frame_count  # 0 for a drift
    int64_t top
    int64_t left
    int64_t height
    int64_t width
    int64_t drow
    int64_t dcol
    int64_t every
    int end  # LOOP is a drift that wraps
    int contact

cdef struct View:  # a sheet at one tick: cell (r, c) of the box is its bit (r + drow, c + dcol)
    const uint64_t* words
    int64_t pitch
    int64_t drow
    int64_t dcol
    int64_t top
    int64_t left
    int64_t bottom
    int64_t right


cdef bint view_of(const Sheet* sheet, int64_t tick, View* view) noexcept nogil
cdef Span track_visits(const Track* track, int64_t tick) noexcept nogil


@cython.final
cdef class Timeline:
    cdef Terrain terrain
    cdef Track* tracks
    cdef Visit* visits
    cdef Sheet* sheets
    cdef int32_t* heads  # 1 + the first visit to each cell, or 0
    cdef int64_t track_count, visit_count, sheet_count
    cdef int64_t track_room, visit_room, sheet_room
    cdef list arrays

    cdef Track* add_track(self, int64_t count) except NULL
    cdef Sheet* add_sheet(self, object planes, int end, int contact) except NULL
    cdef void link(self, int64_t index, int cell) noexcept nogil
    cdef Span visit_span(self, int64_t index, int64_t tick) noexcept nogil
    cdef Span next_busy(self, int cell, int64_t tick) noexcept nogil
    cdef bint is_occupied(self, int cell, int64_t tick) noexcept nogil
    cdef bint forbids(self, int source, int target, int64_t tick) noexcept nogil
