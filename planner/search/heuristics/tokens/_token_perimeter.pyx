"""Searches backwards from the goal over the mover and one kind of token, by macro moves."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.control._meter cimport Meter
from planner.containers._queues cimport BucketQueue
from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport INFINITE_COST, add_costs, copy_state, cost_t, state_id, word_t, words_of
from planner.containers._vectors cimport Ints, Longs
from planner.search.heuristics.tokens._deadlocks cimport Deadlocks
from planner.search.heuristics._heuristic cimport Heuristic
from planner.search.successors._poses cimport Frontier
from planner.invariants._symmetries cimport Symmetries
from planner.machine._variables cimport NO_VARIABLE, Bits, Layout, get_value_index, set_value_index

cdef struct Move:  # Followed by three states: the bits that it fixes, their values afterwards, and those that it flips.
    cost_t cost
    int64_t origin  # The mover's cell before, or -1 if there is nothing to undo.

cdef struct Site:
    Bits bits
    uint64_t indices  # Those that mean a token, as bits.


@cython.final
cdef class _Arrivals:
    """For each cell, some moves that end there."""

    cdef Longs memory
    cdef Ints firsts
    cdef int words, stride

    def __init__(self, by_cell, int words):
        self.memory, self.firsts, self.words, self.stride = Longs(), Ints([0]), words, 2 + 3 * words
        for moves in by_cell:
            for cost, origin, *states in moves:
                for number in (cost, origin, *memoryview(b"".join(states)).cast("q")):
                    self.memory.push(number)
            self.firsts.push(self.memory.size // self.stride)

    cdef inline const Move* move(self, int32_t number) noexcept nogil:
        return <const Move*> (self.memory.data + number * self.stride)

    cdef inline bint may_lead_to(self, int32_t number, const word_t* state) noexcept nogil:
        cdef const word_t* fixed = <const word_t*> (self.move(number) + 1)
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
cdef class TokenSearch:
    """Dijkstra's algorithm. An edge undoes one of the `carries`, and then a walk by `steps`.

    A state has a bit for each of the `sites`, and then the mover's cell. Only those that a carry may lead to
    are stored, with their costs to the goal. Those below `radius` are final. The groups that `unreachable`
    rules out cannot have come from the start.
    """

    cdef StateRegistry registry
    cdef BucketQueue queue
    cdef Frontier frontier
    cdef _Arrivals steps, carries
    cdef Symmetries symmetries
    cdef Deadlocks unreachable
    cdef Meter meter
    cdef Bits mover
    cdef Longs scratch, found  # For each state found: its cost, its hash, and its words.
    cdef Ints tokens
    cdef int words, sites
    cdef readonly cost_t radius

    def __init__(
        self, Layout layout, steps, carries, goals, Symmetries symmetries, Deadlocks unreachable, Meter meter
    ):
        cdef int32_t cell
        self.words, self.sites = layout.words, layout.count - 1
        self.mover, self.meter = layout.bits[self.sites], meter
        self.symmetries, self.unreachable = symmetries, unreachable
        self.steps, self.carries = _Arrivals(steps, self.words), _Arrivals(carries, self.words)
        self.registry, self.queue = StateRegistry(self.words, 1, meter), BucketQueue()
        self.frontier = Frontier(len(steps), len({move[0] for moves in steps for move in moves}) <= 1)
        self.scratch, self.found, self.tokens = Longs([0] * self.words), Longs(), Ints([0] * (self.sites + 1))
        for goal in goals:
            copy_state(<word_t*> self.scratch.data, words_of(goal), self.words)
            for cell in range(len(steps)):
                self.stop_at(cell, 0)
            self.store_found()

    @property
    def size(self):
        return self.registry.size

    def advance(self, int64_t work):
        cdef state_id id
        work += self.meter.work
        with nogil:
            while self.meter.work < work and not self.queue.is_empty():
                self.radius = self.queue.least_key()
                id = self.queue.pop()
                if self.registry.record(id)[0] == self.radius and not self.is_unreachable(self.registry.state(id)):
                    self.expand(id)
        self.radius = INFINITE_COST if self.queue.is_empty() else self.queue.least_key()

    cdef int is_unreachable(self, const word_t* state) except -1 nogil:
        cdef int32_t site, count = 0
        for site in range(self.sites):
            self.tokens.data[count] = site
            count += state[site >> 6] >> (site & 63) & 1
        self.meter.tick(2 + self.sites // 16 + self.unreachable.group * count // 4)
        return self.unreachable.any_dead(get_value_index(&self.mover, state), self.tokens.data, count)

    cdef int expand(self, state_id id) except -1 nogil:
        cdef const word_t* state = self.registry.state(id)
        cdef int32_t cell = get_value_index(&self.mover, state), number, word
        cdef const Move* carry
        for number in range(self.carries.firsts.data[cell], self.carries.firsts.data[cell + 1]):
            carry = self.carries.move(number)
            if carry.origin >= 0 and self.carries.may_lead_to(number, state):
                for word in range(self.words):
                    self.scratch.data[word] = state[word] ^ (<const word_t*> (carry + 1))[2 * self.words + word]
                self.walk_back(carry.origin, add_costs(self.radius, carry.cost))
        return self.store_found()

    cdef int walk_back(self, int32_t cell, cost_t cost) except -1 nogil:
        cdef int32_t number
        self.frontier.reset()
        self.frontier.offer(cell, cost)
        cell = self.frontier.take()
        while cell >= 0:
            cost = self.frontier.costs.data[cell]
            self.stop_at(cell, cost)
            for number in range(self.steps.firsts.data[cell], self.steps.firsts.data[cell + 1]):
                if self.steps.may_lead_to(number, <word_t*> self.scratch.data):
                    self.frontier.offer(self.steps.move(number).origin, add_costs(cost, self.steps.move(number).cost))
            cell = self.frontier.take()
        return self.meter.tick(1 + self.frontier.touched.size)

    cdef inline int stop_at(self, int32_t cell, cost_t cost) except -1 nogil:
        """Notes the state for `store_found`, so that the cache misses of several overlap."""
        if not self.carries.any_leads_to(cell, <word_t*> self.scratch.data):
            return 0
        set_value_index(&self.mover, <word_t*> self.scratch.data, cell)
        self.found.resize(self.found.size + 2 + self.words)
        cdef int64_t* entry = self.found.data + self.found.size - 2 - self.words
        copy_state(<word_t*> entry + 2, self.symmetries.canonical(<word_t*> self.scratch.data), self.words)
        entry[0], entry[1] = cost, self.registry.hash_of(<word_t*> entry + 2)
        self.registry.prefetch_slot(entry[1])
        return 0

    cdef int store_found(self) except -1 nogil:
        cdef Py_ssize_t count = self.found.size // (2 + self.words), position
        cdef const int64_t* entry
        cdef state_id id, new
        for position in range(count):
            self.registry.prefetch_state(self.found.data[position * (2 + self.words) + 1])
        for position in range(count):
            entry, new = self.found.data + position * (2 + self.words), self.registry.size
            id = self.registry.insert_hashed(<word_t*> entry + 2, entry[1])
            if id == new or entry[0] < self.registry.record(id)[0]:
                self.registry.record(id)[0] = entry[0]
                self.queue.push(entry[0], 0, id)
        self.found.resize(0)
        return self.meter.tick(3 * count)


@cython.final
cdef class TokenPerimeter(Heuristic):
    """The cost that a search has found for a state, or else its radius. It says nothing in the middle of a walk.

    `sites` has each one's variable and the value indices that mean a token, and `cells` has the mover's value indices.
    """

    cdef TokenSearch search
    cdef Bits mover
    cdef Longs site_memory, scratch
    cdef Ints cell_numbers

    def __init__(self, TokenSearch search, Layout layout, mover, cells, sites):
        self.search, self.mover = search, layout.bits[<int32_t> (NO_VARIABLE if mover is None else mover)]
        self.site_memory, self.scratch, self.cell_numbers = Longs(), Longs([0] * search.words), Ints()
        self.site_memory.resize(len(sites) * sizeof(Site) // 8)
        for position, (variable, indices) in enumerate(sites):
            (<Site*> self.site_memory.data)[position] = Site(layout.bits[<int32_t> variable], indices)
        self.cell_numbers.fill(self.mover.mask + 1, -1)
        for position, value_index in enumerate(cells):
            self.cell_numbers.data[<int32_t> value_index] = position

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        cdef const Site* sites = <const Site*> self.site_memory.data
        cdef word_t* key = <word_t*> self.scratch.data
        cdef int32_t cell = self.cell_numbers.data[get_value_index(&self.mover, state)], site
        cdef state_id id
        self.search.meter.tick(4 + self.search.sites // 16)
        for site in range(self.search.words):
            key[site] = 0
        for site in range(self.search.sites):
            key[site >> 6] |= (sites[site].indices >> get_value_index(&sites[site].bits, state) & 1) << (site & 63)
        if cell < 0 or not self.search.carries.any_leads_to(cell, key):
            return 0
        set_value_index(&self.search.mover, key, cell)
        id = self.search.registry.find(self.search.symmetries.canonical(key))
        return self.search.radius if id < 0 else min(self.search.radius, self.search.registry.record(id)[0])
