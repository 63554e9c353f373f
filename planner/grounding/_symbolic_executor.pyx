"""Runs a move in every way that it can go, by answering each of the machine's questions in every way."""

from libc.stdint cimport INT64_MAX, int32_t, int64_t

from planner.containers._pool cimport Pool
from planner.containers._vectors cimport Ints, Longs, filled_longs
from planner.machine._machine cimport ACCEPTED, ASKS_EQUALS, ASKS_VALUE, REFUSED, Machine
from planner.machine._overlay cimport Overlay

cdef enum:
    UNKNOWN = 0x7FFFFFFF


cdef class SymbolicExecutor:
    """A subclass says what to try and what to make of it. A result is a diagram's node, and 0 for a refusal.

    Two paths that stop at the same place, with the same live registers and writes, go on alike, so the
    second takes the result of the first. That keeps `all` and `count` from taking exponential time.

    Each run of an entry adds a budget to the meter's allowance, and only `most_saved` of what it leaves over is
    kept. Rules that are too costly are thus given up on early, however large the map is.
    """

    def __init__(self, Machine machine, budgets, int64_t most_saved):
        self.machine, self.variables, self.meter = machine, machine.variables, machine.meter
        self.saved, self.choice_points, self.key, self.results = Longs(), Pool(), Ints(), Ints()
        self.budgets, self.work_spent = Longs(budgets), filled_longs(machine.entries.size, 0)
        self.runs = filled_longs(machine.entries.size, 0)
        self.most_questions = machine.program.config.most_questions
        self.work_before_merging = machine.program.config.work_before_merging
        self.interlude_at, self.most_saved = INT64_MAX, most_saved

    def pause_for(self, interlude, int64_t work):
        """Calls a function between two moves, once the meter has passed some work, and each time that has doubled.

        No budget pays for it. It is given this executor, since one that held it would keep its memory in a cycle.
        """
        self.interlude, self.interlude_at = interlude, work

    cdef int pause(self) except -1:
        cdef int64_t began = self.meter.work, left = self.meter.ceiling - began
        self.meter.allow(None)
        self.interlude(self)
        self.meter.waive(self.meter.work - began)
        self.meter.allow(left)
        self.interlude_at = self.meter.work + began
        return 0

    def work_by_entry(self):
        return [self.work_spent.data[entry] for entry in range(self.machine.entries.size)]

    def runs_by_entry(self):
        return [self.runs.data[entry] for entry in range(self.machine.entries.size)]

    cdef int32_t execute_move(self, int32_t entry, int64_t budget) except? -1 nogil:
        if self.meter.work >= self.interlude_at:
            with gil:
                self.pause()
        self.last_entry, self.last_began = entry, self.meter.work
        self.meter.cap(self.most_saved)
        self.meter.extend(budget)
        self.runs.data[entry] = self.runs.data[entry] + 1
        if self.choice_points.count:
            self.choice_points.clear()
            self.results.resize(0)
        self.merging_from = self.last_began + self.work_before_merging
        cdef int32_t node = self.execute(self.machine.enter(entry))
        self.work_spent.data[entry] = self.work_spent.data[entry] + self.meter.work - self.last_began
        return node

    cdef int32_t execute(self, int32_t address) except? -1 nogil:
        cdef int outcome = self.machine.run(address)
        if outcome == REFUSED:
            return 0
        if outcome == ACCEPTED:
            return self.accepted()
        cdef int32_t identity = self.identify_choice_point() if self.meter.work > self.merging_from else 0
        if identity and self.results.data[identity] != UNKNOWN:
            return self.results.data[identity]
        if self.depth == self.most_questions:
            self.meter.give_up()

        cdef ChoicePoint point = ChoicePoint(
            self.machine.resume,
            self.machine.asked,
            self.machine.overlay.mark(),
            self.machine.scratch.mark(),
            self.saved.size,
        )
        cdef const int32_t* live = self.machine.lists.data + self.machine.code.data[point.address].registers
        cdef int32_t i, node, oldest_used = self.machine.oldest_used
        for i in range(1, 1 + live[0]):
            self.saved.push(self.machine.registers.data[live[i]])
        self.machine.oldest_used = self.machine.assumptions.size
        self.depth += 1
        if outcome == ASKS_VALUE:
            node = self.asked_value(&point)
        elif outcome == ASKS_EQUALS:
            node = self.asked_equals(&point, self.machine.answer)
        else:
            node = self.choosing(&point, False)
            node = self.either(node, self.choosing(&point, True))
        self.depth -= 1
        self.saved.resize(point.registers)

        # A result that rests on an earlier answer does not hold for other paths to the same place.
        if identity and self.machine.oldest_used >= self.machine.assumptions.size:
            self.results.data[identity] = node
        self.machine.oldest_used = min(self.machine.oldest_used, oldest_used)
        return node

    cdef int32_t assuming(self, const ChoicePoint* point, int64_t value, bint holds) except? -1 nogil:
        self.restore(point)
        self.machine.assume(point.ground_variable, value, holds)
        cdef int32_t node = self.execute(point.address)
        self.machine.retract()
        return node

    cdef int32_t choosing(self, const ChoicePoint* point, bint choice) except? -1 nogil:
        self.restore(point)
        self.machine.registers.data[self.machine.code.data[point.address].result] = choice
        return self.execute(point.address + 1)

    cdef void restore(self, const ChoicePoint* point) noexcept nogil:
        cdef const int32_t* live = self.machine.lists.data + self.machine.code.data[point.address].registers
        cdef int32_t i
        for i in range(live[0]):
            self.machine.registers.data[live[1 + i]] = self.saved.data[point.registers + i]
        self.machine.overlay.undo_to(point.writes)
        self.machine.scratch.undo_to(point.scratch)

    cdef int32_t identify_choice_point(self) except -1 nogil:
        cdef const int32_t* live = self.machine.lists.data + self.machine.code.data[self.machine.resume].registers
        cdef int32_t i, identity
        self.key.resize(0)
        self.key.push(self.machine.resume)
        for i in range(1, 1 + live[0]):
            _push_long(self.key, self.machine.registers.data[live[i]])
        _push_writes(self.key, self.machine.overlay)
        if self.machine.scratch.size:
            self.key.push(-1)
            _push_writes(self.key, self.machine.scratch)
        self.meter.tick(1 + self.key.size // 16)
        identity = self.choice_points.intern(self.key.data, self.key.size)
        while self.results.size <= identity:
            self.results.push(UNKNOWN)
        return identity

    cdef int32_t accepted(self) except? -1 nogil:
        return 0

    cdef int32_t asked_value(self, const ChoicePoint* point) except? -1 nogil:
        return 0

    cdef int32_t asked_equals(self, const ChoicePoint* point, int64_t value) except? -1 nogil:
        return 0

    cdef int32_t either(self, int32_t one, int32_t other) except? -1 nogil:
        return 0


cdef inline int _push_writes(Ints key, Overlay writes) except -1 nogil:
    cdef int32_t i
    for i in range(writes.size):
        key.push(writes.data[i].ground_variable)
        _push_long(key, writes.data[i].value)
    return 0


cdef inline int _push_long(Ints key, int64_t value) except -1 nogil:
    key.push(<int32_t> value)
    return key.push(value >> 32)
