"""The compiled core and the unified-planning problem have the interpreter's successors and costs."""

import pytest
from random_rules import on_random_worlds
from worlds import cheapest, reachable, sample

from planner.crosscheck import check
from planner.pddl.inspection import Inspector
from planner.search.inspection import successors


def by_label(steps):
    return sorted(steps, key=lambda step: step[0])


@on_random_worlds(free=30, shaped=2)
def test_the_core_has_the_same_successors(world):
    problem = world.problem()
    for state in sample(reachable(problem, 400), 8):
        expected = by_label(problem.interpreter.successors(state))
        for with_diagrams in (True, False):
            assert by_label(successors(problem, state, with_diagrams=with_diagrams)) == expected, state


@on_random_worlds(free=10, shaped=1)
def test_unified_planning_has_the_same_successors_and_goals(world):
    problem = world.problem()
    inspector, states = Inspector(problem), reachable(problem, 400)
    for state in sample(states, 6):
        assert by_label(inspector.successors(state)) == by_label(problem.interpreter.successors(state)), state
    for state in sample(states, 6) + [state for state in states if problem.interpreter.is_goal(state)][:2]:
        assert inspector.is_goal(state) == problem.interpreter.is_goal(state), state


@on_random_worlds(free=2, shaped=0)
def test_fast_downward_finds_the_same_cost(world):
    pytest.importorskip("up_fast_downward")
    problem = world.problem()
    report = check(problem)
    assert report.status == "agree"
    assert [run.cost for run in report.external] == [cheapest(problem)]
