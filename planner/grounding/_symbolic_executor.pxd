from libc.stdint cimport int32_t, int64_t

from planner.control._meter cimport Meter
from planner.containers._pool cimport Pool
from planner.containers._vectors cimport Ints, Longs
from planner.machine._machine cimport Machine
from planner.machine._variables cimport Variables

cdef struct ChoicePoint:  # Where the machine stopped to ask, and all that it takes to go on from there again.
    int32_t address, ground_variable
    int32_t writes, scratch  # Marks in the machine's two overlays.
    Py_ssize_t registers  # Where in `SymbolicExecutor.saved` the live ones are.


cdef class SymbolicExecutor:
    cdef Machine machine
    cdef Variables variables
    cdef Meter meter
    cdef Longs saved
    cdef int32_t depth, most_questions
    cdef int64_t work_before_merging
    cdef int64_t merging_from  # The work at which the present move starts to look for equal choice points.
    cdef Pool choice_points
    cdef Ints key, results  # `results` goes by offset in `choice_points`.
    cdef Longs budgets, work_spent, runs  # By entry.
    cdef int64_t most_saved
    cdef readonly int32_t last_entry  # The one that was run last.
    cdef readonly int64_t last_began  # The work at which that run began.
    cdef object interlude
    cdef int64_t interlude_at  # The work at which it is called.

    cdef int pause(self) except -1
    cdef int32_t execute_move(self, int32_t entry, int64_t budget) except? -1 nogil
    cdef int32_t execute(self, int32_t address) except? -1 nogil
    cdef int32_t assuming(self, const ChoicePoint* point, int64_t value, bint holds) except? -1 nogil
    cdef int32_t choosing(self, const ChoicePoint* point, bint choice) except? -1 nogil
    cdef void restore(self, const ChoicePoint* point) noexcept nogil
    cdef int32_t identify_choice_point(self) except -1 nogil

    cdef int32_t accepted(self) except? -1 nogil
    cdef int32_t asked_value(self, const ChoicePoint* point) except? -1 nogil
    cdef int32_t asked_equals(self, const ChoicePoint* point, int64_t value) except? -1 nogil
    cdef int32_t either(self, int32_t one, int32_t other) except? -1 nogil
