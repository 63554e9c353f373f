from itertools import permutations
from random import Random

import pytest

from planner.control._meter import Meter
from planner.search.heuristics._assignment import Assignment, CostMatrix
from planner.system.limits import Limits

SIZE = 7


def by_trying_all(costs, rows, columns):
    pairings = ([costs[i][j] for i, j in zip(rows, order, strict=True)] for order in permutations(columns))
    return min((sum(pairing) for pairing in pairings if None not in pairing), default=None)


@pytest.mark.parametrize("seed", range(12))
def test_each_call_is_exact_whatever_the_calls_before_left_behind(seed):
    random = Random(seed)
    matrix = CostMatrix(SIZE, SIZE)
    table, most = Assignment(matrix, Meter(Limits())), random.choice([3, 100, 10**15])
    costs = [[None] * SIZE for _ in range(SIZE)]
    for _ in range(150):
        for _ in range(10):
            cost = None if random.random() < 0.3 else random.randrange(most)
            costs[random.randrange(SIZE)][random.randrange(SIZE)] = cost
        size = random.randint(1, 6)
        rows, columns = random.sample(range(SIZE), size), random.sample(range(SIZE), size)
        for number, row in enumerate(costs):
            matrix.set_row(number, row)
        assert table.cheapest(rows, columns) == by_trying_all(costs, rows, columns)
