cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._types cimport word_t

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


cdef class Vector:
    cdef void** items  # The address of the subclass's `data`.
    cdef readonly Py_ssize_t size
    cdef Py_ssize_t capacity, item_size

    cdef void hold(self, void* items, size_t item_size) noexcept
    cdef int grow(self, Py_ssize_t size) except -1 nogil

    @cython.final
    cdef inline int resize(self, Py_ssize_t size) except -1 nogil:
        """New items are not initialised."""
        if size > self.capacity:
            self.grow(size)
        if size > self.size:
            permit(<char*> self.items[0] + self.size * self.item_size, (size - self.size) * self.item_size)
        else:
            forbid(<char*> self.items[0] + size * self.item_size, (self.size - size) * self.item_size)
        self.size = size
        return 0

    @cython.final
    cdef inline Py_ssize_t append(self) except -1 nogil:
        """Makes room for one more item, and returns its position."""
        self.resize(self.size + 1)
        return self.size - 1


@cython.final
cdef class Ints(Vector):
    cdef int32_t* data

    cdef int fill(self, Py_ssize_t size, int32_t value) except -1 nogil

    cdef inline int push(self, int32_t value) except -1 nogil:
        self.data[self.append()] = value
        return 0


@cython.final
cdef class Longs(Vector):
    cdef int64_t* data

    cdef int fill(self, Py_ssize_t size, int64_t value) except -1 nogil

    cdef inline int push(self, int64_t value) except -1 nogil:
        self.data[self.append()] = value
        return 0


@cython.final
cdef class Words(Vector):
    cdef word_t* data


@cython.final
cdef class Objects(Vector):
    cdef void** data  # Not `PyObject`, whose declarations would slow the build of every module.
    cdef list owned


cdef Ints filled_ints(Py_ssize_t size, int32_t value)
cdef Longs filled_longs(Py_ssize_t size, int64_t value)
