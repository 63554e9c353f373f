import pytest
from helpers.manual import blocks
from helpers.map_samples import WORKSHOP, field, place_of, refusal

from planner import solve
from planner.language.tree import NONE, SCALE
from planner.loading import load, load_domain, loads

ABOVE = WORKSHOP.count("\n") + 1  # The lines before a map's statements.
SMALL = "grid\n    @.\n    #X\n"


def workshop(statements, **options):
    return loads(f"{WORKSHOP}map\n{statements}", **options)


def test_every_kind_of_line():
    problem = workshop(
        'title "The \\"old\\" shop"\n'
        "held = 2  # the one below\n"
        "grid\n    #@c\n    ..X\n"
        "layer depth\n    1, 2, -300  # a note\n    4; 5; 70000\n"
        "layer paint\n    red none blue\n    none none green\n"
        "crate at = (1, 0), tint = blue, packed = true\n"
        "depth[0, 1] = 9\nwall[(1, 1)] = true\nhas[green] = true\n"
        "size = 4\nspeed = 0.25\nspare = 1, 2\nfacing = west\n"
        "route = [\n    (0, 1),\n    (1, 2),\n]\n"
    )
    assert problem.title == 'The "old" shop'
    values = {"start": 1, "exit": 5, "held": 1, "size": 4, "speed": SCALE // 4, "spare": 5, "facing": 3}
    assert problem.map.values == values | {"route": (1, 5)}
    assert field(problem, "depth") == [1, 9, -300, 4, 5, 70000]
    assert field(problem, "paint") == [0, NONE, 2, NONE, NONE, 1]
    assert field(problem, "wall") == [1, 0, 0, 0, 1, 0]
    assert list(problem.table(problem.domain.variables["has"])) == [0, 1, 0]
    crates = [item.attributes for item in problem.map.things["crate"]]
    assert crates == [{"at": 2}, {"at": 3, "tint": 2, "packed": 1}]


@pytest.mark.parametrize("ground", ["size 2, 3", "size 2 3", "layer wall\n  0 0 0\n  0 1 0"])
def test_a_map_needs_no_grid(ground):
    problem = workshop(f"{ground}\nstart = (0, 0)\nexit = (1, 2)")
    assert (problem.rows, problem.columns, problem.map.values) == (2, 3, {"start": 0, "exit": 5})


@pytest.mark.parametrize(
    ("statements", "cause", "line", "column"),
    [
        ("start = (0, 0)", "no size", 0, 1),
        ("size 2, 2.5", "whole number", 1, 9),
        (f"size 3, 2\n{SMALL}", "does not match", 1, 6),
        (f"{SMALL}{SMALL}", "second `grid`", 4, 1),
        (f"{SMALL}start = (0, 1)", "second `start`", 4, 1),
        (f"{SMALL}sped = 1", "did you mean `speed`", 4, 1),
        (f"{SMALL}spare = (0, 2)", "column 2", 4, 13),
        (f"{SMALL}spare (0, 1)", "`(0` was not expected", 4, 7),
        (f"{SMALL}facing = nort", "did you mean `north`", 4, 10),
        (f"{SMALL}size = 1.5", "whole number", 4, 8),
        (f"{SMALL}size = [[[[[1]]]]]", "whole number", 4, 1),
        (f"{SMALL}held = 1", "there is no crate 1", 4, 8),
        (f"{SMALL}wall = true", "wall[ROW, COLUMN]", 4, 1),
        (f"{SMALL}has[red] = 1\nhas[red] = 0", "second `has`", 5, 1),
        (f"{SMALL}depth[0, 1] = -301", "out of range", 4, 15),
        (f"{SMALL}crat at = (0, 1)", "did you mean `crate`", 4, 1),
        (f"{SMALL}crate weight = 2", "gives no `at`", 4, 1),
        (f"{SMALL}crate at = (0, 1), wieght = 2", "did you mean `weight`", 4, 20),
        (f"{SMALL}layer depth\n  1 2", "too few rows", 5, 1),
        (f"{SMALL}layer depth\n  1 2\n  3", "too few values", 6, 4),
        (f"{SMALL}layer depth\n  1 2\n  3 4 5", "too many values", 6, 7),
        (f"{SMALL}layer depth\n  1 2\n  3 x", "whole number", 6, 5),
        (f"{SMALL}layer depth\n  1 2\n  3 -301", "out of range", 6, 5),
        ("grid\n    @.\n    ?X", "not in the legend", 3, 5),
        ("grid\n    @.\n\n    .X", "no empty line", 4, 5),
        ("grid\n    @.\n\n    ##\nexit = (0, 1)", "empty line", 4, 5),
        ("grid\n    @X\n##\n", "indent", 3, 1),
        ("grid\n@X", "indented", 1, 5),
    ],
)
def test_mistakes_keep_their_line_in_a_shared_file(statements, cause, line, column):
    error = refusal(f"{WORKSHOP}map\n{statements}")
    assert cause in str(error)
    assert place_of(error) == (ABOVE + line, column)


@pytest.mark.parametrize("name", ["workshop", "workshop.rules", '"../my maps/workshop.rules"'])
def test_rules_are_found_from_the_maps_folder(tmp_path, name):
    folder = tmp_path / "my maps"
    folder.mkdir()
    (folder / "workshop.rules").write_text(WORKSHOP, encoding="utf-8")
    (folder / "a.txt").write_text(f"map {name}\n{SMALL}")
    assert load(folder / "a.txt").domain.name == "workshop"


def test_the_domain_option_wins_and_may_be_a_shared_file(tmp_path):
    (tmp_path / "both.txt").write_text(f"{WORKSHOP}map\n{SMALL}", encoding="utf-8")
    assert loads(f"map forest\n{SMALL}", domain=load_domain(tmp_path / "both.txt")).domain.name == "workshop"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("map forrest\ngrid\n  ST", "did you mean `forest`"),
        ("map gone.rules\ngrid\n  ST", "no rules file"),
        ("map\ngrid\n  ST", "does not name its domain"),
        ("size 1, 2\nmap forest\ngrid\n  ST", "above the `map` line"),
        (WORKSHOP, "no map"),
        (f"{WORKSHOP}map forest\n{SMALL}", "other rules"),
    ],
)
def test_mistakes_in_naming_the_rules(text, cause):
    assert cause in str(refusal(text))


def test_a_title_may_start_with_the_word_map():
    assert loads("map one\nS.T\n").title == "map one"


def test_quoted_rows_keep_their_spaces():
    assert list(loads('map forest\ngrid\n  " ST "\n  "    "').map.grid.rows) == [" ST ", "    "]


@pytest.mark.parametrize(
    "parameters",
    [
        {"size": "5", "speed": "1.5", "route": "[(0,1),(1,1)]", "spare": "0,1", "facing": "south"},
        {"size": 5, "speed": 1.5, "route": [(0, 1), (1, 1)], "spare": (0, 1), "facing": "south"},
    ],
)
def test_options_replace_what_the_map_says(parameters):
    problem = workshop(f"{SMALL}size = 1", start=(0, 1), goal=(0, 0), parameters=parameters)
    values = {"size": 5, "speed": 3 * SCALE // 2, "route": (1, 3), "spare": 1, "facing": 2}
    assert problem.map.values == values | {"start": 1, "exit": 0}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"start": (2, 0)}, "row 2, but the map has rows 0 to 1"),
        ({"start": 5}, "expected a cell"),
        ({"parameters": {"sise": 1}}, "did you mean `size`"),
        ({"parameters": {"size": "big"}}, "whole number"),
        ({"parameters": {"size": "1 +"}}, "was not expected"),
        ({"parameters": {"speed": float("nan")}}, "expected a number"),
        ({"parameters": {"speed": 10**400}}, "too large"),
    ],
)
def test_bad_options(options, cause):
    assert cause in str(refusal(f"{WORKSHOP}map\n{SMALL}", **options))


def test_goal_needs_a_goal_place():
    assert "no goal cell" in str(refusal("#@$.#", goal=(0, 1)))


def test_the_manuals_examples_load():
    *maps, costs = (block for block in blocks("maps.md") if not block.startswith("+--"))
    assert [loads(text).domain.name for text in maps] == [
        "forest",
        "fellowship",
        "forest",
        "corridor",
        "sokoban",
    ]
    assert solve(loads(costs, domain="forest", start=(0, 0), goal=(0, 2))).cost == 16
