"""Priority queues, least key first, then least tie."""

cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._types cimport mix
from planner.containers._vectors cimport Ints, Vector, filled_ints

cdef enum:
    RECENT_BITS = 10


@cython.final
cdef class Heap(Vector):
    """A binary heap."""

    def __cinit__(self):
        self.hold(&self.data, sizeof(HeapEntry))


@cython.final
cdef class Blocks(Vector):
    def __cinit__(self):
        self.hold(&self.data, sizeof(Block))


@cython.final
cdef class Stacks(Vector):
    def __cinit__(self):
        self.hold(&self.data, sizeof(HeapEntry))


@cython.final
cdef class BucketQueue:
    """A heap of stacks, one for each priority: constant time and 5 bytes an item where few priorities occur.

    A small cache finds a priority's stack. A miss only starts a second stack, so any keys will do.
    """

    def __init__(self):
        self.heap, self.stacks, self.blocks, self.unused = Heap(), Stacks(), Blocks(), Ints()
        self.recent = filled_ints(1 << RECENT_BITS, -1)
        self.spare = -1

    cdef int push(self, int64_t key, int32_t tie, int32_t item) except -1 nogil:
        cdef int32_t* recent = self.recent.data + (mix(key, <int64_t> tie << 32) >> (64 - RECENT_BITS))
        if recent[0] < 0 or self.stacks.data[recent[0]].key != key or self.stacks.data[recent[0]].tie != tie:
            recent[0] = _new_stack(self, key, tie)
        cdef HeapEntry* stack = self.stacks.data + recent[0]
        if self.blocks.data[stack.item].count == BLOCK_ITEMS:
            stack.item = _new_block(self, stack.item)
        cdef Block* block = self.blocks.data + stack.item
        block.items[block.count] = item
        block.count += 1
        return 0

    cdef int32_t pop(self) except -1 nogil:
        cdef HeapEntry* stack = self.stacks.data + self.heap.data[0].item
        cdef Block* block = self.blocks.data + stack.item
        block.count -= 1
        if block.count == 0:
            stack.item, block.below, self.spare = block.below, self.spare, stack.item
            if stack.item < 0:
                stack.key = -1  # No key is negative, so the cache now misses.
                self.unused.push(self.heap.pop().item)
        return block.items[block.count]


cdef int32_t _new_block(BucketQueue self, int32_t below) except -1 nogil:
    cdef int32_t number = self.spare
    if number < 0:
        number = self.blocks.append()
    else:
        self.spare = self.blocks.data[number].below
    self.blocks.data[number].below, self.blocks.data[number].count = below, 0
    return number


cdef int32_t _new_stack(BucketQueue self, int64_t key, int32_t tie) except -1 nogil:
    cdef int32_t stack, block = _new_block(self, -1)
    if self.unused.size:
        stack = self.unused.data[self.unused.size - 1]
        self.unused.resize(self.unused.size - 1)
    else:
        stack = self.stacks.append()
    self.stacks.data[stack] = HeapEntry(key, tie, block)
    self.heap.push(key, tie, stack)
    return stack
