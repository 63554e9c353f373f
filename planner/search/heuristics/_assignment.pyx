"""The cheapest way to pair rows with columns, by shortest augmenting paths."""

cimport cython
from libc.stdint cimport int32_t, int64_t

from planner.control._meter cimport Meter
from planner.containers._types cimport INFINITE_COST, MAX_COST
from planner.containers._vectors cimport Ints, filled_ints, filled_longs


@cython.final
cdef class CostMatrix:
    """INFINITE_COST stands for a pair that is ruled out, as all are at first."""

    def __init__(self, int32_t height, int32_t width):
        self.height, self.width, self.costs = height, width, filled_longs(<Py_ssize_t> height * width, INFINITE_COST)

    def set_row(self, int32_t number, costs):
        """None rules a pair out."""
        for column, cost in enumerate(costs):
            self.row(number)[column] = INFINITE_COST if cost is None else cost


@cython.final
cdef class Assignment:
    """`solve` pairs the chosen `rows` of a matrix with as many `columns`. One more row, `own_row`, is the caller's.

    Successive calls are much alike, so each starts from the last one's column prices, and from those of its pairs
    that are still best at these prices.
    """

    def __init__(self, CostMatrix matrix, Meter meter):
        cdef int32_t width = matrix.width
        self.matrix, self.meter, self.rows, self.columns = matrix, meter, Ints(), Ints()
        self.own_row, self.last_choice = filled_longs(width, INFINITE_COST), filled_ints(matrix.height + 1, -1)
        self.prices, self.shares, self.slack = filled_longs(width, 0), filled_longs(width, 0), filled_longs(width, 0)
        self.owners, self.routes, self.settled = filled_ints(width, -1), filled_ints(width, -1), filled_ints(width, 0)

    def cheapest(self, rows, columns):
        """The cost of pairing some rows with some columns, or None if that cannot be done."""
        self.rows, self.columns = Ints(rows), Ints(columns)
        total = self.solve()
        return total if total < INFINITE_COST else None

    cdef int64_t solve(self) except -1 nogil:
        # `owners`, `routes`, `slack` and `settled` go by position among the chosen columns; `shares`, the
        # rows' duals, by position among the chosen rows.
        cdef int32_t size = self.rows.size, i, j, choice, column
        cdef int64_t total = 0, least, reduced, highest = -INFINITE_COST
        cdef int64_t* prices = self.prices.data
        cdef const int64_t* costs
        self.meter.tick(1 + size * size // 12)
        for j in range(size):
            self.owners.data[j] = -1
            highest = max(highest, prices[self.columns.data[j]])
        for j in range(size):  # Only differences between prices matter, so keep them from drifting.
            column = self.columns.data[j]
            prices[column] = prices[column] - highest if prices[column] - highest > -MAX_COST else 0
        for i in range(size):
            costs, least, choice = self.row(self.rows.data[i]), INFINITE_COST, -1
            for j in range(size):
                column = self.columns.data[j]
                reduced = costs[column] - prices[column]
                if reduced < least or (reduced == least and column == self.last_choice.data[self.rows.data[i]]):
                    least, choice = reduced, j
            if least >= INFINITE_COST:
                return INFINITE_COST
            self.shares.data[i] = least
            if self.owners.data[choice] < 0:
                self.owners.data[choice] = i
            else:
                self.rows.data[i] = ~self.rows.data[i]  # Marks it as still to be paired.
        for i in range(size):
            if self.rows.data[i] < 0:
                self.rows.data[i] = ~self.rows.data[i]
                self.meter.tick(size // 2)
                if not self.augment(i):
                    return INFINITE_COST
        for j in range(size):
            i, column = self.rows.data[self.owners.data[j]], self.columns.data[j]
            self.last_choice.data[i] = column
            total = min(MAX_COST, total + self.row(i)[column])
        return total

    cdef bint augment(self, int32_t row) noexcept nogil:
        """Pairs one more row, along the path of least reduced cost. False if there is none."""
        cdef int32_t size = self.rows.size, j, column, nearest, reached = -1, current = row
        cdef int64_t distance = 0, least, reduced
        cdef int64_t* slack = self.slack.data
        cdef int64_t* prices = self.prices.data
        cdef int64_t* shares = self.shares.data
        cdef const int64_t* costs
        for j in range(size):
            slack[j], self.settled.data[j] = INFINITE_COST, False
        while current >= 0:
            costs, least, nearest = self.row(self.rows.data[current]), INFINITE_COST, -1
            for j in range(size):
                if not self.settled.data[j]:
                    column = self.columns.data[j]
                    reduced = distance + costs[column] - prices[column] - shares[current]
                    if costs[column] < INFINITE_COST and reduced < slack[j]:
                        slack[j], self.routes.data[j] = reduced, reached
                    if slack[j] < least:
                        least, nearest = slack[j], j
                    if slack[j] == distance and self.owners.data[j] < 0:  # None is nearer, and it ends the path.
                        least, nearest = distance, j
                        break
            if nearest < 0:
                return False
            distance, reached, current = least, nearest, self.owners.data[nearest]
            self.settled.data[nearest] = current >= 0
        shares[row] += distance
        for j in range(size):
            if self.settled.data[j]:
                prices[self.columns.data[j]] -= distance - slack[j]
                shares[self.owners.data[j]] += distance - slack[j]
        while reached >= 0:
            j = self.routes.data[reached]
            self.owners.data[reached] = self.owners.data[j] if j >= 0 else row
            reached = j
        return True
