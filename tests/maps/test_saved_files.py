"""Files as people save them give the same problem as clean ones."""

import io
import re
import shutil
import sys

import pytest
from helpers.map_samples import DOMAINS, contents, example, field, place_of, refusal

from planner.language.diagnostics import InputError
from planner.loading import levels, load, loads


def digits(zero):
    return lambda text: re.sub(r"\d", lambda digit: chr(ord(zero) + int(digit[0])), text)


CHANGES = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no final newline": lambda text: text.rstrip("\n"),
    "blank lines around": lambda text: f"\n \n\n{text}\n\t\n  \n",
    "trailing tabs": lambda text: text.replace("\n", "\t\n"),
    "non-breaking spaces": lambda text: text.replace(" ", "\xa0"),
    "title": lambda text: f"Week 3 exercise\n{text}",
    "title and a gap": lambda text: f"Carte de l'\xe9t\xe9\n\n{text}",
    "title in another encoding": lambda text: f"Carte de l'\xe9t\xe9\n\n{text}".encode("cp1252"),
    "comment above": lambda text: f"# made for the second lecture\n{text}",
    "persian digits": digits("\u06f0"),
    "full-width digits": digits("\uff10"),
    "direction marks": lambda text: text.replace("\n", "\u200f\n"),
    "fence": lambda text: f"```\n{text}```\n",
    "fence in prose": lambda text: f"Try this 1:\n\n```text\n{text}```\n\n2 more to come.\n",
    "fence in a list": lambda text: "- try\n" + re.sub(r"(?m)^(?=.)", "  ", f"```\n{text}```\n"),
}
SPACES_ARE_NOT_CELLS = {
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "indented": lambda text: re.sub(r"(?m)^(?=.)", "    ", text),
}
NOT_XML = {"comment below": lambda text: f"{text}\n# made for the second lecture\n"}
SAMPLES = {
    "fellowship/example.txt": CHANGES | SPACES_ARE_NOT_CELLS | NOT_XML,
    "forest/example.txt": CHANGES | NOT_XML | {"trailing spaces": SPACES_ARE_NOT_CELLS["trailing spaces"]},
    "forest/toll-road.txt": CHANGES | SPACES_ARE_NOT_CELLS | NOT_XML,
    "maze/example.txt": CHANGES | SPACES_ARE_NOT_CELLS | NOT_XML,
    "maze/example.xml": CHANGES | SPACES_ARE_NOT_CELLS,
    "treasure/example.txt": CHANGES | NOT_XML,
    "sokoban/collection.txt": CHANGES | NOT_XML,
    "octile/example.map": CHANGES | SPACES_ARE_NOT_CELLS | NOT_XML,
    "octile/example.map.scen": CHANGES | SPACES_ARE_NOT_CELLS | NOT_XML,
}


def saved(folder, changed):
    path = folder / "mes cartes \xe9t\xe9.txt"
    path.write_bytes(changed if isinstance(changed, bytes) else changed.encode())
    return path


@pytest.mark.parametrize(("name", "change"), [(name, change) for name in SAMPLES for change in SAMPLES[name]])
def test_a_map_reads_the_same(tmp_path, name, change):
    shutil.copy(DOMAINS / "octile/example.map", tmp_path)
    ends = {"start": (0, 0), "goal": (7, 11)} if name.endswith(".map") else {}
    changed = levels(saved(tmp_path, SAMPLES[name][change](example(name))), **ends)
    assert list(map(contents, changed)) == list(map(contents, levels(DOMAINS / name, **ends)))


@pytest.mark.parametrize("change", [*CHANGES, *SPACES_ARE_NOT_CELLS, *NOT_XML])
def test_rules_read_the_same(tmp_path, change):
    rules = saved(
        tmp_path, (CHANGES | SPACES_ARE_NOT_CELLS | NOT_XML)[change](example("forest/forest.rules"))
    )
    map = DOMAINS / "forest/example.txt"
    assert contents(load(map, domain=rules)) == contents(load(map))


@pytest.mark.parametrize("separator", [",", ", ", ";", "; ", "\t", "   ", "\u060c", "\uff0c"])
def test_separators_between_numbers(tmp_path, separator):
    text = example("fellowship/example.txt")
    assert contents(loads(text.replace(" ", separator))) == contents(loads(text))
    layer = f"map forest\ngrid\n  S.T\nlayer toll\n  {separator.join('456')}\n"
    assert field(loads(layer), "toll") == [4, 5, 6]
    shutil.copy(DOMAINS / "octile/example.map", tmp_path)
    queries = saved(tmp_path, example("octile/example.map.scen").replace("\t", separator))
    assert contents(load(queries, level=3)) == contents(load(DOMAINS / "octile/example.map.scen", level=3))


@pytest.mark.parametrize("separator", [",", ";", "\t", " ", ", ", "; "])
def test_separators_between_cells(separator):
    rows = ["F.#", "..H"]
    assert contents(loads("\n".join(map(separator.join, rows)))) == contents(loads("\n".join(rows)))
    assert place_of(refusal("\n".join(map(separator.join, ["F.#", ".xH"])))) == (2, 2 + len(separator))


@pytest.mark.parametrize(
    "text",
    [
        '"S",".","|"\n"A"," ","T"\n',
        "S,  .,|,\nA, . , T\n,,,\n",
        "[['S', '.', '|'],\n ['A', '.', 'T']]\n",
        "S\t .\t |\nA\t .\t T\n",
    ],
)
def test_cells_written_as_lists(text):
    assert contents(loads(text)) == contents(loads("S.|\nA.T\n"))
    assert refusal(text.replace("T", "x"), domain="forest").line == 2


@pytest.mark.parametrize("note", ["Height 3", "x = 3", "[1]", "1.", "1.\nby pb"])
@pytest.mark.parametrize("name", ["sokoban/example.txt", "treasure/example.txt"])
def test_a_note_that_resembles_another_format(name, note):
    clean = example(name)
    assert (
        contents(loads(f"{clean}{note}\n")) == contents(loads(f"{note}\n{clean}")) == contents(loads(clean))
    )


@pytest.mark.parametrize(
    "text",
    [
        "8 8 # size\n0 0 ; start\n7 7 // end\n; counts\n0 0\n",
        "8;8;\n0;0;\n;;\n7;7;\n0;0;\n",
        "8 8 0 0 7 7 0 0",
        "8.0,8.0\n0.0,0.0\n7.00,7.00\n0.0,0.0\n",
        "8\n8\n0\n0\n7\n7\n0\n0\n",
        "8x8 example\n8 8\n\n0 0\n\n7 7\n0 0\n",
        "Level 1\n=======\n8 8\n0 0\n7 7\n0 0\n",
        "A title\nIts author\n# one\n# two\n8 8\n(0, 0)\n(7, 7)\n0 0\n",
        '"8","8"\n"0","0"\n"7","7"\n"0","0"\n',
    ],
)
def test_other_layouts_of_numbers(text):
    assert loads(text).map.values == {"start": 0, "gondor": 63}


def test_errors_keep_the_line_numbers_of_the_file():
    assert place_of(refusal("Look:\r\n\r\n```\r\nS..\r\n.?T\r\n```\r\n")) == (5, 2)


def test_a_byte_of_another_encoding_in_a_grid_is_named(tmp_path):
    with pytest.raises(InputError, match="save the file as UTF-8") as caught:
        load(saved(tmp_path, b"S..\n.\xa0T\n"))
    assert place_of(caught.value) == (2, 2)


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("S.T".encode("utf-16"))))
    assert load("-").map.values == {"start": 0, "treasure": 2}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"\x7fELF\2\1\1\0\0\0\0\0\0\0", "not a text file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a picture does not say which rules"),
        (b"PK\3\4\x14\0", "a zip archive or a spreadsheet, which the planner does not read"),
        (b"\x93NUMPY\1\0", "a NumPy file"),
        (b"; generated\n(define (problem p) (:domain d))", "this is PDDL"),
        (b'{\n "grid": ["#####", "#@$.#"]}', "this is JSON"),
        (b"agents:\n-   goal: [1, 2]\n", "this is YAML"),
        (b"car,orientation,col,row,length\nA,H,3,1,2\nX,H,2,3,2\n", "a list of vehicles"),
        (b"6,6\nX,0,2,H,2\nA,0,0,V,3\n", "a list of vehicles"),
        (b"X12H\nA00V\n", "a list of vehicles"),
        (b"voxel 2 2 2\n0 0 0\n", "voxel map"),
        (b"c roads\np sp 2 1\na 1 2 7\n", "DIMACS"),
        (b"%%MatrixMarket matrix coordinate integer general\n2 2 2\n1 1 5\n2 2 7\n", "Matrix Market"),
        (b'<?xml version="1.0"?>\n<!-- <state> -->\n<svg></svg>', "XML with the root `svg`"),
    ],
)
def test_files_with_no_map(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        load(saved(tmp_path, content))


@pytest.mark.parametrize("name", ["missing.txt", "", "nul\0"])
def test_unreadable_paths(tmp_path, name):
    with pytest.raises(InputError, match="cannot read the file"):
        load(f"{tmp_path}/{name}")
