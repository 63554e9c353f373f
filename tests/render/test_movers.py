"""Worlds with pieces, several movers, thin walls or time steps."""

import io

import pytest
from helpers.render_worlds import texts, world
from helpers.support import ROOT
from PIL import Image
from rich.console import Console

from planner import load, loads, solve
from planner.render.compose import bare, compose, for_page
from planner.render.events import events_of
from planner.render.formats import WRITERS
from planner.render.raster import to_image
from planner.render.scene import Polyline
from planner.render.story import plan_story
from planner.render.style import colours
from planner.render.style.markers import Markers
from planner.render.style.terrain import Terrain
from planner.render.terminal import TerminalMap
from planner.render.terminal.console import story_text

RED, BLUE = colours.DISTINCT[:2]
BLOCKS = """\
domain blocks
piece block
legend
    "."
    "A".."Z" block
action shift(b: block, d: direction) as (b, d)
    move b d
goal block("A").at == cell(0, 0)
"""
WALKERS = """\
domain walkers
type ground = grass | fence | mud
cell tile: ground
var at[1..2]: cell = cell(this - 1, 0)
legend
    "."
    "#" tile = fence
    "~" tile = mud
action step(k: 1..2, d: direction) as (k, d)
    let ahead = at[k] + d
    let blocked = ahead.tile == fence
    require not blocked
    cost 3 if ahead.tile == mud else 1
    at[k] = ahead
goal at[1].column == 2
"""
ROOMS = "+---+---+---+\n| a     | * |\n+   +---+   +\n| b         |\n+---+---+---+\n"
CROSSING = "a.A\nb.B\n"


def colour_at(story, row, column):
    """Rows and columns count from the middle of the first cell."""
    image = to_image(bare(story))
    size = image.width / story.problem.columns
    return "#" + bytes(image.getpixel((int((column + 0.5) * size), int((row + 0.5) * size)))).hex()


def plain(story):
    return story_text(story, Console(color_system=None, file=io.StringIO()))


def route_colours(story):
    groups = (group for group in for_page(story)[0].items if group.part == "route")
    return {s.colour for group in groups for s in group.shapes if isinstance(s, Polyline)} - {colours.PAPER}


def test_a_piece_is_one_shape_with_its_hole_left_clear(tmp_path):
    story = plan_story(world(tmp_path, BLOCKS, "AAAB\nA.AB\nAAA.\n"), None)
    assert [colour_at(story, *at) for at in ((0, 0.5), (1.5, 2), (2, 0), (0.1, 3))] == [RED, RED, RED, BLUE]
    assert colour_at(story, 1.2, 1.1) == colour_at(story, 0, 2.55) == colours.FLOOR
    assert texts(WRITERS[".svg"](story)).count("B") == 1
    assert " A  A  A  B\n A  ·  A  B" in plain(story)


def test_every_letter_has_a_colour_of_its_own_on_any_map(tmp_path):
    problem = world(tmp_path, BLOCKS, "ZYXWVUTSRQPON\nABCDEFGHIJKLM\n")
    markers = Markers(problem)
    looks = {marker.look.label: marker.look.colour for marker in markers.moving(problem.initial)}
    assert len(set(looks.values())) == 26
    assert looks["B"] == BLUE == markers.of_character("B")[0].colour


def test_a_piece_that_is_called_after_a_colour_has_that_colour(tmp_path):
    def colours_of(problem):
        return {marker.look.label: marker.look.colour for marker in Markers(problem).moving(problem.initial)}

    board = "AAB...\n..B...\nXX....\n......\n......\n......\n"
    usual = colours_of(loads(board, domain="rushhour", parameters={"red": "A"}))
    assert (usual["A"], usual["B"]) == (RED, BLUE)
    assert colours_of(loads(board, domain="rushhour")) == {"X": RED, "B": BLUE, "A": usual["X"]}
    rules = BLOCKS + 'let blue = block?("C")\n'
    assert colours_of(world(tmp_path, rules, "ABC\n")) == {"A": RED, "B": colours.DISTINCT[2], "C": BLUE}
    assert colours_of(world(tmp_path, rules, "AB\n")) == {"A": RED, "B": BLUE}


def test_a_hint_about_a_letter_is_for_that_piece_alone(tmp_path):
    problem = world(tmp_path, BLOCKS + 'style\n    "A": colour "#000000"\n', "AB\n")
    assert [marker.look.colour for marker in Markers(problem).moving(problem.initial)] == ["#000000", BLUE]


def test_with_no_agent_none_is_drawn_and_walls_are_read_from_the_rules(tmp_path):
    problem = world(tmp_path, WALKERS, "..~\n..#\n")
    story, terrain = plan_story(problem, ["1R", "2R", "1R"]), Terrain(problem)
    assert [terrain[code].solid for code in terrain.kinds.of_map(problem.initial)[2::3]] == [False, True]
    assert "agent" not in texts(WRITERS[".svg"](story)) and "@" not in plain(story)
    assert route_colours(story) == {RED, BLUE}
    assert [(event.when, event.text) for event in events_of(story)][:2] == [
        ("1", "at 1 east"),
        ("2", "at 2 east"),
    ]


def test_each_mover_has_a_pose_for_every_step():
    scene, _ = for_page(plan_story(loads(ROOMS, domain="ricochet"), ["bR", "aD"]))
    assert [[pose[:2] for pose in track] for track in scene.tracks] == [
        [scene.grid.centre(cell) for cell in cells] for cells in ((0, 0, 3), (3, 5, 5))
    ]


def test_walls_lie_between_cells():
    problem = loads(ROOMS, domain="ricochet")
    story = plan_story(problem, None)
    sides = ((0, 1.5), (0.5, 1), (0, 0.5), (1, 1.5), (0, 1))
    assert [colours.is_dark(colour_at(story, *at)) for at in sides] == [True, True, False, False, False]
    assert [line.plain for line in TerminalMap(problem, unicode=False).lines(problem.initial)] == [
        "+---+---+---+",
        "| a   . | T |",
        "+   +---+   +",
        "| b   .   . |",
        "+---+---+---+",
    ]
    window = TerminalMap(problem).lines(problem.initial, width=10, height=4)
    assert [line.cell_len for line in window] == [9, 9, 9]


def test_a_plan_with_time_steps_replays_by_them():
    problem, plan = loads(CROSSING, domain="mapf"), ["aR", "b_", "aR", "bR", "a=", "bR"]
    story = plan_story(problem, plan)
    assert [frame.move for frame in story.frames[1:]] == ["aR b_", "aR bR", "a= bR"]
    assert story.caption == "3 time steps, cost 5"
    assert [(event.when, event.cell, event.text) for event in events_of(story)] == [
        ("1", 3, "agent b waits"),
        ("3", 2, "agent a parked"),
    ]
    assert "time 3" in texts(WRITERS[".svg"](story)) and "time 3" in plain(story)
    assert Image.open(io.BytesIO(WRITERS[".gif"](story))).n_frames == 4
    assert plan_story(problem, plan, by_move=True).steps == 6
    assert plan_story(problem, ["aR", "bR", "aR", "bD"]).caption.startswith("time step 2 (bD) fails")


def test_a_key_shares_its_doors_colour_and_goes_when_it_is_taken():
    problem = loads("@aAb\n", domain="vault")
    terrain, frames = Terrain(problem), plan_story(problem, ["@R"]).frames
    before, after = (
        [
            (look.label, look.colour)
            for code in terrain.kinds.of_map(frame.state)
            for look in terrain[code].tokens
        ]
        for frame in frames
    )
    assert (before, after) == ([("a", RED), ("A", RED), ("b", BLUE)], [("b", BLUE)])


def test_a_crowded_board_is_drawn_three_times_and_is_not_buried_under_badges():
    story = plan_story(loads("12\n3_\n", domain="tiles"), ["2D", "1R", "3U", "2L", "1D", "3R"])
    written = texts(WRITERS[".svg"](story))
    assert {"start", "moves", "end", "tile 3 east"} <= set(written)
    assert written.count("6") == 1  # In the list alone.


def test_a_hint_about_an_absent_flag_keeps_the_maps_character():
    assert "O . O" in plain(plan_story(loads("O.O\n", domain="lightsout"), None))


def test_a_things_enumerations_give_it_its_colour_and_shape():
    problem = loads(">aoxG\n", domain="minigrid")
    assert [marker.look[:3] for marker in Markers(problem).moving(problem.initial)] == [
        ("red key", colours.NAMED["red"], "key"),
        ("blue ball", colours.NAMED["blue"], "circle"),
        ("purple box", colours.NAMED["purple"], "square"),
    ]


def test_picking_a_thing_up_is_marked_where_it_lay():
    story = plan_story(loads(">aG\n", domain="minigrid"), ["pickup"])
    assert [(event.cell, event.text) for event in events_of(story)] == [(1, "carrying: item a")]


def test_a_jump_is_an_arrow_and_dug_earth_is_no_event():
    assert len(route_colours(plan_story(loads("oo...\n", domain="pegs"), ["a1-c1"]))) == 1
    digging = plan_story(loads("@:::::*X\n", domain="boulders"), "R" * 7)
    assert [event.text for event in events_of(digging)] == ["gem gone"]


@pytest.mark.parametrize("name", ["amphipods", "carousel", "snake"])
def test_rules_with_no_style_draw_their_first_moves(name):
    problem = load(ROOT / "docs" / "examples" / "loops" / f"{name}.txt")
    story = plan_story(problem, [next(iter(problem.interpreter.successors(problem.initial)))[0]])
    assert ("agent" in for_page(story)[1]) == (name == "carousel")
    assert to_image(compose(story)).height > 200 and story.caption in plain(story)


def test_in_motion_a_crowd_shows_its_headings_and_only_short_trails():
    problem = load(ROOT / "examples" / "agents" / "turning.txt")
    scene, _ = for_page(plan_story(problem, solve(problem).moves))
    routes = [group for group in scene.items if group.part == "route"]
    assert routes and all(group.last - group.first <= 3 for group in routes)
    assert sum(any(pose[2] for pose in track) for track in scene.tracks) == 15


def test_to_turn_is_not_to_wait():
    rules = ROOT / "examples" / "agents" / "turning.rules"
    problem = loads("map\nsize 1, 2\nrobot at = (0, 0), home = (0, 1)\n", domain=rules)
    events = events_of(plan_story(problem, ["robot1R", "robot1_", "robot1F"]))
    assert [event.when for event in events if "waits" in event.text] == ["2"]
