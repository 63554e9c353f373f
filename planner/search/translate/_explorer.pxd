from libc.stdint cimport int32_t, int64_t

from planner.search.containers._meter cimport Meter
from planner.search.containers._pool cimport Pool
from planner.search.containers._vectors cimport Ints, Longs
from planner.search.translate._machine cimport Machine
from planner.search.translate._variables cimport Variables

cdef struct Pause:  # Where the machine stopped to ask, and all that it takes to go on from there again.
    int32_t address, slot
    int32_t writes  # A mark in the overlay.
    Py_ssize_t registers  # Where in `Explorer.saved` the live ones are.


cdef class Explorer:
    cdef Machine machine
    cdef Variables variables
    cdef Meter meter
    cdef Longs saved
    cdef int32_t depth, most_questions
    cdef int64_t work_before_merging
    cdef int64_t merging_from  # The work at which the present move starts to look for equal pauses.
    cdef Pool pauses
    cdef Ints key, results  # `results` goes by offset in `pauses`.
    cdef Longs earnings, spendings  # By entry.

    cdef int32_t explore_move(self, int32_t entry) except? -1 nogil
    cdef int32_t explore(self, int32_t address) except? -1 nogil
    cdef int32_t assuming(self, const Pause* pause, int64_t value, bint holds) except? -1 nogil
    cdef int32_t choosing(self, const Pause* pause, bint choice) except? -1 nogil
    cdef void restore(self, const Pause* pause) noexcept nogil
    cdef int32_t identify_pause(self) except -1 nogil

    cdef int32_t accepted(self) except? -1 nogil
    cdef int32_t asked_value(self, const Pause* pause) except? -1 nogil
    cdef int32_t asked_equals(self, const Pause* pause, int64_t value) except? -1 nogil
    cdef int32_t either(self, int32_t one, int32_t other) except? -1 nogil
