"""Finds small groups of tokens that block each other for good."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.control._meter cimport Meter
from planner.containers._vectors cimport Ints, Longs, Words, filled_ints

from itertools import combinations
from math import comb


@cython.final
cdef class _Lists:
    """Lists of numbers, end to end."""

    cdef Ints items, firsts

    def __init__(self, lists):
        self.items, self.firsts = Ints(), Ints([0])
        for numbers in lists:
            for number in numbers:
                self.items.push(number)
            self.firsts.push(self.items.size)

    cdef inline const int32_t* begin(self, int32_t number) noexcept nogil:
        return self.items.data + self.firsts.data[number]

    cdef inline const int32_t* end(self, int32_t number) noexcept nogil:
        return self.items.data + self.firsts.data[number + 1]


@cython.final
cdef class GroupMoves:
    """The moves as a group of tokens sees them. A *carry* takes one of the group, and any other move is a *step*.

    `cells` has the mover's value indices. `moves` name them by their positions there, and sites by numbers from 0.
    """

    cdef int32_t sites, step_count
    cdef list cells
    cdef _Lists steps  # By the cell where they end: pairs of a step's number and its origin.
    cdef _Lists blocked  # By site: the steps that a token there rules out.
    cdef _Lists carries  # By the site placed on: target, origin, site taken from, and that many sites to be empty.

    def __init__(self, int32_t sites, cells, moves):
        ways, carries = {}, [set() for _ in range(sites)]
        for origin, target, taken, placed, empty, _, _ in moves:
            blockers = empty if taken == placed else empty.union((taken, placed)).difference((-1,))
            if origin != target:
                ways.setdefault((origin, target), set()).add(blockers)
            if placed >= 0 and taken >= 0 and taken not in empty:
                carries[placed].add((target, origin, taken, len(blockers) - 1, *sorted(blockers - {placed})))
        steps, blocked = [[] for _ in cells], [[] for _ in range(sites)]
        for (origin, target), options in ways.items():
            fewest = min(options, key=len)
            for blockers in options:
                if not fewest < blockers:  # Otherwise the step with the fewest applies whenever this one does.
                    steps[target] += self.step_count, origin
                    for site in blockers:
                        blocked[site].append(self.step_count)
                    self.step_count += 1
        self.sites, self.cells, self.steps, self.blocked = sites, list(cells), _Lists(steps), _Lists(blocked)
        self.carries = _Lists([[field for carry in sorted(found) for field in carry] for found in carries])


@cython.final
cdef class Deadlocks:
    """Follows the mover and `group` tokens, and lets every test of anything else pass.

    A bit for each cell and each set of sites says whether those tokens can all still come to acceptable
    sites. It is filled in backwards from the states in which they have. A set is kept in rising order.
    """

    def __init__(self, int group, GroupMoves moves, acceptable, Meter meter):
        cdef int32_t site, position
        self.group, self.sites = group, moves.sites
        self.choose = Longs([comb(site, member + 1) for member in range(group) for site in range(self.sites)])
        self.per_cell = comb(self.sites, group)
        self.alive = Words(len(moves.cells) * self.per_cell // 64 + 2)  # `_window` reads one word beyond.
        self.cell_numbers = filled_ints(max(moves.cells) + 1, -1)
        for position, cell in enumerate(moves.cells):
            self.cell_numbers.data[<int32_t> cell] = position
        cdef _Filling filling = _Filling(self, moves, meter)
        for ending in combinations(sorted(acceptable), group):
            filling.fill_from(ending)

    cdef bint any_dead(self, int32_t value_index, const int32_t* tokens, int32_t count) noexcept nogil:
        """Whether some group of these tokens, given in rising order, is stuck."""
        if value_index >= self.cell_numbers.size or self.cell_numbers.data[value_index] < 0:
            return False
        return _any_dead(self, self.cell_numbers.data[value_index] * self.per_cell, tokens, count, self.group - 1)


cdef bint _any_dead(Deadlocks self, int64_t bit, const int32_t* tokens, int32_t count, int member) noexcept nogil:
    cdef const int64_t* choose = self.choose.data + member * self.sites
    cdef int32_t i
    if member == 1 and self.sites <= 64:
        return _any_dead_pair(self, bit, tokens, count)
    for i in range(member, count):
        if member == 2 and self.sites <= 64:
            if _any_dead_pair(self, bit + choose[tokens[i]], tokens, i):
                return True
        elif member == 0:
            if not self.alive.data[(bit + tokens[i]) >> 6] >> ((bit + tokens[i]) & 63) & 1:
                return True
        elif _any_dead(self, bit + choose[tokens[i]], tokens, i, member - 1):
            return True
    return False


cdef inline bint _any_dead_pair(Deadlocks self, int64_t bit, const int32_t* tokens, int32_t count) noexcept nogil:
    """Sets that differ only in their lowest site have neighbouring bits, so one mask tests them all."""
    cdef const int64_t* choose = self.choose.data + self.sites
    cdef uint64_t lower = 0, dead = 0
    cdef int32_t i
    for i in range(1, count):
        lower |= <uint64_t> 1 << tokens[i - 1]
        dead |= lower & ~_window(self.alive.data, bit + choose[tokens[i]])
    return dead != 0


cdef inline uint64_t _window(const uint64_t* words, int64_t bit) noexcept nogil:
    """The 64 bits from one on."""
    return words[bit >> 6] >> (bit & 63) | words[(bit >> 6) + 1] << 1 << (63 - (bit & 63))


@cython.final
cdef class _Filling:
    """The backward search. It floods all the cells that steps lead from before it undoes a carry."""

    cdef Deadlocks table
    cdef GroupMoves moves
    cdef Meter meter
    cdef Ints pending  # States that are alive but have not been expanded: the cell, and then the sites.
    cdef int32_t[LARGEST_GROUP] tokens  # The sites of the state in hand.
    cdef Ints is_held, blockers  # By site, and by step: how many of those tokens are in its way.
    cdef Ints flooded, is_flooded  # The cells of the last flood, as a list and by cell.

    def __init__(self, Deadlocks table, GroupMoves moves, Meter meter):
        self.table, self.moves, self.meter, self.pending = table, moves, meter, Ints()
        self.is_held, self.blockers = filled_ints(moves.sites, 0), filled_ints(moves.step_count, 0)
        self.flooded, self.is_flooded = filled_ints(len(moves.cells) + 1, 0), filled_ints(len(moves.cells), 0)

    cdef int fill_from(self, tuple ending) except -1:
        cdef int32_t cell, member, group = self.table.group
        cdef const int32_t* state
        for member in range(group):
            self.tokens[member] = ending[member]
        for cell in range(self.is_flooded.size):
            self.revive(cell, self.tokens)
        with nogil:
            while self.pending.size:
                state = self.pending.data + self.pending.size - 1 - group
                cell = state[0]
                for member in range(group):
                    self.tokens[member] = state[1 + member]
                self.pending.resize(self.pending.size - 1 - group)
                self.expand(cell)
        return self.meter.tick(1 + self.is_flooded.size // 4)

    cdef inline int expand(self, int32_t cell) except -1 nogil:
        cdef int32_t i, count
        self.count_tokens(1)
        count = self.flood(cell)
        for i in range(self.table.group):
            self.undo_carries(i)
        for i in range(count):
            self.is_flooded.data[self.flooded.data[i]] = False
        self.count_tokens(-1)
        return self.meter.tick(2 + count // 4)

    cdef inline void count_tokens(self, int32_t change) noexcept nogil:
        cdef int32_t* is_held = self.is_held.data
        cdef int32_t* blockers = self.blockers.data
        cdef int32_t member
        cdef const int32_t* step
        cdef const int32_t* end
        for member in range(self.table.group):
            is_held[self.tokens[member]] += change
            step, end = self.moves.blocked.begin(self.tokens[member]), self.moves.blocked.end(self.tokens[member])
            while step < end:
                blockers[step[0]] += change
                step += 1

    cdef inline int32_t flood(self, int32_t cell) noexcept nogil:
        """Undoes steps for as long as they revive states. Returns the number of cells."""
        cdef int64_t bit, first = self.rank(self.tokens), per_cell = self.table.per_cell
        cdef uint64_t* alive = self.table.alive.data
        cdef int32_t* flooded = self.flooded.data
        cdef int32_t done = 0, count = 1
        cdef uint64_t is_new
        cdef const int32_t* step
        cdef const int32_t* end
        flooded[0] = cell
        while done < count:
            cell = flooded[done]
            done += 1
            self.is_flooded.data[cell] = True
            step, end = self.moves.steps.begin(cell), self.moves.steps.end(cell)
            while step < end:  # A branch here would often be mispredicted.
                bit = first + step[1] * per_cell
                is_new = (self.blockers.data[step[0]] == 0) & ~alive[bit >> 6] >> (bit & 63)
                alive[bit >> 6] |= is_new << (bit & 63)
                flooded[count] = step[1]
                count += is_new
                step += 2
        return count

    cdef inline int undo_carries(self, int32_t member) except -1 nogil:
        cdef const int32_t* carry = self.moves.carries.begin(self.tokens[member])
        cdef const int32_t* end = self.moves.carries.end(self.tokens[member])
        cdef int32_t[LARGEST_GROUP] before
        cdef int32_t i, in_the_way
        while carry < end:
            if self.is_flooded.data[carry[0]]:
                in_the_way = 0
                for i in range(carry[3]):
                    in_the_way += self.is_held.data[carry[4 + i]]
                if not in_the_way:
                    _replace(self.tokens, self.table.group, member, carry[2], before)
                    self.revive(carry[1], before)
            carry += 4 + carry[3]
        return 0

    cdef inline int64_t rank(self, const int32_t* tokens) noexcept nogil:
        cdef int64_t rank = 0
        cdef int member
        for member in range(self.table.group):
            rank += self.table.choose.data[member * self.table.sites + tokens[member]]
        return rank

    cdef inline int revive(self, int32_t cell, const int32_t* tokens) except -1 nogil:
        cdef int64_t bit = cell * self.table.per_cell + self.rank(tokens)
        cdef uint64_t* word = self.table.alive.data + (bit >> 6)
        cdef int member
        if not word[0] >> (bit & 63) & 1:
            word[0] |= <uint64_t> 1 << (bit & 63)
            self.pending.push(cell)
            for member in range(self.table.group):
                self.pending.push(tokens[member])
        return 0


cdef inline void _replace(const int32_t* sites, int count, int member, int32_t site, int32_t* result) noexcept nogil:
    """Copies a set with another site for one member, still in rising order."""
    cdef int i
    for i in range(count):
        result[i] = sites[i]
    while member > 0 and result[member - 1] > site:
        result[member] = result[member - 1]
        member -= 1
    while member + 1 < count and result[member + 1] < site:
        result[member] = result[member + 1]
        member += 1
    result[member] = site
