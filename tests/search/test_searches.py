import os
import re
import threading

import pytest
from helpers.support import ROOT, run_planner
from helpers.worlds import World, cheapest, reachable

from planner import InputError, generate, load, loads, solve
from planner.search import SEARCHES, trace
from planner.search import dispatch as algorithms

DETOUR = "SAAT\n....\n"
EXAMPLE = ROOT / "domains" / "fellowship" / "example.txt"


@pytest.fixture(scope="module")
def quest():
    """Too large for a search without derived heuristics."""
    return generate("fellowship", rows=40, cols=40, seed=3, counts={"members": 14})


@pytest.mark.parametrize("search", ["bfs", "ids"])
def test_fewest_moves_is_not_called_optimal_when_costs_differ(search):
    result = solve(loads(DETOUR), search=search)
    assert (result.moves, result.cost, result.optimal, result.lower_bound) == (["R"] * 3, 7, False, 3)


@pytest.mark.parametrize("search", SEARCHES)
def test_every_search_stops_where_there_is_no_plan(search):
    result = solve(loads(".|T\n..|\nS..\n"), search=search)
    assert (result.status, result.moves, result.optimal, result.lower_bound) == (
        "unsolvable",
        None,
        False,
        None,
    )


@pytest.mark.parametrize("search", ["bfs", "ucs"])
def test_blind_searches_expand_each_state_once(search):
    problem = loads("1 5\n0 0\n0 4\n1 1\n0 3 0\n0 1\n0 2\n")
    result = solve(problem, search=search)
    states = reachable(problem, 1000)
    assert (result.status, result.expanded) == ("unsolvable", len(states))
    assert result.generated == sum(len(list(problem.interpreter.successors(state))) for state in states)


@pytest.mark.parametrize("weight", [1, 1.2, 3, 1e30])
@pytest.mark.slow
def test_weighted_search_stays_within_its_factor(quest, weight):
    best, result = solve(quest).cost, solve(quest, search="wastar", weight=weight)
    assert result.lower_bound <= best <= result.cost <= weight * result.lower_bound
    assert result.optimal == (result.cost == result.lower_bound)


def test_the_trace_has_a_cell_for_each_expansion_and_astar_needs_fewer():
    problem = load(EXAMPLE)
    (informed, few), (blind, many) = (trace(problem, search=search) for search in ("astar", "ucs"))
    assert (len(few), len(many)) == (informed.expanded, blind.expanded)
    assert few[0] == many[0] == problem.start
    assert len(few) < len(many)


@pytest.mark.slow
def test_renaming_everything_in_the_rules_changes_nothing(quest, tmp_path):
    rules = quest.domain.source.text
    for old in ("fellowship", "orc", "member", "load", "waiting", "delivered", "gondor", "watched", "guard"):
        rules = re.sub(rf"\b{old}\b", f"x{old[::-1]}", rules)
    (tmp_path / "renamed.rules").write_text(rules)
    original, renamed = solve(quest), solve(loads(quest.map.source.text, domain=tmp_path / "renamed.rules"))
    assert renamed.domain == "xpihswollef"
    assert (renamed.moves, renamed.expanded) == (original.moves, original.expanded)


@pytest.mark.slow
def test_the_plan_is_the_same_under_any_hash_seed(quest, tmp_path):
    (tmp_path / "quest.txt").write_text(quest.map.source.text)
    runs = [
        run_planner("solve", tmp_path / "quest.txt", env={**os.environ, "PYTHONHASHSEED": s}) for s in "12"
    ]
    assert {run.stdout for run in runs} == {"".join(solve(quest).moves) + "\n"}


def test_the_explanation_names_what_was_derived(quest):
    topics = dict(line.split(": ", 1) for line in solve(quest).explanation)
    assert "14 of delivered" in topics["variables"]
    assert topics["tour"].startswith("14 goal facts")
    assert "here, watched" in topics["macro moves"]
    assert all(re.search(r"\(\d+\.\d{3} s\)$", text) for text in topics.values())


def test_a_state_may_be_many_words_wide():
    rules = """
    domain crumbs
    cell crumbs: 0..3 = 3
    action go as R
        move east
        here.crumbs -= 1
    goal here.column == columns - 1 and sum(c: cell, c.crumbs) == 2 * columns + 1
    """
    result = solve(World(rules, "map\nsize 1, 300\nstart = (0, 0)\n").problem())
    assert result.cost == 299
    assert int(re.search(r"(\d+) bits", result.explanation[0])[1]) > 500


def test_rules_too_wide_to_ground_are_run_on_each_state():
    rules = """
    domain meters
    place exit
    var a, b: 0..5000
    action step(d: direction) as U R D L
        move d
        a += 1
        b += 1 + d.column
    goal here == exit and b == 9 and a > 0
    """
    problem = World(rules, "map\nsize 3, 4\nstart = (0, 0)\nexit = (2, 3)\n").problem()
    problem = problem.with_values({"b": 1})
    result = solve(problem)
    assert "code that runs on each state" in result.explanation[1]
    assert (result.cost, result.optimal) == (cheapest(problem), True)


def test_costs_too_large_to_add_exactly_are_refused():
    rules = "domain dear\naction go as R\n    move east\n    cost 1000000000 * 1000000000\ngoal here.column == 9\n"
    with pytest.raises(InputError, match="too large to add up"):
        solve(World(rules, "map\nsize 1, 10\nstart = (0, 0)\n").problem())


def test_threads_may_solve_one_family_at_once():
    base = generate("forest", rows=150, cols=150, seed=1)
    problems = [base.with_values({"start": cell}) for cell in range(0, 20_000, 1001)]
    alone, together = [solve(problem).cost for problem in problems], {}
    threads = [threading.Thread(target=lambda p=p: together.update({p: solve(p).cost})) for p in problems]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [together[problem] for problem in problems] == alone


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda p: p.plan.pop(), "rules reject"),
        (lambda p: p.learn(p.lower_bound + 1), "disagree on the cost"),
    ],
)
def test_the_replay_catches_a_faulty_search(monkeypatch, fault, message):
    def faulty(*arguments):
        algorithms.run_search(*arguments)
        fault(arguments[-1])

    monkeypatch.setattr("planner.search.solver.run_search", faulty)
    with pytest.raises(RuntimeError, match=message):
        solve(loads(DETOUR))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"search": "a-star"}, "did you mean `astar`"),
        ({"weight": 2}, "takes no weight"),
        ({"search": "wastar", "weight": 0.5}, "1 or more"),
        ({"search": "wastar", "weight": float("nan")}, "1 or more"),
        ({"time_limit": -1}, "0 or more"),
        ({"start": "home"}, "not a state of this problem"),
    ],
)
def test_bad_options_are_input_errors(options, message):
    with pytest.raises(InputError, match=message):
        solve(loads(DETOUR), **options)


def corridor(declarations, statements, length, goal="here.column == columns - 1"):
    body = "".join(f"    {line}\n" for line in statements)
    rules = f"domain corridor\n{declarations}\naction go as R\n    move east\n{body}goal {goal}\n"
    return World(rules, f"map\nsize 1, {length}\nstart = (0, 0)\n").problem()


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.slow
def test_a_plan_too_dear_to_count_is_refused_and_never_called_impossible(search):
    cost, length = (
        (60000000.5, 3) if search == "ids" else (10000.5, 40_002)
    )  # It takes a round for each cell.
    problem = corridor("var odd: bool", ["odd = not odd", f"cost {cost}"], length)
    with pytest.raises(InputError, match="too large to add up"):
        solve(problem, search=search)


@pytest.mark.parametrize("search", ["astar", "ucs", "idastar"])
def test_a_prohibitive_move_does_not_get_in_the_way(search):
    problem = corridor("action fly as F\n    move east\n    cost 99999999", ["cost 1.5"], 3)
    assert solve(problem, search=search).cost == 3


@pytest.mark.slow
def test_a_cell_may_count_far():
    problem = corridor(
        "cell n: 0..200000\naction stay\n    here.n += 1", [], 2, "here.n == 70 and here.column == 1"
    )
    assert solve(problem).cost == 71


@pytest.mark.slow
def test_wide_counters_may_decide_what_a_cell_becomes():
    declarations = "cell mark: 0..1\nvar a, b: 0..9999"
    problem = corridor(
        declarations, ["a += 1", "b += 2", "here.mark = (a + b) % 2"], 3, "here.mark == 0 and a > 0"
    )
    assert solve(problem).cost == cheapest(problem) == 2


def test_a_path_in_place_of_a_problem_says_what_to_do():
    with pytest.raises(TypeError, match=r"planner\.load"):
        solve("map.txt")


def test_the_explanation_names_the_line_of_a_goal_that_heuristics_cannot_use():
    problem = corridor("cell mark: bool", ["here.mark = true"], 4, "any c: cell: c.mark and (c + east).mark")
    line = problem.domain.source.text.count("\n")
    assert any(text.startswith(f"goal: line {line} ties") for text in solve(problem).explanation)
    assert not any(text.startswith("goal:") for text in solve(corridor("", [], 4)).explanation)
