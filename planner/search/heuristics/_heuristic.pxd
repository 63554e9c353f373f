from planner.containers._types cimport cost_t, word_t


cdef class Heuristic:
    cdef cost_t estimate(self, const word_t* state) except -1 nogil
