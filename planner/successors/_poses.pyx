"""The graph that one mover walks on.

Its *pose* is its cell, with such variables as a heading that change as it walks. A move is *free* if it neither
tests nor changes any other variable, so that it is the same in every state. A *junction* is a pose with a move
that is not free, and a *hop* is a shortest walk to one by free moves.
"""

cimport cython
from libc.stdint cimport int32_t

from planner.containers._graph cimport Dijkstra, Graph
from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport INFINITE_COST, copy_state, state_id, word_t, words_of
from planner.containers._vectors cimport Ints, Vector, Words, filled_ints, filled_longs
from planner.control._meter cimport Meter
from planner.grounding._diagrams cimport (
    Branch, BucketEntry, Diagrams, Leaf, apply_leaf, child_for, children_of, cost_of, effects_of
)
from planner.grounding._goal_test cimport GoalTest
from planner.machine._variables cimport Bits, Layout, get_value_index


@cython.final
cdef class Moves(Vector):
    def __cinit__(self):
        self.hold(&self.data, sizeof(BucketEntry))


@cython.final
cdef class Hops(Vector):
    def __cinit__(self):
        self.hold(&self.data, sizeof(Hop))


@cython.final
cdef class PoseGraph:
    """Has the poses that the moves of some `anchors`, given by their numbers, can lead to from the start."""

    def __init__(self, Diagrams diagrams, anchors, Layout layout, bytes start, Meter meter):
        cdef Ints numbers = Ints(anchors)
        cdef Words scratch = Words(layout.words)
        cdef state_id pose = 0
        cdef Py_ssize_t i
        self.diagrams, self.layout, self.poses = diagrams, layout, StateRegistry(layout.words, 0, meter)
        self.free_moves, self.labels, self.other_moves, self.first_other = Graph(0), Ints(), Moves(), Ints([0])
        layout.project(words_of(start), scratch.data)
        self.poses.insert(scratch.data)
        with nogil:
            while pose < self.poses.size:
                self.free_moves.add_node(pose)
                for i in range(numbers.size):
                    self.add_moves(pose, numbers.data[i], scratch.data, meter)
                self.first_other.push(self.other_moves.size)
                pose += 1

    @property
    def size(self):
        return self.poses.size

    cdef int add_moves(self, state_id pose, int32_t anchor, word_t* scratch, Meter meter) except -1 nogil:
        cdef const Bits* bits = self.layout.bits + self.diagrams.anchor_table.data[anchor].variable
        cdef const BucketEntry* move = self.diagrams.bucket(anchor, get_value_index(bits, self.poses.state(pose)))
        cdef int32_t node
        cdef state_id target
        while move.node:
            meter.tick(1)
            node = self.decided(pose, move.node)
            if node < 0 and self.is_step(node):
                target = self.poses.insert(self.after(pose, node, scratch))
                self.steps += target != pose
                self.free_moves.add(pose, target, cost_of(self.diagrams.leaf(node)))
                self.labels.push(move.label)
            elif node:
                self.other_moves.data[self.other_moves.append()] = BucketEntry(move.label, node)
                self.steps += self.explore(pose, node, scratch, meter)
            move += 1
        return 0

    cdef int explore(self, state_id pose, int32_t node, word_t* scratch, Meter meter) except -1 nogil:
        """Adds the poses that a diagram may lead to. True if it may lead to another and change nothing else."""
        cdef const int32_t* children
        cdef int32_t i
        cdef bint steps = False
        node = self.decided(pose, node)
        meter.tick(1)
        if node <= 0:
            return node and self.poses.insert(self.after(pose, node, scratch)) != pose and self.is_step(node)
        children = children_of(self.diagrams.branch(node))
        for i in range(self.diagrams.child_count(node)):
            if children[i] and (i == 0 or children[i] != children[i - 1]):
                steps |= self.explore(pose, children[i], scratch, meter)
        return steps

    cdef int32_t decided(self, state_id pose, int32_t node) noexcept nogil:
        """Follows a diagram for as long as the pose alone decides."""
        cdef const Branch* branch
        while node > 0:
            branch = self.diagrams.branch(node)
            if not self.layout.bits[branch.variable].kept:
                break
            node = child_for(branch, get_value_index(self.layout.bits + branch.variable, self.poses.state(pose)))
        return node

    cdef bint is_step(self, int32_t node) noexcept nogil:
        """Whether a leaf sets nothing but the pose."""
        cdef const Leaf* leaf = self.diagrams.leaf(node)
        cdef int32_t i
        for i in range(leaf.count):
            if not self.layout.bits[effects_of(leaf)[i].variable].kept:
                return False
        return True

    cdef const word_t* after(self, state_id pose, int32_t node, word_t* scratch) noexcept nogil:
        copy_state(scratch, self.poses.state(pose), self.layout.words)
        apply_leaf(self.diagrams.leaf(node), self.layout.bits, scratch)
        return scratch

    def contract(self, GoalTest goal, int32_t most):
        """Completes the graph with its junctions, unless there are over `most`. Returns their number, or None.

        A walk must notice the goal, so the poses that pass that test, if there is one, are junctions too.
        """
        cdef Ints junctions = Ints(), junction_of = filled_ints(self.poses.size, -1)
        cdef state_id pose
        for pose in range(self.poses.size):
            if self.first_other.data[pose] < self.first_other.data[pose + 1] or (
                goal is not None and goal.facts_hold(self.poses.state(pose))
            ):
                if junctions.size == most:
                    return None
                junction_of.data[pose] = junctions.size
                junctions.push(pose)
        self.junctions, self.junction_of = junctions, junction_of
        return junctions.size


@cython.final
cdef class Walker:
    """The scratch space and the caches for walking on a graph. The generators of one thread may share it."""

    def __init__(self, PoseGraph graph, Meter meter):
        cdef Py_ssize_t poses = graph.poses.size
        self.graph, self.meter, self.pose = graph, meter, Words(graph.layout.words)
        self.stepping = Dijkstra(poses, graph.diagrams.least_cost, graph.diagrams.most_cost, True)
        self.last_leaves = filled_ints(graph.other_moves.size, 0)
        self.last_targets = filled_ints(graph.other_moves.size, -1)
        if graph.junctions is not None:
            self.hopping = Dijkstra(graph.junctions.size + poses, 0, INFINITE_COST, True)
            self.hops, self.first_hop = Hops(), filled_longs(poses, -1)

    cdef const Hop* hops_from(self, state_id origin) except NULL nogil:
        cdef Py_ssize_t first = self.hops.size, i
        cdef int32_t pose, junction
        if self.first_hop.data[origin] < 0:
            self.stepping.reset()
            self.stepping.relax(origin, 0)
            self.stepping.run(self.graph.free_moves, self.meter)
            for i in range(self.stepping.reached.size):
                pose = self.stepping.reached.data[i]
                junction = self.graph.junction_of.data[pose]
                if junction >= 0:
                    self.hops.data[self.hops.append()] = Hop(self.stepping.costs.data[pose], junction)
            self.hops.data[self.hops.append()] = Hop(0, -1)
            self.first_hop.data[origin] = first
        return self.hops.data + self.first_hop.data[origin]
