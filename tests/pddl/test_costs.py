"""Fractional costs become whole ones, and what rounding may hide is bounded."""

import json
from fractions import Fraction
from math import sqrt

import pytest
from helpers.pddl_support import example, fast_downward, walker
from hypothesis import given
from hypothesis import strategies as st

import planner
from planner.cli import main
from planner.language.tree import SCALE
from planner.pddl import export
from planner.pddl.instance.costs import MAX_TOTAL, choose_scale
from planner.pddl.plans import pddl_plan_text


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
    assert bound == sum(plan) if not scale.rounding else bound <= sum(plan)
    assert all(abs(Fraction(cost * scale.factor, SCALE) - scale.scaled(cost)) <= 0.5 for cost in plan)


UNEVEN = walker(move="cost 50000000.0 if d == west else 0.0617")


@pytest.mark.parametrize("copies", [1, 2], ids=["a problem", "a set"])
def test_costs_that_rounding_would_change_are_refused(copies, tmp_path, capsys):
    maps = [tmp_path / f"{number}.txt" for number in range(copies)]
    for path in maps:
        path.write_text(UNEVEN.rules + UNEVEN.map)
    assert main(["export", *map(str, maps), "--out", str(tmp_path / "out")]) == 2
    assert "too uneven for PDDL: they run from 0.0617 to 50000000" in capsys.readouterr().err
    assert not list(tmp_path.rglob("*.pddl"))


def test_nothing_else_hands_out_those_costs():
    with pytest.raises(planner.InputError, match="too uneven"):
        planner.to_unified_planning(UNEVEN.problem())
    with pytest.raises(planner.InputError, match="too uneven"):
        pddl_plan_text(UNEVEN.problem(), "RRD")


def test_any_rounding_is_reported(tmp_path, capsys):
    world = walker(move="cost sqrt(2)")
    (tmp_path / "map.txt").write_text(world.rules + world.map)
    assert main(["export", str(tmp_path / "map.txt"), "--out", str(tmp_path), "--json"]) == 0
    out, err = capsys.readouterr()
    assert 0 < json.loads(out)["rounding"] < 1e-7
    assert "costs are rounded" in err and "costs are rounded" in (tmp_path / "problem.pddl").read_text()
    with pytest.warns(UserWarning, match="costs are rounded"):
        planner.to_unified_planning(world.problem())


def test_a_long_plan_on_a_large_map_does_not_coarsen_the_costs():
    scale = choose_scale([SCALE, round(sqrt(2) * SCALE)], SCALE, 10**8 * SCALE)
    assert (scale.factor, scale.is_material) == (1000, False)
