"""Relaxed reachability: which ground variables can change, and which values each can come to hold."""

cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport state_id, word_t
from planner.containers._vectors cimport Ints, Vector, filled_ints
from planner.grounding._symbolic_executor cimport ChoicePoint, SymbolicExecutor
from planner.machine._machine cimport Machine
from planner.machine._overlay cimport Write
from planner.machine._variables cimport ArrayVariable, entry

cdef enum:
    UNTOUCHED = 0  # In `places`: the ground variable has only its start value.
    NO_ANCHOR = -1
    PAID_RUNS = 3  # Of one job. Later ones earn no allowance.

cdef struct Domain:  # The values of a ground variable that changes.
    int32_t ground_variable, array
    int32_t count  # -1 once it has given way to the whole range.
    state_id first, last  # In `facts`, as a linked list.
    int32_t anchor  # Its number among the anchors, or NO_ANCHOR.

cdef struct Job:  # The moves of one anchor, at one of its values; or one move without an anchor.
    int32_t ground_variable, first_entry, last_entry
    short is_queued, runs
    int64_t value


@cython.final
cdef class Domains(Vector):
    cdef Domain* data

    def __cinit__(self):
        self.hold(&self.data, sizeof(Domain))


@cython.final
cdef class Jobs(Vector):
    cdef Job* data

    def __cinit__(self):
        self.hold(&self.data, sizeof(Job))


@cython.final
cdef class Reachability(SymbolicExecutor):
    """Ground variables are taken to have their values in any combination, so it errs only towards too many.

    A job watches the ground variables that it has read, and is run again when one of them gains a value.
    """

    cdef Ints places  # By ground variable: 1 plus the number of its domain, or UNTOUCHED.
    cdef Domains domains
    cdef StateRegistry facts  # A ground variable and a value. The record is the ground variable's next fact, or 0.
    cdef Ints is_wide, is_unbounded  # By array: may it have any value; may it list more than `most_listed`?
    cdef Ints anchor_entries  # For each anchor, the range of its entries.
    cdef Jobs jobs
    cdef Ints queue
    cdef int32_t most_listed
    cdef int32_t job  # The one being run.
    cdef Ints watchers  # By ground variable: the head of a linked list of jobs.
    cdef Ints links  # Pairs of a job and the next link.

    def __init__(self, Machine machine, budgets, most_saved, is_wide, is_unbounded):
        super().__init__(machine, budgets, most_saved)
        machine.asks_all = True
        self.most_listed = machine.program.config.most_listed_values
        self.is_wide, self.is_unbounded = Ints(is_wide), Ints(is_unbounded)
        self.domains, self.jobs, self.facts = Domains(), Jobs(), StateRegistry(2, 1, self.meter)
        self.anchor_entries, self.queue, self.links = Ints(), Ints(), Ints()
        self.places = filled_ints(self.variables.numbers.size, UNTOUCHED)
        self.watchers = filled_ints(self.variables.numbers.size, -1)

    def run(self, groups):
        """`groups` has each anchor, as an array and a position or else None, with the range of its entries.

        Returns the array, the position and the values of each ground variable that changes. None stands for all values.
        """
        cdef Domain* domain
        cdef int32_t number, array, position
        for anchor, entries in groups:
            if anchor is None:
                for number in entries:
                    self.add_job(-1, 0, number, number + 1)
                continue
            array, position = anchor
            domain = self.domain_of(array, self.variables.arrays.data[array].offset + position)
            domain.anchor = self.anchor_entries.size // 2
            self.anchor_entries.push(entries.start)
            self.anchor_entries.push(entries.stop)
            self.add_job(domain.ground_variable, self.value_of(domain.first), entries.start, entries.stop)
        with nogil:
            self.run_jobs()
        found = []
        for number in range(self.domains.size):
            domain = self.domains.data + number
            if domain.count != 1:
                position = domain.ground_variable - self.variables.arrays.data[domain.array].offset
                found.append((domain.array, position, None if domain.count < 0 else sorted(self.values_of(domain))))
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
            self.jobs.data[self.job].is_queued = False
            job = self.jobs.data[self.job]
            self.jobs.data[self.job].runs = min(job.runs + 1, PAID_RUNS)
            if job.ground_variable >= 0:
                self.machine.assume(job.ground_variable, job.value, True)
                self.machine.fixed = 1
            for number in range(job.first_entry, job.last_entry):
                self.execute_move(number, self.budget_for(&job, number))
            if job.ground_variable >= 0:
                self.machine.retract()
                self.machine.fixed = 0
        return 0

    cdef inline int64_t budget_for(self, const Job* job, int32_t number) noexcept nogil:
        """A move without an anchor has the budget of every cell, which must last for all of its runs."""
        if job.ground_variable < 0:
            return max(0, self.budgets.data[number] - self.work_spent.data[number])
        return self.budgets.data[number] if job.runs < PAID_RUNS else 0

    cdef int32_t accepted(self) except? -1 nogil:
        cdef const Write* write
        cdef int32_t position
        self.meter.tick(self.machine.overlay.size // 2)
        for position in range(self.machine.overlay.size):
            write = self.machine.overlay.data + position
            if self.machine.overlay.is_current(position) and not self.is_wide.data[write.array]:
                self.reach(write.array, write.ground_variable, write.value)
        return 0

    cdef int32_t asked_value(self, const ChoicePoint* point) except? -1 nogil:
        cdef int32_t array = self.machine.code.data[point.address].operand
        cdef int32_t place = self.places.data[point.ground_variable]
        cdef int64_t value
        cdef state_id fact
        if self.has_every_value(array, point.ground_variable):
            for value in range(self.variables.arrays.data[array].size):
                self.assuming(point, self.variables.arrays.data[array].low + value, True)
            return 0
        self.watch(point.ground_variable)
        if place == UNTOUCHED:
            return self.assuming(point, self.start_value(array, point.ground_variable), True)
        fact = self.domains.data[place - 1].first
        while True:  # The list may grow meanwhile, which lets a counter run up in one pass.
            self.assuming(point, self.value_of(fact), True)
            if fact == self.domains.data[place - 1].last:
                return 0
            fact = self.facts.record(fact)[0]

    cdef int32_t asked_equals(self, const ChoicePoint* point, int64_t value) except? -1 nogil:
        cdef int32_t array = self.machine.code.data[point.address].operand
        cdef int32_t place = self.places.data[point.ground_variable]
        cdef const ArrayVariable* members = self.variables.arrays.data + array
        cdef bint possible = 0 <= value - members.low < members.size
        cdef word_t[2] fact = [point.ground_variable, value]
        if not self.has_every_value(array, point.ground_variable):
            if place == UNTOUCHED or self.domains.data[place - 1].count <= 2:
                return self.asked_value(point)
            possible = possible and self.facts.find(fact) >= 0
            if not possible:
                self.watch(point.ground_variable)
        if possible:
            self.assuming(point, value, True)
        return self.assuming(point, value, False)

    cdef inline bint has_every_value(self, int32_t array, int32_t ground_variable) noexcept nogil:
        cdef int32_t place = self.places.data[ground_variable]
        return self.is_wide.data[array] or (place != UNTOUCHED and self.domains.data[place - 1].count < 0)

    cdef int reach(self, int32_t array, int32_t ground_variable, int64_t value) except -1 nogil:
        if value == self.start_value(array, ground_variable):
            return 0
        cdef Domain* domain = self.domain_of(array, ground_variable)
        cdef word_t[2] key = [ground_variable, value]
        cdef state_id known = self.facts.size
        if domain.count < 0 or self.facts.insert(key) < known:
            return 0
        self.facts.record(domain.last)[0] = known
        domain.last = known
        domain.count += 1
        cdef const int32_t* entries = self.anchor_entries.data + 2 * domain.anchor
        if domain.anchor != NO_ANCHOR:
            self.add_job(ground_variable, value, entries[0], entries[1])
        elif domain.count > self.most_listed and not self.is_unbounded.data[array]:
            domain.count = -1
        cdef int32_t link = self.watchers.data[ground_variable]
        self.watchers.data[ground_variable] = -1
        while link >= 0:
            self.enqueue(self.links.data[link])
            link = self.links.data[link + 1]
        return 0

    cdef Domain* domain_of(self, int32_t array, int32_t ground_variable) except NULL nogil:
        cdef word_t[2] key = [ground_variable, self.start_value(array, ground_variable)]
        cdef state_id fact
        if self.places.data[ground_variable] == UNTOUCHED:
            fact = self.facts.insert(key)
            self.domains.data[self.domains.append()] = Domain(ground_variable, array, 1, fact, fact, NO_ANCHOR)
            self.places.data[ground_variable] = self.domains.size
        return self.domains.data + self.places.data[ground_variable] - 1

    cdef int watch(self, int32_t ground_variable) except -1 nogil:
        cdef int32_t head = self.watchers.data[ground_variable]
        if head < 0 or self.links.data[head] != self.job:
            self.watchers.data[ground_variable] = self.links.size
            self.links.push(self.job)
            self.links.push(head)
        return 0

    cdef int add_job(
        self, int32_t ground_variable, int64_t value, int32_t first_entry, int32_t last_entry
    ) except -1 nogil:
        self.jobs.data[self.jobs.append()] = Job(ground_variable, first_entry, last_entry, False, 0, value)
        return self.enqueue(self.jobs.size - 1)

    cdef int enqueue(self, int32_t job) except -1 nogil:
        if not self.jobs.data[job].is_queued:
            self.jobs.data[job].is_queued = True
            self.queue.push(job)
        return 0

    cdef inline int64_t value_of(self, state_id fact) noexcept nogil:
        return self.facts.state(fact)[1]

    cdef inline int64_t start_value(self, int32_t array, int32_t ground_variable) noexcept nogil:
        cdef const ArrayVariable* members = self.variables.arrays.data + array
        return entry(&members.start, ground_variable - members.offset)
