# The core's basic types, and the small functions on them.
from libc.stdint cimport int32_t, int64_t, uint64_t

ctypedef int64_t cost_t  # In the domain's `cost_unit`.
ctypedef int32_t state_id  # A state's number in a registry, or -1.
ctypedef uint64_t word_t  # A packed state is an array of these.

cdef extern from * nogil:
    """
    #if defined(__GNUC__)
    /* GCC drops calls to a function that only prefetches, unless it has some visible effect. */
    #define planner_prefetch(at) do { __builtin_prefetch(at); __asm__ volatile(""); } while (0)
    #else
    #define planner_prefetch(at) ((void) 0)
    #endif
    #define PLANNER_INFINITE_COST ((int64_t) 1 << 61)
    #define PLANNER_MAX_COST ((int64_t) 1 << 59)
    """
    void prefetch "planner_prefetch" (const void* at) noexcept
    const cost_t INFINITE_COST "PLANNER_INFINITE_COST"  # The cost of what cannot be reached.
    const cost_t MAX_COST "PLANNER_MAX_COST"  # A few of these still add up to less than INFINITE_COST.


cdef inline cost_t add_costs(cost_t one, cost_t other) noexcept nogil:
    """Stops just past MAX_COST. Only a plan that ends up there is refused, so a prohibitive move is harmless."""
    return min(one + other, MAX_COST + 1)


cdef inline uint64_t mix(uint64_t hashed, uint64_t word) noexcept nogil:
    hashed = (hashed ^ word) * 0x9E3779B97F4A7C15ULL
    return (hashed ^ (hashed >> 29)) * 0xBF58476D1CE4E5B9ULL


cdef inline bint same_state(const word_t* one, const word_t* other, int words) noexcept nogil:
    cdef int word
    for word in range(words):
        if one[word] != other[word]:
            return False
    return True


cdef inline void copy_state(word_t* target, const word_t* source, int words) noexcept nogil:
    cdef int word
    target[0] = source[0]
    for word in range(1, words):
        target[word] = source[word]


cdef inline const word_t* words_of(bytes state) noexcept:
    """In Python, a packed state is a `bytes`."""
    return <const word_t*> <const char*> state


cdef inline bytes as_bytes(const word_t* state, int words):
    return (<const char*> state)[:words * sizeof(word_t)]
