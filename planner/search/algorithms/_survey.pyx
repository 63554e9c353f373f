"""What an agent can get to, cheapest first, without telling apart all the ways in which cells can change."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from planner.search.algorithms._search cimport Search
from planner.search.containers._queues cimport Heap
from planner.search.containers._registry cimport StateRegistry
from planner.search.containers._types cimport INFINITE_COST, mix
from planner.search.containers._vectors cimport Ints, Longs
from planner.search.successors._generator cimport Edge, SuccessorGenerator, edge_at, target_of
from planner.search.translate._variables cimport Bits, Variables, get_code

cdef struct Notes:
    int64_t cost  # In whole units, tolls included.
    uint64_t history  # A hash of the changes made to cells on the way, wasteful ones aside.
    uint64_t fresh  # A hash of the last move's changes, if it left the agent on its cell.
    uint64_t source  # A hash of the step on which a tallied variable last rose, if the survey is `fine`.
    int32_t gains  # How often one has risen. -1 once the state has left the queue.
    int32_t purchase  # The state after the last move whose toll was `dear`.

cdef struct Toll:
    int32_t variable, rise, fall, tallied

cdef int64_t DEAREST_MOVE = 1 << 20


@cython.final
cdef class Survey(Search):
    """Uniform-cost search that expands at most `width` states of each outline, each with a history of its own.

    A state's outline is its pose, what it carries and its `gains`. A state that has just changed a cell gets
    an outline of its own, or it would never get through the door that it has opened.

    A `fine` outline also has the step of the last gain. Without it, two states that break into a chamber from
    different sides and empty it each take the outlines that the other needs on its way out, at any width.
    """

    cdef Variables variables
    cdef Heap queue
    cdef StateRegistry outlines, histories, loads
    cdef Longs pose_masks, carried_masks
    cdef Ints tolls
    cdef bytes givers
    cdef int64_t unit, waste, dear, width
    cdef int32_t home
    cdef bint fine
    cdef readonly bint crowded  # Whether a greater width would have let more states in.
    cdef readonly list targets, holdings, homecomings

    def __init__(
        self, SuccessorGenerator space, bytes start, pose, tolls, *, bytes givers, waste, dear, unit, width, fine, home,
        Variables variables
    ):
        """`tolls` has a `Toll` for each carried variable. A move that has a negative toll is never made.

        `givers` flags the labels that are charged `waste` when they change a cell and gain nothing.
        """
        super().__init__(space, None, start, sizeof(Notes) // 8)
        self.queue = Heap()
        self.outlines = StateRegistry(1, 1, self.meter)
        self.histories = StateRegistry(1, 0, self.meter)
        self.loads = StateRegistry(1, 0, self.meter)
        self.pose_masks = self.masks_of(pose)
        self.carried_masks = self.masks_of([toll[0] for toll in tolls])
        self.tolls = Ints([part for toll in tolls for part in toll])
        self.givers, self.waste, self.dear, self.unit, self.width = givers, waste, dear, unit, width
        self.fine, self.home, self.variables = fine, home, variables
        self.targets, self.holdings, self.homecomings = [], [], []
        self.queue.push(0, 0, 0)

    def explore(self, bytearray marks, int64_t expansions, int64_t slack, bint seek_goal):
        """Notes the first state on each marked cell, and the first with each load, anywhere and at home.

        It looks no farther than twice the nearest marked cell plus `slack`.
        """
        cdef int32_t number, cell
        cdef int64_t horizon = INFINITE_COST
        cdef const uint64_t* state
        cdef Notes notes
        cdef Py_ssize_t i
        while self.queue.size and self.queue.top().key <= horizon:
            if self.expanded >= expansions:
                return
            number = self.queue.pop().item
            notes = self.notes(number)[0]
            self.notes(number).gains = -1
            state = self.registry.state(number)
            if notes.gains < 0 or not self.admit(self.outline(state, &notes), notes.history):
                continue
            cell = self.cell_of(state)
            if marks[cell]:
                marks[cell] = 0
                self.targets.append(self.arrival(number))
                horizon = min(horizon, 2 * notes.cost + slack)
            if self.is_new_load(number, False):
                self.holdings.append(self.arrival(number))
            if cell == self.home and self.is_new_load(number, True):
                self.homecomings.append(self.arrival(number))
            if seek_goal and self.successors.goal.holds(state):
                self.found = number
                return
            self.successors.count = 0
            self.expand(number)
            for i in range(self.successors.count):
                self.follow(number, notes, edge_at(self.successors, i))
        self.exhausted = True

    def arrival(self, int32_t number):
        """A state's number, the agent's cell, the cost and the last purchase."""
        cdef bytes state = self.state(number)
        cell = self.cell_of(<const uint64_t*> <const char*> state)
        return number, cell, self.notes(number).cost, self.notes(number).purchase

    def way(self, int32_t number):
        arrivals = []
        while number:
            arrivals.append(self.arrival(number))
            number = self.parents.data[number]
        return arrivals[::-1]

    def codes(self, int32_t number):
        """Of the carried variables."""
        cdef bytes state = self.state(number)
        return [
            get_code(self.successors.layout.bits + self.tolls.data[i], <const uint64_t*> <const char*> state)
            for i in range(0, self.tolls.size, 4)
        ]

    cdef int follow(self, int32_t parent, Notes notes, Edge* edge) except -1:
        cdef const uint64_t* before = self.registry.state(parent)
        cdef const uint64_t* after = target_of(edge)
        cdef const Bits* bits = self.successors.layout.bits
        cdef const Toll* toll
        cdef uint64_t changed, change = 0, carried = 0
        cdef int64_t paid = 0, charge
        cdef int32_t difference, number, known = self.registry.size
        cdef Py_ssize_t i
        for i in range(self.successors.words):
            changed = (before[i] ^ after[i]) & ~<uint64_t> self.pose_masks.data[i]
            carried |= changed & self.carried_masks.data[i]
            if changed & ~<uint64_t> self.carried_masks.data[i]:
                change += mix(i + 1, changed & ~<uint64_t> self.carried_masks.data[i])
        for i in range(self.tolls.size // 4 if carried else 0):
            toll = <const Toll*> self.tolls.data + i
            difference = get_code(bits + toll.variable, after) - get_code(bits + toll.variable, before)
            charge = toll.rise if difference > 0 else toll.fall if difference < 0 else 0
            if charge < 0:
                return 0
            paid += charge
            if toll.tallied and difference > 0:
                notes.gains += 1
                if self.fine:
                    notes.source = mix(get_code(bits, before), <uint64_t> get_code(bits, after) << 32)
        if change and not carried and (<const char*> self.givers)[edge.label]:
            paid += self.waste
        else:
            notes.history ^= change
        notes.fresh = change if get_code(bits, before) == get_code(bits, after) else 0
        notes.cost += paid + min((edge.cost + self.unit - 1) // self.unit, DEAREST_MOVE)
        if not self.has_room(self.outline(after, &notes), notes.history):
            return 0
        number = self.register(after, parent)
        if number == known or notes.cost < self.notes(number).cost:
            if paid >= self.dear:
                notes.purchase = number
            self.notes(number)[0], self.parents.data[number] = notes, parent
            self.queue.push(notes.cost, number, number)
        return 0

    cdef bint has_room(self, uint64_t outline, uint64_t history) noexcept:
        cdef int32_t number = self.outlines.find(&outline)
        if number < 0:
            return True
        cdef bint full = self.outlines.record(number)[0] >= self.width
        history ^= outline
        if (full and self.crowded) or self.histories.find(&history) >= 0:
            return False
        self.crowded |= full
        return not full

    cdef int admit(self, uint64_t outline, uint64_t history) except -1:
        if not self.has_room(outline, history):
            return False
        self.outlines.record(self.outlines.insert(&outline))[0] += 1
        if self.width > 1 or not self.crowded:
            history ^= outline
            self.histories.insert(&history)
        return True

    cdef uint64_t outline(self, const uint64_t* state, const Notes* notes) noexcept:
        """A hash is enough, since a collision could only cost a state that a survey never promises."""
        cdef uint64_t hashed = mix(notes.source + notes.gains, notes.fresh)
        return digest(digest(hashed, state, self.pose_masks), state, self.carried_masks)

    cdef int is_new_load(self, int32_t number, bint at_home) except -1:
        cdef uint64_t load = digest(mix(0, 1 + at_home), self.registry.state(number), self.carried_masks)
        cdef int32_t known = self.loads.size
        return self.loads.insert(&load) == known

    cdef inline int32_t cell_of(self, const uint64_t* state) noexcept:
        return self.variables.decode(0, get_code(self.successors.layout.bits, state))

    cdef inline Notes* notes(self, int32_t number) noexcept:
        return <Notes*> self.registry.record(number)

    cdef Longs masks_of(self, variables):
        cdef Longs masks = Longs()
        cdef const Bits* bits
        masks.fill(self.successors.words, 0)
        for variable in variables:
            bits = self.successors.layout.bits + <int32_t> variable
            masks.data[bits.word] |= bits.mask << bits.shift
        return masks


cdef inline uint64_t digest(uint64_t hashed, const uint64_t* state, Longs masks) noexcept:
    cdef Py_ssize_t word
    for word in range(masks.size):
        if masks.data[word]:
            hashed = mix(hashed + 1, state[word] & masks.data[word])
    return hashed
