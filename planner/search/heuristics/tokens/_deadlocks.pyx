"""Finds small groups of tokens that block each other for good."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.control._meter cimport Meter
from planner.containers._vectors cimport Ints, Longs, Words, filled_ints

from itertools import combinations
from math import comb


@cython.final
cdef class Deadlocks:
    """Follows the mover and `group` tokens, and lets every test of anything else pass.

    A bit for each cell and each set of sites says whether those tokens can all still come to acceptable
    sites. It is filled in backwards from the states in which they have.

    Sites are numbered from 0, and a set is kept in rising order. `arrivals` lists, for each of `cells`, the
    moves that end there: the position in `cells` of where they start, the site that they take a token from
    and the one that they put it on (or -1), and the sites that they need to be empty.
    """

    def __init__(self, int group, int32_t sites, acceptable, cells, arrivals, Meter meter):
        cdef Ints moves = Ints(), firsts = Ints(), pending = Ints()
        cdef int32_t[LARGEST_GROUP + 1] state  # The cell, then the sites.
        cdef int32_t site, member, position
        self.group, self.sites = group, sites
        self.choose = Longs([comb(site, member + 1) for member in range(group) for site in range(sites)])
        self.per_cell = comb(sites, group)
        self.alive = Words(len(cells) * self.per_cell // 64 + 2)  # `_window` reads one word beyond.
        self.cell_numbers = filled_ints(max(cells) + 1, -1)
        for position, cell in enumerate(cells):
            self.cell_numbers.data[<int32_t> cell] = position
            firsts.push(moves.size)
            for origin, taken, placed, empty in arrivals[position]:
                for field in (origin, taken, placed, len(empty), *empty):
                    moves.push(field)
        firsts.push(moves.size)
        for ending in combinations(acceptable, group):
            for member in range(group):
                state[1 + member] = ending[member]
            for position in range(len(cells)):
                state[0] = position
                _revive(self, state, pending)
            with nogil:
                while pending.size:
                    for member in range(group + 1):
                        state[member] = pending.data[pending.size - 1 - group + member]
                    pending.resize(pending.size - 1 - group)
                    position = firsts.data[state[0]]
                    while position < firsts.data[state[0] + 1]:
                        _undo(self, state, moves.data + position, pending)
                        position += 4 + moves.data[position + 3]
                    meter.tick(3)
            meter.tick(len(cells))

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


cdef inline int _undo(Deadlocks self, const int32_t* after, const int32_t* move, Ints pending) except -1 nogil:
    cdef int32_t[LARGEST_GROUP + 1] before
    cdef int32_t i, j, site
    before[0] = move[0]
    for i in range(1, self.group + 1):
        if after[i] == move[1]:
            return 0  # The move leaves that site empty.
        site = move[1] if after[i] == move[2] else after[i]
        for j in range(move[3]):
            if site == move[4 + j]:
                return 0
        if site < 0:
            return 0  # It came from a dead site, which no set holds.
        j = i
        while j > 1 and before[j - 1] > site:
            before[j] = before[j - 1]
            j -= 1
        before[j] = site
    return _revive(self, before, pending)


cdef inline int _revive(Deadlocks self, const int32_t* state, Ints pending) except -1 nogil:
    cdef int64_t bit = state[0] * self.per_cell
    cdef int member
    for member in range(self.group):
        bit += self.choose.data[member * self.sites + state[1 + member]]
    cdef uint64_t* word = self.alive.data + (bit >> 6)
    if not word[0] >> (bit & 63) & 1:
        word[0] |= <uint64_t> 1 << (bit & 63)
        for member in range(self.group + 1):
            pending.push(state[member])
    return 0
