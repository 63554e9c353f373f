"""Loops, and actions with many paths, go on in free actions and keep their meaning."""

import pytest
from helpers.pddl_support import PUZZLES, assert_same_as_interpreter, example, fast_downward, walker
from helpers.worlds import World, cheapest, native, reachable, sample

import planner
from planner.pddl import export
from planner.pddl.lifted.encoding import encode

LOOPS = {
    "a slide": ([], "while inside(here + d)\n    move d"),
    "a loop that never ends": (["var on: bool"], "while here == start + east\n    on = not on"),
    "a ray": (["cell lit: bool"], "for c: ray(here, d) where not c.lit\n    c.lit = true"),
    "a range that the body changes": (
        ["var n: 0..3 = 1"],
        "for k: 1..n\n    n = min(n + 1, 3) if k == 1 else k",
    ),
    "a heading that the body changes": (
        ["var facing: direction = east", "cell lit: bool"],
        "for c: ray(start, facing)\n    c.lit = true\n    facing = right(facing)",
    ),
    "nested loops": (["var n: 0..2"], "for e: direction\n    for c: ray(here, e)\n        n = (n + 1) % 3"),
    "a cost in a loop": ([], "cost 0\nfor c: ray(here, d)\n    cost += c.column + 1"),
    "a cost after a loop": (["var n: 0..1"], "for c: ray(here, d)\n    n = 1 - n\ncost += n - 1"),
    "a sum over what changes": (["cell wear: 0..1"], "here.wear = 1\ncost sum(c: cell, c.wear * 2)"),
    "a loop that ends at once": (
        ["var n: 0..3 = 2"],
        "for k: 2..n + here.column\n    require k == 3\n    lose",
    ),
    "the first of a range": (
        ["var on[0..9]: bool"],
        "on[first k: 1..here.column + 1 where true or on[k]] = true",
    ),
    "a witness": (["cell lit: bool"], "here.lit = true\nrequire any c: cell: c.lit and c.row == 0"),
}


@pytest.mark.parametrize("name", LOOPS)
def test_loops_keep_their_meaning(name):
    declarations, move = LOOPS[name]
    problem = walker(*declarations, move=move).problem()
    assert_same_as_interpreter(problem, reachable(problem, 8), with_library=False)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["a loop that never ends", "a cost in a loop", "a sum over what changes"])
def test_lmcut_finds_the_optimum_through_loops(name, tmp_path):
    declarations, move = LOOPS[name]
    problem = walker(*declarations, move=move).problem()
    assert fast_downward(problem, tmp_path, "astar(lmcut())").cost == cheapest(problem)


@pytest.mark.slow
def test_a_million_paths_become_a_few_stages():
    flags = ", ".join(f"f{n}" for n in range(20))
    move = "".join(
        f"if f{n}\n    f{(n + 1) % 20} = not f{(n + 1) % 20}\n    cost += {n}\n" for n in range(20)
    )
    problem = walker(f"var {flags}: bool = true", move=move).problem()
    assert len(encode(problem.domain).operators) < 300
    assert_same_as_interpreter(problem, reachable(problem, 6), with_library=False)


def test_too_many_paths_are_refused_at_the_line_where_they_multiply(monkeypatch, tmp_path):
    monkeypatch.setattr("planner.pddl.lowering.stages.MAX_TRANSITIONS", 20)
    world = walker(
        "var a, b, c, e, f, g: bool", move="".join(f"{x} = not {x}\n" for x in "abcefg") + "cost 2"
    )
    with pytest.raises(planner.InputError, match="`step` has too many paths") as caught:
        export(world.problem(), tmp_path)
    assert "= not" in world.rules.split("\n")[caught.value.line - 1]


@pytest.mark.parametrize(
    ("move", "message"),
    [
        ("cost 9\nfor c: ray(here, d)\n    cost += c.column - 2", "may add less than 0"),
        ("for c: ray(here, d)\n    cost += 1\nif here == exit\n    cost 0", "the cost that a loop adds up"),
    ],
    ids=["negative", "replaced"],
)
def test_a_cost_that_cannot_be_paid_in_parts_is_refused(move, message, tmp_path):
    with pytest.raises(planner.InputError, match=message) as caught:
        export(walker(move=move).problem(), tmp_path)
    assert caught.value.line


@pytest.mark.slow
@pytest.mark.parametrize("name", PUZZLES)
def test_each_puzzle_has_the_interpreters_moves(name):
    problem = example(name)
    assert_same_as_interpreter(problem, sample(reachable(problem, 20), 3), with_library=False)


BLOCKS = """\
domain blocks
piece block(heavy: bool = false)
{declarations}
legend
    "."
    "A".."F" block
    "H" block heavy = true
action shift(b: block, d: direction) as (b, d)
{body}
goal {goal}
"""
CORNER = 'block("A").at == cell(1, 2)'
PUSH = "let other = (b.at + d).block\nif other != none\n    move other d\nmove b d"


def blocks(body="move b d", goal=CORNER, declarations="", grid=("ABB.", "CH..")):
    lines = "\n".join(f"    {line}" for line in body.splitlines())
    return World(BLOCKS.format(body=lines, goal=goal, declarations=declarations), native(grid)).problem()


@pytest.mark.parametrize(
    ("rules", "anonymous"),
    [
        ({}, True),
        ({"body": "require not b.heavy\nmove b d"}, True),
        ({"body": PUSH}, True),
        ({"body": "let same = b\nmove b d\nmove same d\ncost b.at.column"}, True),
        ({"body": 'move block("A") d\ncost 2 if b == block("A") else 1'}, True),
        ({"goal": "all b: block where b.heavy: b.at.row == 0"}, True),
        ({"body": 'require b < block("C")\nmove b d'}, False),
        ({"body": "require b != last\nlast = b\nmove b d", "declarations": "var last: block?"}, False),
        ({"body": "move (first o: block where o.at.row == b.at.row) d"}, False),
        (
            {
                "body": 'require before(b, block("C"))\nmove b d',
                "declarations": "def before(x: block, y: block) = x < y",
            },
            False,
        ),
    ],
)
@pytest.mark.slow
def test_pieces_lose_their_names_only_where_that_changes_nothing(rules, anonymous):
    problem = blocks(**rules)
    assert bool(encode(problem.domain).program.anonymous) == anonymous
    assert_same_as_interpreter(problem, sample(reachable(problem, 30), 4), with_library=False)


@pytest.mark.slow
def test_equal_pieces_do_not_multiply_the_states(tmp_path):
    problem = blocks(goal="false or count(b: block where b.at.row == 0) == 9", grid=("ABC", "DEF", "..."))
    found = fast_downward(problem, tmp_path)
    # There are 84 ways to fill six cells of nine, and 60,480 with names. Each has its stages.
    assert found.cost is None and 84 <= found.expanded < 10_000
