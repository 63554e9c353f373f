"""Growable vectors, and the one allocator behind them."""

cimport cython
from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport free, realloc

from planner.system.limits import LimitReached, current

cdef extern from * nogil:
    """
    #if defined(__GLIBC__)
    #include <malloc.h>
    #include <sys/mman.h>
    /* The whole mapping: advice on a part would split it, and `realloc` could then no longer remap it. */
    static void planner_use_huge_pages(void* block) {
        size_t offset = (size_t) block % 4096;
        madvise((char*) block - offset, malloc_usable_size(block) + offset, MADV_HUGEPAGE);
    }
    #else
    #define planner_use_huge_pages(block) ((void) 0)
    #endif
    """
    void use_huge_pages "planner_use_huge_pages" (void* block) noexcept

cdef size_t LARGE = 1 << 20


cdef int out_of_memory() except -1 nogil:
    with gil:
        raise LimitReached("memory")


cdef void* reallocate(void* block, size_t bytes) except NULL nogil:
    cdef void* moved = realloc(block, bytes or 1)
    if moved == NULL:
        out_of_memory()
    if bytes >= 4 * LARGE:
        use_huge_pages(moved)  # Large tables are read at random, and would miss the TLB each time.
    return moved


cdef int claim(size_t bytes) except -1 nogil:
    """Announces memory that is about to be written all at once. Gradual growth is caught by polling."""
    if bytes >= LARGE:
        with gil:
            current().check(bytes)
    return 0


@cython.final
cdef class Ints:
    def __init__(self, values=()):
        for value in values:
            self.push(value)

    def __dealloc__(self):
        free(self.data)

    def tolist(self):
        return [self.data[i] for i in range(self.size)]

    def tobytes(self):
        return (<char*> self.data)[:self.size * sizeof(int32_t)] if self.size else b""

    cdef int grow(self, Py_ssize_t size) except -1 nogil:
        size = max(size, self.capacity * 2, 16)
        permit(self.data, self.capacity * sizeof(int32_t))
        self.data = <int32_t*> reallocate(self.data, size * sizeof(int32_t))
        self.capacity = size
        forbid(self.data + self.size, (size - self.size) * sizeof(int32_t))
        return 0

    cdef int fill(self, Py_ssize_t size, int32_t value) except -1 nogil:
        cdef Py_ssize_t i
        claim(max(0, size - self.size) * sizeof(int32_t))
        self.resize(size)
        for i in range(size):
            self.data[i] = value
        return 0


@cython.final
cdef class Longs:
    def __init__(self, values=()):
        for value in values:
            self.push(value)

    def __dealloc__(self):
        free(self.data)

    def tobytes(self):
        return (<char*> self.data)[:self.size * sizeof(int64_t)] if self.size else b""

    cdef int grow(self, Py_ssize_t size) except -1 nogil:
        size = max(size, self.capacity * 2, 16)
        permit(self.data, self.capacity * sizeof(int64_t))
        self.data = <int64_t*> reallocate(self.data, size * sizeof(int64_t))
        self.capacity = size
        forbid(self.data + self.size, (size - self.size) * sizeof(int64_t))
        return 0

    cdef int fill(self, Py_ssize_t size, int64_t value) except -1 nogil:
        cdef Py_ssize_t i
        claim(max(0, size - self.size) * sizeof(int64_t))
        self.resize(size)
        for i in range(size):
            self.data[i] = value
        return 0
