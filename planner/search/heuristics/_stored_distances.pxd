from planner.containers._types cimport word_t
from planner.machine._variables cimport Layout


cdef class Projector:
    cdef Layout layout
    cdef int words  # Of an abstract state.
    cdef int work  # Of projecting a state and looking it up.

    cdef bint project(self, const word_t* state, word_t* abstract) noexcept nogil
