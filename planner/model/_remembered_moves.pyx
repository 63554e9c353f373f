"""Replays many plans where the whole state is the agent's cell, running each move only once on each cell."""

cimport cython
from libc.stdint cimport int64_t, uint8_t

from planner.model.frames import SCALARS

cdef enum:
    MOST_EFFECTS = 256  # One byte tells them apart.

cdef int64_t LARGE = 1LL << 62  # No move costs this much, so one more still fits.

cdef struct Effect:
    int64_t jump  # What a move adds to the cell's number.
    int64_t cost


@cython.final
cdef class RememberedMoves:
    """Holds only what the interpreter has answered, so a replay stays independent of the search."""

    cdef dict columns  # By label.
    cdef bytearray table  # A row for each cell, with the number of each move's effect, or 0 if it is not known.
    cdef dict numbers  # By effect.
    cdef Effect[MOST_EFFECTS] effects

    def __init__(self, labels, Py_ssize_t cells):
        self.columns = {label: column for column, label in enumerate(labels)}
        self.table, self.numbers = bytearray(cells * len(self.columns)), {}

    def follow(self, list labels, list frame, run):
        """Makes the moves in a frame, and returns their cost. `run(label, frame)` does so for one."""
        cdef uint8_t* table = self.table
        cdef Py_ssize_t here = SCALARS, width = len(self.columns), cell = frame[here], entry
        cdef Effect effect
        cdef int64_t cost = 0
        carried = 0
        for label in labels:
            entry = cell * width + <Py_ssize_t> self.columns[label]
            if not 0 <= entry < len(self.table):
                raise IndexError("the agent is not on this map")
            if table[entry]:
                effect = self.effects[table[entry]]
            else:
                frame[here] = cell
                effect.cost = run(label, frame)
                effect.jump = <Py_ssize_t> frame[here] - cell
                table[entry] = self.number(effect)
            cell += effect.jump
            cost += effect.cost
            if cost >= LARGE:
                carried, cost = carried + cost, 0
        frame[here] = cell
        return carried + cost

    cdef int number(self, Effect effect) except -1:
        """0 once the numbers have run out."""
        key = effect.jump, effect.cost
        if key not in self.numbers and len(self.numbers) + 1 < MOST_EFFECTS:
            self.effects[len(self.numbers) + 1] = effect
            self.numbers[key] = len(self.numbers) + 1
        return self.numbers.get(key, 0)
