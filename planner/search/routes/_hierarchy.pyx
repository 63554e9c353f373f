"""A contraction hierarchy (Geisberger and others 2008), for tasks whose whole state is one mover's cell.

Cells are taken out one by one, and shortcuts keep the distances among those that remain. Some cheapest path then
leads only to later cells and afterwards only to earlier ones, so a query searches upwards from both of its ends.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._graph cimport Dijkstra
from planner.containers._queues cimport BucketQueue
from planner.containers._types cimport INFINITE_COST, add_costs, cost_t
from planner.containers._vectors cimport Ints, Vector, filled_ints
from planner.control._meter cimport Meter
from planner.grounding._diagrams cimport BucketEntry, Diagrams, Leaf, cost_of

cdef enum:  # The two ways to follow an edge.
    FORWARDS = 0
    BACKWARDS = 1

cdef enum:  # What a cell's priority gains for...
    PER_LEVEL = 4  # each level of the hierarchy below it;
    PER_GROWTH = 8  # each shortcut that it needs for an edge that it takes away.

cdef struct Edge:
    cost_t cost
    int32_t[2] ends  # By way: the cell to which it leads.
    int32_t[2] next  # By way: the next edge that leaves the same cell, or -1.
    int32_t[2] parts  # The two edges that a shortcut stands for; or a move's label, and -1.


def count_moves(Diagrams diagrams, Meter meter):
    """From all cells; and the least work that contracting them is likely to take.

    A cell with n moves needs n searches for witnesses, each of which goes through about n cells with n moves.
    """
    cdef const BucketEntry* move
    cdef int64_t count, total = 0
    cdef double work = 0
    cdef int32_t cell
    for cell in range(diagrams.buckets.size):
        move, count = diagrams.bucket(0, cell), 0
        while move[count].node:
            count += 1
        total, work = total + count, work + <double> count * count * count
        meter.tick(1)
    return total, work


@cython.final
cdef class Edges(Vector):
    cdef Edge* data

    def __cinit__(self):
        self.hold(&self.data, sizeof(Edge))


@cython.final
cdef class Hierarchy:
    """For each cell, the edges to and from the cells that were contracted after it."""

    cdef Edges edges
    cdef Ints first  # For each cell and way, its first edge, or -1.
    cdef readonly Py_ssize_t shortcuts

    def __init__(self, Diagrams diagrams, int most_settled, Meter meter):
        """A search for a witness ends after `most_settled` cells. The meter raises `OverBudget` if need be."""
        cdef const BucketEntry* move
        cdef const Leaf* leaf
        cdef int32_t cell
        self.edges, self.first = Edges(), filled_ints(2 * diagrams.buckets.size, -1)
        cdef _Contraction contraction = _Contraction(self, most_settled, meter)
        cdef BucketQueue queue = BucketQueue()
        with nogil:
            for cell in range(diagrams.buckets.size):
                move = diagrams.bucket(0, cell)
                while move.node:
                    meter.tick(1)
                    leaf = diagrams.leaf(move.node)
                    self.connect(cell, cell + leaf.jump, cost_of(leaf), move.label, -1)
                    move += 1
            self.shortcuts = -self.edges.size
            contraction.run(queue)
            self.shortcuts += self.edges.size

    cdef inline int32_t* edges_of(self, int32_t cell, int way) noexcept nogil:
        return self.first.data + 2 * cell + way

    cdef int connect(self, int32_t source, int32_t target, cost_t cost, int32_t one, int32_t other) except -1 nogil:
        """Of two edges between the same cells, only the cheaper stays."""
        cdef int32_t number = self.edges_of(source, FORWARDS)[0]
        cdef Edge* edge
        cdef int way
        if source == target:
            return 0
        while number >= 0 and self.edges.data[number].ends[FORWARDS] != target:
            number = self.edges.data[number].next[FORWARDS]
        if number < 0:
            number = self.edges.append()
            edge = self.edges.data + number
            edge.cost, edge.ends[FORWARDS], edge.ends[BACKWARDS] = INFINITE_COST, target, source
            for way in range(2):
                edge.next[way] = self.edges_of(edge.ends[1 - way], way)[0]
                self.edges_of(edge.ends[1 - way], way)[0] = number
        edge = self.edges.data + number
        if cost < edge.cost:
            edge.cost, edge.parts[0], edge.parts[1] = cost, one, other
        return 0

    cdef int relax(
        self, int32_t cell, int way, int32_t avoided, Dijkstra search, int32_t* parents
    ) except -1 nogil:
        """Follows a cell's edges, and returns how many it has. `parents` gets the edge to each improved cell."""
        cdef int32_t end, count = 0, number = self.edges_of(cell, way)[0]
        while number >= 0:
            end = self.edges.data[number].ends[way]
            if end != avoided and search.relax(end, add_costs(search.costs.data[cell], self.edges.data[number].cost)):
                if parents != NULL:
                    parents[end] = number
            number = self.edges.data[number].next[way]
            count += 1
        return count


@cython.final
cdef class _Contraction:
    """Takes first the cells that need few shortcuts, and spreads them out so that the hierarchy stays shallow."""

    cdef Hierarchy graph
    cdef Meter meter
    cdef Dijkstra witnesses
    cdef int most_settled
    cdef Ints levels, growths  # By cell. A growth is as it was last worked out.
    cdef Ints needed  # Pairs of edges through the cell in hand, for which no witness was found.

    def __init__(self, Hierarchy graph, int most_settled, Meter meter):
        cdef Py_ssize_t cells = graph.first.size // 2
        self.graph, self.most_settled, self.meter = graph, most_settled, meter
        self.witnesses = Dijkstra(cells, 0, INFINITE_COST)
        self.levels, self.growths, self.needed = filled_ints(cells, 0), filled_ints(cells, 0), Ints()

    cdef int run(self, BucketQueue queue) except -1 nogil:
        """A priority is brought up to date only when its cell's turn comes."""
        cdef int32_t cell
        cdef int64_t turn
        for cell in range(self.levels.size):
            queue.push(0, 0, cell)
        while not queue.is_empty():
            self.meter.tick(1)
            turn = queue.least_key()
            cell = queue.pop()
            if self.priority(cell) <= turn:
                self.find_shortcuts(cell)
            if self.priority(cell) <= turn:
                self.contract(cell)
            else:
                queue.push(self.priority(cell), 0, cell)
        return 0

    cdef inline int64_t priority(self, int32_t cell) noexcept nogil:
        return PER_LEVEL * self.levels.data[cell] + self.growths.data[cell]

    cdef int find_shortcuts(self, int32_t cell) except -1 nogil:
        cdef const Edge* edges = self.graph.edges.data
        cdef int32_t removed = 0, inward = self.graph.edges_of(cell, BACKWARDS)[0]
        cdef int32_t outward = self.graph.edges_of(cell, FORWARDS)[0]
        cdef cost_t dearest = 0
        self.needed.resize(0)
        while outward >= 0:
            dearest, removed = max(dearest, edges[outward].cost), removed + 1
            outward = edges[outward].next[FORWARDS]
        while inward >= 0:
            self.seek_witnesses(edges[inward].ends[BACKWARDS], cell, add_costs(edges[inward].cost, dearest))
            outward = self.graph.edges_of(cell, FORWARDS)[0]
            while outward >= 0:
                self.meter.tick(1)
                if self.witnesses.costs.data[edges[outward].ends[FORWARDS]] > add_costs(
                    edges[inward].cost, edges[outward].cost
                ):
                    self.needed.push(inward)
                    self.needed.push(outward)
                outward = edges[outward].next[FORWARDS]
            inward, removed = edges[inward].next[BACKWARDS], removed + 1
        self.growths.data[cell] = PER_GROWTH * (self.needed.size // 2) // max(1, removed)
        return 0

    cdef int seek_witnesses(self, int32_t source, int32_t avoided, cost_t most) except -1 nogil:
        cdef int32_t cell
        self.witnesses.reset()
        self.witnesses.relax(source, 0)
        for _ in range(self.most_settled):
            cell = self.witnesses.take()
            if cell < 0 or self.witnesses.costs.data[cell] >= most:
                break
            self.meter.tick(1 + self.graph.relax(cell, FORWARDS, avoided, self.witnesses, NULL) // 4)
        return 0

    cdef int contract(self, int32_t cell) except -1 nogil:
        """Its neighbours lose their edges to it, and it keeps its own."""
        cdef Edge* edges = self.graph.edges.data
        cdef Edge inward, outward
        cdef int32_t* link
        cdef int32_t number, neighbour
        cdef Py_ssize_t pair
        cdef int way
        for way in range(2):
            number = self.graph.edges_of(cell, way)[0]
            while number >= 0:
                neighbour = edges[number].ends[way]
                self.levels.data[neighbour] = max(self.levels.data[neighbour], self.levels.data[cell] + 1)
                link = self.graph.edges_of(neighbour, 1 - way)
                while link[0] != number:
                    link = &edges[link[0]].next[1 - way]
                link[0] = edges[number].next[1 - way]
                number = edges[number].next[way]
        for pair in range(0, self.needed.size, 2):
            inward = self.graph.edges.data[self.needed.data[pair]]
            outward = self.graph.edges.data[self.needed.data[pair + 1]]
            self.graph.connect(
                inward.ends[BACKWARDS],
                outward.ends[FORWARDS],
                add_costs(inward.cost, outward.cost),
                self.needed.data[pair],
                self.needed.data[pair + 1],
            )
        return 0


@cython.final
cdef class HierarchySearch:
    """Kept from query to query. After `begin`, it runs in turns like a `Search`: from the start, then the goals."""

    cdef readonly Hierarchy hierarchy
    cdef Meter meter
    cdef Dijkstra from_start, from_goals
    cdef Ints parents  # For each way and cell, the edge by which it was reached, or -1.
    cdef Py_ssize_t cells
    cdef int32_t meeting  # On the cheapest path so far.
    cdef cost_t best
    cdef readonly int64_t expanded, generated, peak_frontier
    cdef readonly int32_t found
    cdef readonly bint exhausted

    def __init__(self, Hierarchy hierarchy):
        self.hierarchy, self.cells = hierarchy, hierarchy.first.size // 2
        self.from_start = Dijkstra(self.cells, 0, INFINITE_COST)
        self.from_goals = Dijkstra(self.cells, 0, INFINITE_COST)
        self.parents = filled_ints(2 * self.cells, -1)

    def begin(self, int32_t start, goals, Meter meter):
        self.meter, self.best, self.meeting, self.found = meter, INFINITE_COST, -1, -1
        self.expanded = self.generated = self.peak_frontier = self.exhausted = 0
        self.from_start.reset()
        self.from_goals.reset()
        self.from_start.relax(start, 0)
        self.parents.data[start] = -1
        for goal in sorted(goals):
            self.from_goals.relax(goal, 0)
            self.parents.data[self.cells + <int32_t> goal] = -1

    def advance(self, int64_t expansions, int64_t work):
        expansions, work = self.expanded + expansions, self.meter.work + work
        with nogil:
            if self.climb(FORWARDS, self.from_start, expansions, work):
                if self.climb(BACKWARDS, self.from_goals, expansions, work):
                    self.found, self.exhausted = self.meeting, self.meeting < 0

    cdef int climb(self, int way, Dijkstra search, int64_t expansions, int64_t work) except -1 nogil:
        """Returns whether this way's search is over."""
        cdef int32_t cell
        cdef cost_t total
        while not search.queue.is_empty() and search.queue.least_key() < self.best:
            if self.expanded >= expansions or self.meter.work >= work:
                return False
            cell = search.take()
            if cell < 0:
                break
            if way == BACKWARDS and self.from_start.costs.data[cell] < INFINITE_COST:
                total = add_costs(self.from_start.costs.data[cell], search.costs.data[cell])
                if total < self.best:
                    self.meeting, self.best = cell, total
            self.expanded += 1
            self.generated += self.hierarchy.relax(cell, way, -1, search, self.parents.data + way * self.cells)
            self.peak_frontier = max(
                self.peak_frontier, self.from_start.reached.size + self.from_goals.reached.size - self.expanded
            )
            self.meter.tick(4)
        return True

    def lower_bound(self):
        return self.best if self.found >= 0 else 0

    def plan(self, int32_t meeting):
        cdef const Edge* edges = self.hierarchy.edges.data
        cdef Ints pending = Ints(self.path(meeting, BACKWARDS)[::-1] + self.path(meeting, FORWARDS))  # A stack.
        cdef Ints labels = Ints()
        cdef const Edge* edge
        while pending.size:
            edge = edges + pending.data[pending.size - 1]
            pending.resize(pending.size - 1)
            while edge.parts[1] >= 0:
                pending.push(edge.parts[1])
                edge = edges + edge.parts[0]
            labels.push(edge.parts[0])
        return labels.tolist()

    cdef list path(self, int32_t cell, int way):
        """The edges by which one way's search came to a cell, last first."""
        cdef const int32_t* parents = self.parents.data + way * self.cells
        cdef list numbers = []
        while parents[cell] >= 0:
            numbers.append(parents[cell])
            cell = self.hierarchy.edges.data[parents[cell]].ends[1 - way]
        return numbers
