"""Canonical forms of states."""

from planner.search.containers._types cimport word_t


cdef class Symmetries:
    """States with the same canonical form have the same plans, up to a renaming of the moves."""

    cdef const word_t* canonical(self, const word_t* state) except NULL nogil:
        """The result is good until the next call."""
        return state
