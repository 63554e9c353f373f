"""Mutexes, and what cost partitioning and the perimeter make of them."""

import pytest
from helpers.search_support import Compiled
from helpers.worlds import World

from planner.control.budget import finish
from planner.search.heuristics.patterns.cost_partitioning import abstractions_for
from planner.search.heuristics.perimeter import PerimeterBuilder

CARRYING = """
domain carrying
var key: cell? = cell(0, columns - 1)
var holds: bool
action step(d: direction)
    move d
action take
    require key == here
    key = none
    holds = true
action drop
    require holds
    key = here
    holds = false
goal key == start
"""
# Each step switches the lamps at both ends, so the mover's cell tells which are lit.
LAMPS = """
domain lamps
cell lit: bool
action step(d: direction)
    move d
    for c: cell where c.column % 4 == 0
        c.lit = not c.lit
goal here == cell(0, 2)
"""


@pytest.mark.parametrize("columns", [5, 63, 64, 65, 130])
@pytest.mark.parametrize("is_on", [True, False])
def test_a_pattern_that_forgets_the_hand_still_fetches_the_key(columns, is_on):
    problem = World(CARRYING, f"map\nsize 1, {columns}\nstart = (0, 0)\n").problem()
    compiled = Compiled(problem, without=frozenset([] if is_on else ["disambiguation"]))
    task, abstractions = compiled.task, finish(abstractions_for(compiled.resources))
    pattern = tuple(v for v in compiled.analysis.known if task.array_of(v).name != "holds")
    heuristic = abstractions.heuristic([finish(abstractions.partition([pattern]))])
    assert heuristic.at(task.start) == (2 * columns if is_on else 1)


@pytest.mark.parametrize(("lit", "is_symmetric"), [([0], False), ([4], False), ([0, 4], True)])
def test_the_perimeter_uses_only_the_symmetries_that_keep_the_mutexes(lit, is_symmetric):
    lamps = "".join(f"lit[0, {column}] = true\n" for column in lit)
    compiled = Compiled(World(LAMPS, f"map\nsize 1, 5\nstart = (0, 0)\n{lamps}").problem())
    *_, builder = compiled.candidates(PerimeterBuilder)
    assert builder.heuristic.at(compiled.task.start) == 2
    assert ("reflections" in builder.description) == is_symmetric
