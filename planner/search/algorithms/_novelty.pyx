"""Novelty search, which finds plans quickly and proves nothing."""

cimport cython
from libc.stdint cimport int64_t

from planner.search.algorithms._best_first cimport BestFirst
from planner.search.algorithms._search cimport Observer
from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport same_state, state_id, word_t
from planner.containers._vectors cimport Words
from planner.search.heuristics._heuristic cimport Heuristic
from planner.search.successors._generator cimport SuccessorGenerator
from planner.machine._variables cimport Layout


@cython.final
cdef class NoveltySearch(BestFirst):
    """Expands only the first `width` states that agree on the variables of `features`.

    With the pose and the inventory as the features, it skips the countless states that differ only in which
    cells have been changed. A state with its parent's features is counted apart, or the agent would never get
    through a door that it has just opened.
    """

    cdef Layout features
    cdef StateRegistry counts
    cdef Words scratch
    cdef int64_t width

    def __init__(
        self,
        SuccessorGenerator successors,
        Heuristic heuristic,
        bytes start,
        Layout features,
        int64_t width,
        Observer observer=None,
    ):
        super().__init__(successors, heuristic, start, 1, observer)
        self.features, self.width = features, width
        self.counts = StateRegistry(features.words, 2, self.meter)
        self.scratch = Words(2 * features.words)

    cdef int admits(self, state_id id) except -1 nogil:
        cdef word_t* own = self.scratch.data
        cdef word_t* parents = own + self.features.words
        self.features.project(self.state_of(id), own)
        self.features.project(self.state_of(max(0, self.parents.data[id])), parents)
        cdef state_id entry = self.counts.insert(own)
        cdef int64_t* count = self.counts.record(entry) + (id > 0 and same_state(own, parents, self.features.words))
        count[0] += 1
        return count[0] <= self.width
