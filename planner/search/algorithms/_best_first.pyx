"""Uniform-cost search, A*, weighted A* and greedy search, which differ only in their priorities."""

from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint64_t

from planner.search.algorithms._search cimport Observer, Search
from planner.containers._queues cimport BucketQueue
from planner.containers._types cimport INFINITE_COST, MAX_COST, add_costs, copy_state, cost_t, state_id, word_t
from planner.containers._vectors cimport Words
from planner.control._meter cimport Meter
from planner.search.heuristics._heuristic cimport Heuristic
from planner.successors._generator cimport Edge, SuccessorGenerator, edge_at, target_of
from planner.invariants._symmetries cimport Symmetries

from planner.control.config import DEFAULT_CONFIG
from planner.search.heuristics._heuristic import GoalAware

cdef enum:
    BATCH = 32
    EXACT = 31  # The bits of a tie.


cdef class BestFirst(Search):
    """Expands by cost plus `weight` times the estimate, or by the estimate alone for a weight of None.

    Ties go to the lower estimate, then to the newest. A state is reopened when a cheaper way to it is found, so
    the heuristic need not be consistent. States that cannot lead to a plan cheaper than `cutoff` are dropped.

    Once A* expands states in batches, ties go by `late_tie_bits` leading bits of the estimate. The queue then has few
    priorities, and the batches are full.

    A state takes 12 bytes beyond its entry in the registry, and 8 more with a heuristic.
    """

    def __init__(
        self,
        SuccessorGenerator successors,
        Heuristic heuristic,
        bytes start,
        weight=1,
        Observer observer=None,
        Symmetries symmetries=None,
        Meter meter=None,
    ):
        super().__init__(successors, heuristic, start, 1 + (heuristic is not None), observer, symmetries, meter)
        self.greedy, self.weight = weight is None, weight or 0
        self.is_goal_aware = isinstance(heuristic, GoalAware)
        self.queue, self.hashes, self.keys = BucketQueue(), Words(), Words()
        self.cutoff = INFINITE_COST
        self.tie_bits = self.late_tie_bits = EXACT
        self.expansions_per_batch_member = DEFAULT_CONFIG.expansions_per_batch_member
        if start is None:
            return
        if heuristic is not None:
            node_of(self, 0).estimate = self.proved = heuristic.estimate(self.state_of(0))
            self.tie_shift = max(0, int(self.proved).bit_length() - 24)
        if observer is not None:
            observer.reached(0, self.state_of(0), -1, -1, 0, self.proved)
        node_of(self, 0).is_open, self.open_count = True, 1
        self.enqueue(0)

    cdef int run(self, int64_t expansions, int64_t work) except -1 nogil:
        cdef state_id[BATCH] batch
        cdef Py_ssize_t[BATCH + 1] firsts  # Of each member's edges.
        cdef Py_ssize_t position
        cdef int taken, member
        cdef cost_t cost
        while self.found < 0 and not self.exhausted and self.meter.work < work:
            taken = self.take(batch, expansions - self.expanded)
            if taken == 0 and self.expanded >= expansions:
                return 0
            self.successors.count = firsts[0] = 0
            for member in range(taken):
                self.expand(batch[member])
                firsts[member + 1] = self.successors.count
            self.prepare_edges()
            for member in range(taken):
                cost = node_of(self, batch[member]).cost
                for position in range(firsts[member], firsts[member + 1]):
                    self.follow(position, batch[member], cost)
                self.close(batch[member])
            self.peak_frontier = max(self.peak_frontier, self.open_count)
        return 0

    cdef int take(self, state_id* batch, int64_t room) except -1 nogil:
        """Takes the next states to expand. They have the same priority, and several let cache misses overlap."""
        cdef int taken = 0, most = BATCH
        cdef state_id id
        if self.queue.is_empty():
            self.exhausted = True
            return 0
        cdef cost_t key = self.queue.least_key()
        cdef int tie = self.queue.heap.data[0].tie
        if self.weight == 1:
            self.layers += key > self.proved
            self.proved = max(self.proved, key)
            if key >= self.cutoff:
                self.exhausted = True
                return 0
        if self.heuristic is not None or self.observer is not None:
            most = min(BATCH, 1 + self.expanded // self.expansions_per_batch_member) if self.weight == 1 else 1
            if most > 1 and self.observer is None:
                self.tie_bits = self.late_tie_bits
        while taken < most and not self.queue.is_empty():
            if self.queue.least_key() != key or self.queue.heap.data[0].tie != tie:
                break
            id = self.queue.pop()
            if not node_of(self, id).is_open or not self.admits(id):
                continue
            if self.may_be_goal(id) and self.successors.goal.holds(self.state_of(id)):
                self.found = id
                return 0
            if taken == room:
                self.enqueue(id)
                break
            batch[taken] = id
            taken += 1
        return taken

    cdef int admits(self, state_id id) except -1 nogil:
        return True

    cdef int prepare_edges(self) except -1 nogil:
        """Hashes every successor before any is looked up."""
        cdef int words = self.registry.words
        cdef const word_t* key
        cdef Py_ssize_t position
        self.hashes.resize(self.successors.count)
        self.keys.resize(0 if self.symmetries is None else self.successors.count * words)
        for position in range(self.successors.count):
            key = target_of(edge_at(self.successors, position))
            if self.symmetries is not None:
                key = self.symmetries.canonical(key)
                copy_state(self.keys.data + position * words, key, words)
            self.hashes.data[position] = self.registry.hash_of(key)
            self.registry.prefetch_slot(self.hashes.data[position])
        for position in range(self.successors.count):
            self.registry.prefetch_state(self.hashes.data[position])
        return 0

    cdef int follow(self, Py_ssize_t position, state_id parent, cost_t cost) except -1 nogil:
        """An edge in hand, from a parent that has cost so much."""
        cdef Edge* edge = edge_at(self.successors, position)
        cdef const word_t* key = target_of(edge)
        if self.symmetries is not None:
            key = self.keys.data + position * self.registry.words
        cost = add_costs(cost, edge.cost)
        return self.reach(key, self.hashes.data[position], target_of(edge), parent, cost, edge.label)

    cdef int reach(
        self, const word_t* key, uint64_t hashed, const word_t* state, state_id parent, cost_t cost, int32_t label
    ) except -1 nogil:
        """`key` is the state's canonical form."""
        cdef bint prunes = self.fronts is not None and self.fronts.pays()
        cdef state_id id
        if prunes:  # Most edges lead to a known state, which the registry tells sooner than its front does.
            id = self.registry.find_hashed(key, hashed)
            if (id >= 0 and cost >= node_of(self, id).cost) or not self.fronts.admit(key, cost):
                return 0
        id = self.registry.insert_hashed(key, hashed)
        if prunes:
            self.close_dominated(id)
        cdef bint is_new = id == self.parents.size
        cdef Node* node = node_of(self, id)
        if is_new:
            self.parents.push(parent)
            copy_state(self.state_of(id), state, self.registry.words)
            if self.heuristic is not None:
                node.cost = INFINITE_COST  # Stays if a limit strikes while the estimate is worked out.
                node.estimate = self.heuristic.estimate(state)
        elif cost >= node.cost:
            return 0
        self.parents.data[id] = parent
        self.open_count += not node.is_open
        node.cost, node.is_open = cost, True
        if self.observer is not None:
            self.observer.reached(id, state, parent, label, cost, 0 if self.heuristic is None else node.estimate)
        # For greedy search it is not worth reopening, but `lower_bound` must know of it.
        return 0 if self.greedy and not is_new else self.enqueue(id)

    cdef state_id copy_from(self, BestFirst other, state_id id, uint64_t hashed) except -1 nogil:
        """Adds a state of a like search, with its node but without its parent."""
        cdef state_id own = self.registry.insert_hashed(other.registry.state(id), hashed)
        copy_state(self.registry.state(own), other.registry.state(id), self.registry.stride)
        self.parents.push(-1)
        self.open_count += node_of(self, own).is_open
        if self.fronts is not None and self.fronts.admit(self.registry.state(own), node_of(self, own).cost):
            self.close_dominated(own)
        if node_of(self, own).is_open:
            self.enqueue(own)
        return own

    cdef void close_dominated(self, state_id id) noexcept nogil:
        """For the state that the fronts have just admitted."""
        cdef Py_ssize_t i
        self.fronts.data[self.fronts.newest].state = id
        for i in range(self.fronts.evicted.size):
            self.close(self.fronts.evicted.data[i])

    cdef int enqueue(self, state_id id) except -1 nogil:
        cdef cost_t key = node_of(self, id).cost
        cdef cost_t estimate = 0 if self.heuristic is None else node_of(self, id).estimate
        if key + estimate >= self.cutoff:
            return 0
        if self.greedy:
            key = estimate
        elif self.weight == 1:
            key += estimate
        else:  # Rounded down with room to spare, so that the plan stays within its factor.
            key += estimate + <cost_t> min(<double> MAX_COST, estimate * (self.weight - 1) * (1 - 1e-12))
        cdef int32_t tie = min(estimate >> self.tie_shift, INT32_MAX)
        return self.queue.push(key, _rounded(tie, self.tie_bits), id)

    def adopt(self, Heuristic heuristic, bint reconsider):
        """Goes on with another heuristic. With `reconsider`, the open states are estimated again."""
        self.heuristic = heuristic
        self.is_goal_aware &= isinstance(heuristic, GoalAware)
        if reconsider:
            with nogil:
                self.reconsider()

    cdef int reconsider(self) except -1 nogil:
        cdef Node* node
        cdef state_id id
        with gil:
            self.queue = BucketQueue()
        for id in range(self.registry.size):
            node = node_of(self, id)
            if node.is_open and <cost_t> node.cost + node.estimate < self.cutoff:
                node.estimate = max(node.estimate, self.heuristic.estimate(self.state_of(id)))
                self.enqueue(id)
        return 0

    def node(self, state_id id):
        """A state's cost and estimate, and whether it has been expanded."""
        if not 0 <= id < self.registry.size:
            raise IndexError(id)
        cdef const Node* node = node_of(self, id)
        return <cost_t> node.cost, 0 if self.heuristic is None else node.estimate, not node.is_open

    def lower_bound(self):
        """No plan costs less: some state on a best plan is always open at its true cost."""
        cdef cost_t least = self.cutoff
        cdef state_id id
        if self.weight != 1:
            for id in range(self.registry.size):
                if node_of(self, id).is_open:
                    least = min(least, <cost_t> node_of(self, id).cost + node_of(self, id).estimate)
            self.proved = max(self.proved, least)
        return min(self.proved, self.cutoff)


cdef inline int32_t _rounded(int32_t number, int bits) noexcept nogil:
    """Down to so many leading binary digits."""
    cdef int dropped = 0
    while number >> dropped >> bits:
        dropped += 1
    return number >> dropped << dropped
