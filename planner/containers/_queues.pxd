cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._vectors cimport Ints, Longs

cdef struct Entry:
    int64_t key
    int32_t tie
    int32_t item


@cython.final
cdef class Heap:
    cdef Longs memory
    cdef Py_ssize_t size

    cdef inline Entry* top(self) noexcept nogil:
        return <Entry*> self.memory.data

    cdef inline int clear(self) except -1 nogil:
        self.size = 0
        return self.memory.resize(0)

    cdef inline int push(self, int64_t key, int32_t tie, int32_t item) except -1 nogil:
        cdef Entry entry = Entry(key, tie, item)
        cdef Py_ssize_t hole = self.size
        self.size += 1
        self.memory.resize(2 * self.size)
        cdef Entry* entries = self.top()
        while hole and before(&entry, &entries[(hole - 1) >> 1]):
            entries[hole] = entries[(hole - 1) >> 1]
            hole = (hole - 1) >> 1
        entries[hole] = entry
        return 0

    cdef inline Entry pop(self) noexcept nogil:
        cdef Entry* entries = self.top()
        cdef Entry least = entries[0], last = entries[self.size - 1]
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
cdef class BucketQueue:
    cdef Heap heap
    cdef Ints heads, blocks, unused, recent
    cdef Longs keys
    cdef int32_t spare  # The first block of the free list, or -1.

    cdef int push(self, int64_t key, int32_t tie, int32_t item) except -1 nogil
    cdef int32_t pop(self) except -1 nogil

    cdef inline bint is_empty(self) noexcept nogil:
        return self.heap.size == 0

    cdef inline int64_t least_key(self) noexcept nogil:
        return self.heap.top().key


cdef inline bint before(const Entry* one, const Entry* other) noexcept nogil:
    return (one.key < other.key) | ((one.key == other.key) & (one.tie < other.tie))
