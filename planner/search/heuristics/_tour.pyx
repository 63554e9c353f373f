"""The tour bound, for goals of many facts."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.search.heuristics._assignment cimport Assignment
from planner.search.heuristics._heuristic cimport Heuristic
from planner.search.containers._vectors cimport INFINITE_COST, Ints, Longs, Meter
from planner.search.translate._diagrams cimport Diagrams, Effect, Leaf, effects_of
from planner.search.translate._goal cimport Goal
from planner.search.heuristics._projection cimport Projection
from planner.search.heuristics._held_karp cimport HeldKarp
from planner.search.translate._variables cimport Layout


@cython.final
cdef class Tour(Heuristic):
    """A plan makes the missing facts true for the first time in some order, and then goes on to its end.

    Each fact comes right after one other or after the present state, and right before one other or the
    end, so the cheapest assignment of "next" to "previous" is a lower bound. Fact j's column holds
    distances in a projection that keeps its variable. Row and column `count` are the state and the end.
    """

    cdef int32_t count
    cdef Assignment table
    cdef list tests, projections, distances
    cdef Diagrams diagrams
    cdef Ints fact_of  # By variable, or -1.
    cdef list codes
    cdef HeldKarp tree

    def __init__(self, Diagrams diagrams, Layout layout, dict facts, Meter meter):
        self.count, self.diagrams = len(facts), diagrams
        self.table = Assignment(self.count + 1, self.count + 1, meter)
        self.tests = [Goal(layout, {variable: codes}, None) for variable, codes in facts.items()]
        self.codes = [frozenset(codes) for codes in facts.values()]
        self.projections, self.distances = [], []
        self.fact_of = Ints()
        self.fact_of.fill(layout.count, -1)
        for fact, variable in enumerate(facts):
            self.fact_of.data[<int32_t> variable] = fact

    def add(self, Projection projection):
        """Fills in the next fact's column, from every edge of its projection that can make a fact true."""
        cdef int32_t fact = len(self.projections), state, edge, other
        cdef Goal test = Goal(projection.space.layout, (<Goal> self.tests[fact]).facts, None)
        cdef Longs distances = projection.distances(test)
        cdef int64_t* end = self.table.row(fact) + self.count
        cdef dict achieved = {}
        cdef bint missing
        for state in range(projection.store.size):
            missing = not test.holds(projection.store.state(state))
            edge = projection.latest.data[state]
            while edge >= 0:
                projection.space.meter.tick(2)
                leaf = projection.leaves.data[edge]
                if leaf not in achieved:
                    achieved[leaf] = self.achieved_by(leaf)
                together = fact in achieved[leaf]
                if together:
                    end[0] = min(end[0], projection.remaining.data[state])
                # If the fact holds here and this move did not make it so, it came before the other.
                if missing or together:
                    for other in achieved[leaf]:
                        if other != fact:
                            self.table.row(other)[fact] = min(self.table.row(other)[fact], distances.data[state])
                edge = projection.earlier.data[edge]
        projection.sources = projection.leaves = projection.latest = projection.earlier = projection.costs = None
        self.projections.append(projection)
        self.distances.append(distances)

    def try_tree(self, bytes start, bint regardless=False):
        """Adds the spanning tree, which is slower, if it does better at the start than the assignment.

        Returns whether it did so.
        """
        self.tree = None
        cdef int64_t assigned = self.estimate(<const uint64_t*> <const char*> start)
        cdef HeldKarp tree = HeldKarp(self.table)
        if regardless or (assigned < INFINITE_COST and self.table.rows.size and tree.solve(assigned, True) > assigned):
            self.tree = tree
        return self.tree is not None

    cdef list achieved_by(self, int32_t node):
        if node == 0:
            return []
        cdef const Leaf* leaf = self.diagrams.leaf(node)
        cdef const Effect* effects = effects_of(leaf)
        pairs = [(self.fact_of.data[effects[i].variable], effects[i].code) for i in range(leaf.count)]
        return [fact for fact, code in pairs if fact >= 0 and code in self.codes[fact]]

    cdef int64_t estimate(self, const uint64_t* state) except -1:
        cdef Assignment table = self.table
        cdef int64_t* from_here = table.row(self.count)
        cdef int64_t alone = 0
        cdef int32_t fact, number
        table.rows.resize(0)
        table.columns.resize(0)
        for fact in range(self.count):
            number = (<Projection> self.projections[fact]).locate(state)
            if number >= 0:
                alone = max(alone, (<Projection> self.projections[fact]).remaining.data[number])
            if not (<Goal> self.tests[fact]).holds(state):
                from_here[fact] = (<Longs> self.distances[fact]).data[number] if number >= 0 else 0
                table.rows.push(fact)
                table.columns.push(fact)
        table.meter.tick(self.count)
        if table.rows.size == 0 or alone >= INFINITE_COST:
            return alone
        table.rows.push(self.count)
        table.columns.push(self.count)
        alone = max(alone, table.solve())
        if self.tree is None or alone >= INFINITE_COST:
            return alone
        return max(alone, self.tree.solve(alone, False))
