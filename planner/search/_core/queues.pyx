"""Priority queues, least key first, then least tie."""

cimport cython
from libc.stdint cimport int32_t, int64_t

from .buffers cimport Ints, Longs, mix

cdef enum:
    RECENT_BITS = 10


@cython.final
cdef class Heap:
    """A binary heap."""

    def __init__(self):
        self.memory = Longs()


@cython.final
cdef class Buckets:
    """A heap of stacks, one for each priority: constant time and 8 bytes an item where few priorities occur.

    A small cache finds a priority's stack. A miss only starts a second stack, so any keys will do.
    """

    def __init__(self):
        self.heap = Heap()
        self.heads, self.links, self.unused, self.recent = Ints(), Ints(), Ints(), Ints()
        self.keys = Longs()
        self.recent.fill(1 << RECENT_BITS, -1)
        self.spare = -1

    cdef int push(self, int64_t key, int32_t tie, int32_t item) except -1:
        cdef int32_t* recent = self.recent.data + (mix(key, <int64_t> tie << 32) >> (64 - RECENT_BITS))
        cdef int32_t stack = recent[0], link = self.spare
        if stack < 0 or self.keys.data[2 * stack] != key or self.keys.data[2 * stack + 1] != tie:
            if self.unused.size:
                stack = self.unused.data[self.unused.size - 1]
                self.unused.resize(self.unused.size - 1)
            else:
                stack = self.heads.size
                self.heads.push(-1)
                self.keys.resize(2 * stack + 2)
            recent[0] = stack
            self.keys.data[2 * stack] = key
            self.keys.data[2 * stack + 1] = tie
            self.heap.push(key, tie, stack)
        if link < 0:
            link = self.links.size // 2
            self.links.resize(self.links.size + 2)
        else:
            self.spare = self.links.data[2 * <Py_ssize_t> link]
        self.links.data[2 * <Py_ssize_t> link] = self.heads.data[stack]
        self.links.data[2 * <Py_ssize_t> link + 1] = item
        self.heads.data[stack] = link
        return 0

    cdef int32_t pop(self) except -1:
        cdef int32_t stack = self.heap.top().item
        cdef Py_ssize_t link = self.heads.data[stack]
        self.heads.data[stack] = self.links.data[2 * link]
        self.links.data[2 * link] = self.spare
        self.spare = link
        if self.heads.data[stack] < 0:
            self.heap.pop()
            self.keys.data[2 * stack] = -1  # No key is negative, so the cache now misses.
            self.unused.push(stack)
        return self.links.data[2 * link + 1]
