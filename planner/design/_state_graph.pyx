"""Every state that can be reached, with the moves between them: counts the optimal plans and the dead ends."""

cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._graph cimport Graph
from planner.containers._queues cimport BucketQueue
from planner.containers._types cimport INFINITE_COST, add_costs, cost_t, state_id
from planner.containers._vectors cimport Ints, Longs, Words, filled_ints, filled_longs
from planner.search.algorithms._search cimport Search
from planner.successors._generator cimport Edge, SuccessorGenerator, edge_at, target_of

cdef enum:
    BATCH = 32  # States expanded together, so that their cache misses overlap.
    CLOSED = -1  # The cost in an expanded state's record is stored as CLOSED - cost.


@cython.final
cdef class StateGraph(Search):
    """Uniform-cost search until every state that is as near as the nearest goal has been met. The graph then
    `is_settled`, and `advance` returns. The rest of the states are expanded in order of arrival.

    A plan ends at its first goal state, so the moves out of those wait until the graph is settled.
    """

    cdef BucketQueue queue
    cdef Words hashes  # By edge in hand.
    cdef Graph cheapest  # From each state back along its cheapest ways in, as far as they are known.
    cdef Ints labels  # By arc of `cheapest`.
    cdef Ints sources, degrees, targets  # The expanded states in order, their numbers of edges, and those edges.
    cdef Ints goals  # All that have been expanded.
    cdef state_id scanned  # Once settled: the states before this one have been expanded.
    cdef Ints nearest_goals
    cdef readonly cost_t optimum  # INFINITE_COST until a goal is met.
    cdef readonly bint is_settled

    def __init__(self, SuccessorGenerator successors, bytes start):
        super().__init__(successors, None, start, 1)
        self.queue, self.hashes, self.cheapest, self.labels = BucketQueue(), Words(), Graph(1), Ints()
        self.sources, self.degrees, self.targets = Ints(), Ints(), Ints()
        self.goals, self.nearest_goals, self.optimum = Ints(), Ints(), INFINITE_COST
        self.queue.push(0, 0, 0)

    cdef int run(self, int64_t expansions, int64_t work) except -1 nogil:
        cdef state_id[BATCH] batch
        cdef bint was_settled = self.is_settled
        cdef int taken, room
        while not self.exhausted and self.is_settled == was_settled and self.meter.work < work:
            room = min(BATCH, expansions - self.expanded)
            taken = self.take_next(batch, room) if self.is_settled else self.take_nearest(batch, room)
            self.expand_batch(batch, taken)
            if self.queue.is_empty() or self.queue.least_key() > self.optimum:
                self.is_settled = True
            self.exhausted = self.is_settled and self.expanded == self.registry.size
            if room == 0:
                break
        return 0

    cdef int take_nearest(self, state_id* batch, int room) except -1 nogil:
        cdef cost_t cost = self.queue.least_key()
        cdef int taken = 0
        cdef state_id id
        while taken < room and not self.queue.is_empty() and self.queue.least_key() == cost:
            id = self.queue.pop()
            if self.registry.record(id)[0] != cost:
                continue
            if self.successors.goal.holds(self.state_of(id)):
                self.optimum = cost
                self.nearest_goals.push(id)
            else:
                batch[taken] = id
                taken += 1
        return taken

    cdef int take_next(self, state_id* batch, int room) except -1 nogil:
        cdef int taken = 0
        while taken < room and self.scanned < self.registry.size:
            if self.registry.record(self.scanned)[0] >= 0:
                if self.successors.goal.holds(self.state_of(self.scanned)):
                    self.goals.push(self.scanned)
                batch[taken] = self.scanned
                taken += 1
            self.scanned += 1
        return taken

    cdef int expand_batch(self, const state_id* batch, int taken) except -1 nogil:
        cdef Py_ssize_t[BATCH + 1] firsts  # Of each member's edges.
        cdef Py_ssize_t position
        cdef int member
        cdef cost_t cost
        self.successors.count = firsts[0] = 0
        for member in range(taken):
            self.expand(batch[member])
            firsts[member + 1] = self.successors.count
        self.hashes.resize(self.successors.count)
        for position in range(self.successors.count):
            self.hashes.data[position] = self.registry.hash_of(target_of(edge_at(self.successors, position)))
            self.registry.prefetch_slot(self.hashes.data[position])
        for position in range(self.successors.count):
            self.registry.prefetch_state(self.hashes.data[position])
        for member in range(taken):
            cost = self.registry.record(batch[member])[0]
            self.registry.record(batch[member])[0] = CLOSED - cost
            self.sources.push(batch[member])
            self.degrees.push(firsts[member + 1] - firsts[member])
            for position in range(firsts[member], firsts[member + 1]):
                self.follow(batch[member], cost, position)
        return 0

    cdef inline int follow(self, state_id source, cost_t cost, Py_ssize_t position) except -1 nogil:
        cdef Edge* edge = edge_at(self.successors, position)
        cdef state_id new = self.registry.size
        cdef state_id target = self.registry.insert_hashed(target_of(edge), self.hashes.data[position])
        self.targets.push(target)
        if self.is_settled:
            return 0
        cdef cost_t known = INFINITE_COST if target == new else self.registry.record(target)[0]
        cost = add_costs(cost, edge.cost)
        if cost < known:
            self.registry.record(target)[0] = cost
            self.queue.push(cost, 0, target)
            self.cheapest.add_node(target)
            self.cheapest.first.data[target] = -1
        elif cost != known and cost != CLOSED - known:
            return 0
        self.cheapest.add(target, source, edge.cost)
        return self.labels.push(edge.label)

    def ends(self):
        """The states in which the optimal plans end."""
        return self.nearest_goals.tolist()

    def ways_into(self, state_id id):
        """The state and the label of each last move of a cheapest way to a state, oldest first.

        Following the oldest always leads back to the start, even among cycles that cost nothing.
        """
        if not 0 <= id < self.cheapest.first.size:
            raise IndexError(id)
        cdef int32_t arc = self.cheapest.first.data[id]
        ways = []
        while arc >= 0:
            ways.append((self.cheapest.data[arc].target, self.labels.data[arc]))
            arc = self.cheapest.data[arc].next
        return ways[::-1]

    def count_plans(self):
        """The number of optimal plans of a settled graph, or None if a free cycle lies on one of them.

        A state's count is the sum of its successors', in topological order. Each is dropped once it is passed on.
        """
        cdef Ints waiting = self.moves_on_plans(), ready = Ints(self.ends())
        cdef list counts = [0] * waiting.size
        cdef Py_ssize_t taken = 0
        cdef state_id id, source
        cdef int32_t arc
        total = 0
        for id in self.ends():
            counts[id] = 1
        while taken < ready.size:
            id, taken = ready.data[taken], taken + 1
            self.meter.tick(4)
            count, counts[id] = counts[id], None
            if id == 0:
                total = count
            arc = self.cheapest.first.data[id]
            while arc >= 0:
                source = self.cheapest.data[arc].target
                counts[source] = counts[source] + count if counts[source] else count
                waiting.data[source] -= 1
                if waiting.data[source] == 0:
                    ready.push(source)
                arc = self.cheapest.data[arc].next
        return total if waiting.data[0] == 0 else None

    cdef Ints moves_on_plans(self):
        """By state, how many of its moves lie on an optimal plan."""
        cdef Ints moves = filled_ints(self.cheapest.first.size, 0), pending = Ints(self.ends())
        cdef Py_ssize_t taken = 0
        cdef state_id source
        cdef int32_t arc
        with nogil:
            while taken < pending.size:
                arc, taken = self.cheapest.first.data[pending.data[taken]], taken + 1
                self.meter.tick(1)
                while arc >= 0:
                    source = self.cheapest.data[arc].target
                    moves.data[source] += 1
                    if moves.data[source] == 1:
                        pending.push(source)
                    arc = self.cheapest.data[arc].next
        return moves

    def count_dead_ends(self):
        """The states of an exhausted graph from which no goal can be reached."""
        if self.goals.size == 0:
            return self.registry.size
        cdef Longs firsts = filled_longs(self.registry.size + 1, 0)
        cdef Ints predecessors = filled_ints(self.targets.size, 0)
        cdef Ints is_alive = filled_ints(self.registry.size, False), alive = Ints()
        cdef Py_ssize_t position, taken = 0
        cdef state_id id
        with nogil:
            self.reverse(firsts, predecessors)
            for position in range(self.goals.size):
                is_alive.data[self.goals.data[position]] = True
                alive.push(self.goals.data[position])
            while taken < alive.size:
                id, taken = alive.data[taken], taken + 1
                self.meter.tick(1)
                for position in range(firsts.data[id], firsts.data[id + 1]):
                    if not is_alive.data[predecessors.data[position]]:
                        is_alive.data[predecessors.data[position]] = True
                        alive.push(predecessors.data[position])
        return self.registry.size - alive.size

    cdef int reverse(self, Longs firsts, Ints predecessors) except -1 nogil:
        """A counting sort of the edges by their targets. `firsts` says where each state's predecessors begin."""
        cdef Py_ssize_t position, edge = 0
        cdef int _
        for position in range(self.targets.size):
            firsts.data[self.targets.data[position]] += 1
        for position in range(self.registry.size):
            firsts.data[position + 1] += firsts.data[position]
        for position in range(self.sources.size):
            self.meter.tick(1)
            for _ in range(self.degrees.data[position]):
                firsts.data[self.targets.data[edge]] -= 1
                predecessors.data[firsts.data[self.targets.data[edge]]] = self.sources.data[position]
                edge += 1
        return 0
