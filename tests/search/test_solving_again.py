"""What is kept from one solve to the next spares work, and has no other effect."""

import re

import pytest
from helpers.support import ROOT

from planner import load, solve
from planner.control.config import SearchConfig


def example(name):
    return load(ROOT / "domains" / name / "example.txt", domain=name)


def all_but_the_times(result):
    lines = [re.sub(r" \([\d.]+ s\)$", "", line) for line in result.explanation]
    lines = [line for line in lines if not line.startswith(("loading:", "rules:"))]  # Where the time went.
    return result.moves, result.expanded, result.generated, result.states_by_part, lines


@pytest.mark.parametrize("name", ["fellowship", "treasure", "vault", "ricochet", "sokoban", "minigrid"])
def test_no_result_depends_on_what_was_solved_before(name):
    problem = example(name)
    _, step = next(problem.interpreter.successors(problem.initial))
    for options in ({"search": "greedy"}, {}, {"without": "reachability"}, {"start": step.state}, {}):
        fresh = solve(example(name), **options)
        solve(problem, **options)
        again = solve(problem, **options)
        assert all_but_the_times(again) == all_but_the_times(fresh)
        assert again.work < fresh.work


@pytest.mark.parametrize("probe_work", [50, 10**6])
@pytest.mark.parametrize("earlier", ["ucs", "astar"])
def test_a_probe_does_not_depend_on_what_was_solved_before(earlier, probe_work):
    problem, config = example("sokoban"), SearchConfig(work_before_probing=100, probe_work=probe_work)
    fresh = solve(example("sokoban"), config=config)
    assert fresh.states_by_part["probing"] > 0
    solve(problem, search=earlier, config=config)
    assert all_but_the_times(solve(problem, config=config)) == all_but_the_times(fresh)


def test_a_family_can_forget():
    problem = example("fellowship")
    first = solve(problem)
    problem.family.forget()
    assert solve(problem).work == first.work
