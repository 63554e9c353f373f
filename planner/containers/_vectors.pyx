"""Typed growable vectors, and the one allocator behind them."""

cimport cython
from cpython.ref cimport PyObject
from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport free, realloc
from libc.string cimport memset

from planner.containers._types cimport word_t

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


cdef class Vector:
    """Cython has no generic classes, so a subclass declares a typed pointer `data` and has `hold` manage it."""

    def __dealloc__(self):
        if self.items:
            free(self.items[0])

    cdef void hold(self, void* items, size_t item_size) noexcept:
        self.items, self.item_size = <void**> items, item_size

    cdef int grow(self, Py_ssize_t size) except -1 nogil:
        size = max(size, self.capacity * 2, 16)
        permit(self.items[0], self.capacity * self.item_size)
        self.items[0] = reallocate(self.items[0], size * self.item_size)
        self.capacity = size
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
        self.hold(&self.data, sizeof(PyObject*))
        self.owned = list(objects)
        for item in self.owned:
            self.data[self.append()] = <PyObject*> item


cdef Ints filled_ints(Py_ssize_t size, int32_t value):
    cdef Ints vector = Ints()
    vector.fill(size, value)
    return vector


cdef Longs filled_longs(Py_ssize_t size, int64_t value):
    cdef Longs vector = Longs()
    vector.fill(size, value)
    return vector
