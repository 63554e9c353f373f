"""Fractional costs become whole ones, and what rounding may hide is bounded."""

from fractions import Fraction
from math import sqrt

import pytest
from helpers.pddl_support import example, fast_downward, walker
from hypothesis import given
from hypothesis import strategies as st

from planner.language.tree import SCALE
from planner.pddl import export
from planner.pddl.instance.costs import MAX_TOTAL, choose_scale


@pytest.mark.parametrize(
    ("cost", "scale", "optimum"), [("2.0", 1, 6), ("0.5", 10, 1.5), ("1.125", 1000, 3.375)]
)
@pytest.mark.slow
def test_short_decimals_are_exact(cost, scale, optimum, tmp_path):
    problem = walker(move=f"cost {cost}").problem()
    assert export(problem, tmp_path).cost_scale == scale
    assert fast_downward(problem, tmp_path).cost == optimum


@pytest.mark.slow
def test_whole_costs_are_never_scaled(tmp_path):
    assert export(walker(move="cost 1000000000").problem(), tmp_path).cost_scale == 1


@pytest.mark.slow
def test_other_costs_get_the_largest_scale_at_which_any_plan_fits(tmp_path):
    problem = example("octile")
    longest = problem.rows * problem.columns * sqrt(2)
    scale = export(problem, tmp_path).cost_scale
    assert scale * longest < MAX_TOTAL <= (scale + 1) * longest


@pytest.mark.slow
@given(st.lists(st.integers(0, 1000 * SCALE), min_size=1, max_size=8), st.integers(1, 10**6))
def test_the_bound_is_never_above_a_true_cost(plan, moves):
    scale = choose_scale(plan, SCALE, moves * max(plan))
    bound = scale.least_cost(sum(map(scale.scaled, plan)))
    assert bound == sum(plan) if scale.exact else bound <= sum(plan)
    assert all(abs(Fraction(cost * scale.factor, SCALE) - scale.scaled(cost)) <= 0.5 for cost in plan)
