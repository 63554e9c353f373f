"""Rectangle reasoning for any moves, by mutex propagation (Zhang and others 2020).

Two nodes of two diagrams are mutex if all paths to them collide. A barrier is a set of one diagram's nodes for one
time. If each node of one barrier is mutex with each node of another, any plan keeps a mover off its barrier.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._vectors cimport Ints
from planner.search.conflicts._constraints cimport NOT_IN, Constraint
from planner.search.conflicts._mdds cimport MddNode, Mdds, collide


@cython.final
cdef class Barriers:
    def __cinit__(self, Mdds mdds):
        self.mdds, self.compatible, self.following, self.trial, self.best = mdds, Ints(), Ints(), Ints(), Ints()

    cdef int split(self, const int32_t* mdds, const int32_t** paths, int32_t* lists) except -1 nogil:
        """Adds a barrier across its path to each mover's list of constraints. Returns False if there are none.

        Of all times, it takes the one at which the barriers cover most of their levels.
        """
        cdef int32_t time, side, i
        cdef MddNode node
        if mdds[0] < 0 or mdds[1] < 0:
            return False
        for side in range(2):
            self.levels[side] = Level(self.mdds.data[mdds[side]].root, 1, 1, 0)
        self.compatible.fill(1, True)
        self.best_share = 0
        for time in range(1, 1 + min(self.mdds.data[mdds[0]].closed_until, self.mdds.data[mdds[1]].closed_until)):
            if self.best_share == 1 or not self.descend(mdds, paths, time):
                break
            if not self.compatible.data[self.levels[0].own * self.levels[0].stride + self.levels[1].own]:
                self.consider(0)
                self.consider(1)
        for i in range(self.best.size if self.best_share else 0):
            node = self.mdds.nodes.data[self.best.data[i]]
            side = 0 if self.mdds.data[mdds[0]].root <= self.best.data[i] < self.mdds.data[mdds[0]].end else 1
            lists[side] = self.mdds.constraints.extended(
                lists[side], Constraint(NOT_IN, node.cell, node.state, node.time, node.time)
            )
        return self.best_share > 0

    cdef int descend(self, const int32_t* mdds, const int32_t** paths, int32_t time) except -1 nogil:
        """Goes on to the levels for the next time. Returns False if they have too many pairs."""
        cdef const MddNode* nodes = self.mdds.nodes.data
        cdef const int32_t* children = self.mdds.children.data
        cdef Level one = self.levels[0], other = self.levels[1]
        cdef Level* level
        cdef int32_t side, mine, theirs, i, j, row
        for side in range(2):
            level = &self.levels[side]
            level.first, level.size = level.first + level.size, 0
            while level.first + level.size < self.mdds.data[mdds[side]].end:
                if nodes[level.first + level.size].time > time:
                    break
                if nodes[level.first + level.size].state == paths[side][time]:
                    level.own = level.size
                level.size += 1
        cdef int64_t pairs = <int64_t> self.levels[0].size * self.levels[1].size
        if pairs > self.mdds.most_pairs:
            return False
        self.mdds.constraints.movers.meter.tick(1 + pairs // 2)
        self.levels[0].stride = self.levels[1].size
        self.following.fill(pairs, False)
        for mine in range(one.first, one.first + one.size):
            for theirs in range(other.first, other.first + other.size):
                if not self.compatible.data[(mine - one.first) * one.stride + theirs - other.first]:
                    continue
                for i in range(nodes[mine].first, nodes[mine].end):
                    row = (children[i] - self.levels[0].first) * self.levels[0].stride
                    for j in range(nodes[theirs].first, nodes[theirs].end):
                        if not collide(nodes, mine, children[i], theirs, children[j]):
                            self.following.data[row + children[j] - self.levels[1].first] = True
        self.compatible.resize(pairs)
        for i in range(pairs):
            self.compatible.data[i] = self.following.data[i]
        return True

    cdef int consider(self, int side) except -1 nogil:
        """One side's barrier is all that is mutex with the other's path, and the other's all that is mutex with it."""
        cdef Level one = self.levels[side], other = self.levels[1 - side]
        cdef int32_t i, j
        self.trial.resize(0)
        for i in range(one.size):
            if not self.compatible.data[i * one.stride + other.own * other.stride]:
                self.trial.push(one.first + i)
        cdef Py_ssize_t size = self.trial.size
        for j in range(other.size):
            for i in range(size):
                if self.compatible.data[(self.trial.data[i] - one.first) * one.stride + j * other.stride]:
                    break
            else:
                self.trial.push(other.first + j)
        cdef double share = <double> (size * (self.trial.size - size)) / (one.size * other.size)
        if share > self.best_share:
            self.best_share = share
            self.best.resize(0)
            for i in range(self.trial.size):
                self.best.push(self.trial.data[i])
        return 0
