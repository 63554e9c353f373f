"""The moves of a graph of poses that are not free, each with the first tests of its diagram folded into one mask."""

cimport cython
from libc.stdint cimport int32_t

from planner.containers._types cimport state_id, word_t
from planner.containers._vectors cimport Ints, Vector, Words
from planner.grounding._diagrams cimport EVERY_VALUE, Branch, Diagrams, child_for, children_of, cost_of
from planner.machine._variables cimport Bits, Layout
from planner.successors._poses cimport PoseGraph


@cython.final
cdef class GuardedMoves(Vector):
    """With `has_steps`, a move that its guard decides, and that changes only the pose, is listed apart as a *step*.

    Without `has_masks`, every guard holds, and the whole diagram is left to follow.
    """

    def __cinit__(self, PoseGraph graph, Layout layout, bint has_steps, bint has_masks):
        cdef Words scratch = Words(graph.layout.words)
        cdef GuardedMove move
        cdef state_id pose
        cdef int32_t number
        cdef bint wants_steps
        self.hold(&self.data, sizeof(GuardedMove))
        self.firsts = Ints([0])
        for pose in range(graph.poses.size):
            for wants_steps in (True, False):
                for number in range(graph.first_other.data[pose], graph.first_other.data[pose + 1]):
                    move = GuardedMove(0, 0, 0, graph.other_moves.data[number].node, number, -1, 0)
                    if has_masks:
                        move = _guarded(graph.diagrams, layout, move)
                    if wants_steps != (has_steps and move.node < 0 and graph.is_step(move.node)):
                        continue
                    if wants_steps:
                        move.target = graph.poses.find(graph.after(pose, move.node, scratch.data))
                        move.cost = cost_of(graph.diagrams.leaf(move.node))
                    self.data[self.append()] = move
                self.firsts.push(self.size)


cdef GuardedMove _guarded(Diagrams diagrams, Layout layout, GuardedMove move) noexcept:
    cdef const Bits* bits
    cdef int32_t value_index
    while move.node > 0:
        bits = layout.bits + diagrams.branch(move.node).variable
        if not bits.kept or (move.mask and bits.word != move.word) or move.mask & bits.mask << bits.shift:
            break
        value_index = only_way(diagrams, move.node, bits.size)
        if value_index < 0:
            break
        move.word = bits.word
        move.mask |= bits.mask << bits.shift
        move.value |= <word_t> value_index << bits.shift
        move.node = child_for(diagrams.branch(move.node), value_index)
    return move


cdef int32_t only_way(Diagrams diagrams, int32_t node, int32_t size) noexcept:
    """The one value index for which a branch leads anywhere, or -1."""
    cdef const Branch* branch = diagrams.branch(node)
    cdef int32_t value_index, found = -1
    if branch.value_index != EVERY_VALUE and not children_of(branch)[0]:
        return branch.value_index if branch.value_index < size else -1
    for value_index in range(size):
        if child_for(branch, value_index):
            if found >= 0:
                return -1
            found = value_index
    return found
