"""Each built-in against a definition of its own, on every argument that a small map has.

The interpreter, the core's tables and the export all get such values from one evaluator, so their agreeing
says nothing about them. Nothing here uses the planner's encoding: a cell is a pair, and a direction a name.
"""

import math
from fractions import Fraction
from inspect import signature
from itertools import count, product, takewhile

import pytest
from helpers.worlds import World

from planner.language.tree import Op
from planner.language.typing_rules import BUILT_INS
from planner.model.frames import Undefined

ROWS = ["..#..", ".#...", "..."]  # Not square, and ragged, so that no slip between rows and columns hides.
CELLS = [(row, column) for row, text in enumerate(ROWS) for column in range(len(text))]
WALLS = {(row, column) for row, column in CELLS if ROWS[row][column] == "#"}
BEARINGS = {"north": 0, "northeast": 45, "east": 90, "southeast": 135}
BEARINGS |= {"south": 180, "southwest": 225, "west": 270, "northwest": 315}
PRIMES = [2, 3, 5]
NO_VALUE = "undefined"


def offset(d):
    return ("south" in d) - ("north" in d), ("east" in d) - ("west" in d)


def on_map(row, column):
    return (row, column) if (row, column) in CELLS else None


def ahead(c, d, n=1):
    return c and d and on_map(c[0] + n * offset(d)[0], c[1] + n * offset(d)[1])


def turned(d, degrees):
    return d and next(name for name, bearing in BEARINGS.items() if bearing == (BEARINGS[d] + degrees) % 360)


def steps_between(a, b, diagonals):
    """Counted by flooding open ground, with no formula."""
    around = [offset(d) for d in BEARINGS if diagonals or BEARINGS[d] % 90 == 0]
    reached, goal, steps = {tuple(a)}, tuple(b), 0
    while goal not in reached:
        reached |= {(row + down, column + across) for row, column in reached for down, across in around}
        steps += 1
    return steps


def ray(c, d):
    return list(takewhile(bool, (ahead(c, d, n) for n in count(1))))


def only(items):
    return NO_VALUE if len(items) > 1 else items[0] if items else None


def ten_decimals(value):
    return round(Fraction(value), 10)


# The arguments are named by their types: cells a and b, a direction d, whole m and n, and fractional x and y.
# A definition that raises has no value. `turn` is the angle between neighbouring directions.
DEFINITIONS = {
    "a.row": lambda a: a[0],
    "a.column": lambda a: a[1],
    "d.row": lambda d: offset(d)[0],
    "d.column": lambda d: offset(d)[1],
    "cell(m, n)": lambda m, n: on_map(m, n),
    "inside(a)": lambda a: a is not None,
    "a + d": lambda a, d: ahead(a, d),
    "a - d": lambda a, d: ahead(a, d, -1),
    "a + n * d": lambda a, n, d: ahead(a, d, n),
    "a - d * n": lambda a, n, d: ahead(a, d, -n),
    "distance(a, b)": lambda a, b: steps_between(a, b, diagonals=False),
    "chebyshev(a, b)": lambda a, b: steps_between(a, b, diagonals=True),
    "left(d)": lambda d, turn: turned(d, -turn),
    "right(d)": lambda d, turn: turned(d, turn),
    "opposite(d)": lambda d: turned(d, 180),
    "diagonal(d)": lambda d: BEARINGS[d] % 90 != 0,
    "a < b": lambda a, b: (a or ()) < (b or ()),
    "d in (north, west)": lambda d: d in ("north", "west"),
    "m + n": lambda m, n: m + n,
    "m - n": lambda m, n: m - n,
    "m * n": lambda m, n: m * n,
    "m // n": lambda m, n: math.floor(Fraction(m, n)),
    "m % n": lambda m, n: m - n * math.floor(Fraction(m, n)),
    "m / n": lambda m, n: ten_decimals(Fraction(m, n)),
    "-n": lambda n: 0 - n,
    "abs(n)": lambda n: n if n > 0 else -n,
    "min(m, n)": lambda m, n: sorted([m, n])[0],
    "max(m, n)": lambda m, n: sorted([m, n])[1],
    "m in -1..n": lambda m, n: m in range(-1, n + 1),
    "x + n": lambda x, n: x + n,
    "x * y": lambda x, y: ten_decimals(x * y),
    "x / y": lambda x, y: ten_decimals(x / y),
    "min(x, n)": lambda x, n: sorted([x, n])[0],
    "abs(x)": lambda x: x if x > 0 else -x,
    "sqrt(x)": lambda x: ten_decimals(Fraction(math.isqrt(int(x * 10**40)), 10**20)),
    "m > 0 and 6 // m > n": lambda m, n: m > 0 and 6 // m > n,
    "not (m == 0 or 6 // m > n)": lambda m, n: not (m == 0 or 6 // m > n),
    "6 // m if m != 0 else n": lambda m, n: 6 // m if m else n,
    "length(primes)": lambda: len(PRIMES),
    "primes[n]": lambda n: dict(enumerate(PRIMES))[n],
    "n in primes": lambda n: n in PRIMES,
    "a.wall": lambda a: tuple(a) in WALLS,
    "rows * 10 + columns": lambda: 35,
    "count(c: ray(a, d))": lambda a, d: len(ray(a, d)),
    "first c: ray(a, d) where c.wall": lambda a, d: next((c for c in ray(a, d) if c in WALLS), None),
    "all c: ray(a, d): not c.wall": lambda a, d: WALLS.isdisjoint(ray(a, d)),
    "any c: cell where c.wall: c + d == a": lambda a, d: a in [ahead(c, d) for c in WALLS],
    "the c: cell where c.row == n and c.column > 3": lambda n: only([c for c in CELLS if c == (n, 4)]),
    "the c: cell where c.column == n": lambda n: only([c for c in CELLS if c[1] == n]),
    "count(c: cell where distance(c, a) <= 2)": lambda a: (
        sum(steps_between(c, a, False) <= 2 for c in CELLS) if a else 0
    ),
    "sum(k: m..n, k * k)": lambda m, n: sum(k * k for k in range(m, n + 1)),
    "min(k: m..n, 3 - k)": lambda m, n: 3 - n if m <= n else 0,
    "max(k: m..n where k != 0, 3 - k)": lambda m, n: max((3 - k for k in range(m, n + 1) if k), default=0),
    "m == n": lambda m, n: m == n,
    "m != n": lambda m, n: m != n,
    "m < n": lambda m, n: m < n,
    "m <= n": lambda m, n: m <= n,
    "m > n": lambda m, n: m > n,
    "m >= n": lambda m, n: m >= n,
}
TYPES = {"a": "cell", "b": "cell", "d": "direction", "m": "int", "n": "int", "x": "number", "y": "number"}


def names_in(definition):
    return list(signature(definition).parameters)


def problem_with(directions):
    lines = [
        "domain sums",
        f"directions {directions}",
        "format ragged",
        "cell wall: bool",
        f"let primes = {PRIMES}",
    ]
    for number, (text, definition) in enumerate(DEFINITIONS.items()):
        parameters = ", ".join(f"{name}: {TYPES[name]}" for name in names_in(definition) if name in TYPES)
        dummies = {"cell": "none", "direction": "none", "int": "0", "number": "0"}
        arguments = ", ".join(dummies[TYPES[name]] for name in names_in(definition) if name in TYPES)
        lines += [
            f"def f{number}({parameters}) = {text}",
            f"action a{number}",
            f"    let it = f{number}({arguments})",
        ]
    lines += ["legend", '    "."', '    "#" wall', "goal true\n"]
    return World("\n".join(lines), "map\ngrid\n" + "".join(f"    {row}\n" for row in ROWS)).problem()


@pytest.fixture(scope="module", params=[4, 8])
def problem(request):
    return problem_with(request.param)


def functions_of(problem):
    return dict(
        zip(DEFINITIONS, (action.body[0].value.function for action in problem.domain.actions), strict=True)
    )


@pytest.mark.parametrize("text", DEFINITIONS)
def test_a_built_in_meets_its_definition(problem, text):
    function, definition = functions_of(problem)[text], DEFINITIONS[text]
    computed = problem.evaluator.function(function.body, function.parameters)
    turn = 360 // len(problem.domain.direction.values)
    # For each type, pairs of a plain value and the planner's own.
    values = {
        "cell": [(None, -1), *((cell, problem.cell_at(*cell)) for cell in CELLS)],
        "direction": [(None, -1), *((d, n) for n, d in enumerate(problem.domain.direction.values))],
        "int": [(n, n) for n in (-7, -2, -1, 0, 1, 2, 3, 4, 5)],
        "number": [(Fraction(x), int(Fraction(x) * 10**10)) for x in ("-1.5", "0", "0.3", "2", "7.25")],
    }
    names = [name for name in names_in(definition) if name in TYPES]
    for case in product(*(values[TYPES[name]] for name in names)):
        given = {name: plain for name, (plain, _) in zip(names, case, strict=True)}
        try:
            expected = definition(**given, **({"turn": turn} if "turn" in names_in(definition) else {}))
        except (TypeError, KeyError, ValueError, ZeroDivisionError):
            expected = NO_VALUE
        try:
            found = problem.plain(computed(*(own for _, own in case)), function.body.type)
        except Undefined:
            found = NO_VALUE
        assert found == (float(expected) if isinstance(expected, Fraction) else expected), given


def test_every_built_in_and_operation_has_a_definition(problem):
    assert all(any(f"{name}(" in text for text in DEFINITIONS) for name in BUILT_INS)
    used = {part.op for function in functions_of(problem).values() for part in function.body.walk()}
    # The first two need a state and a caller, and no one can write the others.
    assert set(Op) - used == {Op.READ, Op.CALL, Op.FIXPOINT, Op.RECUR, Op.DEFINED, Op.UNDEFINED}
