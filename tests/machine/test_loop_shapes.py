"""Loops that the compiler shortens by their form do what the interpreter does."""

from random import Random

import pytest
from helpers.machines import as_code, assert_agrees_on_a_walk, work_of_one_state
from helpers.worlds import World, native

from planner.language.tree import While, statements_in
from planner.machine.loop_shapes import leading_for

RULES = """\
domain fire
cell lit, wet: bool
var rounds: 0..9
legend
    "."
    "*" lit
    "~" wet
    "@" start
def catches(c: cell) = not c.lit and not c.wet and any d: direction: (c + d).lit
action step(d: direction)
    move d
    here.wet = not here.wet
action douse
    for c: cell
        c.lit = false
action light
    here.lit = true
action burn
{}
goal rounds == 9
"""
MAP = native([".~..~...", "..~@~.*.", "~..~...~"])


def fire(*lines):
    return World(RULES.format("".join(f"    {line}\n" for line in lines)), MAP).problem()


@pytest.mark.parametrize(
    ("test", "head", "is_fused"),
    [
        ("any c: cell: catches(c)", "for c: cell where catches(c)", True),
        ("any c: cell: catches(c)", "for c: cell where catches(c) together", True),
        ("any e: cell where catches(e): e.row > 0", "for c: cell where catches(c) and c.row > 0", True),
        ("any c: cell: not c.lit and (c + east).lit", "for c: cell where not c.lit and (c + east).lit", True),
        (
            "any c: cell: not c.lit and (c + east).lit",
            "for c: cell where not c.lit and (c + west).lit",
            False,
        ),
        ("any c: cell: catches(c) and c.row > 0", "for c: cell where catches(c)", False),
        ("rounds < 2 and any c: cell: catches(c)", "for c: cell where catches(c)", False),
        ("any c: cell: catches(c)", "for c: cell where catches(here)", False),
    ],
)
def test_a_while_is_fused_only_with_a_for_that_asks_the_same(test, head, is_fused):
    problem = fire(f"while {test}", f"    {head}", "        c.lit = true", "    rounds = (rounds + 1) % 10")
    (loop,) = (s for s in statements_in(problem.moves["burn"].action.body) if isinstance(s, While))
    assert (leading_for(loop) is not None) == is_fused
    assert_agrees_on_a_walk(problem, as_code(problem), Random(0), steps=60)
    fused, plain = (as_code(problem, without=without).task.bytecode.code for without in ([], ["loop fusion"]))
    assert (fused != plain) == is_fused


def test_a_fused_loop_that_never_ends_is_reported():
    problem = fire("while any c: cell: c.lit", "    for c: cell where c.lit", "        c.wet = not c.wet")
    assert_agrees_on_a_walk(problem, as_code(problem), Random(0), steps=30)
    core = as_code(problem)
    core.moves.successors(core.task.start)
    assert core.moves.machine.endless_loop.line == 19


@pytest.mark.parametrize(
    "test",
    [
        "e.lit and distance(e, c) == 2",
        "(e.lit or e.wet) and distance(e, c) == 2",
        "not e.lit and distance(e, c) == 9",
        "distance(e, c) == 2 and (e.lit if c.wet else e.wet)",
        "distance(e, c) == 2 and (e.lit and c.row > 0 or (e + d).lit)",
    ],
)
def test_a_filter_is_passed_over_only_without_a_flag_that_it_needs(test):
    problem = fire(f"rounds = count(c: cell where (any d: direction: any e: cell: {test})) % 10")
    assert_agrees_on_a_walk(problem, as_code(problem), Random(0), steps=60)


def test_a_missing_flag_spares_the_filter():
    problem = fire(
        "for c: cell",
        "    c.lit = false",
        "require not any c: cell: any d: direction: any e: cell: distance(e, c + d) == 2 and e.lit",
    )
    assert 2 * work_of_one_state(problem) < work_of_one_state(problem, ["preconditions"])


@pytest.mark.parametrize("change", ["here.lit = not here.lit", "here.wet = not here.wet", "rounds = 0"])
def test_a_quantifier_is_reused_only_while_it_holds(change):
    count = "count(c: ray(here, {}) where c.lit or c.wet)"
    problem = fire(
        f"if {count.format('east')} == 1 or {count.format('west')} == 1",
        "    move east",
        f"let before = {count.format('east')}",
        "move west",
        change,
        "move east",
        f"rounds = (before + 3 * {count.format('east')} + {count.format('west')}) % 10",
    )
    assert_agrees_on_a_walk(problem, as_code(problem), Random(0), steps=60)
