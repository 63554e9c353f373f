"""The compiled core and the unified-planning problem have the interpreter's successors and costs."""

import pytest
from helpers.pddl_support import assert_export_agrees
from helpers.random_rules import on_random_worlds
from helpers.search_support import successors
from helpers.worlds import cheapest, reachable, sample

from planner.crosscheck import check

pytestmark = pytest.mark.slow


def by_label(steps):
    return sorted(steps, key=lambda step: step[0])


@on_random_worlds(free=30, shaped=2, movers=15, puzzles=1)
def test_the_core_has_the_same_successors(world):
    problem = world.problem()
    for state in sample(reachable(problem, 400), 8):
        expected = by_label(problem.interpreter.successors(state))
        for with_diagrams in (True, False):
            assert by_label(successors(problem, state, with_diagrams=with_diagrams)) == expected, state


@on_random_worlds(free=4, shaped=0, movers=3)
def test_unified_planning_has_the_same_successors_and_goals(world):
    assert_export_agrees(world, 3, with_library=True)


@on_random_worlds(free=1, shaped=0, movers=1)
def test_fast_downward_finds_the_same_cost(world):
    pytest.importorskip("up_fast_downward")
    problem = world.problem()
    report = check(problem)
    assert report.status == "agree"
    assert [run.cost for run in report.external] == [cheapest(problem)]
