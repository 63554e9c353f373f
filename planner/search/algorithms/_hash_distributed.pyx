"""Hash-distributed A*, in synchronous rounds so that the threads have no bearing on the result.

A state's hash assigns it to one of a fixed number of *shards*, each with its own registry, queue and heuristic
evaluator. In a round, a shard takes in the edges that the last round has sent to it, expands a few of its states that
are within the proved bound, and sends their edges on. Shards share nothing else, so any thread may run any of them.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t

from planner.containers._types cimport INFINITE_COST, add_costs, copy_state, cost_t, prefetch, state_id, word_t
from planner.containers._vectors cimport Ints, Objects, Vector, Words, filled_ints, out_of_memory
from planner.control._meter cimport Meter
from planner.control._thread_pool cimport ThreadPool
from planner.search.algorithms._best_first cimport BestFirst, node_of
from planner.search.algorithms._search cimport work_of_edges
from planner.search.heuristics._heuristic cimport Heuristic
from planner.successors._generator cimport Edge, SuccessorGenerator, edge_at, target_of

from functools import partial

cdef enum:
    SHARD_BITS = 3
    SHARDS = 1 << SHARD_BITS
    MOST_TAKEN = 256  # By a shard in a round. The edges of more would not stay in the cache.
    LOOKAHEAD = 12
    MOST_SHARD_STATES = 1 << (31 - SHARD_BITS)  # A link is a state's id in its shard, and then the shard's number.

cdef struct Message:  # Followed by the key of the edge's target, and with symmetries by the target too.
    uint64_t hashed
    cost_t cost
    int64_t parent  # A link.


@cython.final
cdef class Inbox(Vector):
    cdef Message** data

    def __cinit__(self):
        self.hold(&self.data, sizeof(Message*))


@cython.final
cdef class Shard(BestFirst):
    cdef int number
    cdef int count  # Of all the shards: SHARDS or 1.
    cdef int stride  # The words of a message.
    cdef Objects outboxes  # By the parity of the round, and then by the shard that they go to.
    cdef Inbox inbox
    cdef int sent  # Messages, in this round.

    def __init__(self, int number, int count, BestFirst whole, Meter meter):
        heuristic, symmetries = [part and part.fork(meter) for part in (whole.heuristic, whole.symmetries)]
        super().__init__(whole.successors, heuristic, None, 1, None, symmetries, meter)
        self.number, self.count, self.tie_shift, self.cutoff = number, count, whole.tie_shift, whole.cutoff
        self.tie_bits = whole.tie_bits
        if whole.fronts is not None and whole.fronts.pays():
            self.fronts = whole.fronts.empty_copy(meter)
        self.stride = sizeof(Message) // sizeof(word_t) + self.registry.words * (1 + (self.symmetries is not None))
        self.inbox, self.outboxes = Inbox(), Objects([Words() for _ in range(2 * SHARDS)])

    cdef int take_over(self, BestFirst search) except -1:
        """For the only shard. The states are not copied, so that search cannot go on."""
        cdef state_id id
        self.registry, self.parents, self.queue = search.registry, search.parents, search.queue
        self.registry.meter, self.open_count = self.meter, search.open_count
        if self.fronts is not None:
            self.fronts = search.fronts
            self.fronts.fronts.meter = self.meter
        for id in range(1, self.parents.size):
            self.parents.data[id] <<= SHARD_BITS
        return 0

    cdef inline int owner_of(self, const word_t* key, uint64_t hashed) noexcept nogil:
        """The registry goes by the upper half of a hash. States that may dominate each other must meet in one shard."""
        if self.fronts is not None:
            hashed = self.registry.hash_of(self.fronts.without_resources(key))
        return (hashed & 0xFFFFFFFFULL) >> (32 - SHARD_BITS) & (self.count - 1)

    cdef int gather(self, Words box) except -1 nogil:
        cdef Py_ssize_t first = self.inbox.size, i
        self.inbox.resize(first + box.size // self.stride)
        for i in range(self.inbox.size - first):
            self.inbox.data[first + i] = <Message*> (box.data + i * self.stride)
        return 0

    cdef int receive(self) except -1 nogil:
        """Each message's slot is fetched well ahead, and then its state, so that the cache misses overlap the work."""
        cdef Message** messages = self.inbox.data
        cdef Message* message
        cdef word_t* key
        cdef Py_ssize_t i, count = self.inbox.size
        cdef int target = 0 if self.symmetries is None else self.registry.words
        for i in range(-2 * LOOKAHEAD, count):
            if i + 2 * LOOKAHEAD < count:
                self.registry.prefetch_slot(messages[i + 2 * LOOKAHEAD].hashed)
            if 0 <= i + LOOKAHEAD < count:
                self.registry.prefetch_state(messages[i + LOOKAHEAD].hashed)
            if i >= 0:
                message, key = messages[i], <word_t*> (messages[i] + 1)
                self.reach(key, message.hashed, key + target, message.parent, message.cost, 0)
        self.inbox.resize(0)
        if self.registry.size >= MOST_SHARD_STATES:
            out_of_memory()
        return 0

    cdef int expand_within(self, cost_t bound, int most, SuccessorGenerator moves, int parity) except -1 nogil:
        cdef state_id[MOST_TAKEN] batch
        cdef int taken = 0, i
        for i in range(self.count):
            (<Words> self.outboxes.data[parity * SHARDS + i]).resize(0)
        self.sent = 0
        while taken < most and not self.queue.is_empty() and self.queue.least_key() <= bound:
            batch[taken] = self.queue.pop()
            prefetch(node_of(self, batch[taken]))
            taken += 1
        for i in range(taken):
            if not node_of(self, batch[i]).is_open:
                continue
            if self.may_be_goal(batch[i]) and moves.goal.holds(self.state_of(batch[i])):
                self.found = batch[i]
                break
            self.close(batch[i])
            self.send_edges(batch[i], moves, parity)
        return 0

    cdef inline int send_edges(self, state_id id, SuccessorGenerator moves, int parity) except -1 nogil:
        cdef int words = self.registry.words
        cdef cost_t cost = node_of(self, id).cost
        cdef Py_ssize_t position
        cdef Edge* edge
        cdef const word_t* key
        cdef Message* message
        cdef uint64_t hashed
        cdef void** outboxes = self.outboxes.data + parity * SHARDS
        moves.count = 0
        moves.expand(self.state_of(id))
        for position in range(moves.count):
            edge = edge_at(moves, position)
            key = target_of(edge)
            if self.symmetries is not None:
                key = self.symmetries.canonical(key)
            hashed = self.registry.hash_of(key)
            message = _new_message(<Words> outboxes[self.owner_of(key, hashed)], self.stride)
            message[0] = Message(hashed, add_costs(cost, edge.cost), id << SHARD_BITS | self.number)
            copy_state(<word_t*> (message + 1), key, words)
            if self.symmetries is not None:
                copy_state(<word_t*> (message + 1) + words, target_of(edge), words)
        self.expanded += 1
        self.generated += moves.count
        self.sent += moves.count
        return self.meter.tick(work_of_edges(moves.count, words))


cdef inline Message* _new_message(Words box, int stride) except NULL nogil:
    box.resize(box.size + stride)
    return <Message*> (box.data + box.size - stride)


@cython.final
cdef class HashDistributed(BestFirst):
    """Takes over from an A* or a uniform-cost search. Between turns, states are numbered shard after shard.

    An evaluator may learn as it goes, so each shard has its own. A successor generator only caches, so each thread has
    one, and an expansion is charged what it took on average before. The work is thus the same on any threads too.
    """

    cdef public int threads  # It may be lowered, and raised again, at any time.
    cdef Objects shards
    cdef Objects generators  # By thread.
    cdef ThreadPool pool
    cdef double work_per_expansion
    cdef int64_t expansions_per_taken, least_shared_work
    cdef int64_t last_round_work
    cdef int quota  # The states that each shard may take in this round.
    cdef int parity

    def __init__(self, BestFirst search, bint is_cut, int threads, config):
        """Unless it `is_cut`, there is one shard. That still shares nothing with the caller's other work."""
        cdef int count = SHARDS if is_cut else 1
        # The plan is retraced on a fork, since another user of the generator may be cancelled in the middle of a move.
        super().__init__(search.successors.fork(search.meter), search.heuristic, None, 1, None, search.symmetries)
        self.start, self.cutoff, self.proved = search.start, search.cutoff, search.proved
        self.expanded, self.generated, self.peak_frontier = search.expanded, search.generated, search.peak_frontier
        self.work, self.is_distributed = search.work, True
        self.work_per_expansion = <double> search.successor_work / max(1, search.successor_calls)
        self.expansions_per_taken, self.least_shared_work = config.expansions_per_taken, config.least_shared_work
        self.threads, limits = min(threads, SHARDS), self.meter.limits
        self.generators = Objects([self.successors.fork(Meter(limits)) for _ in range(min(threads, count))])
        self.shards = Objects([Shard(number, count, search, Meter(limits)) for number in range(count)])
        if is_cut:
            self.distribute(search, filled_ints(search.registry.size, 0))
        else:
            (<Shard> self.shards.data[0]).take_over(search)
        self.collect()

    cdef int distribute(self, BestFirst search, Ints links) except -1:
        cdef Shard first = self.shards.owned[0], shard
        cdef const word_t* key
        cdef uint64_t hashed
        cdef state_id id, link, parent
        for id in range(search.registry.size):
            key = search.registry.state(id)
            hashed = first.registry.hash_of(key)
            shard = <Shard> self.shards.data[first.owner_of(key, hashed)]
            links.data[id] = shard.copy_from(search, id, hashed) << SHARD_BITS | shard.number
            self.meter.tick(1)
        for id in range(search.registry.size):
            link, parent = links.data[id], search.parents.data[id]
            shard = <Shard> self.shards.data[link % SHARDS]
            shard.parents.data[link // SHARDS] = -1 if parent < 0 else links.data[parent]
        if first.fronts is not None:
            # The copied states have survived pruning, so counting them would make dominance seem useless.
            for shard in self.shards.owned:
                shard.fronts.admitted = search.fronts.admitted // shard.count
                shard.fronts.pruned = search.fronts.pruned // shard.count
        return 0

    def advance(self, int64_t expansions, int64_t work):
        for shard in self.shards.owned:
            shard.cutoff = self.cutoff
        self.with_threads(partial(BestFirst.advance, self, expansions, work))

    cdef with_threads(self, task):
        with ThreadPool(min(self.threads, self.generators.size), self.shards.size, self.meter.limits) as self.pool:
            try:
                task()
            except BaseException:
                self.cancel()
                raise

    def cancel(self):
        """Ends the search for good, from any thread."""
        for part in (*self.shards.owned, *self.generators.owned):
            part.meter.is_cancelled = True

    cdef int run(self, int64_t expansions, int64_t work) except -1 nogil:
        cdef int64_t quota
        while self.found < 0 and not self.exhausted and self.meter.work < work and self.expanded < expansions:
            if self.is_quiet():
                self.raise_bound()
            quota = MOST_TAKEN if self.heuristic is None else 4 + self.expanded // self.expansions_per_taken
            self.run_round(0 if self.exhausted else min(quota, MOST_TAKEN), expansions - self.expanded)
        if self.found < 0:
            self.run_round(0, 0)  # No edge is left on its way.
        return 0

    cdef bint is_quiet(self) noexcept nogil:
        """Whether the queues have every open state, as no edge is on its way."""
        cdef int number
        for number in range(self.shards.size):
            if (<Shard> self.shards.data[number]).sent:
                return False
        return True

    cdef void raise_bound(self) noexcept nogil:
        cdef cost_t least = INFINITE_COST
        cdef int number
        for number in range(self.shards.size):
            if not (<Shard> self.shards.data[number]).queue.is_empty():
                least = min(least, (<Shard> self.shards.data[number]).queue.least_key())
        if least < INFINITE_COST:
            self.proved = max(self.proved, least)
        self.exhausted = max(self.proved, least) >= self.cutoff

    cdef int run_round(self, int quota, int64_t room) except -1 nogil:
        """No more than `room` states are expanded."""
        cdef int64_t began = self.meter.work
        cdef int number
        self.parity, self.quota = 1 - self.parity, quota
        if room >= self.shards.size * quota and self.last_round_work >= self.least_shared_work:
            self.pool.run(_run_shard, <void*> self)
        else:
            for number in range(self.shards.size):
                self.quota = min(quota, room)
                _run_shard(<void*> self, number, 0)
                room -= (<Shard> self.shards.data[number]).expanded
        self.collect()
        self.last_round_work = self.meter.work - began
        return 0

    cdef int collect(self) except -1 nogil:
        """Takes over the counts of the shards."""
        cdef int64_t work = 0, expanded = self.expanded, first_id = 0
        cdef int number
        self.open_count = 0
        for number in range(self.shards.size):
            work += self.collect_from(<Shard> self.shards.data[number], first_id)
            first_id += (<Shard> self.shards.data[number]).registry.size
        self.peak_frontier = max(self.peak_frontier, self.open_count)
        return self.meter.tick(work + 1 + <int64_t> (self.work_per_expansion * (self.expanded - expanded)))

    cdef inline int64_t collect_from(self, Shard shard, int64_t first_id) noexcept nogil:
        """Returns the shard's work."""
        cdef int64_t work = shard.meter.work
        shard.meter.waive(work)
        self.expanded += shard.expanded
        self.generated += shard.generated
        self.open_count += shard.open_count
        shard.expanded = shard.generated = 0
        if self.found < 0 <= shard.found:
            self.found = first_id + shard.found
        return work

    def adopt(self, Heuristic heuristic, bint reconsider):
        cdef Shard shard
        for shard in self.shards.owned:
            shard.heuristic = heuristic.fork(shard.meter)
        self.with_threads(partial(BestFirst.adopt, self, heuristic, reconsider))

    cdef int reconsider(self) except -1 nogil:
        self.pool.run(_reconsider_shard, <void*> self)
        return self.collect()

    @property
    def size(self):
        return sum([shard.size for shard in self.shards.owned])

    def state(self, state_id id):
        shard, id = self.locate(id)
        return shard.state(id)

    def node(self, state_id id):
        shard, id = self.locate(id)
        return shard.node(id)

    cdef list states_to(self, state_id id):
        cdef Shard shard
        shard, id = self.locate(id)
        cdef list states = [shard.state(id)]
        cdef state_id link = shard.parents.data[id]
        while link >= 0:
            shard = self.shards.owned[link % SHARDS]
            states.append(shard.state(link // SHARDS))
            link = shard.parents.data[link // SHARDS]
        return states[::-1]

    cdef tuple locate(self, state_id id):
        for shard in self.shards.owned:
            if 0 <= id < shard.size:
                return shard, id
            id -= shard.size
        raise IndexError(id)


cdef int _run_shard(void* search, int number, int thread) except -1 nogil:
    return _exchange(<HashDistributed> search, <Shard> (<HashDistributed> search).shards.data[number], thread)


cdef inline int _exchange(HashDistributed search, Shard shard, int thread) except -1 nogil:
    cdef int sender, box = (1 - search.parity) * SHARDS + shard.number
    for sender in range(shard.count):
        shard.gather(<Words> (<Shard> search.shards.data[sender]).outboxes.data[box])
    shard.receive()
    return shard.expand_within(
        search.proved, search.quota, <SuccessorGenerator> search.generators.data[thread], search.parity
    )


cdef int _reconsider_shard(void* search, int number, int thread) except -1 nogil:
    return (<Shard> (<HashDistributed> search).shards.data[number]).reconsider()
