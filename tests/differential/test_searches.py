"""Every search, and every shortcut and bound, is held against `ucs` and against Dijkstra's algorithm in Python."""

from random_rules import on_random_worlds
from worlds import cheapest, reachable

from planner.search import solve
from planner.search.inspection import solve_every_way


def verdict(result):
    return result.status, result.cost, result.optimal or result.status == "unsolvable"


def expected(problem, start=None):
    cost = cheapest(problem, start)
    return "unsolvable" if cost is None else "solved", cost, True


@on_random_worlds(free=50, shaped=8)
def test_no_shortcut_or_bound_loses_an_optimal_plan(world):
    problem = world.problem()
    results = {search: solve(problem, search=search) for search in ("ucs", "astar")} | solve_every_way(
        problem
    )
    assert {way: verdict(result) for way, result in results.items()} == dict.fromkeys(
        results, expected(problem)
    )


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
