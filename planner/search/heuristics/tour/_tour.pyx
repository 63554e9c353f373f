"""The tour heuristic, for goals of many facts."""

cimport cython
from libc.stdint cimport int32_t

from planner.containers._types cimport INFINITE_COST, cost_t, state_id, word_t
from planner.containers._vectors cimport Ints, Longs, Vector, Words, filled_ints
from planner.control._meter cimport Meter
from planner.grounding._diagrams cimport Diagrams, Effect, Leaf, effects_of
from planner.grounding._goal_test cimport GoalTest
from planner.machine._variables cimport Bits, Layout, get_value_index
from planner.search.heuristics._assignment cimport Assignment, CostMatrix
from planner.search.heuristics._heuristic cimport Heuristic
from planner.search.heuristics.patterns._projection cimport Projection
from planner.search.heuristics.tour._held_karp cimport HeldKarp, Links

cdef struct Column:
    void* projection
    const cost_t* distances  # By state of the projection, to the fact.
    Bits bits  # Of the fact's variable.
    int32_t first_flag  # In `TourTable.flags`.


@cython.final
cdef class Columns(Vector):
    cdef Column* data

    def __cinit__(self):
        self.hold(&self.data, sizeof(Column))


@cython.final
cdef class TourTable:
    """What it costs to make each fact true right after each other one. The matrix's last column is the plan's end.

    A fact's column holds distances in a projection that keeps its variable.
    """

    cdef Diagrams diagrams
    cdef int words  # Of a state.
    cdef CostMatrix matrix
    cdef Columns columns
    cdef int32_t count, added  # Of facts.
    cdef Ints flags  # For each fact and each value of its variable, whether the fact then holds.
    cdef Ints fact_of  # By variable, or -1.
    cdef list owned  # What the columns point to.

    def __init__(self, Diagrams diagrams, Layout layout, dict facts):
        cdef int32_t variable
        self.diagrams, self.words, self.count, self.owned = diagrams, layout.words, len(facts), []
        self.matrix = CostMatrix(self.count, self.count + 1)
        self.columns, self.flags, self.fact_of = Columns(), Ints(), filled_ints(layout.count, -1)
        for fact, (variable, indices) in enumerate(facts.items()):
            self.fact_of.data[variable] = fact
            self.columns.data[self.columns.append()] = Column(NULL, NULL, layout.bits[variable], self.flags.size)
            for value_index in range(layout.bits[variable].size):
                self.flags.push(value_index in indices)

    def add(self, Projection projection, GoalTest test, Meter meter):
        """Fills in the next fact's column. `test` is for that fact, in the projection.

        Returns what it costs to follow each of the other facts, least first.
        """
        cdef Longs distances = projection.distances(test, meter)
        cdef int32_t fact = self.added, other
        cdef state_id state
        with nogil:
            for state in range(projection.states.size):
                self.note_arrivals(projection, state, distances.data[state], test.holds(projection.states.state(state)))
            meter.tick(projection.reversed.size)
        projection.reversed = projection.leaves = None
        self.owned.append((projection, distances))
        self.columns.data[fact].projection, self.columns.data[fact].distances = <void*> projection, distances.data
        self.added += 1
        costs = [self.matrix.row(other)[fact] for other in range(self.count)]
        return sorted([cost for cost in costs if cost < INFINITE_COST])

    def links(self):
        """For the Held-Karp bound, once every fact has been added."""
        return Links(self.matrix)

    cdef void note_arrivals(self, Projection projection, state_id state, cost_t distance, bint holds) noexcept nogil:
        """Each edge into a state that makes another fact true is a way for the new fact to follow that one."""
        cdef int32_t fact = self.added, arc = projection.reversed.first.data[state], i, other
        cdef const Leaf* leaf
        cdef bint together
        while arc >= 0:
            if projection.leaves.data[arc]:
                leaf, together = self.diagrams.leaf(projection.leaves.data[arc]), False
                for i in range(leaf.count):
                    together |= self.achieved_by(effects_of(leaf) + i) == fact
                if together:
                    _lower(self.matrix.row(fact) + self.count, projection.states.record(state)[0])
                if together or not holds:  # Otherwise the new fact came before the other.
                    for i in range(leaf.count):
                        other = self.achieved_by(effects_of(leaf) + i)
                        if other >= 0 and other != fact:
                            _lower(self.matrix.row(other) + fact, distance)
            arc = projection.reversed.data[arc].next

    cdef inline int32_t achieved_by(self, const Effect* effect) noexcept nogil:
        cdef int32_t fact = self.fact_of.data[effect.variable]
        return fact if fact >= 0 and self.flags.data[self.columns.data[fact].first_flag + effect.value_index] else -1


@cython.final
cdef class Tour(Heuristic):
    """A plan makes the missing facts true for the first time in some order, and then goes on to its end.

    Each fact comes right after one other or after the present state, and right before one other or the end,
    so the cheapest assignment of "next" to "previous" is admissible. With `links`, so is a spanning tree.
    """

    cdef TourTable table
    cdef Assignment assignment  # Its own row is for the present state.
    cdef HeldKarp tree
    cdef Words abstract

    def __init__(self, TourTable table, Links links, Meter meter):
        self.table, self.assignment, self.abstract = table, Assignment(table.matrix, meter), Words(table.words)
        self.tree = None if links is None else HeldKarp(links, self.assignment)

    def fork(self, meter):
        return Tour(self.table, None if self.tree is None else self.tree.links, meter)

    @property
    def is_incremental(self):
        return True

    cdef cost_t estimate(self, const word_t* state) except -1 nogil:
        cdef cost_t best = 0
        cdef const Column* column
        cdef int32_t fact
        cdef state_id found
        self.assignment.rows.resize(0)
        self.assignment.columns.resize(0)
        for fact in range(self.table.added):
            column = self.table.columns.data + fact
            (<Projection> column.projection).projector.layout.project(state, self.abstract.data)
            found = (<Projection> column.projection).states.find(self.abstract.data)
            if found >= 0:
                best = max(best, (<Projection> column.projection).states.record(found)[0])
            if not self.table.flags.data[column.first_flag + get_value_index(&column.bits, state)]:
                self.assignment.own_row.data[fact] = column.distances[found] if found >= 0 else 0
                self.choose(fact)
        self.assignment.meter.tick(self.table.count)
        if self.assignment.rows.size == 0 or best >= INFINITE_COST:
            return best
        self.choose(self.table.count)
        best = max(best, self.assignment.solve())
        if self.tree is None or best >= INFINITE_COST:
            return best
        return max(best, self.tree.solve(best))

    cdef inline int choose(self, int32_t fact) except -1 nogil:
        self.assignment.rows.push(fact)
        return self.assignment.columns.push(fact)


cdef inline void _lower(cost_t* entry, cost_t cost) noexcept nogil:
    entry[0] = min(entry[0], cost)
