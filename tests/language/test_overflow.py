"""No value that is too large decides an answer: the rules give the right one, or are refused at that line."""

from functools import partial
from random import Random

import pytest
from helpers.worlds import World, cheapest, domain_of, native

from planner import solve
from planner.language.diagnostics import InputError, Source
from planner.language.queries import check_expression
from planner.model.frames import Undefined
from planner.model.overflow import refuse_overflow
from planner.model.state import State

MAP = "map\nsize 1, 3\nstart = (0, 0)\n"


def rules(declarations="", body="", goal="true"):
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    head = f"domain big\nparam big = 1000000000\nvar n: 0..7\n{declarations}\n"
    return f"{head}action step(d: direction)\n    move d\n{lines}goal here.column == 2 and {goal}\n"


TOO_LARGE = {
    "quotient": rules(body="cost big / 2 / 1000  # !"),
    "product": rules(body="cost big * big * big // big // big  # !"),
    "fractional product": rules(body="cost 30000.5 * 30000.5 / 1000  # !"),
    "conversion": rules(body="require big + 0.5 > big  # !"),
    "converted literal": rules(body="cost min(1000000000, 0.5)  # !"),
    "cost beside a fractional one": rules(body="cost 0.5\ncost big  # !"),
    "difference": rules(body="require -3 * big * big - 3 * big * big < -4 * big * big  # !"),
    "sum over a range": rules(body="cost sum(k: 1..5, big * big) // big  # !"),
    "variable": rules(body="n = 7\nlet square = big * big\ncost n * square // square  # !"),
    "parameter": rules("action pay(k: 1..9)\n    cost k * big * big // big  # !"),
    "function": rules("def cube(x: int) = x * x * x  # !", "require cube(2) < cube(big)"),
    "list": rules("param fees = [1, big]", "cost fees[here.column % 2] * 0.5  # !"),
    "field": rules("cell toll = big * this.column", "cost here.toll * 0.5  # !"),
    "small divisor": rules(body="cost 1 / (n + 0.0000000001) / big  # !"),
    "goal": rules(goal="big * big * 5 != big * big * 6  # !"),
    "constant": rules("let huge = big * big * big  # !"),
    "start value": rules("cell weight: number = big * this.column  # !"),
    "sum in a declaration": rules("let total = sum(k: 1..5, big * big)  # !"),
    "range": rules("var wide: 0..big * big * big - big * big * big  # !"),
    "check": rules("check big * big * 5 < big * big * 6  # !"),
    "cost that comes back": rules(
        body="for k: 1..9\n    cost += big * big\nfor k: 1..9\n    cost -= big * big  # !"
    ),
    "cost that comes back from a while": rules(
        body="while n < 7\n    n += 1\n    cost += big * big\nwhile n > 0\n    n -= 1\n    cost -= big * big  # !"
    ),
}


@pytest.mark.parametrize("case", TOO_LARGE)
def test_a_value_that_is_too_large_is_refused_at_its_line(case):
    text = TOO_LARGE[case]
    with pytest.raises(InputError, match="this value is too large") as caught:
        World(text, MAP).problem()
    assert text.splitlines()[caught.value.line - 1].endswith("# !")


IN_RANGE = {
    "divided sooner": (rules(body="cost big / 2000"), 1_000_000),
    "at the limit": (rules(body="cost 4 * big * big // big // big"), 8),
    "remainder": (rules(body="cost (big + n) % 7 * big * 1000 // big"), 12_000),
    "capped": (rules(body="cost min(big, n + 1) * 0.5"), 1),
    "divisor that may be zero": (rules(body="n = 2\ncost 1000 / (n * 0.5)"), 2000),
    "divisor that may change sign": (rules(body="cost 1000 / (1 - n / 3)"), 2000),
    "divisor that is a sum": (rules(body="cost 9 / sum(c: cell where c.column >= n, 0.5)"), 12),
    "divisor that sums nothing": (rules("thing orc", "require not any c: cell: 1 / sum(o: orc, -1) > 0"), 2),
    "cost in a loop over fields": (
        rules("cell wet: bool", "cost -= 1\nwhile not here.wet\n    here.wet = true\n    cost += 5000.5"),
        10_001,
    ),
    "prohibitive move": (rules(body="if d == west\n    for k: 1..9\n        cost += big * big"), 2),
}


@pytest.mark.parametrize("case", IN_RANGE)
def test_rules_that_stay_in_range_give_the_right_cost(case):
    text, cost = IN_RANGE[case]
    assert solve(World(text, MAP).problem()).cost == cost


def test_the_values_on_the_map_decide():
    text = rules(body="cost big / 2 / 1000")
    problem = World(text, MAP + "big = 2000\n").problem()
    assert solve(problem).cost == cheapest(problem) == 2
    with pytest.raises(InputError, match="may reach 450,000,000"):
        problem.with_values({"big": 900_000_000})


def test_a_heuristic_is_held_to_the_same_limit():
    with pytest.raises(InputError, match="too large"):
        solve(World(rules(), MAP).problem(), heuristic="big * big * big // big // big")


def random_number(random, depth):
    if not depth:
        return random.choice(["n", "(n - 3)", "here.column", "big", "-30000", "7", "0.001", "2.5"])
    a, b = (random_number(random, random.randrange(depth)) for _ in range(2))
    forms = [f"({a} {operator} {b})" for operator in ("+", "-", "*", "*", "/", "//", "%")]
    forms += [f"min({a}, {b})", f"abs({a})", f"sqrt({a})", f"sum(k: 1..n, {a})", f"({a} if n > 2 else {b})"]
    return random.choice(forms)


def overflows(run):
    try:
        run()
    except Undefined:
        return False
    except InputError:
        return True
    return False


def test_what_overflows_in_some_state_is_always_refused():
    random, problem, found = Random(1), World(rules(), MAP).problem(), 0
    states = [State((cell, n), {}) for cell in range(3) for n in range(8)]
    for _ in range(400):
        text = random_number(random, 4)
        try:
            expr = check_expression(domain_of(rules()), Source("sum", text))
        except InputError:
            continue  # Such as `//` of a fraction.
        code = problem.evaluator.compile(expr)
        if any(overflows(partial(code, problem.evaluator.frame(state))) for state in states):
            found += 1
            assert overflows(partial(refuse_overflow, problem, [], [expr])), text
    assert found > 30


def test_a_step_on_hexagons_may_cross_two_columns():
    text = rules('directions 6\nlegend\n    "."\n    "S" start', "cost 3 * big * big * d.column // big")
    with pytest.raises(InputError, match="this value is too large"):
        World(text, native(["S ."])).problem()
