from planner.containers._types cimport word_t


cdef class Symmetries:
    cdef const word_t* canonical(self, const word_t* state) except NULL nogil
