cimport cython
from libc.stdint cimport int32_t

from planner.containers._vectors cimport Ints, Longs


@cython.final
cdef class Pool:
    cdef Ints items  # For each record: its length, then itself.
    cdef Longs slots, spare  # The hash table, and the room in which it is doubled.
    cdef Py_ssize_t count

    cdef int32_t intern(self, const int32_t* record, Py_ssize_t length) except -1 nogil
    cdef int clear(self) except -1 nogil
    cdef int double(self) except -1 nogil
