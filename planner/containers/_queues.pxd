cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._vectors cimport Ints, Vector

cdef enum:
    BLOCK_ITEMS = 14

cdef struct HeapEntry:
    int64_t key
    int32_t tie
    int32_t item

cdef struct Block:  # Part of a stack, and the size of a cache line.
    int32_t below, count
    int32_t[BLOCK_ITEMS] items


@cython.final
cdef class Heap(Vector):
    cdef HeapEntry* data

    cdef inline int push(self, int64_t key, int32_t tie, int32_t item) except -1 nogil:
        cdef HeapEntry entry = HeapEntry(key, tie, item)
        cdef Py_ssize_t hole = self.append()
        cdef HeapEntry* entries = self.data
        while hole and before(&entry, &entries[(hole - 1) >> 1]):
            entries[hole] = entries[(hole - 1) >> 1]
            hole = (hole - 1) >> 1
        entries[hole] = entry
        return 0

    cdef inline HeapEntry pop(self) noexcept nogil:
        cdef HeapEntry* entries = self.data
        cdef HeapEntry least = entries[0], last = entries[self.size - 1]
        cdef Py_ssize_t hole = 0, child = 1
        self.size -= 1
        while child < self.size:
            child += before(&entries[child + 1], &entries[child])
            if not before(&entries[child], &last):
                break
            entries[hole] = entries[child]
            hole, child = child, 2 * child + 1
        entries[hole] = last
        return least


@cython.final
cdef class Blocks(Vector):
    cdef Block* data


@cython.final
cdef class Stacks(Vector):
    cdef HeapEntry* data


@cython.final
cdef class BucketQueue:
    cdef Heap heap  # Of the stacks that are in use.
    cdef Stacks stacks  # The priority of each, with its top block as the item.
    cdef Blocks blocks
    cdef Ints unused  # Stacks.
    cdef Ints recent  # A cache, from a priority's hash to its stack.
    cdef int32_t spare  # The first block of the free list, or -1.

    cdef int push(self, int64_t key, int32_t tie, int32_t item) except -1 nogil
    cdef int32_t pop(self) except -1 nogil

    cdef inline bint is_empty(self) noexcept nogil:
        return self.heap.size == 0

    cdef inline int64_t least_key(self) noexcept nogil:
        return self.heap.data[0].key


cdef inline bint before(const HeapEntry* one, const HeapEntry* other) noexcept nogil:
    return (one.key < other.key) | ((one.key == other.key) & (one.tie < other.tie))
