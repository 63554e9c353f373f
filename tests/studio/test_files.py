"""Saving a file as it was found, and merging two sets of changes to it."""

import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from planner.studio.merging import merge
from planner.studio.textfile import TextFile


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.encode(),
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r\r\n", 1).encode(),
        lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("latin-1"),
    ],
)
def test_a_file_is_saved_as_it_was_found(tmp_path, encode):
    (tmp_path / "map.txt").write_bytes(encode("; forêt\nS.T\n"))
    file = TextFile(str(tmp_path / "map.txt"))
    file.write(file.read().text.replace("S.T", "S|T"))
    assert (tmp_path / "map.txt").read_bytes() == encode("; forêt\nS|T\n")


def test_each_line_keeps_its_end_when_others_come_and_go(tmp_path):
    (tmp_path / "map.txt").write_bytes(b"a\r\nb\nc\rd\r\n")
    TextFile(str(tmp_path / "map.txt")).write("b\nc\nd\ne\nf\n")
    assert (tmp_path / "map.txt").read_bytes() == b"b\nc\rd\r\ne\r\nf\r\n"


def merged(base, mine, theirs):
    """Both sides' results, with a letter for each line."""
    return [
        "".join("".join(stretch[side]) for stretch in merge(*map(list, (base, mine, theirs))))
        for side in (0, 1)
    ]


@pytest.mark.parametrize(
    ("base", "mine", "theirs", "sides"),
    [
        ("abc", "Xbc", "aYc", ["XYc", "XYc"]),
        ("aaaa", "aXaa", "aaYa", ["aXYa", "aXYa"]),
        ("abc", "aXbc", "aYc", ["aXYc", "aXYc"]),
        ("abcd", "Xcd", "Xcdef", ["Xcdef", "Xcdef"]),
        ("abcd", "acd", "bcdY", ["acd", "bcdY"]),
        ("abc", "XbZ", "Ybc", ["XbZ", "YbZ"]),
        ("abc", "aXbc", "aYbc", ["aXbc", "aYbc"]),
        ("abcd", "ad", "abYd", ["ad", "abYd"]),
    ],
)
def test_changes_are_merged_unless_they_touch_the_same_line(base, mine, theirs, sides):
    assert merged(base, mine, theirs) == sides


@settings(max_examples=60)
@given(st.text("ab", max_size=6), st.text("abX", max_size=6), st.text("abY", max_size=6))
def test_no_new_line_of_either_side_is_lost(base, mine, theirs):
    assert merged(base, mine, base) == [mine, mine] and merged(base, base, theirs) == [theirs, theirs]
    own, other = merged(base, mine, theirs)
    assert (own.count("X"), other.count("Y")) == (mine.count("X"), theirs.count("Y"))
