"""What makes each state of a long search cheaper leaves its result as it is."""

from pathlib import Path
from random import Random

import pytest
from helpers.search_support import Compiled
from helpers.worlds import World, cheapest, native, reachable

from planner import solve
from planner.control.config import SearchConfig
from planner.search.algorithms._best_first import BestFirst
from planner.search.heuristics._stored_distances import IndexedDistances
from planner.search.heuristics.action_landmarks import ActionLandmarkBuilder
from planner.search.heuristics.patterns.projection import project

HILLS = """\
domain hills
cell height: 0..9
place start = cell(0, 0)
var last: direction?
legend
    "0".."9" height = digit
action step(d: direction)
    require d != last
    last = d
    cost 1 + abs((here + d).height - here.height)
    move d
goal here == cell(rows - 1, columns - 1)
"""


def hills(side):
    random = Random(side)
    return World(
        HILLS, native(["".join(random.choices("0123456789", k=side)) for _ in range(side)])
    ).problem()


@pytest.mark.parametrize("bits", [1, 2, 4])
def test_coarse_ties_keep_the_optimum(bits):
    problem = hills(20)
    result = solve(problem, config=SearchConfig(expansions_per_batch_member=1, late_tie_bits=bits))
    assert (result.cost, result.optimal) == (cheapest(problem), True)


def test_an_indexed_pattern_database_has_the_same_distances():
    problem = hills(7)
    compiled = Compiled(problem)
    projection = project(compiled.analysis, compiled.task.goal, [0])
    hashed, indexed = (projection.heuristic(compiled.meter, may_index) for may_index in (False, True))
    assert isinstance(indexed, IndexedDistances)
    states = [compiled.translation.pack(state) for state in reachable(problem, 500)]
    assert [indexed.at(state) for state in states] == [hashed.at(state) for state in states]
    assert indexed.at(compiled.task.start) > 12


def test_a_search_goes_on_with_diagrams_from_the_states_that_it_has():
    problem = hills(12)
    as_code, with_diagrams = Compiled(problem, as_bytecode=True), Compiled(problem)
    whole, halves = (BestFirst(as_code.moves, None, as_code.task.start) for _ in range(2))
    halves.advance(100, 10**9)
    halves.expand_by(with_diagrams.moves)
    for search in (whole, halves):
        search.advance(10**6, 10**9)
    assert (halves.expanded, halves.node(halves.found)[0]) == (whole.expanded, cheapest(problem))
    assert halves.work < whole.work


def test_each_colour_that_is_left_takes_a_move():
    random = Random(1)
    grid = native(["".join(random.choices("123456", k=8)) for _ in range(8)])
    problem = World((Path(__file__).parents[2] / "examples/worlds/floodit.rules").read_text(), grid).problem()
    compiled = Compiled(problem, as_bytecode=True, grounding_work=0)
    (builder,) = compiled.candidates(ActionLandmarkBuilder)
    assert builder.heuristic.at(compiled.task.start) == 6
    guided, blind = solve(problem, without="probing"), solve(problem, without=["probing", "action landmarks"])
    assert (guided.cost, guided.optimal) == (blind.cost, True)
    assert 3 * guided.expanded < blind.expanded


def test_free_moves_do_not_pad_a_long_plan():
    rules = """\
domain switches
place start = cell(0, 0)
var on[1..3]: bool
action step(d: direction)
    move d
action flip(k: 1..3)
    cost 0
    on[k] = not on[k]
goal here == cell(0, 99)
"""
    problem = World(rules, "map\nsize 1, 100\n").problem()
    result = solve(problem, config=SearchConfig(expansions_per_batch_member=50, late_tie_bits=1))
    assert (result.cost, len(result.moves)) == (99, 99)


@pytest.mark.parametrize(
    ("lines", "cost"),
    [
        # The loop never takes the index 5, at which its filter would overflow.
        ("for i: 0..2 where i * 1000000000 * 1000000000 > k; mark[i] = true", 2),
        ("for i: 0..2 where count(j: 1..many where j % 7 == i) > k; mark[i] = true", 2),
        ("let own = k; for i: 0..2 where i == own + 1; mark[i] = true", 3),
    ],
)
def test_action_landmarks_take_any_guard(lines, cost):
    *lets, head, write = lines.split("; ")
    rules = f"""\
domain marks
param many = 200000
var mark[0..5]: bool
action last
    mark[5] = true
action set(k: 0..1)
    {"".join(lets)}
    {head}
        {write}
goal mark[1] and mark[2] and mark[5]
"""
    compiled = Compiled(World(rules, "map\nsize 1, 1\n").problem(), as_bytecode=True, grounding_work=0)
    estimates = [
        builder.heuristic.at(compiled.task.start) for builder in compiled.candidates(ActionLandmarkBuilder)
    ]
    assert all(estimate <= cost for estimate in estimates)
    assert not lets or estimates == [cost]


def test_a_heuristic_outlives_a_regrounding_so_that_no_state_is_reopened(monkeypatch):
    rules = """\
        domain climb
        cell height: 0..9
        var stamina: 0..100 = 100
        legend
            "0".."9" height = digit
        action step(d: direction)
            stamina -= max(0, (here + d).height - here.height)
            cost 1 + (here + d).height
            move d
        goal here == cell(rows - 1, columns - 1)
        """
    random = Random(1)
    grid = ["".join(random.choices("0123456789", k=60)) for _ in range(60)]
    problem = World(rules, native(grid) + "start = (0, 0)\n").problem()
    monkeypatch.setattr("planner.grounding.regrounding._PART_FOR_ALL", 1)
    config = SearchConfig(
        grounding_work=0, grounding_work_for_map=0, grounding_work_per_move=60, first_regrounding=400_000
    )
    result, as_code = (solve(problem, config=config, without=off) for off in ((), "regrounding"))
    assert any(line.startswith("regrounding: decision diagrams") for line in result.explanation)
    assert result.cost == as_code.cost == 433
    assert result.expanded < 1.1 * as_code.expanded
