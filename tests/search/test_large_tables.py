"""A large pattern database has a byte for each entry, and is filled in by sweeps where no move is free."""

from itertools import product

import pytest
from helpers.search_support import Compiled
from helpers.worlds import World, native

from planner.control.budget import finish
from planner.search.heuristics.patterns.cost_partitioning import abstractions_for

DIALS = """
domain dials
var a, c: 0..161
var b: 0..161 = 161
legend
    "."
action raise_a
    a += 1
action lower_b
    b -= 1
    cost 2
action raise_c
    c += 1
    cost {}
goal a == 160 and b == 0 and c == 161
"""
LONGEST = 253


@pytest.mark.slow
@pytest.mark.parametrize("cost", [0, 3])
def test_distances_are_exact_up_to_the_longest_that_fits(cost):
    compiled = Compiled(World(DIALS.format(cost), native(["."])).problem())
    abstractions = finish(abstractions_for(compiled.resources))
    table = finish(abstractions.solve([0, 1, 2])).table
    variables = {compiled.translation.declaration(variable).name: variable for variable in range(3)}
    for a, b, c in product([0, 1, 80, 159, 160, 161], repeat=3):
        codes = {variables["a"]: a, variables["b"]: b, variables["c"]: c}
        expected = None if a > 160 else min(LONGEST, 160 - a + 2 * b + cost * (161 - c))
        assert table.distance(codes) == expected, (a, b, c)
