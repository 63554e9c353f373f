"""Held and Karp's bound on a path through some facts: a spanning tree, with a price on each fact."""

cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.containers._types cimport INFINITE_COST
from planner.containers._vectors cimport filled_ints, filled_longs
from planner.search.heuristics._assignment cimport Assignment, CostMatrix

cdef int64_t DEAREST = 1LL << 48  # So that hundreds of links and prices still add up.
cdef int64_t FINE = 256  # Prices are whole numbers, so small costs are scaled up.

cdef struct StepSizes:
    int rounds
    double share, decay  # The first step as a share of the mean link, and each step as a share of the last.

cdef StepSizes AFRESH = StepSizes(150, 0.7, 0.97), AGAIN = StepSizes(8, 0.12, 0.8)


@cython.final
cdef class Links:
    """A tour's costs between facts, each the lesser of its two directions."""

    def __init__(self, CostMatrix matrix):
        cdef int32_t i, j, count = matrix.height
        cdef int64_t most = 1
        for i in range(count):
            for j in range(count + 1):
                if matrix.row(i)[j] < INFINITE_COST:
                    most = max(most, matrix.row(i)[j])
        self.count, self.costs = count, filled_longs(count * count, 0)
        self.scale = FINE if most < 1LL << 32 else 1
        self.dearest = DEAREST // self.scale
        for i in range(count):
            for j in range(count):
                self.costs.data[i * count + j] = min(matrix.row(i)[j], matrix.row(j)[i], self.dearest) * self.scale


@cython.final
cdef class HeldKarp:
    """Reads a tour's assignment, whose last row and column are the present state and the end.

    A path is a spanning tree, plus a way in and a way out, in which each fact has two links. So charging a
    fact's price on each of its links, and refunding it twice, changes no path's cost: the cheapest tree is a
    bound at any prices. They are moved towards two links each, and kept for the next call.
    """

    def __init__(self, Links links, Assignment assignment):
        cdef int32_t count = links.count
        self.links, self.assignment = links, assignment
        self.prices, self.nearest = filled_longs(count, 0), filled_longs(count, 0)
        self.outside, self.parents, self.degrees = filled_ints(count, 0), filled_ints(count, 0), filled_ints(count, 0)

    cdef int64_t solve(self, int64_t known) except -1 nogil:
        """For the assignment's chosen rows. `known` is another bound, which tells how large a link is."""
        cdef StepSizes steps = AGAIN if self.is_tuned else AFRESH
        cdef int32_t size = self.assignment.rows.size - 1, i, fact
        cdef int64_t best = 0, price, scale = self.links.scale, dearest = self.links.dearest
        cdef double step = steps.share * scale * min(max(1, known), dearest) / (size + 1)
        cdef bint is_path
        self.is_tuned = True
        for _ in range(steps.rounds):
            self.assignment.meter.tick(1 + size * size // 24)
            best = max(best, self.span(size))
            is_path = True
            for i in range(size):
                fact = self.assignment.rows.data[i]
                is_path &= self.degrees.data[fact] == 2
                price = self.prices.data[fact] + <int64_t> (step * (self.degrees.data[fact] - 2))
                self.prices.data[fact] = max(-DEAREST, min(DEAREST, price))
            if is_path:
                break
            step *= steps.decay
        return (best + scale - 1) // scale

    cdef int64_t span(self, int32_t size) noexcept nogil:
        """Prim's algorithm. Leaves the number of each fact's links in `degrees`."""
        cdef int32_t* outside = self.outside.data
        cdef int32_t* parents = self.parents.data
        cdef int32_t* degrees = self.degrees.data
        cdef int64_t* nearest = self.nearest.data
        cdef const int64_t* prices = self.prices.data
        cdef const int64_t* links
        cdef int64_t total = 0, way_in = INFINITE_COST, way_out = INFINITE_COST, cost, least, price
        cdef int64_t scale = self.links.scale, dearest = self.links.dearest
        cdef int32_t count = self.links.count, i, fact, first = 0, last = 0, chosen, newest
        for i in range(size):
            fact = outside[i] = self.assignment.rows.data[i]
            nearest[i], degrees[fact] = INFINITE_COST, 0
            total -= 2 * prices[fact]
            cost = min(self.assignment.row(count)[fact], dearest) * scale + prices[fact]
            if cost < way_in:
                way_in, first = cost, fact
            cost = min(self.assignment.row(fact)[count], dearest) * scale + prices[fact]
            if cost < way_out:
                way_out, last = cost, fact
        degrees[first] += 1
        degrees[last] += 1
        size -= 1
        newest = outside[size]
        while size:
            links, price, least, chosen = self.links.costs.data + newest * count, prices[newest], INFINITE_COST, 0
            for i in range(size):
                cost = links[outside[i]] + price + prices[outside[i]]
                parents[i] = newest if cost < nearest[i] else parents[i]
                nearest[i] = min(nearest[i], cost)
                chosen = i if nearest[i] < least else chosen
                least = min(least, nearest[i])
            newest, size = outside[chosen], size - 1
            total += least
            degrees[newest] += 1
            degrees[parents[chosen]] += 1
            outside[chosen], nearest[chosen], parents[chosen] = outside[size], nearest[size], parents[size]
        return total + way_in + way_out
