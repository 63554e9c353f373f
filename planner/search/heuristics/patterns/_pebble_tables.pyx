"""Pattern databases for groups of pebbles, and the evaluator that adds them up.

An *arrangement* lists the cells of a group's pebbles, and then the blank's if there is one. Its rank is its place
in lexicographic order, so a table has no entry for two pebbles on one cell.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memchr, memset

from planner.containers._types cimport INFINITE_COST, MAX_COST, cost_t, prefetch, word_t
from planner.containers._vectors cimport Ints, Longs, Objects, Vector, Words, filled_ints, filled_longs
from planner.control._meter cimport Meter
from planner.machine._bitboards cimport lowest_bit
from planner.machine._variables cimport Bits, Layout, get_value_index
from planner.search.heuristics._heuristic cimport Heuristic

cdef enum:
    MOST_CELLS = 64
    UNREACHED = 255
    WAITING = 64  # Updates that are fetched together, so that their cache misses overlap.

cdef struct Update:
    int64_t rank
    int32_t distance


cdef inline uint64_t bit(int32_t cell) noexcept nogil:
    return <uint64_t> 1 << cell


@cython.final
cdef class PebbleTable:
    """The cost of the group's own moves to the goal. The other pebbles are nameless, and move for nothing.

    It is filled backwards from the goal, by one sweep for each distance. A *row* has the entries that differ only in
    the blank, and is expanded at once.
    """

    cdef readonly tuple pattern
    cdef readonly int64_t size
    cdef readonly int32_t width
    cdef readonly bint is_complete
    cdef int32_t cells, row_length
    cdef bint has_blank
    cdef bint is_cut  # Whether some distance was too great for an entry. UNREACHED then means no dead end.
    cdef Longs memory, strides
    cdef uint8_t* entries
    cdef Words origins  # By position in the pattern and by cell: from where that pebble can come there.
    cdef Ints costs  # By position, target and origin.
    cdef Words slides  # By cell: where another pebble can go from there.
    cdef int32_t distance, farthest  # Of this sweep, and the greatest so far.
    cdef int64_t cursor
    cdef bint must_repeat  # A free move has given this sweep's distance to an entry that it may have passed.
    cdef Update[WAITING] updates
    cdef int32_t waiting

    def __init__(self, puzzle, pattern, Meter meter):
        cdef int32_t position, pebble, origin, target, cost, arrival
        cdef int32_t[MOST_CELLS] at
        self.pattern, self.width, self.cells, self.has_blank = pattern, len(pattern), puzzle.cells, puzzle.has_blank
        self.size = self.row_length = self.cells - self.width if self.has_blank else 1
        self.strides = filled_longs(self.width + 1, 1)
        for position in reversed(range(self.width)):
            self.strides.data[position] = self.size
            self.size *= self.cells - position
        self.memory = filled_longs(self.size // 8 + 1, -1)
        self.entries = <uint8_t*> self.memory.data
        self.origins, self.slides = Words(self.width * self.cells), Words(self.cells)
        self.costs = filled_ints(self.width * self.cells * self.cells, UNREACHED)
        for pebble, origin, target, cost in puzzle.moves:
            if pebble in pattern:
                arrival = pattern.index(pebble) * self.cells + target
                self.origins.data[arrival] |= bit(origin)
                cost = min(cost, self.costs.data[arrival * self.cells + origin])
                self.costs.data[arrival * self.cells + origin] = cost
            else:
                self.slides.data[origin] |= bit(target)
        meter.tick(self.size // 64 + 4 * len(puzzle.moves))
        goals = [puzzle.goals[pebble] for pebble in pattern] + [(1 << puzzle.cells) - 1] * self.has_blank
        self.add_goals(goals, at, 0, 0, meter)

    cdef int add_goals(self, list goals, int32_t* at, int32_t position, uint64_t taken, Meter meter) except -1:
        if position == len(goals):
            self.entries[self.rank(at)] = 0
            return meter.tick(1)
        cdef uint64_t options = <uint64_t> goals[position] & ~taken
        while options:
            at[position] = lowest_bit(options)
            options &= options - 1
            self.add_goals(goals, at, position + 1, taken | bit(at[position]), meter)
        return 0

    cdef inline int64_t rank(self, const int32_t* at) noexcept nogil:
        """A cell's digit is its place among the cells that the earlier ones have left."""
        cdef int64_t rank = 0
        cdef int32_t i, j, digit
        for i in range(self.width + self.has_blank):
            digit = at[i]
            for j in range(i):
                digit -= at[j] < at[i]
            rank += digit * self.strides.data[i]
        return rank

    cdef inline void unrank(self, uint32_t row, int32_t* at) noexcept nogil:
        cdef int32_t i, j
        for i in range(self.width - 1, -1, -1):
            at[i] = row % <uint32_t> (self.cells - i)
            row //= <uint32_t> (self.cells - i)
            for j in range(i + 1, self.width):
                at[j] += at[j] >= at[i]

    def advance(self, int64_t work, Meter meter):
        """A limit that strikes here loses nothing."""
        cdef int64_t end = meter.work + work
        cdef const uint8_t* found
        cdef uint32_t row
        with nogil:
            while meter.work < end and not self.is_complete:
                found = <const uint8_t*> memchr(self.entries + self.cursor, self.distance, self.size - self.cursor)
                if found:
                    row = (found - self.entries) // self.row_length
                    self.cursor = <int64_t> (row + 1) * self.row_length
                    meter.tick(self.expand(row))
                else:
                    self.end_sweep()
                    meter.tick(1 + self.size // 512)

    cdef void end_sweep(self) noexcept nogil:
        self.apply_updates()
        self.distance += not self.must_repeat
        self.cursor, self.must_repeat = 0, False
        self.is_complete = self.distance > self.farthest

    cdef inline int expand(self, uint32_t row) noexcept nogil:
        """Undoes each move of the group that leads to an entry of this row and distance. Returns the work."""
        cdef int32_t[MOST_CELLS] at
        cdef int32_t i, target, origin, undone = 0
        cdef uint64_t origins, free = ~<uint64_t> 0 >> (MOST_CELLS - self.cells)
        cdef int64_t first = <int64_t> row * self.row_length
        self.unrank(row, at)
        for i in range(self.width):
            free ^= bit(at[i])
        if self.has_blank:
            free = self.spread_blank(self.entries + first, free)
        for i in range(self.width):
            target = at[i]
            origins = self.origins.data[i * self.cells + target] & free
            while origins:
                origin = lowest_bit(origins)
                origins &= origins - 1
                self.updates[self.waiting] = Update(
                    first + self.shift(at, i, origin),
                    self.distance + self.costs.data[(i * self.cells + target) * self.cells + origin],
                )
                prefetch(self.entries + self.updates[self.waiting].rank)
                self.waiting += 1
                undone += 1
                if self.waiting == WAITING:
                    self.apply_updates()
        return 3 + undone // 2

    cdef inline uint64_t spread_blank(self, uint8_t* row, uint64_t free) noexcept nogil:
        """Undoes the moves of the other pebbles. Returns the cells where the blank then has this sweep's distance."""
        cdef uint64_t region = 0, nearer = 0, rest = free, frontier, added
        cdef int32_t i, cell
        cdef uint8_t[MOST_CELLS] digits
        for i in range(self.row_length):
            cell = lowest_bit(rest)
            rest &= rest - 1
            digits[cell] = i
            region |= <uint64_t> (row[i] == self.distance) << cell
            nearer |= <uint64_t> (row[i] < self.distance) << cell
        frontier = region
        while frontier:
            cell = lowest_bit(frontier)
            row[digits[cell]] = self.distance
            added = self.slides.data[cell] & free & ~(region | nearer)
            region |= added
            frontier = frontier & (frontier - 1) | added
        return region

    cdef inline int64_t shift(self, const int32_t* at, int32_t moved, int32_t origin) noexcept nogil:
        """How far from the start of its row an arrangement lands when one pebble goes back, and leaves the blank."""
        cdef int32_t i, target = at[moved], own = origin - target, blank = target - (origin < target)
        cdef int64_t shift = 0
        for i in range(self.width):
            blank -= at[i] < target
            if i < moved:
                own -= (at[i] < origin) - (at[i] < target)
            elif i > moved:
                shift += ((target < at[i]) - (origin < at[i])) * self.strides.data[i]
        return shift + own * self.strides.data[moved] + (blank if self.has_blank else 0)

    cdef void apply_updates(self) noexcept nogil:
        cdef int32_t i
        cdef Update update
        for i in range(self.waiting):
            update = self.updates[i]
            if update.distance >= UNREACHED:
                self.is_cut = True
            elif update.distance < self.entries[update.rank]:
                self.entries[update.rank] = update.distance
                self.farthest = max(self.farthest, update.distance)
                self.must_repeat |= update.distance == self.distance
        self.waiting = 0


cdef struct Reading:  # A variable that tells where pebbles are.
    Bits bits
    int32_t first  # Where its value indices start in `places`.


@cython.final
cdef class Readings(Vector):
    cdef Reading* data

    def __cinit__(self):
        self.hold(&self.data, sizeof(Reading))


@cython.final
cdef class PebbleSums(Heuristic):
    """The sum of the tables, for whichever image of a state under the `symmetries` has the greatest."""

    cdef tuple arguments
    cdef Objects tables
    cdef Readings readings
    cdef Ints places  # Pairs of a pebble and its cell. A fact that places none names the blank, which is found later.
    cdef Ints members  # By symmetry and table: the pebbles that become the table's, and the blank.
    cdef Ints images  # By symmetry and cell.
    cdef Longs ranks  # By symmetry and table.
    cdef int32_t pebbles, cells, symmetries
    cdef cost_t unit
    cdef Meter meter

    def __init__(self, view, Layout layout, tables, symmetries, Meter meter):
        cdef int32_t variable, reading
        self.arguments, self.tables, self.meter = (view, layout, tables, symmetries), Objects(tables), meter
        self.pebbles, self.cells, self.symmetries = len(view.puzzle.goals), view.puzzle.cells, len(symmetries)
        self.unit = min(view.puzzle.unit, MAX_COST // (UNREACHED * MOST_CELLS))
        self.readings, places = Readings(), []
        for variable in sorted({fact[0] for fact in view.places}):
            reading = self.readings.append()
            self.readings.data[reading].bits = layout.bits[variable]
            self.readings.data[reading].first = len(places)
            for value_index in range(layout.bits[variable].size):
                places += view.places.get((variable, value_index), (self.pebbles, 0))
        members = []
        for names, _ in symmetries:
            for table in tables:
                members += [*map(names.index, table.pattern), self.pebbles]
        self.places, self.members = Ints(places), Ints(members)
        self.images = Ints([cell for _, images in symmetries for cell in images])
        self.ranks = filled_longs(len(symmetries) * len(tables), 0)

    def fork(self, meter):
        return PebbleSums(*self.arguments, meter)

    cdef inline bint locate(self, const word_t* state, int32_t* cells) noexcept nogil:
        """Finds each pebble's cell, and then the first free one. False if two pebbles meet, as they do in no plan."""
        cdef const int32_t* place
        cdef uint64_t taken = 0, shared = 0
        cdef int32_t i
        memset(cells, 0, self.pebbles * sizeof(int32_t))
        for i in range(self.readings.size):
            place = self.places.data + self.readings.data[i].first
            place += 2 * get_value_index(&self.readings.data[i].bits, state)
            cells[place[0]] = place[1]
        for i in range(self.pebbles):
            shared |= taken & bit(cells[i])
            taken |= bit(cells[i])
        cells[self.pebbles] = lowest_bit(~taken) if self.pebbles < self.cells else 0
        return not shared

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        cdef int32_t[MOST_CELLS + 1] cells, at
        cdef const int32_t* member = self.members.data
        cdef int64_t* rank = self.ranks.data
        cdef int32_t symmetry, number, i, entry, total, greatest = 0
        self.meter.tick(1 + self.ranks.size)
        if not self.locate(state, cells):
            return INFINITE_COST
        for symmetry in range(self.symmetries):  # Every entry is fetched before any is read.
            for number in range(self.tables.size):
                for i in range((<PebbleTable> self.tables.data[number]).width + 1):
                    at[i] = self.images.data[symmetry * self.cells + cells[member[0]]]
                    member += 1
                rank[0] = (<PebbleTable> self.tables.data[number]).rank(at)
                prefetch((<PebbleTable> self.tables.data[number]).entries + rank[0])
                rank += 1
        rank = self.ranks.data
        for _ in range(self.symmetries):
            total = 0
            for number in range(self.tables.size):
                entry = (<PebbleTable> self.tables.data[number]).entries[rank[0]]
                if entry == UNREACHED and not (<PebbleTable> self.tables.data[number]).is_cut:
                    return INFINITE_COST
                total += entry
                rank += 1
            greatest = max(greatest, total)
        return greatest * self.unit
