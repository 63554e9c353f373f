"""The tour heuristic, for goals of many facts."""

cimport cython
from cpython.ref cimport PyObject
from libc.stdint cimport int32_t, int64_t

from planner.control._meter cimport Meter
from planner.containers._types cimport INFINITE_COST, cost_t, state_id, word_t
from planner.containers._vectors cimport Ints, Longs
from planner.search.heuristics._assignment cimport Assignment
from planner.search.heuristics.tour._held_karp cimport HeldKarp
from planner.search.heuristics._heuristic cimport Heuristic
from planner.search.heuristics.patterns._projection cimport Projection
from planner.grounding._diagrams cimport Diagrams, Effect, Leaf, effects_of
from planner.grounding._goal_test cimport GoalTest
from planner.machine._variables cimport Layout, get_value_index

cdef struct Column:
    PyObject* projection
    const cost_t* distances  # By state of the projection, to the fact.
    int64_t variable
    int64_t first_flag  # In `Tour.flags`, which tells for each value index whether the fact then holds.


@cython.final
cdef class Tour(Heuristic):
    """A plan makes the missing facts true for the first time in some order, and then goes on to its end.

    Each fact comes right after one other or after the present state, and right before one other or the end,
    so the cheapest assignment of "next" to "previous" is admissible. Fact j's column holds distances in a
    projection that keeps its variable. Row and column `count` are the state and the end.
    """

    cdef Diagrams diagrams
    cdef Layout layout
    cdef int32_t count, added
    cdef Assignment table
    cdef Longs column_memory
    cdef Ints flags
    cdef Ints fact_of  # By variable, or -1.
    cdef list tables  # Keeps alive what the columns point to.
    cdef HeldKarp tree

    def __init__(self, Diagrams diagrams, Layout layout, dict facts, Meter meter):
        cdef int32_t variable
        self.diagrams, self.layout, self.count, self.tables = diagrams, layout, len(facts), []
        self.table = Assignment(self.count + 1, self.count + 1, meter)
        self.column_memory, self.flags, self.fact_of = Longs(), Ints(), Ints()
        self.column_memory.resize(self.count * sizeof(Column) // 8)
        self.fact_of.fill(layout.count, -1)
        for fact, (variable, indices) in enumerate(facts.items()):
            self.fact_of.data[variable] = fact
            self.column(fact)[0] = Column(NULL, NULL, variable, self.flags.size)
            for value_index in range(layout.bits[variable].size):
                self.flags.push(value_index in indices)

    def add(self, Projection projection, GoalTest test):
        """Fills in the next fact's column. `test` is for that fact, in the projection.

        Returns what it costs to follow each of the other facts, least first.
        """
        cdef Longs distances = projection.distances(test)
        cdef int32_t fact = self.added, other
        cdef state_id state
        with nogil:
            for state in range(projection.states.size):
                self.note_arrivals(projection, state, distances.data[state], test.holds(projection.states.state(state)))
        projection.drop_edges()
        self.tables.append((projection, distances))
        self.column(fact).projection, self.column(fact).distances = <PyObject*> projection, distances.data
        self.added += 1
        costs = [self.table.row(other)[fact] for other in range(self.count)]
        return sorted([cost for cost in costs if cost < INFINITE_COST])

    cdef int note_arrivals(self, Projection projection, state_id state, cost_t distance, bint holds) except -1 nogil:
        """Each edge into a state that makes another fact true is a way for the new fact to follow that one."""
        cdef int32_t fact = self.added, edge = projection.latest.data[state], i, other
        cdef const Leaf* leaf
        cdef bint together
        while edge >= 0:
            self.table.meter.tick(1)
            if projection.leaves.data[edge]:
                leaf, together = self.diagrams.leaf(projection.leaves.data[edge]), False
                for i in range(leaf.count):
                    together |= self.achieved_by(effects_of(leaf) + i) == fact
                if together:
                    _lower(self.table.row(fact) + self.count, projection.remaining.data[state])
                # If the fact holds here and this move did not make it so, it came before the other.
                for i in range(leaf.count if together or not holds else 0):
                    other = self.achieved_by(effects_of(leaf) + i)
                    if other >= 0 and other != fact:
                        _lower(self.table.row(other) + fact, distance)
            edge = projection.earlier.data[edge]
        return 0

    cdef inline int32_t achieved_by(self, const Effect* effect) noexcept nogil:
        cdef int32_t fact = self.fact_of.data[effect.variable]
        return fact if fact >= 0 and self.flags.data[self.column(fact).first_flag + effect.value_index] else -1

    cdef inline Column* column(self, int32_t fact) noexcept nogil:
        return <Column*> self.column_memory.data + fact

    def add_spanning_tree(self):
        """It is slower than the assignment, and on some maps much stronger."""
        self.tree = HeldKarp(self.table)

    def remove_spanning_tree(self):
        self.tree = None

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        cdef cost_t* from_here = self.table.row(self.count)
        cdef cost_t best = 0
        cdef const Column* column
        cdef int32_t fact
        cdef state_id found
        self.table.rows.resize(0)
        self.table.columns.resize(0)
        for fact in range(self.added):
            column = self.column(fact)
            found = (<Projection> column.projection).locate(state)
            if found >= 0:
                best = max(best, (<Projection> column.projection).remaining.data[found])
            if not self.flags.data[column.first_flag + get_value_index(self.layout.bits + column.variable, state)]:
                from_here[fact] = column.distances[found] if found >= 0 else 0
                self.table.rows.push(fact)
                self.table.columns.push(fact)
        self.table.meter.tick(self.count)
        if self.table.rows.size == 0 or best >= INFINITE_COST:
            return best
        self.table.rows.push(self.count)
        self.table.columns.push(self.count)
        best = max(best, self.table.solve())
        if self.tree is None or best >= INFINITE_COST:
            return best
        return max(best, self.tree.solve(best))


cdef inline void _lower(cost_t* entry, cost_t cost) noexcept nogil:
    entry[0] = min(entry[0], cost)
