"""Macro moves taken backwards, over the mover and one kind of token.

A state has a bit for each live site, and then the mover's cell.
"""

cimport cython
from libc.stdint cimport int32_t

from planner.containers._graph cimport Dijkstra
from planner.containers._types cimport INFINITE_COST, add_costs, cost_t, word_t, words_of
from planner.containers._vectors cimport Ints, Vector, Words, filled_ints
from planner.control._meter cimport Meter
from planner.machine._variables cimport Bits, Layout, get_value_index, set_value_index
from planner.search.heuristics._stored_distances cimport Projector
from planner.search.heuristics.tokens._deadlocks cimport Deadlocks
from planner.search.heuristics.tokens._sites cimport Sites
from planner.successors._generator cimport Edge, SuccessorGenerator, add_edge

cdef struct Arrival:
    cost_t cost
    int32_t origin  # The mover's cell before, or -1 if there is nothing to undo.


@cython.final
cdef class Arrivals(Vector):
    """For each cell, some moves that end there.

    Each has its cost, its origin, and three states: the bits that it fixes, their values afterwards, and the bits
    that it flips.
    """

    cdef Arrival* data
    cdef Words masks
    cdef Ints firsts  # By cell, and one more for the end.
    cdef int words
    cdef cost_t least_cost, most_cost

    def __cinit__(self, by_cell, int words):
        cdef word_t word
        self.hold(&self.data, sizeof(Arrival))
        self.masks, self.firsts, self.words, self.least_cost = Words(), Ints([0]), words, INFINITE_COST
        for moves in by_cell:
            for cost, origin, *states in moves:
                self.data[self.append()] = Arrival(cost, origin)
                self.least_cost, self.most_cost = min(self.least_cost, cost), max(self.most_cost, cost)
                for word in memoryview(b"".join(states)).cast("Q"):
                    self.masks.data[self.masks.append()] = word
            self.firsts.push(self.size)

    cdef inline const word_t* flips(self, int32_t number) noexcept nogil:
        return self.masks.data + (3 * number + 2) * self.words

    cdef inline bint may_lead_to(self, int32_t number, const word_t* state) noexcept nogil:
        cdef const word_t* fixed = self.masks.data + 3 * number * self.words
        cdef int word
        for word in range(self.words):
            if state[word] & fixed[word] != fixed[self.words + word]:
                return False
        return True

    cdef inline bint any_leads_to(self, int32_t cell, const word_t* state) noexcept nogil:
        cdef int32_t number
        for number in range(self.firsts.data[cell], self.firsts.data[cell + 1]):
            if self.may_lead_to(number, state):
                return True
        return False


@cython.final
cdef class TokenProjector(Projector):
    """Only a state that a carry may lead to has an abstract one. `cells` has the mover's value indices."""

    cdef Sites sites
    cdef Arrivals carries
    cdef Ints cell_numbers

    def __init__(self, Layout layout, Sites sites, cells, Arrivals carries):
        super().__init__(layout, 4 + sites.size // 16)
        self.sites, self.carries, self.cell_numbers = sites, carries, filled_ints(sites.mover.mask + 1, -1)
        for position, value_index in enumerate(cells):
            self.cell_numbers.data[<int32_t> value_index] = position

    cdef bint project(self, const word_t* state, word_t* abstract) noexcept nogil:
        cdef int32_t cell = self.cell_numbers.data[get_value_index(&self.sites.mover, state)], word, site
        for word in range(self.words):
            abstract[word] = 0
        for site in range(self.sites.size):
            abstract[site >> 6] |= self.sites.has_token(site, state) << (site & 63)
        if cell < 0 or not self.carries.any_leads_to(cell, abstract):
            return False
        set_value_index(self.layout.bits + self.sites.size, abstract, cell)
        return True


@cython.final
cdef class BackwardWalks(SuccessorGenerator):
    """An edge undoes one of the `carries` and then a walk by `steps`, back to where another carry may have ended.

    A state has no edges if `unreachable` shows that some of its tokens cannot have come from the start.
    """

    cdef Arrivals steps, carries
    cdef Deadlocks unreachable
    cdef Bits mover
    cdef int32_t sites
    cdef Dijkstra search
    cdef Words before
    cdef Ints tokens

    def __init__(self, Layout layout, Arrivals steps, Arrivals carries, Deadlocks unreachable, Meter meter):
        super().__init__(layout, None, meter)
        self.steps, self.carries, self.unreachable = steps, carries, unreachable
        self.sites = layout.count - 1
        self.mover = layout.bits[self.sites]
        self.search = Dijkstra(steps.firsts.size - 1, steps.least_cost, steps.most_cost)
        self.before, self.tokens = Words(self.words), filled_ints(self.sites + 1, 0)

    def fork(self, meter):
        return BackwardWalks(self.layout, self.steps, self.carries, self.unreachable, meter)

    def last_cells(self, bytes tokens):
        """Those on which a carry may leave the mover, when it leaves the tokens so."""
        cells = range(self.carries.firsts.size - 1)
        return [cell for cell in cells if self.carries.any_leads_to(cell, words_of(tokens))]

    cdef int expand(self, const word_t* state) except -1 nogil:
        cdef int32_t cell = get_value_index(&self.mover, state), number, word
        if self.is_unreachable(cell, state):
            return 0
        for number in range(self.carries.firsts.data[cell], self.carries.firsts.data[cell + 1]):
            if self.carries.data[number].origin >= 0 and self.carries.may_lead_to(number, state):
                for word in range(self.words):
                    self.before.data[word] = state[word] ^ self.carries.flips(number)[word]
                self.walk_back(self.carries.data[number].origin, self.carries.data[number].cost)
        return 0

    cdef int is_unreachable(self, int32_t cell, const word_t* state) except -1 nogil:
        cdef int32_t site, count = 0
        for site in range(self.sites):
            self.tokens.data[count] = site
            count += state[site >> 6] >> (site & 63) & 1
        self.meter.tick(2 + self.sites // 16 + self.unreachable.group * count // 4)
        return self.unreachable.any_dead(cell, self.tokens.data, count)

    cdef int walk_back(self, int32_t cell, cost_t cost) except -1 nogil:
        cdef int32_t number
        self.search.reset()
        self.search.relax(cell, cost)
        cell = self.search.take()
        while cell >= 0:
            cost = self.search.costs.data[cell]
            if self.carries.any_leads_to(cell, self.before.data):
                set_value_index(&self.mover, add_edge(self, self.before.data, Edge(cost, 0, 0)), cell)
            for number in range(self.steps.firsts.data[cell], self.steps.firsts.data[cell + 1]):
                if self.steps.may_lead_to(number, self.before.data):
                    self.search.relax(self.steps.data[number].origin, add_costs(cost, self.steps.data[number].cost))
            cell = self.search.take()
        return self.meter.tick(1 + self.search.reached.size)
