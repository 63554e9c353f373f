cimport cython
from libc.stdint cimport int32_t

from planner.control._meter cimport Meter
from planner.containers._queues cimport Entry, Heap
from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport cost_t, state_id, word_t
from planner.containers._vectors cimport Ints, Longs
from planner.grounding._diagrams cimport Diagrams
from planner.machine._variables cimport Layout

cdef struct FreeMove:
    cost_t cost
    int32_t label
    state_id target

cdef struct OtherMove:
    int32_t label, node  # The diagram, as far as the pose does not decide it.
    int32_t leaf  # The last leaf that it was followed to without a lasting change,
    state_id target  # and the pose that this led to.

cdef struct Hop:
    cost_t cost
    state_id target  # -1 ends a list.
    int32_t unused


@cython.final
cdef class Frontier:
    cdef Longs costs  # By item, or -1.
    cdef Ints touched
    cdef Heap heap
    cdef bint in_order
    cdef Py_ssize_t head

    cdef int reset(self) except -1 nogil

    cdef inline int offer(self, int32_t item, cost_t cost) except -1 nogil:
        """True if this is the cheapest way to the item so far."""
        if self.costs.data[item] < 0:
            self.touched.push(item)
        elif self.costs.data[item] <= cost:
            return False
        self.costs.data[item] = cost
        if not self.in_order:
            self.heap.push(cost, 0, item)
        return True

    cdef inline int32_t take(self) noexcept nogil:
        """The cheapest item not yet taken, or -1."""
        cdef Entry entry
        if self.in_order:
            self.head += 1
            return self.touched.data[self.head - 1] if self.head <= self.touched.size else -1
        while self.heap.size:
            entry = self.heap.pop()
            if entry.key == self.costs.data[entry.item]:
                return entry.item
        return -1


@cython.final
cdef class PoseGraph:
    cdef Diagrams diagrams
    cdef Meter meter
    cdef readonly Layout layout
    cdef StateRegistry poses
    cdef Longs scratch
    cdef Longs free_memory
    cdef Ints other_memory
    cdef Ints first_free, first_other  # By pose, and one more for the end.
    cdef readonly Py_ssize_t steps  # The moves that may change nothing but the pose.
    cdef Frontier frontier  # By pose.
    cdef Frontier hopping  # By junction, and then by pose. None until `contract`.
    cdef Ints junctions, junction_of  # The pose of each; and by pose, its junction or -1.
    cdef Longs first_hop, hop_memory

    cdef int add_moves(self, state_id pose, int32_t anchor) except -1 nogil
    cdef int explore(self, state_id pose, int32_t node) except -1 nogil
    cdef int32_t decided(self, state_id pose, int32_t node) noexcept nogil
    cdef bint is_step(self, int32_t node) noexcept nogil
    cdef const word_t* after(self, state_id pose, int32_t node) noexcept nogil
    cdef const Hop* hops_from(self, state_id pose) except NULL nogil

    cdef inline FreeMove* free_move(self, int32_t number) noexcept nogil:
        return <FreeMove*> self.free_memory.data + number

    cdef inline OtherMove* other_move(self, int32_t number) noexcept nogil:
        return <OtherMove*> self.other_memory.data + number
