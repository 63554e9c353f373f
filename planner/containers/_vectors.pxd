cimport cython
from libc.stdint cimport int32_t, int64_t

cdef extern from * nogil:
    """
    #if defined(__SANITIZE_ADDRESS__)
    #include <sanitizer/asan_interface.h>
    #define planner_forbid(at, bytes) ASAN_POISON_MEMORY_REGION(at, bytes)
    #define planner_permit(at, bytes) ASAN_UNPOISON_MEMORY_REGION(at, bytes)
    #else
    #define planner_forbid(at, bytes) ((void) 0)
    #define planner_permit(at, bytes) ((void) 0)
    #endif
    """
    # A sanitized build marks a vector's spare capacity, so that it checks bounds and not just allocations.
    void forbid "planner_forbid" (void* at, size_t bytes) noexcept
    void permit "planner_permit" (void* at, size_t bytes) noexcept


cdef int out_of_memory() except -1 nogil
cdef int claim(size_t bytes) except -1 nogil


@cython.final
cdef class Ints:
    cdef int32_t* data
    cdef readonly Py_ssize_t size
    cdef Py_ssize_t capacity

    cdef int grow(self, Py_ssize_t size) except -1 nogil
    cdef int fill(self, Py_ssize_t size, int32_t value) except -1 nogil

    cdef inline int resize(self, Py_ssize_t size) except -1 nogil:
        if size > self.capacity:
            self.grow(size)
        if size > self.size:
            permit(self.data + self.size, (size - self.size) * sizeof(int32_t))
        else:
            forbid(self.data + size, (self.size - size) * sizeof(int32_t))
        self.size = size
        return 0

    cdef inline int push(self, int32_t value) except -1 nogil:
        self.resize(self.size + 1)
        self.data[self.size - 1] = value
        return 0


@cython.final
cdef class Longs:
    cdef int64_t* data
    cdef readonly Py_ssize_t size
    cdef Py_ssize_t capacity

    cdef int grow(self, Py_ssize_t size) except -1 nogil
    cdef int fill(self, Py_ssize_t size, int64_t value) except -1 nogil

    cdef inline int resize(self, Py_ssize_t size) except -1 nogil:
        if size > self.capacity:
            self.grow(size)
        if size > self.size:
            permit(self.data + self.size, (size - self.size) * sizeof(int64_t))
        else:
            forbid(self.data + size, (self.size - size) * sizeof(int64_t))
        self.size = size
        return 0

    cdef inline int push(self, int64_t value) except -1 nogil:
        self.resize(self.size + 1)
        self.data[self.size - 1] = value
        return 0
