"""IDA* with a transposition table of fixed size, which goes on where A* has run out of memory."""

cimport cython
from libc.stdint cimport UINT32_MAX, int64_t, uint32_t, uint64_t

from planner.containers._types cimport (
    INFINITE_COST, MAX_COST, add_costs, as_bytes, copy_state, cost_t, prefetch, same_state, state_id, word_t
)
from planner.containers._vectors cimport Vector, Words
from planner.invariants._symmetries cimport Symmetries
from planner.search.algorithms._search cimport Search, work_of_edges
from planner.search.heuristics._heuristic cimport Heuristic
from planner.successors._generator cimport Edge, SuccessorGenerator, add_edge, edge_at, target_of

cdef enum:
    WAYS = 4  # The entries in which a state may be kept.
    NOT_ENTERED = 1  # As a round. The real ones come after it.

cdef uint32_t ON_PATH = UINT32_MAX

cdef struct Entry:  # Followed by a state's canonical form.
    cost_t cost  # The least at which it is known to be reached.
    uint32_t round  # In which it was last entered at that cost. 0 in an empty entry.
    uint32_t weight  # The expansions below it, or ON_PATH. The lightest entry gives way.

cdef struct Frame:  # A state on the path. The successor generator holds the edges of them all.
    Py_ssize_t edge  # That leads to it.
    Py_ssize_t first_edge, next_edge  # Of its own.
    cost_t cost
    int64_t expanded_before
    Entry* entry  # Or NULL.


@cython.final
cdef class Frames(Vector):
    cdef Frame* data

    def __cinit__(self):
        self.hold(&self.data, sizeof(Frame))


@cython.final
cdef class BoundedMemory(Search):
    """Looks for plans that are cheaper than `cutoff`, and no cheaper than a `proved` bound.

    Each plan lowers the cutoff, and `plan(0)` gives the last. It is optimal once the search is `exhausted`.

    The limit starts low even so: each round teaches the next the short ways, without which it would go all the long
    ones first. Where costs vary, raising the limit to the next total would gain only a few states in each round. So it
    takes larger steps until each round doubles the last, and a round that finds a plan goes on for a cheaper one.
    """

    cdef SuccessorGenerator moves  # Its own, since the edges on the path must outlast a turn.
    cdef Words table
    cdef uint64_t buckets
    cdef int words, stride  # Of a state, and of an entry.
    cdef Frames frames
    cdef Words hashes, keys  # By edge.
    cdef Words in_hand  # The state being expanded, since its edge may move as more are added.
    cdef uint32_t round
    cdef cost_t proved, limit, step
    cdef cost_t least_beyond  # The least total that this round has not entered.
    cdef int64_t last_round, expanded_before_round  # In expansions.
    cdef readonly cost_t cutoff
    cdef list best  # The states of the cheapest plan so far.

    def __init__(
        self,
        SuccessorGenerator successors,
        Heuristic heuristic,
        bytes start,
        cost_t proved,
        cutoff,
        int64_t table_bytes,
        Symmetries symmetries=None,
    ):
        super().__init__(successors, heuristic, start, 0, None, symmetries)
        self.moves = successors.fork(self.meter)
        self.words, self.stride = successors.words, sizeof(Entry) // sizeof(word_t) + successors.words
        self.buckets = min(max(1, table_bytes // (WAYS * self.stride * <int> sizeof(word_t))), UINT32_MAX)
        self.table = Words(self.buckets * WAYS * self.stride)
        self.frames, self.hashes, self.keys, self.in_hand = Frames(), Words(), Words(), Words(self.words)
        self.round, self.proved, self.cutoff = NOT_ENTERED, proved, INFINITE_COST if cutoff is None else cutoff

    cdef int run(self, int64_t expansions, int64_t work) except -1 nogil:
        cdef Frame* top
        while not self.exhausted and self.meter.work < work and self.expanded < expansions:
            if self.frames.size == 0 or self.cutoff <= self.proved:
                self.next_round()
                continue
            top = self.frames.data + self.frames.size - 1
            if top.next_edge == self.moves.count:
                self.leave()
            else:
                top.next_edge += 1
                self.visit(top.next_edge - 1, add_costs(top.cost, edge_at(self.moves, top.next_edge - 1).cost))
        return 0

    cdef int next_round(self) except -1 nogil:
        cdef int64_t size = self.expanded - self.expanded_before_round
        cdef cost_t least = min(self.least_beyond, self.cutoff)
        if self.frames.size == 0:
            self.proved = max(self.proved, least)
            if size < 2 * self.last_round:
                self.step = min(MAX_COST, max(2 * self.step, least - self.limit))
            else:
                self.step //= 2
        if self.cutoff <= self.proved:
            self.exhausted = True
            return 0
        self.round, self.last_round, self.expanded_before_round = self.round + 1, size, self.expanded
        self.limit, self.least_beyond = min(least + self.step, self.cutoff - 1), INFINITE_COST
        self.moves.count = 0
        add_edge(self.moves, self.state_of(0), Edge(0, -1, 0))
        self.prepare_edges(0)
        return self.visit(0, 0)

    cdef int visit(self, Py_ssize_t edge, cost_t cost) except -1 nogil:
        cdef const word_t* state = target_of(edge_at(self.moves, edge))
        cdef Entry* entry = self.entry_for(edge)
        cdef cost_t total
        if entry == NULL:
            if self.is_on_path(edge):  # A state on the path is in the table, unless its bucket was just as full.
                return 0
        elif self.holds(entry, edge) and (cost > entry.cost or (cost == entry.cost and entry.round == self.round)):
            return 0
        total = cost + self.heuristic.estimate(state)
        if total > self.limit:
            self.least_beyond = min(self.least_beyond, total)
        elif self.moves.goal.holds(state):
            with gil:
                self.keep_plan(edge, cost)
        else:
            self.enter(edge, cost, entry)
        return 0

    cdef Entry* entry_for(self, Py_ssize_t edge) noexcept nogil:
        """The target's own entry, or else the one that it would replace. NULL if all are for states on the path."""
        cdef Entry* lightest = NULL
        cdef Entry* entry
        cdef int way
        for way in range(WAYS):
            entry = <Entry*> (self.bucket_of(edge) + way * self.stride)
            if self.holds(entry, edge):
                return entry
            if entry.weight != ON_PATH and (lightest == NULL or entry.weight < lightest.weight):
                lightest = entry
        return lightest

    cdef bint is_on_path(self, Py_ssize_t edge) noexcept nogil:
        cdef Py_ssize_t depth
        for depth in range(self.frames.size):
            if same_state(self.key_of(self.frames.data[depth].edge), self.key_of(edge), self.words):
                return True
        return False

    cdef int enter(self, Py_ssize_t edge, cost_t cost, Entry* entry) except -1 nogil:
        cdef Py_ssize_t first = self.moves.count
        if entry != NULL:
            entry[0] = Entry(cost, self.round, ON_PATH)
            copy_state(<word_t*> (entry + 1), self.key_of(edge), self.words)
        self.frames.data[self.frames.append()] = Frame(edge, first, first, cost, self.expanded, entry)
        copy_state(self.in_hand.data, target_of(edge_at(self.moves, edge)), self.words)
        self.moves.expand(self.in_hand.data)
        self.expanded += 1
        self.generated += self.moves.count - first
        self.peak_frontier = max(self.peak_frontier, self.moves.count)
        self.prepare_edges(first)
        for edge in range(first, self.moves.count):
            self.note_cost(edge, add_costs(cost, edge_at(self.moves, edge).cost))
        return self.meter.tick(work_of_edges(self.moves.count - first, self.words))

    cdef void note_cost(self, Py_ssize_t edge, cost_t cost) noexcept nogil:
        """So that the search below one edge does not go a longer way to the target of the next."""
        cdef Entry* entry = self.entry_for(edge)
        if entry == NULL:
            return
        if not self.holds(entry, edge):
            entry[0] = Entry(cost, NOT_ENTERED, 0)
            copy_state(<word_t*> (entry + 1), self.key_of(edge), self.words)
        elif cost < entry.cost:
            entry.cost, entry.round = cost, NOT_ENTERED

    cdef void leave(self) noexcept nogil:
        cdef Frame* top = self.frames.data + self.frames.size - 1
        if top.entry != NULL:
            top.entry.weight = min(self.expanded - top.expanded_before, ON_PATH - 1)
        self.moves.count = top.first_edge
        self.frames.size -= 1

    cdef int prepare_edges(self, Py_ssize_t first) except -1 nogil:
        cdef Py_ssize_t edge
        cdef const word_t* key
        self.hashes.resize(self.moves.count)
        self.keys.resize(self.moves.count * self.words)
        for edge in range(first, self.moves.count):
            key = target_of(edge_at(self.moves, edge))
            if self.symmetries is not None:
                key = self.symmetries.canonical(key)
            copy_state(self.key_of(edge), key, self.words)
            self.hashes.data[edge] = self.registry.hash_of(key)
            prefetch(self.bucket_of(edge))
            prefetch(self.bucket_of(edge) + WAYS * self.stride - 1)
        return 0

    cdef inline word_t* key_of(self, Py_ssize_t edge) noexcept nogil:
        return self.keys.data + edge * self.words

    cdef inline word_t* bucket_of(self, Py_ssize_t edge) noexcept nogil:
        return self.table.data + ((self.hashes.data[edge] >> 32) * self.buckets >> 32) * WAYS * self.stride

    cdef inline bint holds(self, Entry* entry, Py_ssize_t edge) noexcept nogil:
        return entry.round and same_state(<word_t*> (entry + 1), self.key_of(edge), self.words)

    cdef int keep_plan(self, Py_ssize_t last, cost_t cost) except -1:
        edges = [self.frames.data[depth].edge for depth in range(self.frames.size)] + [last]
        self.best = [as_bytes(target_of(edge_at(self.moves, edge)), self.words) for edge in edges]
        self.cutoff, self.limit = cost, cost - 1
        return 0

    @property
    def has_plan(self):
        return self.best is not None

    cdef list states_to(self, state_id id):
        return self.best

    def index_directly(self, int most_bits, int most_growth):
        """The registry only lends its hash function, which must not change."""

    def lower_bound(self):
        return self.proved
