"""The graph that one mover walks on.

Its *pose* is its cell, with such variables as a heading that change as it walks. A move is *free* if it neither
tests nor changes any other variable, so that it is the same in every state. A *junction* is a pose with a move
that is not free.
"""

cimport cython
from libc.stdint cimport int32_t

from planner.control._meter cimport Meter
from planner.containers._queues cimport Heap
from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport add_costs, copy_state, cost_t, state_id, word_t, words_of
from planner.containers._vectors cimport Ints, Longs
from planner.grounding._diagrams cimport (
    Branch, BucketEntry, Diagrams, Leaf, apply_leaf, child_for, children_of, cost_of, effects_of
)
from planner.grounding._goal_test cimport GoalTest
from planner.machine._variables cimport Layout, get_value_index


@cython.final
cdef class Frontier:
    """The open list of one shortest-path search after another. With equal costs it is a plain queue."""

    def __init__(self, Py_ssize_t size, bint in_order):
        self.costs, self.touched, self.heap = Longs(), Ints(), Heap()
        self.costs.fill(size, -1)
        self.in_order = in_order

    cdef int reset(self) except -1 nogil:
        cdef Py_ssize_t i
        for i in range(self.touched.size):
            self.costs.data[self.touched.data[i]] = -1
        self.touched.resize(0)
        self.head = 0
        return self.heap.clear()


@cython.final
cdef class PoseGraph:
    """Has the poses that the moves of some `anchors`, given by their numbers, can lead to from the start."""

    def __init__(self, Diagrams diagrams, anchors, Layout layout, bytes start, Meter meter):
        cdef Ints numbers = Ints(anchors)
        cdef state_id pose = 0
        cdef Py_ssize_t i
        self.diagrams, self.layout, self.meter = diagrams, layout, meter
        self.poses, self.scratch = StateRegistry(layout.words, 0, meter), Longs([0] * layout.words)
        self.free_memory, self.other_memory = Longs(), Ints()
        self.first_free, self.first_other = Ints([0]), Ints([0])
        layout.project(words_of(start), <word_t*> self.scratch.data)
        self.poses.insert(<word_t*> self.scratch.data)
        with nogil:
            while pose < self.poses.size:
                for i in range(numbers.size):
                    self.add_moves(pose, numbers.data[i])
                self.first_free.push(self.free_memory.size * 8 // sizeof(FreeMove))
                self.first_other.push(self.other_memory.size * 4 // sizeof(OtherMove))
                pose += 1
        self.frontier = Frontier(self.poses.size, diagrams.least_cost == diagrams.most_cost)

    @property
    def size(self):
        return self.poses.size

    cdef int add_moves(self, state_id pose, int32_t anchor) except -1 nogil:
        cdef int32_t value_index = get_value_index(self.layout.bits + self.diagrams.anchor(anchor).variable, self.poses.state(pose))
        cdef const BucketEntry* choice = self.diagrams.bucket(anchor, value_index)
        cdef int32_t node
        cdef FreeMove move
        cdef OtherMove* other
        while choice.node:
            self.meter.tick(1)
            node = self.decided(pose, choice.node)
            if node < 0 and self.is_step(node):
                move.cost, move.label = cost_of(self.diagrams.leaf(node)), choice.label
                move.target = self.poses.insert(self.after(pose, node))
                self.steps += move.target != pose
                self.free_memory.resize(self.free_memory.size + sizeof(FreeMove) // 8)
                (<FreeMove*> (self.free_memory.data + self.free_memory.size) - 1)[0] = move
            elif node:
                self.other_memory.resize(self.other_memory.size + sizeof(OtherMove) // 4)
                other = <OtherMove*> (self.other_memory.data + self.other_memory.size) - 1
                other[0] = OtherMove(choice.label, node, 0, 0)
                self.steps += self.explore(pose, node)
            choice += 1
        return 0

    cdef int explore(self, state_id pose, int32_t node) except -1 nogil:
        """Adds the poses that a diagram may lead to. True if it may lead to another and change nothing else."""
        cdef const int32_t* children
        cdef int32_t i
        cdef bint steps = False
        node = self.decided(pose, node)
        self.meter.tick(1)
        if node <= 0:
            return node and self.poses.insert(self.after(pose, node)) != pose and self.is_step(node)
        children = children_of(self.diagrams.branch(node))
        for i in range(self.diagrams.child_count(node)):
            if children[i] and (i == 0 or children[i] != children[i - 1]):
                steps |= self.explore(pose, children[i])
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

    cdef const word_t* after(self, state_id pose, int32_t node) noexcept nogil:
        copy_state(<word_t*> self.scratch.data, self.poses.state(pose), self.layout.words)
        apply_leaf(self.diagrams.leaf(node), self.layout.bits, <word_t*> self.scratch.data)
        return <word_t*> self.scratch.data

    def contract(self, GoalTest goal, int32_t most):
        """Lets walks hop from junction to junction, unless there are over `most`. Returns their number, or None.

        A walk must notice the goal, so the poses that pass that test, if there is one, are junctions too.
        """
        cdef Ints junctions = Ints(), junction_of = Ints()
        cdef state_id pose
        junction_of.fill(self.poses.size, -1)
        for pose in range(self.poses.size):
            if self.first_other.data[pose] < self.first_other.data[pose + 1] or (
                goal is not None and goal.facts_hold(self.poses.state(pose))
            ):
                if junctions.size == most:
                    return None
                junction_of.data[pose] = junctions.size
                junctions.push(pose)
        self.junctions, self.junction_of, self.first_hop, self.hop_memory = junctions, junction_of, Longs(), Longs()
        self.first_hop.fill(self.poses.size, -1)
        self.hopping = Frontier(junctions.size + self.poses.size, False)
        return junctions.size

    cdef const Hop* hops_from(self, state_id origin) except NULL nogil:
        """The junctions that free moves lead to, each at its least cost."""
        cdef Py_ssize_t first = self.hop_memory.size
        cdef const FreeMove* move
        cdef state_id pose
        cdef cost_t cost
        cdef int32_t i
        if self.first_hop.data[origin] < 0:
            self.frontier.reset()
            self.frontier.offer(origin, 0)
            pose = self.frontier.take()
            while pose >= 0:
                cost = self.frontier.costs.data[pose]
                if self.junction_of.data[pose] >= 0:
                    _add_hop(self.hop_memory, Hop(cost, self.junction_of.data[pose], 0))
                for i in range(self.first_free.data[pose], self.first_free.data[pose + 1]):
                    move = self.free_move(i)
                    self.frontier.offer(move.target, add_costs(cost, move.cost))
                pose = self.frontier.take()
            _add_hop(self.hop_memory, Hop(0, -1, 0))
            self.first_hop.data[origin] = first
            self.meter.tick(self.frontier.touched.size // 2)
        return <const Hop*> (self.hop_memory.data + self.first_hop.data[origin])


cdef inline int _add_hop(Longs memory, Hop hop) except -1 nogil:
    memory.resize(memory.size + sizeof(Hop) // 8)
    (<Hop*> (memory.data + memory.size) - 1)[0] = hop
    return 0
