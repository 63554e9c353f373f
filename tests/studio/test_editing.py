"""What painting and dragging do to a map's text."""

import pytest
from helpers.render_worlds import YARD
from helpers.support import ROOT

from planner import InputError
from planner.loading import bundled_domains
from planner.studio import editing, jobs, palette
from planner.studio.opening import open_world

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
    return editing.edited(world, draft, change)


def tools(world, draft):
    return palette.tools(world, draft, world.sketch(draft))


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
        ("rushhour", "....AA..BB......\n", [8, 0], "BB..AA..........\n"),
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


def test_a_drag_that_the_rules_forbid_is_drawn_with_their_reason(opened):
    world, draft = opened(example("fellowship"))
    (drawn,) = jobs.draw(world, {"draft": edit(world, draft, drag=[3 * 8 + 1, 2 * 8 + 5])._asdict()})
    assert "zones overlap" in drawn["error"]["message"] and "story" in drawn


@pytest.mark.parametrize(
    ("domain", "text", "drag"),
    [
        ("sokoban", "#####\n#@$.#\n#####\n", [7, 2]),
        ("forest", "SA.T\n", [0, 1]),
        ("rushhour", "BBx.\nAA..\n", [0, 1]),
    ],
)
def test_a_drag_never_erases_the_ground_that_it_lands_on(opened, domain, text, drag):
    with pytest.raises(InputError, match="no character for both"):
        edit(*opened(text, domain=domain), drag=drag)


def test_a_listed_piece_is_dragged_whole(opened):
    form = "map klotski\nsize 3, 3\nblock cells = [{}, {}]\n"
    assert edit(*opened(form.format((0, 0), (0, 1))), drag=[1, 5]).map == form.format((1, 1), (1, 2))


@pytest.mark.parametrize(
    ("before", "change", "after"),
    [
        ("; title\nS|T\n.|.\n", (0, 1, 1), "; title\nS|T\n.|.\n.|.\n"),
        ("S|T\n.|.", (0, 2, 1), "S|T\n.|.\n..."),
        ("S, |, T\n., ., .\n", (1, 3, 1), "S, |, T, .\n., ., ., .\n"),
        ("; a\n ####\n#@$.#\n###\n", (1, 2, 1), "; a\n #####\n#@ $.#\n####\n"),
        ("#####\n#@$.#\n#####\n", (0, 0, 1), "#####\n#####\n#@$.#\n#####\n"),
        (
            'map forest\ngrid\n  "S T"\n  " . "\nlayer toll\n  1 2 3  # top\n  4 5 6\ntoll[1, 2] = 9\n',
            (1, 1, 1),
            'map forest\ngrid\n  "S  T"\n  "  . "\nlayer toll\n  1 2 2 3  # top\n  4 5 5 6\ntoll[1, 3] = 9\n',
        ),
        (
            "map forest\nstart = 9,0\nsize 10, 2\ntreasure = (0, 1)  # not (9, 0)\n",
            (0, 1, 1),
            "map forest\nstart = 10,0\nsize 11, 2\ntreasure = (0, 1)  # not (9, 0)\n",
        ),
        (
            "map forest\nlayer toll\n  1 2  # top\n  3 4\ngrid\n  S.\n  .T\n",
            (0, 0, 1),
            "map forest\nlayer toll\n  1 2\n  1 2  # top\n  3 4\ngrid\n  ..\n  S.\n  .T\n",
        ),
        ("4 4 # size\n0 0\n3 3\n1 0\n1 1 1\n", (0, 1, 1), "5 4 # size\n0 0\n4 3\n1 0\n2 1 1\n"),
    ],
)
def test_a_row_or_a_column_is_added_and_removed_in_every_part_of_the_text(opened, before, change, after):
    world, draft = opened(before)
    grown = edit(world, draft, resize=change)
    assert grown.map == after
    assert edit(world, grown, resize=(*change[:2], -1)).map == before


@pytest.mark.parametrize("name", ["ricochet/example.txt", "maze/example.xml", "octile/example.map.scen"])
@pytest.mark.parametrize("axis", [0, 1])
def test_a_new_first_row_or_column_shifts_all_else_and_can_be_taken_back(name, axis):
    world, draft, _ = open_world(str(ROOT / "domains" / name))
    grown = edit(world, draft, resize=(axis, 0, 1))
    before, after = world.problem(draft), world.problem(grown)
    kept = after.map.grid.rows[1:] if axis == 0 else [row[1:] for row in after.map.grid.rows]
    assert list(kept) == list(before.map.grid.rows)
    assert edit(world, grown, resize=(axis, 0, -1)) == draft


def test_a_row_is_not_removed_from_under_a_listed_thing(opened):
    with pytest.raises(InputError, match=r"something at \(3, 1\)"):
        edit(*opened(example("fellowship")), resize=(0, 3, -1))


def test_painting_does_not_split_a_level(opened):
    with pytest.raises(InputError, match="no longer be read as this map"):
        edit(*opened("#####\n#@$.#\n#   #\n#####\n"), paint=" ", cells=range(5))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("4 4\n0 0\n3 3\n1 0  # counts\n3 0 0\n", "4 4\n0 0\n3 3\n1 1  # counts\n3 0 0\n1 1\n1 2\n"),
        (
            "  map fellowship\n  size 4, 4\n  start = 0, 0\n  gondor = 1, 2\n",
            "  map fellowship\n  size 4, 4\n  start = 0, 0\n  gondor = 1, 2\n  member at = (1, 1), home = (1, 3)\n",
        ),
    ],
)
def test_a_listed_thing_is_added_and_removed(opened, before, after):
    world, draft = opened(before)
    added = edit(world, draft, add="member", cell=5)
    assert (added.map, edit(world, added, remove=5).map) == (after, before)


def test_a_thing_is_not_removed_if_that_would_change_what_a_number_means(opened):
    members = "".join(f"member at = (0, {n}), home = (1, {n})\n" for n in range(3))
    world, draft = opened(f"map fellowship\nsize 2, 3\nstart = 0, 0\ngondor = 1, 2\nload = 2\n{members}")
    with pytest.raises(InputError, match="by its number"):
        edit(world, draft, remove=0)


@pytest.mark.parametrize("domain", bundled_domains())
def test_a_new_file_has_a_board_and_tools_in_any_domain(tmp_path, domain):
    world, draft, _ = open_world(str(tmp_path / "new.txt"), domain=domain)
    (drawn,) = jobs.draw(world, {"draft": draft._asdict()})
    assert drawn["caption"] == "7 by 7" and (drawn["tools"]["palette"] or drawn["tools"]["things"])
    assert list(tmp_path.iterdir()) == []


def test_xml_is_dragged_in_place_and_rewritten_only_on_request(opened):
    world, draft = opened(example("maze", "example.xml"))
    problem = world.problem(draft)
    free = "".join(problem.map.grid.rows).index(".")
    moved = edit(world, draft, drag=[problem.start, free])
    assert world.problem(moved).start == free and moved.map.count("<") == draft.map.count("<")
    assert tools(world, draft)["rewritable"] and not tools(world, draft)["palette"]
    rewritten = edit(world, draft, rewrite=True)
    assert list(world.problem(rewritten).map.grid.rows) == list(problem.map.grid.rows)
    assert tools(world, rewritten)["palette"]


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
    assert tools(world, draft)["walls"]
    flipped = edit(world, draft, edges=[(0, "east"), (0, "south"), (2, "east")])
    assert edit(world, flipped, drag=[0, 1]).map == text(after)


def test_an_edit_that_was_made_on_another_board_is_refused(opened):
    world, draft = opened("S..T\n....\n")
    with pytest.raises(InputError, match="out of date"):
        list(jobs.edit(world, {"draft": draft._asdict(), "board": [1, 1, 4], "edit": {"drag": [0, 1]}}))


def test_a_mistake_in_the_rules_does_not_stop_them_being_opened(opened, tmp_path):
    (tmp_path / "yard.rules").write_text(YARD.replace("move d", "mvoe d"))
    world, draft = opened("map yard.rules\ngrid\n    S.X\n")
    (drawn,) = jobs.draw(world, {"draft": draft._asdict()})
    assert (drawn["error"]["field"], drawn["error"]["line"]) == ("rules", 14)


def test_an_edit_cannot_make_the_studio_read_another_file(opened, tmp_path):
    (tmp_path / "yard.rules").write_text(YARD)
    (tmp_path / "other.map").write_text("type octile\nheight 1\nwidth 2\nmap\n..\n")
    world, draft = opened("map forest\ngrid\n    S.T\n")
    for heading in ("map yard.rules", "map forrest", "map", f"{YARD}\nmap forest"):
        with pytest.raises(InputError, match="does not name the rules that are open"):
            world.problem(draft._replace(map=f"{heading}\ngrid\n    S.T\n"))
    with pytest.raises(InputError, match="cannot be edited here"):
        world.problem(draft._replace(map="version 1\n0 other.map 2 1 0 0 1 0 1\n"))
