"""Inputs beyond the stated limits are refused before anything of their size is built."""

import tracemalloc

import pytest
from map_samples import example, refusal

from planner.language.diagnostics import InputError
from planner.loading import load, loads

XML = example("maze/example.xml")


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


@pytest.mark.parametrize(("rows", "columns"), [(4097, 4096), (1, 20_000_000), (9_000_000, 2)])
def test_a_grid_with_too_many_cells(rows, columns):
    assert "limit of 4096x4096" in str(refusal("FH" + (("." * columns + "\n") * rows)[2:]))


def test_the_largest_grid_is_read():
    problem = loads("FH" + (("." * 4096 + "\n") * 4096)[2:])
    assert (problem.rows, problem.columns) == (4096, 4096)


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


@pytest.mark.parametrize(
    ("head", "row", "rows"),
    [
        ("// \N{EVERGREEN TREE}\n", "." * 7000 + "\n", 7000),
        ("", "\N{FULL BLOCK}" * 4096 + "\n", 4097),
        ('map maze\ntitle "\N{EVERGREEN TREE}"\ngrid\n', "    " + "." * 7000 + "\n", 7000),
        ("// \N{EVERGREEN TREE}\r\n", "..\r\n", 12_000_000),
    ],
    ids=["one emoji", "wide cells", "own syntax", "short rows"],
)
def test_a_large_file_is_refused_before_it_is_decoded(head, row, rows, tmp_path):
    (tmp_path / "large.txt").write_bytes(head.encode() + row.encode() * rows)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="limit of 4096x4096") as caught:
            load(tmp_path / "large.txt")
        assert tracemalloc.get_traced_memory()[1] < 150 << 20
    finally:
        tracemalloc.stop()
    assert caught.value.line
    assert "?" not in str(caught.value)


def test_invisible_characters_are_not_counted_as_cells(tmp_path):
    row = "." * 4096 + "\N{ZERO WIDTH SPACE}" * 700 + "\n"
    (tmp_path / "large.txt").write_text("FH" + (row * 4096)[2:], encoding="utf-8")
    assert load(tmp_path / "large.txt").rows == 4096
