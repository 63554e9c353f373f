"""Tables of numbers, from files and from Python."""

import pickle

import numpy as np
import pytest
from helpers.map_samples import field, place_of, refusal

import planner
from planner.loading import load_domain

COSTS = [[5, 40, 12], [11, 7, 300]]
WALLS = [[0, 1, 0], [0, 0, 0]]
ENDS = {"start": (0, 0), "goal": (0, 2)}
BITS = """\
domain bits
place exit
cell wall: bool
legend
    "0"
    "1" wall
action step(d: direction) as U R D L
    move d
    require not here.wall
goal here == exit
"""


@pytest.fixture
def bits(tmp_path):
    (tmp_path / "bits.rules").write_text(BITS)
    return load_domain(tmp_path / "bits.rules")


@pytest.mark.parametrize(
    "table",
    [
        "5,40,12\n11,7,300\n",
        "5, 40, 12,\n11, 7, 300,\n",
        "5;40,0;12\n11;7;300\n;;\n",
        "5\t40\t12\n11\t7\t300\n",
        " 5  40  12\n11   7 300\n",
        '"5","40","12"\n"11","7","300"\n',
        "Week 3 costs\n\n# by hand\n5 40 12\n# more\n11 7 300  # last\n\nThe end\n",
        "a,b,c\n5,40,12\n11,7,300\n",
        ",0,1,2\n0,5,40,12\n1,11,7,300\n",
        ",,,\n,5,40,12\n,11,7,300\n",
        "2 3\n5 40 12\n11 7 300\n",
        "3 2\n\n5,40,12\n\n11,7,300\n",
        "5.0e+00 4.0e+01 1.2e+01\n1.1e+01 7.0e+00 3.0e+02\n",
        "[[5, 40, 12], [11, 7, 300]]",
        "[[5; 40; 12]; [11; 7; 300]]",
        "{{5, 40, 12}, {11, 7, 300}};",
        "A = [5 40 12; 11 7 300]; % costs",
        "A = [5,40,12;\n     11,7,300];",
        "5;40;12;\n11;7;300;\n",
        "costs = [\n    [5, 40, 12],\n    [11, 7, 300],\n]\n",
        str(np.array(COSTS, float)),
        repr(np.array(COSTS, np.int16)),
        COSTS,
        tuple(map(tuple, COSTS)),
        np.array(COSTS, np.float32),
        list(np.array(COSTS)),
    ],
    ids=repr,
)
def test_a_table_of_costs(table):
    problem = planner.loads(table, domain="forest", **ENDS)
    assert (problem.columns, field(problem, "toll")) == (3, [5, 40, 12, 11, 7, 300])


def test_load_takes_a_table_too():
    assert planner.solve(planner.load(np.array(COSTS), domain="forest", **ENDS)).cost == 52


@pytest.mark.parametrize("above", ["", "Maze\n", "2 3\n"])
def test_a_digit_for_each_cell(above):
    assert field(planner.loads(f"{above}541\n173\n", domain="forest", **ENDS), "toll") == [5, 4, 1, 1, 7, 3]
    assert field(planner.loads(f"{above}010\n000\n", domain="maze", **ENDS), "tree") == [0, 1, 0, 0, 0, 0]


def test_rows_of_digits_may_be_long_and_name_no_rules():
    text = f"{'0' * 299}1\n" * 2
    assert planner.loads(text, domain="maze", **ENDS).columns == 300
    assert "--domain" in str(refusal(text, **ENDS))


def test_a_column_from_python_keeps_its_numbers():
    problem = planner.load([[541], [173]], domain="forest", start=(0, 0), goal=(1, 0))
    assert field(problem, "toll") == [541, 173]


@pytest.mark.parametrize(
    "table",
    [
        "1 2 3\n2 9 9\n3 9 9\n",
        "# my costs\n1 2 3\n2 9 9\n3 9 9\n",
        "costs = np.array([\n[1, 2, 3],\n[2, 9, 9],\n[3, 9, 9]])\n",
        "Map 1\n123\n299\n399\n",
        "1 2 3 4 5\n2 3 4 5 6\n",
        "2 5\n1 2 3 4 5\n9 9 9 9 9\n",
    ],
)
def test_costs_may_count_up_under_no_header(table):
    assert planner.solve(planner.loads(table, domain="forest", **ENDS)).cost == 5


def test_a_title_above_a_grid_heads_no_list_of_cells():
    assert planner.loads("Row, column order\nS.T\n...\n", domain="forest").map.title == "Row, column order"


@pytest.mark.parametrize(("mark", "wall"), [("-1", -1), ("100", 100), ("X", "X"), ("inf", None)])
def test_only_zeros_and_walls_are_a_maze(mark, wall):
    problem = planner.loads(f"0 {mark} 0\n0 0 0\n", domain="forest", wall=wall, **ENDS)
    assert planner.solve(problem).cost == 4


def test_an_infinite_cost_is_a_wall():
    problem = planner.load([[1, np.inf, 2], [3, 4, 5]], domain="forest", **ENDS)
    assert planner.solve(problem).cost == 14


@pytest.mark.parametrize(
    ("text", "cause", "place"),
    [
        ("5,40,12\n11,x,300\n", "`x` is not a number", (2, 4)),
        ("5,40,12\n11,(1),300\n", "`(1)` is not a number", (2, 4)),
        ("5,40,12\n11,,300\n", "empty", (2, 3)),
        ("5,40,12\n1,2,3\n7,NA,NA\n", "`NA` is not a number", (3, 3)),
        ("5,40,12\n11,7\n", "too few values", (2, 5)),
        ("5,40,12\n11,-7,3\n", "out of range", (2, 4)),
        ("5,40,12\n11,-0.5,3\n", "`--wall=-0.5`", (2, 4)),
        ("5,40,12\n11,0,3\n", "`--wall 0`", (2, 4)),
        ("5;1.000;12\n11;7;3\n", "thousands, or decimals", (1, 3)),
        ("5,40,12\n\n11,7,3\n", "follow an empty line", (3, 1)),
        ("3 3\n5,40,12\n11,7,3\n", "size does not match", (1, 1)),
        ("2 2\n5 40\n11 7\n", "may be the size, or the first row", (1, 1)),
        ("0,1,2\n5,40,12\n11,7,3\n", "may count the rows or columns", (1, 1)),
        ('"","V1","V2"\n"1",5,4\n"2",7,3\n"3",2,2\n', "may count the rows or columns", (2, 2)),
        ("1,2,3,4,5\n5,4,1,2,2\n1,7,3,3,3\n", "may count the rows or columns", (1, 1)),
        ("V1 V2\n1 5 4\n2 7 3\n3 2 2\n", "may count the rows or columns", (2, 1)),
        ("x,y,cost\n1,1,5\n1,2,4\n2,1,7\n2,2,3\n", "a list of cells", (1, 1)),
        ("0,1,0\n0,0,0\n", "walls, or costs", (1, 1)),
        ("5412\n173\n", "too few values", (2, 4)),
        ("5412\n1703\n", "`--wall 0`", (2, 3)),
        ("S412\n1733\n1733\n", "`S412` is not a number", (1, 1)),
    ],
)
def test_mistakes_and_doubts_in_a_table(text, cause, place):
    error = refusal(text, domain="forest", **ENDS)
    assert cause in str(error)
    assert place_of(error) == place


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ([], "a list of rows"),
        (np.ones(3), "a list of rows"),
        (np.ones((2, 2, 2)), "must be a number, not `list`"),
        ([[1, None]], "row 0, column 1 must be a number"),
        ([[1, 2], [3]], "too few values"),
        ([[np.nan, np.nan], [3, 4]], "`nan` is not a number"),
    ],
)
def test_mistakes_in_a_table_from_python(table, cause):
    assert cause in str(refusal(table, domain="forest", **ENDS))


@pytest.mark.parametrize("table", ["5,40,12\n11,7,300\n", COSTS])
def test_a_table_needs_its_domain(table):
    assert "a table of numbers does not say which rules" in str(refusal(table, **ENDS))


@pytest.mark.parametrize(
    "table",
    [
        *("010\n000\n", "2 3\n010\n000\n", "2 3\n0 1 0\n0 0 0\n", "3,2\n\n0, 1, 0\n0, 0, 0\n"),
        *(
            "0.0 1.0 0.0\n0.0 0.0 0.0\n",
            "[[0, 1, 0],\n [0, 0, 0]]",
            ["010", "000"],
            WALLS,
            np.array(WALLS) > 0,
        ),
    ],
    ids=repr,
)
def test_a_matrix_of_bits(bits, table):
    assert field(planner.loads(table, domain=bits, **ENDS), "wall") == [0, 1, 0, 0, 0, 0]


def test_a_matrix_that_lost_a_row(bits):
    assert "size does not match" in str(refusal("3 4\n0 1 0 0\n0 0 0 0\n", domain=bits, **ENDS))


def test_bits_are_walls_where_cells_have_no_cost():
    assert field(planner.loads("0 1 0\n0 0 0\n", domain="maze", **ENDS), "tree") == [0, 1, 0, 0, 0, 0]
    assert "does not say what `40` means" in str(refusal("0,40,1\n1,1,1\n", domain="maze", **ENDS))


@pytest.mark.parametrize(
    ("table", "wall", "cost"),
    [
        ("2,0,3\n1,4,2\n", 0, 10),
        ("2,0,3\n1,4,2\n", "none", 3),
        ("2,-1.0,3\n1,4,2\n", -1, 10),
        ("X,X,X\n2,X,3\n1,4,2\n", "X", 10),
        ("# # #\n2 # 3\n1 4 2\n", "#", 10),
        ([[2, np.nan, 3], [1, 4, 2]], np.nan, 10),
        ("255,0,255\n255,255,255\n", 0, 4),
        ("0 1 0\n0 0 0\n", 1, 4),
        ("2,inf,3\n1,0,2\n", None, 6),
        ("2,9.5,3\n1.25,0.5,2\n", None, 6.75),
        ("2;9,5;3\n1,25;0,5;2\n", None, 6.75),
    ],
    ids=repr,
)
def test_walls_and_fractions_among_costs(table, wall, cost):
    row = int(table[0] in ("X", "#"))
    problem = planner.loads(table, domain="forest", wall=wall, start=(row, 0), goal=(row, 2))
    assert planner.solve(pickle.loads(pickle.dumps(problem))).cost == cost


@pytest.mark.parametrize(
    "text",
    [
        "X,X,X\n2,1,3\n1,4,2\n",
        "2 1 3\n# 1 1\n1 4 2\n",
        "#N/A,1,1\n2,1,3\n",
        "2,1,3\nw,x,w\n",
        "1,2\nnan,nan\n",
    ],
)
def test_a_row_of_marks_is_not_dropped(text):
    assert "is not a number" in str(refusal(text, domain="forest", **ENDS))


def test_the_wall_may_be_the_other_bit(bits):
    assert field(planner.loads("1 1 1\n1 1 1\n", domain=bits, wall=0, **ENDS), "wall") == [0] * 6
    assert field(planner.loads("1 0 1\n1 1 1\n", domain=bits, wall=0, **ENDS), "wall") == [0, 1, 0, 0, 0, 0]


def test_0_and_255_may_be_a_picture():
    assert "`--wall 0` or `--wall 255`" in str(refusal("255,0,255\n255,255,255\n", domain="forest", **ENDS))


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("S.|T", {"start": (0, 2)}, "the start (0, 2) is on a wall"),
        ("S.|T", {"goal": (0, 2)}, "the goal (0, 2) is on a wall"),
        ("map forest\ngrid\n  S.T\nwall[0, 2] = true\n", {}, "the goal (0, 2) is on a wall"),
        ("F.#H", {"start": (0, 2)}, "the start is on a tree"),
        ("#@$.#", {"start": (0, 0)}, "the start (0, 0) is on a wall"),
        ("inf,2,3\n", {"domain": "forest", **ENDS}, "the start (0, 0) is on a wall"),
        ("S.|T", {"wall": 0}, "`--wall` is for tables"),
        ("map forest\ngrid\n  S.T\n", {"wall": 0}, "`--wall` is for tables"),
        ("S.|T", {"cell_size": 2}, "`--cell-size` is for pictures"),
        ("S.|T", {"cell_size": 0}, "`cell_size` must be"),
        ("S.|T", {"wall": [0]}, "`wall` must be"),
    ],
)
def test_options_that_do_not_suit_the_map(text, options, cause):
    assert cause in str(refusal(text, **options))


@pytest.mark.parametrize("table", ["1 2 3\n4 5 6\n7 8 9\n", "1,2\n3,4\n", "2 3 1\n5 4 1\n1 7 3\n"])
def test_a_small_table_of_costs_may_start_like_a_header(table):
    problem = planner.loads(table, domain="forest", start=(0, 0), goal=(1, 1))
    assert field(problem, "toll") == [int(mark) for mark in table if mark.isdigit()]
