"""What expressions mean, worked out by hand on one map."""

import pytest
from helpers.worlds import World

from planner.language.diagnostics import InputError

RULES = """\
domain sums
directions 8
format ragged
type colour = red | green | blue
place exit, spare?
param cap = 7
let primes = [2, 3, 5]
cell wall: bool
cell toll: 0..9 = 1
cell paint: colour?
thing pet(at: cell, size: 1..3 = 2)
var has[colour]: bool = this == green
def twice(x: int) = 2 * x
def held(k: colour) = k != none and has[k]
legend
    "."
    "#" wall
    "S" start
    "X" exit
    "0".."9" toll = digit
    "a".."c" paint = letter
    "p" pet
    "P" pet size = 3
action wait
goal true
"""
MAP = """\
map
grid
    S.4#
    pb.X
    P.
"""
UNDEFINED = object()
VALUES = {
    "1 + 2 * 3 - -4": 11,
    "-7 // 2": -4,
    "-7 % 3": 2,
    "7 % -3": -2,
    "7 / 2": 3.5,
    "2 / 3": 0.6666666667,
    "0.1 + 0.2 == 0.3": True,
    "1.5 * 1.5": 2.25,
    "sqrt(2)": 1.4142135624,
    "abs(-0.5) + min(1, 2) + max(0.25, 0)": 1.75,
    "1000000000 * 1000000000 * 4": 4 * 10**18,
    "1 // 0": UNDEFINED,
    "1 % 0": UNDEFINED,
    "1 / 0": UNDEFINED,
    "sqrt(-1)": UNDEFINED,
    "rows * 10 + columns": 34,
    "cap": 7,
    "twice(twice(cap))": 28,
    "held(green) and not held(red) and not held(none)": True,
    "start + southeast": (1, 1),
    "exit - east": (1, 2),
    "start + north": None,
    "start + north + south": None,
    "exit + east": None,
    "exit + south": None,
    "cell(2, 1)": (2, 1),
    "cell(2, 2)": None,
    "cell(0, 4)": None,
    "inside(spare)": False,
    "exit.row * 10 + exit.column": 13,
    "southwest.row * 10 + southwest.column": 9,
    "distance(start, exit)": 4,
    "chebyshev(start, exit)": 3,
    "distance(start, spare)": UNDEFINED,
    "spare.row": UNDEFINED,
    "(start + north).wall": UNDEFINED,
    "not (start + north).wall": UNDEFINED,
    "false and (start + north).wall": False,
    "true or (start + north).wall": True,
    "(start + north).wall or true": UNDEFINED,
    "1 if true else 1 // 0": 1,
    "start + north == spare": True,
    "spare < start and start < exit and red < blue": True,
    "left(north)": "northwest",
    "right(northwest)": "north",
    "opposite(east)": "west",
    "diagonal(northeast) and not diagonal(west)": True,
    "cell(1, 1).paint": "green",
    "start.paint": None,
    "start.toll * 10 + toll[cell(0, 2)]": 14,
    "has[start.paint]": UNDEFINED,
    "primes[2] + length(primes)": 8,
    "primes[3]": UNDEFINED,
    "primes[-1]": UNDEFINED,
    "3 in primes and 4 not in primes": True,
    "3 in 1..3 and 0 not in 1..3": True,
    "start.paint in (none, red) and exit in (start, exit)": True,
    "count(c: cell)": 10,
    "count(d: direction where not (start + d).wall)": 3,
    "sum(c: cell where not c.wall, c.toll)": 12,
    "sum(d: direction, (start + d).toll)": UNDEFINED,
    "max(p: pet, p.size) * 10 + min(p: pet, p.size)": 32,
    "max(i: 1..cap where false, -5)": 0,
    "all d: direction: not (start + d).wall": False,
    "any d: direction: (start + d).wall": False,
    "all c: cell where false: false": True,
    "any c: cell where c.wall": True,
    "first c: ray(start, east) where c.toll > 1": (0, 2),
    "first c: ray(start, east)": (0, 1),
    "first c: ray(start, west)": None,
    "count(c: ray(cell(0, 2), south))": 1,
    "first i: primes where i > 2": 3,
    "first i: primes where i > 5": UNDEFINED,
    "the c: cell where c.wall": (0, 3),
    "the c: cell where false": None,
    "the p: pet where p.size > 1": UNDEFINED,
    "(first p: pet where distance(p.at, cell(2, 1)) <= p.size - 2).at": (2, 0),
    "(the p: pet where p.at == start + south).size": 2,
}


@pytest.mark.parametrize("text", VALUES)
def test_value(text):
    world = World(f"{RULES}let answer = {text}\n", MAP)
    if VALUES[text] is UNDEFINED:
        with pytest.raises(InputError, match="this has no value"):
            world.problem()
        return
    problem = world.problem()
    answer = problem.domain.givens["answer"]
    value = problem.plain(problem.given(answer), answer.type)
    assert (value, type(value)) == (VALUES[text], type(VALUES[text]))


@pytest.mark.parametrize(
    "text",
    [
        "1 + true",
        "start + 1",
        "start == red",
        "red == north",
        "not 1",
        "1.5 // 1",
        "-start",
        "none",
        "none + 1",
        "left(start)",
        "min(1)",
        "twice(0.5)",
        "has[north]",
        "primes[red]",
        "primes",
        "pet",
        "1 if 1 else 1",
        "1 if true else red",
        "1 == none",
        "any i: int: true",
        "sum(c: cell, c)",
        "length(cap)",
        "start.size",
    ],
)
def test_an_ill_typed_expression_is_refused_at_its_line(text):
    with pytest.raises(InputError) as caught:
        World(f"{RULES}let answer = {text}\n", MAP).problem()
    assert caught.value.line == RULES.count("\n") + 1
    assert "no value" not in caught.value.message
