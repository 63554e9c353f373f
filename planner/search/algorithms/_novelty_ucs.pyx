"""Uniform-cost search with novelty pruning, and with surcharges that the caller puts on changes of variables."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.search.algorithms._search cimport Search
from planner.containers._queues cimport Heap
from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport INFINITE_COST, cost_t, mix, state_id, word_t
from planner.containers._vectors cimport Ints, Vector, Words
from planner.successors._generator cimport Edge, SuccessorGenerator, edge_at, target_of
from planner.machine._variables cimport Bits, Variables, get_value_index

cdef struct Node:
    cost_t cost  # In whole units, with surcharges.
    uint64_t history  # A hash of the changes to the other variables on the way, side effects aside.
    uint64_t last_change  # A hash of the last move's changes to them, if it changed no feature.
    uint64_t last_rise  # A hash of the features around the last move that raised a counted variable.
    int32_t rises  # How often one has been raised.
    int32_t is_closed

cdef struct Surcharge:  # A negative one forbids the move.
    int32_t variable, on_rise, on_fall, is_counted

cdef cost_t DEAREST_MOVE = 1 << 20
cdef int32_t NO_SURCHARGE = -2


@cython.final
cdef class SurchargeVector(Vector):
    cdef Surcharge* data

    def __cinit__(self):
        self.hold(&self.data, sizeof(Surcharge))


@cython.final
cdef class NoveltyUniformCost(Search):
    """Expands at most `width` states that have the same key, each with a history of its own.

    As in width-based search (Lipovetzky and Geffner 2012, 2017), a state is novel if its `features` have values
    that are new within its partition. The partition is the values of some more variables, and how often the
    counted ones have risen. With `by_last_rise`, it is also where they last did. A move that changes no feature
    makes the state novel by what it changes instead. Keys are hashed: a collision only prunes one state more.
    """

    cdef Variables variables
    cdef Heap queue
    cdef StateRegistry keys, histories
    cdef Words feature_masks, partition_masks
    cdef SurchargeVector surcharges
    cdef Ints side_effect_surcharges
    cdef Ints order  # The states taken from the queue and not pruned, cheapest first.
    cdef int64_t unit, width
    cdef bint by_last_rise
    cdef readonly bint pruned  # Whether a greater width would have let more states in.

    def __init__(
        self,
        SuccessorGenerator successors,
        Variables variables,
        bytes start,
        *,
        features,
        partition,
        side_effects,
        int64_t unit,
        int64_t width,
        bint by_last_rise,
    ):
        """`partition` has a `Surcharge` for each of its variables.

        `side_effects` has an entry for each label: None, or the surcharge for when that move changes some of the
        other variables and none of the partition.
        """
        super().__init__(successors, None, start, sizeof(Node) // 8)
        self.variables, self.unit, self.width, self.by_last_rise = variables, unit, width, by_last_rise
        self.keys = StateRegistry(1, 1, self.meter)
        self.histories = StateRegistry(1, 0, self.meter)
        self.feature_masks = self.masks_of(features)
        self.partition_masks = self.masks_of([surcharge[0] for surcharge in partition])
        self.surcharges = SurchargeVector()
        for variable, on_rise, on_fall, is_counted in partition:
            self.surcharges.data[self.surcharges.append()] = Surcharge(variable, on_rise, on_fall, is_counted)
        self.side_effect_surcharges = Ints([NO_SURCHARGE if entry is None else entry for entry in side_effects])
        self.order, self.queue = Ints(), Heap()
        self.queue.push(0, 0, 0)

    def grow(self, int64_t expansions, most_cost, bint until_goal, int32_t variable, values):
        """Goes on until a bound, a goal state, or one in which `variable` has one of `values`. Gives that, or -1."""
        cdef cost_t bound = INFINITE_COST if most_cost is None else most_cost
        cdef state_id id
        cdef Node node
        cdef Py_ssize_t position
        while self.queue.size:
            if self.queue.data[0].key > bound or self.expanded >= expansions:
                return -1
            id = self.queue.pop().item
            node = self.node(id)[0]
            self.node(id).is_closed = True
            if node.is_closed or not self.admit(self.key(self.state_of(id), &node), node.history):
                continue
            self.order.push(id)
            if until_goal and self.successors.goal.holds(self.state_of(id)):
                self.found = id
                return id
            self.successors.count = 0
            self.expand(id)
            for position in range(self.successors.count):
                self.follow(id, node, edge_at(self.successors, position))
            if values and self.value_in(id, variable) in values:
                return id
        self.exhausted = True
        return -1

    def first_of_each(self, variables, int32_t variable, values):
        """The cheapest state for each valuation of some variables, where `variable` has one of `values` if given."""
        cdef Words masks = self.masks_of(variables)
        cdef StateRegistry met = StateRegistry(1, 0, self.meter)
        cdef list found = []
        cdef uint64_t valuation
        cdef state_id id
        cdef Py_ssize_t position
        cdef bint filters_last = variable in variables  # Then each valuation needs only one look-up.
        for position in range(self.order.size):
            id = self.order.data[position]
            if not (filters_last or values is None or self.value_in(id, variable) in values):
                continue
            valuation = digest(0, self.state_of(id), masks)
            if met.find(&valuation) < 0:
                met.insert(&valuation)
                if not filters_last or values is None or self.value_in(id, variable) in values:
                    found.append(id)
        return found

    def path(self, state_id id, cost_t least_cost=0):
        """The states from the root to one, without those that cost less than `least_cost`."""
        cdef list path = []
        self.require(id)
        while id >= 0 and self.node(id).cost >= least_cost:
            path.append(id)
            id = self.parents.data[id]
        return path[::-1]

    def cost(self, state_id id):
        self.require(id)
        return self.node(id).cost

    def value(self, state_id id, int32_t variable):
        self.require(id)
        return self.value_in(id, variable)

    cdef int follow(self, state_id parent, Node node, Edge* edge) except -1:
        """`node` starts as a copy of the parent's."""
        cdef const word_t* before = self.state_of(parent)
        cdef const word_t* after = target_of(edge)
        cdef word_t changed, others, in_features = 0, in_partition = 0
        cdef uint64_t change = 0
        cdef int32_t side_effect = self.side_effect_surcharges.data[edge.label]
        cdef state_id id, known = self.registry.size
        cdef Py_ssize_t word
        for word in range(self.successors.words):
            changed = before[word] ^ after[word]
            in_features |= changed & self.feature_masks.data[word]
            in_partition |= changed & self.partition_masks.data[word]
            others = changed & ~(self.feature_masks.data[word] | self.partition_masks.data[word])
            if others:
                change += mix(mix(0, word + 1), others)  # Mixing two small numbers at once may give 0.
        if in_partition and not self.charge(&node, before, after):
            return 0
        if not change or in_partition or side_effect == NO_SURCHARGE:
            node.history ^= change
        elif side_effect < 0:
            return 0
        else:
            node.cost += side_effect
        node.last_change = 0 if in_features else change
        node.cost += min((edge.cost + self.unit - 1) // self.unit, DEAREST_MOVE)
        if not self.has_room(self.key(after, &node), node.history):
            return 0
        id = self.register(after, parent)
        if id == known or node.cost < self.node(id).cost:
            self.node(id)[0], self.parents.data[id] = node, parent
            self.queue.push(node.cost, id, id)
        return 0

    cdef bint charge(self, Node* node, const word_t* before, const word_t* after) noexcept:
        """Adds a move's surcharges and counts its rises. False if it is forbidden."""
        cdef const Surcharge* surcharge
        cdef int64_t difference, amount
        cdef Py_ssize_t position
        for position in range(self.surcharges.size):
            surcharge = self.surcharges.data + position
            difference = self.read(after, surcharge.variable) - self.read(before, surcharge.variable)
            amount = surcharge.on_rise if difference > 0 else surcharge.on_fall if difference < 0 else 0
            if amount < 0:
                return False
            node.cost += amount
            if surcharge.is_counted and difference > 0:
                node.rises += 1
                if self.by_last_rise:
                    node.last_rise = digest(digest(0, before, self.feature_masks), after, self.feature_masks)
        return True

    cdef bint has_room(self, uint64_t key, uint64_t history) noexcept:
        cdef state_id entry = self.keys.find(&key)
        if entry < 0:
            return True
        cdef bint is_full = self.keys.record(entry)[0] >= self.width
        history ^= key
        if (is_full and self.pruned) or self.histories.find(&history) >= 0:
            return False
        self.pruned |= is_full
        return not is_full

    cdef int admit(self, uint64_t key, uint64_t history) except -1:
        if not self.has_room(key, history):
            return False
        self.keys.record(self.keys.insert(&key))[0] += 1
        if self.width > 1 or not self.pruned:  # Otherwise no history is ever looked up again.
            history ^= key
            self.histories.insert(&history)
        return True

    cdef uint64_t key(self, const word_t* state, const Node* node) noexcept:
        cdef uint64_t hashed = mix(node.last_rise + node.rises, node.last_change)
        return digest(digest(hashed, state, self.feature_masks), state, self.partition_masks)

    cdef inline int64_t read(self, const word_t* state, int32_t variable) noexcept:
        return self.variables.decode(variable, get_value_index(self.successors.layout.bits + variable, state))

    cdef inline int64_t value_in(self, state_id id, int32_t variable) noexcept:
        return self.read(self.state_of(id), variable)

    cdef inline Node* node(self, state_id id) noexcept:
        return <Node*> self.registry.record(id)

    cdef int require(self, state_id id) except -1:
        if not 0 <= id < self.registry.size:
            raise IndexError(id)
        return 0

    cdef Words masks_of(self, variables):
        cdef Words masks = Words(self.successors.words)
        cdef const Bits* bits
        for variable in variables:
            bits = self.successors.layout.bits + <int32_t> variable
            masks.data[bits.word] |= bits.mask << bits.shift
        return masks


cdef inline uint64_t digest(uint64_t hashed, const word_t* state, Words masks) noexcept:
    cdef Py_ssize_t word
    for word in range(masks.size):
        if masks.data[word]:
            hashed = mix(hashed + 1, state[word] & masks.data[word])
    return hashed
