"""Builds the decision diagrams, by running each move at each value of its anchor."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t
from libc.stdlib cimport abs
from libc.string cimport memcmp, memcpy

from planner.containers._pool cimport Pool
from planner.containers._types cimport INFINITE_COST, MAX_COST, cost_t
from planner.containers._vectors cimport Ints, Longs, filled_ints
from planner.grounding._diagrams cimport EVERY_VALUE, Diagrams, Leaf, children_of
from planner.grounding._symbolic_executor cimport ChoicePoint, SymbolicExecutor
from planner.machine._machine cimport Machine
from planner.machine._overlay cimport Write
from planner.machine._variables cimport NO_VARIABLE, ArrayVariable, Table, Tables, entry, table_of

cdef enum:
    LEAF_INTS = 5
    UNKNOWN = 0x7FFFFFFF
    WORK_PER_NEW_LEAF = 3  # It misses the cache, and takes fresh memory.
    NEAR = 8  # Strides up to this many rows and columns are kept in a table before a dict.


@cython.final
cdef class Grounding(SymbolicExecutor):
    cdef Diagrams diagrams
    cdef Ints stack  # The records of the branches under way.
    cdef Ints leaf, last_leaf
    cdef int32_t last_leaf_node
    cdef int32_t anchor, anchor_index
    cdef Ints is_set_outright  # By variable: whether a move of another anchor changes it.
    cdef Ints is_forgotten  # By array.
    cdef Ints options
    cdef Ints offsets  # Pairs of rows and columns, from the anchor's cell.
    cdef Ints views  # By entry, and last for a bucket: where its `offsets` start. It has none if any cell matters.
    cdef Tables fields  # Those of the map that are read there.
    cdef Pool surroundings
    cdef Ints surroundings_key, node_for  # `node_for` goes by offset in `surroundings`.
    cdef int64_t leads_to_none  # How many leaves have taken their anchor off the map.
    cdef Longs near_strides
    cdef dict far_strides
    cdef int32_t few_values, most_surroundings

    def __init__(self, Machine machine, budgets, most_saved, is_forgotten):
        super().__init__(machine, budgets, most_saved)
        self.few_values = machine.program.config.few_values
        self.most_surroundings = machine.program.config.most_surroundings
        self.is_forgotten, self.options = Ints(is_forgotten), Ints()
        self.diagrams = Diagrams(self.variables)
        self.stack, self.leaf, self.last_leaf = Ints(), Ints(), Ints()
        self.near_strides, self.offsets, self.fields = Longs(), Ints(), Tables()
        self.views = filled_ints(machine.entries.size + 2, 0)
        self.surroundings, self.surroundings_key, self.node_for = Pool(), Ints(), filled_ints(1, UNKNOWN)
        self.is_set_outright = filled_ints(self.variables.size, False)

    def share(self, views, fields):
        """For a single anchor. `views` has, for each entry, the offsets at which some fields of the map decide it."""
        whole = frozenset().union(*views) if all(views) else ()
        for number, view in enumerate([*views, whole]):
            for down, across in sorted(view):
                self.offsets.push(down)
                self.offsets.push(across)
            self.views.data[number + 1] = self.offsets.size
        for values in fields:
            self.fields.data[self.fields.append()] = table_of(values, 0)

    def run(self, groups):
        """`groups` has each anchor's variable, or None, with the numbers of its entries."""
        cdef Ints entries
        cdef int32_t number, i
        for variable, numbers in groups:
            self.anchor, entries = NO_VARIABLE if variable is None else variable, Ints(numbers)
            number = self.diagrams.add_anchor(self.anchor)
            self.near_strides.fill(NEAR * NEAR, INFINITE_COST)
            self.far_strides = self.diagrams.strides[variable] = {}
            with nogil:
                self.ground_anchor(number, entries)
            for i in range(NEAR * NEAR):
                if self.near_strides.data[i] < INFINITE_COST:
                    self.far_strides[i // NEAR, i % NEAR] = self.near_strides.data[i]
        for variable in list(self.diagrams.strides):
            if variable is None or self.is_set_outright.data[<int32_t> variable]:
                del self.diagrams.strides[variable]
        return self.diagrams

    cdef int ground_anchor(self, int32_t number, Ints entries) except -1 nogil:
        cdef int32_t value_index, surroundings
        cdef int32_t* bucket
        cdef int64_t cell, led_to_none
        if self.anchor == NO_VARIABLE:
            return self.ground_bucket(number, 0, -1, entries)
        self.machine.fixed = 1
        for value_index in range(self.variables.data[self.anchor].size):
            cell = self.variables.decode(self.anchor, value_index)
            if cell >= 0 and self.machine.present and not self.machine.present[cell]:
                continue
            if not self.variables.is_reachable(self.anchor, value_index):
                continue
            bucket = self.diagrams.bucket_node(number, value_index)
            surroundings = self.surroundings_of(cell, self.machine.entries.size, self.most_surroundings)
            if self.node_for.data[surroundings] != UNKNOWN:
                bucket[0] = self.node_for.data[surroundings]
                continue
            self.machine.assume(self.variables.ground_variable_of(self.anchor), cell, True)
            led_to_none = self.leads_to_none
            self.ground_bucket(number, value_index, cell, entries)
            self.machine.retract()
            if surroundings and self.leads_to_none == led_to_none:  # The offset to `none` differs from cell to cell.
                self.node_for.data[surroundings] = bucket[0]
        self.machine.fixed = 0
        return 0

    cdef int32_t surroundings_of(self, int32_t cell, int32_t view, int32_t most) except -1 nogil:
        """Equal for two cells if a view cannot tell them apart. 0 if it cannot say, or there are too many kinds."""
        cdef int32_t first = self.views.data[view], end = self.views.data[view + 1]
        if first == end or cell < 0 or self.surroundings.count >= most:
            return 0
        cdef const Table* fields = self.fields.data
        cdef int32_t count = self.fields.size, columns = self.machine.columns
        cdef int32_t i, field, row, column, other, found, size = 1
        cdef int32_t own_row = cell // columns, own_column = cell % columns
        cdef int64_t value
        cdef bint is_there
        self.surroundings_key.resize(1 + (end - first) * (1 + count))
        cdef int32_t* key = self.surroundings_key.data
        key[0] = view
        for i in range(first, end, 2):
            row, column = own_row + self.offsets.data[i], own_column + self.offsets.data[i + 1]
            other = row * columns + column
            is_there = 0 <= row < self.machine.rows and 0 <= column < columns
            is_there = is_there and (self.machine.present == NULL or self.machine.present[other])
            key[size], size = is_there + (is_there and self.is_reachable(other)), size + 1
            for field in range(count if is_there else 0):
                value = entry(fields + field, other)
                key[size], size = <int32_t> value, size + 1
                if fields[field].width == 8:
                    key[size], size = value >> 32, size + 1
        self.meter.extend(2)
        self.meter.tick(2)
        found = self.surroundings.intern(key, size)
        while self.node_for.size <= found:
            self.node_for.push(UNKNOWN)
        return found

    cdef inline bint is_reachable(self, int32_t cell) noexcept nogil:
        return self.variables.is_reachable(self.anchor, self.variables.encode(self.anchor, cell))

    cdef int32_t ground_move(self, int32_t move, int32_t cell) except? -1 nogil:
        """One move has fewer kinds of surroundings than a whole bucket, so it goes on sharing for longer."""
        cdef int32_t surroundings = self.surroundings_of(cell, move, 2 * self.most_surroundings)
        cdef int32_t node = self.node_for.data[surroundings]
        cdef int64_t led_to_none = self.leads_to_none
        if node == UNKNOWN:
            node = self.execute_move(move, self.budgets.data[move])
            if surroundings and self.leads_to_none == led_to_none:
                self.node_for.data[surroundings] = node
        return node

    cdef int ground_bucket(self, int32_t number, int32_t value_index, int32_t cell, Ints entries) except -1 nogil:
        cdef int32_t i, node, bucket
        self.anchor_index = value_index
        self.stack.resize(0)
        for i in range(entries.size):
            node = self.ground_move(entries.data[i], cell)
            if node:
                self.stack.push(self.machine.entries.data[entries.data[i]].label)
                self.stack.push(node)
        self.stack.push(0)
        self.stack.push(0)
        bucket = self.diagrams.pool.intern(self.stack.data, self.stack.size)
        self.diagrams.bucket_node(number, value_index)[0] = bucket
        return 0

    cdef int32_t asked_value(self, const ChoicePoint* point) except? -1 nogil:
        cdef int32_t variable = self.variables.numbers.data[point.ground_variable]
        cdef int32_t value_index, node = 0, last = 0
        cdef bint is_first = True, differs = False
        cdef int64_t value
        cdef Py_ssize_t base = self.stack.size
        self.stack.push(variable)
        self.stack.push(EVERY_VALUE)
        for value_index in range(self.variables.data[variable].size):
            value = self.variables.decode(variable, value_index)
            if (
                not self.variables.is_reachable(variable, value_index)
                or self.machine.is_ruled_out(point.ground_variable, value)
            ):
                self.stack.push(0)
                continue
            node = self.assuming(point, value, True)
            differs |= not is_first and node != last
            is_first, last = False, node
            self.stack.push(node)
        if differs and self.is_forgotten.data[self.variables.data[variable].array]:
            node = self.open_choice(self.stack.data + base + 2, self.stack.size - base - 2)
        elif differs:
            node = self.diagrams.pool.intern(self.stack.data + base, self.stack.size - base)
        self.stack.resize(base)
        return node

    cdef int32_t asked_equals(self, const ChoicePoint* point, int64_t value) except? -1 nogil:
        cdef int32_t variable = self.variables.numbers.data[point.ground_variable]
        if self.variables.data[variable].size <= self.few_values:
            return self.asked_value(point)
        cdef int32_t value_index = self.variables.encode(variable, value)
        cdef int32_t unequal = self.assuming(point, value, False)
        if value_index < 0 or not self.variables.is_reachable(variable, value_index):
            return unequal
        cdef int32_t[4] record = [variable, value_index, unequal, self.assuming(point, value, True)]
        if self.is_forgotten.data[self.variables.data[variable].array]:
            return self.open_choice(record + 2, 2)
        return unequal if record[3] == unequal else self.diagrams.pool.intern(record, 4)

    cdef int32_t either(self, int32_t one, int32_t other) except? -1 nogil:
        cdef int32_t[2] nodes = [one, other]
        return self.open_choice(nodes, 2)

    cdef int32_t open_choice(self, const int32_t* nodes, int32_t count) except? -1 nogil:
        """A branch that may lead to any of some nodes. Those that are open choices themselves are merged in."""
        cdef int32_t i, j
        self.options.resize(0)
        self.options.push(NO_VARIABLE)
        self.options.push(EVERY_VALUE)
        for i in range(count):
            if i and nodes[i] == nodes[i - 1]:
                continue
            if nodes[i] > 0 and self.diagrams.branch(nodes[i]).variable == NO_VARIABLE:
                for j in range(self.diagrams.child_count(nodes[i])):
                    self.add_option(children_of(self.diagrams.branch(nodes[i]))[j])
            elif nodes[i]:
                self.add_option(nodes[i])
        if self.options.size <= 3:
            return self.options.data[2] if self.options.size == 3 else 0
        return self.diagrams.pool.intern(self.options.data, self.options.size)

    cdef int add_option(self, int32_t node) except -1 nogil:
        cdef Py_ssize_t i
        self.meter.tick(self.options.size // 32)
        for i in range(2, self.options.size):
            if self.options.data[i] == node:
                return 0
        return self.options.push(node)

    cdef int32_t accepted(self) except? -1 nogil:
        cdef cost_t cost = min(self.machine.answer, MAX_COST + 1)
        cdef int32_t position, variable, value_index, target = self.anchor_index
        cdef const Write* write
        cdef const ArrayVariable* array
        self.leaf.resize(LEAF_INTS)
        for position in range(self.machine.overlay.size):
            if not self.machine.overlay.is_current(position):
                continue
            write = self.machine.overlay.data + position
            variable = self.variables.numbers.data[write.ground_variable]
            if variable == NO_VARIABLE:
                array = self.variables.arrays.data + write.array
                if write.value != entry(&array.start, write.ground_variable - array.offset):
                    return 0
                continue
            value_index = self.variables.encode(variable, write.value)
            if value_index < 0 or not self.variables.is_reachable(variable, value_index):
                return 0  # No reachable state leads here.
            if variable == self.anchor:
                target = value_index
            elif not self.changes_nothing(write):
                self.is_set_outright.data[variable] = True
                self.leaf.push(variable)
                self.leaf.push(value_index)
        (<Leaf*> self.leaf.data)[0] = Leaf(
            <uint32_t> cost, cost >> 32, self.anchor, target - self.anchor_index, (self.leaf.size - LEAF_INTS) // 2
        )
        self.diagrams.least_cost = min(self.diagrams.least_cost, cost)
        self.diagrams.most_cost = max(self.diagrams.most_cost, cost)
        if target != self.anchor_index:
            self.note_stride(self.variables.decode(self.anchor, target), cost)
        return self.intern_leaf()

    cdef bint changes_nothing(self, const Write* write) noexcept nogil:
        cdef int32_t position = self.machine.assumed.data[write.ground_variable]
        if position < 0 or not self.machine.assumptions.data[position].holds:
            return False
        if self.machine.assumptions.data[position].value != write.value:
            return False
        self.machine.rely_on(position)
        return True

    cdef int32_t intern_leaf(self) except? -1 nogil:
        """The values of one variable mostly lead to the same leaf, and comparing is cheaper than hashing."""
        cdef size_t size = self.leaf.size * sizeof(int32_t)
        cdef Py_ssize_t records = self.diagrams.pool.count
        if self.leaf.size != self.last_leaf.size or memcmp(self.leaf.data, self.last_leaf.data, size):
            self.last_leaf_node = -self.diagrams.pool.intern(self.leaf.data, self.leaf.size)
            self.meter.tick(WORK_PER_NEW_LEAF * (self.diagrams.pool.count - records))
            self.last_leaf.resize(self.leaf.size)
            memcpy(self.last_leaf.data, self.leaf.data, size)
        return self.last_leaf_node

    cdef int note_stride(self, int32_t target, cost_t cost) except -1 nogil:
        cdef int32_t origin = self.variables.decode(self.anchor, self.anchor_index), columns = self.machine.columns
        if origin < 0 or target < 0:  # By way of `none`, it can get anywhere.
            self.is_set_outright.data[self.anchor] = True
            self.leads_to_none += 1
            return 0
        cdef int32_t down = abs(target // columns - origin // columns)
        cdef int32_t across = abs(target % columns - origin % columns)
        if down < NEAR and across < NEAR:
            self.near_strides.data[down * NEAR + across] = min(cost, self.near_strides.data[down * NEAR + across])
        else:
            with gil:
                self.far_strides[down, across] = min(cost, self.far_strides.get((down, across), cost))
        return 0
