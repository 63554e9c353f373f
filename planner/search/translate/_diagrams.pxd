cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t

from planner.search.containers._pool cimport Pool
from planner.search.containers._types cimport cost_t, word_t
from planner.search.containers._vectors cimport Ints
from planner.search.translate._variables cimport Bits, Variables, put_code

cdef enum:
    EVERY_CODE = -1

cdef struct Branch:  # Followed by its children.
    int32_t variable  # NO_VARIABLE if relaxed rules leave the choice among the children open.
    int32_t code  # There are two children, for any other code and for this one. Or one for EVERY_CODE.

cdef struct Leaf:  # Followed by its effects.
    uint32_t cost_low, cost_high
    int32_t anchor
    int32_t jump  # What the anchor's code gains.
    int32_t count  # Of effects on other variables.

cdef struct Effect:
    int32_t variable, code

cdef struct Choice:
    int32_t label, node

cdef struct Anchor:
    int32_t variable  # NO_VARIABLE for the moves that have none.
    int32_t size
    int32_t first_menu


@cython.final
cdef class Diagrams:
    cdef Pool pool
    cdef Ints anchor_memory, menus
    cdef int32_t anchor_count
    cdef Variables variables
    cdef readonly cost_t least_cost, most_cost
    cdef readonly dict strides

    cdef int32_t add_anchor(self, int32_t variable) except -1

    cdef inline const Anchor* anchor(self, int32_t number) noexcept nogil:
        return <const Anchor*> self.anchor_memory.data + number

    cdef inline const Choice* menu(self, int32_t anchor, int32_t code) noexcept nogil:
        """The moves that may apply where an anchor has a code, up to one whose node is 0."""
        return <const Choice*> (self.pool.items.data + self.menus.data[self.anchor(anchor).first_menu + code])

    cdef inline const Branch* branch(self, int32_t node) noexcept nogil:
        """For a node above 0."""
        return <const Branch*> (self.pool.items.data + node)

    cdef inline int32_t child_count(self, int32_t node) noexcept nogil:
        return self.pool.items.data[node - 1] - sizeof(Branch) // sizeof(int32_t)

    cdef inline const Leaf* leaf(self, int32_t node) noexcept nogil:
        """For a node below 0."""
        return <const Leaf*> (self.pool.items.data - node)


cdef inline const int32_t* children_of(const Branch* branch) noexcept nogil:
    return <const int32_t*> (branch + 1)


cdef inline int32_t child_for(const Branch* branch, int32_t code) noexcept nogil:
    return children_of(branch)[code if branch.code == EVERY_CODE else code == branch.code]


cdef inline cost_t cost_of(const Leaf* leaf) noexcept nogil:
    return <int64_t> leaf.cost_high << 32 | leaf.cost_low


cdef inline const Effect* effects_of(const Leaf* leaf) noexcept nogil:
    return <const Effect*> (leaf + 1)


cdef inline void apply_leaf(const Leaf* leaf, const Bits* bits, word_t* state) noexcept nogil:
    cdef const Effect* effects = effects_of(leaf)
    cdef const Bits* anchor = bits + leaf.anchor
    cdef int32_t i
    if anchor.kept:
        state[anchor.word] += <word_t> <int64_t> leaf.jump << anchor.shift
    for i in range(leaf.count):
        put_code(bits + effects[i].variable, state, effects[i].code)
