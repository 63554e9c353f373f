"""What painting and dragging do to a map's text."""

import codecs

import pytest
from helpers.render_worlds import YARD
from helpers.support import ROOT

from planner import InputError
from planner.studio import editing, jobs
from planner.studio.textfile import TextFile
from planner.studio.world import open_world

MAZE_OF_WALLS = """domain rooms
walls
place exit
legend
    "."
    "S" start
    "X" exit
action step(d: direction) as U R D L
    move d
goal here == exit

map
grid
"""


@pytest.fixture
def opened(tmp_path):
    def open_text(text, **options):
        (tmp_path / "map.txt").write_text(text, encoding="utf-8")
        return open_world(str(tmp_path / "map.txt"), **options)[:2]

    return open_text


def edit(world, draft, **change):
    return editing.edited(world, draft, draft, change)


def example(domain, name="example.txt"):
    return (ROOT / "domains" / domain / name).read_text()


@pytest.mark.parametrize(
    "form",
    [
        "S{}T\n...\n",
        "A title\n; a comment\nS{}T\n...",
        "S, {}, T\n., ., .\n",
        "Here it is:\n```text\nS{}T\n...\n```\nand that is all.\n",
        'map forest  # by me\ngrid\n    "S{}T"\n    " . "\ntoll[1, 1] = 4\n',
        "    map forest\n    grid\n        S{}T\n        ...\n",
    ],
)
def test_painting_changes_one_character_and_nothing_else(opened, form):
    assert edit(*opened(form.format("."), domain="forest"), paint="|", cells=[1]).map == form.format("|")


def test_painting_a_place_moves_it_and_keeps_what_lies_under_it(opened):
    world, draft = opened("######\n#+$ .#\n# $  #\n######\n")
    assert edit(world, draft, paint="@", cells=[9, 10]).map == "######\n#.$ +#\n# $  #\n######\n"


def test_a_short_row_grows_and_other_levels_stay(opened):
    first = "; one\n#####\n#@$.#\n#####\n\n; two\n"
    world, draft = opened(first + "###\n#@####\n#$  .#\n######\n", level=2)
    assert edit(world, draft, paint="#", cells=[5]).map == first + "###  #\n#@####\n#$  .#\n######\n"


@pytest.mark.parametrize(
    ("domain", "before", "drag", "after"),
    [
        ("sokoban", "######\n#@* .#\n# $  #\n######\n", [8, 10], "######\n#@. *#\n# $  #\n######\n"),
        ("forest", "S|.T\n", [1, 2], "S.|T\n"),
        ("treasure", "*v *\n*$ *\n", [1, 6], "*  *\n*$v*\n"),
        ("rushhour", "BB..\nAA..\n....\n....\n", [1, 2], ".BB.\nAA..\n....\n....\n"),
        ("rushhour", "BB..AA..........\n", [0, 8], "....AA..BB......\n"),
    ],
)
def test_dragging_moves_what_is_uppermost(opened, domain, before, drag, after):
    assert edit(*opened(before, domain=domain), drag=drag).map == after


@pytest.mark.parametrize(("drag", "reason"), [([0, 4], "no character for both"), ([0, 3], "does not fit")])
def test_a_piece_is_not_dropped_where_it_would_be_lost(opened, drag, reason):
    with pytest.raises(InputError, match=reason):
        edit(*opened("BB..\nAA..\n....\n....\n", domain="rushhour"), drag=drag)


@pytest.mark.parametrize(
    "form",
    [
        "4 4  # rows and columns\n0 0\n3 3\n1 1\n1 1 0\n{} {}\n3 0\n",
        "map fellowship\nsize 4, 4\nstart = (0, 0)\ngondor = 3, 3\n# not (0, 2)\nmember home = (3, 0), at = ({}, {})\n",
    ],
)
def test_dragging_rewrites_the_numbers_of_a_thing(opened, form):
    assert edit(*opened(form.format(0, 2)), drag=[2, 7]).map == form.format(1, 3)


def test_numbers_that_only_look_like_the_cell_are_left_alone(opened):
    world, draft = opened("4 4\n0 0\n3 3\n1 1\n1 1 0\n0 2\n3 0\n")
    assert edit(world, draft, drag=[5, 10]).map == "4 4\n0 0\n3 3\n1 1\n2 2 0\n0 2\n3 0\n"


def test_a_drag_that_the_rules_forbid_gives_their_reason(opened):
    with pytest.raises(InputError, match="zones overlap"):
        edit(*opened(example("fellowship")), drag=[3 * 8 + 1, 2 * 8 + 5])


def test_xml_is_dragged_in_place_and_rewritten_only_on_request(opened):
    world, draft = opened(example("maze", "example.xml"))
    problem = world.problem(draft)
    free = "".join(problem.map.grid.rows).index(".")
    moved = edit(world, draft, drag=[problem.start, free])
    assert world.problem(moved).start == free and moved.map.count("<") == draft.map.count("<")
    assert editing.tools(world, draft)["rewritable"] and not editing.tools(world, draft)["palette"]
    rewritten = edit(world, draft, rewrite=True)
    assert list(world.problem(rewritten).map.grid.rows) == list(problem.map.grid.rows)
    assert editing.tools(world, rewritten)["palette"]


def test_a_query_opens_its_map_and_its_ends_can_be_dragged():
    world, draft, files = open_world(str(ROOT / "domains" / "octile" / "example.map.scen"), level=3)
    problem = world.problem(draft)
    assert files["map"].path.endswith("example.map")
    assert edit(world, draft, drag=[problem.start, 0]) == draft._replace(start=(0, 0))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("+--+--+ |S_|__| +--+__+ |X____| +--+--+", "+--+--+ |___S_| +__+__+ |X_|__| +--+--+"),
        ("##### #S#.# ###-# #X-.# #####", "##### #.-S# #-#-# #X#.# #####"),
    ],
)
def test_walls_between_cells_are_drawn_and_rubbed_out(opened, before, after):
    def text(drawing):
        return MAZE_OF_WALLS + "".join(f"    {line.replace('_', ' ')}\n" for line in drawing.split())

    world, draft = opened(text(before))
    assert editing.tools(world, draft)["walls"]
    flipped = edit(world, draft, edges=[(0, "east"), (0, "south"), (2, "east")])
    assert edit(world, flipped, drag=[0, 1]).map == text(after)


def test_painting_goes_on_through_a_map_with_a_mistake(opened):
    world, good = opened("S..T\n")
    request = {"draft": good._asdict(), "shown": good._asdict(), "edit": {"paint": "|", "cells": [0]}}
    changed, drawn = jobs.draw(world, request)
    assert ("start" in drawn["error"]["message"], drawn["pending"]) == (True, [(0, "|")])
    changed, drawn = jobs.draw(world, request | changed | {"edit": {"paint": "S", "cells": [1]}})
    assert changed["draft"]["map"] == "|S.T\n" and "story" in drawn


def test_painting_waits_while_the_text_no_longer_matches_the_board(opened):
    world, good = opened("S..T\n")
    with pytest.raises(InputError, match="out of date"):
        editing.edited(world, good._replace(map="?\nS..T\n"), good, {"paint": "|", "cells": [1]})


def test_a_mistake_in_the_rules_does_not_stop_them_being_opened(opened, tmp_path):
    (tmp_path / "yard.rules").write_text(YARD.replace("move d", "mvoe d"))
    world, draft = opened("map yard.rules\ngrid\n    S.X\n")
    (drawn,) = jobs.draw(world, {"draft": draft._asdict()})
    assert (drawn["error"]["field"], drawn["error"]["line"]) == ("rules", 14)


def test_an_edit_cannot_make_the_studio_read_another_file(opened, tmp_path):
    (tmp_path / "yard.rules").write_text(YARD)
    (tmp_path / "other.map").write_text("type octile\nheight 1\nwidth 2\nmap\n..\n")
    world, draft = opened("map forest\ngrid\n    S.T\n")
    assert world.problem(draft._replace(map="map yard.rules\ngrid\n    S.T\n")).domain.name == "forest"
    with pytest.raises(InputError, match="cannot be edited here"):
        world.problem(draft._replace(map="version 1\n0 other.map 2 1 0 0 1 0 1\n"))


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.encode(),
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("latin-1"),
    ],
)
def test_a_file_is_saved_as_it_was_found(tmp_path, encode):
    (tmp_path / "map.txt").write_bytes(encode("; forêt\nS.T\n"))
    file = TextFile(str(tmp_path / "map.txt"))
    file.write(file.read().text.replace("S.T", "S|T"))
    assert (tmp_path / "map.txt").read_bytes() == encode("; forêt\nS|T\n")
