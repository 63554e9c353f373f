"""Ground moves as decision diagrams over the state's variables.

A move's *anchor* is the variable that selects its diagram, usually the cell of whatever it moves. A *bucket*
lists the diagrams for one value of an anchor. Node 0 means that the move does not apply.

Equal parts are stored once, and a leaf changes its anchor by an offset, so open
ground takes four bytes a cell however many moves it has.
"""

cimport cython
from libc.stdint cimport int32_t
from libc.stdlib cimport abs

from planner.control._meter cimport Meter
from planner.containers._pool cimport Pool
from planner.containers._types cimport INFINITE_COST
from planner.containers._vectors cimport Ints, Objects, Vector, claim, filled_ints
from planner.machine._variables cimport NO_VARIABLE, Variables

cdef enum:
    WORK_PER_PATH = 25  # Python's objects are slow beside the core's work.


@cython.final
cdef class Anchors(Vector):
    def __cinit__(self):
        self.hold(&self.data, sizeof(Anchor))


@cython.final
cdef class Diagrams:
    """`strides` gives, for each anchor that only its own moves change, the least cost of each number of rows
    and columns that one move can cover.
    """

    def __init__(self, Variables variables):
        self.variables = variables
        self.pool, self.anchor_table, self.buckets = Pool(), Anchors(), Ints()
        self.least_cost = INFINITE_COST
        self.strides = {}

    cdef int32_t add_anchor(self, int32_t variable) except -1:
        """Its buckets are empty."""
        cdef BucketEntry end = BucketEntry(0, 0)
        cdef int32_t size = 1 if variable == NO_VARIABLE else self.variables.data[variable].size
        cdef int32_t empty = self.pool.intern(<int32_t*> &end, 2)
        self.anchor_table.data[self.anchor_table.append()] = Anchor(variable, size, self.buckets.size)
        claim(size * sizeof(int32_t))
        for _ in range(size):
            self.buckets.push(empty)
        return self.anchor_table.size - 1

    @property
    def bytes(self):
        return 4 * (self.pool.items.size + self.buckets.size)

    @property
    def anchors(self):
        """The variable of each. None stands for the moves that have none."""
        variables = [self.anchor_table.data[number].variable for number in range(self.anchor_table.size)]
        return [None if variable == NO_VARIABLE else variable for variable in variables]

    def index(self, Meter meter):
        """The buckets that have a move; by variable, those that may test it; and those that may change it.

        An anchor is not listed for its own buckets.
        """
        cdef _Index index = _Index(self, meter)
        cdef Ints used = Ints()
        cdef const BucketEntry* choice
        cdef int32_t bucket
        for bucket in range(self.buckets.size):
            choice = self.entries(bucket)
            if choice.node:
                used.push(bucket)
            while choice.node:
                index.add(choice.node, bucket)
                choice += 1
        return used, index.buckets.owned[0::2], index.buckets.owned[1::2]

    def locate(self, int32_t bucket):
        """The number of a bucket's anchor, and its value index."""
        cdef int32_t number = self.anchor_table.size - 1
        while self.anchor_table.data[number].first_bucket > bucket:
            number -= 1
        return number, bucket - self.anchor_table.data[number].first_bucket

    def paths(self, int32_t bucket, dict assumed, Meter meter):
        """Every way through a bucket's diagrams: its conditions, its effects, its cost and its label.

        A condition is a set of value indices, as the bits of an `int`. They start as `assumed`.
        No effect repeats what a condition has fixed.
        """
        cdef const BucketEntry* choice = self.entries(bucket)
        cdef int32_t number, value_index, node
        cdef dict conditions
        number, value_index = self.locate(bucket)
        anchor = self.anchor_table.data[number].variable
        found = []
        while choice.node:
            pending = [(choice.node, assumed if anchor == NO_VARIABLE else {**assumed, anchor: _only(value_index)})]
            while pending:
                node, conditions = pending.pop()
                meter.tick(WORK_PER_PATH + 2 * len(conditions))
                if node < 0:
                    effects = _effects(self.leaf(node), value_index, conditions)
                    found.append((conditions, effects, cost_of(self.leaf(node)), choice.label))
                else:
                    children = _narrowed(self, node, conditions)
                    # A condition on a variable with many values is a long number.
                    meter.tick(self.child_count(node) * (3 + min(len(children) // 16, WORK_PER_PATH)))
                    pending += children
            choice += 1
        return found


cdef inline object _only(object value_index):
    return <object> 1 << value_index


cdef dict _effects(const Leaf* leaf, int32_t anchor_index, dict conditions):
    cdef const Effect* effect
    cdef int32_t i
    cdef dict effects = {leaf.anchor: anchor_index + leaf.jump} if leaf.jump else {}
    for i in range(leaf.count):
        effect = effects_of(leaf) + i
        if conditions.get(effect.variable) != _only(effect.value_index):
            effects[effect.variable] = effect.value_index
    return effects


cdef list _narrowed(Diagrams self, int32_t node, dict conditions):
    """Each child that the conditions allow, with the conditions for getting there."""
    cdef const Branch* branch = self.branch(node)
    cdef const int32_t* children = children_of(branch)
    cdef int32_t value_index
    cdef bytes flags
    if branch.variable == NO_VARIABLE:
        return [(children[value_index], conditions) for value_index in range(self.child_count(node))]
    allowed = conditions.get(branch.variable) or _only(self.variables.data[branch.variable].size) - 1
    indices = {}
    if branch.value_index == EVERY_VALUE:
        flags = allowed.to_bytes(self.child_count(node) // 8 + 1, "little")
        for value_index in range(self.child_count(node)):
            if children[value_index] and flags[value_index // 8] >> value_index % 8 & 1:
                indices[children[value_index]] = indices.get(children[value_index], 0) | _only(value_index)
    else:
        indices = {children[0]: ~_only(branch.value_index), children[1]: _only(branch.value_index)}
    return [
        (child, {**conditions, branch.variable: allowed & mask})
        for child, mask in indices.items()
        if child and allowed & mask
    ]


@cython.final
cdef class _Index:
    cdef Diagrams diagrams
    cdef Meter meter
    cdef Objects buckets  # By use: those that have it.
    cdef Ints visited  # By node: the last root that it was met under.
    cdef Ints listed  # By root: where its `uses` start, or -1.
    cdef Ints uses  # Twice a variable, and 1 more for a write. -1 ends those of a root.
    cdef Ints last_use  # By use: the last root that has it.

    def __init__(self, Diagrams diagrams, Meter meter):
        self.diagrams, self.meter = diagrams, meter
        self.buckets = Objects([Ints() for _ in range(2 * diagrams.variables.size)])
        self.visited, self.listed = filled_ints(diagrams.pool.items.size, 0), filled_ints(diagrams.pool.items.size, -1)
        self.uses, self.last_use = Ints(), filled_ints(2 * diagrams.variables.size, 0)

    cdef int add(self, int32_t root, int32_t bucket) except -1:
        """A diagram that many buckets share is walked only once."""
        if self.listed.data[abs(root)] < 0:
            self.listed.data[abs(root)] = self.uses.size
            self.visit(root, root)
            self.uses.push(-1)
        cdef const int32_t* use = self.uses.data + self.listed.data[abs(root)]
        while use[0] >= 0:
            _note(<Ints> self.buckets.data[use[0]], bucket)
            use += 1
        return self.meter.tick(1)

    cdef int note_use(self, int32_t use, int32_t root) except -1:
        if self.last_use.data[use] != root:
            self.last_use.data[use] = root
            self.uses.push(use)
        return 0

    cdef int visit(self, int32_t node, int32_t root) except -1:
        cdef int32_t i
        if node == 0 or self.visited.data[abs(node)] == root:
            return 0
        self.visited.data[abs(node)] = root
        self.meter.tick(1)
        if node < 0:
            for i in range(self.diagrams.leaf(node).count):
                self.note_use(2 * effects_of(self.diagrams.leaf(node))[i].variable + 1, root)
            return 0
        if self.diagrams.branch(node).variable != NO_VARIABLE:
            self.note_use(2 * self.diagrams.branch(node).variable, root)
        for i in range(self.diagrams.child_count(node)):
            self.visit(children_of(self.diagrams.branch(node))[i], root)
        return 0


cdef inline int _note(Ints buckets, int32_t bucket) except -1 nogil:
    if buckets.size == 0 or buckets.data[buckets.size - 1] != bucket:
        buckets.push(bucket)
    return 0
