"""Relaxed reachability: which slots can change, and which values each can come to hold."""

cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.search.containers._registry cimport StateRegistry
from planner.search.containers._types cimport MAX_COST, state_id, word_t
from planner.search.containers._vectors cimport Ints, Longs
from planner.search.translate._explorer cimport Explorer, Pause
from planner.search.translate._machine cimport Machine
from planner.search.translate._overlay cimport Write
from planner.search.translate._variables cimport Family, entry

cdef enum:
    UNTOUCHED = 0  # In `places`: the slot has only its start value.
    NO_ANCHOR = -1
    PAID_RUNS = 3  # Of one job. Later ones earn no allowance.

cdef struct Domain:  # The values of a slot that changes.
    int32_t slot, family
    int32_t count  # -1 once it has given way to the whole range.
    state_id first, last  # In `facts`, as a linked list.
    int32_t anchor  # Its number among the anchors, or NO_ANCHOR.

cdef struct Job:  # The moves of one anchor, at one of its values; or one move without an anchor.
    int32_t slot, first_entry, last_entry
    short is_queued, runs
    int64_t value


@cython.final
cdef class Reachability(Explorer):
    """Slots are taken to have their values in any combination, so it errs only towards too many.

    A job watches the slots that it has read, and is run again when one of them gains a value.
    """

    cdef Ints places  # By slot: 1 plus the number of its domain, or UNTOUCHED.
    cdef Ints domain_memory
    cdef StateRegistry facts  # A slot and a value. The record is the slot's next fact, or 0.
    cdef Ints is_wide, is_unbounded  # By family: may it have any value; may it list more than `most_listed`?
    cdef Ints anchor_entries  # For each anchor, the range of its entries.
    cdef Longs job_memory
    cdef Ints queue
    cdef int32_t most_listed
    cdef int32_t job  # The one being run.
    cdef Ints watchers, links  # By slot, the head of a linked list of jobs; and pairs of a job and the next link.

    def __init__(self, Machine machine, earnings, is_wide, is_unbounded):
        super().__init__(machine, earnings)
        machine.asks_all = True
        self.most_listed = machine.program.config.most_listed_values
        self.is_wide, self.is_unbounded = Ints(is_wide), Ints(is_unbounded)
        self.places, self.domain_memory, self.anchor_entries = Ints(), Ints(), Ints()
        self.job_memory, self.queue, self.watchers, self.links = Longs(), Ints(), Ints(), Ints()
        self.facts = StateRegistry(2, 1, self.meter)
        self.places.fill(self.variables.numbers.size, UNTOUCHED)
        self.watchers.fill(self.variables.numbers.size, -1)

    def run(self, groups):
        """`groups` has each anchor, as a family and a position or else None, with the range of its entries.

        Returns the family, the position and the values of each slot that changes. None stands for all values.
        """
        cdef Domain* domain
        cdef int32_t number, family, position
        for anchor, entries in groups:
            if anchor is None or self.is_wide.data[<int32_t> anchor[0]]:
                for number in entries:
                    self.add_job(-1, 0, number, number + 1)
                continue
            family, position = anchor
            domain = self.domain_of(family, self.variables.family(family).first_slot + position)
            domain.anchor = self.anchor_entries.size // 2
            self.anchor_entries.push(entries.start)
            self.anchor_entries.push(entries.stop)
            self.add_job(domain.slot, self.value_of(domain.first), entries.start, entries.stop)
        with nogil:
            self.run_jobs()
        found = []
        for number in range(<int32_t> (self.domain_memory.size * sizeof(int32_t) // sizeof(Domain))):
            domain = self.domain(number)
            if domain.count != 1:
                position = domain.slot - self.variables.family(domain.family).first_slot
                found.append((domain.family, position, None if domain.count < 0 else sorted(self.values_of(domain))))
        return sorted(found)

    cdef list values_of(self, const Domain* domain):
        cdef list values = [self.value_of(domain.first)]
        cdef state_id fact = domain.first
        while fact != domain.last:
            fact = self.facts.record(fact)[0]
            values.append(self.value_of(fact))
        return values

    cdef int run_jobs(self) except -1 nogil:
        cdef Py_ssize_t position = 0
        cdef int32_t number
        cdef Job job
        while position < self.queue.size:
            self.job = self.queue.data[position]
            position += 1
            self.job_at(self.job).is_queued = False
            job = self.job_at(self.job)[0]
            self.job_at(self.job).runs = min(job.runs + 1, PAID_RUNS)
            if job.slot >= 0:
                self.machine.assume(job.slot, job.value, True)
                self.machine.fixed = 1
            for number in range(job.first_entry, job.last_entry):
                if job.runs == PAID_RUNS and self.meter.ceiling < MAX_COST:
                    self.meter.ceiling -= self.earnings.data[number]
                self.explore_move(number)
            if job.slot >= 0:
                self.machine.retract()
                self.machine.fixed = 0
        return 0

    cdef int32_t accepted(self) except? -1 nogil:
        cdef const Write* write
        cdef int32_t position
        for position in range(self.machine.overlay.size):
            write = self.machine.overlay.at(position)
            if self.machine.overlay.is_current(position) and not self.is_wide.data[write.family]:
                self.reach(write.family, write.slot, write.value)
        return 0

    cdef int32_t asked_value(self, const Pause* pause) except? -1 nogil:
        cdef int32_t family = self.machine.instruction(pause.address).operand
        cdef int32_t place = self.places.data[pause.slot]
        cdef int64_t value
        cdef state_id fact
        if self.has_every_value(family, pause.slot):
            for value in range(self.variables.family(family).size):
                self.assuming(pause, self.variables.family(family).low + value, True)
            return 0
        self.watch(pause.slot)
        if place == UNTOUCHED:
            return self.assuming(pause, self.start_value(family, pause.slot), True)
        fact = self.domain(place - 1).first
        while True:  # The list may grow meanwhile, which lets a counter run up in one pass.
            self.assuming(pause, self.value_of(fact), True)
            if fact == self.domain(place - 1).last:
                return 0
            fact = self.facts.record(fact)[0]

    cdef int32_t asked_equals(self, const Pause* pause, int64_t value) except? -1 nogil:
        cdef int32_t family = self.machine.instruction(pause.address).operand
        cdef int32_t place = self.places.data[pause.slot]
        cdef const Family* members = self.variables.family(family)
        cdef bint possible = 0 <= value - members.low < members.size
        cdef word_t[2] fact = [pause.slot, value]
        if not self.has_every_value(family, pause.slot):
            if place == UNTOUCHED or self.domain(place - 1).count <= 2:
                return self.asked_value(pause)
            possible = possible and self.facts.find(fact) >= 0
            if not possible:
                self.watch(pause.slot)
        if possible:
            self.assuming(pause, value, True)
        return self.assuming(pause, value, False)

    cdef inline bint has_every_value(self, int32_t family, int32_t slot) noexcept nogil:
        cdef int32_t place = self.places.data[slot]
        return self.is_wide.data[family] or (place != UNTOUCHED and self.domain(place - 1).count < 0)

    cdef int reach(self, int32_t family, int32_t slot, int64_t value) except -1 nogil:
        if value == self.start_value(family, slot):
            return 0
        cdef Domain* domain = self.domain_of(family, slot)
        cdef word_t[2] key = [slot, value]
        cdef state_id known = self.facts.size
        if domain.count < 0 or self.facts.insert(key) < known:
            return 0
        self.facts.record(domain.last)[0] = known
        domain.last = known
        domain.count += 1
        cdef const int32_t* entries = self.anchor_entries.data + 2 * domain.anchor
        if domain.anchor != NO_ANCHOR:
            self.add_job(slot, value, entries[0], entries[1])
        elif domain.count > self.most_listed and not self.is_unbounded.data[family]:
            domain.count = -1
        cdef int32_t link = self.watchers.data[slot]
        self.watchers.data[slot] = -1
        while link >= 0:
            self.enqueue(self.links.data[link])
            link = self.links.data[link + 1]
        return 0

    cdef Domain* domain_of(self, int32_t family, int32_t slot) except NULL nogil:
        cdef word_t[2] key = [slot, self.start_value(family, slot)]
        cdef state_id fact
        if self.places.data[slot] == UNTOUCHED:
            fact = self.facts.insert(key)
            self.domain_memory.resize(self.domain_memory.size + sizeof(Domain) // sizeof(int32_t))
            self.places.data[slot] = self.domain_memory.size * sizeof(int32_t) // sizeof(Domain)
            self.domain(self.places.data[slot] - 1)[0] = Domain(slot, family, 1, fact, fact, NO_ANCHOR)
        return self.domain(self.places.data[slot] - 1)

    cdef int watch(self, int32_t slot) except -1 nogil:
        cdef int32_t head = self.watchers.data[slot]
        if head < 0 or self.links.data[head] != self.job:
            self.watchers.data[slot] = self.links.size
            self.links.push(self.job)
            self.links.push(head)
        return 0

    cdef int add_job(self, int32_t slot, int64_t value, int32_t first_entry, int32_t last_entry) except -1 nogil:
        cdef int32_t number = self.job_memory.size * 8 // sizeof(Job)
        self.job_memory.resize(self.job_memory.size + sizeof(Job) // 8)
        self.job_at(number)[0] = Job(slot, first_entry, last_entry, False, 0, value)
        return self.enqueue(number)

    cdef int enqueue(self, int32_t job) except -1 nogil:
        if not self.job_at(job).is_queued:
            self.job_at(job).is_queued = True
            self.queue.push(job)
        return 0

    cdef inline Job* job_at(self, int32_t number) noexcept nogil:
        return <Job*> self.job_memory.data + number

    cdef inline Domain* domain(self, int32_t number) noexcept nogil:
        return <Domain*> self.domain_memory.data + number

    cdef inline int64_t value_of(self, state_id fact) noexcept nogil:
        return self.facts.state(fact)[1]

    cdef inline int64_t start_value(self, int32_t family, int32_t slot) noexcept nogil:
        return entry(&self.variables.family(family).start, slot - self.variables.family(family).first_slot)
