"""The cache on disk spares lark, and changes nothing else."""

import os
import shutil
import subprocess
import sys
from itertools import count

import pytest
from helpers.support import ROOT

import planner
from planner.language import cache, compiler
from planner.language.checker import check_rules
from planner.language.diagnostics import Source
from planner.language.tree import Expr

RULES = sorted([*ROOT.glob("domains/*/*.rules"), *ROOT.glob("examples/**/*.rules")])
OWN_RULES = """\
domain errand
cell wall: bool
cell height: 0..9
place exit
param toll = 1
thing parcel(at: cell, weight: 1..3)
var paid[direction]: bool
legend
    "."
    "#" wall
    "S" start
    "E" exit
action step(d: direction) as north east south west
    move d
    require not here.wall
    paid[d] = true
    cost toll
goal here == exit
"""
OWN_MAP = """\
map errand.rules
title "An errand"
toll = 3
paid[north] = true
wall[0, 1] = true
parcel at = (1, 1), weight = 2
grid
    S.E
    ...
layer height
    1 2 3
    4 5 6
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(cache, "_writes", count())
    return tmp_path / "grid-planner"


def is_hit(key="key"):
    made = []
    assert cache.cached("test", [key], lambda: made.append(key) or [key]) == [key]
    return not made


def assert_same_graph(one, other, shared):
    """Every part is of the same class with the same contents, and what was one object still is."""
    pending, partners = [(one, other)], {id(part): part for part in shared}
    while pending:
        one, other = pending.pop()
        assert type(one) is type(other) and not type(one).__module__.startswith("lark")
        if isinstance(one, str | int | float | frozenset | set | None):
            assert one == other
        elif id(one) in partners:
            assert partners[id(one)] is other
        else:
            partners[id(one)] = other
            pending += zip(parts_of(one), parts_of(other), strict=True)


def parts_of(value):
    if isinstance(value, dict):
        return [*value, *value.values()]
    if isinstance(value, tuple | list):
        return value
    if isinstance(value, Expr):
        return [getattr(value, name) for name in Expr.__slots__ if name != "_hash"]
    return parts_of(vars(value))


@pytest.mark.parametrize("path", RULES, ids=lambda path: path.stem)
def test_rules_come_back_as_they_were_checked(path, folder):
    source = Source(path.name, path.read_text(encoding="utf-8"))
    shared, checked = (source, *compiler._CONSTANTS), check_rules(source)
    cache.cached("rules", [source.text], lambda: checked, shared)
    assert_same_graph(checked, cache.cached("rules", [source.text], pytest.fail, shared), shared)


def solve_in_new_process(path, **environment):
    script = "import sys; from planner.cli import main; main(sys.argv[1:]); print('lark' in sys.modules)"
    command = [sys.executable, "-P", "-c", script, "solve", path]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, timeout=300)
    return done.stdout.splitlines()


def test_a_second_run_needs_no_lark_until_a_file_changes(folder, tmp_path):
    rules, map, example = tmp_path / "errand.rules", tmp_path / "map", ROOT / "domains/fellowship/example.txt"
    rules.write_text(OWN_RULES)
    map.write_text(OWN_MAP)
    for path in (example, map):
        plan, uses_lark = solve_in_new_process(path)
        assert (uses_lark, solve_in_new_process(path)) == ("True", [plan, "False"])
    map.write_text(OWN_MAP.replace("[0, 1]", "[1, 0]"))
    assert (len(plan.split()), solve_in_new_process(map)) == (4, ["east east", "True"])
    rules.write_text(OWN_RULES.replace("here == exit", "here == start + east"))
    assert solve_in_new_process(map) == ["east", "True"]


def test_a_message_about_a_cached_map_is_the_same(folder, tmp_path, monkeypatch):
    (tmp_path / "errand.rules").write_text(
        OWN_RULES + 'check all p: parcel: p.weight < 2  else "too heavy"\n'
    )
    (tmp_path / "map").write_text(OWN_MAP)
    with pytest.raises(planner.InputError, match=r"(?s)too heavy.*weight = 2") as first:
        planner.load(tmp_path / "map")
    monkeypatch.setattr("planner.maps.native.read_native", pytest.fail)
    with pytest.raises(planner.InputError) as second:
        planner.load(tmp_path / "map")
    assert str(first.value) == str(second.value)


def test_an_edit_to_the_source_is_a_new_version(folder, tmp_path, monkeypatch):
    copy = shutil.copytree(ROOT / "grammar", tmp_path / "grammar")
    monkeypatch.setattr(cache, "package_folder", lambda package: copy)
    monkeypatch.setattr(cache, "_version", cache._version.__wrapped__)
    assert [is_hit(), is_hit()] == [False, True]
    (copy / "rules.lark").write_text("")
    assert not is_hit()


def test_a_file_that_is_damaged_anywhere_is_ignored_and_mended(folder):
    is_hit()
    (file,) = folder.iterdir()
    whole = file.read_bytes()
    for position in range(len(whole)):
        flipped = whole[:position] + bytes([whole[position] ^ 0xFF]) + whole[position + 1 :]
        for damaged in (whole[:position], flipped):
            cache._writes = count()
            file.write_bytes(damaged)
            assert [is_hit(), is_hit()] == [False, True]


def test_its_size_is_bounded(folder, monkeypatch):
    monkeypatch.setattr(cache, "FILES_PER_KIND", 3)
    assert not any(is_hit(f"key {number}") for number in range(20))
    cache.cached("large", [], lambda: os.urandom(cache.MOST_FILE_BYTES))
    assert sorted(file.name for file in folder.iterdir()) == ["test-0", "test-1", "test-2"]


@pytest.mark.skipif(sys.platform == "win32", reason="it has no modes")
def test_it_is_private(folder):
    assert [is_hit(), is_hit()] == [False, True]
    assert not any(path.stat().st_mode & 0o077 for path in (folder, *folder.iterdir()))
    folder.chmod(0o777)
    assert not is_hit()
