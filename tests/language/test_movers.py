"""Loops, pieces, moves that depend on the map, and worlds with no agent."""

import copy
import pickle
import subprocess
import sys

import pytest
from helpers.worlds import World, cheapest, domain_of, native

import planner
from planner.language.diagnostics import InputError
from planner.model.interpreter import Refusal
from planner.system.limits import LimitReached, Limits

RULES = """\
domain yard
piece crate
token bot(power: 1..9 = 1)
    var tired: bool
thing ghost
    var at: cell
cell mark: bool
var n: 0..99
legend
    "."
    "A".."Z" crate
    "a".."c" bot
    "3" bot power = 3
    "@" ghost
goal n == 99
"""
YARD = [".A..", "AA.a", "B@.b"]


def yard(body, heading="action go as G", rows=YARD, more=""):
    lines = "".join(f"    {line}\n" for line in body.split("; "))
    return World(f"{RULES}{more}\n{heading}\n{lines}", native(rows)).problem()


def outcome(problem, *labels):
    """What the moves change, or why one is refused."""
    replay = problem.interpreter.replay(labels or ["G"])
    if replay.refusal:
        return replay.refusal.reason
    before = problem.describe(problem.initial)
    return {
        name: value for name, value in problem.describe(replay.state).items() if before.get(name) != value
    }


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("for k: 1..4;     n += k", {"n": 10}),
        ("for k: 3..2;     n = 1", {}),
        ("n = 2; for k: 1..n;     n += 1", {"n": 4}),  # The range is worked out once.
        ("for k: 1..9 where k > n;     n += 3", {"n": 9}),  # The filter is not.
        ("for c: cell where not (c + east).mark;     n += 1", {"n": 9}),
        ("for c: ray(cell(0, 0), east);     n = 10 * n % 100 + c.column", {"n": 23}),
        ("for i: 1..3;     for j: 1..i;         n += 1", {"n": 6}),
        ('for k: 1..3;     require k < 3 else "late"', "late"),
        ("while n < 50;     n += 7", {"n": 56}),
        ("while false;     n = 1", {}),
        ("while true;     n += 1", "`n` would leave its range, 0..99"),
        ("while true;     cost += 1", "this loop would never end"),
        ("while n != 1;     n = (n + 2) % 98", "this loop would never end"),
        ("while n < 99;     n = n + 1 if n < 70 else 40", "this loop would never end"),
        ("while n == 0;     cell(0, 0).mark = not cell(0, 0).mark", "this loop would never end"),
        # Each round starts with the same variables, and only a cell differs.
        (
            "while any c: cell where c.row == 0: not c.mark;     (first c: cell where not c.mark).mark = true",
            {"mark": dict.fromkeys([(0, 0), (0, 1), (0, 2), (0, 3)], True)},
        ),
        ("cell(0, 2).mark = true; n = count(c: cell where c.mark)", {"n": 1, "mark": {(0, 2): True}}),
    ],
)
def test_a_loop(body, expected):
    assert outcome(yard(body)) == expected


def test_a_loop_that_never_ends_is_pointed_at():
    problem = yard("n = 1; while n > 0;     n = 3 - n")
    refusal = problem.interpreter.apply(problem.initial, "G")
    assert refusal.endless and refusal.span.source.line(refusal.span.line).strip() == "while n > 0"


@pytest.mark.slow
def test_a_limit_gets_through_a_loop_that_is_long_but_not_endless():
    counting = "while high < 1000000;     low = (low + 1) % 1000000;     high += 1 if low == 0 else 0"
    problem = yard(counting, more="var low, high: 0..1000000")
    with pytest.raises(LimitReached), Limits(seconds=0.2).enforced():
        problem.interpreter.apply(problem.initial, "G")


def test_a_cost_in_a_loop_is_in_the_rules_one_unit():
    problem = yard("for k: 1..2;     cost += 1; cost += 0.5")
    assert problem.cost_value(problem.interpreter.apply(problem.initial, "G").cost) == 3.5


A, B, BOT = 'crate("A")', 'crate("B")', 'bot("a")'


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"move {A} east", {"crate.at": {0: (0, 2)}}),
        (f"move {A} east; move {A} east", "a bot is in the way"),
        (f"move {A} south", "a crate is in the way"),
        (f"move {A} west", "it leads off the map"),
        (f"move {A} north", "it leads off the map"),
        (f"move {A} east; move {A} west", {}),
        (f"move {A} to cell(1, 2); move {B} north", {"crate.at": {0: (1, 2), 1: (1, 0)}}),
        (f"move {A} to {A}.at; move {BOT} to {BOT}.at", {}),
        (f"move {BOT} south", "a bot is in the way"),
        (f"move {BOT} west; move {BOT} west", "a crate is in the way"),
        (f"move {BOT} east", "it leads off the map"),
        (
            f"move {BOT} north if n == 0 else west; {BOT}.tired = true",
            {"bot.at": {0: (0, 3)}, "tired": {0: True}},
        ),
        ('move ghost("@") north', {"at": {0: (1, 1)}}),  # A plain thing passes through all.
        (
            f"let v = cell(1, 0).crate; move v east; n = 1 if cell(1, 2).crate == {A} else 2",
            {"n": 1, "crate.at": {0: (0, 2)}},
        ),
        ("let v = cell(0, 0).crate; move v east", "`at` is asked of `none`"),
        ("n = count(c: cell where c.crate) * 10 + count(c: cell where c.bot != none)", {"n": 42}),
        ("require not (cell(0, 0) + north).crate", "a cell is off the map"),
        (f"n = {A}.size * 10 + {A}.height + {A}.width + {B}.width", {"n": 35}),
        (f"n = count(c: cell where c in {A}.cells or c + east in {BOT}.cells)", {"n": 4}),
        (f"n = sum(c: {A}.cells, 10 * c.row + c.column)", {"n": 22}),
        (f"(first c: {A}.cells where c.row == 1).mark = true", {"mark": {(1, 0): True}}),
        (f"require (the c: {A}.cells where c.row == 2) == none", {}),
        (f"let c = the c: {A}.cells where c.row == 1", "more than one item fits"),
        (
            f"for c: {A}.cells where c.column == 1;     c.mark = true;     move {A} to cell(0, 2)",
            {"mark": {(0, 1): True, (1, 1): True}, "crate.at": {0: (0, 2)}},
        ),
    ],
)
def test_pieces(body, expected):
    assert outcome(yard(body)) == expected


def test_a_move_and_its_reverse_give_the_same_state():
    problem = yard("move v d", "action go(v: crate, d: direction) as (v, d)")
    assert problem.interpreter.replay(["AR", "AL"]).state == problem.initial


def test_whether_a_cell_is_free_reads_no_piece():
    problem = yard("require not cell(0, 0).crate and cell(0, 2).crate == none and none != cell(0, 1).crate")
    reads = {
        part.variable for part in problem.domain.actions[0].body[0].condition.walk() if part.op == "read"
    }
    assert reads == {problem.domain.things["crate"].piece.occupied}


def test_joined_cells_are_one_piece_but_never_one_token():
    problem = yard("n = 1", rows=["A.AB", "AaaB", ".AAA"])
    things = problem.domain.things

    def drawn(kind):
        type = things[kind].type
        numbers = problem.extent(type)
        return {problem.name_of(type, n): problem.cells_of(problem.initial, type, n) for n in numbers}

    assert drawn("crate") == {"A1": [0, 4], "A2": [2], "B": [3, 7], "A3": [9, 10, 11]}
    assert drawn("bot") == {"a1": [5], "a2": [6]}
    shapes = problem.table(things["crate"].piece.shape)
    assert shapes[0] == shapes[2] and len(set(shapes)) == 3


def test_pieces_in_the_planners_own_syntax():
    rules = f"{RULES}action go(v: crate, d: direction)\n    move v d\n"
    map = "map\nsize 2, 3\ncrate cells = [(1, 0), (0, 0)]\nbot at = (1, 2), power = 2\n"
    problem = World(rules, map).problem()
    assert outcome(problem, "go-crate1-east") == {"crate.at": {0: (0, 1)}}
    assert outcome(problem, "go-crate1-east", "go-crate1-east") == "a bot is in the way"
    with pytest.raises(InputError, match=r"two pieces take up \(1, 0\)") as caught:
        World(rules, map + "bot at = (1, 0)\n").problem()
    assert caught.value.line == 5


@pytest.mark.parametrize(
    ("heading", "labels"),
    [
        ("go(b: bot, far: bool)", "go-a-false go-a-true go-b-false go-b-true"),
        ("go(b: bot?) as (b)", "a b _"),
        ("go(c: cell) as (c)", "a1 b1 c1 a2 b2 c2"),
        ('go(c: cell, d: direction) as (c, "-", c + 2 * d)', "a1-c1 c1-a1 a2-c2 c2-a2"),
        ('go(k: 1..columns) as ("+", k * k)', "+1 +4 +9"),
        ("go(d: direction?)", "go-north go-east go-south go-west go-none"),
        ("go(d: direction?) as U R D L W", "U R D L W"),
        ("go(g: ghost, d: direction) as (g, d)", "@1U @1R @1D @1L @2U @2R @2D @2L"),
        ("go(v: crate)", ""),
    ],
)
def test_labels(heading, labels):
    assert list(yard("n = 1", f"action {heading}", ["a@b", ".@."]).moves) == labels.split()


def test_columns_past_z_are_named_as_in_a_spreadsheet():
    labels = list(yard("n = 1", "action go(c: cell) as (c)", ["." * 703]).moves)
    assert [labels[n] for n in (25, 26, 51, 52, 701, 702)] == ["z1", "aa1", "az1", "ba1", "zz1", "aaa1"]


def test_the_rules_have_moves_only_if_no_map_changes_them():
    assert list(yard("n = 1", "action go(d: direction?) as U R D L W").domain.moves) == list("URDLW")
    with pytest.raises(InputError, match="depend on the map"):
        yard("n = 1", "action go(c: cell)").domain.moves  # noqa: B018


def test_a_parameter_changes_the_moves():
    problem = yard("n = k", "action go(k: 1..most) as (k)", more="param most = 2")
    assert (list(problem.with_values({"most": 3}).moves), list(problem.moves)) == (list("123"), list("12"))


def test_too_many_moves_are_refused_before_they_are_listed():
    with pytest.raises(InputError, match="more than 100,000 moves"):
        yard("n = 1", "action go(a: cell, b: cell, c: cell)", ["." * 1000])


def test_a_plan_is_printed_in_time_steps():
    problem = yard("n += k", "action go(k: 1..2) as x y", more="tick when n % 3 == 0")
    assert problem.plan_text("xyxxxy") == "xy\nxxx\ny"
    assert yard("n += k", "action go(k: 1..2) as x y").time_steps("xy") == [["x"], ["y"]]


def test_with_no_agent_there_is_no_start():
    problem = yard("n = 99")
    assert not problem.domain.has_agent and "start" not in problem.domain.places
    assert problem.describe(problem.initial) == {"n": 0} and cheapest(problem) == 1


def test_rules_that_never_use_here_still_take_a_start():
    rules = domain_of("domain old\nvar n: 0..1\naction go\n    n = 1\ngoal n == 1\n")
    problem = planner.loads("map\nsize 2, 2\n", domain=rules, start=(1, 0))
    assert problem.describe(problem.initial) == {"here": (1, 0), "n": 0} and cheapest(problem) == 1


CORNERS = """\
domain corners
place start = exit + reach * west, exit = cell(rows - 1, columns - 1)
param reach = 1
action step(d: direction)
    move d
goal here == exit
"""


def test_a_place_may_be_worked_out_from_the_map():
    problem = World(CORNERS, "map\nsize 2, 4\n").problem()
    assert cheapest(problem) == 1
    assert cheapest(problem.with_values({"reach": 3})) == 3
    assert cheapest(World(CORNERS, "map\nsize 2, 4\nstart = (0, 0)\n").problem()) == 4


@pytest.mark.parametrize(
    ("declaration", "use", "expected"),
    [
        ("let twice[1..3] = 2 * this", "twice[3]", {"n": 6}),
        ("let twice[1..3] = 2 * this", "twice[4]", "it has no value"),
        ("let turns[direction]: int = 5 if this == west else 1", "turns[west]", {"n": 5}),
        ("let turns[direction] = 5", "turns[none]", "it has no value"),
        ("let row[bot] = at.row * power", 'row[bot("b")]', {"n": 2}),
        ('cell tile: 0..35\nlegend\n    "x".."z" tile = letter + 9', "cell(0, 0).tile", {"n": 11}),
        (
            'thing pet(at: cell, pal: pet?)\nlegend\n    "y" pet',
            "count(p: pet where p.pal == none)",
            {"n": 1},
        ),
    ],
)
def test_small_things(declaration, use, expected):
    rows = ["y" + YARD[0][1:] if "legend" in declaration else YARD[0], *YARD[1:]]
    assert outcome(yard(f"n = {use}", rows=rows, more=declaration)) == expected


@pytest.mark.parametrize(
    "declaration",
    ["let bad[1..3]: 0..2 = this", "let bad[0..3] = 6 // this", "let bad[bot]: cell = at + south"],
)
def test_an_indexed_let_must_have_a_value_for_every_index(declaration):
    with pytest.raises(InputError, match="`bad` has no value of its type"):
        yard("n = 1", more=declaration)


@pytest.mark.parametrize(
    "word",
    ["for", "while", "piece", "token", "walls", "tick", "when", "open", "cells", "at", "letter", "size"],
)
@pytest.mark.parametrize(
    ("declaration", "statement", "goal"),
    [
        ("var X: 0..1", "X = 1", "X == 1"),
        ("var X: 0..1", "X += 1", "X == 1"),
        ("var X[1..2]: bool", "X[1] = true", "X[1]"),
        ("place X?", "let c = X if X != none else here\n    c.mark = true", "here.mark"),
        ("let X = start", "X.mark = true", "here.mark"),
        ("def X(c: cell) = c", "X(here).mark = true", "here.mark"),
        ("cell X: bool", "if true\n        cost 1\n    here.X = true", "here.X"),
        ("thing X(X: cell)", "for p: X\n        cost 2\n    here.mark = true", "here.mark"),
    ],
)
def test_a_new_word_is_still_free_as_a_name(word, declaration, statement, goal):
    action = f"action X\n    if true\n        cost 1\n    {statement}"
    rules = f"domain old\ncell mark: bool\n{declaration}\n{action}\ngoal {goal}\n"
    assert cheapest(World(rules.replace("X", word), "map\nsize 1, 1\nstart = (0, 0)\n").problem()) == 1


COPIES = {"pickle": lambda value: pickle.loads(pickle.dumps(value)), "deep copy": copy.deepcopy}


@pytest.mark.parametrize("copied", COPIES.values(), ids=COPIES)
def test_a_changed_state_equals_its_copy_and_still_fits_its_problem(copied):
    problem = yard(f"move {A} east; cell(0, 0).mark = true")
    state = problem.interpreter.apply(problem.initial, "G").state
    other = copied(state)
    assert other == state and hash(other) == hash(state) and other is not state
    for owner in (problem, copied(problem)):
        assert owner.describe(other) == problem.describe(state)
        assert isinstance(owner.interpreter.apply(other, "G"), Refusal)


@pytest.mark.slow
def test_a_state_fits_its_problem_in_another_process():
    level = "#####\n#@$.#\n#####\n"
    problem = planner.loads(level)
    state = problem.interpreter.apply(problem.initial, "R").state
    script = (
        "import pickle, sys, planner; state = pickle.load(sys.stdin.buffer); "
        f"print(planner.solve(planner.loads({level!r}), start=state).cost)"
    )
    done = subprocess.run([sys.executable, "-c", script], input=pickle.dumps(state), capture_output=True)
    assert done.stdout.strip() == b"0", done.stderr
