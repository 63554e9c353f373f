# A bitboard has a bit for each cell, or for each thing of a kind. All of a program's lie in one array of words.
# A word of 64 items may start at any bit. `care` has the items that are asked about, which are all on the board.
cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._types cimport word_t
from planner.containers._vectors cimport Vector, Words
from planner.machine._variables cimport Table

cdef extern from * nogil:
    """
    #if defined(_MSC_VER)
    #include <intrin.h>
    #define planner_lowest_bit(word) _tzcnt_u64(word)
    #define planner_count_bits(word) __popcnt64(word)
    #else
    #define planner_lowest_bit(word) __builtin_ctzll(word)
    #define planner_count_bits(word) __builtin_popcountll(word)
    #endif
    """
    int lowest_bit "planner_lowest_bit" (word_t word) noexcept
    int count_bits "planner_count_bits" (word_t word) noexcept

cdef struct Planes:  # A table of numbers, as one bitboard for each binary digit of `value - low`.
    int64_t start, stride  # In bits: where the lowest digit's board starts, and how far on the next one does.
    int64_t low
    int32_t count


@cython.final
cdef class Bitboards(Vector):
    cdef Planes* data
    cdef Words words

    cdef void fill(self, int32_t number, const Table* values) noexcept


cdef inline word_t window(const word_t* words, word_t care, int64_t start) noexcept nogil:
    """Of 64 bits from `start` on, those that are cared for. If none is, `start` may be anything."""
    start = start if care else 0
    cdef const word_t* first = words + (start >> 6)
    cdef int shift = start & 63
    return care & (first[0] >> shift | first[1] << 1 << (63 - shift))


cdef inline word_t equal_to(
    const word_t* words, const Planes* planes, word_t care, int64_t position, int64_t value
) noexcept nogil:
    cdef word_t ones, digits = value - planes.low
    cdef int32_t digit
    if digits >> planes.count or not care:
        return 0
    for digit in range(planes.count):
        ones = window(words, ~<word_t> 0, planes.start + digit * planes.stride + position)
        care &= ones if digits >> digit & 1 else ~ones
    return care


cdef inline word_t less_than(
    const word_t* words, const Planes* planes, word_t care, int64_t position, int64_t value
) noexcept nogil:
    """From the highest digit down. `care` keeps the items that have been equal so far."""
    cdef word_t ones, less = 0, digits = value - planes.low
    cdef int32_t digit
    if value <= planes.low:
        return 0
    if digits >> planes.count:
        return care
    for digit in range(planes.count - 1, -1, -1):
        ones = window(words, care, planes.start + digit * planes.stride + position)
        if digits >> digit & 1:
            less, care = less | (care ^ ones), ones
        else:
            care ^= ones
    return less


cdef inline word_t bits_below(int64_t count) noexcept nogil:
    return 0 if count <= 0 else ~<word_t> 0 if count >= 64 else (<word_t> 1 << count) - 1


cdef inline void flip(word_t* words, const Planes* planes, int64_t position, word_t digits) noexcept nogil:
    """Turns over some binary digits of one item's number."""
    cdef word_t* word = words + ((planes.start + position) >> 6)
    cdef int32_t digit
    for digit in range(planes.count):
        word[0] ^= (digits >> digit & 1) << (position & 63)
        word += planes.stride >> 6
