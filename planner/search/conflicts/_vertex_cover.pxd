cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._graph cimport Graph
from planner.containers._types cimport cost_t
from planner.containers._vectors cimport Ints, Longs
from planner.control._meter cimport Meter


@cython.final
cdef class VertexCover:
    cdef Graph graph
    cdef Meter meter
    cdef Longs shares  # By node: what it has been given, or -1.
    cdef Ints component
    cdef Ints is_seen, is_matched
    cdef cost_t best
    cdef int64_t steps, most_steps

    cdef int clear(self) except -1 nogil
    cdef int add(self, int32_t one, int32_t other, cost_t weight) except -1 nogil
    cdef cost_t weight(self, int32_t one, int32_t other) noexcept nogil
    cdef cost_t bound(self) except -1 nogil
    cdef int gather(self, int32_t node) except -1 nogil
    cdef cost_t needed(self, int32_t node) noexcept nogil
    cdef cost_t matching(self, Py_ssize_t first) noexcept nogil
    cdef int branch(self, Py_ssize_t position, cost_t total) except -1 nogil
