"""Multi-valued decision diagrams: all of a mover's cheapest paths under some constraints, as one layered graph."""

cimport cython
from libc.stdint cimport int32_t

from planner.containers._types cimport cost_t
from planner.containers._vectors cimport Ints, Longs, Vector
from planner.search.conflicts._constraints cimport Constraints
from planner.search.conflicts._movers cimport Move, Mover
from planner.search.conflicts._scratch_table cimport ScratchTable


@cython.final
cdef class MddNodes(Vector):
    def __cinit__(self):
        self.hold(&self.data, sizeof(MddNode))


@cython.final
cdef class Mdds(Vector):
    """A cache of diagrams, by list of constraints."""

    def __cinit__(self, Constraints constraints, config):
        self.hold(&self.data, sizeof(Mdd))
        self.constraints, self.most_nodes, self.most_pairs = constraints, config.most_mdd_nodes, config.most_mdd_pairs
        self.by_list, self.nodes, self.children, self.sole_cells = Ints(), MddNodes(), Ints(), Ints()
        self.drafts, self.draft_costs, self.arc_costs = MddNodes(), Longs(), Longs()
        self.arcs, self.numbers, self.stack, self.seen = Ints(), Ints(), Ints(), ScratchTable()

    cdef int tidy(self) except -1 nogil:
        """Empties the cache if it is full. No diagram may be in use."""
        if self.nodes.size > self.most_nodes:
            self.resize(0)
            self.by_list.resize(0)
            self.nodes.resize(0)
            self.children.resize(0)
            self.sole_cells.resize(0)
        return 0

    cdef int32_t of(self, int32_t constraints, cost_t cost) except -2 nogil:
        """`cost` is that of a cheapest path. -1 if the mover has a free move, for its paths then have no end."""
        while self.by_list.size <= constraints:
            self.by_list.push(-1)
        cdef int32_t mover = self.constraints.data[constraints].mover
        if self.by_list.data[constraints] < 0 and self.constraints.movers.data[mover].least_cost > 0:
            self.constraints.load(constraints)
            self.draft(cost)
            self.by_list.data[constraints] = self.keep(cost)
        return self.by_list.data[constraints]

    cdef int draft(self, cost_t cost) except -1 nogil:
        """Goes forwards through every state and time from which the estimate allows a path of this cost."""
        cdef const Mover* mover = self.constraints.mover
        cdef const Move* move
        cdef int32_t number = 0, position, state, time
        cdef cost_t spent
        self.drafts.resize(0)
        self.draft_costs.resize(0)
        self.arcs.resize(0)
        self.arc_costs.resize(0)
        self.seen.clear()
        self.draft_node(mover.start, 0, 0, cost == 0)
        while number < self.drafts.size:
            state, time = self.drafts.data[number].state, self.drafts.data[number].time + 1
            self.drafts.data[number].first = self.arcs.size
            self.constraints.movers.meter.tick(1 + mover.first[state + 1] - mover.first[state])
            for position in range(mover.first[state], mover.first[state + 1]):
                move = mover.moves + position
                spent = self.draft_costs.data[number] + move.cost
                if spent + self.constraints.estimate(move.target, time) > cost:
                    continue
                if spent == cost and (move.target == state or not self.constraints.may_park(move.target, time)):
                    continue
                if self.constraints.allows(mover.cells[state], move.target, time):
                    self.arcs.push(self.draft_node(move.target, time, spent, spent == cost))
                    self.arc_costs.push(spent)
            self.drafts.data[number].end = self.arcs.size
            number += 1
        return 0

    cdef int32_t draft_node(self, int32_t state, int32_t time, cost_t cost, bint parks) except -1 nogil:
        cdef int32_t* known = self.seen.at(state, 2 * time + parks)
        if known[0] < 0:
            known[0] = self.drafts.append()
            self.drafts.data[known[0]] = MddNode(state, self.constraints.mover.cells[state], time, 0, 0)
            self.draft_costs.push(cost)
        self.draft_costs.data[known[0]] = min(self.draft_costs.data[known[0]], cost)
        return known[0]

    cdef int32_t keep(self, cost_t cost) except -1 nogil:
        """Keeps the drafted nodes from which cheapest arcs lead to one that parks."""
        cdef Mdd mdd = Mdd(self.nodes.size, self.nodes.size, -1, self.sole_cells.size, 0)
        cdef int32_t number, arc, child, first
        cdef MddNode node
        self.numbers.fill(self.drafts.size, False)
        for number in range(self.drafts.size - 1, -1, -1):
            self.numbers.data[number] = self.draft_costs.data[number] == cost
            for arc in range(self.drafts.data[number].first, self.drafts.data[number].end):
                child = self.arcs.data[arc]
                if self.numbers.data[child] and self.arc_costs.data[arc] == self.draft_costs.data[child]:
                    self.numbers.data[number] = True
                else:
                    self.arcs.data[arc] = -1
        for number in range(self.drafts.size):
            if self.numbers.data[number]:
                self.numbers.data[number], mdd.end = mdd.end, mdd.end + 1
            else:
                self.numbers.data[number] = -1
        self.nodes.resize(mdd.end)
        for number in range(self.drafts.size):
            if self.numbers.data[number] < 0:
                continue
            node, first = self.drafts.data[number], self.children.size
            for arc in range(node.first, node.end):
                if self.arcs.data[arc] >= 0:
                    self.children.push(self.numbers.data[self.arcs.data[arc]])
            node.first, node.end = first, self.children.size
            self.nodes.data[self.numbers.data[number]] = node
            if node.time > mdd.depth:
                mdd.depth = node.time
                self.sole_cells.push(node.cell)
            elif self.sole_cells.data[mdd.sole + node.time] != node.cell:
                self.sole_cells.data[mdd.sole + node.time] = -1
        if self.constraints.mover.least_cost == self.constraints.mover.most_cost:
            # One that may not park early can reach the last node by waiting on it, which no path of the diagram does.
            mdd.closed_until = mdd.depth - 1 if self.constraints.must_park_late else mdd.depth
        number = self.append()
        self.data[number] = mdd
        return number

    cdef bint must_visit(self, int32_t mdd, int32_t cell, int32_t first, int32_t last) noexcept nogil:
        """Whether, at one time in a range, all paths seem to be on a cell. It only guides the choice of a conflict."""
        cdef int32_t time
        if mdd >= 0:
            for time in range(first, min(last, self.data[mdd].depth) + 1):
                if self.sole_cells.data[self.data[mdd].sole + time] == cell:
                    return True
        return False

    cdef bint must_step(self, int32_t mdd, int32_t origin, int32_t cell, int32_t time) noexcept nogil:
        return self.must_visit(mdd, origin, time - 1, time - 1) and self.must_visit(mdd, cell, time, time)

    cdef int32_t first_clash(self, int32_t one, int32_t other) except -2 nogil:
        """The first time by which every path of one diagram has collided with every path of the other."""
        cdef int32_t mine, theirs, i, j, my_next, their_next, time = 0
        cdef const MddNode* nodes = self.nodes.data
        cdef int32_t* seen
        if one < 0 or other < 0:
            return UNKNOWN
        self.seen.clear()
        self.stack.resize(0)
        self.stack.push(self.data[one].root)
        self.stack.push(self.data[other].root)
        while self.stack.size:
            mine, theirs = self.stack.data[self.stack.size - 2], self.stack.data[self.stack.size - 1]
            self.stack.resize(self.stack.size - 2)
            if nodes[mine].first == nodes[mine].end and nodes[theirs].first == nodes[theirs].end:
                return NO_CLASH
            if self.seen.used.size > self.most_pairs:
                return UNKNOWN
            time = max(time, nodes[mine].time, nodes[theirs].time)
            self.constraints.movers.meter.tick(3)
            for i in range(max(1, nodes[mine].end - nodes[mine].first)):
                my_next = following(nodes, self.children.data, mine, i)
                for j in range(max(1, nodes[theirs].end - nodes[theirs].first)):
                    their_next = following(nodes, self.children.data, theirs, j)
                    if collide(nodes, mine, my_next, theirs, their_next):
                        continue
                    seen = self.seen.at(my_next, their_next)
                    if seen[0] < 0:
                        seen[0] = True
                        self.stack.push(my_next)
                        self.stack.push(their_next)
        return time + 1


cdef inline int32_t following(const MddNode* nodes, const int32_t* children, int32_t node, int32_t i) noexcept nogil:
    """A node's child, or the node itself if the mover parks there."""
    return children[nodes[node].first + i] if nodes[node].first < nodes[node].end else node
