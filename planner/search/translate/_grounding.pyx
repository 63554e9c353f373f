"""Runs the rules on every cell, trying each value of each variable that they ask for."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t
from libc.stdlib cimport abs
from libc.string cimport memcmp

from planner.search.containers._vectors cimport MAX_COST, Ints, Longs, Meter
from planner.search.translate._diagrams cimport Diagrams
from planner.search.translate._machine cimport ACCEPTED, ASKS, Machine
from planner.search.translate._variables cimport Variables

cdef int32_t NEAR = 8  # Strides up to this many rows and columns are kept in a table before a dict.

cdef enum:
    UNREACHED, FRESH, AGAIN, DONE


cdef class _Sweep:
    """The allowance grows with each cell, so that rules which are too costly are given up on early."""

    cdef Machine machine
    cdef Variables variables
    cdef Meter meter
    cdef int32_t cell, columns
    cdef int64_t per_cell

    def __init__(self, Machine machine, int64_t per_cell):
        self.machine, self.variables, self.meter = machine, machine.variables, machine.meter
        self.columns, self.per_cell = machine.columns, per_cell
        machine.state = NULL
        machine.codes.fill(self.variables.count, -1)

    cdef void earn(self) noexcept:
        if self.meter.ceiling < MAX_COST:
            self.meter.ceiling += self.per_cell


@cython.final
cdef class Discovery(_Sweep):
    """Finds the cells that the agent may reach, and the values that each cell's fields may take.

    Variables are taken to have their values in any combination, so it errs only towards too many.
    """

    cdef Ints reached, waiting, changed
    cdef Ints marks  # By cell.
    cdef int32_t reach  # The farthest that a move can read a cell field from.
    cdef int32_t first_field

    def run(self, int32_t start, int32_t first_field, int32_t reach):
        """Families from `first_field` on are cell fields. Returns the cells reached."""
        cdef Py_ssize_t position, i
        cdef int32_t entry
        self.first_field, self.reach = first_field, reach
        self.reached, self.waiting, self.changed, self.marks = Ints(), Ints(), Ints(), Ints()
        self.marks.fill(self.machine.rows * self.columns, UNREACHED)
        self.arrive(start)
        while self.waiting.size:
            position = 0
            while position < self.waiting.size:
                self.cell = self.machine.codes.data[0] = self.waiting.data[position]
                if self.marks.data[self.cell] == FRESH:
                    self.earn()
                self.marks.data[self.cell] = DONE
                for entry in range(self.machine.count):
                    self.explore(self.machine.enter(entry))
                position += 1
            self.waiting.resize(0)
            for i in range(self.changed.size):
                if self.revisit_around(self.changed.data[i]):
                    break
            self.changed.resize(0)
        return self.reached

    cdef int arrive(self, int32_t cell) except -1:
        if self.marks.data[cell] == UNREACHED:
            self.marks.data[cell] = FRESH
            self.reached.push(cell)
            self.waiting.push(cell)
        return 0

    cdef int revisit_around(self, int32_t centre) except -1:
        """Queues the cells from which a changed one can be read. True if that was all of them."""
        cdef int32_t row, cell, rows = self.machine.rows
        cdef int32_t top = max(0, centre // self.columns - self.reach)
        cdef int32_t left = max(0, centre % self.columns - self.reach)
        cdef int32_t right = min(self.columns, centre % self.columns + self.reach + 1)
        for row in range(top, min(rows, centre // self.columns + self.reach + 1)):
            self.meter.tick(1)
            for cell in range(row * self.columns + left, row * self.columns + right):
                if self.marks.data[cell] == DONE:
                    self.marks.data[cell] = AGAIN
                    self.waiting.push(cell)
        return self.reach >= max(rows, self.columns)

    cdef int explore(self, int32_t address) except -1:
        cdef int outcome = self.machine.run(address)
        cdef int32_t code = 0, asked = self.machine.asked, resume = self.machine.resume
        cdef const int64_t* write
        cdef Py_ssize_t i
        self.meter.tick(1)
        if outcome == ASKS:
            while code < self.variables.at(asked).size:  # The size may grow meanwhile.
                self.machine.codes.data[asked] = code
                self.explore(resume)
                code += 1
            self.machine.codes.data[asked] = -1
        elif outcome == ACCEPTED:
            for i in range(0, self.machine.writes.size, 3):
                write = self.machine.writes.data + i
                if write[0] == 0 and write[2] >= 0:
                    self.arrive(write[2])
                elif write[0] >= self.first_field and self.variables.allow(write[0], write[1], write[2]):
                    self.changed.push(write[1])
                    self.machine.prepare()
        return 0


@cython.final
cdef class Grounding(_Sweep):
    """Builds the diagrams."""

    cdef Diagrams diagrams
    cdef Ints stack, record, previous
    cdef int32_t previous_node, row
    cdef Longs near

    def run(self, Ints cells):
        """Grounds the given cells, or all for None."""
        cdef Py_ssize_t i
        cdef int32_t cell
        self.diagrams = Diagrams(self.variables, self.machine.rows, self.columns)
        self.stack, self.record, self.previous, self.near = Ints(), Ints(), Ints(), Longs()
        self.near.fill(NEAR * NEAR, -1)
        for i in range(self.diagrams.menus.size if cells is None else cells.size):
            cell = i if cells is None else cells.data[i]
            if not self.machine.present or self.machine.present[cell]:
                self.cell = self.machine.codes.data[0] = cell
                self.earn()
                self.ground_cell()
        for i in range(NEAR * NEAR):
            if self.near.data[i] >= 0:
                self.diagrams.strides[i // NEAR, i % NEAR] = self.near.data[i]
        return self.diagrams

    cdef int ground_cell(self) except -1:
        cdef int32_t entry, node
        self.row = self.cell // self.columns
        self.stack.resize(0)
        for entry in range(self.machine.count):
            node = self.node(self.machine.enter(entry))
            if node:
                self.stack.push(self.machine.label(entry))
                self.stack.push(node)
        self.stack.push(0)
        self.stack.push(0)
        self.diagrams.menus.data[self.cell] = self.diagrams.pool.intern(self.stack.data, self.stack.size)
        return 0

    cdef int32_t node(self, int32_t address) except? -1:
        cdef int outcome = self.machine.run(address)
        self.meter.tick(1)
        if outcome != ASKS:
            return self.leaf() if outcome == ACCEPTED else 0
        cdef int32_t code, node = 0, asked = self.machine.asked, resume = self.machine.resume
        cdef Py_ssize_t base = self.stack.size
        cdef bint matters = False
        self.stack.push(asked)
        for code in range(self.variables.at(asked).size):
            self.machine.codes.data[asked] = code
            node = self.node(resume)
            matters |= code > 0 and node != self.stack.data[base + 1]
            self.stack.push(node)
        self.machine.codes.data[asked] = -1
        if matters:
            node = self.diagrams.pool.intern(self.stack.data + base, self.stack.size - base)
        self.stack.resize(base)
        return node

    cdef int32_t leaf(self) except? -1:
        cdef int64_t cost = min(self.machine.answer, MAX_COST + 1)
        cdef const int64_t* write
        cdef int32_t number, code, target = self.cell
        cdef Py_ssize_t i
        self.record.resize(4)
        for i in range(0, self.machine.writes.size, 3):
            write = self.machine.writes.data + i
            number = self.variables.family(write[0]).numbers[write[1] - self.variables.family(write[0]).start.low]
            if number == 0:
                target = write[2]
            elif number > 0:
                code = self.variables.encode(number, write[2])
                if code != self.machine.codes.data[number]:
                    self.record.push(number)
                    self.record.push(code)
        if cost < 0 or target < 0:
            return 0
        self.record.data[0], self.record.data[1] = <uint32_t> cost, cost >> 32
        self.record.data[2], self.record.data[3] = target - self.cell, (self.record.size - 4) // 2
        self.note_stride(target, cost)
        # The values of one variable mostly lead to the same leaf, and comparing is cheaper than hashing.
        if self.record.size != self.previous.size or memcmp(self.record.data, self.previous.data, 4 * self.record.size):
            self.previous_node = -self.diagrams.pool.intern(self.record.data, self.record.size)
            self.record, self.previous = self.previous, self.record
        return self.previous_node

    cdef int note_stride(self, int32_t target, int64_t cost) except -1:
        cdef int32_t row = target // self.columns
        cdef int32_t down = abs(row - self.row), across = abs(target - self.cell - (row - self.row) * self.columns)
        self.diagrams.least_cost = min(self.diagrams.least_cost, cost)
        self.diagrams.most_cost = max(self.diagrams.most_cost, cost)
        if down >= NEAR or across >= NEAR:
            self.diagrams.strides[down, across] = min(cost, self.diagrams.strides.get((down, across), cost))
        elif not 0 <= self.near.data[down * NEAR + across] <= cost:
            self.near.data[down * NEAR + across] = cost
        return 0
