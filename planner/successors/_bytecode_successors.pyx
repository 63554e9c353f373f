"""Single moves, for tasks in which some actions have no diagrams."""

cimport cython
from libc.stdint cimport int32_t

from planner.containers._types cimport MAX_COST, word_t
from planner.containers._vectors cimport Ints, filled_ints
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
    cdef Ints next_fewer  # By entry: the next one that shares fewer.
    cdef Ints queries  # For each: its first entry, the end of its entries, and its address.

    def __init__(self, Diagrams diagrams, GoalTest goal, Machine machine):
        cdef int32_t number, following
        super().__init__(diagrams, goal, machine.meter)
        self.machine, self.shared = machine, Ints([*machine.program.shared, -1])
        self.queries = Ints([part for query in machine.program.queries for part in query])
        self.next_fewer = filled_ints(self.shared.size, machine.entries.size)
        for number in reversed(range(machine.entries.size)):
            following = number + 1
            while self.shared.data[following] >= self.shared.data[number]:
                following = self.next_fewer.data[following]
            self.next_fewer.data[number] = following

    def fork(self, meter):
        return BytecodeSuccessors(self.diagrams, self.goal.fork(meter), self.machine.fork(meter))

    cdef int expand(self, const word_t* state) except -1 nogil:
        cdef int32_t number = 0, position
        cdef const int32_t* query
        DiagramSuccessors.expand(self, state)
        self.machine.load(self.layout, state)
        for position in range(self.queries.size // 3):
            query = self.queries.data + 3 * position
            while number < query[0]:
                number = self.try_move(number, state)
            self.try_proposed(query[2], state)
            number = query[1]
        while number < self.machine.entries.size:
            number = self.try_move(number, state)
        return 0

    cdef int try_proposed(self, int32_t address, const word_t* state) except -1 nogil:
        cdef int32_t position, number, last = 0, following = 0
        self.machine.drop_writes()
        self.machine.proposed.resize(0)
        self.machine.run(address)
        for position in range(self.machine.proposed.size):
            number = self.machine.proposed.data[position]
            if not last < number < following:
                last, following = number, self.try_move(number, state)
        return 0

    cdef inline int32_t try_move(self, int32_t number, const word_t* state) except -1 nogil:
        """Returns the next entry that is worth trying."""
        cdef int32_t following = number + 1
        cdef Edge edge
        cdef word_t* successor
        if self.machine.run(self.machine.enter(number)) == ACCEPTED:
            edge = Edge(min(self.machine.answer, MAX_COST + 1), self.machine.entries.data[number].label, 0)
            successor = add_edge(self, state, edge)
            self.apply(self.machine.overlay, successor)
            self.apply(self.machine.deferred, successor)
        elif self.machine.answer:  # So many of the action and its first arguments have settled the refusal.
            while self.shared.data[following] >= self.machine.answer:
                following = self.next_fewer.data[following]
        return following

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
