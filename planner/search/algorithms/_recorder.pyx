"""An observer that keeps the whole search tree."""

cimport cython
from libc.stdint cimport int32_t

from planner.search.algorithms._search cimport Observer
from planner.containers._types cimport as_bytes, cost_t, state_id, word_t
from planner.containers._vectors cimport Ints


@cython.final
cdef class Recorder(Observer):
    """`nodes` has a parent node, a label, a cost, an estimate and a state. `expansions` has positions in it."""

    cdef int words
    cdef Ints latest  # By state: its newest node.
    cdef readonly list nodes
    cdef readonly Ints expansions

    def __init__(self, int words):
        self.words, self.latest, self.nodes, self.expansions = words, Ints(), [], Ints()

    cdef int expanded(self, state_id id, const word_t* state) except -1 nogil:
        return self.expansions.push(self.latest.data[id])

    cdef int reached(
        self, state_id id, const word_t* state, state_id parent, int32_t label, cost_t cost, cost_t estimate
    ) except -1 nogil:
        cdef int32_t above = self.latest.data[parent] if parent >= 0 else -1
        self.latest.resize(max(self.latest.size, id + 1))
        with gil:
            self.latest.data[id] = len(self.nodes)
            self.nodes.append((above, label, cost, estimate, as_bytes(state, self.words)))
        return 0
