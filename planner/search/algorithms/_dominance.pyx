"""Dominance pruning: a state is needless beside one that is alike, has no less of any resource, and cost no more."""

cimport cython
from libc.stdint cimport int32_t

from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport copy_state, cost_t, state_id, word_t
from planner.containers._vectors cimport Ints, Vector, Words
from planner.control._meter cimport Meter
from planner.machine._variables cimport NO_VARIABLE, Layout, get_value_index, set_value_index


@cython.final
cdef class ParetoFronts(Vector):
    """The states of one search that no other dominates. `resources` has variables, with 1 if more is better, else -1.

    Only the first MOST_RESOURCES count as such. With a single one, a front is kept dearest first. Cheaper members
    then have ever less, so only the first that is cheaper than a new state can dominate it.
    """

    def __cinit__(self, Layout layout, resources, config, Meter meter):
        cdef int32_t variable, position
        self.hold(&self.data, sizeof(Member))
        self.resize(1)
        for position in range(MOST_RESOURCES):
            variable, self.signs[position] = resources[position] if position < len(resources) else (NO_VARIABLE, 0)
            self.bits[position] = layout.bits[variable]
        self.fronts, self.key, self.evicted = StateRegistry(layout.words, 1, meter), Words(layout.words), Ints()
        self.trial, self.states_per_pruned = config.dominance_trial, config.states_per_pruned
        self.arguments = layout, resources, config

    def empty_copy(self, Meter meter):
        return ParetoFronts(*self.arguments, meter)

    cdef const word_t* without_resources(self, const word_t* state) noexcept nogil:
        """The result is good until the next call."""
        cdef int32_t i
        copy_state(self.key.data, state, self.key.size)
        for i in range(MOST_RESOURCES):
            set_value_index(self.bits + i, self.key.data, 0)
        return self.key.data

    cdef int admit(self, const word_t* state, cost_t cost) except -1 nogil:
        """False if the state is dominated. Otherwise the caller gives the `newest` member its id."""
        cdef Member new
        cdef int32_t i, number, previous = 0
        cdef bint has_more, has_less, is_sorted = self.signs[1] == 0
        for i in range(MOST_RESOURCES):
            new.levels[i] = self.signs[i] * get_value_index(self.bits + i, state)
        cdef state_id front = self.fronts.insert(self.without_resources(state))
        cdef int32_t* link = <int32_t*> self.fronts.record(front)
        self.fronts.meter.tick(2)
        self.evicted.resize(0)
        while link[0]:
            number, has_more, has_less = link[0], False, False
            for i in range(MOST_RESOURCES):
                has_more |= new.levels[i] > self.data[number].levels[i]
                has_less |= new.levels[i] < self.data[number].levels[i]
            if not has_more and cost >= self.data[number].cost:
                self.pruned += has_less
                return False
            if is_sorted and cost > self.data[number].cost:
                break
            if has_less or cost > self.data[number].cost:
                previous, link = number, &self.data[number].next
                continue
            if has_more:
                self.pruned += 1
                self.evicted.push(self.data[number].state)
            link[0], self.data[number].next, self.spare = self.data[number].next, self.spare, number
        if self.spare:
            self.newest, self.spare = self.spare, self.data[self.spare].next
        else:
            self.newest = self.append()
        link = &self.data[previous].next if previous and is_sorted else <int32_t*> self.fronts.record(front)
        new.cost, new.state, new.next = cost, 0, link[0]
        self.data[self.newest], link[0] = new, self.newest
        self.admitted += 1
        return True
