"""Ground moves as decision diagrams over the state's variables.

A move's *anchor* is the variable that selects its diagram, usually the cell of whatever it moves. Node 0 means
that the move does not apply. Equal parts are stored once, and a leaf changes its anchor by an offset, so open
ground takes four bytes a cell however many moves it has.
"""

cimport cython
from libc.stdint cimport int32_t

from planner.search.containers._meter cimport Meter
from planner.search.containers._pool cimport Pool
from planner.search.containers._types cimport INFINITE_COST
from planner.search.containers._vectors cimport Ints
from planner.search.translate._variables cimport NO_VARIABLE, Variables

cdef enum:
    WORK_PER_PATH = 25  # Python's objects are slow beside the core's work.


@cython.final
cdef class Diagrams:
    """`strides` gives, for each anchor that only its own moves change, the least cost of each number of rows
    and columns that one move can cover.
    """

    def __init__(self, Variables variables):
        self.variables = variables
        self.pool, self.anchor_memory, self.menus = Pool(), Ints(), Ints()
        self.least_cost = INFINITE_COST
        self.strides = {}

    cdef int32_t add_anchor(self, int32_t variable) except -1:
        """Its menus are empty."""
        cdef Choice end = Choice(0, 0)
        cdef int32_t size = 1 if variable == NO_VARIABLE else self.variables.at(variable).size
        cdef int32_t empty = self.pool.intern(<int32_t*> &end, 2)
        for field in (variable, size, self.menus.size):
            self.anchor_memory.push(field)
        for _ in range(size):
            self.menus.push(empty)
        self.anchor_count += 1
        return self.anchor_count - 1

    @property
    def bytes(self):
        return 4 * (self.pool.items.size + self.menus.size)

    @property
    def anchors(self):
        """The variable of each. None stands for the moves that have none."""
        variables = [self.anchor(number).variable for number in range(self.anchor_count)]
        return [None if variable == NO_VARIABLE else variable for variable in variables]

    def index(self, Meter meter):
        """The menus that have a move; by variable, those that may test it; and those that may change it.

        An anchor is not listed for its own menus.
        """
        cdef _Index index = _Index(self, meter)
        cdef Ints used = Ints()
        cdef const Choice* choice
        cdef int32_t menu
        for menu in range(self.menus.size):
            choice = <const Choice*> (self.pool.items.data + self.menus.data[menu])
            if choice.node:
                used.push(menu)
            while choice.node:
                index.visit(choice.node, menu)
                choice += 1
        return used, index.readers, index.writers

    def locate(self, int32_t menu):
        """The number of a menu's anchor, and its code."""
        cdef int32_t number = self.anchor_count - 1
        while self.anchor(number).first_menu > menu:
            number -= 1
        return number, menu - self.anchor(number).first_menu

    def paths(self, int32_t menu, dict assumed, Meter meter):
        """Every way through a menu's diagrams: its conditions, its effects, its cost and its label.

        A condition is a set of codes, as the bits of an `int`. They start as `assumed`.
        No effect repeats what a condition has fixed.
        """
        cdef const Choice* choice = <const Choice*> (self.pool.items.data + self.menus.data[menu])
        cdef int32_t number, code, node
        cdef dict conditions
        number, code = self.locate(menu)
        anchor = self.anchor(number).variable
        found = []
        while choice.node:
            pending = [(choice.node, assumed if anchor == NO_VARIABLE else {**assumed, anchor: _only(code)})]
            while pending:
                node, conditions = pending.pop()
                meter.tick(WORK_PER_PATH + 2 * len(conditions))
                if node < 0:
                    effects = _effects(self.leaf(node), code, conditions)
                    found.append((conditions, effects, cost_of(self.leaf(node)), choice.label))
                else:
                    meter.tick(self.child_count(node))
                    pending += _narrowed(self, node, conditions)
            choice += 1
        return found


cdef inline object _only(object code):
    return <object> 1 << code


cdef dict _effects(const Leaf* leaf, int32_t anchor_code, dict conditions):
    cdef const Effect* effect
    cdef int32_t i
    cdef dict effects = {leaf.anchor: anchor_code + leaf.jump} if leaf.jump else {}
    for i in range(leaf.count):
        effect = effects_of(leaf) + i
        if conditions.get(effect.variable) != _only(effect.code):
            effects[effect.variable] = effect.code
    return effects


cdef list _narrowed(Diagrams self, int32_t node, dict conditions):
    """Each child that the conditions allow, with the conditions for getting there."""
    cdef const Branch* branch = self.branch(node)
    cdef const int32_t* children = children_of(branch)
    cdef int32_t code
    if branch.variable == NO_VARIABLE:
        return [(children[code], conditions) for code in range(self.child_count(node))]
    allowed = conditions.get(branch.variable) or _only(self.variables.at(branch.variable).size) - 1
    codes = {}
    if branch.code == EVERY_CODE:
        for code in range(self.child_count(node)):
            if children[code]:
                codes[children[code]] = codes.get(children[code], 0) | _only(code)
    else:
        codes = {children[0]: ~_only(branch.code), children[1]: _only(branch.code)}
    return [
        (child, {**conditions, branch.variable: allowed & mask})
        for child, mask in codes.items()
        if child and allowed & mask
    ]


@cython.final
cdef class _Index:
    cdef Diagrams diagrams
    cdef Meter meter
    cdef list readers, writers
    cdef Ints visited  # By node: the last menu that it was met in.

    def __init__(self, Diagrams diagrams, Meter meter):
        self.diagrams, self.meter, self.visited = diagrams, meter, Ints()
        self.readers = [Ints() for _ in range(diagrams.variables.count)]
        self.writers = [Ints() for _ in range(diagrams.variables.count)]
        self.visited.fill(diagrams.pool.items.size, -1)

    cdef int visit(self, int32_t node, int32_t menu) except -1:
        cdef int32_t i
        if node == 0 or self.visited.data[abs(node)] == menu:
            return 0
        self.visited.data[abs(node)] = menu
        self.meter.tick(1)
        if node < 0:
            for i in range(self.diagrams.leaf(node).count):
                _note(self.writers[effects_of(self.diagrams.leaf(node))[i].variable], menu)
            return 0
        if self.diagrams.branch(node).variable != NO_VARIABLE:
            _note(self.readers[self.diagrams.branch(node).variable], menu)
        for i in range(self.diagrams.child_count(node)):
            self.visit(children_of(self.diagrams.branch(node))[i], menu)
        return 0


cdef inline int _note(Ints menus, int32_t menu) except -1:
    if menus.size == 0 or menus.data[menus.size - 1] != menu:
        menus.push(menu)
    return 0
