"""Worlds built so that a careless version of some shortcut would lose the best plan."""

import pytest
from helpers import crate_worlds
from helpers.crate_worlds import COVERED, PULL
from helpers.search_support import Compiled, solve_every_way
from helpers.worlds import World, cheapest

from planner.search import solve
from planner.search.heuristics.perimeter import PerimeterBuilder

PARCELS = """
domain parcels
thing parcel(at: cell, to_cell: cell)
    var delivered: bool
cell lying: parcel? = first p: parcel where p.at == this
var one, two: parcel?
action step(d: direction) as U R D L
    move d
    if one != none and one.to_cell == here
        one.delivered = true
        one = none
    if two != none and two.to_cell == here
        two.delivered = true
        two = none
    if here.lying != none and one == none
        one = here.lying
        here.lying = none
    elif here.lying != none and two == none
        two = here.lying
        here.lying = none
goal all p: parcel: p.delivered
"""

LAMPS = """
domain lamps
cell lamp, lit: bool
legend
    "."
    "S" start
    "o" lamp
    "*" lamp lit
action step(d: direction) as U R D L
    move d
{effect}
goal all c: cell where c.lamp: c.lit
"""
BOTH_SIDES = """
    if inside(here + north) and (here + north).lamp
        (here + north).lit = true
    if inside(here + south) and (here + south).lamp
        (here + south).lit = true
"""
TOGGLE = """
    if here.lamp
        here.lit = not here.lit
"""

CONJURE = """
action conjure
    require not (here + east).wall
    (here + east).crate = true
    cost 2
"""
TWO_AT_ONCE = """
action shove
    require (here + north).crate and (here + south).crate
    let top = here + north + east
    let bottom = here + south + east
    require not top.crate and not bottom.crate
    (here + north).crate = false
    (here + south).crate = false
    top.crate = true
    bottom.crate = true
    move east
"""

TILES = """
domain tiles
cell tile, wanted: 0..15
legend
    "."
    "S" start
    "a".."o" tile = letter
    "A".."O" wanted = letter
action slide(d: direction) as U R D L
    here.tile = (here + d).tile
    move d
    here.tile = 0
{extra}
goal {goal}
"""
PLACED = "all c: cell where c.wanted > 0: c.tile == c.wanted"
IN_ORDER = "all c: cell: c.tile == (c.row * columns + c.column + 1) % (rows * columns)"
CLIMB = """
action climb(d: direction)
    move d
"""
SWAP = """
action swap
    let west_tile = (here + west).tile
    (here + west).tile = (here + east).tile
    (here + east).tile = west_tile
"""

PORTAL = """
domain portal
place exit, portal, landing
action step(d: direction) as U R D L
    move d
    if here == portal
        move to landing
goal here == exit
"""


def parcels(*routes):
    lines = [f"parcel at = (0, {at}), to_cell = (0, {to})\n" for at, to in routes]
    return World(PARCELS, "map\nsize 1, 11\nstart = (0, 0)\n" + "".join(lines))


def grid(*rows):
    return "map\ngrid\n" + "".join(f"    {row}\n" for row in rows)


def crates(*rows, extra="", goal=COVERED):
    return crate_worlds.crates(rows, push=extra, goal=goal)


def tiles(*rows, extra="", goal=PLACED):
    return World(TILES.format(extra=extra, goal=goal), grid(*rows))


TRAPS = {
    "tiles of different kinds": (tiles("cSa", "bde", goal=IN_ORDER), 14, "; and 2 more"),
    "one move carries two kinds": (
        tiles("bSa", "cde", extra=SWAP, goal="cell(0, 0).tile == 1 and cell(0, 2).tile == 2"),
        1,
        "matching:",
    ),
    "a tile is trodden out": (
        tiles("Sb.", "aA.", extra=CLIMB, goal="all c: cell: c.tile != 2"),
        2,
        "pattern database:",
    ),
    "room to carry two": (parcels((1, 9), (2, 10)), 10, "tour over hops"),
    "two parcels set down by one move": (parcels((1, 10), (2, 10)), 10, "tour over hops"),
    "one move lights two lamps": (
        World(LAMPS.format(effect=BOTH_SIDES), grid("..o..o", "S.....", "..o..o")),
        5,
        "tour over walks",
    ),
    "a goal is undone on the way": (World(LAMPS.format(effect=TOGGLE), grid("S*o.o")), 6, "tour over walks"),
    "a corner that pulling escapes": (crates("c---", "S---", "x---", "----", extra=PULL), 2, "matching:"),
    "a spare crate may be stuck": (crates("c-----", "--Sc-x", "------"), 2, "matching:"),
    "crates from nowhere": (crates("c-----", "S----x", "------", extra=CONJURE), 6, "pattern database:"),
    "one move carries two crates": (
        crates("-c--x", "-S---", "-c--x", extra=TWO_AT_ONCE),
        3,
        "tour:",
    ),
    "more spots than crates": (
        crates("------", "Sc-x-x", "-----x", goal="all c: cell where c.crate: c.spot"),
        2,
        "matching:",
    ),
    "a portal leads away from the exit": (
        World(
            PORTAL, "map\nsize 1, 30\nstart = (0, 3)\nportal = (0, 0)\nlanding = (0, 28)\nexit = (0, 29)\n"
        ),
        4,
        "ALT",
    ),
}


@pytest.mark.parametrize("name", TRAPS)
def test_the_best_plan_survives(name):
    world, cost, shortcut = TRAPS[name]
    problem = world.problem()
    assert cheapest(problem) == cost
    results = solve_every_way(problem) | {
        search: solve(problem, search=search) for search in ("ucs", "astar")
    }
    assert any(shortcut in way for way in results)
    assert {way: result.cost for way, result in results.items()} == dict.fromkeys(results, cost)


@pytest.mark.parametrize(
    "name", ["crates from nowhere", "one move carries two crates", "a tile is trodden out"]
)
def test_what_is_not_carried_one_at_a_time_gets_no_matching(name):
    assert not [way for way in solve_every_way(TRAPS[name][0].problem()) if way.startswith("matching")]


@pytest.mark.slow
def test_deadlocks_save_work_and_keep_the_cost():
    results = solve_every_way(crates("-----##", "--c--##", "-c-c-xx", "S----x#").problem())
    assert len({result.cost for result in results.values()}) == 1
    without, *_, with_most = (result for way, result in results.items() if way.startswith("matching:"))
    assert with_most.expanded < without.expanded


@pytest.mark.slow
def test_a_fifteen_puzzle_is_proved_with_few_states():
    world = tiles("Saig", "kmec", "nldb", "hfjo", goal="all c: cell: c.tile == c.row * columns + c.column")
    result = solve(world.problem(), max_expanded=500_000)
    assert (result.cost, result.optimal) == (42, True)


@pytest.mark.parametrize("first", [0, 63, 64, 127, 128, 199])
def test_a_perimeter_finds_the_predecessors_in_every_word_of_a_condition(first):
    rules = f"""\
        domain dial
        var dial: 0..199 = {first}
        var turns: 0..2
        legend
            "."
        action reset
            require dial in (0, 63, 64, 127, 128, 199) and turns == 0
            dial = 70
            turns = 1
        action finish
            require dial in (70, 130) and turns == 1
            turns = 2
        goal dial == 70 and turns == 2
        """
    compiled = Compiled(World(rules, ".").problem())
    *_, builder = compiled.candidates(PerimeterBuilder)
    assert builder.heuristic.at(compiled.task.start) == 2
