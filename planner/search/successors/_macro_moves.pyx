"""The state space whose edges are whole walks."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.search.containers._vectors cimport INFINITE_COST, Ints, Longs, add_costs
from planner.search.translate._diagrams cimport Choice, Effect, Leaf, cost_of, effects_of
from planner.search.translate._goal cimport Goal
from planner.search.successors._poses cimport Frontier, Part, Poses
from planner.search.successors._generator cimport Edge, DiagramSuccessors, add_edge, apply, edge_at, follow, target_of
from planner.search.containers._registry cimport copy, same
from planner.search.translate._variables cimport Bits, get, put


@cython.final
cdef class MacroMoves(DiagramSuccessors):
    """An edge is a shortest walk through poses, then one move that changes a lasting variable.

    A walk that ends in the goal is an edge too. Every plan is a chain of such walks, and making each one
    shortest changes nothing else, so no best plan is lost. In a projection, a move that sets a forgotten
    variable counts as a change.
    """

    cdef Poses poses
    cdef Goal lasting_goal
    cdef bint can_win  # Whether walking alone can turn a state into a goal.
    cdef Longs scratch
    cdef uint64_t* state  # The state being walked from, at the pose being looked at.
    cdef int32_t pose
    cdef int64_t walked  # The cost of the way to that pose.
    cdef Frontier frontier
    cdef int32_t first_pose  # The item of `frontier` that stands for pose 0.
    cdef Ints origins  # While spelling: by edge, the pose of its last move.

    def __init__(self, Poses poses, Goal goal):
        super().__init__(poses.diagrams, goal, poses.meter)
        self.poses = poses
        lasting = {v: codes for v, codes in goal.facts.items() if v and not poses.parts[<int32_t> v].stride}
        self.lasting_goal = Goal(self.layout, lasting, None)
        self.can_win = goal.rest is not None or len(lasting) < len(goal.facts)
        self.scratch = Longs()
        self.scratch.resize(self.words)
        self.state = <uint64_t*> self.scratch.data

    cdef int expand(self, const uint64_t* state) except -1:
        cdef Poses poses = self.poses
        cdef bint hopping = poses.stops is not None and self.origins is None
        cdef bint seeking = self.can_win and self.lasting_goal.holds(state) and not self.goal.holds(state)
        cdef Frontier frontier = poses.between if hopping else poses.frontier
        cdef const Choice* choice
        cdef int32_t item, pose, moves
        cdef int64_t cost
        self.frontier, self.first_pose = frontier, poses.stops.size if hopping else 0
        copy(self.state, state, self.words)
        frontier.reset()
        frontier.offer(self.first_pose + self.pose_of(state), 0)
        while True:
            item = frontier.take()
            if item < 0:
                return 0
            cost = frontier.costs.data[item]
            if hopping and item >= self.first_pose:
                self.hop(item - self.first_pose, cost)
                continue
            pose = poses.stops.data[item] if hopping else item
            choice = self.diagrams.menu(self.stand(pose))
            if seeking and self.goal.holds(self.state):
                self.emit(Edge(cost, -1, 0), pose)
                seeking = False
                if self.layout.whole:
                    return 0  # Any walk that goes on from here costs more than this plan.
            self.pose, self.walked, moves = pose, cost, 0
            while choice.node:
                if not hopping or not poses.is_free(poses.settle(choice.node, pose)):
                    follow(self, choice.node, choice.label, self.state)
                choice += 1
                moves += 1
            self.meter.tick(1 + moves // 8)

    cdef int hop(self, int32_t pose, int64_t cost) except -1:
        cdef Py_ssize_t position = self.poses.hops_from(pose)
        cdef const int64_t* hop = self.poses.hops.data + position
        cdef const uint64_t* known = <uint64_t*> self.frontier.costs.data  # Unsigned, so that -1 is the most.
        while hop[0] >= 0:
            if <uint64_t> (cost + hop[1]) < known[hop[0]]:
                self.frontier.offer(hop[0], add_costs(cost, hop[1]))
            hop += 2
        return self.meter.tick((hop - self.poses.hops.data - position) // 64)

    cdef inline int32_t pose_of(self, const uint64_t* state) noexcept:
        cdef int32_t i, variable, pose = get(self.layout.bits, state) * self.poses.per_cell
        for i in range(self.poses.variables.size):
            variable = self.poses.variables.data[i]
            pose += get(self.layout.bits + variable, state) * self.poses.parts[variable].stride
        return pose

    cdef inline int32_t stand(self, int32_t pose) noexcept:
        """Puts `state` at a pose, and returns its cell."""
        cdef int32_t i, cell = pose
        cdef const Part* part
        if self.poses.per_cell > 1:
            cell = pose // self.poses.per_cell
            for i in range(self.poses.variables.size):
                part = self.poses.parts + self.poses.variables.data[i]
                put(self.layout.bits + self.poses.variables.data[i], self.state, pose // part.stride % part.size)
        put(self.layout.bits, self.state, cell)
        return cell

    cdef int take(self, int32_t node, int32_t label, const uint64_t* state) except -1:
        cdef const Leaf* leaf = self.diagrams.leaf(node)
        cdef int64_t cost = add_costs(self.walked, cost_of(leaf))
        if self.lasts(leaf):
            apply(leaf, self.layout.bits, self.emit(Edge(cost, label, node), self.pose))
            return 0
        cdef int32_t moved = self.poses.after(self.pose, leaf)
        if self.frontier.offer(self.first_pose + moved, cost) and self.origins is not None:
            self.poses.came_from.data[moved], self.poses.came_by.data[moved] = self.pose, label
        return 0

    cdef inline bint lasts(self, const Leaf* leaf) noexcept:
        cdef const Effect* effects = effects_of(leaf)
        cdef const Bits* bits
        cdef int32_t i
        for i in range(leaf.count):
            bits = self.layout.bits + effects[i].variable
            if not self.poses.parts[effects[i].variable].stride:
                if not bits.kept or get(bits, self.state) != effects[i].code:
                    return True
        return False

    cdef inline uint64_t* emit(self, Edge edge, int32_t pose) except NULL:
        if self.origins is not None:
            self.origins.push(pose)
        return add_edge(self, self.state, edge)

    cdef list spell(self, const uint64_t* state, const uint64_t* successor):
        """Walks again, a move at a time, and notes the way."""
        cdef int32_t pose = -1, origin = self.pose_of(state)
        cdef int64_t least = INFINITE_COST
        cdef list labels = []
        cdef Edge* edge
        cdef Py_ssize_t i
        self.count, self.origins = 0, Ints()
        try:
            self.expand(state)
            for i in range(self.count):
                edge = edge_at(self, i)
                # Of several goal poses that are equally near, this walk may come to another one first.
                if edge.cost < least and (
                    same(target_of(edge), successor, self.words) or (edge.label < 0 and self.goal.holds(successor))
                ):
                    least, pose, labels = edge.cost, self.origins.data[i], [edge.label] * (edge.label >= 0)
        finally:
            self.origins = None
        if pose < 0:
            raise RuntimeError("a walk of the plan could not be retraced")
        while pose != origin:
            labels.append(self.poses.came_by.data[pose])
            pose = self.poses.came_from.data[pose]
        labels.reverse()
        return labels
