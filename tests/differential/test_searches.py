"""Every search, and every shortcut and heuristic, is held against `ucs` and against Dijkstra's algorithm in Python."""

from math import inf

import pytest
from helpers.random_rules import on_random_worlds
from helpers.search_support import eager, solve_every_way
from helpers.worlds import cheapest, reachable, sample

from planner.control.config import SearchConfig
from planner.language.diagnostics import InputError
from planner.model.problem import Problem
from planner.search import solve

pytestmark = pytest.mark.slow


def verdict(result):
    return result.status, result.cost, result.optimal or result.status == "unsolvable"


def expected(problem, start=None):
    cost = cheapest(problem, start)
    return "unsolvable" if cost is None else "solved", cost, True


@on_random_worlds(free=20, shaped=4, movers=10, puzzles=1)
def test_no_shortcut_or_heuristic_loses_an_optimal_plan(world):
    problem = world.problem()
    results = {search: solve(problem, search=search) for search in ("ucs", "astar")} | solve_every_way(
        problem
    )
    assert {way: verdict(result) for way, result in results.items()} == dict.fromkeys(
        results, expected(problem)
    )


@on_random_worlds(free=10, shaped=3, movers=5, puzzles=1)
def test_changing_heuristics_in_mid_search_loses_no_optimal_plan(world):
    best = expected(world.problem())
    for search, advance in (("astar", 300), ("astar", 10_000), ("idastar", 2000)):
        config = eager(advance, worthwhile=0.85 if advance == 300 else inf)
        assert verdict(solve(world.problem(), search=search, config=config)) == best, (search, advance)


@on_random_worlds(free=10, shaped=0, movers=4)
def test_simplifying_even_the_narrowest_counters_loses_no_optimal_plan(world):
    problem = world.problem()
    config = SearchConfig(wide_counter=0, first_counter_guess=1)
    assert verdict(solve(problem, config=config)) == expected(problem)


@on_random_worlds(free=6, shaped=2)
def test_queries_that_share_their_tables_are_each_optimal(world):
    first = world.problem()
    first.family.size = 1000
    cells = [state.here for state in reachable(first, 100)]
    place = first.domain.goal_place
    for start, end in zip(sample(cells, 4), sample(cells[::-1], 4), strict=True):
        try:
            problem = first.with_values({"start": start} | ({place.name: end} if place else {}))
        except InputError:  # The rules may refuse the new places.
            continue
        if len(reachable(problem, 2000)) < 2000:
            assert verdict(solve(problem)) == expected(Problem(problem.map)), (start, end)


@on_random_worlds(free=20, shaped=2)
def test_the_other_searches_claim_no_more_than_they_prove(world):
    problem = world.problem()
    status, best, _ = expected(problem)
    for search, weight in (("idastar", None), ("ids", None), ("bfs", None), ("greedy", None), ("wastar", 2)):
        result = solve(problem, search=search, weight=weight)
        assert result.status == status, search
        if best is not None:
            assert (result.lower_bound or 0) <= best <= result.cost, search
            assert result.optimal or search != "idastar"
            assert result.cost == best or not result.optimal, search
            assert weight is None or result.cost <= weight * best


@on_random_worlds(free=20, shaped=2)
def test_a_search_from_a_later_state_is_optimal(world):
    problem = world.problem()
    states = reachable(problem, 300)
    for start in (states[len(states) // 2], states[-1]):
        assert verdict(solve(problem, start=start)) == expected(problem, start), start
