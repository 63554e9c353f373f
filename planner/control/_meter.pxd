cimport cython
from libc.stdint cimport INT64_MAX, int64_t


@cython.final
cdef class Meter:
    cdef public int64_t work
    cdef int64_t uncharged  # What was done but is not in `work`, less what is in `work` but was not done.
    cdef int64_t ceiling
    cdef int64_t next_poll
    cdef readonly object limits
    cdef public bint is_cancelled  # Another thread may set it, since it is only read under the GIL.

    cdef int poll(self) except -1 nogil
    cdef void waive(self, int64_t work) noexcept nogil
    cdef int give_up(self) except -1 nogil

    cdef inline int tick(self, int64_t work) except -1 nogil:
        self.work += work
        if self.work >= self.next_poll:
            self.poll()
        return 0

    cdef inline void extend(self, int64_t work) noexcept nogil:
        """Raises the ceiling, if there is one."""
        if self.ceiling < INT64_MAX:
            self.ceiling += work

    cdef inline void cap(self, int64_t work) noexcept nogil:
        """Lowers the ceiling, if there is one, so that no more than this much work is left."""
        if self.work + work < self.ceiling < INT64_MAX:
            self.ceiling = self.work + work
            self.next_poll = min(self.next_poll, self.ceiling + 1)
