"""What cells and pieces look like, with hints and without."""

import pytest
from helpers.render_worlds import NAMES, QUEST_PLAN, YARD, example, styled, world
from helpers.support import ROOT

from planner import InputError, solve
from planner.render.story import plan_story
from planner.render.style import colours
from planner.render.style.kinds import CellKinds
from planner.render.style.markers import Markers
from planner.render.style.outlines import SHAPES
from planner.render.style.terrain import Terrain

GRID = "S#~c\n...X\n"


def tiles(problem, state=None):
    terrain = Terrain(problem)
    return [terrain[code] for code in terrain.kinds.of_map(state or problem.initial)]


def test_without_hints_walls_are_dark_terrain_is_pale_and_loose_things_are_shapes(tmp_path):
    floor, fence, mud, coin, *_ = tiles(world(tmp_path, YARD, GRID))
    assert fence.solid and colours.is_dark(fence.fill)
    assert not mud.solid and not colours.is_dark(mud.fill) and mud.fill != floor.fill
    assert coin.fill == floor.fill and [token.name for token in coin.tokens] == ["coin"]
    assert [tile.symbol for tile in (fence, mud, coin)] == ["#", "~", "c"]


def test_what_blocks_is_found_from_the_rules_and_not_from_names(tmp_path):
    swapped = YARD.replace("require not here.fence", "require not here.mud")
    _, fence, mud, *_ = tiles(world(tmp_path, swapped, GRID))
    assert mud.solid and not fence.solid


def test_a_pad_that_throws_the_agent_over_a_wall_does_not_make_the_wall_look_open():
    solid = {look.name for tile in tiles(example("teleports")) if tile.solid for look in tile.looks}
    assert "wall" in solid and "pad" not in solid


def test_values_named_after_colours_get_them():
    tokens = {token.name: token for tile in tiles(example("keys")) for token in tile.tokens}
    assert tokens["red key"].colour == tokens["red door"].colour == colours.NAMED["red"]
    assert tokens["red key"].shape != tokens["red door"].shape


def test_a_key_matches_its_door_whatever_their_value_is_called(tmp_path):
    rules = (
        (ROOT / "docs/examples/keys.rules").read_text().replace("red | green | blue", "iron | bone | wood")
    )
    tokens = {t.name: t.colour for tile in tiles(world(tmp_path, rules, ">abAB.X\n")) for t in tile.tokens}
    assert tokens["iron key"] == tokens["iron door"] != tokens["bone key"] == tokens["bone door"]


def test_hints_set_colour_shade_shape_symbol_and_name(tmp_path):
    rules = styled(
        'background: colour "white"',
        'fence: colour "navy", symbol "||"',
        '"~": shade "#000000", name "bog"',
        'coin: colour "#ffcc00", shape "hexagon"',
        '"X": colour "red", shape "flag", name "gate"',
    )
    problem = world(tmp_path, rules, GRID)
    floor, fence, mud, coin, *_ = tiles(problem)
    assert (floor.fill, fence.fill, fence.symbol) == ("#ffffff", "#000080", "||")
    assert (mud.fill, [look.name for look in mud.looks]) == ("#cccccc", ["bog"])
    assert [(token.colour, token.shape) for token in coin.tokens] == [("#ffcc00", "hexagon")]
    assert ("gate", "#ff0000", "flag") in [p.look[:3] for p in Markers(problem).standing(problem.initial)]


@pytest.mark.parametrize(
    ("line", "message", "advice"),
    [
        ('fence: colour "gren"', 'no colour called "gren"', "did you mean `green`?"),
        ('mud: shade "#12"', 'no colour called "#12"', "#rrggbb"),
        ('coin: shape "triangel"', 'no shape called "triangel"', "did you mean `triangle`?"),
        ('agent: shape "zzz"', 'no shape called "zzz"', "`circle`"),
        ('exit: symbol "exit"', "1 to 3 characters", "name"),
        ('path: symbol ""', "1 to 3 characters", "name"),
    ],
)
def test_a_bad_hint_is_an_error_at_its_line_even_if_the_map_has_no_use_for_it(
    tmp_path, line, message, advice
):
    rules = styled(line)
    with pytest.raises(InputError, match=message) as caught:
        Terrain(world(tmp_path, rules, "SX\n"))
    assert caught.value.line == rules.count("\n")
    assert advice in caught.value.diagnostic.hint


def test_a_hint_may_read_positions_and_variables(tmp_path):
    problem = world(tmp_path, styled('distance(this, here) == 1: colour "#010203"'), "S..\n..X\n")
    lit = [
        [cell for cell, tile in enumerate(tiles(problem, frame.state)) if tile.fill == "#010203"]
        for frame in plan_story(problem, ["R"]).frames
    ]
    assert lit == [[1, 3], [0, 2, 4]]


@pytest.mark.parametrize("name", NAMES)
def test_following_changes_gives_the_same_cells_as_starting_afresh(name):
    problem = example(name)
    following = CellKinds(problem)
    for frame in plan_story(problem, solve(problem).moves).frames[::3]:
        fresh = CellKinds(problem)
        expected = [fresh.all[ord(code)] for code in fresh.of_map(frame.state)]
        assert [following.all[ord(code)] for code in following.of_map(frame.state)] == expected


def test_numbers_are_written_only_where_they_tell_something():
    assert not any(tile.label for tile in tiles(example("forest")))
    assert [tile.label for tile in tiles(example("cart"))][7:10] == ["2", "9", "9"]


def test_a_thing_is_carried_and_then_fills_its_second_cell():
    problem = example("fellowship")
    markers, frames = Markers(problem), plan_story(problem, QUEST_PLAN).frames

    def first_member(step):
        state = frames[step].state
        origin, home = (piece.look for piece in markers.standing(state) if piece.look.number == 1)
        return origin.faded, [look.number for look in markers.carried(state)], home.hollow

    assert [first_member(step) for step in (6, 7, 19)] == [
        (False, [], True),
        (True, [1], True),
        (True, [], False),
    ]


def test_the_manual_lists_every_shape():
    manual = (ROOT / "docs" / "pictures.md").read_text(encoding="utf-8")
    assert [shape for shape in SHAPES if f"`{shape}`" not in manual] == []
