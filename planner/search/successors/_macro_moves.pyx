"""Macro moves: an edge is one mover's shortest walk, and then one move that changes something lasting."""

cimport cython
from cpython.ref cimport PyObject
from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.containers._types cimport INFINITE_COST, add_costs, copy_state, cost_t, same_state, state_id, word_t
from planner.containers._vectors cimport Ints, Longs
from planner.search.successors._diagram_successors cimport DiagramSuccessors, follow
from planner.search.successors._generator cimport Edge, SuccessorGenerator, add_edge, edge_at, target_of
from planner.search.successors._poses cimport FreeMove, Frontier, Hop, OtherMove, PoseGraph
from planner.grounding._diagrams cimport Branch, Effect, Leaf, apply_leaf, child_for, cost_of, effects_of
from planner.grounding._goal_test cimport GoalTest
from planner.machine._variables cimport Bits, get_value_index


@cython.final
cdef class Walks(DiagramSuccessors):
    """The macro moves of one mover. In a projection, a move that sets a forgotten variable counts as lasting.

    Once `ready` holds, the nearest pose at which `goal` does too is an edge as well. With other movers about,
    `final_values` gives the value index, if any, that each variable never leaves. A step that rests on any other
    value index cannot be put off, so it ends the walk.
    """

    cdef PoseGraph graph
    cdef GoalTest ready
    cdef Ints final_values
    cdef Ints pose_words  # For each word of a pose, the word of a state that it is part of.
    cdef Longs scratch
    cdef word_t* state  # The state being walked from, at the pose being looked at.
    cdef Frontier frontier
    cdef int32_t first_pose  # The item of `frontier` that stands for pose 0.
    cdef state_id pose
    cdef cost_t walked  # The cost of the way to that pose.
    cdef OtherMove* move
    cdef bint must_end
    cdef bint retracing  # Then the three vectors below are filled in.
    cdef Ints last_poses  # By edge.
    cdef Ints came_from, came_by  # By pose.

    def __init__(self, PoseGraph graph, GoalTest goal, GoalTest ready, final_values=None):
        super().__init__(graph.diagrams, goal, graph.meter)
        self.graph, self.ready = graph, ready
        self.final_values = None if final_values is None else Ints(final_values)
        sources = self.layout.sources.tolist()
        self.pose_words = Ints([sources.index(source) for source in graph.layout.sources.tolist()])
        self.scratch = Longs([0] * self.words)
        self.state = <word_t*> self.scratch.data
        self.frontier = graph.frontier if graph.hopping is None else graph.hopping
        self.first_pose = 0 if graph.hopping is None else graph.junctions.size

    cdef int expand(self, const word_t* state) except -1 nogil:
        cdef bint seeking = self.ready is not None and self.ready.holds(state) and not self.goal.holds(state)
        cdef bint hopping = self.frontier is self.graph.hopping
        cdef const FreeMove* move
        cdef int32_t item, i
        copy_state(self.state, state, self.words)
        self.frontier.reset()
        self.frontier.offer(self.first_pose + self.pose_of(state), 0)
        while True:
            item = self.frontier.take()
            if item < 0:
                return self.meter.tick(1 + self.frontier.touched.size)
            self.walked = self.frontier.costs.data[item]
            if hopping and item >= self.first_pose:
                self.hop(item - self.first_pose)
                continue
            self.stand_at(self.graph.junctions.data[item] if hopping else item)
            if seeking and self.goal.holds(self.state):
                self.emit(Edge(self.walked, -1, 0))
                seeking = False
                if self.layout.whole and self.final_values is None:
                    return self.meter.tick(1 + self.frontier.touched.size)  # No other edge leads to a cheaper plan.
            if not hopping:
                for i in range(self.graph.first_free.data[self.pose], self.graph.first_free.data[self.pose + 1]):
                    move = self.graph.free_move(i)
                    self.step(move.target, move.label, add_costs(self.walked, move.cost))
            for i in range(self.graph.first_other.data[self.pose], self.graph.first_other.data[self.pose + 1]):
                self.move = self.graph.other_move(i)
                self.must_end = self.final_values is not None and self.tests_what_may_change(self.move.node)
                follow(self, self.move.node, self.move.label, self.state)

    def single_moves(self):
        return DiagramSuccessors(self.diagrams, self.goal, self.meter)

    cdef inline int hop(self, state_id pose) except -1 nogil:
        cdef const Hop* first = self.graph.hops_from(pose)
        cdef const Hop* hop = first
        cdef const uint64_t* known = <uint64_t*> self.frontier.costs.data  # Unsigned, so that -1 is the most.
        cdef cost_t walked = self.walked
        while hop.target >= 0:
            if <uint64_t> (walked + hop.cost) < known[hop.target]:
                self.frontier.offer(hop.target, add_costs(walked, hop.cost))
            hop += 1
        return self.meter.tick((hop - first) // 32)

    cdef inline int step(self, state_id target, int32_t label, cost_t cost) except -1 nogil:
        if self.frontier.offer(self.first_pose + target, cost) and self.retracing:
            self.came_from.data[target], self.came_by.data[target] = self.pose, label
        return 0

    cdef int take(self, int32_t node, int32_t label, const word_t* state) except -1 nogil:
        cdef const Leaf* leaf = self.diagrams.leaf(node)
        cdef cost_t cost = add_costs(self.walked, cost_of(leaf))
        if self.must_end or self.lasts(leaf):
            apply_leaf(leaf, self.layout.bits, self.emit(Edge(cost, label, node)))
            return 0
        if self.move.leaf != node:
            self.move.leaf, self.move.target = node, self.graph.poses.find(self.graph.after(self.pose, node))
        return self.step(self.move.target, label, cost)

    cdef inline bint lasts(self, const Leaf* leaf) noexcept nogil:
        cdef const Effect* effect
        cdef const Bits* bits
        cdef int32_t i
        for i in range(leaf.count):
            effect = effects_of(leaf) + i
            bits = self.layout.bits + effect.variable
            if not self.graph.layout.bits[effect.variable].kept:
                if not bits.kept or get_value_index(bits, self.state) != effect.value_index:
                    return True
                if self.final_values is not None and self.final_values.data[effect.variable] != effect.value_index:
                    return True
        return False

    cdef bint tests_what_may_change(self, int32_t node) noexcept nogil:
        cdef const Branch* branch
        cdef int32_t value_index
        while node > 0:
            branch = self.diagrams.branch(node)
            value_index = get_value_index(self.layout.bits + branch.variable, self.state)
            if not self.graph.layout.bits[branch.variable].kept and value_index != self.final_values.data[branch.variable]:
                return True
            node = child_for(branch, value_index)
        return False

    cdef inline state_id pose_of(self, const word_t* state) noexcept nogil:
        cdef word_t* pose = <word_t*> self.graph.scratch.data
        cdef int word
        for word in range(self.pose_words.size):
            pose[word] = state[self.pose_words.data[word]] & self.graph.layout.masks.data[word]
        return self.graph.poses.find(pose)

    cdef inline void stand_at(self, state_id pose) noexcept nogil:
        cdef word_t* target
        cdef int word
        self.pose = pose
        for word in range(self.pose_words.size):
            target = self.state + self.pose_words.data[word]
            target[0] = target[0] & ~self.graph.layout.masks.data[word] | self.graph.poses.state(pose)[word]

    cdef inline word_t* emit(self, Edge edge) except NULL nogil:
        if self.retracing:
            self.last_poses.push(self.pose)
        return add_edge(self, self.state, edge)

    cdef list labels(self, const word_t* state, Py_ssize_t position):
        """Walks again, a move at a time, and notes the way."""
        cdef Longs wanted = Longs([0] * self.words)
        cdef bint to_goal = edge_at(self, position).label < 0
        cdef state_id pose = -1, origin = self.pose_of(state)
        cdef cost_t least = INFINITE_COST
        cdef Edge* edge
        cdef list labels = []
        copy_state(<word_t*> wanted.data, target_of(edge_at(self, position)), self.words)
        self.retrace(state)
        for position in range(self.count):
            edge = edge_at(self, position)
            if edge.cost < least and same_state(target_of(edge), <word_t*> wanted.data, self.words):
                least, pose, labels = edge.cost, self.last_poses.data[position], [edge.label] * (edge.label >= 0)
        if to_goal:  # Of several goal poses that are equally near, this walk may have come to another first.
            pose, labels = self.pose_of(<word_t*> wanted.data), []
        if pose < 0:
            raise RuntimeError("a walk of the plan could not be retraced")
        while pose != origin:
            labels.append(self.came_by.data[pose])
            pose = self.came_from.data[pose]
        return labels[::-1]

    cdef int retrace(self, const word_t* state) except -1:
        """Expands a state without hops, and without stopping at the goal."""
        saved = self.frontier, self.first_pose, self.ready
        self.frontier, self.first_pose, self.ready = self.graph.frontier, 0, None
        self.count, self.retracing = 0, True
        self.last_poses, self.came_from, self.came_by = Ints(), Ints(), Ints()
        self.came_from.resize(self.graph.poses.size)
        self.came_by.resize(self.graph.poses.size)
        try:
            return self.expand(state)
        finally:
            self.frontier, self.first_pose, self.ready = saved
            self.retracing = False


@cython.final
cdef class InterleavedWalks(SuccessorGenerator):
    """The macro moves of several movers, none of which looks at another's pose."""

    cdef tuple movers
    cdef Longs pointers  # To the same, for use without the GIL.
    cdef Ints ends  # By mover, where its edges end, in the last expansion.

    def __init__(self, movers, GoalTest goal):
        self.movers = tuple(movers)
        super().__init__(goal, (<Walks> self.movers[0]).meter)
        self.pointers = Longs([<int64_t> <size_t> <PyObject*> mover for mover in self.movers])
        self.ends = Ints([0] * len(self.movers))

    cdef int expand(self, const word_t* state) except -1 nogil:
        cdef Py_ssize_t mover
        for mover in range(self.pointers.size):
            self.add_edges_of(<Walks> <PyObject*> <size_t> self.pointers.data[mover], state)
            self.ends.data[mover] = self.count
        return 0

    def single_moves(self):
        return self.movers[0].single_moves()

    cdef int add_edges_of(self, Walks mover, const word_t* state) except -1 nogil:
        cdef Py_ssize_t position
        mover.count = 0
        mover.expand(state)
        for position in range(mover.count):
            add_edge(self, target_of(edge_at(mover, position)), edge_at(mover, position)[0])
        return 0

    cdef list labels(self, const word_t* state, Py_ssize_t position):
        cdef Py_ssize_t mover = 0
        while self.ends.data[mover] <= position:
            mover += 1
        return (<Walks> self.movers[mover]).labels(state, position - (self.ends.data[mover - 1] if mover else 0))
