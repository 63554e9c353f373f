"""Queries that share landmarks and remembered moves, held against problems that share nothing."""

from collections import Counter
from random import Random

import pytest
from helpers.random_rules import FACTOR, KINDS, SEED
from helpers.worlds import World, cheapest, native

from planner import generate, solve
from planner.control.config import SearchConfig
from planner.language.diagnostics import InputError
from planner.model.problem import Problem
from planner.search.routes._grid_astar import GridAStar
from planner.search.solver import Options, Run
from planner.system.limits import Limits

TOLLS = """\
domain tolls
place exit
legend
    "."
    "S" start
    "X" exit
action step(d: direction) as N E S W
    move d
    cost here.column
goal here == exit
"""


def queries(name, worlds, each):
    """Problems between any two cells, reachable or not, in families said to be large."""
    for seed in range(SEED, SEED + FACTOR * worlds):
        first, random = KINDS[name](seed).problem(), Random(seed)
        first.family.size = random.choice([25, 100, 300, 10_000])
        for _ in range(each):
            start, end = random.choices(range(first.rows * first.columns), k=2)
            try:
                yield first.with_values({"start": start, "exit": end})
            except InputError:
                continue


def landmark_line(result):
    return next((line for line in result.explanation if line.startswith("ALT")), "")


@pytest.mark.slow
def test_landmarks_lose_no_optimal_plan_in_either_direction():
    ways = Counter()
    for problem in queries("positions", 30, 8):
        result, best = solve(problem, without="contraction hierarchy"), cheapest(Problem(problem.map))
        assert (result.cost, result.optimal) == (best, best is not None), problem.map.source.text
        line = landmark_line(result)
        ways["reversed" if "from the goal" in line else "forwards" if "landmark" in line else "none"] += 1
    assert min(ways["reversed"], ways["forwards"]) >= 3, ways


def is_contracted(result):
    return any(
        line.startswith("contraction hierarchy") and "shortcuts" in line for line in result.explanation
    )


@pytest.mark.slow
@pytest.mark.parametrize("most_witness_cells", [1, 100])
def test_a_contraction_hierarchy_loses_no_optimal_plan(most_witness_cells):
    config, contracted = (
        SearchConfig(contraction_work=1000.0, most_witness_cells=most_witness_cells),
        Counter(),
    )
    for problem in queries("positions", 30, 6):
        result, best = solve(problem, config=config), cheapest(Problem(problem.map))
        assert (result.cost, result.optimal) == (best, best is not None), problem.map.source.text
        contracted[result.status] += is_contracted(result)
    assert contracted["solved"] >= 30 and contracted["unsolvable"] >= 3, contracted


@pytest.mark.parametrize(
    "cost", ["here.column", "here.row % 2", "1 + (here.row * 7 + here.column * 13) % 900"]
)
def test_each_route_search_agrees_with_uniform_cost_on_uneven_ground(cost):
    """The frontier is wide enough for cells to wait in bands, and moves cost more one way than the other."""
    rows = ["S" + "." * 39, *["." * 40] * 38, "." * 39 + "X"]
    first, random = World(TOLLS.replace("here.column", cost), native(rows)).problem(), Random(SEED)
    first.family.size = 100
    problems = [
        first.with_values({"start": random.randrange(1600), "exit": random.randrange(1600)})
        for _ in range(20)
    ]
    costs = [solve(problem, search="ucs").cost for problem in problems]
    for config in (SearchConfig(), SearchConfig(most_landmarks=0), SearchConfig(contraction_work=1e6)):
        results = [solve(problem, config=config) for problem in problems]
        assert [result.cost for result in results] == costs
        assert is_contracted(results[0]) == (config.contraction_work > 1)


def test_a_hierarchy_that_outruns_its_budget_gives_way_to_landmarks():
    result = solve(forest(3000), config=SearchConfig(contraction_work=0.007))
    assert result.optimal and "31 landmarks" in landmark_line(result)
    assert any(line.startswith("contraction hierarchy: tried, not used") for line in result.explanation)


def test_a_search_of_a_hierarchy_keeps_the_limit_on_states():
    problem, config = forest(3000), SearchConfig(contraction_work=1000.0)
    whole = solve(problem, config=config)
    assert solve(problem, config=config, max_expanded=whole.expanded).moves == whole.moves
    result = solve(problem, config=config, max_expanded=3)
    assert (result.limit, result.expanded, result.optimal) == ("expanded", 3, False)


def test_the_tables_of_one_configuration_do_not_serve_another():
    problem = forest(3000)
    assert landmark_line(solve(problem))
    assert not landmark_line(solve(problem, without="ALT"))


def test_the_limits_are_checked_while_a_large_map_is_marked():
    class Watched(Limits):
        def check(self, extra_bytes=0):
            claims.append(extra_bytes)

    claims, rows = [], ["SX" + "." * 1022, *["." * 1024] * 1023]
    run = Run(World(TOLLS.replace("here.column", "1"), native(rows)).problem(), Options())
    run.result()
    with Watched().uninterrupted():
        GridAStar(run.translation.task.diagrams, 1024)
    assert claims == [16 << 20] + [4 << 20] * 4


@pytest.mark.slow
def test_remembered_moves_replay_as_the_plain_interpreter_does():
    random, outcomes = Random(SEED), Counter()
    for problem in queries("positions", 25, 6):
        alone, state, plan = Problem(problem.map), problem.initial, []
        for _ in range(20):
            if steps := list(alone.interpreter.successors(state)):
                label, (state, _) = random.choice(steps)
                plan.append(label)
        plan += random.choices(list(problem.moves), k=2)
        replay = problem.interpreter.replay(iter(plan))
        assert replay == problem.interpreter.replay(plan) == alone.interpreter.replay(plan)
        outcomes[bool(problem.interpreter._compiled.remembered), replay.refusal is None] += 1
    assert min(outcomes[True, True], outcomes[True, False]) >= 10, outcomes


def test_moves_with_more_effects_than_can_be_remembered_are_run_again():
    problem = World(TOLLS, native(["S" + "." * 399 + "X"])).problem()
    problem.family.size = 1000
    assert [solve(problem).cost for _ in range(2)] == [400 * 401 // 2] * 2
    assert problem.interpreter._compiled.remembered


def test_remembered_costs_add_up_past_a_machine_word():
    rules = TOLLS.replace("here.column", "1000000 * 1000000 * 1000000")
    problem = World(rules, native(["S.X"])).problem()
    problem.family.size = 1000
    assert problem.interpreter.replay(["E", "W"] * 20).cost == 40 * 10**18


def forest(queries):
    problem = Problem(generate("forest", rows=60, cols=60, seed=1).map)
    problem.family.size = queries
    return problem


def test_landmarks_spare_expansions():
    alone, shared = solve(forest(1)), solve(forest(3000))
    assert shared.cost == alone.cost
    assert shared.expanded < alone.expanded


def test_queries_do_with_as_many_landmarks_as_fit():
    assert landmark_line(solve(forest(3000))).startswith("ALT: 31 landmarks, shared by 3,000 queries")
    result = solve(forest(3000), config=SearchConfig(landmark_memory_share=0))
    assert result.optimal
    assert landmark_line(result).startswith("ALT: 1 landmark,")
