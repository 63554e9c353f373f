"""Files of numbers, SEPIA's XML, and the Moving AI formats."""

import pickle

import pytest
from helpers.map_samples import DOMAINS, contents, example, place_of, refusal
from helpers.support import corpus_table

from planner import solve
from planner.language.diagnostics import InputError
from planner.loading import levels, load, loads, open_levels

NUMBERS = example("fellowship/example.txt")
XML = example("maze/example.xml")
MAP = "type octile\nheight 2\nwidth 3\nmap\n..@\n...\n"


def test_numbers_follow_the_layout():
    map = loads(NUMBERS).map
    assert (map.rows, map.columns, map.values) == (8, 8, {"start": 0, "gondor": 63})
    assert map.things["orc"][1].attributes == {"at": 22, "rank": 1}
    assert [item.attributes for item in map.things["member"]] == [
        {"at": 7, "home": 40},
        {"at": 57, "home": 46},
    ]


@pytest.mark.parametrize(
    ("old", "new", "cause", "place"),
    [
        ("2 6 1", "2 9 1", "column 9, but the map has columns 0 to 7", (6, 3)),
        ("2 6 1", "-1 6 1", "row -1", (6, 1)),
        ("2 6 1", "2 6", "expected `rank` of orc 2", (6, 4)),
        ("2 6 1", "2 6 1 4", "too many numbers", (6, 7)),
        ("2 6 1\n6 4 2", "2 6\n1 6 4 2", "too few numbers", (6, 4)),
        ("2 6 1", "2 6 x", "`x` was not expected", (6, 5)),
        ("2 6 1", "2 6 1.5", "`1.5` was not expected", (6, 5)),
        ("2 6 1", "2 6 " + "9" * 5000, "too large", (6, 5)),
        ("2 6 1", "2 6 -1", "out of range", (6, 1)),
        ("2 6 1", "3 2 1", "zones overlap", (5, 1)),
        ("5 6\n", "", "expected the row of `home` of member 2", (10, 4)),
        ("5 6\n", "5 6\n1 1\n", "too many numbers", (12, 1)),
        ("3 2\n", "-3 2\n", "negative", (4, 1)),
        ("3 2\n", "3000000000 2\n", "too few numbers", (4, 1)),
        ("8 8", "0 8", "no cells", (1, 1)),
        ("8 8", "8", "too few numbers", (1, 2)),
    ],
)
def test_mistakes_in_numbers(old, new, cause, place):
    error = refusal(NUMBERS.replace(old, new))
    assert cause in str(error)
    assert place_of(error) == place


@pytest.mark.parametrize("ending", ["", "\n\n , \n"])
def test_a_plain_last_list_is_read_as_one_with_a_comment_is(ending):
    text = NUMBERS.replace("5 6\n", " 5,\t06\n").rstrip() + ending
    assert loads(text).map.things.keys() == {"orc", "member"}
    plain, commented = (
        [(thing.attributes, thing.span[1:]) for thing in loads(text + more).map.things["member"]]
        for more in ("", " # The end.")
    )
    assert plain == commented


def test_a_first_line_that_passed_for_a_title_is_pointed_out():
    assert "1 | B 8\n   | ^^^ this line was read as a title" in str(refusal(NUMBERS.replace("8 8", "B 8")))


@pytest.mark.parametrize(
    ("line", "word", "column"), [("8,NaN", "NaN", 3), ("inf 8", "inf", 1), ("8 8x", "8x", 3)]
)
def test_a_mistyped_first_line_is_no_title(line, word, column):
    error = refusal(NUMBERS.replace("8 8", line))
    assert (f"`{word}` was not expected" in str(error), place_of(error)) == (True, (1, column))


@pytest.mark.parametrize("title", ["Moria", "2021-03-04", "x = 3", "Week 3, part 2", "2 towers"])
def test_a_title_above_numbers_is_what_it_is_above_a_grid(title):
    numbers, grid = (loads(f"{title}\n{text}") for text in (NUMBERS, "S.T\n...\n"))
    assert contents(numbers) == contents(loads(NUMBERS))
    assert numbers.map.title == grid.map.title == title


def test_numbers_with_exponents_are_named():
    assert "`8.0E+00` was not expected" in str(refusal("8.0E+00,8.0E+00\n" * 4))


def test_templates_belong_to_their_player():
    assert contents(loads(XML)) == contents(loads("F.#...\n..#.#.\n..#.#H\n....#E\n"))


@pytest.mark.parametrize(
    ("old", "new", "cause", "line"),
    [
        ("</state>", "", "not well-formed", 23),
        (' yExtent="4"', "", "has no `yExtent`", 2),
        ("<xPosition>0<", "<xPosition>zero<", "whole number", 5),
        ("<xPosition>0<", "<xPosition>6<", "off the map", 5),
        ("<xPosition>0<", "<xPosition>2<", "cell is taken", 5),
        ("<templateID>2<", "<templateID>1<", "second `hall`", 12),
        ("<templateID>2<", "<templateID>7<", "no template 7", 12),
        ("Footman", "Archer", "`Archer`", 5),
        ("state", "world", "XML with the root `world`", 2),
    ],
)
def test_mistakes_in_xml(old, new, cause, line):
    error = refusal(XML.replace(old, new))
    assert cause in str(error)
    assert error.line == line


@pytest.mark.parametrize(
    ("old", "new", "cause", "place"),
    [
        ("height 2", "height 3", "too few rows", (6, 4)),
        ("height 2", "height 1", "too many rows", (6, 1)),
        ("width 3", "width 4", "too short", (5, 4)),
        ("width 3", "width x", "`x` was not expected", (3, 7)),
        ("map\n", "", "was not expected", (4, 1)),
        ("octile", "hex", "`hex`", (1, 6)),
        ("..@", ".?@", "not in the legend", (5, 2)),
    ],
)
def test_mistakes_in_a_moving_ai_map(old, new, cause, place):
    error = refusal(MAP.replace(old, new), start=(0, 0), goal=(1, 1))
    assert cause in str(error)
    assert place_of(error) == place


def test_a_moving_ai_map_takes_its_ends_from_options():
    assert loads(MAP, start=(0, 1), goal=(1, 2)).map.values == {"start": 1, "destination": 5}
    assert "--goal" in str(refusal(MAP, start=(0, 0)))
    assert "blocked" in str(refusal(MAP, start=(0, 2), goal=(0, 0)))


def scenario(folder, *queries):
    (folder / "my yard 2.map").write_text(MAP)
    (folder / "yard.scen").write_text("\n".join(["version 1", *queries]), encoding="utf-8")
    return open_levels(folder / "yard.scen")


def test_queries_give_x_first_and_share_their_map(tmp_path):
    found = scenario(
        tmp_path, "0 old\\my yard 2.map 3 2 1 0 2 1 2", "0\told\\my yard 2.map\t3\t2\t0\t1\t1\t0\t1.41"
    )
    first, second = found.problem(1), found.problem(2)
    assert (first.map.values, second.map.values) == (
        {"start": 1, "destination": 5},
        {"start": 3, "destination": 1},
    )
    assert (found.expected(1), found.expected(2)) == (2, 1.41)
    assert first.family is second.family
    assert first.family.size == 2


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("0\tmy yard 2.map\t3\t2\t0\t0\t1\t1", "too few numbers"),
        ("0\tmy yard 2.map\t3\t2\t0\t0\t1\t1\t1\t1", "too many numbers"),
        ("0\tmy yard 2.map\t3\t2\t0\tx\t1\t1\t1", "expected the start y"),
        ("0\tmy yard 2.map\t3\t2\t0\t5\t1\t1\t1", "off the map"),
        ("0\tmy yard 2.map\t3\t2\t2\t0\t1\t1\t1", "blocked"),
        ("0\tmy yard 2.map\t2\t3\t0\t0\t1\t1\t1", "another size"),
        ("0\tgone.map\t3\t2\t0\t0\t1\t1\t1", "is not there"),
    ],
)
def test_a_bad_query_spoils_no_other(tmp_path, query, cause):
    found = scenario(tmp_path, query, "0 my yard 2.map 3 2 1 0 2 1 2")
    with pytest.raises(InputError, match=cause) as caught:
        found.problem(1)
    assert (caught.value.file, caught.value.line) == (str(tmp_path / "yard.scen"), 2)
    assert found.problem(2).start == 1


@pytest.mark.parametrize(
    "query",
    [
        "0;my yard 2.map;3;2;1;0;2;1;2,5",
        '"0","my yard 2.map","3","2","1","0","2","1","2.5"',
        "0.0 my yard 2.map 3.0 2.0 1.0 0.0 2.0 1.0 2.5",
        "0 my yard 2.map 3 2 1 0 2 1 \uff12\uff0e\uff15  # a note",
        "bucket map width height\n0 my yard 2.map 3 2 1 0 2 1 2.5",
    ],
)
def test_queries_as_spreadsheets_save_them(tmp_path, query):
    found = scenario(tmp_path, query)
    assert (found.problem(1).map.values, found.expected(1)) == ({"start": 1, "destination": 5}, 2.5)


def test_pickled_queries_need_no_files(tmp_path):
    pickled = pickle.dumps(scenario(tmp_path, "0 my yard 2.map 3 2 1 0 2 1 2"))
    for path in tmp_path.iterdir():
        path.unlink()
    assert pickle.loads(pickled).problem(1).map.values == {"start": 1, "destination": 5}


@pytest.mark.parametrize(
    ("name", "domain"), [("fellowship/example.txt", "octile"), ("maze/example.xml", "forest")]
)
def test_a_domain_that_lacks_the_format(name, domain):
    with pytest.raises(InputError, match=domain):
        load(DOMAINS / name, domain=domain)


@pytest.mark.slow
def test_every_corpus_map_is_recognised(corpus):
    names = [row["file"] for row in corpus_table("expected.tsv")]
    assert [load(corpus / name).domain.name for name in names] == [name.split("/")[0] for name in names]


@pytest.mark.slow
def test_both_spellings_of_microban_hold_the_same_levels(corpus):
    plain, crlf = (
        list(map(contents, levels(corpus / f"sokoban/microban{end}.txt"))) for end in ("", "-crlf")
    )
    assert len(plain) == 155
    assert plain == crlf


@pytest.mark.parametrize("header", ["height 2\nwidth 3\n", "A yard\nwidth 3\nheight 2\n"])
def test_a_moving_ai_map_needs_no_type(header):
    ends = {"start": (0, 0), "goal": (1, 2)}
    assert contents(loads(f"{header}map\n.ET\n...\n", **ends)) == contents(loads(MAP, **ends))


@pytest.mark.parametrize(
    ("start", "goal", "cost"), [((0, 1), (1, 2), 2), ((1, 0), (2, 1), 2), ((0, 0), (0, 1), None)]
)
def test_a_query_stays_on_land_or_on_water(start, goal, cost):
    lake = "type octile\nheight 3\nwidth 3\nmap\n.W.\n.WW\n...\n"
    assert solve(loads(lake, start=start, goal=goal)).cost == cost


@pytest.mark.parametrize(
    ("queries", "written", "map"),
    [
        ("scenarios/set/a.scen", "maps/set/a.map", "maps/set/a.map"),
        ("scenarios/set/a.scen", "a.map", "maps/set/a.map"),
        ("set-scen/a.scen", "maps/old/a.map", "set-map/a.map"),
        ("scen-random/a.scen", "a.map", "mapf-map/a.map"),
        ("scenarios/set/scen-even/a.scen", "a.map", "maps/set/a.map"),
        ("queries/a.scen", "a.map", "a.map"),
        ("a.scen", "a.map", "maps/a.map"),
    ],
)
def test_the_map_of_a_query_in_another_folder(tmp_path, queries, written, map):
    for name, text in {queries: f"version 1\n0 {written} 3 2 1 0 2 1 2\n", map: MAP}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert load(tmp_path / queries).map.source.name == str(tmp_path / map)


def test_two_maps_of_one_name_are_both_named(tmp_path):
    for folder, text in {"old-maps": MAP, "new-maps": MAP.replace("@", ".")}.items():
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.map").write_text(text)
    (tmp_path / "a.scen").write_text("version 1\n0 a.map 3 2 1 0 2 1 2\n")
    with pytest.raises(InputError, match=r"any of .*new-maps.* and .*old-maps"):
        load(tmp_path / "a.scen")
