"""Plans as people and their programs write them."""

import json
import os
from itertools import groupby, pairwise
from pprint import pformat

import numpy as np
import pytest
from helpers.command_line import EXAMPLE, EXAMPLE_PLAN, run, written
from hypothesis import given, settings
from hypothesis import strategies as st

import planner
from planner.maps.text import clean_source
from planner.validation.reader import PlanReader

MAZE = "F...\n....\n...H\n"
ROOM = "#######\n#     #\n# $ # #\n#@  . #\n#######\n"
WORDS = {"U": "Up", "R": "Right", "D": "Down", "L": "Left"}
COMPASS = {"U": "north", "R": "east", "D": "south", "L": "west"}
OFFSETS = {"U": (-1, 0), "R": (0, 1), "D": (1, 0), "L": (0, -1)}
FELLOWSHIP = planner.load(EXAMPLE)


def cells_of(plan):
    cells = [(0, 0)]
    for move in plan:
        cells.append((cells[-1][0] + OFFSETS[move][0], cells[-1][1] + OFFSETS[move][1]))
    return cells


def forms(plan):
    cells, words = cells_of(plan), [WORDS[move] for move in plan]
    runs = [(move, len(list(same))) for move, same in groupby(plan)]

    def listed(form, first=1):
        return "\n".join(form.format(*step) for step in enumerate(plan, first))

    return [
        plan.lower(),
        ", ".join(plan),
        ";".join(plan),
        "\r\n".join(plan),
        "\N{NO-BREAK SPACE}\t".join(plan),
        str(list(plan)),
        f"deque({list(plan)})",
        f"Case #1: {plan}",
        f"a) {plan}",
        f"(d) {plan}",
        f"Moves (U/D/L/R): {plan}",
        f"Moves [up, down, left, right]:\n{plan}",
        "\n".join(f"Action: {move}" for move in plan),
        listed("Step #{}: move {}"),
        json.dumps({"status": "solved", "moves": list(plan)}, indent=2),
        f"\n\n# out\n{plan[:7]}  # and back\n{plan[7:]}  \n\n",
        f"Here it is:\n```text\n{plan}\n```\n",
        f"My answer to exercise 3\n{plan}",
        f"Solution\n\n{plan}",
        "Moves:\n" + "\n".join(plan),
        "# mine\n" + json.dumps({"moves": [f" {move}" for move in plan]}),
        "What the planner found\n" + json.dumps({"moves": list(plan)}, indent=2),
        str(tuple(plan)),
        json.dumps(list(plan), indent=2),
        "plan = " + pformat(list(plan)),
        ", ".join(f"\u201c{move}\u201d" for move in plan),
        listed("{}. {}"),
        listed("{}) {}", first=0),
        listed("Step {}: {}"),
        listed("- {1}"),
        "Exercise 3:\n" + listed("  ({}) {}"),
        "3. The fellowship\n" + plan,
        f"Path: {plan}",
        f"Path {plan}",
        f"**Path:** `{plan}`",
        f"{plan}\nCost: 34",
        f"{plan} Cost: 34",
        *(f"{search}\nLength: 34, Expanded: 5\n{plan}" for search in ("A*", "IDA*", "D* Lite", "DLS")),
        f"A* {plan}",
        f"=== A* Search ===\n{plan}",
        str(cells[::-1]),
        "Path: " + " <- ".join(map(str, cells[::-1])),
        str([(np.int64(row), np.int32(column)) for row, column in cells]),
        str([np.array(cell) for cell in cells]),
        str(np.array(cells, dtype=float)),
        repr(np.array(cells, dtype=np.uint8)),
        str({"path": [(np.int64(row), column) for row, column in cells]}),
        str(list(np.array(list(plan)))),
        "[" + ", ".join(f"<Move.{word.upper()}: {len(word)}>" for word in words) + "]",
        f"{plan} (34 moves)",
        f"{plan}\n34\n",
        f"34\n{plan}",
        f"{plan}, total cost = 34.0, time: 0.2 s",
        f"Path found by A* (34 moves): {plan}\nNodes expanded: 1,204\nTime: 0.02s\nGoal reached!",
        f"Name: Rudd\nStudent ID: 123\nStart: (0, 0)\nGoal: (7, 7)\nMoves: 34\nPath:\n{plan[:9]}\n{plan[9:]}",
        f"Zoë Lund\nExercise 3\n\n{plan}\n\nThanks!",
        f"My best answer is {plan}.",
        f"A*: {plan}",
        f"Path: {cells}\nMoves: {plan}",
        f"Explored:\n{cells[:3]}\nPath: {plan}",
        " -> ".join(plan),
        "->".join(plan),
        f"{plan}\n\nS.*\n.|*\n..T",
        "\n".join(f"({word})" for word in words),
        json.dumps({"path": [str(cell) for cell in cells]}),
        f"UCS\n{plan} = 34",
        str({"path": cells, "cost": 34}),
        " ".join(f"move_{word.lower()}" for word in words),
        f"\x1b[1;32mPath:\x1b[0m {plan}\n4.5",
        "\n".join(f"{row}.0,{column}.0" for row, column in cells),
        " \u2192 ".join(plan),
        " > ".join(plan),
        "-".join(plan),
        " | ".join(plan),
        f"Start -> {' -> '.join(words)} -> Goal",
        ", ".join(words),
        " ".join(words).upper(),
        "\n".join(f"Move {word.lower()}" for word in words),
        ", then ".join(words),
        str([f"Direction.{word.upper()}" for word in words]),
        " ".join(COMPASS[move] for move in plan),
        plan.translate(str.maketrans("URDL", "NESW")),
        plan.translate(str.maketrans("URDL", "\u2191\u2192\u2193\u2190")),
        " ".join(plan.translate(str.maketrans("URDL", "\u2191\u2192\u2193\u2190"))),
        "step,move\n" + listed("{},{}"),
        listed("{} {}"),
        listed("{}. {}").replace("\n", " "),
        "".join(f"{count if count > 1 else ''}{move}" for move, count in runs),
        " ".join(f"{move}{count}" for move, count in runs),
        str(cells),
        str(cells[1:]),
        json.dumps(cells),
        json.dumps({"path": cells, "cost": 34}),
        json.dumps({"Plan": " ".join(words)}) + "\nDone",
        "Path: " + " -> ".join(map(str, cells)) + "\nCost: 34",
        " \u2192 ".join(map(str, cells)),
        "row,col\n" + "\n".join(f"{row},{column}" for row, column in cells),
        "\n".join(f"{row} {column}" for row, column in cells) + "\n34",
        "\n".join(f"Step {n}: {cell}" for n, cell in enumerate(cells)),
        "\n".join(f"{move} to {cell}" for move, cell in zip(plan, cells[1:], strict=True)),
        "\n".join(f"{a} -> {b}" for a, b in pairwise(cells)),
    ]


@pytest.mark.slow
@pytest.mark.parametrize("plan", [EXAMPLE_PLAN, EXAMPLE_PLAN[:-2], "RRLLDDDRDD" + EXAMPLE_PLAN])
def test_every_form_gets_the_verdict_of_the_bare_plan(plan):
    bare = planner.validate(FELLOWSHIP, plan)
    outcomes = {text: planner.validate(FELLOWSHIP, text) for text in forms(plan)}
    assert {text[:80]: outcome.reason for text, outcome in outcomes.items() if outcome != bare} == {}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_any_encoding(tmp_path, encoding):
    path = tmp_path / "mön plan.txt"
    path.write_bytes(("Zoë's plan\r\n" + " \u2192 ".join(EXAMPLE_PLAN)).encode(encoding))
    assert planner.validate(FELLOWSHIP, path).cost == 34


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I could not solve this one, sorry.", "is not a move"),
        ("1,Rechts\n2,Right\n3,Down\n4,Down", "what this number means"),
        ("1,Right\n2,#N/A\n3,Down\n4,Down", "what this number means"),
        ("[0, 1, 0, 2, 1, 2]", "not pairs"),
        (f"Rudd\n{EXAMPLE_PLAN}", "may be a name"),
        ("D D S S A W", "is not a move"),
        ("ddssaw", "is not a move"),
        (f"{EXAMPLE_PLAN} STOP", "`STOP` is not a move"),
        (f"Start (0, 0)\nGoal (7, 7)\n{cells_of(EXAMPLE_PLAN)}", "not a cell of the list"),
        (f"{cells_of(EXAMPLE_PLAN)}\n(34, 120)", "not a cell of the list"),
        ("R, 2.R, 7.D", "what this number means"),
        ("Cost: 34", "holds no moves"),
        ("#1 right\n#2 right\n", "only comments"),
        ("\n".join(f"{a} {b}" for a, b in [*cells_of(EXAMPLE_PLAN), (34, 120)]), "not a cell of the list"),
        (" puis ".join(EXAMPLE_PLAN), "`puis` is not a move"),
        ("R 1\nR 3\nD 7", "what this number means"),
        (f"BFS: {EXAMPLE_PLAN}\nDFS: RRDD", "more than one plan"),
        (f"{EXAMPLE_PLAN[:9]}\nsome other words\n{EXAMPLE_PLAN[9:]}", "more than one plan"),
        (f"{EXAMPLE_PLAN[:-1]}\nand at the very last we turn right", "`right` may be part of it"),
        (str(cells_of(EXAMPLE_PLAN)[3:]), "neither begins nor ends at the start"),
        (str([OFFSETS[move] for move in EXAMPLE_PLAN]), "offsets are not read"),
        ("[[0 0]\n [0 1]\n ...\n [7 6]\n [7 7]]", "`...` may be part of it"),
        ("S*****..\n" * 8, "drawn on the board"),
        (str([cell[::-1] for cell in cells_of(EXAMPLE_PLAN)]), "with `--plan-notation x-y` it costs 34"),
        ("999999999R", "what this number means"),
        ("9(9(9(9(9(9(9(9(9(R)))))))))", "what this number means"),
        ("%PDF-1.4 \x00\x01", "not plain text"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_is_not_called_wrong(text, words):
    outcome = planner.validate(FELLOWSHIP, text)
    assert (outcome.status, outcome.step, bool(outcome)) == ("unreadable", None, False)
    assert words in outcome.reason


@pytest.mark.parametrize("first", ["X", "RRXR", "RP", "Moves: R R", "10 R", "I chose [R, R,", "it was RRDD"])
def test_a_first_line_that_may_be_moves_is_not_dropped(first):
    assert not planner.validate(FELLOWSHIP, f"{first}\n{EXAMPLE_PLAN}")


def test_counts_apart_from_their_moves_are_read_if_that_gives_a_valid_plan():
    runs = [(move, len(list(same))) for move, same in groupby(EXAMPLE_PLAN)]
    for form in ("{1} {0}", "{0} x{1}", "{0}*{1}", "{0} ({1} steps)", '["{0}", {1}]'):
        assert planner.validate(FELLOWSHIP, ", ".join(form.format(*run) for run in runs)).cost == 34, form


def test_cells_in_other_notations():
    forest = planner.loads("..T\nS..\n")
    for text in ("(1,0) (1,1) (1,2) (0,2)", "(0,1) (1,1) (2,1) (2,0)", "(2,1) (2,2) (2,3) (1,3)"):
        assert PlanReader(forest).read(clean_source(text, "plan")).moves == ["R", "R", "U"]
    assert planner.validate(planner.loads("...\nS.T\n"), "(1,2) (1,1) (1,0)").cost == 2  # Not (x, y) from 1.
    assert planner.validate(forest, [(1, 0), (0, 0), (0, 1), (0, 2)]).cost == 3
    jump = planner.validate(forest, "(1,0) (1,1) (0,2)")
    assert (jump.status, jump.step, jump.reason) == ("invalid", 2, "no move leads from (1, 1) to (0, 2)")


def test_cells_as_numpy_holds_them():
    cells = np.array(cells_of(EXAMPLE_PLAN))
    assert {planner.validate(FELLOWSHIP, plan).cost for plan in (cells, list(cells), map(tuple, cells))} == {
        34
    }


def test_a_path_that_may_be_backwards_or_in_x_and_y(tmp_path):
    corners = written(tmp_path, "corners.txt", "..T\n...\nSA.\n")
    back = "(0,2) (1,2) (1,1) (1,0) (2,0)"
    refused = run("validate", corners, back)
    assert refused.code == 2
    assert "x-y` it costs 6; with `--plan-notation row-column-backwards` it costs 4" in refused.out
    for notation, cost in {"x-y": 6, "row-column-backwards": 4}.items():
        assert run("validate", corners, back, "--plan-notation", notation, "--json").json["cost"] == cost
    assert run("grade", corners, written(tmp_path, "a.txt", back), "--plan-notation", "x-y").code == 0
    assert run("show", corners, "--plan", back, "--plan-notation", "x-y").code == 0
    assert "give `labels`, `gap`" in run("validate", corners, back, "--plan-notation", "xy").err
    assert planner.validate(planner.load(corners), "(2,0) (2,1) (2,2) (1,2) (0,2)").cost == 6
    assert planner.validate(planner.loads("SA\n.T\n"), "col,row\n0,0\n0,1\n1,1").cost == 2
    assert planner.validate(planner.load(corners), back[:-6]).status == "unreadable"


def test_a_slip_is_not_read_as_a_compass_point():
    assert planner.validate(planner.loads("S.\n.T\n"), "S R").code == "unknown-move"


def test_a_count_may_be_wrapped():
    hall = planner.loads(f"{'#' * 16}\n#@$           .#\n{'#' * 16}\n")
    assert planner.validate(hall, "R1\n1R").cost == 12


def test_names_of_actions_and_diagonals():
    treasure = planner.loads("*****\n*> $*\n*~***\n")
    assert planner.validate(treasure, "forward, Forward, turn left, Left, forward, forward").cost == 6
    assert planner.validate(treasure, "(1,1) (1,2) (1,3) (1,2) (1,1)").status == "unreadable"
    maze = planner.loads(MAZE, domain="maze")
    for text in ("south-east, east", "DownRight Right", "SE-E", "SE -> E", "DR R", "(0,0) (1,1) (1,2)"):
        assert planner.validate(maze, text).cost == 2, text
    assert planner.validate(maze, "south east east").cost == 3


@pytest.mark.parametrize(
    "text",
    [
        "uurDld2R",
        "2urDld2R",
        "2(u)rDld2\nR",
        "uurdldrr",
        "2urdld2r",
        "up up right down left down right right",
    ],
)
def test_sokoban_solutions(text):
    assert "".join(PlanReader(planner.loads(ROOM)).read(clean_source(text, "plan")).moves) == "uurDldRR"


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("2(RD)R", "RDRDR"),
        ("2(RL)2(RD)R", "RLRLRDRDR"),
        ("2(\nRD)R", "RDRDR"),
        ("R(RD)2", "RRDRD"),
        ("R(RD\n)2", "RRDRD"),
        ("5 (RDRDR)", "RDRDR"),
    ],
)
def test_a_count_that_touches_a_bracket_is_no_total(text, moves):
    forest = planner.loads("S...\n....\n...T", domain="forest")
    assert "".join(PlanReader(forest).read(clean_source(text, "plan")).moves) == moves


def test_a_wrong_plan_in_small_letters_fails_where_it_is_wrong():
    assert planner.validate(planner.loads(ROOM), "uurdd").step == 5


def test_a_numbered_list_loses_no_step():
    maze = planner.loads(MAZE, domain="maze")
    assert planner.validate(maze, "1. SE\n2. E").length == 2
    assert planner.validate(maze, "1. SE\nE").length == 2
    assert planner.validate(maze, "0. hop\n1. SE\n2. E").step == 1
    assert "<plan>:2:4" in run("validate", EXAMPLE, "1. R\n2. U").out


@pytest.mark.parametrize(("plan", "line"), [("1. R\n3. R", 2), ("7: R\n4: D", 1), ("1. R\n\n1. R", 3)])
def test_numbers_that_do_not_count_up(plan, line):
    with pytest.raises(planner.InputError, match="do not count up") as caught:
        planner.validate(FELLOWSHIP, plan)
    assert caught.value.line == line


PIECES = st.sampled_from(["R", "d", "Up", "SE", "x", "Path", "cost", *"\n :,.-()[]{}>=*#013\u2192", "(0, 1)"])
WORLDS = [FELLOWSHIP, planner.loads(ROOM), planner.loads(MAZE, domain="maze")]


@pytest.mark.slow
@settings(max_examples=int(os.environ.get("PLANNER_FUZZ", 200)), deadline=None)
@given(pieces=st.lists(PIECES, max_size=25), problem=st.sampled_from(WORLDS))
def test_any_text_gets_a_verdict_that_its_moves_bear_out(pieces, problem):
    try:
        moves, validation, *_ = PlanReader(problem).read(clean_source("".join(pieces), "plan"))
    except planner.InputError:
        return
    if validation:
        assert problem.interpreter.is_goal(problem.interpreter.replay(moves).state)
    else:
        assert validation.reason
    if place := validation._place:
        assert place.source.line(place.line)[place.column - 1].strip()


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("(0, 0)\n(0, 1)\n(1, \n(1, 2)\n(1, 3)\n(0, 3)\n", "unreadable"),
        ("(0, 0)\n(0, 1)\n1, 1\n(1, 2)\n(1, 3)\n(0, 3)\n", "unreadable"),
        ("[0, 0] [0, 1] [1, 1.5] [1, 2] [1, 3] [0, 3]", "unreadable"),
        ("(0, 0) (0, 1) (1, 1) (1, 2) (1, 3) (0, 3", "unreadable"),
        ("(0, 0) (0, 1) (1, 2) (1, 3) (0, 3) 4", "invalid"),
        ("0 (0, 0)\n1 (0, 1)\n2 (1, 2)\n3 (1, 3)\n4 (0, 3)\n", "invalid"),
        ("[(0, (0, 0)), (1, (0, 1)), (2, (1, 2))]", "invalid"),
    ],
)
def test_a_broken_cell_is_not_taken_for_a_missing_one(text, status):
    assert planner.validate(planner.loads("S.|T\n....\n"), text).status == status


def test_an_empty_text_is_the_plan_of_no_moves():
    assert "has no moves" in planner.validate(planner.loads("S.T"), "\n").reason
    assert planner.validate(planner.loads("S.T", goal=(0, 0)), "\n").cost == 0
