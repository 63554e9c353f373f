cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

cdef extern from *:
    """
    #if defined(__SANITIZE_ADDRESS__)
    #include <sanitizer/asan_interface.h>
    #define planner_forbid(at, bytes) ASAN_POISON_MEMORY_REGION(at, bytes)
    #define planner_permit(at, bytes) ASAN_UNPOISON_MEMORY_REGION(at, bytes)
    #else
    #define planner_forbid(at, bytes) ((void) 0)
    #define planner_permit(at, bytes) ((void) 0)
    #endif
    #if defined(__GNUC__)
    /* GCC drops calls to a function that only prefetches, unless it has some visible effect. */
    #define planner_prefetch(at) do { __builtin_prefetch(at); __asm__ volatile(""); } while (0)
    #else
    #define planner_prefetch(at) ((void) 0)
    #endif
    #define PLANNER_NEVER ((int64_t) 1 << 61)
    #define PLANNER_MAX_COST ((int64_t) 1 << 59)
    """
    # A sanitized build marks a vector's spare capacity, so that it checks bounds and not just allocations.
    void forbid "planner_forbid" (void* at, size_t bytes) noexcept
    void permit "planner_permit" (void* at, size_t bytes) noexcept
    void prefetch "planner_prefetch" (const void* at) noexcept
    const int64_t INFINITE_COST "PLANNER_NEVER"  # The cost of what cannot be reached.
    const int64_t MAX_COST "PLANNER_MAX_COST"  # A few of these still add up to less than INFINITE_COST.


cdef void* reallocate(void* block, size_t bytes) except NULL
cdef int claim(size_t bytes) except -1


@cython.final
cdef class Ints:
    cdef int32_t* data
    cdef readonly Py_ssize_t size
    cdef Py_ssize_t capacity

    cdef int grow(self, Py_ssize_t size) except -1
    cdef int fill(self, Py_ssize_t size, int32_t value) except -1

    cdef inline int resize(self, Py_ssize_t size) except -1:
        if size > self.capacity:
            self.grow(size)
        if size > self.size:
            permit(self.data + self.size, (size - self.size) * sizeof(int32_t))
        else:
            forbid(self.data + size, (self.size - size) * sizeof(int32_t))
        self.size = size
        return 0

    cdef inline int push(self, int32_t value) except -1:
        self.resize(self.size + 1)
        self.data[self.size - 1] = value
        return 0


@cython.final
cdef class Longs:
    cdef int64_t* data
    cdef readonly Py_ssize_t size
    cdef Py_ssize_t capacity

    cdef int grow(self, Py_ssize_t size) except -1
    cdef int fill(self, Py_ssize_t size, int64_t value) except -1

    cdef inline int resize(self, Py_ssize_t size) except -1:
        if size > self.capacity:
            self.grow(size)
        if size > self.size:
            permit(self.data + self.size, (size - self.size) * sizeof(int64_t))
        else:
            forbid(self.data + size, (self.size - size) * sizeof(int64_t))
        self.size = size
        return 0

    cdef inline int push(self, int64_t value) except -1:
        self.resize(self.size + 1)
        self.data[self.size - 1] = value
        return 0


@cython.final
cdef class Meter:
    cdef public int64_t work, ceiling
    cdef int64_t next_poll
    cdef readonly object limits

    cdef int poll(self) except -1

    cdef inline int tick(self, int64_t work) except -1:
        self.work += work
        if self.work >= self.next_poll:
            self.poll()
        return 0


cdef inline int64_t add_costs(int64_t one, int64_t other) noexcept:
    """Stops just past MAX_COST. Only a plan that ends up there is refused, so a prohibitive move is harmless."""
    return min(one + other, MAX_COST + 1)


cdef inline uint64_t mix(uint64_t hashed, uint64_t word) noexcept:
    hashed = (hashed ^ word) * 0x9E3779B97F4A7C15ULL
    return (hashed ^ (hashed >> 29)) * 0xBF58476D1CE4E5B9ULL
