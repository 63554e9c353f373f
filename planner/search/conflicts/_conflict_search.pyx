"""Conflict-based search (Sharon and others 2015): best first through a tree of constraints.

A node has a cheapest path for each mover under that mover's constraints. If two collide, it branches on which must
give way. Its bound adds what the colliding pairs would cost on their own (Li and others 2019), which a second search
of this kind works out for two movers at a time.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy

from planner.containers._queues cimport Heap
from planner.containers._types cimport INFINITE_COST, MAX_COST, cost_t
from planner.containers._vectors cimport Ints, Vector, filled_ints
from planner.control._meter cimport Meter
from planner.search.conflicts._constraints cimport NOT_AT, Constraint, Constraints
from planner.search.conflicts._mdds cimport NO_CLASH
from planner.search.conflicts._movers cimport FOREVER, Movers
from planner.search.conflicts._path_finder cimport PathFinder
from planner.search.conflicts._pseudo_costs cimport PseudoCosts
from planner.search.conflicts._reservations cimport TARGET, Conflict, Conflicts, Path, ReservationTable
from planner.search.conflicts._splitting cimport Split, Splitter
from planner.search.conflicts._vertex_cover cimport VertexCover

cdef double CARDINALITY_WEIGHT = 0.3  # Beside a pseudo-cost, which says more once a pair has been tried.

cdef struct Change:  # What a node gives one mover in place of its parent's.
    int32_t mover, constraints, path

cdef struct Node:
    cost_t bound  # On any plan that keeps its constraints.
    int32_t parent  # Or -1.
    int32_t first, end  # Of its changes.
    int32_t collisions
    int32_t tally  # The pseudo-cost that is still to hear whether its bound rises, or -1.
    bint is_estimated  # Whether the bound includes its own pairs.


@cython.final
cdef class Changes(Vector):
    cdef Change* data

    def __cinit__(self):
        self.hold(&self.data, sizeof(Change))

    cdef int push(self, int32_t mover, int32_t constraints, int32_t path) except -1 nogil:
        cdef Py_ssize_t position = self.append()
        self.data[position] = Change(mover, constraints, path)
        return 0


@cython.final
cdef class ConflictSearch(Vector):
    """`outer` is the search for which this one solves pairs."""

    cdef Node* data
    cdef Changes changes
    cdef Heap open
    cdef Meter meter
    cdef Constraints constraints
    cdef PathFinder finder
    cdef readonly Splitter splitter
    cdef ConflictSearch pair_search
    cdef VertexCover cover
    cdef Ints members  # The movers that take part.
    cdef cost_t unit, bound
    cdef int64_t most_pair_nodes
    cdef bint bypasses, uses_pseudo_costs
    cdef PseudoCosts pseudo_costs

    # The node at hand.
    cdef ReservationTable table
    cdef Ints lists, paths  # By mover.
    cdef Conflicts conflicts

    cdef readonly int64_t expanded, generated, peak_frontier
    cdef readonly int32_t found
    cdef readonly bint exhausted

    def __cinit__(self, Movers movers, config, ConflictSearch outer=None):
        self.hold(&self.data, sizeof(Node))
        self.changes, self.open, self.meter, self.conflicts = Changes(), Heap(), movers.meter, Conflicts()
        self.table, self.cover = ReservationTable(movers), VertexCover(movers.size, config.most_cover_steps, self.meter)
        self.lists, self.paths = filled_ints(movers.size, -1), filled_ints(movers.size, -1)
        self.unit, self.found = max(1, movers.unit), -1
        self.most_pair_nodes, self.bypasses = config.most_pair_nodes, config.uses("bypassing")
        self.pseudo_costs, self.uses_pseudo_costs = PseudoCosts(), outer is None and config.uses("pseudo-costs")
        if outer is not None:
            self.constraints, self.finder, self.splitter = outer.constraints, outer.finder, outer.splitter
            self.members = Ints()
            return
        self.constraints, self.members = Constraints(movers), Ints(range(movers.size))
        self.finder, self.splitter = PathFinder(self.constraints), Splitter(self.constraints, config)
        if config.uses("pairwise heuristic") and movers.size > 2:
            self.pair_search = ConflictSearch(movers, config, self)

    def advance(self, int64_t expansions, int64_t work):
        """Goes on for some more expansions or work. Every mover must have a plan of its own."""
        cdef int32_t mover
        expansions, work = self.expanded + expansions, self.meter.work + work
        with nogil:
            if self.size == 0:
                for mover in range(self.members.size):
                    self.replan(mover, mover)
                self.add_node(-1, 0, 0)
            self.run(expansions, work)

    def plan(self, int32_t node):
        self.restore(node)
        return self.table.plan()

    def lower_bound(self):
        return self.bound

    cdef int run(self, int64_t expansions, int64_t work) except -1 nogil:
        cdef int32_t node
        while self.open.size and self.found < 0:
            node, self.bound = self.open.data[0].item, self.open.data[0].key
            if self.data[node].collisions and (self.expanded >= expansions or self.meter.work >= work):
                break
            self.open.pop()
            self.restore(node)
            if not self.table.collisions:
                self.found = node
            elif self.data[node].is_estimated or self.estimate(node):
                self.expand(node)
        self.exhausted = self.found < 0 and not self.open.size
        return 0

    cdef int restore(self, int32_t node) except -1 nogil:
        """Makes a node the one at hand."""
        cdef int32_t i, mover
        cdef Change change
        self.splitter.mdds.tidy()
        for i in range(self.members.size):
            self.paths.data[self.members.data[i]] = -1
        while node >= 0:
            self.meter.tick(1)
            for i in range(self.data[node].first, self.data[node].end):
                change = self.changes.data[i]
                if self.paths.data[change.mover] < 0:
                    self.lists.data[change.mover], self.paths.data[change.mover] = change.constraints, change.path
            node = self.data[node].parent
        for i in range(self.members.size):
            mover = self.members.data[i]
            self.table.assign(mover, self.paths.data[mover])
        self.conflicts.resize(0)
        for i in range(self.members.size):
            self.table.list_conflicts(self.members.data[i], self.conflicts)
        return 0

    cdef int estimate(self, int32_t node) except -1 nogil:
        """Raises the bound of the node at hand. Returns whether it is still the one to expand."""
        cdef cost_t extra, bound
        self.data[node].is_estimated = True
        if self.pair_search is not None:
            extra = self.weigh_pairs()
            if extra == INFINITE_COST:
                self.pseudo_costs.record(self.data[node].tally, True)
                return False
            extra = self.unit * self.cover.bound()
        elif self.members.size == 2 and self.splitter.clash(self.conflicts.data[0], self.lists.data, self.table) > 0:
            extra = self.unit
        else:
            extra = 0
        bound = self.table.cost + extra
        self.pseudo_costs.record(self.data[node].tally, bound > self.data[node].bound)
        if bound <= self.data[node].bound:
            return True
        self.data[node].bound = bound
        self.open.push(bound, self.data[node].collisions, node)
        return False

    cdef cost_t weigh_pairs(self) except -1 nogil:
        """Gives `cover` an edge for each pair that cannot keep its costs. INFINITE_COST if one has no plan, else 0."""
        cdef Conflict conflict
        cdef int32_t i, one, other
        cdef cost_t extra
        self.cover.clear()
        for i in range(self.conflicts.size):
            conflict = self.conflicts.data[i]
            one, other = self.lists.data[conflict.one], self.lists.data[conflict.other]
            extra = self.splitter.record_of(one, other)[1]
            if extra < 0:
                extra = 0
                if self.splitter.clash(conflict, self.lists.data, self.table) != NO_CLASH:
                    extra = self.pair_search.extra_cost(self, conflict.one, conflict.other)
                self.splitter.record_of(one, other)[1] = extra
            if extra == INFINITE_COST:
                return extra
            if extra and not self.cover.weight(conflict.one, conflict.other):
                self.cover.add(conflict.one, conflict.other, extra // self.unit)
        return 0

    cdef cost_t extra_cost(self, ConflictSearch outer, int32_t one, int32_t other) except -1 nogil:
        """A bound on what two movers of the outer node must pay to keep clear of each other."""
        cdef int32_t i, mover, copy
        cdef Path path
        for i in range(self.members.size):
            self.table.assign(self.members.data[i], -1)
        self.table.paths.truncate(0)
        self.resize(0)
        self.changes.resize(0)
        self.open.resize(0)
        self.members.resize(2)
        self.members.data[0], self.members.data[1], self.found = one, other, -1
        for i in range(2):
            mover = self.members.data[i]
            path = outer.table.paths.data[outer.paths.data[mover]]
            copy = self.table.paths.add(mover, path.length, path.cost)
            memcpy(
                self.table.paths.states_of(copy),
                outer.table.paths.states_of(outer.paths.data[mover]),
                (path.length + 1) * sizeof(int32_t),
            )
            self.table.assign(mover, copy)
            self.changes.push(mover, outer.lists.data[mover], copy)
        cdef cost_t apart = self.table.cost
        self.add_node(-1, 0, 0)
        self.run(self.expanded + self.most_pair_nodes, MAX_COST)
        return INFINITE_COST if self.exhausted else self.bound - apart

    cdef int expand(self, int32_t node) except -1 nogil:
        cdef Conflict conflict = self.conflicts.data[self.choose()]
        cdef cost_t cost = self.table.cost
        cdef int32_t side, i, first, tally, child = self.size
        cdef bint has_paths
        cdef Split split
        self.expanded += 1
        self.splitter.split(conflict, self.lists.data, self.table, &split)
        for side in range(2):
            first = self.changes.size
            if split.is_target and side == 1:
                has_paths = self.keep_off(conflict, split.lists[side])
            else:
                has_paths = self.replan(self.constraints.data[split.lists[side]].mover, split.lists[side])
            if has_paths and self.bypasses and self.table.cost == cost:
                if self.table.collisions < self.data[node].collisions:
                    return self.bypass(node, first, child)
            tally = self.pseudo_costs.tally_of(conflict, side) if self.uses_pseudo_costs else -1
            if not has_paths or self.table.cost > self.data[node].bound:
                self.pseudo_costs.record(tally, True)
                tally = -1
            if has_paths:
                i = self.make_node(node, first, self.data[node].bound)
                self.data[i].tally = tally
            for i in range(first, self.changes.size):
                self.table.assign(self.changes.data[i].mover, self.paths.data[self.changes.data[i].mover])
        for i in range(child, self.size):
            self.enqueue(i)
        return 0

    cdef int bypass(self, int32_t node, int32_t first, int32_t sibling) except -1 nogil:
        """The new paths cost no more and collide less, so the node takes them in place of branching."""
        cdef int32_t i
        for i in range(first, self.changes.size):
            self.changes.data[i].constraints = self.lists.data[self.changes.data[i].mover]
        self.resize(sibling)
        return self.add_node(node, first, self.data[node].bound)

    cdef int32_t choose(self) except -1 nogil:
        """The conflict that is likeliest to raise the bound. Of equal ones, a target goes first, then the earliest."""
        cdef int32_t i, chosen = 0
        cdef int64_t tie, best_tie = 0
        cdef double score, best = -1
        cdef Conflict conflict
        self.meter.tick(2 * self.conflicts.size)
        for i in range(self.conflicts.size):
            conflict = self.conflicts.data[i]
            score = CARDINALITY_WEIGHT * self.splitter.cardinality(conflict, self.lists.data, self.table)
            if self.uses_pseudo_costs:
                score += self.pseudo_costs.promise(conflict)
            tie = (FOREVER if conflict.kind == TARGET else 0) - conflict.time
            if score > best or score == best and tie > best_tie:
                chosen, best, best_tie = i, score, tie
        return chosen

    cdef int replan(self, int32_t mover, int32_t constraints) except -1 nogil:
        """Returns whether the mover has a path under its new constraints."""
        self.table.assign(mover, -1)
        cdef int32_t path = self.finder.find(constraints, self.table, 0, MAX_COST)
        self.table.assign(mover, path)
        self.changes.push(mover, constraints, path)
        return path >= 0

    cdef int keep_off(self, Conflict conflict, int32_t constraints) except -1 nogil:
        """One mover stays parked where it is, and all that would come by later must find another way."""
        cdef Constraint away = Constraint(NOT_AT, conflict.cell, 0, conflict.time, FOREVER)
        cdef Conflict it
        cdef int32_t i
        self.changes.push(conflict.one, constraints, self.paths.data[conflict.one])
        for i in range(self.conflicts.size):
            it = self.conflicts.data[i]
            if it.kind == TARGET and it.one == conflict.one and it.time >= conflict.time:
                if self.table.path_of.data[it.other] == self.paths.data[it.other]:
                    if not self.replan(it.other, self.constraints.extended(self.lists.data[it.other], away)):
                        return False
        return True

    cdef int32_t make_node(self, int32_t parent, int32_t first, cost_t bound) except -1 nogil:
        """For the paths in the table, and the changes from `first` on."""
        cdef int32_t node = self.append()
        self.data[node] = Node(
            max(bound, self.table.cost), parent, first, self.changes.size, self.table.collisions, -1, False
        )
        return node

    cdef int enqueue(self, int32_t node) except -1 nogil:
        self.open.push(self.data[node].bound, self.data[node].collisions, node)
        self.generated += 1
        self.peak_frontier = max(self.peak_frontier, self.open.size)
        return 0

    cdef int add_node(self, int32_t parent, int32_t first, cost_t bound) except -1 nogil:
        return self.enqueue(self.make_node(parent, first, bound))
