"""Loops that the compiler shortens by their form do what the interpreter does."""

from random import Random

import pytest
from helpers.machines import as_code, assert_agrees_on_a_walk, work_of_one_state
from helpers.worlds import World, native

from planner.language.tree import While, statements_in
from planner.machine.idle_rounds import filter_and_hints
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


def on_a_wide_map(*lines, functions=""):
    rules = RULES.format("".join(f"    {line}\n" for line in lines)).replace(
        "action step", f"{functions}action step"
    )
    return World(rules, native(["@*" + "." * 60, *["." * 62] * 8])).problem()


@pytest.mark.parametrize(
    "lines",
    [
        ["if c.lit and not (c + east).wet", "    (c + east).wet = true"],
        ["let beside = c + east", "if c.lit", "    if inside(beside)", "        beside.wet = true"],
        ["if c.wet", "    c.wet = false", "elif c.lit", "    rounds = 1"],
        ["require not (c.lit and c.wet)"],
        ["c.wet = c.lit"],
        ["let near = count(d: direction where (c + d).lit)", "if near == 1", "    c.wet = true"],
        [
            "for d: direction where inside(c + d)",
            "    if c.lit and not (c + d).wet",
            "        (c + d).wet = true",
        ],
    ],
)
def test_an_if_in_a_loop_serves_as_its_filter(lines):
    problem = on_a_wide_map("for c: cell", *(f"    {line}" for line in lines))
    assert_agrees_on_a_walk(problem, as_code(problem), Random(0), steps=30)
    assert work_of_one_state(problem) + 60 < work_of_one_state(problem, ["preconditions"])


def test_an_undefined_condition_in_a_loop_still_refuses_the_move():
    problem = on_a_wide_map("for c: cell", "    if (c + east).wet", "        rounds = 1")
    core = as_code(problem)
    assert "burn" not in {core.task.labels[label] for label, _, _ in core.moves.successors(core.task.start)}


def test_a_fused_loop_meets_the_items_that_have_nothing_to_do():
    lines = ["for c: cell where c.lit", "    if c.wet", "        c.lit = false", "cell(0, 1).wet = true"]
    problem = on_a_wide_map("while any c: cell: c.lit", *(f"    {line}" for line in lines))
    assert_agrees_on_a_walk(problem, as_code(problem), Random(0), steps=1)


def test_a_recursive_filter_is_asked_only_where_its_body_may_hold():
    functions = "def chained(c: cell) = c.lit and (c == here + east or chained(cell(c.row, c.column // 2)))\n"
    problem = on_a_wide_map("for c: cell where chained(c)", "    c.wet = true", functions=functions)
    assert_agrees_on_a_walk(problem, as_code(problem), Random(0), steps=30)
    assert 2 * work_of_one_state(problem) < work_of_one_state(problem, ["preconditions"])


def test_the_moves_from_a_state_share_a_recursive_functions_cases():
    functions = """\
def reached(c: cell, k: 0..1) = c == here or not c.wet and any d: direction: reached(c + d, 1 - k)
action probe(n: 1..9)
    require reached(cell(8, n), 0)
    here.wet = true
    require reached(cell(0, n), n % 2)
action look(n: 1..30)
    require reached(cell(7, n), 0)
"""
    problem = on_a_wide_map("rounds = 1", functions=functions)
    assert_agrees_on_a_walk(problem, as_code(problem), Random(0), steps=3)
    assert 2 * work_of_one_state(problem) < work_of_one_state(problem, most_shared_cases=0)


@pytest.mark.parametrize("reads", ["c.column != 5", "not c.wet"])
@pytest.mark.parametrize(
    "lines",
    [
        ["for c: cell together", "    let own = here", "    if reached(c, own)", "        c.lit = true"],
        ["for c: cell where reached(c, here)", "    c.lit = true"],
        ["for c: cell where all_along(c, here)", "    c.lit = true"],
    ],
)
def test_a_recursive_function_sees_an_argument_that_the_move_has_changed(lines, reads):
    reached = f"def reached(c: cell, s: cell) = c == s or {reads} and any d: direction: reached(c + d, s)\n"
    reached += (
        "def all_along(c: cell, s: cell) = reached(c, s) and (not c.lit or all_along(c + east, s + east))\n"
    )
    jump = "".join(f"    {line}\n" for line in ["move to t", *lines])
    rules = RULES.format("    rounds = 1\n").replace(
        "action step", f"{reached}action jump(t: cell)\n{jump}action step"
    )
    problem = World(rules, native(["@....~....."] + [".....~....."] * 4)).problem()
    assert_agrees_on_a_walk(problem, as_code(problem), Random(0), steps=2)


def test_a_write_that_changes_nothing_still_clashes_in_a_together():
    problem = on_a_wide_map("together", "    here.wet = true", "    for c: cell", "        c.wet = false")
    core = as_code(problem)
    assert "burn" not in {core.task.labels[label] for label, _, _ in core.moves.successors(core.task.start)}


def test_a_slow_test_of_the_map_is_not_worked_out_for_every_cell():
    problem = on_a_wide_map(
        "for c: cell where c.lit", "    if count(o: cell where distance(o, c) < 4) > 3", "        rounds = 1"
    )
    (loop,) = problem.moves["burn"].action.body
    assert filter_and_hints(loop, is_together=False)[0] == loop.where


def test_a_long_loop_is_compiled_as_it_stands():
    problem = on_a_wide_map(
        "for c: cell where c.lit", *(f"    let n{n} = {n}" for n in range(1500)), "    rounds = n1"
    )
    assert_agrees_on_a_walk(problem, as_code(problem), Random(0), steps=1)


def test_a_hint_that_grows_too_large_is_dropped():
    lets = [f"    let x{n + 1} = x{n} + east if inside(x{n} + east) else x{n}" for n in range(7)]
    problem = on_a_wide_map(
        "for x0: cell where x0.row == 0", *lets, "    if all e: direction: (x7 + e).lit", "        rounds = 1"
    )
    assert_agrees_on_a_walk(problem, as_code(problem), Random(0), steps=1)


def test_a_slow_hint_does_not_come_before_a_filter_that_words_cannot_do():
    test = "if any o: cell where not o.wet: o.row == c.row and o.column > c.column + 20"
    problem = on_a_wide_map("for c: cell where distance(c, here) == 1", f"    {test}", "        rounds = 1")
    assert work_of_one_state(problem) <= work_of_one_state(problem, ["preconditions"])


@pytest.mark.parametrize(
    "pushed",
    [
        "any c: b.cells: c - d == here or pushed((c - d).box, d)",
        "(here + d).box == b or any c: b.cells: pushed((c - d).box, d)",
    ],
)
def test_no_thing_is_asked_about_while_a_recursion_has_no_base_case(pushed):
    rules = f"""\
        domain crates
        piece box
        legend
            "."
            "@" start
            "A".."H" box
        def pushed(b: box, d: direction) = {pushed}
        action step(d: direction)
            for b: box where pushed(b, d) together
                move b d
            move d
        goal here == cell(0, 0)
        """
    near, far = (
        World(rules, f"{row}\n.....EEFF.\n.....GGHH.\n.....CCDD.") for row in ("@AABB.....", "@....AABB.")
    )
    problem = near.problem()
    assert_agrees_on_a_walk(problem, as_code(problem), Random(0), steps=40)
    assert 2 * work_of_one_state(far.problem()) < work_of_one_state(far.problem(), ["preconditions"])


FOLLOWING = """\
    domain following
    legend
        "."
        "@" start
    def after(c: cell) = c == here or after(c + west) or after(c + north)
    action go
        for c: cell where {}
            if here.column < 2
                move east
    goal here.column == 2
    """


@pytest.mark.parametrize("test", ["after(c)", "c.row == 0 and after(c)"])
def test_a_loop_sees_its_own_changes_to_what_the_base_cases_read(test):
    problem = World(FOLLOWING.format(test), "@....").problem()
    assert_agrees_on_a_walk(problem, as_code(problem), Random(0))


def test_a_loop_over_a_few_cells_does_not_look_for_base_cases_everywhere():
    rules = FOLLOWING.format("distance(c, here) == 1 and after(c)").replace(
        "c == here", "distance(c, here) > 500"
    )
    small, large = (World(rules, f"map\nsize 3, {size}\nstart = (0, 0)\n").problem() for size in (40, 400))
    assert work_of_one_state(large) < 2 * work_of_one_state(small)
