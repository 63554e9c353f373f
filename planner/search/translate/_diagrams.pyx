"""The grounded task: for each cell and move, a decision diagram over the state's variables.

Node 0 means that the move does not apply. Equal parts are stored once, and a leaf moves the agent by an
offset, so open ground takes four bytes a cell however many moves it has.
"""

cimport cython
from libc.stdint cimport int32_t

from planner.search.containers._vectors cimport INFINITE_COST, Ints, Meter
from planner.search.containers._registry cimport Pool
from planner.search.translate._variables cimport Variables


@cython.final
cdef class Diagrams:
    """`strides` gives the least cost of each (rows, columns) that a move can take the agent, signs dropped."""

    def __init__(self, Variables variables, int32_t rows, int32_t columns):
        cdef int32_t[2] nothing = [0, 0]
        self.variables = variables
        self.columns = columns
        self.pool = Pool()
        self.menus = Ints()
        self.menus.fill(rows * columns, self.pool.intern(nothing, 2))
        self.least_cost = INFINITE_COST
        self.strides = {}

    @property
    def bytes(self):
        return 4 * (self.pool.items.size + self.menus.size)

    def writers(self, Meter meter):
        """The cells with a move, and for each variable the cells where a move may change it."""
        cdef int32_t cell
        cdef const Choice* choice
        cdef list cells = [Ints() for _ in range(self.variables.count)]
        cdef Ints live = Ints(), last = Ints()
        last.fill(self.variables.count, -1)
        for cell in range(self.menus.size):
            choice = self.menu(cell)
            if choice.node:
                live.push(cell)
            while choice.node:
                _note_writes(self, choice.node, cell, cells, last, meter)
                choice += 1
        return live, cells

    def paths(self, int32_t cell, Meter meter):
        """Every way through a cell's diagrams: the codes that it needs, its effects, its cost, where it ends."""
        cdef const Choice* choice = self.menu(cell)
        cdef const int32_t* branch
        cdef const Leaf* leaf
        cdef int32_t node, code, i
        found, pending = [], []
        while choice.node:
            pending.append((choice.node, {}))
            choice += 1
        while pending:
            node, needs = pending.pop()
            meter.tick(50)
            if node < 0:
                leaf = self.leaf(node)
                effects = {effects_of(leaf)[i].variable: effects_of(leaf)[i].code for i in range(leaf.count)}
                found.append((needs, effects, cost_of(leaf), cell + leaf.jump))
            elif node:
                branch, children = self.branch(node), {}
                for code in range(self.variables.at(branch[0]).size):
                    children.setdefault(branch[1 + code], []).append(code)
                pending += [(child, {**needs, branch[0]: codes}) for child, codes in children.items()]
        return found


cdef int _note_writes(Diagrams self, int32_t node, int32_t cell, list cells, Ints last, Meter meter) except -1:
    cdef const int32_t* branch
    cdef int32_t i, variable
    meter.tick(1)
    if node < 0:
        for i in range(self.leaf(node).count):
            variable = effects_of(self.leaf(node))[i].variable
            if last.data[variable] != cell:
                last.data[variable] = cell
                (<Ints> cells[variable]).push(cell)
    elif node:
        branch = self.branch(node)
        for i in range(self.variables.at(branch[0]).size):
            if i == 0 or branch[1 + i] != branch[i]:
                _note_writes(self, branch[1 + i], cell, cells, last, meter)
    return 0
