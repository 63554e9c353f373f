"""A search that finds plans quickly and proves nothing."""

from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.search.algorithms._best_first cimport BestFirst
from planner.search.heuristics._heuristic cimport Heuristic
from planner.search.containers._vectors cimport Longs
from planner.search.successors._generator cimport SuccessorGenerator
from planner.search.containers._registry cimport StateRegistry, same
from planner.search.translate._variables cimport Layout


cdef class NoveltySearch(BestFirst):
    """Expands only the first `quota` states that agree on the variables of `outline`.

    With the pose and the inventory as the outline, it skips the countless states that differ only in which
    cells have been changed. A state with its parent's outline is counted apart, or the agent would never get
    through a door that it has just opened.
    """

    def __init__(self, SuccessorGenerator space, Heuristic bound, bytes start, weight, Layout outline, int64_t quota):
        super().__init__(space, bound, start, weight)
        self.outline, self.quota = outline, quota
        self.outlines = StateRegistry(outline.words, 2, self.meter)
        self.scratch = Longs()
        self.scratch.resize(2 * outline.words)

    cdef int admits(self, int32_t number) except -1:
        cdef uint64_t* key = <uint64_t*> self.scratch.data
        cdef uint64_t* parents_key = key + self.outline.words
        self.outline.project(self.store.state(number), key)
        self.outline.project(self.store.state(max(0, self.parents.data[number])), parents_key)
        cdef int64_t* met = self.outlines.notes(self.outlines.insert(key, self.outlines.hash_of(key)))
        met += number > 0 and same(key, parents_key, self.outline.words)
        met[0] += 1
        return met[0] <= self.quota
