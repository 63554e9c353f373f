"""Each puzzle in the forms that its own players write, and the doubtful ones that are refused."""

import pickle

import pytest
from helpers.map_samples import contents, place_of, refusal

from planner import InputError, solve
from planner.language.compiler import compile_rules
from planner.language.diagnostics import Source
from planner.loading import loads, open_levels

JAM = ["..B.", "AAB.", "....", "CC.."]
EIGHT = ["413", "726", "58_"]
LIGHTS = ["OO.", "O..", "..O"]
PEGS = ["#...#", ".....", "oo...", ".....", "#...#"]
BLOCKS = ["BAAC", "BAAC", "DEFF", "G..H"]


def rows(problem):
    return list(problem.map.grid.rows)


def written(board, old, new, between=""):
    return "\n".join(between.join(row.translate(str.maketrans(old, new))) for row in board)


def boards(text, domain):
    found = open_levels(Source("list.txt", text), domain=domain)
    return [rows(found.problem(level)) for level in range(1, len(found) + 1)]


@pytest.mark.parametrize(
    ("domain", "text", "board"),
    [
        ("rushhour", written(JAM, ".", "_", " "), JAM),
        ("tiles", "\n".join("413726580"), EIGHT),
        ("rushhour", "Easy one\n" + written(JAM, "ABC", "abc"), JAM),
        ("rushhour", "4 4\n" + written(JAM, ".", "0", ","), JAM),
        ("rushhour", "easy\n\n" + "\n".join(JAM), JAM),
        ("rushhour", "01 " + "".join(JAM) + " 12", JAM),
        ("rushhour", written(JAM, "A", "r"), written(JAM, "A", "X").split()),
        ("tiles", "41372658_", EIGHT),
        ("tiles", "413726580", EIGHT),
        ("tiles", "1.\n\n413\n726\n58_\n", EIGHT),
        ("tiles", "2020-01-01\n413\n726\n58_\n", EIGHT),
        ("ricochet", "+-+-+\n|a *|\n+-+-+\nRRDD\n", ["a*"]),
        ("atomix", "Title: A\n#A.B#ab\n#...###\n", ["#A.B#ab", "#...###"]),
        ("tiles", "4 1 3 7 2 6 5 8 x", EIGHT),
        ("tiles", "3\n 4  1  3\n 7  2  6\n 5  8  0\n", EIGHT),
        ("tiles", 'Week one\n""\n3\n4 1 3\n7 2 6\n5 8 0\n', EIGHT),
        ("tiles", "3 3\n\n4,1,3\n7,2,6\n5,8,0\n", EIGHT),
        ("tiles", "start = [[4, 1, 3], [7, 2, 6], [5, 8, 0]]", EIGHT),
        ("tiles", "(4, 1, 3, 7, 2, 6, 5, 8, 0)", EIGHT),
        ("tiles", [[4, 1, 3], [7, 2, 6], [5, 8, 0]], EIGHT),
        ("tiles", "3 4\n01 02 03 04\n05 06 07 08\n09 10 00 11\n", ["1234", "5678", "9A_B"]),
        ("tiles", "0 1 2\n3 4 5\n6 7 8\n", ["_12", "345", "678"]),
        ("tiles", "1 2\n0 3\n", ["12", "_3"]),
        ("tiles", "123456789\nABCDEFG_H\n", ["123456789", "ABCDEFG_H"]),
        ("lightsout", "OO.O....O", LIGHTS),
        ("lightsout", "1 1 0 1 0 0 0 0 1", LIGHTS),
        ("lightsout", "3 3\n110\n100\n001\n", LIGHTS),
        ("lightsout", written(LIGHTS, "O", "#", " "), LIGHTS),
        ("lightsout", "Evening\n" + written(LIGHTS, "O", "*"), LIGHTS),
        ("lightsout", "000000000", ["..."] * 3),
        ("lightsout", "OOO", ["OOO"]),
        ("lightsout", "OO.O....O\n.........\n", ["OO.O....O", "........."]),
        ("lightsout", "map lightsout\ngrid\n  OO.O....O\n", ["OO.O....O"]),
        ("pegs", written(PEGS, ".", "x"), PEGS),
        ("pegs", " ...\n.....\noo...\n.....\n ...\n", PEGS),
        ("pegs", "  O O O\nO O O O O\nX X O O O\nO O O O O\n  O O O\n", PEGS),
        ("pegs", written(PEGS, "#.o", ".○●"), PEGS),
        ("pegs", written(PEGS, ".o", "01", ",").replace("#", "-1"), PEGS),
        ("klotski", "^11^\nv11v\n22<>\n2..2\n", BLOCKS),
        ("klotski", "2113\n2113\n7744\n7007\n", ["BAAC", "BAAC", "GHDD", "I..J"]),
        ("klotski", "\n".join(BLOCKS).lower().replace(".", "_"), BLOCKS),
        ("minigrid", "WGWGWGWG\nWGVVKYWG\nWG  LYGG\n", ["####", "#ve#", "#.EG"]),
        ("atomix", "Water\n#A.B#ab\n#...###\n", ["#A.B#ab", "#...###"]),
    ],
)
def test_other_ways_to_write_a_board(domain, text, board):
    assert rows(loads(text, domain=domain)) == board


@pytest.mark.parametrize(
    ("domain", "text", "cause", "place"),
    [
        ("lightsout", "110\n1O0\n001\n", "`O` is not in the notation", (2, 2)),
        ("lightsout", "O.O\n.O.\n\n...\n", "2 levels", None),
        ("lightsout", "XOX\nOXO\nXXX\n", "is not in the", None),
        ("tiles", "1 2 3\n4 99 5\n7 8 0\n", "`99` is not in the notation", (2, 3)),
        ("tiles", "3 3\n1 2 3\n4 5 0\n", "size does not match", (1, 1)),
        ("rushhour", "zz?.\nAAB.\n..B.\n", "`z` is not in the legend", (1, 1)),
        ("klotski", "^11^\nv11v\n2<22\n2..2\n", "no whole `<>`", (3, 2)),
        ("klotski", "BBCC\nBBCC\n....\n", "--set big=B", None),
        ("pegs", "##xxx##\n" * 2 + "xxxxxxx\nxxxoxxx\nxxxxxxx\n" + "##xxx##\n" * 2, "swapped", None),
        ("pegs", "    o\n   o o\n  o . o\n o o o o\no o o o o\n", "triangles", (1, 1)),
        ("pegs", "0011100\n" * 2 + "1111111\n1110111\n1111111\n" + "0011100\n" * 2, "off the board", None),
        ("minigrid", "WGWGWG\nWG>>AB\n", "no exit", None),
        ("ricochet", "R.G\n..*\n", "--set mover=R", None),
    ],
)
def test_a_doubtful_board_is_refused(domain, text, cause, place):
    error = refusal(text, domain=domain)
    assert cause in str(error)
    assert place in (None, place_of(error))


@pytest.mark.parametrize(
    ("board", "options", "plan"),
    [
        ("..AA XX.. ....", {}, ["XR2"]),
        ("XX.. AA.. ....", {}, ["AR2"]),
        ("...... AAXX.. ......", {}, ["XR2"]),
        ("XX.. .... ....", {}, ["XR2"]),
        ("AA.. .... BB..", {}, ["AR2"]),
        ("AA.. RR.. ....", {"parameters": {"red": "R"}}, ["RR2"]),
    ],
)
def test_which_car_is_the_red_one(board, options, plan):
    assert list(solve(loads(board.split(), domain="rushhour", **options)).moves) == plan


@pytest.mark.parametrize("board", ["AA..\n....\nXX..\n", "AA.........." + "PP" + "." * 22])
def test_a_red_car_that_could_be_either_is_asked_for(board):
    assert "--set red=X" in str(refusal(board, domain="rushhour"))


def test_the_big_block_need_not_be_a():
    assert solve(loads("ABB.\n.BB.\n....\n", domain="klotski")).cost == 1


def test_the_robot_that_must_reach_the_target():
    costs = [solve(loads("R.G\n..*\n", domain="ricochet", parameters={"mover": r})).cost for r in "RG"]
    assert costs == [2, 1]
    assert "character of one robot" in str(
        refusal("R.G\n..*\n", domain="ricochet", parameters={"mover": "Y"})
    )


def test_the_gap_may_come_first():
    assert solve(loads("1 0 2\n3 4 5\n", domain="tiles", parameters={"gap": "first"})).cost == 1
    assert solve(loads("1 0 2\n4 5 3\n", domain="tiles")).cost == 2


OTHER = ["123", "456", "7_8"]


@pytest.mark.parametrize(
    ("domain", "text", "expected"),
    [
        ("rushhour", f"01 {''.join(JAM)} 9\n00 {''.join(JAM[::-1])} 12\n", [JAM, JAM[::-1]]),
        ("rushhour", f"{''.join(JAM)}\n" * 16, [JAM] * 16),
        ("rushhour", f"EASIEST\n\n{''.join(JAM)}\n\n# two\n" + "\n".join(JAM), [JAM, JAM]),
        ("tiles", "41372658_\n1234567_8\n", [EIGHT, OTHER]),
        ("tiles", "2\n4 1 3 7 2 6 5 8 0\n1 2 3 4 5 6 7 0 8\n", [EIGHT, OTHER]),
        ("tiles", " 8  1 2 3 4 5 6 7 0 8\n 9  4 1 3 7 2 6 5 8 0\n", [OTHER, EIGHT]),
        ("tiles", "1 2 3 4 5 6 7 0 8  1\n4 1 3 7 2 6 5 8 0  8\n", [OTHER, EIGHT]),
        ("tiles", "1. 4 1 3 7 2 6 5 8 0  8 8 1,024\n2. 1 2 3 4 5 6 7 0 8  1 1 2\n", [EIGHT, OTHER]),
        ("lightsout", f"{'1' * 16}\n{'0' * 16}\n", [["OOOO"] * 4, ["...."] * 4]),
        ("lightsout", "1 OO.O....O\n2 OO.O....O\n", [LIGHTS, LIGHTS]),
        ("lightsout", f"{'O' * 16}\n" * 16, [["O" * 16] * 16]),
    ],
)
def test_a_board_on_each_line(domain, text, expected):
    assert boards(text, domain) == expected


@pytest.mark.parametrize("broken", ["O" * 15, "O" * 15 + "?", "O" * 12 + "oops"])
def test_a_broken_line_keeps_its_number(broken):
    text = f"{'O' * 16}\n{broken}\n{'.' * 16}\n"
    assert refusal(text, domain="lightsout", level=2).line == 2
    assert rows(loads(text, domain="lightsout", level=3)) == ["...."] * 4


def test_posts_drawn_as_o():
    drawing = "+---+---+\n| a | * |\n+   +   +\n|       |\n+---+---+\n"
    assert contents(loads(drawing.replace("+", "o"), domain="ricochet")) == contents(
        loads(drawing, domain="ricochet")
    )


RULES = """\
domain burrow
place exit
cell wall: bool
var notation: bool
legend
    "0" "."
    "1" "#" wall
    "s" start
    "E" exit
action step(d: direction) as U R D L
    move d
    notation = true
goal here == exit
"""


@pytest.mark.parametrize(
    "text",
    [
        "2 3\n1 s 0\n1 E 0\n",
        "2 3\n# s .\n# E .\n",
        "1 s 0\n1 E 0\n",
        "2 11\n" + "# s . " + ". " * 8 + "\n# E" + " ." * 9,
    ],
)
def test_a_matrix_with_letters_in_it(text):
    problem = loads(text, domain=compile_rules(Source("burrow.rules", RULES)))
    assert (problem.rows, problem.map.values) == (2, {"start": 1, "exit": problem.columns + 1})


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('notation "x"', "not in the legend"),
        ('notation "x" "y" "z" as "0" "1"', "do not pair up"),
        ('notation "x" as "0", "x" as "1"', "twice"),
        ('notation "" as "0"', "no cells"),
        ('param side: port | "starboard"', "cannot be in quotes"),
    ],
)
def test_mistakes_in_the_rules(line, cause):
    with pytest.raises(InputError, match=cause):
        compile_rules(Source("burrow.rules", f"{RULES}{line}\n"))


def level(name, field, molecule):
    keys = [f"feld_{n:02}={row}" for n, row in enumerate(field)] + [
        f"mole_{n}={r}" for n, r in enumerate(molecule)
    ]
    return "\n".join([f"[{name}]", f"Name={name} 100%", "Name[de]=Eins", "atom_1=1-c", *keys, ""])


def test_katomic_levels_come_in_the_order_of_their_numbers():
    atoms = "123456789abcdefghijklmnopqrstuvwxyz"
    text = (
        "[LevelSet]\nName=Three\n\n" + level("Level10", [atoms], [atoms]) + level("Level2", ["1..2#"], ["12"])
    )
    found = pickle.loads(pickle.dumps(open_levels(Source("set.dat", text), domain="atomix")))
    assert [found.title(1), found.title(2)] == ["Level2 100%", "Level10 100%"]
    assert [solve(found.problem(n)).cost for n in (1, 2)] == [1, 0]


@pytest.mark.parametrize(
    ("old", "new", "cause", "line"),
    [
        ("feld_01", "feld_02", "row 1 is missing", 6),
        ("feld_01", "feld_00", "again", 6),
        ("feld_01=", "feld_01 ", "KEY=VALUE", 6),
        ("..#", "..?", "`?` is no atom", 6),
        ("..#", "..", "too short", 6),
        ("mole_0", "other", "no `mole_` rows", 1),
    ],
)
def test_mistakes_in_a_katomic_level(old, new, cause, line):
    error = refusal(level("Level", ["1.2", "..#"], ["12"]).replace(old, new), domain="atomix")
    assert (cause in str(error), error.line) == (True, line)


def test_an_unknown_tile_is_not_taken_for_a_cost():
    assert "`b` is not in the legend of tiles" in str(refusal("4 1 3\n7 2 6\n5 8 b\n", domain="tiles"))


@pytest.mark.parametrize("tiles", ["1 2 3 4 0 5", "12_345", "\n".join("123405")])
def test_a_list_of_tiles_that_is_no_square_needs_its_shape(tiles):
    assert "put `1 6` above it" in str(refusal(tiles, domain="tiles"))
    problem = loads(f"1 6\n{tiles}", domain="tiles")
    assert {problem.rows, problem.columns} == {1, 6}
