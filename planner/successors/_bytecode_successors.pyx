"""Single moves, for tasks in which some actions have no diagrams."""

cimport cython
from libc.stdint cimport int32_t

from planner.containers._types cimport MAX_COST, word_t
from planner.containers._vectors cimport Ints
from planner.successors._diagram_successors cimport DiagramSuccessors
from planner.successors._generator cimport Edge, add_edge
from planner.grounding._diagrams cimport Diagrams
from planner.grounding._goal_test cimport GoalTest
from planner.machine._machine cimport ACCEPTED, Machine
from planner.machine._overlay cimport Overlay, Write
from planner.machine._variables cimport set_value_index


@cython.final
cdef class BytecodeSuccessors(DiagramSuccessors):
    """Follows the diagrams that there are, and runs the other moves on the machine."""

    cdef readonly Machine machine
    cdef Ints shared  # By entry: how many of its action and its first arguments are those of the entry before it.

    def __init__(self, Diagrams diagrams, GoalTest goal, Machine machine):
        super().__init__(diagrams, goal, machine.meter)
        self.machine, self.shared = machine, Ints([*machine.program.shared, 0])

    def fork(self, meter):
        return BytecodeSuccessors(self.diagrams, self.goal.fork(meter), self.machine.fork(meter))

    cdef int expand(self, const word_t* state) except -1 nogil:
        cdef int32_t number = 0
        cdef Edge edge
        cdef word_t* successor
        DiagramSuccessors.expand(self, state)
        self.machine.load(self.layout, state)
        while number < self.machine.entries.size:
            if self.machine.run(self.machine.enter(number)) == ACCEPTED:
                edge = Edge(min(self.machine.answer, MAX_COST + 1), self.machine.entries.data[number].label, 0)
                successor = add_edge(self, state, edge)
                self.apply(self.machine.overlay, successor)
                self.apply(self.machine.deferred, successor)
            elif self.machine.answer:  # So many of the action and its first arguments have settled the refusal.
                while self.shared.data[number + 1] >= self.machine.answer:
                    number += 1
            number += 1
        return 0

    cdef inline void apply(self, Overlay writes, word_t* successor) noexcept nogil:
        """Later writes to a ground variable cover earlier ones."""
        cdef const Write* write
        cdef int32_t position, variable, value_index
        for position in range(writes.size):
            write = writes.data + position
            variable = self.machine.variables.numbers.data[write.ground_variable]
            if variable >= 0:
                value_index = self.machine.variables.encode(variable, write.value)
                set_value_index(self.layout.bits + variable, successor, value_index)
