"""Uniform-cost search, A*, weighted A* and greedy search, which differ only in their priorities."""

from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.search.heuristics._heuristic cimport Heuristic
from planner.search.containers._vectors cimport MAX_COST, INFINITE_COST, Longs, add_costs
from planner.search.containers._queues cimport Buckets
from planner.search.algorithms._search cimport Search
from planner.search.successors._generator cimport Edge, SuccessorGenerator, edge_at, target_of

cdef enum:
    BATCH = 32
    WAITING = 1


cdef class BestFirst(Search):
    """Expands by cost plus `weight` times the bound, or by the bound alone for a weight of None.

    Ties go to the lower bound, then to the newest. A state is reopened when a cheaper way to it is found, so
    the bound need not be consistent. States that cannot lead to a plan cheaper than `cutoff` are dropped.

    A state takes 12 bytes beyond its entry in the store, and 8 more with a bound. Its first note is twice
    its cost, plus WAITING if it has not been expanded at that cost; its second is its bound.
    """

    def __init__(self, SuccessorGenerator space, Heuristic bound, bytes start, weight=1):
        self.informed = bound is not None
        super().__init__(space, bound, start, 1 + self.informed)
        self.greedy, self.weight = weight is None, weight or 0
        self.queue, self.hashes = Buckets(), Longs()
        self.cutoff = INFINITE_COST
        if self.informed:
            self.store.notes(0)[1] = self.proved = bound.estimate(self.store.state(0))
            self.tie_shift = max(0, int(self.proved).bit_length() - 24)
        self.enqueue(0, 0)

    def advance(self, int64_t expansions, int64_t work):
        cdef int32_t[BATCH] batch
        cdef Py_ssize_t[BATCH] ends
        cdef Py_ssize_t i, position
        cdef int taken, member
        cdef int64_t cost
        cdef Edge* edge
        expansions += self.expanded
        work += self.meter.work
        while self.found < 0 and not self.exhausted and self.meter.work < work:
            taken = self.take(batch, expansions - self.expanded)
            if taken == 0 and self.expanded >= expansions:
                return
            self.space.count = 0
            for member in range(taken):
                self.expand(batch[member])
                ends[member] = self.space.count
            # Hashing first lets the table's cache misses overlap.
            self.hashes.resize(self.space.count)
            for i in range(self.space.count):
                self.hashes.data[i] = self.store.hash_of(target_of(edge_at(self.space, i)))
                self.store.expect(self.hashes.data[i])
            for i in range(self.space.count):
                self.store.expect_state(self.hashes.data[i])
            position = 0
            for member in range(taken):
                cost = cost_to(self, batch[member])
                for i in range(position, ends[member]):
                    edge = edge_at(self.space, i)
                    self.reach(target_of(edge), self.hashes.data[i], batch[member], add_costs(cost, edge.cost))
                position = ends[member]
                self.store.notes(batch[member])[0] = cost << 1

    cdef int take(self, int32_t* batch, int64_t room) except -1:
        """Takes the next states to expand. Without a bound, the order among equals does not matter."""
        cdef int taken = 0
        cdef int32_t number
        cdef int64_t key
        if self.queue.heap.size == 0:
            self.exhausted = True
            return 0
        key = self.queue.heap.top().key
        if self.weight == 1:
            self.proved = max(self.proved, key)
            if key >= self.cutoff:
                self.exhausted = True
                return 0
        while taken < (1 if self.informed else BATCH) and self.queue.heap.size and self.queue.heap.top().key == key:
            number = self.queue.pop()
            if not self.store.notes(number)[0] & WAITING or not self.admits(number):
                continue
            if self.space.goal.holds(self.store.state(number)):
                self.found = number
                break
            if taken == room:
                self.enqueue(number, cost_to(self, number))
                break
            batch[taken] = number
            taken += 1
        return taken

    cdef int admits(self, int32_t number) except -1:
        return True

    cdef int reach(self, const uint64_t* state, uint64_t hashed, int32_t parent, int64_t cost) except -1:
        cdef int32_t fresh = self.store.size, number = self.record(state, hashed, parent)
        cdef int64_t* notes = self.store.notes(number)
        if number == fresh:
            notes[0] = INFINITE_COST << 1  # Stays if a limit strikes while the bound is worked out.
            if self.informed:
                notes[1] = self.bound.estimate(state)
        elif cost >= notes[0] >> 1:
            return 0
        self.parents.data[number] = parent
        if self.greedy and number != fresh:
            notes[0] = cost << 1 | WAITING  # Not worth reopening, but `lower_bound` must know of it.
            return 0
        return self.enqueue(number, cost)

    cdef int enqueue(self, int32_t number, int64_t cost) except -1:
        cdef int64_t* notes = self.store.notes(number)
        cdef int64_t key = cost, bound = notes[1] if self.informed else 0
        notes[0] = cost << 1 | WAITING
        if cost + bound >= self.cutoff:
            return 0
        if self.greedy:
            key = bound
        elif self.weight == 1:
            key += bound
        else:  # Rounded down with room to spare, so that the plan stays within its factor.
            key += bound + <int64_t> min(<double> MAX_COST, bound * (self.weight - 1) * (1 - 1e-12))
        return self.queue.push(key, min(bound >> self.tie_shift, 0x7FFFFFFF), number)

    def cost(self, int32_t number):
        if not 0 <= number < self.store.size:
            raise IndexError(number)
        return cost_to(self, number)

    def lower_bound(self):
        """No plan costs less: some state on a best plan is always waiting at its true cost."""
        cdef int64_t least = self.cutoff
        cdef int32_t number
        if self.weight != 1:
            for number in range(self.store.size):
                if self.store.notes(number)[0] & WAITING:
                    least = min(least, cost_to(self, number) + self.store.notes(number)[1])
            self.proved = max(self.proved, least)
        return min(self.proved, self.cutoff)
