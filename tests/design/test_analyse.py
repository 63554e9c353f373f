"""`planner analyse`, held against counts on the interpreter and against rules that are edited by hand."""

import heapq
import json
import math
import shlex
from functools import cache
from textwrap import indent

import pytest
from helpers.command_line import ENDLESS, EXAMPLE, LEVELS, WALLED_IN, run, written
from helpers.manual import fences, page
from helpers.random_rules import on_random_worlds

import planner
from planner.design.level_graph import LevelGraph
from planner.design.mutants import mutants_of
from planner.design.mutations import mutations_of
from planner.language.checker import check_rules
from planner.language.diagnostics import Source

CORRIDOR = """domain corridor
place exit
cell ice: bool
legend
    "."
    "~" ice
    "S" start
    "E" exit
action step(d: direction) as U R D L
    move d
    cost 0 if here.ice else 1
goal here == exit
map
grid
"""
DOOR = """domain door
place exit
cell door, key, mud: bool
var has_key: bool
var fuel: 0..9 = 9
legend
    "."
    "D" door
    "k" key
    "~" mud
    "S" start
    "E" exit
action step(d: direction) as U R D L
    move d
    require has_key or not here.door
    if here.key
        has_key = true
    if here.mud
        fuel -= 4
action rest
after each move
    fuel -= 1
goal here == exit
map
grid
"""


def level_of(rules, grid):
    return planner.loads(rules + indent(grid, "    "))


def counted_by_hand(problem):
    """The optimum, the plans that have it, the states and the dead ends."""
    interpreter, start = problem.interpreter, problem.initial
    edges, costs, heap = {}, {start: 0}, [(0, 0, start)]
    while heap:
        cost, _, state = heapq.heappop(heap)
        if state not in edges:
            edges[state] = [step for _, step in interpreter.successors(state)]
            for after, price in edges[state]:
                if cost + price < costs.get(after, math.inf):
                    costs[after] = cost + price
                    heapq.heappush(heap, (cost + price, id(after), after))
    goals = set(filter(interpreter.is_goal, edges))
    best = min((costs[goal] for goal in goals), default=None)

    def leading_to(ends, moves):
        while more := {s for s in moves if s not in ends and any(after in ends for after in moves[s])}:
            ends = ends | more
        return ends

    alive = leading_to(goals, {s: [step.state for step in edges[s]] for s in edges})
    tight = {s: [t for t, price in edges[s] if costs[s] + price == costs[t]] for s in edges.keys() - goals}
    useful = leading_to({goal for goal in goals if costs[goal] == best}, tight)

    path = []

    @cache
    def ways(state):
        if state in goals or state in path:
            return 1 if state in goals else math.inf
        path.append(state)
        total = sum(ways(after) for after in tight[state] if after in useful)
        path.pop()
        return total

    return best and problem.cost_value(best), ways(start), len(edges), len(edges) - len(alive)


@on_random_worlds(free=8, shaped=0, movers=2)
def test_the_counts_are_the_interpreters(world):
    problem = world.problem()
    found = planner.analyse(problem, plans=6, mutants=False)
    assert (found.cost, found.optimal_plans, found.states, found.dead_ends) == counted_by_hand(problem)
    assert len(set(map(tuple, found.plans))) == min(6, found.optimal_plans)
    for plan in found.plans:
        state, cost, _, _ = problem.interpreter.replay(plan)
        assert problem.interpreter.is_goal(state) and problem.cost_value(cost) == found.cost


def test_counts_are_exact_at_any_size(tmp_path):
    side = 60
    field = "\n".join(["S" + "." * side, *["." * (side + 1)] * (side - 1), "." * side + "E"])
    assert planner.analyse(level_of(CORRIDOR, field), mutants=False).optimal_plans == math.comb(120, 60)
    steps = "".join(f"action on{n}\n    done += 1\n" for n in range(10))
    path = written(
        tmp_path, "ten.txt", f"domain ten\nvar done: 0..5000\n{steps}goal done == 5000\nmap\nsize 1, 1\n"
    )
    assert ", 100,000," in run("analyse", path, "--no-mutants").out
    assert f'"optimal_plans": 1{"0" * 5000},' in run("analyse", path, "--no-mutants", "--json").out


@pytest.mark.parametrize(
    ("grid", "count"), [("S~~E", math.inf), ("S~E", 1), ("SE~~", 1), ("~~.S.E", 1), ("S.\n.E", 2)]
)
def test_only_a_free_cycle_on_an_optimal_plan_makes_the_count_infinite(grid, count):
    found = planner.analyse(level_of(CORRIDOR, grid), plans=5, mutants=False)
    assert (found.optimal_plans, len(set(map(tuple, found.plans)))) == (count, min(count, 5))
    assert json.dumps(found.to_json()["optimal_plans"]) == ('"infinite"' if count == math.inf else str(count))


def test_a_limit_leaves_unknown_only_what_it_must(tmp_path):
    problem = level_of(CORRIDOR, "S.E......")
    facts = [planner.analyse(problem, mutants=False, max_expanded=most) for most in (0, 4, 8, 9)]
    assert [(a.cost, a.optimal_plans, a.states, a.dead_ends, a.complete) for a in facts] == [
        (None, None, None, None, False),
        (2, 1, None, None, False),
        (2, 1, None, None, False),
        (2, 1, 9, 0, True),
    ]
    for limit in (("--time-limit", 0.3), ("--max-expanded", 50)):
        code, out, _ = run("analyse", written(tmp_path, "lamps.txt", ENDLESS), *limit, "--json")
        found = json.loads(out)
        assert (code, found["complete"], found["states"], found["dead_ends"]) == (3, False, None, None)
        assert all(
            m["cost"] is m["needed"] is None for m in found["mutants"] or () if m["status"] == "gave-up"
        )


def test_a_mutant_costs_what_the_edited_rules_do():
    text = DOOR + "    k.SD.E"
    found = planner.analyse(planner.loads(text))
    mutants = {mutant.change: (mutant.line, mutant.cost, mutant.needed) for mutant in found.mutants}
    edited = planner.loads(text.replace("    require has_key or not here.door\n", ""))
    assert (found.cost, planner.solve(edited).cost) == (7, 3)
    assert mutants["without `require has_key or not here.door`"] == (15, 3, True)
    assert mutants["without `has_key = true`"] == (17, None, True)
    assert mutants["`here.key` is always true"] == (16, 5, True)
    assert mutants["without the action `rest`"] == (20, 7, False)
    assert mutants["without `fuel -= 1`"] == (22, 7, False)


@pytest.mark.parametrize(
    ("numbers", "change", "true_cost", "cost"),
    [
        ("2 5  1 0  1 4  1 0  0 2 1", "the agent may go one row past the last", 4, 4),
        ("1 5  0 0  0 4  1 0  0 2 1", "the agent may go one row past the last", None, 6),
        ("5 1  0 0  4 0  1 0  2 0 1", "the agent may go one column past the last", None, 6),
        ("1 4  0 0  0 3  0 2  0 1  0 2  0 2  0 3", "and here.waiting != none` becomes an `elif`", 3, 5),
        ("4 5  0 0  2 2  2 0  1 1 1  2 3 1", "compares only `rank`", 4, 6),
    ],
)
def test_mutants_of_the_edges_and_of_the_fellowship_s_branches(numbers, change, true_cost, cost):
    found = planner.analyse(planner.loads(numbers, domain="fellowship"))
    (mutant,) = (mutant for mutant in found.mutants if mutant.change.endswith(change))
    assert (found.cost, mutant.cost) == (true_cost, cost)


def test_declining_a_forced_step_is_free_and_is_no_move():
    found = planner.analyse(level_of(DOOR, "S..~....E"))
    mutants = {mutant.change: mutant for mutant in found.mutants}
    assert (found.status, found.optimal_plans, found.dead_ends) == ("unsolvable", 0, found.states)
    assert mutants["the step on `here.mud` is optional"].cost == 8
    assert mutants["`fuel` starts one higher"].status == "refused"


def test_a_search_that_forgets_the_key_finds_no_plan():
    found = planner.analyse(level_of(DOOR.replace("    fuel -= 1", "    cost 1"), "k.SD.E"))
    (forgetful,) = (mutant for mutant in found.mutants if "leaves `has_key` out" in mutant.change)
    assert (forgetful.line, forgetful.status, forgetful.needed) == (4, "unsolvable", True)


def test_a_map_kills_a_mutant_only_if_no_tie_can_save_it():
    def trial(grid):
        level = LevelGraph(level_of(DOOR, grid))
        level.explore(1000)
        (lax,) = (m for m in mutants_of(level.problem.domain) if m.change.startswith("without `require"))
        return lax.trial(level, 1000).scores[0]

    tie, kill, miss = trial("SD\n.E"), trial("SDE\n..."), trial("S.E\n.D.")
    assert miss == 0 < tie < kill == 1


LATER_STATEMENTS = """domain later
cell lit: bool
def joined(c: cell) = c == start or c.lit and any d: direction: joined(c + d)
procedure light(c: cell)
\tc.lit = true  # A comment, and tabs.
action spread(d: direction)
    var left: 0..2 = 2
    for c: cell where joined(c) and inside(c + d) together
        do light(c + d)
    while true
        left -= 1
        if left < 1
            break
goal all c: cell: joined(c)
map
size 1, 3
start = 0, 0
"""


def test_procedures_loops_and_recursion_are_mutated():
    found = planner.analyse(planner.loads(LATER_STATEMENTS))
    lost = {mutant.change for mutant in found.mutants if mutant.status == "unsolvable"}
    assert (found.cost, found.complete) == (2, True)
    assert lost >= {"without `c.lit = true`", "without `do light(c + d)`", "without `break`"}
    assert "`c == start` is always false" in lost


@pytest.mark.parametrize(
    "text", [DOOR + "    SE", LATER_STATEMENTS, EXAMPLE.read_text()], ids=["door", "later", "fellowship"]
)
def test_every_edit_but_one_of_a_bound_compiles(text):
    for mutation in mutations_of(planner.loads(text).domain):
        if mutation.kind != "bound":
            assert check_rules(Source("mutant", mutation.text)).actions


def test_the_command(tmp_path):
    code, out, _ = run("analyse", EXAMPLE, "--plans", 2)
    assert (code, out.splitlines()[3]) == (0, "478 states, 64 dead ends (13.4%)")
    assert "line 27: without `watched = steps`: the optimum falls from 34 to 32" in out
    assert run("analyse", "-", "--no-mutants", stdin=WALLED_IN).code == 1
    rows = json.loads(run("analyse", written(tmp_path, "levels.txt", LEVELS), "--json").out)["results"]
    assert [(row["level"], row["cost"], row["optimal_plans"]) for row in rows] == [
        (1, 1, 1),
        (2, 2, 1),
        (3, None, 0),
    ]
    with pytest.raises(planner.InputError, match="whole number"):
        planner.analyse(planner.load(EXAMPLE), plans=-1)


def test_from_a_draft_to_one_solution(tmp_path, monkeypatch):
    """An example without a file shows some of the lines that the command before it prints."""
    monkeypatch.chdir(tmp_path)
    outputs = []
    for language, file, text in fences(page("designing.md")):
        if file:
            written(tmp_path, file, text)
        elif language == "sh":
            code, out, errors = run(*shlex.split(text)[1:])
            assert code == 0, errors
            outputs.append(out)
        elif language == "python":
            exec(text, {})
        else:
            assert set(text.splitlines()) - {"  ..."} <= set(outputs[-1].splitlines()), outputs[-1]
    assert any(", 1 optimal plan\n" in out for out in outputs)


def test_a_mutant_in_which_no_move_ever_applies():
    mutants = planner.analyse(planner.loads("S.T\n")).mutants
    assert [m.status for m in mutants if m.change == "without the action `step`"] == ["unsolvable"]
