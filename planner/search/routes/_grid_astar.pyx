"""A* in flat arrays, for tasks whose whole state is one mover's cell."""

cimport cython
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from planner.search.algorithms._search cimport Observer
from planner.control._meter cimport Meter
from planner.containers._queues cimport Heap, HeapEntry
from planner.containers._types cimport INFINITE_COST, add_costs, prefetch, word_t
from planner.containers._vectors cimport Ints, Vector, claim
from planner.search.routes._alt cimport ALT, Landmarks
from planner.search.heuristics._grid_distance cimport GridDistance
from planner.grounding._diagrams cimport BucketEntry, Diagrams, Leaf, cost_of
from planner.grounding._goal_test cimport GoalTest

cdef enum:
    BANDS = 1024
    FEW_WAITING = 64  # With fewer cells, the heap is quicker than a look through empty bands.
    MARKS_AT_ONCE = 1 << 18

cdef struct Waiting:  # A cell in a band, or a free entry.
    int64_t total
    int32_t cell
    int32_t next  # Or -1.

cdef struct Mark:  # What one query knows of one cell.
    int64_t cost
    int32_t query  # Negated once the cell has been expanded.
    int32_t parent


@cython.final
cdef class Marks(Vector):
    cdef Mark* data

    def __cinit__(self):
        self.hold(&self.data, sizeof(Mark))


@cython.final
cdef class Bands(Vector):
    """Unsorted lists of the cells whose totals lie a little ahead, in a ring. Each band is `1 << shift` wide."""

    cdef Waiting* data
    cdef int32_t[BANDS] first
    cdef int32_t spare  # The first free entry.
    cdef int shift
    cdef int64_t current  # The bands up to this one are empty.
    cdef Py_ssize_t count

    def __cinit__(self, most_cost):
        self.hold(&self.data, sizeof(Waiting))
        self.shift = (4 * most_cost // BANDS).bit_length()  # A two-way move adds twice its cost at most.

    cdef int clear(self) except -1:
        memset(self.first, -1, sizeof(self.first))
        self.resize(0)
        self.count, self.spare = 0, -1

    cdef inline int offer(self, int64_t total, int32_t cell, int64_t least) except -1 nogil:
        """Returns whether the total lies in the ring. None will be less than `least`."""
        cdef int64_t band = total >> self.shift
        cdef int32_t number = self.spare
        if not self.count:
            self.current = least >> self.shift
        if not self.current < band < self.current + BANDS:
            return False
        if number < 0:
            number = self.append()
        else:
            self.spare = self.data[number].next
        self.data[number] = Waiting(total, cell, self.first[band % BANDS])
        self.first[band % BANDS] = number
        self.count += 1
        return True

    cdef inline const Waiting* take(self) noexcept nogil:
        """An entry of the current band, or NULL. It is good until the next offer."""
        cdef int32_t number = self.first[self.current % BANDS]
        if number < 0:
            return NULL
        self.first[self.current % BANDS] = self.data[number].next
        self.data[number].next, self.spare = self.spare, number
        self.count -= 1
        return self.data + number


@cython.final
cdef class GridAStar:
    """Kept from query to query. After `begin`, it runs in turns like a `Search`.

    Both heuristics are consistent, so a cell is expanded once, and no total is below that of the cell in hand.
    Cells that match it go on a stack and never enter the heap. Those with a higher one wait in bands until their
    turn is near, which keeps the heap small.
    """

    cdef Diagrams diagrams
    cdef Meter meter
    cdef Marks owned_marks
    cdef Mark* marks  # By cell.
    cdef public Landmarks landmarks
    cdef ALT alt  # None unless the landmarks apply to the query.
    cdef public bint is_reversed  # The search runs from the end of the plan, so every move must have a way back.
    cdef Heap heap
    cdef Bands bands
    cdef Ints ties, improved
    cdef GridDistance distance
    cdef GoalTest goal
    cdef int32_t query
    cdef int tie_shift
    cdef int64_t proved
    cdef Observer observer
    cdef int32_t columns
    cdef readonly int64_t peak_frontier
    cdef readonly int64_t expanded, generated
    cdef readonly int32_t found
    cdef readonly bint exhausted

    def __init__(self, Diagrams diagrams, int32_t columns):
        cdef Py_ssize_t first, count
        self.diagrams, self.columns, self.bands = diagrams, columns, Bands(max(0, diagrams.most_cost))
        self.owned_marks, self.heap, self.ties, self.improved = Marks(), Heap(), Ints(), Ints()
        claim(diagrams.buckets.size * sizeof(Mark))
        self.owned_marks.resize(diagrams.buckets.size)
        self.marks = self.owned_marks.data
        for first in range(0, diagrams.buckets.size, MARKS_AT_ONCE):  # New pages are slow, so limits come between.
            count = min(<Py_ssize_t> MARKS_AT_ONCE, diagrams.buckets.size - first)
            claim(count * sizeof(Mark))
            memset(self.marks + first, 0, count * sizeof(Mark))

    def begin(self, int32_t start, GoalTest goal, GridDistance distance, Meter meter, Observer observer=None):
        self.goal, self.distance, self.meter, self.observer = goal, distance, meter, observer
        self.query += 1
        self.expanded = self.generated = self.peak_frontier = self.exhausted = 0
        self.found = -1
        ends = list(goal.goal.facts.get(0, ()))
        self.alt = ALT(self.landmarks, start, ends[0]) if self.landmarks is not None and len(ends) == 1 else None
        self.proved = self.estimate(start)
        self.tie_shift = max(0, int(self.proved).bit_length() - 24)
        self.marks[start] = Mark(0, self.query, -1)
        self.heap.resize(0)
        self.bands.clear()
        self.ties.resize(0)
        self.ties.push(start)

    cdef inline int64_t estimate(self, int32_t cell) noexcept nogil:
        cdef int64_t bound = 0 if self.distance is None else self.distance.from_value_index(cell)
        return bound if self.alt is None else max(bound, self.alt.from_cell(cell))

    def advance(self, int64_t expansions, int64_t work):
        with nogil:
            self.run(self.expanded + expansions, self.meter.work + work)

    cdef int run(self, int64_t expansions, int64_t work) except -1 nogil:
        cdef HeapEntry entry
        cdef word_t cell
        while self.meter.work < work:
            if self.ties.size:
                cell = self.ties.data[self.ties.size - 1]
                self.ties.resize(self.ties.size - 1)
            elif self.refill():
                entry = self.heap.pop()
                cell = entry.item
                if self.marks[cell].query > 0:
                    self.proved = max(self.proved, entry.key)
            else:
                self.exhausted = True
                return 0
            if self.marks[cell].query < 0:
                continue
            if self.goal.holds(&cell):
                self.found = cell
                return 0
            if self.expanded >= expansions:
                self.ties.push(cell)
                return 0
            self.expand(cell)
        return 0

    cdef inline int refill(self) except -1 nogil:
        """Empties bands into the heap until it has the least total. Returns whether any cell is left."""
        cdef const Waiting* waiting
        while self.bands.count:
            if self.heap.size and self.heap.data[0].key >> self.bands.shift <= self.bands.current:
                break
            self.bands.current += 1
            waiting = self.bands.take()
            while waiting != NULL:
                if self.marks[waiting.cell].query > 0:
                    self.push(waiting.total, waiting.cell)
                waiting = self.bands.take()
        return self.heap.size > 0

    cdef inline int push(self, int64_t total, int32_t cell) except -1 nogil:
        return self.heap.push(total, min((total - self.marks[cell].cost) >> self.tie_shift, 0x7FFFFFFF), cell)

    cdef inline int expand(self, int32_t cell) except -1 nogil:
        cdef const BucketEntry* choice = self.diagrams.bucket(0, cell)
        cdef const Leaf* leaf
        cdef Mark* mark
        cdef int64_t cost, total, so_far = self.marks[cell].cost
        cdef word_t state = cell
        cdef Py_ssize_t i
        self.marks[cell].query = -self.query
        self.expanded += 1
        if self.observer is not None:
            self.observer.expanded(cell, &state)
        self.improved.resize(0)
        self.expect(cell, -self.columns)
        self.expect(cell, self.columns)
        while choice.node:
            leaf = self.diagrams.leaf(choice.node)
            mark, cost = self.marks + cell + leaf.jump, add_costs(so_far, cost_of(leaf))
            choice += 1
            self.generated += 1
            if mark.query != -self.query and (mark.query != self.query or cost < mark.cost):
                mark[0] = Mark(cost, self.query, cell)
                self.improved.push(cell + leaf.jump)
                if self.alt is not None:
                    self.alt.expect(cell + leaf.jump)
        for i in range(self.improved.size):  # A second loop, so that the cache misses overlap.
            cell = self.improved.data[i]
            total = self.marks[cell].cost + self.estimate(cell)
            if total <= self.proved:
                self.ties.push(cell)
            elif self.heap.size + self.bands.count < FEW_WAITING or not self.bands.offer(total, cell, self.proved):
                self.push(total, cell)
        self.peak_frontier = max(self.peak_frontier, self.heap.size + self.bands.count + self.ties.size)
        return self.meter.tick(4)

    cdef inline void expect(self, int32_t cell, int32_t row) noexcept nogil:
        """Fetches what later expansions will read some rows up or down. The search mostly waits for memory."""
        if not 0 <= cell + 5 * <int64_t> row < self.owned_marks.size:
            return
        prefetch(self.diagrams.buckets.data + cell + 2 * row)
        prefetch(self.marks + cell + 3 * row - 2)
        prefetch(self.marks + cell + 3 * row + 2)
        if self.alt is not None:
            prefetch(self.alt.positions + cell + 5 * row)
            self.alt.expect(cell + 3 * row)

    def lower_bound(self):
        return self.proved

    def plan(self, int32_t cell):
        """From the start to a cell, or the other way if `is_reversed`."""
        cdef int32_t parent
        cdef list labels = []
        while self.marks[cell].parent >= 0:
            parent = self.marks[cell].parent
            labels.append(self.cheapest_move(cell, parent) if self.is_reversed else self.cheapest_move(parent, cell))
            cell = parent
        if not self.is_reversed:
            labels.reverse()
        return labels

    cdef inline int32_t cheapest_move(self, int32_t cell, int32_t target) noexcept nogil:
        cdef const BucketEntry* choice = self.diagrams.bucket(0, cell)
        cdef const Leaf* leaf
        cdef int64_t least = INFINITE_COST
        cdef int32_t label = -1
        while choice.node:
            leaf = self.diagrams.leaf(choice.node)
            if cell + leaf.jump == target and cost_of(leaf) < least:
                label, least = choice.label, cost_of(leaf)
            choice += 1
        return label
