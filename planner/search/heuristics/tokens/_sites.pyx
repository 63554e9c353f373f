"""Reads where the tokens of one kind are."""

cimport cython
from libc.stdint cimport int32_t

from planner.containers._vectors cimport Vector
from planner.machine._variables cimport NO_VARIABLE, Layout


@cython.final
cdef class Sites(Vector):
    """`sites` has the variables that can hold a token, each with the value indices, as bits, that mean one."""

    def __cinit__(self, Layout layout, mover, sites):
        cdef int32_t variable = NO_VARIABLE if mover is None else mover
        self.hold(&self.data, sizeof(Site))
        self.mover = layout.bits[variable]
        for variable, tokens in sites:
            self.data[self.append()] = Site(layout.bits[variable], tokens)
