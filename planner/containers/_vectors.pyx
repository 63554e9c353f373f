"""Typed growable vectors, and the one allocator behind them."""

cimport cython
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from planner.containers._types cimport word_t

from planner.system.limits import LimitReached, current

cdef extern from * nogil:
    """
    #if defined(__linux__)
    #include <string.h>
    #include <sys/mman.h>
    /* A large block is a mapping of its own. It then goes back to the system when it is freed, and can have huge
       pages: large tables are read at random, and would miss the TLB each time. */
    #define PLANNER_HUGE_PAGE ((size_t) 2 << 20)
    #define planner_pages(bytes) (((bytes) + PLANNER_HUGE_PAGE - 1) & -PLANNER_HUGE_PAGE)
    static void* planner_reallocate(void* block, size_t old, size_t bytes) {
        if (bytes < PLANNER_HUGE_PAGE) return realloc(block, bytes);
        void* moved = old < PLANNER_HUGE_PAGE
            ? mmap(NULL, planner_pages(bytes), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
            : mremap(block, planner_pages(old), planner_pages(bytes), MREMAP_MAYMOVE);
        if (moved == MAP_FAILED) return NULL;
        if (bytes >= 2 * PLANNER_HUGE_PAGE) madvise(moved, planner_pages(bytes), MADV_HUGEPAGE);
        if (block && old < PLANNER_HUGE_PAGE) {
            memcpy(moved, block, old);
            free(block);
        }
        return moved;
    }
    static void planner_release(void* block, size_t bytes) {
        if (bytes < PLANNER_HUGE_PAGE) free(block); else munmap(block, planner_pages(bytes));
    }
    #else
    #define planner_reallocate(block, old, bytes) realloc(block, bytes)
    #define planner_release(block, bytes) free(block)
    #endif
    """
    void* reallocate "planner_reallocate" (void* block, size_t old_bytes, size_t bytes) noexcept
    void release "planner_release" (void* block, size_t bytes) noexcept

cdef size_t LARGE = 1 << 20


cdef int out_of_memory() except -1 nogil:
    with gil:
        raise LimitReached("memory")


cdef int claim(size_t bytes) except -1 nogil:
    """Announces memory that is about to be written all at once. Gradual growth is caught by polling."""
    if bytes >= LARGE:
        with gil:
            current().check(bytes)
    return 0


cdef class Vector:
    """Cython has no generic classes, so a subclass declares a typed pointer `data` and has `hold` manage it."""

    def __dealloc__(self):
        if self.items:
            permit(self.items[0], self.capacity * self.item_size)
            release(self.items[0], self.capacity * self.item_size)

    cdef void hold(self, void* items, size_t item_size) noexcept:
        self.items, self.item_size = <void**> items, item_size

    cdef int grow(self, Py_ssize_t size) except -1 nogil:
        size = max(size, self.capacity * 2, 16)
        permit(self.items[0], self.capacity * self.item_size)
        cdef void* moved = reallocate(self.items[0], self.capacity * self.item_size, size * self.item_size)
        if moved == NULL:
            out_of_memory()
        self.items[0], self.capacity = moved, size
        forbid(<char*> self.items[0] + self.size * self.item_size, (size - self.size) * self.item_size)
        return 0

    def tobytes(self):
        return (<char*> self.items[0])[:self.size * self.item_size] if self.size else b""


@cython.final
cdef class Ints(Vector):
    def __cinit__(self, values=()):
        self.hold(&self.data, sizeof(int32_t))
        for value in values:
            self.push(value)

    def tolist(self):
        return [self.data[i] for i in range(self.size)]

    cdef int fill(self, Py_ssize_t size, int32_t value) except -1 nogil:
        cdef Py_ssize_t i
        claim(max(0, size - self.size) * sizeof(int32_t))
        self.resize(size)
        for i in range(size):
            self.data[i] = value
        return 0


@cython.final
cdef class Longs(Vector):
    def __cinit__(self, values=()):
        self.hold(&self.data, sizeof(int64_t))
        for value in values:
            self.push(value)

    cdef int fill(self, Py_ssize_t size, int64_t value) except -1 nogil:
        cdef Py_ssize_t i
        claim(max(0, size - self.size) * sizeof(int64_t))
        self.resize(size)
        for i in range(size):
            self.data[i] = value
        return 0


@cython.final
cdef class Words(Vector):
    """Packed states, masks or sets of bits. It starts with `size` zeros."""

    def __cinit__(self, Py_ssize_t size=0):
        self.hold(&self.data, sizeof(word_t))
        if size:
            claim(size * sizeof(word_t))
            self.resize(size)
            memset(self.data, 0, size * sizeof(word_t))


@cython.final
cdef class Objects(Vector):
    """Python objects, which `data` makes reachable without the GIL."""

    def __cinit__(self, objects):
        self.hold(&self.data, sizeof(void*))
        self.owned = list(objects)
        for item in self.owned:
            self.data[self.append()] = <void*> item


cdef Ints filled_ints(Py_ssize_t size, int32_t value):
    cdef Ints vector = Ints()
    vector.fill(size, value)
    return vector


cdef Longs filled_longs(Py_ssize_t size, int64_t value):
    cdef Longs vector = Longs()
    vector.fill(size, value)
    return vector
