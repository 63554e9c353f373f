"""An action with many moves tries only those that may apply, and misses none."""

import os
from random import Random

import pytest
from helpers.machines import as_code, assert_agrees_on_a_walk, work_of_one_state
from helpers.random_boards import parameter_world
from helpers.search_support import Compiled
from helpers.worlds import World

from planner import solve
from planner.grounding import rules

SEEDS = range(16 * int(os.environ.get("PLANNER_EXAMPLES", "1")))


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_random_rules_have_the_interpreters_successors(seed):
    world, random = parameter_world(seed), Random(seed)
    print(world)
    problem = world.problem()
    core = as_code(problem, many_moves=random.choice((1, 32)), fewest_board_items=random.choice((1, 4)))
    assert_agrees_on_a_walk(problem, core, random)


def test_the_random_rules_bring_out_queries():
    programs = (as_code(parameter_world(seed).problem(), many_moves=1).task.bytecode for seed in range(6))
    assert sum(len(program.queries) for program in programs) >= 6


def field(size, head, *lines):
    body = "".join(f"    {line}\n" for line in lines)
    text = f"domain field\ncell wall: bool\nvar used: bool = true\naction {head}\n{body}goal here == cell(0, 0)\n"
    text += "def near(a: cell, b: cell) = a != b and distance(a, b) <= 2\n"
    middle = size // 2
    walls = f"wall[{middle}, {middle + 3}] = true\nwall[{middle - 2}, {middle}] = true\n"
    return World(text, f"map\nsize {size}, {size}\nstart = ({middle}, {middle})\n{walls}").problem()


@pytest.mark.parametrize(
    ("head", "lines"),
    [
        ("hop(c: cell)", ["require distance(c, here) == 1 and not c.wall", "move to c"]),
        ("hop(c: cell)", ["require chebyshev(here, c) < 3", "move to c"]),
        ("hop(c: cell)", ["require near(here, c)", "move to c"]),
        (
            "hop(c: cell)",
            ["require abs(c.row - here.row) + abs(here.column - c.column) in (2, 3)", "move to c"],
        ),
        ("hop(c: cell)", ["let before = here", "move to c", "require distance(before, here) <= 2"]),
        ("hop(c: cell, d: direction)", ["require c == here + 2 * d", "move to c"]),
        ("hop(r: 0..rows - 1, k: 0..columns - 1)", ["let c = cell(r, k)", "require not used", "move to c"]),
    ],
)
def test_the_work_does_not_grow_with_the_moves_that_cannot_apply(head, lines):
    small = field(9, head, *lines)
    assert_agrees_on_a_walk(small, as_code(small), Random(0))
    large = field(60, head, *lines)
    assert 20 * work_of_one_state(large) < work_of_one_state(large, ["lifted moves"])


@pytest.mark.parametrize(
    "lines",
    [
        ["for i: 1..n", "    move d", "    require not here.wall and distance(here, start) < 5"],
        [
            "require all i: 1..n: not (here + i * d).wall and distance(here + i * d, start) < 5",
            "move to here + n * d",
        ],
    ],
)
def test_a_slide_that_fails_is_not_tried_for_longer(lines):
    short, long = (field(9, f"slide(d: direction, n: 1..{most})", *lines) for most in (8, 800))
    assert_agrees_on_a_walk(short, as_code(short), Random(0))
    assert work_of_one_state(long) < 2 * work_of_one_state(short)


@pytest.mark.parametrize(
    ("head", "lines"),
    [
        ("(d: direction, n: 1..4)", ["for i: 1..n", "    require i + n != 3", "move d"]),
        ("(d: direction, n: 1..4)", ["for i: n..4", "    require i != 2", "move d"]),
        ("(d: direction, n: 1..4)", ["used = n == 1", "for i: 1..n", "    require not used", "move d"]),
        ("(n: 1..4, d: direction)", ["for i: 1..n", "    move d", "    require not here.wall"]),
        ("(d: direction, n: 1..4)", ["for i: 1..n", "    move d", "require not here.wall"]),
        ("(d: direction, n: 1..4)", ["require any i: 1..n: (here + i * d).wall", "move d"]),
    ],
)
def test_a_failure_that_a_later_count_may_avoid_passes_over_no_move(head, lines):
    problem = field(9, f"slide{head}", *lines)
    assert_agrees_on_a_walk(problem, as_code(problem), Random(0))


def chain(length, step):
    return ["let a0 = distance(c, here)", *(f"let a{i + 1} = {step.format(f'a{i}')}" for i in range(length))]


@pytest.mark.parametrize(
    "lines",
    [
        pytest.param(
            [*chain(11, "{0} + {0}"), *(f"require a11 != {k << 11}" for k in (3, 4, 5))], id="large"
        ),
        pytest.param([*chain(98, "{0} + 1"), "require a98 < 101", "require c != here"], id="deep"),
        pytest.param(
            [f"require distance(c, here){' + 1' * 97} != {k}" for k in range(98, 104)], id="leading"
        ),
        pytest.param([*chain(6, "{0} + {0}"), *(f"require a6 != {k * 3}" for k in range(90))], id="many"),
    ],
)
def test_tests_that_are_too_much_for_one_filter_still_count(lines):
    problem = field(9, "hop(c: cell)", *lines, "require distance(c, here) != 1 and not c.wall", "move to c")
    assert_agrees_on_a_walk(problem, as_code(problem), Random(0), steps=2)


def test_a_square_may_reach_past_the_largest_number():
    near = "abs(c.row - start.row) + abs(c.column - here.column) <= 1000000000 * 1000000000 * 4"
    problem = field(9, "hop(c: cell)", f"require {near}", "move to c")
    assert_agrees_on_a_walk(problem, as_code(problem), Random(0))


def test_moves_for_every_cell_of_a_large_map_are_compiled_only_to_be_run(monkeypatch):
    kinds, compile_moves = [], rules.moves_program

    def noted(problem, arrays, bodies, moves, config, *, is_concrete):
        kinds.extend([is_concrete] if moves else [])
        return compile_moves(problem, arrays, bodies, moves, config, is_concrete=is_concrete)

    monkeypatch.setattr(rules, "moves_program", noted)
    problem = field(90, "hop(c: cell)", "require near(here, c)", "move to here + north if c.wall else c")
    assert Compiled(problem).task.bytecode.queries
    assert kinds == [True]
    assert solve(problem).cost == 45
