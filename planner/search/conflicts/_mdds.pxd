cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._types cimport cost_t
from planner.containers._vectors cimport Ints, Longs, Vector
from planner.search.conflicts._constraints cimport Constraints
from planner.search.conflicts._scratch_table cimport ScratchTable

cdef enum:  # From `first_clash`.
    NO_CLASH = 0
    UNKNOWN = -1

cdef struct MddNode:
    int32_t state, cell, time
    int32_t first, end  # Of its children, in `Mdds.children`. Where the mover parks there are none.

cdef struct Mdd:
    int32_t root, end  # Its nodes, in order of time.
    int32_t depth  # The time of the last.
    int32_t sole  # Where its entries start in `Mdds.sole_cells`.
    int32_t closed_until  # Up to this time, any path that is at one of its nodes has been within it all along.


@cython.final
cdef class MddNodes(Vector):
    cdef MddNode* data


@cython.final
cdef class Mdds(Vector):
    cdef Mdd* data
    cdef Constraints constraints
    cdef Ints by_list  # The diagram of each list of constraints, or -1.
    cdef MddNodes nodes
    cdef Ints children
    cdef Ints sole_cells  # For each time: the cell of all the nodes, or -1 if they differ.
    cdef int64_t most_nodes, most_pairs

    # Scratch space.
    cdef MddNodes drafts
    cdef Longs draft_costs, arc_costs
    cdef Ints arcs, numbers, stack
    cdef ScratchTable seen

    cdef int tidy(self) except -1 nogil
    cdef int32_t of(self, int32_t constraints, cost_t cost) except -2 nogil
    cdef int draft(self, cost_t cost) except -1 nogil
    cdef int32_t draft_node(self, int32_t state, int32_t time, cost_t cost, bint parks) except -1 nogil
    cdef int32_t keep(self, cost_t cost) except -1 nogil
    cdef bint must_visit(self, int32_t mdd, int32_t cell, int32_t first, int32_t last) noexcept nogil
    cdef bint must_step(self, int32_t mdd, int32_t origin, int32_t cell, int32_t time) noexcept nogil
    cdef int32_t first_clash(self, int32_t one, int32_t other) except -2 nogil


cdef inline bint collide(
    const MddNode* nodes, int32_t mine, int32_t my_next, int32_t theirs, int32_t their_next
) noexcept nogil:
    """Whether two moves end on one cell, or swap cells."""
    return nodes[my_next].cell == nodes[their_next].cell or (
        nodes[my_next].cell == nodes[theirs].cell and nodes[their_next].cell == nodes[mine].cell
    )
