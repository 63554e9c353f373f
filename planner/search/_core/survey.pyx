"""What an agent can get to, cheapest first, without telling apart all the ways in which cells can change."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from .buffers cimport NEVER, Ints, Longs, mix
from .queues cimport Heap
from .searches cimport Search
from .spaces cimport Edge, Space, edge_at, target_of
from .store cimport Store
from .variables cimport Bits, get

cdef struct Notes:
    int64_t cost  # In whole units, tolls included.
    uint64_t history  # A hash of the changes made to cells on the way, wasteful ones aside.
    uint64_t fresh  # A hash of the last move's changes, if it left the agent on its cell.
    int32_t gains  # How often a tallied variable has risen. -1 once the state has left the queue.
    int32_t purchase  # The state after the last move whose toll was `dear`.

cdef struct Toll:
    int32_t variable, rise, fall, tallied

cdef int64_t DEAREST_MOVE = 1 << 20


@cython.final
cdef class Survey(Search):
    """Uniform-cost search that expands at most `width` states of each outline, each with a history of its own.

    A state's outline is its pose, what it carries and its `gains`. A state that has just changed a cell gets
    an outline of its own, or it would never get through the door that it has opened.
    """

    cdef Heap queue
    cdef Store outlines, histories, loads
    cdef Longs pose_masks, carried_masks, key
    cdef Ints tolls
    cdef bytes givers
    cdef int64_t unit, waste, dear, width
    cdef int32_t home
    cdef readonly bint crowded  # Whether a greater width would have let more states in.
    cdef readonly list targets, holdings, homecomings

    def __init__(self, Space space, bytes start, pose, tolls, *, bytes givers, waste, dear, unit, width, home):
        """`tolls` has a `Toll` for each carried variable. A move that has a negative toll is never made.

        `givers` flags the labels that are charged `waste` when they change a cell and gain nothing.
        """
        super().__init__(space, None, start, sizeof(Notes) // 8)
        self.queue, self.key = Heap(), Longs()
        self.key.resize(space.words + 1)
        self.outlines = Store(space.words + 1, 1, self.meter)
        self.histories = Store(space.words + 1, 0, self.meter)
        self.loads = Store(space.words + 1, 0, self.meter)
        self.pose_masks = self.masks_of(pose)
        self.carried_masks = self.masks_of([toll[0] for toll in tolls])
        self.tolls = Ints([part for toll in tolls for part in toll])
        self.givers, self.waste, self.dear, self.unit, self.width = givers, waste, dear, unit, width
        self.home = home
        self.targets, self.holdings, self.homecomings = [], [], []
        self.queue.push(0, 0, 0)

    def run(self, bytearray marks, int64_t expansions, int64_t slack, bint seek_goal):
        """Notes the first state on each marked cell, and the first with each load, anywhere and at home.

        It looks no farther than twice the nearest marked cell plus `slack`.
        """
        cdef int32_t number, cell
        cdef int64_t horizon = NEVER
        cdef Notes notes
        cdef Py_ssize_t i
        while self.queue.size and self.queue.top().key <= horizon:
            if self.expanded >= expansions:
                return
            number = self.queue.pop().item
            notes = self.notes(number)[0]
            self.notes(number).gains = -1
            if notes.gains < 0 or not self.admit(self.store.state(number), &notes):
                continue
            cell = get(self.space.layout.bits, self.store.state(number))
            if marks[cell]:
                marks[cell] = 0
                self.targets.append(self.arrival(number))
                horizon = min(horizon, 2 * notes.cost + slack)
            if self.is_new_load(number, False):
                self.holdings.append(self.arrival(number))
            if cell == self.home and self.is_new_load(number, True):
                self.homecomings.append(self.arrival(number))
            if seek_goal and self.space.goal.holds(self.store.state(number)):
                self.found = number
                return
            self.space.count = 0
            self.expand(number)
            for i in range(self.space.count):
                self.follow(number, notes, edge_at(self.space, i))
        self.exhausted = True

    def arrival(self, int32_t number):
        """A state's number, the agent's cell, the cost and the last purchase."""
        cdef bytes state = self.state(number)
        cell = get(self.space.layout.bits, <const uint64_t*> <const char*> state)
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
            get(self.space.layout.bits + self.tolls.data[i], <const uint64_t*> <const char*> state)
            for i in range(0, self.tolls.size, 4)
        ]

    cdef int follow(self, int32_t parent, Notes notes, Edge* edge) except -1:
        cdef const uint64_t* before = self.store.state(parent)
        cdef const uint64_t* after = target_of(edge)
        cdef const Bits* bits = self.space.layout.bits
        cdef const Toll* toll
        cdef uint64_t changed, change = 0, carried = 0
        cdef int64_t paid = 0, charge
        cdef int32_t difference, number, known = self.store.size
        cdef Py_ssize_t i
        for i in range(self.space.words):
            changed = (before[i] ^ after[i]) & ~<uint64_t> self.pose_masks.data[i]
            carried |= changed & self.carried_masks.data[i]
            if changed & ~<uint64_t> self.carried_masks.data[i]:
                change += mix(i + 1, changed & ~<uint64_t> self.carried_masks.data[i])
        for i in range(self.tolls.size // 4 if carried else 0):
            toll = <const Toll*> self.tolls.data + i
            difference = get(bits + toll.variable, after) - get(bits + toll.variable, before)
            charge = toll.rise if difference > 0 else toll.fall if difference < 0 else 0
            if charge < 0:
                return 0
            paid += charge
            notes.gains += toll.tallied and difference > 0
        if change and not carried and (<const char*> self.givers)[edge.label]:
            paid += self.waste
        else:
            notes.history ^= change
        notes.fresh = change if get(bits, before) == get(bits, after) else 0
        notes.cost += paid + min((edge.cost + self.unit - 1) // self.unit, DEAREST_MOVE)
        if not self.has_room(after, &notes):
            return 0
        number = self.record(after, self.store.hash_of(after), parent)
        if number == known or notes.cost < self.notes(number).cost:
            if paid >= self.dear:
                notes.purchase = number
            self.notes(number)[0], self.parents.data[number] = notes, parent
            self.queue.push(notes.cost, number, number)
        return 0

    cdef bint has_room(self, const uint64_t* state, const Notes* notes) noexcept:
        cdef uint64_t* key = self.outline(state, notes)
        cdef int32_t outline = self.outlines.find(key)
        if outline < 0:
            return True
        if self.outlines.notes(outline)[0] >= self.width and self.crowded:
            return False
        key[self.space.words] ^= notes.history
        if self.histories.find(key) >= 0:
            return False
        self.crowded |= self.outlines.notes(outline)[0] >= self.width
        return self.outlines.notes(outline)[0] < self.width

    cdef int admit(self, const uint64_t* state, const Notes* notes) except -1:
        if not self.has_room(state, notes):
            return False
        cdef uint64_t* key = self.outline(state, notes)
        cdef int32_t outline = self.outlines.insert(key, self.outlines.hash_of(key))
        self.outlines.notes(outline)[0] += 1
        if self.width > 1 or not self.crowded:
            key[self.space.words] ^= notes.history
            self.histories.insert(key, self.histories.hash_of(key))
        return True

    cdef uint64_t* outline(self, const uint64_t* state, const Notes* notes) noexcept:
        cdef uint64_t* key = <uint64_t*> self.key.data
        cdef int word
        for word in range(self.space.words):
            key[word] = state[word] & (self.pose_masks.data[word] | self.carried_masks.data[word])
        key[self.space.words] = mix(notes.gains, notes.fresh)
        return key

    cdef int is_new_load(self, int32_t number, bint at_home) except -1:
        cdef uint64_t* key = <uint64_t*> self.key.data
        cdef int32_t known = self.loads.size
        cdef int word
        for word in range(self.space.words):
            key[word] = self.store.state(number)[word] & self.carried_masks.data[word]
        key[self.space.words] = at_home
        return self.loads.insert(key, self.loads.hash_of(key)) == known

    cdef inline Notes* notes(self, int32_t number) noexcept:
        return <Notes*> self.store.notes(number)

    cdef Longs masks_of(self, variables):
        cdef Longs masks = Longs()
        cdef const Bits* bits
        masks.fill(self.space.words, 0)
        for variable in variables:
            bits = self.space.layout.bits + <int32_t> variable
            masks.data[bits.word] |= bits.mask << bits.shift
        return masks
