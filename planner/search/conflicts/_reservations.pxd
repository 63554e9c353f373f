cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._types cimport cost_t
from planner.containers._vectors cimport Ints, Vector
from planner.search.conflicts._movers cimport Movers

cdef struct Path:  # A mover's state at each time from 0 to `length`, when it parks.
    cost_t cost
    int64_t first  # In `Paths.states`.
    int32_t length, mover

cdef struct Visit:
    int32_t mover
    int32_t time, until  # They differ only where it parks.
    int32_t origin  # The cell that it came from.
    int32_t next  # On the same cell, or -1.

cdef enum ConflictKind:
    VERTEX  # Both are on `cell`.
    SWAP  # `one` goes from `origin` to `cell`, and `other` the opposite way.
    TARGET  # `one` has parked on `cell`, and `other` is there too.

cdef struct Conflict:
    ConflictKind kind
    int32_t one, other, cell, origin, time


@cython.final
cdef class Conflicts(Vector):
    cdef Conflict* data


@cython.final
cdef class Paths(Vector):
    cdef Path* data
    cdef Ints states

    cdef int32_t add(self, int32_t mover, int32_t length, cost_t cost) except -1 nogil
    cdef int truncate(self, Py_ssize_t size) except -1 nogil

    cdef inline int32_t* states_of(self, int32_t path) noexcept nogil:
        return self.states.data + self.data[path].first


@cython.final
cdef class ReservationTable(Vector):
    cdef Visit* data
    cdef Movers movers
    cdef Paths paths
    cdef Ints by_cell  # The first visit to each, or -1.
    cdef Ints path_of  # By mover, or -1.
    cdef int32_t spare  # The first of the visits that are not in use, or -1.
    cdef readonly int32_t collisions
    cdef readonly cost_t cost

    cdef int assign(self, int32_t mover, int32_t path) except -1 nogil
    cdef int enter(self, int32_t path) except -1 nogil
    cdef int withdraw(self, int32_t path) except -1 nogil
    cdef int32_t collisions_of(self, int32_t path) noexcept nogil
    cdef int32_t visits_after(self, int32_t cell, int32_t time) noexcept nogil
    cdef int32_t last_visit(self, int32_t cell) noexcept nogil
    cdef int32_t makespan(self) noexcept nogil
    cdef int32_t label_at(self, int32_t number, int32_t time) noexcept nogil
    cdef int list_conflicts(self, int32_t mover, Conflicts found) except -1 nogil

    cdef inline cost_t cost_of(self, int32_t mover) noexcept nogil:
        return self.paths.data[self.path_of.data[mover]].cost

    cdef inline int32_t cell_at(self, int32_t mover, int32_t time) noexcept nogil:
        cdef int32_t path = self.path_of.data[mover]
        return self.movers.data[mover].cells[self.paths.states_of(path)[min(time, self.paths.data[path].length)]]

    cdef inline int32_t collisions_at(self, int32_t origin, int32_t cell, int32_t time) noexcept nogil:
        """Of a move from one cell to another that ends at some time."""
        cdef int32_t count = 0, visit = self.by_cell.data[cell]
        while visit >= 0:
            count += self.data[visit].time <= time <= self.data[visit].until
            visit = self.data[visit].next
        visit = self.by_cell.data[origin] if origin != cell else -1
        while visit >= 0:
            count += self.data[visit].time == time and self.data[visit].origin == cell
            visit = self.data[visit].next
        return count
