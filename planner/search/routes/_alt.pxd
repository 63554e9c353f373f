cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.control._meter cimport Meter
from planner.containers._types cimport prefetch
from planner.containers._vectors cimport Ints, Longs
from planner.grounding._diagrams cimport Diagrams

cdef enum:
    MOST_ACTIVE = 4

cdef struct Active:  # A landmark that the present query consults.
    const int64_t* distances
    int64_t to_goal


@cython.final
cdef class Landmarks:
    cdef Ints positions  # By cell: its place in each landmark's row, or -1 if no landmark reaches it.
    cdef Py_ssize_t width  # Of a row.
    cdef Longs distances  # A row for each landmark. INFINITE_COST where there is no way.
    cdef readonly int count
    cdef bint two_way

    cdef int place(self, Diagrams diagrams, int count, int64_t most_bytes, Meter meter) except -1
    cdef int64_t lead(self, int landmark, int32_t cell, int32_t other) noexcept nogil


@cython.final
cdef class ALT:
    cdef Landmarks landmarks
    cdef const int32_t* positions
    cdef Active[MOST_ACTIVE] active
    cdef int active_count

    cdef inline void expect(self, int32_t cell) noexcept nogil:
        cdef int i
        for i in range(self.active_count):
            prefetch(self.active[i].distances + self.positions[cell])

    cdef inline int64_t from_cell(self, int32_t cell) noexcept nogil:
        """For a cell that the start leads to."""
        cdef int32_t position = self.positions[cell]
        cdef int64_t gap, most = 0, least = 0
        cdef int i
        for i in range(self.active_count):
            gap = self.active[i].to_goal - self.active[i].distances[position]
            most, least = max(most, gap), min(least, gap)
        return max(most, -least) if self.landmarks.two_way else most
