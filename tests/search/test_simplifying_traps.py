"""Worlds in which a careless simplification, relaxation or symmetry would lose the best plan."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from helpers.search_support import Compiled, eager, solve_every_way, solve_simplified
from helpers.worlds import World, cheapest, native

from planner.control.budget import finish
from planner.invariants.dominance import find_resources
from planner.search import solve
from planner.search.schedule.reductions import SymmetryBuilder

HEAD = 'domain trap\nplace exit\nlegend\n    "."\n    "S" start\n    "X" exit\n'

# The score is never above 2 between moves, but far above it within one.
OVERSHOOT = """\
    "c" coin
cell coin: bool
var score: 0..200
action step(d: direction)
    move d
    if here.coin
        here.coin = false
{}
goal score == 2
"""

# Only a label says that the heavy one cannot leap.
LABELS = """\
    "r" bot
    "R" bot heavy = true
thing bot(heavy: bool = false)
    var at: cell
def landing(b: bot) = none if b.heavy else exit
action go(b: bot, d: direction)
    move b d
action leap(b: bot) as (b, landing(b))
    require b.at == start
    move b to exit
goal any b: bot: b.at == exit
"""

# The two ways differ in nothing but the range of a loop.
RANGES = """\
var one, other: bool
action first_way
    one = true
action second_way
    other = true
action first_finish
    require one
    move to exit
    for x: direction
        cost += 1
action second_finish
    require other
    move to exit
    for x: bool
        cost += 1
goal here == exit
"""

# The filter is undefined, and so false, although its second half is true.
FILTER = """\
var spare: 0..100
action step(d: direction)
    move d
    spare = 0
    for x: bool where 1 // spare == 1 or here != start
        cost += 10
goal here == exit
"""

TRAPS = {
    "labels": (LABELS, ["Rr.S......X"], 3),
    "labels, mirrored": (LABELS, ["rR.S......X"], 4),
    "ranges of loops": (RANGES, ["SX"], 4),
    "undefined filter": (FILTER, ["S..X"], 3),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", TRAPS)
def test_the_best_plan_survives(name):
    rules, rows, cost = TRAPS[name]
    problem = World(HEAD + rules, native(rows)).problem()
    assert cheapest(problem) == cost
    results = solve_every_way(problem)
    assert {way: result.cost for way, result in results.items()} == dict.fromkeys(results, cost)


@pytest.mark.parametrize(
    "lines",
    [
        ["score += 50", "score -= 49"],
        ["let was = score", "score = 99", "if here != start", "    score = was + 1"],
        ["for n: 0..1", "    score += 50 - 99 * n"],
    ],
)
def test_a_counter_may_overshoot_within_a_move(lines):
    rules = OVERSHOOT.format("\n".join(" " * 8 + line for line in lines))
    result = solve_simplified(World(HEAD + rules, native(["SccX"])).problem())
    assert (result.cost, result.optimal) == (2, True)


@pytest.mark.parametrize(
    ("rules", "cost"),
    [
        ("action rest\ngoal true\n", 0),
        ("thing bot\naction rest(b: bot)\ngoal false\n", None),
        ("action rest\n    cost 0\ngoal start == exit\n", None),
        ("var fuel: 0..99 = 99\naction burn\n    fuel -= 1\ngoal start == exit\n", None),
        ("var fuel: 0..99 = 99\naction burn\n    fuel -= 1\ngoal fuel == 0\n", 99),
        (
            "thing bot\n    var at: cell\naction go(b: bot)\n    move b east\ngoal any b: bot: b.at == exit\n",
            None,
        ),
        ("thing crate\nvar load: crate?\naction take(c: crate)\n    load = c\ngoal load != none\n", None),
        (
            "var pin: cell?\naction lift\n    pin = none\naction put\n    require pin == none\n    pin = exit + west\n"
            "action roll\n    pin = pin + east\ngoal pin == exit\n",
            2,
        ),
    ],
)
def test_worlds_with_next_to_nothing_in_them(rules, cost):
    problem = World(HEAD + rules, native(["S..X"])).problem()
    results = [
        solve(problem, config=eager()),
        solve_simplified(problem, config=eager()),
        *solve_every_way(problem).values(),
    ]
    assert {result.cost for result in results if result} == {cost}


TOGETHER = """\
var fuel: 0..99 = 99
action step(d: direction)
    together
        move d
        fuel -= 1
goal here == exit
"""


def test_a_resource_is_left_out_of_writes_that_wait():
    result = solve_simplified(World(HEAD + TOGETHER, native(["S...X"])).problem())
    assert (result.cost, result.optimal) == (4, True)
    assert any("left out" in str(line) for line in result.explanation)


# No rule compares two crates, but `together` does: it refuses to put two into one hand.
TWO_AT_ONCE = """\
    "c" crate
thing crate(at: cell)
cell load: crate? = the c: crate where c.at == this
var hand: crate?
action step(d: direction)
    move d
    cost 5
action grab
    for d: direction where (here + d).load != none together
        hand = (here + d).load
        (here + d).load = none
goal hand != none
"""


def test_together_tells_like_things_apart():
    problem = World(HEAD + TWO_AT_ONCE, native(["cSc.X"])).problem()
    assert solve(problem).cost == cheapest(problem) == 11


def test_dominance_follows_a_long_chain_of_lets():
    chain = "".join(f"    let n{i + 1} = n{i} + 1 if n{i} < d.row else n{i}\n" for i in range(12))
    action = f"action step(d: direction)\n    move d\n    let n0 = 1\n{chain}    fuel -= n12\n"
    rules = f"var fuel: 0..9 = 9\n{action}goal here == exit\n"
    compiled = Compiled(World(HEAD + rules, native(["S..X"])).problem())
    assert [sign for _, sign in find_resources(compiled.translation)] == [1]


def test_a_full_tank_is_no_better_where_a_step_on_hexagons_overfills_it():
    action = "action step(d: direction)\n    move d\n    fuel += d.column - 1\n"
    rules = f"directions 6\nvar fuel: 0..3 = 3\n{action}goal here == exit\n"
    compiled = Compiled(World(HEAD + rules, native(["S . X", " . . "])).problem())
    assert not list(find_resources(compiled.translation))


# The steps look the same with rows and columns swapped, but the six directions do not.
DIAGONALS = """\
domain trap
directions 6
legend
    "."
    "S" start
cell lit: bool
var facing: direction
action step(d: direction)
    require d.row != 0
    move d
    here.lit = not here.lit
action leap(c: cell)
    move to c
    here.lit = true
    cost 3
action turn
    facing = right(facing)
goal facing == west and all c: cell: c.lit
"""


def test_a_plan_is_carried_back_over_the_symmetries_of_hexagons():
    problem = World(DIAGONALS, native(["S . .", " . . ", ". . .", " . . ", ". . ."])).problem()
    compiled = Compiled(problem, worthwhile_symmetry=1)
    builder = SymmetryBuilder(compiled.resources)
    finish(builder.steps())
    assert compiled.astar(symmetries=builder.symmetries).cost == 23


SPINNING = """\
var on: bool
var fuel: 0..99 = 99
action step(d: direction)
    move d
    fuel -= 1
    while here == exit
        on = not on
goal here == exit
"""


@pytest.mark.parametrize("way", ["astar", "ucs", "bfs", "idastar", "simplified"])
def test_an_endless_loop_gets_its_note(way):
    problem = World(
        HEAD + SPINNING.replace("99", "40" if way == "simplified" else "3"), native(["S.X"])
    ).problem()
    result = solve_simplified(problem) if way == "simplified" else solve(problem, search=way)
    assert result.status == "unsolvable"
    assert "may never end" in result.note
    assert "while here == exit" in result.note


LIGHTS = """\
cell lit: bool = true
action press(c: cell)
    c.lit = not c.lit
    for d: direction where inside(c + d)
        (c + d).lit = not (c + d).lit
goal all c: cell: not c.lit
"""


@pytest.mark.slow
def test_threads_solve_side_by_side_as_each_would_alone():
    problem = World(HEAD + LIGHTS, native(["S....", ".....", "....X"])).problem()
    searches = ["astar", "astar", "ucs", "greedy"]
    barrier = Barrier(len(searches))

    def together(search):
        barrier.wait()
        return solve(problem, search=search)

    with ThreadPoolExecutor(len(searches)) as pool:
        results = list(pool.map(together, searches))
    alone = [solve(problem, search=search) for search in searches]
    assert [(r.moves, r.expanded) for r in results] == [(r.moves, r.expanded) for r in alone]
    assert results[0].optimal


def test_a_counter_that_is_narrowed_takes_part_in_reachability():
    rules = """\
        domain quarry
        place exit
        cell rock: bool
        var sticks: 0..99
        legend
            "."
            "#" rock
            "S" start
            "X" exit
        action step(d: direction)
            move d
            if here.rock
                require sticks > 0
                sticks -= 1
                here.rock = false
        goal here == exit
        """
    result = solve(World(rules, native(["S#X", "..."])).problem())
    assert result.cost == 4 and "of rock" not in "\n".join(result.explanation)


def test_a_clock_that_goes_round_is_not_taken_for_a_resource():
    rules = """\
        domain tide
        var time: 0..99
        action step(d: direction)
            move d
            time = (time + 1) % 100
            require (time + here.column) % 7 != 0 or here.row > 0
        goal here == cell(0, 8)
        """
    problem = World(rules, "map\nsize 2, 9\nstart = (0, 0)\n").problem()
    result = solve(problem)
    assert result.cost == solve(problem, search="ucs").cost == 10
    assert not any(line.startswith("resources:") for line in result.explanation)
