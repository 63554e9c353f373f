"""Each mover's own task as a graph: the states that it could reach if it were alone, and the moves between them."""

cimport cython
from libc.stdint cimport int32_t

from planner.containers._graph cimport Dijkstra, Graph
from planner.containers._registry cimport StateRegistry
from planner.containers._types cimport INFINITE_COST, words_of
from planner.containers._vectors cimport Ints, Vector, filled_ints
from planner.control._meter cimport Meter
from planner.machine._variables cimport get_value_index
from planner.successors._generator cimport Edge, SuccessorGenerator, edge_at, target_of

from math import gcd


@cython.final
cdef class OwnGraph(Vector):
    """Movers with the same moves share one. `goals` has an edge, labelled with a mover's position in `starts`, at
    each of that mover's goal states. `position` is the variable that holds the cell.
    """

    def __cinit__(self, SuccessorGenerator moves, SuccessorGenerator goals, int position, list starts):
        cdef StateRegistry registry = StateRegistry(moves.words, 0, moves.meter)
        cdef int32_t state = 0, target
        cdef Py_ssize_t i
        cdef Edge* edge
        self.hold(&self.data, sizeof(Move))
        self.first, self.cells, self.reverse = Ints([0]), Ints(), Graph(0)
        self.starts, self.goals = [registry.insert(words_of(start)) for start in starts], [[] for _ in starts]
        while state < registry.size:
            moves.count = goals.count = 0
            moves.expand(registry.state(state))
            goals.expand(registry.state(state))
            self.cells.push(get_value_index(moves.layout.bits + position, registry.state(state)))
            self.reverse.add_node(state)
            for i in range(goals.count):
                self.goals[edge_at(goals, i).label].append(state)
            for i in range(moves.count):
                edge = edge_at(moves, i)
                target = registry.insert(target_of(edge))
                self.resize(self.size + 1)
                self.data[self.size - 1] = Move(edge.cost, target, edge.label)
                self.reverse.add(target, state, edge.cost)
            self.first.push(self.size)
            moves.meter.tick(1 + moves.count)
            state += 1

    @property
    def states(self):
        return self.cells.size

    def start_parked(self, Py_ssize_t member):
        """Gives a mover a start from which there is no move."""
        is_goal = self.starts[member] in self.goals[member]
        state = self.add_start(member, self.cells.data[<int32_t> self.starts[member]])
        self.goals[member] = [state] if is_goal else []
        self.first.push(self.size)

    def start_earlier(self, Py_ssize_t member, int32_t cell):
        """Gives a mover a start on a cell, from which one move leads to its real start. Returns that move's cost."""
        cdef Move move = Move(self.reverse.most_cost, self.starts[member], 0)
        self.reverse.add(move.target, self.add_start(member, cell), move.cost)
        self.resize(self.size + 1)
        self.data[self.size - 1] = move
        self.first.push(self.size)
        return move.cost

    cdef int32_t add_start(self, Py_ssize_t member, int32_t cell) except -1:
        self.starts[member] = self.cells.size
        self.reverse.add_node(self.cells.size)
        self.cells.push(cell)
        return self.cells.size - 1


@cython.final
cdef class Movers(Vector):
    """All the movers of a problem. Once they have been placed, nothing changes it."""

    def __cinit__(self, list labels, int32_t turn, Py_ssize_t cells, Meter meter):
        self.hold(&self.data, sizeof(Mover))
        self.resize(len(labels))
        self.labels, self.turn = labels, turn
        self.board, self.meter, self.owned = Graph(cells), meter, []

    def add(self, OwnGraph graph, list numbers):
        """Places the movers that share a graph, in the order of its starts."""
        cdef int32_t state, move
        cdef Dijkstra search
        cdef Ints is_goal
        for state in range(graph.cells.size):
            for move in range(graph.first.data[state], graph.first.data[state + 1]):
                self.join(graph.cells.data[state], graph.cells.data[graph.data[move].target])
                if graph.data[move].cost != self.unit:
                    self.unit = gcd(self.unit, graph.data[move].cost)
        least, most = min(graph.reverse.least_cost, graph.reverse.most_cost), graph.reverse.most_cost
        self.most_cost = max(self.most_cost, most)
        for number, start, goals in zip(numbers, graph.starts, graph.goals):
            search, is_goal, cells = Dijkstra(graph.cells.size, least, most), filled_ints(graph.cells.size, 0), set()
            for state in goals:
                is_goal.data[state] = True
                search.relax(state, 0)
                cells.add(graph.cells.data[state])
            search.run(graph.reverse, self.meter)
            self.owned += [graph, is_goal, search.costs]
            self.data[<Py_ssize_t> number] = Mover(
                graph.first.data, graph.data, graph.cells.data, is_goal.data, search.costs.data,
                least, most, start, cells.pop() if len(cells) == 1 else -1,
            )

    cdef int join(self, int32_t cell, int32_t other) except -1:
        cdef int32_t arc = self.board.first.data[cell]
        while arc >= 0 and self.board.data[arc].target != other:
            arc = self.board.data[arc].next
        if arc < 0 and cell != other:
            self.board.add(cell, other, 1)
            self.board.add(other, cell, 1)
        return 0

    def least_cost(self, Py_ssize_t mover):
        """Of its plan with nobody in the way, or None if it has none."""
        cost = self.data[mover].distances[self.data[mover].start]
        return None if cost == INFINITE_COST else cost

    def goal_cell(self, Py_ssize_t mover):
        """None unless there is just one."""
        return None if self.data[mover].goal_cell < 0 else self.data[mover].goal_cell
