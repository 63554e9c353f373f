"""Searches that prefer states with something new. They find plans quickly, and prove nothing."""

cimport cython
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from planner.search.algorithms._best_first cimport BestFirst, Node, node_of
from planner.search.algorithms._search cimport Observer
from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport cost_t, same_state, state_id, word_t
from planner.containers._vectors cimport Longs, Words
from planner.invariants._mutexes cimport set_bit
from planner.search.heuristics._heuristic cimport Heuristic
from planner.successors._generator cimport SuccessorGenerator
from planner.machine._variables cimport Bits, Layout, get_value_index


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


@cython.final
cdef class WidthSearch(BestFirst):
    """Best-first width search: expands by cost plus estimate, to which a state that is not novel adds `handicap`.

    A state is novel if its last move has brought about a pair of facts that no earlier state of the same estimate
    had. A set of facts has about `most_facts` bits at most, which those of a larger task share.
    """

    cdef cost_t handicap
    cdef StateRegistry partners  # By estimate and fact: the facts that have held when a move brought it about.
    cdef Words facts  # Those of the state in hand.
    cdef Longs changed  # Those of them that its parent lacks.
    cdef int32_t mask  # Makes a fact's number its position in a set.

    def __init__(
        self,
        SuccessorGenerator successors,
        Heuristic heuristic,
        bytes start,
        cost_t handicap,
        int most_facts,
        Observer observer=None,
    ):
        facts = sum([successors.layout.bits[variable].size for variable in range(successors.layout.count)])
        self.handicap, self.mask = handicap, (1 << (min(facts, most_facts) - 1).bit_length()) - 1
        self.facts, self.changed = Words(self.mask // 64 + 1), Longs()
        self.partners = StateRegistry(2, self.facts.size, successors.meter)
        super().__init__(successors, heuristic, start, None, observer)

    cdef int enqueue(self, state_id id) except -1 nogil:
        cdef const Node* node = node_of(self, id)
        cdef bint is_novel = False
        cdef Py_ssize_t i
        self.list_facts(self.state_of(id), self.state_of(max(0, self.parents.data[id])))
        for i in range(self.changed.size):
            is_novel |= self.add_partners(node.estimate, self.changed.data[i])
        return self.queue.push(<cost_t> node.cost + node.estimate + (0 if is_novel else self.handicap), 0, id)

    cdef int list_facts(self, const word_t* state, const word_t* parent) except -1 nogil:
        cdef const Bits* bits = self.successors.layout.bits
        cdef int32_t variable, value_index, count = self.successors.layout.count
        cdef int64_t first_fact = 0
        memset(self.facts.data, 0, 8 * self.facts.size)
        self.changed.resize(0)
        for variable in range(count):
            value_index = get_value_index(bits + variable, state)
            set_bit(self.facts.data, (first_fact + value_index) & self.mask)
            if value_index != get_value_index(bits + variable, parent):
                self.changed.push(first_fact + value_index)
            first_fact += bits[variable].size
        return self.meter.tick(count // 12 + self.changed.size * (1 + self.facts.size // 16))

    cdef bint add_partners(self, word_t estimate, word_t fact) except -1 nogil:
        """Returns whether the state in hand has a new one for a fact."""
        cdef word_t[2] key = [estimate, fact]
        cdef state_id entry = self.partners.insert(key)
        cdef word_t* partners = <word_t*> self.partners.record(entry)
        cdef word_t new = 0
        cdef Py_ssize_t word
        for word in range(self.facts.size):
            new |= self.facts.data[word] & ~partners[word]
            partners[word] |= self.facts.data[word]
        return new != 0
