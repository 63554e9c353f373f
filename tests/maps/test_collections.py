"""No level of a collection vanishes or shifts, whatever stands between the boards."""

import pickle
import textwrap

import pytest
from helpers.map_samples import contents, place_of, refusal

import planner
from planner.language.diagnostics import InputError, Source, Span
from planner.loading import load_domain, loads, open_levels
from planner.maps.runs import expanded

BOARDS = ["######\n#@$ .#\n#    #\n######\n", "  ####\n###  #\n#+*$ #\n######\n", "#####\n#.$@#\n#####\n"]
CLEAN = [contents(loads(board)) for board in BOARDS]


def opened(text, **options):
    return open_levels(Source("levels.sok", text), **options)


def read(found):
    return [contents(found.problem(level)) for level in range(1, len(found) + 1)]


TITLES = [
    *("{}", "{}.", "#{}", "# {}", "## {}", "({})", "{}b", "{}-1", "B", "p", "'No. {}'", "Bob", "Dull"),
    *("--- Room {} ---", "-- {} --", "=== {} ===", "*** Level {} ***", "### Level {} ###", "# {} #"),
    *("Level {}\n-------", "-------\nLevel {}\n-------", "*******\nLevel {}\n*******", ":: {}", ":::::::"),
    *("Title: {}\nAuthor: bp@example.org", "- hard\n- short", "| # | {} | name |", "; {} #@$.#|#", "=" * 20),
]


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize("layout", ["{title}\n\n{board}\n", "{title}\n{board}", "{board}{title}\n\n"])
def test_titles_are_not_levels(title, layout):
    text = "".join(layout.format(title=title.format(n), board=board) for n, board in enumerate(BOARDS, 1))
    assert read(opened(text)) == CLEAN


@pytest.mark.parametrize(
    "header",
    [
        "::::::::::::\n:: Wall: # ::\n:: Box.: $ ::\n::::::::::::\n",
        "############\n# My rooms #\n#          #\n############\n",
        "#  #  ###\n####   #\n#  #  ###\n",
        "* * *\n",
        "# wall\n@ player\n$ box\n. target\n",
        "..........\n..........\n",
    ],
)
def test_a_header_is_no_level(header):
    assert read(opened("\n".join([header, *BOARDS]))) == CLEAN


@pytest.mark.parametrize(
    ("broken", "cause", "line"),
    [
        ("#####\n# $.#\n#####\n", "gives no `start`", 6),
        ("######\n#@$ .#\n\n# $. #\n######\n", "follow an empty line", 9),
        ("######\n#@$ .#\nsome words\n# $. #\n######\n", "`s` is not in the legend", 8),
        ("######\n#@$ .#\n#xyzw#\n#wxyz#\n######\n", "`x` is not in the legend", 8),
        ("#xyzw#\n#@$ .#\n######\n", "`x` is not in the legend", 6),
        ("######\n#@$3.#\n######\n", "`3` is not in the legend", 7),
        ("5#|#@x.#|5#\n", "`x` is not in the legend", 6),
        ("5#|#@$.#|2(5#\n", "never closed", 6),
        ("99999999999#|#@$.#|5#\n", "longer than the limit", 6),
        ("9999#|#@$.#|9999(#|)\n", "limit of 4096x4096", 6),
    ],
)
def test_a_broken_level_keeps_its_number(broken, cause, line):
    found = opened("\n".join([BOARDS[0], broken, BOARDS[2]]))
    assert (len(found), contents(found.problem(3))) == (3, CLEAN[2])
    with pytest.raises(InputError, match=cause) as caught:
        found.problem(2)
    assert caught.value.line == line


@pytest.mark.parametrize(
    "text",
    [
        "6#\n#@$-.#\n#4-#\n6#\n",
        "6#|#pb-.#|#4-#|6#",
        "6#|#pb_.#|\n#4 #|6#|\n",
        "2(3#)|#@$ .#|#2(2-)#|6#",
        "######|#@$ .#|#    #|######",
        "######\n#@$ .#\n#4-#\n######\n",
        "######\n#pb .#\n; a note\n#    #\n######\n",
    ],
)
def test_other_spellings_of_a_board(text):
    assert contents(loads(text)) == CLEAN[0]


def test_coded_levels_line_by_line():
    assert read(opened("6#|#pb-.#|#4-#|6#\n2-4#|3#2-#|#PBb-#|6#\n5#|#.$@#|5#\n")) == CLEAN


def test_ornaments_are_not_part_of_a_title():
    found = opened(f":: notes ::\n\n---- Room 1 ----\n\n{BOARDS[0]}\n== C# ==\n{BOARDS[1]}")
    assert [found.title(1), found.title(2)] == ["Room 1", "C#"]


@pytest.mark.parametrize(
    ("notes", "solutions"),
    [
        ("RR\n", ["RR"]),
        ("\nSolution\n2R\n", ["2R"]),
        ("\nSolution (2 pushes)\nR\nR\n\nThe long way\nduRR\n", ["R\nR", "duRR"]),
        ("; Solution: rr\n", ["rr"]),
        *((f"Solution\nRR\n{line}\nduRR\n", ["RR", "duRR"]) for line in ("***", "* * *", "*", "---", "(2)")),
        ("Solution\nRR (2)\nduRR (4)\n", ["RR (2)", "duRR (4)"]),
        ("Author: nobody\n\nSnapshot\nR\n", []),
    ],
)
def test_a_stored_solution_is_no_title(notes, solutions):
    found = opened(f"One\n\n{BOARDS[0]}{notes}\nTwo\n\n{BOARDS[0]}{notes}")
    assert [found.title(1), found.title(2)] == ["One", "Two"]
    for level in (1, 2):
        stored = found.problem(level).map.solutions
        assert [source.text.strip() for source in stored] == solutions
        for source in stored:
            line = source.text.count("\n") + 1
            assert found.source.line(line).endswith(source.line(line).strip())


@pytest.mark.parametrize("title", ["D", "L1", "Dull", "Ten moves", "No solution"])
def test_a_title_may_resemble_a_solution(title):
    found = opened(f"C\n{BOARDS[0]}\n{title}\n{BOARDS[1]}")
    assert (found.title(2), found.problem(1).map.solutions) == (title, ())


@pytest.mark.parametrize(
    ("text", "cause", "column"),
    [
        ("ab3", "nothing to repeat", 3),
        ("a)", "never opened", 2),
        ("a0b", "length 0", 2),
        ("9(9a)", "limit", 1),
    ],
)
def test_mistakes_in_run_lengths(text, cause, column):
    with pytest.raises(InputError, match=cause) as caught:
        expanded(text, Span(Source("runs", text), 1), 80)
    assert caught.value.column == column


def slc(boards):
    rows = ("".join(f"\n  <L>{row}</L>" for row in board.splitlines()) for board in boards)
    levels = "".join(f'\n<Level Id="Room {n}">{text}\n</Level>' for n, text in enumerate(rows, 1))
    return f'<?xml version="1.0" encoding="ISO-8859-1"?>\n<SokobanLevels>{levels}\n</SokobanLevels>\n'


@pytest.mark.parametrize("root", ["<SokobanLevels>", '<SokobanLevels xmlns="urn:levels">'])
def test_levels_as_xml(root):
    found = pickle.loads(pickle.dumps(opened(slc(BOARDS).replace("<SokobanLevels>", root))))
    assert (read(found), found.title(2)) == (CLEAN, "Room 2")


def test_a_broken_level_in_xml_keeps_its_number():
    text = slc(["", BOARDS[0].replace("$", "x"), BOARDS[2]])
    assert "0 rows" in str(refusal(text, level=1))
    assert place_of(refusal(text, level=2)) == (7, 8)
    assert contents(loads(text, level=3)) == CLEAN[2]
    assert "`Height` is 4" in str(refusal(text.replace('Id="Room 3"', 'Height="4"'), level=3))


def test_digits_that_are_cells_are_no_run_lengths(tmp_path):
    (tmp_path / "heights.rules").write_text(
        'domain heights\nformat collection\ncell height: 0..9\nlegend\n    "0".."9" height = digit\n'
        "action step(d: direction) as U R D L\n    move d\ngoal here.height == 9\n"
    )
    found = opened(
        "1\n123\n459\n\n2\n\n900\n000\n", domain=load_domain(tmp_path / "heights.rules"), start=(0, 0)
    )
    assert [list(found.problem(n).map.grid.rows) for n in (1, 2)] == [["123", "459"], ["900", "000"]]
    assert (len(found), found.title(2)) == (2, "2")


def test_titles_between_boards_of_letters_and_digits():
    found = opened("Puzzle 1\n12\n3_\nPuzzle 2\n12\n_3\n", domain="tiles")
    assert [list(found.problem(n).map.grid.rows) for n in (1, 2)] == [["12", "3_"], ["12", "_3"]]


def test_an_underlined_title_in_the_legends_letters():
    assert list(loads("My vault\n--------\n\n#@a#\n", domain="vault").map.grid.rows) == ["#@a#"]


def test_a_grid_of_other_rules_is_not_counted_as_levels():
    assert "--domain FILE.rules" in str(refusal("######\n#@ab.#\n#xyzw#\n#.q..#\n######\n"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"Game: Trioban\n\n{BOARDS[0]}", "for Trioban"),
        ("  # # # #\n # @ $ . #\n  # # # #\n", "hexagons"),
        ("--#-#-#-#\n-#-@-$-.-#\n--#-#-#-#\n", "hexagons"),
    ],
)
def test_levels_of_another_game(text, cause):
    assert cause in str(refusal(text))
    assert cause in str(refusal(text, domain="sokoban"))


def test_the_game_may_be_named():
    assert contents(loads(f"Game: Sokoban\n\n{BOARDS[0]}")) == CLEAN[0]


@pytest.mark.parametrize("title", ["Two", "Room 2: the cellar"])
def test_a_title_is_the_last_line_before_its_board(title):
    found = opened(f"One\n\n{BOARDS[0]}A note on the first\nand more\n\n{title}\n\n{BOARDS[1]}")
    assert [found.title(1), found.title(2)] == ["One", title]


@pytest.mark.parametrize("empty", ["-", "_", "-----", "   ", "3-", "-\n-"])
@pytest.mark.parametrize("island", ["###\n#*#\n###\n", "#####\n"])
def test_an_empty_row_does_not_split_a_board(empty, island):
    board = f"{BOARDS[0]}{empty}\n{island}".replace("######\n", "6#\n" if "3" in empty else "######\n")
    found = opened(f"One\n{board}\nTwo\n{board}")
    assert (len(found), found.problem(2).rows) == (2, board.count("\n"))


def test_trailing_spaces_lose_no_line_of_a_solution():
    (stored,) = loads(f"{BOARDS[0]}\nSolution \nd1 \n2(u \nd)R \n").map.solutions
    assert stored.text.strip() == "d12(ud)R"


def test_a_solution_may_be_wrapped_in_a_count_or_a_bracket():
    (stored,) = loads(f"{BOARDS[0]}\nSolution\nd1\n2(u\nd)R\n").map.solutions
    assert stored.text == "\n" * 6 + "d12(ud)R"


@pytest.mark.parametrize("heading", ["Solution\n", "Solution: ", "\n"])
@pytest.mark.parametrize("moves", ["100(du)2R", "2(2(du))10(d12(rl)u)2R", "2R10(2(du))"])
def test_a_solution_is_the_same_at_every_width(heading, moves):
    for width in range(1, len(moves) + 1):
        lines = "\n".join(textwrap.wrap(moves, width))
        found = opened(f"1\n{BOARDS[0]}{heading}{lines}\n2\n{BOARDS[1]}")
        assert [stored.text.strip() for stored in found.problem(1).map.solutions] == [moves]
        assert (read(found), found.title(2)) == (CLEAN[:2], "2")


@pytest.mark.parametrize(
    "above", ["12", "(12)", "Moves: 12", "Solution\n12", "***\n2\n***", "1234\nSolution:"]
)
def test_a_number_above_a_solution_is_no_count(above):
    (stored,) = loads(f"{BOARDS[0]}\n{above}\nduRR\n").map.solutions
    assert stored.text.strip() == "duRR"


@pytest.mark.parametrize(
    ("layout", "titles"),
    [
        ("Title: Set\nAuthor: Me\n\n; 1\n{0}\n; 2\n{0}", ["1", "2"]),
        ("Title: Set\n\n{0}; 1\n\n{0}; 2\n", ["1", "2"]),
        ("{0}Title: One\n\n{0}Title: Two\n\n{0}", ["One", "Two", None]),
        ("{0}\nTitle: Two\n{0}\nTitle: Three\n{0}", [None, "Two", "Three"]),
    ],
)
def test_a_title_field_goes_to_its_own_level(tmp_path, layout, titles):
    (tmp_path / "set.sok").write_text(layout.format("#####\n#@$.#\n#####\n"))
    assert [problem.map.title for problem in planner.levels(tmp_path / "set.sok")] == titles


def test_a_stored_solution_may_end_with_its_length():
    problem = loads("######\n#@ $.#\n######\nSolution\nrR (2)\n")
    (stored,) = problem.map.solutions
    assert planner.validate(problem, stored.text).cost == 2
