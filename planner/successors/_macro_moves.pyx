"""Macro moves: an edge is one mover's shortest walk, and then one move that changes something lasting."""

cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._graph cimport Arc, Dijkstra
from planner.containers._types cimport INFINITE_COST, add_costs, copy_state, cost_t, same_state, state_id, word_t
from planner.containers._vectors cimport Ints, Objects, Words, filled_ints
from planner.grounding._diagrams cimport Branch, BucketEntry, Effect, Leaf, apply_leaf, child_for, cost_of, effects_of
from planner.grounding._goal_test cimport GoalTest
from planner.machine._variables cimport Bits, get_value_index
from planner.successors._diagram_successors cimport DiagramSuccessors, follow
from planner.successors._generator cimport Edge, SuccessorGenerator, add_edge, edge_at, target_of
from planner.successors._guards cimport GuardedMove, GuardedMoves, guard_holds
from planner.successors._poses cimport Hop, PoseGraph, Walker

cdef enum:
    TO_GOAL = -1  # The label of an edge that is only a walk.


@cython.final
cdef class Walks(DiagramSuccessors):
    """The macro moves of one mover. In a projection, a move that sets a forgotten variable counts as lasting.

    Once `ready` holds, the nearest pose at which `goal` does too is an edge as well. With other movers about,
    `final_values` gives the value, if any, that each variable never leaves. A step that rests on any other
    value cannot be put off, so it ends the walk.
    """

    cdef PoseGraph graph
    cdef GuardedMoves guarded
    cdef bint has_masks
    cdef Walker walker
    cdef GoalTest ready
    cdef Ints final_values
    cdef Ints pose_words  # For each word of a pose, the word of a state that it is part of.
    cdef Words state  # The state being walked from, at the pose being looked at.
    cdef Dijkstra search
    cdef int32_t first_pose  # The node of `search` that stands for pose 0.
    cdef state_id pose
    cdef cost_t walked  # The cost of the way to that pose.
    cdef int32_t move  # The one of `graph.other_moves` that is being followed.
    cdef bint must_end
    cdef cost_t longest  # No walk that costs more is taken.
    cdef bint retracing  # Then the three vectors below are filled in.
    cdef Ints last_poses  # By edge.
    cdef Ints came_from, came_by  # By pose.

    def __init__(self, Walker walker, GoalTest goal, GoalTest ready, final_values=None, *, bint has_masks):
        super().__init__(walker.graph.diagrams, goal, walker.meter)
        self.graph, self.walker, self.ready, self.state = walker.graph, walker, ready, Words(self.words)
        self.final_values = None if final_values is None else Ints(final_values)
        self.has_masks, self.longest = has_masks, INFINITE_COST
        self.guarded = GuardedMoves(self.graph, self.layout, final_values is None, has_masks)
        sources = self.layout.sources.tolist()
        self.pose_words = Ints([sources.index(source) for source in self.graph.layout.sources.tolist()])
        self.search = walker.stepping if walker.hopping is None else walker.hopping
        self.first_pose = 0 if walker.hopping is None else self.graph.junctions.size

    def fork(self, meter):
        ready, final_values = self.ready and self.ready.fork(meter), self.final_values and self.final_values.tolist()
        return Walks(Walker(self.graph, meter), self.goal.fork(meter), ready, final_values, has_masks=self.has_masks)

    def single_moves(self):
        return DiagramSuccessors(self.diagrams, self.goal, self.meter)

    cdef int expand(self, const word_t* state) except -1 nogil:
        cdef bint seeking = self.ready is not None and self.ready.holds(state) and not self.goal.holds(state)
        cdef bint hopping = self.search is self.walker.hopping
        cdef int32_t node
        copy_state(self.state.data, state, self.words)
        self.search.reset()
        self.search.relax(self.first_pose + self.pose_of(state), 0)
        while True:
            node = self.search.take()
            if node < 0 or self.search.costs.data[node] > self.longest:
                break
            self.walked = self.search.costs.data[node]
            if hopping and node >= self.first_pose:
                self.hop(node - self.first_pose)
                continue
            self.stand_at(self.graph.junctions.data[node] if hopping else node)
            if seeking and self.goal.holds(self.state.data):
                self.emit(Edge(self.walked, TO_GOAL, 0))
                seeking = False
                if self.layout.whole and self.final_values is None:
                    break  # No longer walk leads to a cheaper plan.
            if not hopping:
                self.take_free_moves()
            self.take_other_moves()
        return self.meter.tick(1 + self.search.reached.size)

    cdef inline int take_free_moves(self) except -1 nogil:
        cdef int32_t number = self.graph.free_moves.first.data[self.pose]
        cdef const Arc* arc
        while number >= 0:
            arc = self.graph.free_moves.data + number
            self.step(arc.target, self.graph.labels.data + number, add_costs(self.walked, arc.cost))
            number = arc.next
        return 0

    cdef inline int take_other_moves(self) except -1 nogil:
        cdef const int32_t* firsts = self.guarded.firsts.data + 2 * self.pose
        cdef const GuardedMove* guarded = self.guarded.data + firsts[0]
        cdef const GuardedMove* steps_end = self.guarded.data + firsts[1]
        cdef const GuardedMove* end = self.guarded.data + firsts[2]
        cdef const word_t* state = self.state.data
        cdef const BucketEntry* move
        while guarded < steps_end:
            if guard_holds(guarded, state):
                move = self.graph.other_moves.data + guarded.number
                self.step(guarded.target, &move.label, add_costs(self.walked, guarded.cost))
            guarded += 1
        while guarded < end:
            if guard_holds(guarded, state):
                self.move, move = guarded.number, self.graph.other_moves.data + guarded.number
                self.must_end = self.final_values is not None and self.tests_what_may_change(move.node)
                follow(self, guarded.node, move.label, state)
            guarded += 1
        return 0

    cdef inline int hop(self, state_id pose) except -1 nogil:
        cdef int64_t began = self.meter.work
        cdef const Hop* first = self.walker.hops_from(pose)
        cdef const Hop* hop = first
        cdef const cost_t* known = self.search.costs.data
        cdef cost_t walked = self.walked
        if self.layout.whole:  # A search's budget must not depend on whether a builder has filled the cache.
            self.meter.waive(self.meter.work - began)
        while hop.junction >= 0:
            if walked + hop.cost < known[hop.junction]:
                self.search.relax(hop.junction, add_costs(walked, hop.cost))
            hop += 1
        return self.meter.tick((hop - first) // 32)

    cdef inline int step(self, state_id target, const int32_t* label, cost_t cost) except -1 nogil:
        if self.search.relax(self.first_pose + target, cost) and self.retracing:
            self.came_from.data[target], self.came_by.data[target] = self.pose, label[0]
        return 0

    cdef int take(self, int32_t node, int32_t label, const word_t* state) except -1 nogil:
        cdef const Leaf* leaf = self.diagrams.leaf(node)
        cdef cost_t cost = add_costs(self.walked, cost_of(leaf))
        cdef state_id* target = self.walker.last_targets.data + self.move
        if self.must_end or self.lasts(leaf):
            apply_leaf(leaf, self.layout.bits, self.emit(Edge(cost, label, node)))
            return 0
        if self.walker.last_leaves.data[self.move] != node:
            self.walker.last_leaves.data[self.move] = node
            target[0] = self.graph.poses.find(self.graph.after(self.pose, node, self.walker.pose.data))
        return self.step(target[0], &label, cost)

    cdef inline bint lasts(self, const Leaf* leaf) noexcept nogil:
        cdef const Effect* effect
        cdef const Bits* bits
        cdef int32_t i
        for i in range(leaf.count):
            effect = effects_of(leaf) + i
            bits = self.layout.bits + effect.variable
            if not self.graph.layout.bits[effect.variable].kept:
                if not bits.kept or get_value_index(bits, self.state.data) != effect.value_index:
                    return True
                if self.final_values is not None and self.final_values.data[effect.variable] != effect.value_index:
                    return True
        return False

    cdef bint tests_what_may_change(self, int32_t node) noexcept nogil:
        cdef const Branch* branch
        cdef int32_t held
        while node > 0:
            branch = self.diagrams.branch(node)
            held = get_value_index(self.layout.bits + branch.variable, self.state.data)
            if not self.graph.layout.bits[branch.variable].kept and held != self.final_values.data[branch.variable]:
                return True
            node = child_for(branch, held)
        return False

    cdef inline state_id pose_of(self, const word_t* state) noexcept nogil:
        cdef word_t* pose = self.walker.pose.data
        cdef int word
        for word in range(self.pose_words.size):
            pose[word] = state[self.pose_words.data[word]] & self.graph.layout.masks.data[word]
        return self.graph.poses.find(pose)

    cdef inline void stand_at(self, state_id pose) noexcept nogil:
        cdef word_t* target
        cdef int word
        self.pose = pose
        for word in range(self.pose_words.size):
            target = self.state.data + self.pose_words.data[word]
            target[0] = target[0] & ~self.graph.layout.masks.data[word] | self.graph.poses.state(pose)[word]

    cdef inline word_t* emit(self, Edge edge) except NULL nogil:
        if self.retracing:
            self.last_poses.push(self.pose)
        return add_edge(self, self.state.data, edge)

    cdef list labels(self, const word_t* state, Py_ssize_t position):
        """Walks again, a move at a time, and notes the way."""
        cdef Words wanted = Words(self.words)
        cdef bint to_goal = edge_at(self, position).label == TO_GOAL
        cdef state_id pose = -1, origin = self.pose_of(state)
        cdef cost_t least = INFINITE_COST
        cdef Edge* edge
        cdef list labels = []
        copy_state(wanted.data, target_of(edge_at(self, position)), self.words)
        self.retrace(state, edge_at(self, position).cost)
        for position in range(self.count):
            edge = edge_at(self, position)
            if edge.cost < least and same_state(target_of(edge), wanted.data, self.words):
                least, pose, labels = edge.cost, self.last_poses.data[position], [edge.label]
        if to_goal:
            pose, labels = self.pose_of(wanted.data), []
        if pose < 0:
            raise RuntimeError("a walk of the plan could not be retraced")
        while pose != origin:
            labels.append(self.came_by.data[pose])
            pose = self.came_from.data[pose]
        return labels[::-1]

    cdef int retrace(self, const word_t* state, cost_t longest) except -1:
        """Expands a state as far as some cost, without hops, and without stopping at the goal."""
        saved = self.search, self.first_pose, self.ready
        self.search, self.first_pose, self.ready = self.walker.stepping, 0, None
        self.count, self.retracing, self.longest = 0, True, longest
        self.last_poses, self.came_from, self.came_by = Ints(), Ints(), Ints()
        self.came_from.resize(self.graph.poses.size)
        self.came_by.resize(self.graph.poses.size)
        try:
            return self.expand(state)
        finally:
            self.search, self.first_pose, self.ready = saved
            self.retracing, self.longest = False, INFINITE_COST


@cython.final
cdef class InterleavedWalks(SuccessorGenerator):
    """The macro moves of several movers, none of which looks at another's pose."""

    cdef Objects movers
    cdef Ints ends  # By mover, where its edges end, in the last expansion.

    def __init__(self, movers, GoalTest goal):
        super().__init__(goal.layout, goal, movers[0].meter)
        self.movers, self.ends = Objects(movers), filled_ints(len(movers), 0)

    def fork(self, meter):
        return InterleavedWalks([mover.fork(meter) for mover in self.movers.owned], self.goal.fork(meter))

    def single_moves(self):
        return self.movers.owned[0].single_moves()

    cdef int expand(self, const word_t* state) except -1 nogil:
        cdef Py_ssize_t mover
        for mover in range(self.movers.size):
            self.add_edges_of(<Walks> self.movers.data[mover], state)
            self.ends.data[mover] = self.count
        return 0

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
        return (<Walks> self.movers.data[mover]).labels(state, position - (self.ends.data[mover - 1] if mover else 0))
