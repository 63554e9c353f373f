"""Inputs beyond the stated limits are refused before anything of their size is built."""

import tracemalloc

import pytest
from helpers.map_samples import example, refusal

from planner.language.diagnostics import InputError, Source
from planner.loading import load, loads, open_levels

XML = example("maze/example.xml")


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "4097 4096\n0 0\n1 1\n0 0\n",
        "1000000000 1000000000\n",
        "type octile\nheight 100000\nwidth 100000\nmap\n..\n",
        "map forest\nsize 5000, 5000\n",
        XML.replace('xExtent="6" yExtent="4"', 'xExtent="99999" yExtent="99999"'),
        "^$" + "~" * 9000 + "\n~" * 2000,
    ],
    ids=["numbers", "header alone", "moving ai", "own syntax", "xml", "one long row"],
)
def test_a_claim_of_too_many_cells(text):
    refusal(text)  # Imports and grammars are not what is measured.
    tracemalloc.start()
    try:
        assert "limit of 4096x4096" in str(refusal(text))
        assert tracemalloc.get_traced_memory()[1] < 5 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.slow
@pytest.mark.parametrize(("rows", "columns"), [(1, 20_000_000), (9_000_000, 2)])
def test_a_grid_with_too_many_cells(rows, columns):
    assert "limit of 4096x4096" in str(refusal("FH" + (("." * columns + "\n") * rows)[2:]))


def test_a_file_over_the_limit(tmp_path):
    with open(tmp_path / "huge.txt", "wb") as file:
        file.truncate((64 << 20) + 1)
    with pytest.raises(InputError, match="limit of 64 MB"):
        load(tmp_path / "huge.txt")


@pytest.mark.parametrize(
    "entity", ['<!ENTITY a "1">', '<!ENTITY a SYSTEM "missing.txt">', '<!ENTITY % a "1">']
)
def test_xml_with_entity_declarations(entity):
    error = refusal(XML.replace("<state", f"<!DOCTYPE state [{entity}]>\n<state"))
    assert "entity declarations" in str(error)
    assert error.line == 2


TREE = "\N{EVERGREEN TREE}"
BOARD = "#####\n#@$.#\n#####\n\n"
WIDE = "." * 7000 + "\n"
THING = "orc at = (1, 2), rank = 1\n"
NODE = "<resourceNode/>\n"
# The head, what repeats and how often, the tail, and the line that the refusal names.
LARGE = {
    "one emoji": (f"// {TREE}\n", WIDE, 12, "", 1),
    "short rows": (f"// {TREE}\r\n", "..\r\n", 35_000, "", 1),
    "separated cells": ("", ".," * 4095 + ".\n", 17, "", 1),
    "late level": (f"; {TREE}\n", BOARD, 400, WIDE * 12, 1602),
    "numbers": (f"# {TREE}\n5000 5000\n0 0\n1 1\n9 0\n", "1 2 3\n", 12_000, "", 2),
    "numbers on one line": (f"# {TREE}\n5000 5000 ", "1 2 3 ", 12_000, "", 2),
    "fenced": (f"See {TREE}\n```\n5000 5000\n0 0\n1 1\n9 0\n", "1 2 3\n", 12_000, "```\n", 3),
    "moving ai": (f"# {TREE}\ntype octile\nheight 7000\nwidth 7000\nmap\n", WIDE + "\n", 12, "", 3),
    "own grid": (f'map maze\ntitle "{TREE}"\ngrid\n', "    " + WIDE, 12, "", 4),
    "own grid, indented": (f'  map maze\n  title "{TREE}"\n  grid\n', "    " + WIDE, 12, "", 4),
    "own layer": (f"map forest # {TREE}\nlayer toll\n", "    " + "1 " * 4096 + "\n", 17, "", 2),
    "own size, last": (f"map fellowship # {TREE}\n", THING, 2700, "size 5000, 5000", 2702),
    "xml": (f'<!-- {TREE} -->\n<state xExtent="5000" yExtent="5000">\n', NODE, 4000, "", 2),
    "xml entity": (f'<!-- {TREE} -->\n<!DOCTYPE state [<!ENTITY a "1">]>\n<state>\n', NODE, 4000, "", 2),
}


@pytest.fixture
def low_limit(monkeypatch):
    """Sixteen rows of 4096 cells, so that the files can be small."""
    monkeypatch.setattr("planner.maps.size.MAX_CELLS", 16 * 4096)


def refused(path):
    with pytest.raises(InputError, match=r"limit of 4096x4096|entity declarations") as caught:
        load(path)
    return caught.value


@pytest.mark.parametrize("name", LARGE)
def test_a_large_file_is_refused_at_its_cause(name, tmp_path, low_limit):
    head, unit, count, tail, line = LARGE[name]
    (tmp_path / "large.txt").write_bytes(head.encode() + unit.encode() * count + tail.encode())
    error = refused(tmp_path / "large.txt")
    assert error.line == line


def test_so_is_the_map_of_a_query(tmp_path):
    (tmp_path / "large.map").write_text(LARGE["moving ai"][0])
    (tmp_path / "one.scen").write_text("version 1\n0 large.map 7000 7000 0 0 1 1 1.41\n")
    assert refused(tmp_path / "one.scen").file == str(tmp_path / "large.map")


@pytest.mark.parametrize(
    ("head", "row", "tail"),
    [
        ("A title\n", ",".join, "; a comment\n" * 500),
        ("  map maze\n  grid\n", lambda cells: f'    "{cells}"', "  enemy = none\n"),
    ],
    ids=["commas", "quotes"],
)
def test_what_stands_between_and_around_cells_is_not_counted(head, row, tail, low_limit):
    problem = loads(
        head + row("FH" + "." * 4094) + "\n" + (row("." * 4096) + "\n") * 15 + tail, domain="maze"
    )
    assert (problem.rows, problem.columns) == (16, 4096)


@pytest.mark.slow
def test_bad_queries_take_no_more_memory_than_good_ones():
    def peak(query):
        tracemalloc.start()
        try:
            open_levels(Source("many.scen", "version 1\n" + query * 2000))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    good = "0 a.map 3 2 1 0 2 1 2\n"
    peak(good)  # Imports and grammars are not what is measured.
    assert peak("0 a.map\n") < peak(good)


@pytest.mark.slow
def test_a_grid_just_over_the_limit_is_refused_before_its_lines_are_judged(monkeypatch):
    monkeypatch.setattr("planner.maps.lines.classified", None)
    assert "limit of 4096x4096" in str(refusal("A title\n" + ("." * 4097 + "\n") * 4097))
