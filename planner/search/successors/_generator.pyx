"""State spaces whose edges are single moves."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.search.containers._vectors cimport MAX_COST, INFINITE_COST, Longs, Meter
from planner.search.translate._diagrams cimport Choice, Diagrams, cost_of
from planner.search.translate._goal cimport Goal
from planner.search.translate._machine cimport ACCEPTED, Machine
from planner.search.containers._registry cimport same
from planner.search.translate._variables cimport Family, get, put


cdef class SuccessorGenerator:
    """`expand` adds a state's edges to those already held. Set `count` to 0 to drop them."""

    def __init__(self, Goal goal, Meter meter):
        self.goal, self.layout, self.meter = goal, goal.layout, meter
        self.words = self.layout.words
        self.edges = Longs()

    cdef int expand(self, const uint64_t* state) except -1:
        raise NotImplementedError

    cdef list spell(self, const uint64_t* state, const uint64_t* successor):
        """The labels of the cheapest edge between two states."""
        cdef int64_t least = INFINITE_COST
        cdef int32_t label = -1
        cdef Edge* edge
        cdef Py_ssize_t i
        self.count = 0
        self.expand(state)
        for i in range(self.count):
            edge = edge_at(self, i)
            if edge.cost < least and same(target_of(edge), successor, self.words):
                least, label = edge.cost, edge.label
        return [label]

    cdef void project(self, const uint64_t* whole, uint64_t* state) noexcept:
        self.layout.project(whole, state)

    def successors(self, bytes state):
        """The label, cost and state of each edge."""
        self.count = 0
        self.expand(<const uint64_t*> <const char*> state)
        return [
            (edge_at(self, i).label, edge_at(self, i).cost, (<char*> target_of(edge_at(self, i)))[:8 * self.words])
            for i in range(self.count)
        ]


cdef class DiagramSuccessors(SuccessorGenerator):
    """Follows the diagrams. A test of a forgotten variable passes every way, which makes it a projection."""

    def __init__(self, Diagrams diagrams, Goal goal, Meter meter):
        super().__init__(goal, meter)
        self.diagrams = diagrams

    cdef int expand(self, const uint64_t* state) except -1:
        cdef const Choice* choice = self.diagrams.menu(get(self.layout.bits, state))
        while choice.node:
            follow(self, choice.node, choice.label, state)
            choice += 1
        return 0

    cdef int32_t recall(self, int32_t variable, const uint64_t* state) noexcept:
        """The code that a forgotten variable must have, or -1 if it may have any."""
        return -1

    cdef int take(self, int32_t node, int32_t label, const uint64_t* state) except -1:
        cdef const Leaf* leaf = self.diagrams.leaf(node)
        apply(leaf, self.layout.bits, add_edge(self, state, Edge(cost_of(leaf), label, node)))
        return 0


@cython.final
cdef class BytecodeSuccessors(SuccessorGenerator):
    """Runs the rules on each state, for tasks whose diagrams would be too large."""

    cdef Machine machine

    def __init__(self, Machine machine, Goal goal):
        super().__init__(goal, machine.meter)
        self.machine = machine

    cdef int expand(self, const uint64_t* state) except -1:
        cdef Machine machine = self.machine
        cdef const int64_t* write
        cdef const Family* family
        cdef uint64_t* successor
        cdef int32_t entry, number
        cdef Py_ssize_t i
        machine.bits, machine.state = self.layout.bits, state
        self.meter.tick(machine.count)
        for entry in range(machine.count):
            if machine.run(machine.enter(entry)) == ACCEPTED:
                successor = add_edge(self, state, Edge(min(machine.answer, MAX_COST + 1), machine.label(entry), 0))
                for i in range(0, machine.writes.size, 3):
                    write = machine.writes.data + i
                    family = machine.variables.family(write[0])
                    number = family.numbers[write[1] - family.start.low]
                    if number >= 0:
                        put(self.layout.bits + number, successor, machine.variables.encode(number, write[2]))
        return 0
