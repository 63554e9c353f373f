"""Paints planes from tables of values, which it reads afresh each time."""

cimport cython
from cpython.buffer cimport PyBUF_CONTIG, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int32_t, int64_t

from planner.containers._vectors cimport Ints, Vector
from planner.machine._variables cimport Table, entry, table_of

cpdef enum Placing:
    EVERYWHERE = 0  # One value, all over the plane.
    BY_CELL = 1  # A value for each cell of the map.
    BY_OWNER = 2  # A value for each owner, on the cells that it takes up.
    IN_ORDER = 3  # The values one after another, whatever the map.

cpdef enum Coding:
    AMOUNT = 0  # The value plus `shift`, times `scale`.
    ONE_HOT = 1  # 1 on the plane that is this many further on. Nothing for `none`.
    ROW = 2  # Of a cell, from 1.
    COLUMN = 3
    COUNT = 4  # Adds 1.
    CHOSEN = 5  # 1 for the owner that the only value names.

cdef struct Layer:
    Table values
    Table anchors  # By owner: its cell, or `none`.
    Table parts  # Pairs: an owner, and the offset of one of its cells from its anchor.
    int64_t placing, coding, plane
    double shift, scale


@cython.final
cdef class Layers(Vector):
    cdef Layer* data

    def __cinit__(self):
        self.hold(&self.data, sizeof(Layer))


@cython.final
cdef class Painter:
    """`layers` are `planner.gym.planes.Layer`s. With a `radius`, only the cells around `here` are painted."""

    cdef tuple arguments
    cdef Layers layers
    cdef Table here, heading
    cdef int32_t count, rows, columns, height, width, radius
    cdef Ints cells  # By position in a plane: the cell that it shows, or -1.
    cdef Ints positions  # The reverse.

    def __init__(self, layers, int32_t rows, int32_t columns, shape, radius, here, heading):
        cdef int32_t number, cell
        self.arguments = layers, rows, columns, shape, radius, here, heading
        self.count, self.rows, self.columns = len(layers), rows, columns
        self.height, self.width = shape
        self.radius = -1 if radius is None else radius
        self.here, self.heading = table_of(here, 0), table_of(heading, 0)
        self.layers, self.cells, self.positions = Layers(), Ints(), Ints()
        self.layers.resize(self.count)
        for number, (placing, coding, plane, values, anchors, parts, shift, scale) in enumerate(layers):
            self.layers.data[number] = Layer(
                table_of(values, 0), table_of(anchors, 0), table_of(parts, 0), placing, coding, plane, shift, scale
            )
        self.cells.fill(self.height * self.width, -1)
        self.positions.fill(rows * columns, -1)
        for cell in range(rows * columns if radius is None else 0):
            self.show(cell, cell // columns * self.width + cell % columns)

    def __reduce__(self):
        return Painter, self.arguments

    def paint(self, planes):
        """`planes` must be an array of zeros, of type float32."""
        cdef int32_t number
        cdef Py_buffer buffer  # A typed memoryview would add seconds to the build.
        PyObject_GetBuffer(planes, &buffer, PyBUF_CONTIG)
        if self.radius >= 0:
            self.look_around()
        for number in range(self.count):
            self.paint_layer(self.layers.data + number, <float*> buffer.buf)
        PyBuffer_Release(&buffer)

    cdef inline void show(self, int32_t cell, int32_t position) noexcept:
        self.cells.data[position], self.positions.data[cell] = cell, position

    cdef void look_around(self) noexcept:
        """Ahead is up, and the agent's own cell is not seen."""
        cdef int32_t here = entry(&self.here, 0), position, down, across, row, column
        for position in range(self.cells.size):
            if self.cells.data[position] >= 0:
                self.positions.data[self.cells.data[position]] = -1
                self.cells.data[position] = -1
        for position in range(self.cells.size):
            down, across = position // self.width - self.radius, position % self.width - self.radius
            for _ in range(entry(&self.heading, 0) & 3):
                down, across = across, -down
            row, column = here // self.columns + down, here % self.columns + across
            if (down or across) and 0 <= row < self.rows and 0 <= column < self.columns:
                self.show(row * self.columns + column, position)

    cdef void paint_layer(self, const Layer* layer, float* planes) noexcept:
        cdef Py_ssize_t area = self.cells.size, position, part
        cdef int64_t owner, cell, value
        cdef float* plane = planes + layer.plane * area
        if layer.placing == EVERYWHERE:
            owner = entry(&layer.anchors, 0)  # Here they say which of the values it is.
            value = entry(&layer.values, owner) if owner >= 0 else 0
            for position in range(area if owner >= 0 else 0):
                self.put(layer, plane + position, value)
        elif layer.placing == BY_CELL:
            for position in range(area):
                cell = self.cells.data[position]
                if cell >= 0 and entry(&layer.anchors, cell):  # Here they say which cells are on the map.
                    self.put(layer, plane + position, entry(&layer.values, cell))
        elif layer.placing == IN_ORDER:
            for position in range(layer.values.size):
                self.put(layer, plane + position, entry(&layer.values, position))
        else:
            for part in range(layer.parts.size - 2, -1, -2):  # Backwards, so that the first owner is on top.
                owner = entry(&layer.parts, part)
                cell = entry(&layer.anchors, owner)
                position = self.positions.data[cell + entry(&layer.parts, part + 1)] if cell >= 0 else -1
                if position < 0:
                    continue
                if layer.coding == COUNT:
                    plane[position] += 1
                elif layer.coding != CHOSEN:
                    self.put(layer, plane + position, entry(&layer.values, owner))
                elif entry(&layer.values, 0) == owner:
                    plane[position] = 1

    cdef inline void put(self, const Layer* layer, float* target, int64_t value) noexcept:
        if layer.coding == AMOUNT:
            target[0] = (value + layer.shift) * layer.scale
        elif layer.coding == ONE_HOT:
            if value >= 0:
                target[value * self.cells.size] = 1
        elif value < 0:
            target[0] = 0
        else:
            target[0] = 1 + (value // self.columns if layer.coding == ROW else value % self.columns)
