"""Single moves, for tasks with many to try in each state: one masked comparison refuses most of them."""

cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._types cimport word_t
from planner.containers._vectors cimport Ints, Vector
from planner.control._meter cimport Meter
from planner.grounding._diagrams cimport Branch, BucketEntry, Diagrams, child_for, children_of
from planner.grounding._goal_test cimport GoalTest
from planner.machine._variables cimport Bits, get_value_index
from planner.successors._diagram_successors cimport DiagramSuccessors, follow
from planner.successors._guards cimport GuardedMove, guard_holds, only_way


@cython.final
cdef class MaskedMoves(Vector):
    cdef GuardedMove* data  # The `number` of each is its label.

    def __cinit__(self):
        self.hold(&self.data, sizeof(GuardedMove))


def count_moves(Diagrams diagrams):
    """Those of all buckets, and those of an average state, if each anchor is where it has some."""
    cdef int32_t number, value_index, size, used
    cdef int64_t moves, in_all = 0
    cdef double in_a_state = 0
    for number in range(diagrams.anchor_table.size):
        moves = used = 0
        for value_index in range(diagrams.anchor_table.data[number].size):
            size = _size_of(diagrams.bucket(number, value_index))
            moves, used = moves + size, used + (size > 0)
        in_all, in_a_state = in_all + moves, in_a_state + <double> moves / max(1, used)
    return in_all, in_a_state


@cython.final
cdef class MaskedSuccessors(DiagramSuccessors):
    """A processor mispredicts the branches of a diagram, and the masks are compared without any.

    They are made after `delay` expansions. The edges, their order and the counted work are the same without them.
    """

    cdef MaskedMoves moves
    cdef Ints firsts  # By bucket: the position of its first move.
    cdef Ints passed
    cdef int64_t delay, expansions

    def __init__(self, Diagrams diagrams, GoalTest goal, Meter meter, int64_t delay):
        super().__init__(diagrams, goal, meter)
        self.delay = delay

    def fork(self, Meter meter):
        cdef MaskedSuccessors other = MaskedSuccessors(self.diagrams, self.goal.fork(meter), meter, self.delay)
        other.expansions = self.expansions
        if self.moves is not None:
            other.use(self.moves, self.firsts)
        return other

    cdef int expand(self, const word_t* state) except -1 nogil:
        if self.moves is None:
            self.expansions += 1
            if self.expansions <= self.delay:
                return DiagramSuccessors.expand(self, state)
            with gil:
                self.make_masks()
        cdef const GuardedMove* moves = self.moves.data
        cdef const int32_t* first
        cdef int32_t* passed = self.passed.data
        cdef int32_t i, position, count = 0, work = 0
        for i in range(self.diagrams.anchor_table.size):
            first = self.firsts.data + self.diagrams.anchor_table.data[i].first_bucket
            first += get_value_index(self.layout.bits + self.diagrams.anchor_table.data[i].variable, state)
            work += (first[1] - first[0]) // 8
            for position in range(first[0], first[1]):
                passed[count] = position
                count += guard_holds(moves + position, state)
        for i in range(count):
            follow(self, moves[passed[i]].node, moves[passed[i]].number, state)
        return self.meter.tick(work)

    cdef use(self, MaskedMoves moves, Ints firsts):
        self.passed = Ints()
        self.passed.resize(moves.size)
        self.moves, self.firsts = moves, firsts

    cdef make_masks(self):
        cdef MaskedMoves moves = MaskedMoves()
        cdef Ints firsts = Ints([0])
        cdef const BucketEntry* choice
        cdef GuardedMove move
        cdef dict known = {}
        for bucket in range(self.diagrams.buckets.size):
            choice = self.diagrams.entries(bucket)
            while choice.node:
                move = self.masked(choice, known)
                moves.data[moves.append()] = move
                choice += 1
            firsts.push(moves.size)
        self.use(moves, firsts)

    cdef GuardedMove masked(self, const BucketEntry* choice, dict known) except *:
        """Of the words in which the move needs some bits, the one with the most."""
        cdef GuardedMove move = GuardedMove(0, 0, 0, choice.node, choice.label, -1, 0)
        cdef const Branch* branch
        cdef const Bits* bits
        needs = self.needs(choice.node, known)
        for word, (mask, value) in needs.items():
            if mask.bit_count() > (<object> move.mask).bit_count():
                move.word, move.mask, move.value = word, mask, value
        while move.node > 0:
            branch = self.diagrams.branch(move.node)
            bits = self.layout.bits + branch.variable
            if bits.word != move.word or bits.mask << bits.shift & ~move.mask:
                break
            move.node = child_for(branch, move.value >> bits.shift & bits.mask)
        return move

    cdef dict needs(self, int32_t node, dict known):
        """By word: a mask, and the bits that it has on every way from a node to a leaf."""
        if node < 0 or node in known:
            return known.get(node, {})
        cdef const Branch* branch = self.diagrams.branch(node)
        cdef const Bits* bits = self.layout.bits + branch.variable
        cdef const int32_t* children = children_of(branch)
        cdef int32_t i, value_index = only_way(self.diagrams, node, bits.size)
        cdef dict common = None
        for i in range(self.diagrams.child_count(node)):
            if children[i] and (i == 0 or children[i] != children[i - 1]):
                below = self.needs(children[i], known)
                common = below if common is None else _shared(common, below)
        common = dict(common or ())
        if value_index >= 0:
            mask, value = common.get(bits.word, (0, 0))
            value &= ~(bits.mask << bits.shift)
            common[bits.word] = mask | bits.mask << bits.shift, value | <word_t> value_index << bits.shift
        known[node] = common
        return common


cdef dict _shared(dict one, dict other):
    cdef word_t mask, bits, other_mask, other_bits
    shared = {}
    for word, (mask, bits) in one.items():
        other_mask, other_bits = other.get(word, (0, 0))
        mask &= other_mask & ~(bits ^ other_bits)
        if mask:
            shared[word] = mask, bits & mask
    return shared


cdef inline int32_t _size_of(const BucketEntry* bucket) noexcept:
    cdef int32_t size = 0
    while bucket[size].node:
        size += 1
    return size
