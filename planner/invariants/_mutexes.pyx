"""Finds mutexes, which are pairs of facts that never hold together, by h² forwards and backwards.

Haslum and Geffner (2000) give the forward pass. Alcázar and Torralba (2015) add the backward one, which finds
the pairs from which the goal is out of reach.
"""

cimport cython
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memcpy, memset

from planner.control._meter cimport Meter
from planner.containers._vectors cimport Ints, Words
from planner.grounding._operator_table cimport ANY_VALUE, NO_EFFECT, OperatorTable, Term, Terms
from planner.machine._bitboards cimport lowest_bit


@cython.final
cdef class Pairs:
    """A symmetric table of the pairs of facts that may hold together. A fact that may hold is paired with itself."""

    def __init__(self, sizes, bint full):
        """Empty, or with every pair but those of one variable."""
        cdef int32_t variable, fact, other
        self.first_facts = Ints([0])
        for size in sizes:
            self.facts += size
            self.first_facts.push(self.facts)
        self.words = self.facts // 64 + 1
        self.rows = Words(self.facts * self.words)
        if not full:
            return
        memset(self.rows.data, 0xFF, 8 * self.rows.size)
        for variable in range(len(sizes)):
            for fact in range(self.fact(variable, 0), self.fact(variable + 1, 0)):
                for other in range(self.fact(variable, 0), self.fact(variable + 1, 0)):
                    clear_bit(self.row(fact), other)
                set_bit(self.row(fact), fact)

    def allows(self, int32_t variable, int32_t value_index, int32_t other, int32_t other_index):
        return self.may_coexist(self.fact(variable, value_index), self.fact(other, other_index))

    def is_kept_by(self, permutation, Meter meter):
        """Whether a permutation of the facts maps each pair to one of the pairs."""
        cdef Ints images = Ints(range(self.facts))
        cdef int32_t fact, other
        for variable, (target, indices) in enumerate(zip(*permutation)):
            for value_index, image in indices.items():
                images.data[self.fact(variable, value_index)] = self.fact(target, image)
        meter.tick(self.facts * (2 + self.facts // 32))
        for fact in range(self.facts):
            for other in range(fact + 1):
                if self.may_coexist(fact, other) and not self.may_coexist(images.data[fact], images.data[other]):
                    return False
        return True

    def tobytes(self):
        return self.rows.tobytes()


@cython.final
cdef class PairReachability:
    """One pass, among the pairs that `prior` allows. It starts from the states that have the value indices in `ends`.

    Call `advance` until it returns True; `pairs` then has those that were reached.
    """

    cdef OperatorTable table
    cdef Pairs prior
    cdef readonly Pairs pairs
    cdef Meter meter
    cdef bint backwards, has_grown, descends
    cdef int words
    cdef Words memory
    cdef uint64_t* possible  # The facts that have been reached.
    cdef uint64_t* near  # Those that may hold on the side of an operator that the pass comes from,
    cdef uint64_t* far  # and on the other.
    cdef uint64_t* spare

    def __init__(self, OperatorTable table, Pairs prior, dict ends, bint backwards, Meter meter):
        cdef int32_t variable, value_index, fact
        self.table, self.prior, self.backwards, self.meter = table, prior, backwards, meter
        self.pairs, self.words = Pairs(table.sizes.tolist(), False), prior.words
        self.memory = Words(4 * self.words)
        self.possible = self.memory.data
        self.near = self.possible + self.words
        self.far = self.near + self.words
        self.spare = self.far + self.words
        self.all_of(prior, self.far)
        for variable, indices in ends.items():
            for value_index in range(table.sizes.data[variable]):
                if value_index not in indices:
                    clear_bit(self.far, prior.fact(variable, value_index))
        if all([self.narrow(prior, self.far, variable) for variable in ends]):
            for fact in range(prior.facts):
                if has_bit(self.far, fact):
                    self.add(fact, self.far)

    def advance(self):
        """Goes through the operators, each time in the other direction, so that a chain of them takes few sweeps."""
        cdef int32_t i, count = self.table.count
        self.has_grown, self.descends = False, not self.descends
        with nogil:
            for i in range(count):
                self.apply(count - 1 - i if self.descends else i)
        return not self.has_grown

    def disambiguated(self):
        """The operators, each asking of its variables only the values that fit the rest of its conditions."""
        cdef OperatorTable table = self.table, narrowed = OperatorTable.__new__(OperatorTable)
        cdef Words allowed = Words()
        cdef const Term* term
        cdef int32_t operator, value_index, size
        cdef bint applies
        cdef dict offsets = {}
        narrowed.count, narrowed.sizes, narrowed.firsts = table.count, table.sizes, table.firsts
        narrowed.costs, narrowed.writers, narrowed.terms, narrowed.sets = table.costs, table.writers, Terms(), Words()
        for operator in range(table.count):
            term = table.first_term(operator)
            memcpy(self.near, self.possible, 8 * self.words)
            applies = self.fits(self.pairs, self.near, term, table.first_term(operator + 1), False)
            while term < table.first_term(operator + 1):
                size = table.sizes.data[term.variable]
                allowed.resize((size + 63) // 64)
                memset(allowed.data, 0, 8 * allowed.size)
                for value_index in range(size if applies else 0):
                    if has_bit(self.near, self.pairs.fact(term.variable, value_index)):
                        set_bit(allowed.data, value_index)
                offset = offsets.setdefault(allowed.tobytes(), narrowed.sets.size)
                if offset == narrowed.sets.size:
                    narrowed.sets.resize(offset + allowed.size)
                    memcpy(narrowed.sets.data + <Py_ssize_t> offset, allowed.data, 8 * allowed.size)
                narrowed.terms.data[narrowed.terms.append()] = Term(term.variable, offset, term.effect)
                self.meter.tick(6 + size // 24)
                term += 1
        return narrowed

    cdef int apply(self, int32_t operator) except -1 nogil:
        cdef const Term* first = self.table.first_term(operator)
        cdef const Term* last = self.table.first_term(operator + 1)
        cdef const Term* term = first
        cdef int32_t fact, end, word
        memcpy(self.near, self.possible, 8 * self.words)
        memset(self.far, 0xFF, 8 * self.words)
        if not self.fits(self.pairs, self.near, first, last, self.backwards):
            return 0
        if not self.fits(self.prior, self.far, first, last, not self.backwards):
            return 0
        # A variable that the operator leaves alone has the same value index on both sides.
        while term < last:
            if term.effect != NO_EFFECT:
                fact, end = self.prior.fact(term.variable, 0), self.prior.fact(term.variable + 1, 0)
                while fact < end:
                    _write_bits(self.near, fact, _lowest_bits(end - fact), True)
                    fact += 64
            term += 1
        for word in range(self.words):
            self.far[word] = self.far[word] & self.near[word]
        term = first
        while term < last:
            if term.effect != NO_EFFECT:
                end = self.prior.fact(term.variable + 1, 0)
                fact = _next_bit(self.far, self.prior.fact(term.variable, 0), end)
                while fact < end:
                    self.add(fact, self.far)
                    fact = _next_bit(self.far, fact + 1, end)
            term += 1
        return 0

    cdef int fits(self, Pairs pairs, uint64_t* facts, const Term* first, const Term* last, bint after) except -1 nogil:
        """Leaves the facts that may hold before an operator, or after it. False if there is no such state."""
        cdef const Term* term = first
        while term < last:
            self.keep_allowed(facts, term, after)
            term += 1
        term = first
        while term < last:
            if not self.narrow(pairs, facts, term.variable):
                return False
            term += 1
        return True

    cdef void keep_allowed(self, uint64_t* facts, const Term* term, bint after) noexcept nogil:
        """Drops the values that a term does not allow, 64 at a time."""
        cdef int32_t word, size = self.table.sizes.data[term.variable], first = self.prior.fact(term.variable, 0)
        cdef uint64_t allowed
        for word in range((size + 63) // 64):
            if after and term.effect != NO_EFFECT:
                allowed = <uint64_t> 1 << (term.effect & 63) if term.effect >> 6 == word else 0
            elif term.allowed == ANY_VALUE:
                return
            else:
                allowed = self.table.sets.data[term.allowed + word]
            _write_bits(facts, first + 64 * word, ~allowed & _lowest_bits(size - 64 * word), False)

    cdef bint narrow(self, Pairs pairs, uint64_t* facts, int32_t variable) except -1 nogil:
        """Drops the facts that fit none of those which a variable still has. False if it has none."""
        cdef int32_t word, rows = 0, words = self.words, end = pairs.fact(variable + 1, 0)
        cdef int32_t fact = _next_bit(facts, pairs.fact(variable, 0), end)
        cdef uint64_t* partners = self.spare
        cdef const uint64_t* row
        memset(partners, 0, 8 * words)
        while fact < end:
            if pairs.may_coexist(fact, fact):
                row, rows = pairs.row(fact), rows + 1
                for word in range(words):
                    partners[word] |= row[word]
            fact = _next_bit(facts, fact + 1, end)
        for word in range(words):
            facts[word] &= partners[word]
        self.meter.tick(1 + (3 + rows) * (8 + words) // 64)
        return rows > 0

    cdef int add(self, int32_t fact, const uint64_t* partners) except -1 nogil:
        cdef uint64_t* row = self.pairs.row(fact)
        cdef uint64_t new
        cdef int32_t word, other, added = 0
        for word in range(self.words):
            new = partners[word] & self.prior.row(fact)[word] & ~row[word] & _lowest_bits(self.pairs.facts - 64 * word)
            row[word] |= new
            while new:
                other = 64 * word + lowest_bit(new)
                set_bit(self.pairs.row(other), fact)
                new, added = new & (new - 1), added + 1
        self.has_grown |= added > 0
        if has_bit(row, fact):
            set_bit(self.possible, fact)
        return self.meter.tick((self.words + added) // 12)

    cdef void all_of(self, Pairs pairs, uint64_t* facts) noexcept:
        cdef int32_t fact
        for fact in range(pairs.facts):
            if pairs.may_coexist(fact, fact):
                set_bit(facts, fact)


cdef inline uint64_t _lowest_bits(int32_t count) noexcept nogil:
    return ~<uint64_t> 0 if count >= 64 else (<uint64_t> 1 << count) - 1


cdef inline int32_t _next_bit(const uint64_t* bits, int32_t position, int32_t end) noexcept nogil:
    """The first that is set from a position on. `end` or more if there is none before that."""
    cdef uint64_t rest
    while position < end:
        rest = bits[position >> 6] >> (position & 63)
        if rest:
            return position + lowest_bit(rest)
        position = (position | 63) + 1
    return end


cdef inline void _write_bits(uint64_t* bits, int32_t position, uint64_t mask, bint value) noexcept nogil:
    """Sets or clears those of a mask, moved up to a position. They may lie in two words."""
    cdef int32_t word = position >> 6, shift = position & 63
    cdef uint64_t low = mask << shift, high = mask >> (64 - shift) if shift else 0
    bits[word] = bits[word] | low if value else bits[word] & ~low
    if high:
        bits[word + 1] = bits[word + 1] | high if value else bits[word + 1] & ~high
