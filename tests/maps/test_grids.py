import pickle

import pytest
from helpers.map_samples import DOMAINS, WORKSHOP, contents, field, place_of, refusal

from planner.language.diagnostics import InputError
from planner.loading import load, load_domain, loads, open_levels, recognition
from planner.loading.domains import domain_in

BOARD = "#####\n#@$.#\n#####\n"


@pytest.fixture
def workshop(tmp_path):
    (tmp_path / "workshop.rules").write_text(WORKSHOP, encoding="utf-8")
    return load_domain(tmp_path / "workshop.rules")


def collection(tmp_path, text):
    (tmp_path / "levels.txt").write_text(text)
    return open_levels(tmp_path / "levels.txt")


def test_the_legend_fills_fields_places_things_and_variables(workshop):
    problem = loads(">2c\N{DECIDUOUS TREE}\nDsCX\n", domain=workshop)
    assert problem.map.values == {"start": 0, "facing": 1, "exit": 7}
    assert field(problem, "wall") == [0, 0, 0, 1, 0, 0, 0, 0]
    assert field(problem, "depth") == [7, 2, 7, 7, 70000, 7, 7, 7]
    assert field(problem, "shade") == [1, 1, 1, 1, 2, 50, 2, 2]
    assert [item.attributes for item in problem.map.things["crate"]] == [{"at": 2}, {"at": 6, "weight": 9}]


@pytest.mark.parametrize(
    ("text", "cause", "place"),
    [
        ("S..\n.x.\n..T", "`x` is not in the legend of forest", (2, 2)),
        ("F.#\n#x#\n..H", "`x` is not in the legend of maze", (2, 2)),
        ("#x##\nF..H", "`x` is not in the legend of maze", (1, 2)),
        ("F..H\n#xy#", "`x` is not in the legend of maze", (2, 2)),
        ("S...T\n..xyz", "`x` is not in the legend of forest", (2, 3)),
        ("XXXX\nF..H\n####", "`X` is not in the legend of maze", (1, 1)),
        ("#....\nS...T", "`#` is not in the legend of forest", (1, 1)),
        ("S..\nsome words\n..T", "`s` is not in the legend", (2, 1)),
        ("s..\n..T", "did you mean `S`", (1, 1)),
        ("S..\n.S.\n..T", "second `start`", (2, 2)),
        ("~^ ~\n~v$~", "second `start`", (2, 2)),
        ("S..\n..\n..T", "too short", (2, 3)),
        ("S..\n....\n..T", "too long", (2, 4)),
        ("S..\n.\t.\n..T", "a tab", (2, 2)),
        ("S..\n\n..T", "follow an empty line", (3, 1)),
        ("~^ ~\n\n~ $~", "follow an empty line", (3, 1)),
        ("~^$~\n\n~~~~\nnotes", "follow an empty line", (3, 1)),
        ("~^$~\n\nSee below\n~x ~", "follow an empty line", (4, 1)),
        ("Test\n----\nS.|T", "may be a row, or a rule", (2, 1)),
        ("S.|T\n----\nSome notes", "may be a row, or a rule", (2, 1)),
        ("#####\n#S.G#\n#####", "not a map of any bundled domain", (2, 2)),
        ("#####\n#@:o#\n#:*X#\n#####", "not a map of any bundled domain", (2, 3)),
        ("...\n..T", "gives no `start`", (1, 1)),
        ("Dear reader,\nhello.", "not a map of any bundled domain", (1, 1)),
    ],
)
def test_mistakes_are_reported_at_their_place(text, cause, place):
    error = refusal(text)
    assert cause in str(error)
    assert place_of(error) == place


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("   \nS|T\n   \n", ["   ", "S|T", "   "]),
        (" S| \n |T \n", [" S| ", " |T "]),
        ("S| \n.  \nT| \n", ["S| ", ".  ", "T| "]),
        ("S \nT \n", ["S ", "T "]),
        ("S.T   \n...\n", ["S.T", "..."]),
        ("S.T\n; a note\n...  # the last row\n", ["S.T", "..."]),
        ("F.#\n# a note\n##H ; the last row\n", ["F.#", "##H"]),
        ("# 1\nF.#\n##H\n", ["F.#", "##H"]),
        ("~^\n~ $~\n\n-----\nnotes\nFFRL\n\ngood", ["~^", "~ $~"]),
        ("Test\n----\nS.T\n...\n=====\nnotes", ["S.T", "..."]),
        ("Test\n----\n\nS..T\n", ["S..T"]),
        ("Test\n\n----\nS..T\n", ["----", "S..T"]),
        ("Test\n----\n~~^ $~\n", ["~~^ $~"]),
        ("2 3\nF.#\n..H\n", ["F.#", "..H"]),
        ("2 2\nF.\n.H\n", ["F.", ".H"]),
        ("2\nF.\n.H\n", ["F.", ".H"]),
    ],
)
def test_which_characters_are_cells(text, rows):
    assert list(loads(text).map.grid.rows) == rows


def test_past_a_short_row_is_off_the_map():
    assert loads("~^\n~ $~\n").map.present == bytes([1, 1, 0, 0, 1, 1, 1, 1])
    assert "row 0 has no cell in column 3" in str(refusal("~^\n~ $~\n", start=(0, 3)))


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("#####  \n#@$.#  \n#####  \n", BOARD),
        ("#####\n#@$.#   \n##### \n", BOARD),
        ("~^ ~ \n~ $~\n", "~^ ~\n~ $~\n"),
    ],
)
def test_spaces_past_a_visible_edge_of_a_ragged_grid_are_dropped(text, clean):
    assert contents(loads(text)) == contents(loads(clean))


@pytest.mark.parametrize(
    ("text", "place"),
    [("~^ ~ \n~ $~ \n", (1, 5)), ("~^\n~ $~  \n", (2, 5)), ("#####\n#@$ . \n####\n", (2, 6))],
)
def test_a_ragged_grid_that_may_end_in_a_column_of_spaces_is_refused(text, place):
    error = refusal(text)
    assert ("may be cells" in str(error), place_of(error)) == (True, place)


def test_a_ragged_grid_keeps_the_spaces_that_are_within_its_width_or_in_quotes():
    assert list(loads("~^  \n~ $~\n").map.grid.rows) == ["~^  ", "~ $~"]
    assert list(loads("    \n ^$ \n").map.grid.rows) == ["    ", " ^$ "]
    assert list(loads('map treasure\ngrid\n  "^$ "\n  "~~ "\n').map.grid.rows) == ["^$ ", "~~ "]


def test_a_character_may_stand_for_off_the_map():
    assert loads(".^ .\n~.$~\n").map.present == bytes([0, 1, 1, 0, 1, 0, 1, 1])
    assert loads("..T\n-..\n", start=(1, 0)).domain.name == "forest"


def test_two_domains_that_fit_are_both_named():
    assert "`forest` and `maze`" in str(refusal("...\n...", start=(0, 0), goal=(1, 2)))
    assert loads("SAAT\n....", start=(0, 0), goal=(1, 2)).domain.name == "forest"
    assert loads("...\n...", start=(0, 0), goal=(1, 2), domain="maze").map.values == {"start": 0, "hall": 5}


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        (f"{BOARD}\n{BOARD}", [None, None]),
        (f"; one\n\n{BOARD}\n; two\n{BOARD}", ["one", "two"]),
        (f"{BOARD}; one\n\n{BOARD}; two\n", ["one", "two"]),
        (f"Level 1\n{BOARD}Level 2\n{BOARD}", ["Level 1", "Level 2"]),
        (f"1\n{BOARD}\n11\n{BOARD}", ["1", "11"]),
        (f"; A set\n; of two\n\n; one\n{BOARD}\n; two\n{BOARD}", ["one", "two"]),
        (f"A set\n\n{BOARD}Title: one\nAuthor: none\n\n{BOARD}Title: two\n", ["one", "two"]),
        (f"Title: one\n{BOARD}\nTitle: two\n{BOARD}", ["one", "two"]),
        (f"one\n{BOARD}\n-----------\n\ntwo\n{BOARD}", ["one", "two"]),
        (f"Level 1\n-------\n{BOARD}\nLevel 2\n=======\n{BOARD}", ["Level 1", "Level 2"]),
        (f"#1\n{BOARD}\n# 2\n{BOARD}", ["1", "2"]),
        (f"A\n{BOARD}\nB\n{BOARD}", ["A", "B"]),
        (f"{BOARD}  \n{BOARD}", [None, None]),
        (f"{BOARD}Comment:\n- one\n...\nComment-End:\n\n{BOARD}", [None, None]),
    ],
)
def test_levels_and_their_titles(tmp_path, text, titles):
    found = collection(tmp_path, text)
    assert [found.title(level) for level in range(1, len(found) + 1)] == titles
    assert contents(found.problem(1)) == contents(found.problem(2)) == contents(loads(BOARD))


@pytest.mark.parametrize("row", ["#@x.#", "#xyz#", "# xyzw #"])
def test_a_bad_level_spoils_no_other(tmp_path, row):
    found = collection(tmp_path, f"#####\n{row}\n#####\n\n{BOARD}")
    assert len(found) == 2
    assert found.problem(2).start == 6
    with pytest.raises(InputError, match="`x` is not in the legend") as caught:
        found.problem(1)
    assert place_of(caught.value) == (2, row.index("x") + 1)


def test_a_collection_needs_a_level():
    text = f"{BOARD}\n{BOARD.replace('@$.', '.$@')}"
    assert loads(text, level=2).start == 8
    assert "--level" in str(refusal(text))
    assert "the levels are 1 to 2" in str(refusal(text, level=3))


def test_a_level_depends_on_its_own_text_alone(tmp_path):
    before = collection(tmp_path, f"{BOARD}\n{BOARD}")
    after = pickle.loads(pickle.dumps(collection(tmp_path, f"{BOARD.replace('@$.', '.$@')}\n; two\n{BOARD}")))
    assert before.texts(1) != after.texts(1)
    assert before.texts(2) == after.texts(2)


@pytest.mark.parametrize("name", ["fellowship/example.txt", "maze/example.xml", "sokoban/example.txt"])
def test_a_renamed_domain_reads_the_same_files(tmp_path, name):
    original = load(DOMAINS / name)
    rules = tmp_path / "other.rules"
    rules.write_text(original.domain.source.text.replace(f"domain {original.domain.name}", "domain other"))
    assert contents(load(DOMAINS / name, domain=rules)) == ("other", *contents(original)[1:])


def test_a_grid_for_other_rules_is_told_how_to_name_them():
    grid = "P.~m.\n.#~#m\nm...D\n"
    assert "--domain FILE.rules" in str(refusal(grid))
    assert "--domain" not in str(refusal(grid, domain="maze"))


def test_recognition_does_not_compile_the_rules_that_go_by_name(monkeypatch):
    compiled = []

    def watched(source):
        compiled.append(domain_in(source))
        return compiled[-1]

    monkeypatch.setattr(recognition, "domain_in", watched)
    assert "--domain NAME" in str(refusal("413\n726\n58_\n"))
    assert compiled
    assert not any("by_name" in domain.formats for domain in compiled)


def test_a_stale_path_to_the_rules_is_tried_beside_the_map(tmp_path, workshop):
    (tmp_path / "map.txt").write_text('map "gone/workshop.rules"\ngrid\n  @X\n')
    assert load(tmp_path / "map.txt").domain.name == workshop.name


@pytest.mark.parametrize(
    ("domain", "text", "place"),
    [
        ("forest", "S...T\n#.##.\n.....\n", (2, 1)),
        ("forest", "S..\n%%%\n..T\n", (2, 1)),
        ("lightsout", "#O#\nOOO\n#O#\n", (1, 1)),
    ],
)
def test_a_row_with_another_programs_walls_is_no_comment(domain, text, place):
    error = refusal(text, domain=domain)
    assert ("is not in the legend" in str(error), place_of(error)) == (True, place)
