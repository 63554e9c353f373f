"""Priority queues, least key first, then least tie."""

cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._types cimport mix
from planner.containers._vectors cimport Ints, Longs

cdef enum:
    RECENT_BITS = 10
    BLOCK_ITEMS = 14

cdef struct Block:  # The size of a cache line.
    int32_t below, count
    int32_t[BLOCK_ITEMS] items


@cython.final
cdef class Heap:
    """A binary heap."""

    def __init__(self):
        self.memory = Longs()


@cython.final
cdef class BucketQueue:
    """A heap of stacks, one for each priority: constant time and 5 bytes an item where few priorities occur.

    A small cache finds a priority's stack. A miss only starts a second stack, so any keys will do.
    """

    def __init__(self):
        self.heap = Heap()
        self.heads, self.blocks, self.unused, self.recent = Ints(), Ints(), Ints(), Ints()
        self.keys = Longs()
        self.recent.fill(1 << RECENT_BITS, -1)
        self.spare = -1

    cdef int push(self, int64_t key, int32_t tie, int32_t item) except -1 nogil:
        cdef int32_t* recent = self.recent.data + (mix(key, <int64_t> tie << 32) >> (64 - RECENT_BITS))
        cdef int32_t stack = recent[0]
        if stack < 0 or self.keys.data[2 * stack] != key or self.keys.data[2 * stack + 1] != tie:
            stack = recent[0] = _new_stack(self, key, tie)
        cdef Block* block = _block(self, self.heads.data[stack])
        if block.count == BLOCK_ITEMS:
            self.heads.data[stack] = _new_block(self, self.heads.data[stack])
            block = _block(self, self.heads.data[stack])
        block.items[block.count] = item
        block.count += 1
        return 0

    cdef int32_t pop(self) except -1 nogil:
        cdef int32_t stack = self.heap.top().item, head = self.heads.data[stack]
        cdef Block* block = _block(self, head)
        block.count -= 1
        if block.count == 0:
            self.heads.data[stack], block.below, self.spare = block.below, self.spare, head
            if self.heads.data[stack] < 0:
                self.heap.pop()
                self.keys.data[2 * stack] = -1  # No key is negative, so the cache now misses.
                self.unused.push(stack)
        return block.items[block.count]


cdef inline Block* _block(BucketQueue self, int32_t number) noexcept nogil:
    return <Block*> self.blocks.data + number


cdef int32_t _new_block(BucketQueue self, int32_t below) except -1 nogil:
    cdef int32_t number = self.spare
    if number < 0:
        number = self.blocks.size // (2 + BLOCK_ITEMS)
        self.blocks.resize(self.blocks.size + 2 + BLOCK_ITEMS)
    else:
        self.spare = _block(self, number).below
    _block(self, number).below, _block(self, number).count = below, 0
    return number


cdef int32_t _new_stack(BucketQueue self, int64_t key, int32_t tie) except -1 nogil:
    cdef int32_t stack = self.heads.size
    if self.unused.size:
        stack = self.unused.data[self.unused.size - 1]
        self.unused.resize(self.unused.size - 1)
    else:
        self.heads.push(-1)
        self.keys.resize(2 * stack + 2)
    self.heads.data[stack] = _new_block(self, -1)
    self.keys.data[2 * stack], self.keys.data[2 * stack + 1] = key, tie
    self.heap.push(key, tie, stack)
    return stack
