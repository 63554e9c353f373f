cimport cython
from libc.stdint cimport int64_t


@cython.final
cdef class Meter:
    cdef public int64_t work
    cdef readonly int64_t ceiling
    cdef int64_t next_poll
    cdef readonly object limits

    cdef int poll(self) except -1 nogil
    cdef int give_up(self) except -1 nogil

    cdef inline int tick(self, int64_t work) except -1 nogil:
        self.work += work
        if self.work >= self.next_poll:
            self.poll()
        return 0
