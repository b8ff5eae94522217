"""The hazards that come and go, and what they mean for one cell at one tick."""
cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from wayout.kernels.common cimport FOREVER, NEVER, address, zeroed
from wayout.kernels.terrain cimport Spot, Terrain

import numpy as np


cdef inline Span _span(int64_t first, int64_t until) noexcept nogil:
    cdef Span span
    span.first, span.until = first, until
    return span


cdef inline int64_t _modulo(int64_t value, int64_t size) noexcept nogil:
    value %= size
    return value + size if value < 0 else value


cdef Span _next_closed(const Track* door, int64_t tick) noexcept nogil:
    cdef int64_t base = tick - tick % door.period if door.period else 0
    cdef int64_t low = 0, high = door.closed_count, middle
    while low < high:
        middle = (low + high) >> 1
        if door.closed[middle].until <= tick - base:
            low = middle + 1
        else:
            high = middle
    if low == door.closed_count:
        if low == 0 or not door.period:
            return _span(FOREVER, FOREVER)
        low, base = 0, base + door.period
    return _span(base + door.closed[low].first, base + door.closed[low].until)


cdef Span track_visits(const Track* track, int64_t tick) noexcept nogil:
    """The visits whose cells the track occupies at this tick."""
    cdef int64_t index = tick - track.delay
    if track.closed:
        index = track.count if _next_closed(track, tick).first <= tick else 0
        return _span(track.first, track.first + index)
    if index < 0 or (index >= track.count and track.end == VANISH):
        return _span(0, 0)
    if index >= track.count:
        index = index % track.count if track.end == LOOP else track.count - 1
    return _span(track.first + index, track.first + index + 1)


cdef bint view_of(const Sheet* sheet, int64_t tick, View* view) noexcept nogil:
    """Returns False if nothing of the sheet is left."""
    cdef int64_t drow = -(tick // sheet.every) * sheet.drow
    cdef int64_t dcol = -(tick // sheet.every) * sheet.dcol
    view.words, view.pitch = sheet.words, sheet.pitch
    view.top, view.bottom = sheet.top, sheet.top + sheet.height
    view.left, view.right = sheet.left, sheet.left + sheet.width
    if sheet.frame_count:
        if tick >= sheet.frame_count:
            if sheet.end == VANISH:
                return False
            tick = tick % sheet.frame_count if sheet.end == LOOP else sheet.frame_count - 1
        view.words += tick * sheet.frame_size
    elif sheet.end == LOOP:  # the plane holds the box twice, so any shift is one window
        drow, dcol = _modulo(drow, sheet.height), _modulo(dcol, sheet.width)
    else:
        view.top, view.bottom = view.top + max(-drow, 0), view.bottom - max(drow, 0)
        view.left, view.right = view.left + max(-dcol, 0), view.right - max(dcol, 0)
    view.drow, view.dcol = drow - sheet.top, dcol - sheet.left
    return view.top < view.bottom and view.left < view.right


cdef inline bint _sees(const Sheet* sheet, Spot spot, int64_t tick, View* view) noexcept nogil:
    return (
        view_of(sheet, tick, view)
        and view.top <= spot.row < view.bottom
        and view.left <= spot.col < view.right
    )


cdef bint _covers(const Sheet* sheet, Spot spot, int64_t tick) noexcept nogil:
    cdef View view
    if not _sees(sheet, spot, tick, &view):
        return False
    cdef int64_t row = spot.row + view.drow, col = spot.col + view.dcol
    return view.words[((col >> 6) + 1) * view.pitch + row + 1] >> (col & 63) & 1


cdef Span _next_covered(const Sheet* sheet, Spot spot, int64_t tick) noexcept nogil:
    cdef View view
    cdef int64_t later, gap
    if sheet.frame_count:
        for later in range(tick, tick + sheet.frame_count):
            if _covers(sheet, spot, later):
                return _span(later, later + 1)
            if later >= sheet.frame_count and sheet.end != LOOP:
                break
    elif _sees(sheet, spot, tick, &view):
        gap = sheet.gaps[
            (spot.row + view.drow) % sheet.height * sheet.width
            + (spot.col + view.dcol) % sheet.width
        ]
        if gap != NEVER:
            later = (tick // sheet.every + gap) * sheet.every
            return _span(later, later + sheet.every)
    return _span(FOREVER, FOREVER)


cdef bint _drifts_to(const Sheet* sheet, Spot source, Spot target, int64_t tick) noexcept nogil:
    """Whether a body on `source` at this tick is on `target` at the next."""
    cdef int64_t row = source.row - sheet.top + sheet.drow
    cdef int64_t col = source.col - sheet.left + sheet.dcol
    if (tick + 1) % sheet.every:
        return False
    if sheet.end == LOOP:
        row, col = _modulo(row, sheet.height), _modulo(col, sheet.width)
    return (
        0 <= row < sheet.height and 0 <= col < sheet.width
        and row + sheet.top == target.row and col + sheet.left == target.col
    )


cdef inline void _keep_sooner(Span* best, Span span, int64_t tick) noexcept nogil:
    span.first = max(span.first, tick)
    if span.first < best.first or (span.first == best.first and span.until > best.until):
        best[0] = span


def drift_gaps(bodies, int64_t drow, int64_t dcol, bint wrap):
    """Each body marks its way as far as the next body, so the work is O(cells)."""
    cdef int64_t height = bodies.shape[0], width = bodies.shape[1], cell, row, col, gap
    cdef const uint8_t* taken = <uint8_t*>address(bodies, 1, height * width)
    gaps = np.full((height, width), NEVER, np.int32)
    cdef int32_t* out = <int32_t*>address(gaps, 4, height * width)
    with nogil:
        for cell in range(height * width):
            if not taken[cell]:
                continue
            row, col, gap = cell // width, cell % width, 0
            while 0 <= row < height and 0 <= col < width and not (gap and taken[row * width + col]):
                out[row * width + col] = gap
                row, col, gap = row + drow, col + dcol, gap + 1
                if wrap and not (0 <= row < height and 0 <= col < width):
                    row, col = _modulo(row, height), _modulo(col, width)
    return gaps


@cython.final
cdef class Timeline:
    def __init__(self, Terrain terrain, int64_t tracks, int64_t visits, int64_t sheets):
        self.terrain, self.arrays = terrain, []
        self.track_room, self.visit_room, self.sheet_room = tracks, min(visits, NEVER - 1), sheets
        self.sheets = <Sheet*>zeroed(self.arrays, sizeof(Sheet), sheets)
        if tracks:
            self.tracks = <Track*>zeroed(self.arrays, sizeof(Track), tracks)
            self.visits = <Visit*>zeroed(self.arrays, sizeof(Visit), self.visit_room)
            self.heads = <int32_t*>zeroed(self.arrays, 4, terrain.cells)

    cdef Track* add_track(self, int64_t count) except NULL:
        if self.track_count == self.track_room or self.visit_count + count > self.visit_room:
            raise ValueError("the patrols and doors hold too many cells")
        cdef Track* track = &self.tracks[self.track_count]
        track.first, track.count = self.visit_count, count
        self.track_count += 1
        self.visit_count += count
        return track

    cdef void link(self, int64_t index, int cell) noexcept nogil:
        self.visits[index].track = self.track_count - 1
        self.visits[index].next = self.heads[cell]
        self.heads[cell] = index + 1

    def add_paths(self, cells, bounds, int end, int64_t delay, int contact):
        cdef const int32_t* ends = <int32_t*>address(bounds, 4, len(bounds))
        cdef const int32_t* pairs = <int32_t*>address(cells, 4, 2 * len(cells))
        cdef int64_t path, index, arrival = 0
        cdef Track* track
        cdef int cell, width = self.terrain.width
        self.arrays.append(cells)
        for path in range(len(bounds) - 1):
            track = self.add_track(ends[path + 1] - ends[path])
            track.delay, track.end, track.contact = delay, end, contact
            track.period = track.count if end == LOOP else 0
            for index in range(track.first, track.first + track.count):
                cell = pairs[0] * width + pairs[1]
                pairs += 2
                self.visits[index].cell = cell
                if index == track.first or cell != self.visits[arrival].cell:
                    arrival = index
                    self.link(index, cell)
                self.visits[arrival].ticks += 1

    def add_door(self, cells, closed, int64_t period):
        cdef const int32_t* flat = <int32_t*>address(cells, 4, len(cells))
        cdef Track* track = self.add_track(len(cells))
        cdef int64_t index
        self.arrays.append(closed)
        track.period, track.closed_count = period, len(closed)
        track.closed = <Span*>address(closed, 8, 2 * len(closed))
        for index in range(track.count):
            self.visits[track.first + index].cell = flat[index]
            self.link(track.first + index, flat[index])

    cdef Sheet* add_sheet(self, object planes, int end, int contact) except NULL:
        if self.sheet_count == self.sheet_room:
            raise ValueError("the timeline has no room for another sheet")
        cdef Sheet* sheet = &self.sheets[self.sheet_count]
        self.sheet_count += 1
        self.arrays.append(planes)
        sheet.words, sheet.pitch = <uint64_t*>address(planes, 8, 0), planes.shape[-1]
        sheet.end, sheet.contact = end, contact
        return sheet

    def add_drift(self, plane, gaps, box, step, int64_t every, bint wrap, int contact):
        cdef Sheet* sheet = self.add_sheet(plane, LOOP if wrap else VANISH, contact)
        self.arrays.append(gaps)
        sheet.top, sheet.left = box[:2]
        sheet.height, sheet.width = box[2] - box[0], box[3] - box[1]
        sheet.drow, sheet.dcol = step
        sheet.every = every
        sheet.gaps = <int32_t*>address(gaps, 4, sheet.height * sheet.width)

    def add_frames(self, planes, int end, int contact):
        cdef Sheet* sheet = self.add_sheet(planes, end, contact)
        sheet.height, sheet.width, sheet.every = self.terrain.height, self.terrain.width, 1
        sheet.frame_count, sheet.frame_size = len(planes), planes[0].size

    cdef Span visit_span(self, int64_t index, int64_t tick) noexcept nogil:
        """The first span of this visit that ends after `tick`."""
        cdef const Visit* visit = &self.visits[index]
        cdef const Track* track = &self.tracks[visit.track]
        if track.closed:
            return _next_closed(track, tick)
        cdef int64_t first = track.delay + index - track.first, until = first + visit.ticks
        cdef int64_t laps
        if track.end == STAY and until == track.delay + track.count:
            return _span(first, FOREVER)
        if tick < until:
            return _span(first, until)
        if not track.period:
            return _span(FOREVER, FOREVER)
        laps = (tick - until) // track.period + 1
        return _span(first + laps * track.period, until + laps * track.period)

    cdef Span next_busy(self, int cell, int64_t tick) noexcept nogil:
        """The first tick from `tick` on that is occupied, and a tick until which it stays so."""
        cdef Span best = _span(FOREVER, FOREVER)
        cdef int64_t index = self.heads[cell] if self.heads else 0
        if self.terrain.is_lost(cell, FOREVER):
            best.first = max(self.terrain.deadlines[cell], tick)
        while index:
            _keep_sooner(&best, self.visit_span(index - 1, tick), tick)
            index = self.visits[index - 1].next
        for index in range(self.sheet_count):
            _keep_sooner(
                &best, _next_covered(&self.sheets[index], self.terrain.spot(cell), tick), tick
            )
        return best

    cdef bint is_occupied(self, int cell, int64_t tick) noexcept nogil:
        """Unlike `next_busy`, this needs no gaps."""
        cdef int64_t index = self.heads[cell] if self.heads else 0
        while index:
            if self.visit_span(index - 1, tick).first <= tick:
                return True
            index = self.visits[index - 1].next
        for index in range(self.sheet_count):
            if _covers(&self.sheets[index], self.terrain.spot(cell), tick):
                return True
        return self.terrain.is_lost(cell, tick)

    cdef bint forbids(self, int source, int target, int64_t tick) noexcept nogil:
        """Whether some hazard's contact rule forbids this step from `tick` to the next."""
        cdef int64_t index = self.heads[target] if self.heads else 0
        cdef const Track* track
        cdef const Sheet* sheet
        cdef Span then
        while index:
            track = &self.tracks[self.visits[index - 1].track]
            if track.contact != PASS and self.visit_span(index - 1, tick).first <= tick:
                then = track_visits(track, tick + 1)
                if track.contact == SOLID or then.until and self.visits[then.first].cell == source:
                    return True
            index = self.visits[index - 1].next
        for index in range(self.sheet_count):
            sheet = &self.sheets[index]
            if sheet.contact != PASS and _covers(sheet, self.terrain.spot(target), tick):
                if sheet.contact == SOLID or _drifts_to(
                    sheet, self.terrain.spot(target), self.terrain.spot(source), tick
                ):
                    return True
        return False

    def occupies(self, int cell, int64_t tick):
        return self.is_occupied(cell, tick)

    def first_ticks(self):
        ticks = np.empty((self.terrain.height, self.terrain.width), np.int32)
        cdef int32_t* out = <int32_t*>address(ticks, 4, self.terrain.cells)
        cdef int cell
        with nogil:
            for cell in range(self.terrain.cells):
                out[cell] = min(self.next_busy(cell, 0).first, NEVER)
        return ticks

    def free_since(self, cells, int64_t settled):
        cdef int64_t count = len(cells), index, low, high, middle
        cdef const int32_t* flat = <int32_t*>address(cells, 4, count)
        ticks = np.full(count, -1, np.int32)
        cdef int32_t* out = <int32_t*>address(ticks, 4, count)
        with nogil:
            for index in range(count):
                if self.next_busy(flat[index], settled).first == FOREVER:
                    low, high = 0, settled
                    while low < high:
                        middle = (low + high) >> 1
                        if self.next_busy(flat[index], middle).first == FOREVER:
                            high = middle
                        else:
                            low = middle + 1
                    out[index] = min(low, NEVER)
        return ticks
