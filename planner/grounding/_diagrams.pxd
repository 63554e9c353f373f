cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t

from planner.containers._pool cimport Pool
from planner.containers._types cimport cost_t, word_t
from planner.containers._vectors cimport Ints, Vector
from planner.machine._variables cimport Bits, Variables, set_value_index

cdef enum:
    EVERY_VALUE = -1

cdef struct Branch:  # Followed by its children.
    int32_t variable  # NO_VARIABLE if relaxed rules leave the choice among the children open.
    int32_t value_index  # The children are for any other value and for this one, or one each for EVERY_VALUE.

cdef struct Leaf:  # Followed by its effects.
    uint32_t cost_low, cost_high
    int32_t anchor
    int32_t jump  # What the anchor's value index gains.
    int32_t count  # Of effects on other variables.

cdef struct Effect:
    int32_t variable, value_index

cdef struct BucketEntry:
    int32_t label, node

cdef struct Anchor:
    int32_t variable  # NO_VARIABLE for the moves that have none.
    int32_t size
    int32_t first_bucket


@cython.final
cdef class Anchors(Vector):
    cdef Anchor* data


@cython.final
cdef class Diagrams:
    cdef Pool pool
    cdef Anchors anchor_table
    cdef Ints buckets  # For each anchor and each of its values, an offset in `pool`.
    cdef Variables variables
    cdef readonly cost_t least_cost, most_cost
    cdef readonly dict strides

    cdef int32_t add_anchor(self, int32_t variable) except -1

    cdef inline int32_t* bucket_node(self, int32_t anchor, int32_t value_index) noexcept nogil:
        return self.buckets.data + self.anchor_table.data[anchor].first_bucket + value_index

    cdef inline const BucketEntry* entries(self, int32_t bucket) noexcept nogil:
        """The moves that may apply where an anchor has one value, up to an entry whose node is 0."""
        return <const BucketEntry*> (self.pool.items.data + self.buckets.data[bucket])

    cdef inline const BucketEntry* bucket(self, int32_t anchor, int32_t value_index) noexcept nogil:
        return self.entries(self.anchor_table.data[anchor].first_bucket + value_index)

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


cdef inline int32_t child_for(const Branch* branch, int32_t value_index) noexcept nogil:
    return children_of(branch)[value_index if branch.value_index == EVERY_VALUE else value_index == branch.value_index]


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
        set_value_index(bits + effects[i].variable, state, effects[i].value_index)
