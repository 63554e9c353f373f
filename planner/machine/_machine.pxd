cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.control._meter cimport Meter
from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport word_t
from planner.containers._vectors cimport Ints, Longs, Vector, Words
from planner.machine._overlay cimport Overlay
from planner.machine._valuation cimport Valuation
from planner.machine._variables cimport Layout, Tables, Variables

cdef enum Outcome:
    REFUSED = 0
    ACCEPTED = 1
    ASKS_VALUE = 2  # Of the ground variable `asked`.
    ASKS_EQUALS = 3  # Whether that ground variable holds `answer`.
    ASKS_EITHER = 4  # Relaxed rules leave a condition open.

cdef enum:
    STATES = 2  # As in `planner.machine.bytecode`.

cdef struct Instruction:
    int32_t opcode
    int32_t result, left, right  # Registers.
    int32_t operand  # A table, an array, a count or an address.
    int32_t otherwise  # Where a jump goes, and where to go on if the result is undefined.
    int32_t table  # A table beside an array; a bitboard; or the offset in `lists` of a flat table's start and ranges.
    int32_t registers  # The offset in `lists` of those that are live here, or of a function's arguments;
    # or a third register.

cdef struct Entry:  # One move.
    int32_t label, address
    int32_t arguments  # The offset in `lists` of pairs: a register and its value.

cdef struct Assumption:
    int64_t value
    int32_t ground_variable
    int32_t holds  # Whether the ground variable has that value, or any other.
    int32_t earlier  # The one before it about the same ground variable, or -1.


@cython.final
cdef class Instructions(Vector):
    cdef Instruction* data


@cython.final
cdef class Entries(Vector):
    cdef Entry* data


@cython.final
cdef class Assumptions(Vector):
    cdef Assumption* data


@cython.final
cdef class Machine:
    cdef readonly object program
    cdef Instructions code
    cdef Entries entries
    cdef Ints lists, steps, jumps
    cdef Longs registers
    cdef Tables tables
    cdef const unsigned char* present
    cdef int32_t rows, columns, directions
    cdef int64_t most_cost  # A cost that has grown to this stays there.
    cdef double unit  # Of a fixed-point number.
    cdef Variables variables
    cdef Meter meter
    cdef Overlay overlay
    cdef Overlay scratch  # What a move keeps for itself. A word that has not been written is 0.
    cdef Longs lasting  # The same, for what reads only the map.
    cdef int64_t answer
    cdef Ints proposed  # The entries that a query has found.
    cdef Machine origin  # That this one is a fork of, or None.
    cdef int32_t endless  # The address of a loop that was found not to end, or -1.

    cdef StateRegistry memo  # The results of functions, by their arguments.
    cdef Words memo_key
    cdef int64_t most_remembered, first_snapshot
    cdef Ints flat_memo  # The same, for functions with few cases. It grows as they are asked for.
    cdef int64_t remembered  # How many results have been worked out.

    cdef Valuation valuation  # Only for a concrete program.
    cdef Overlay deferred  # Its writes that wait for the end of a `together`.

    cdef Ints lines
    cdef int64_t* work_by_line
    cdef int64_t next_sample  # How many more instructions are run before the line of one is noted.
    cdef int64_t last_due  # Where that count stood when the meter was last paid.

    cdef Assumptions assumptions
    cdef Ints assumed  # By ground variable: its latest assumption, or -1.
    cdef int32_t fixed  # How many assumptions hold for a whole move, as that about its anchor does.
    cdef int32_t oldest_used  # The first of the others that was consulted.
    cdef bint asks_all  # Whether ground variables that are no variable are asked for too.
    cdef int32_t asked, resume

    cdef int run(self, int32_t address) except -1 nogil
    cdef int run_long(self, const Instruction* at, int64_t a, int64_t b) except -1 nogil
    cdef int64_t sample(self, const Instruction* at, int64_t due) except -1 nogil
    cdef int assume(self, int32_t ground_variable, int64_t value, bint holds) except -1 nogil
    cdef void retract(self) noexcept nogil

    cdef inline void rely_on(self, int32_t position) noexcept nogil:
        if position >= self.fixed:
            self.oldest_used = min(self.oldest_used, position)

    cdef inline bint is_ruled_out(self, int32_t ground_variable, int64_t value) noexcept nogil:
        """For a ground variable whose value is not known."""
        cdef int32_t position = self.assumed.data[ground_variable]
        while position >= 0:
            if self.assumptions.data[position].value == value:
                self.rely_on(position)
                return True
            position = self.assumptions.data[position].earlier
        return False

    cdef inline void drop_writes(self) noexcept nogil:
        if self.valuation is not None:
            self.valuation.undo(self.overlay)
            self.deferred.undo_to(0)
        self.overlay.undo_to(0)
        self.scratch.undo_to(0)

    cdef inline int load(self, Layout layout, const word_t* state) except -1 nogil:
        """Gives a concrete program the state to run on."""
        cdef int64_t* registers = self.registers.data
        registers[STATES] += 1
        self.drop_writes()
        return self.valuation.load(layout, state)

    cdef inline int32_t enter(self, int32_t number) noexcept nogil:
        """Drops the last move's writes, loads an entry's arguments, and returns its address."""
        cdef const int32_t* arguments = self.lists.data + self.entries.data[number].arguments
        cdef int32_t i
        self.drop_writes()
        for i in range(1, 1 + arguments[0], 2):
            self.registers.data[arguments[i]] = arguments[i + 1]
        return self.entries.data[number].address
