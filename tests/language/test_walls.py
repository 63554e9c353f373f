"""Walls between cells: how maps draw them, and what they stop."""

from itertools import product
from random import Random

import pytest
from helpers.worlds import World, cheapest, native

from planner.language.diagnostics import InputError
from planner.maps.walls import drawing_of

RULES = """\
domain hedges
walls
place exit
legend
    "."
    "S" start
    "X" exit
action step(d: direction) as U R D L
    move d
goal here == exit
"""
DRAWINGS = {
    "two wide": "+--+--+--+\n|S    |  |\n+--+  +  +\n|X       |\n+--+--+--+\n",
    "three wide": "+---+---+---+\n| S   . |   |\n+---+   +   +\n| X :   :   |\n+---+---+---+\n",
    "one wide": "+-+-+-+\n|S  | |\n+-+ + +\n|X    |\n+-+-+-+\n",
    "with gaps in the outer wall": "+  +--+--+\n|S    |\n+--+  +  +\n X       |\n+--+--+  +\n",
    "with fewer corners": "+-----+--+\n|S    |  |\n+--+  +  |\n|X       |\n+--------+\n",
    "hashes and dashes": "#######\n#S-.#.#\n###---#\n#X-.-.#\n#######\n",
    "hashes and spaces": "#######\n#S  # #\n### # #\n#X    #\n#######\n",
    "titled and indented": "A small maze\n\n  +-+-+-+\n  |S  | |  \n  +-+ + +\n  |X    |\n  +-+-+-+\n",
    "own syntax": native(["+-+-+-+", "|S  | |", "+-+ + +", "|X    |", "+-+-+-+"]),
    "plain, with settings": native(["S..", "X.."]) + "wall_east[0, 1] = true\nwall_south[0, 0] = true\n",
}


def walls_of(problem):
    return [list(problem.table(field)) for field in problem.domain.walls]


@pytest.mark.parametrize("drawing", DRAWINGS.values(), ids=DRAWINGS)
def test_every_drawing_gives_the_same_map(drawing):
    problem = World(RULES, drawing).problem()
    assert (problem.rows, problem.columns, cheapest(problem)) == (2, 3, 3)
    assert walls_of(problem) == [[0, 1, 0, 0, 0, 0], [1, 0, 0, 0, 0, 0]]


def test_open_is_false_only_at_a_wall_or_the_edge():
    random, cells = Random(1), list(product(range(3), range(4)))
    pairs = [(a, b) for a, b in product(cells, cells) if b in ((a[0] + 1, a[1]), (a[0], a[1] + 1))]
    walls = set(random.sample(pairs, 8))
    east = [((r, c), (r, c + 1)) in walls for r, c in cells]
    south = [((r, c), (r + 1, c)) in walls for r, c in cells]
    problem = World(RULES, native(drawing_of(["S...", "....", "...X"], east, south))).problem()
    for (row, column), (label, (down, across)) in product(
        cells, {"U": (-1, 0), "R": (0, 1), "D": (1, 0), "L": (0, -1)}.items()
    ):
        pair = tuple(sorted([(row, column), (row + down, column + across)]))
        there = problem.with_values({"start": problem.cell_at(row, column)})
        assert (there.interpreter.replay([label]).refusal is None) == (pair in pairs and pair not in walls)


def test_a_wall_stops_any_part_of_a_piece():
    rules = 'domain d\nwalls\npiece bar\nlegend\n    "."\n    "A" bar\naction go(d: direction) as U R D L\n'
    map = "+-+-+\n|   |\n+ + +\n|A A|\n+ +-+\n|   |\n+-+-+\n"
    problem = World(rules + '    move bar("A") d\ngoal true\n', map).problem()
    assert [label for label, _ in problem.interpreter.successors(problem.initial)] == ["U"]


def test_an_action_may_take_a_wall_down():
    problem = World(RULES + "action dig as G\n    here.wall_south = false\n", DRAWINGS["one wide"]).problem()
    assert cheapest(problem) == 2


@pytest.mark.parametrize(
    ("drawing", "message", "place"),
    [
        ("+--+--+\n|S |X |\n+- +--+\n", "neither a wall nor a way through", (3, 2)),
        ("+--+--+\n|S -X |\n+--+--+\n", "neither a wall nor a way through", (2, 4)),
        ("+--+--+\n|SX|  |\n+--+--+\n", "several characters", (2, 3)),
        ("+--+--+\n|S  X  |\n+--+--+\n", "too long", (2, 8)),
        ("+--+--+\n|S  X |\n+---+-+\n", "out of line", (3, 5)),
        ("+--+--+\n|S  X |\n", "does not end with a line of walls", (2, 1)),
        ("+---+---+\n| S | ? |\n+---+---+\n", "not in the legend", (2, 7)),
        ("#####\n#S-X\n#####\n", "too short", (2, 5)),
        ("######\n#S-X-#\n######\n", "does not end with a wall", (1, 6)),
        ("#######\n#S-X-S#\n#######\n", "a second `start`", (2, 6)),
    ],
)
def test_a_slip_in_a_drawing_is_named_at_its_place(drawing, message, place):
    with pytest.raises(InputError, match=message) as caught:
        World(RULES, drawing).problem()
    assert (caught.value.line, caught.value.column) == place
