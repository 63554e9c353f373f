"""What a world looks like with no `style` block."""

import math

import pytest
from helpers.worlds import World, native

from planner import solve
from planner.render.compose import compose
from planner.render.raster import to_image
from planner.render.scene import Polyline
from planner.render.story import plan_story, search_story
from planner.render.style import colours
from planner.render.style.terrain import Terrain

WALK = (
    'legend\n    "S" start\naction step(d: direction)\n    move d\n    {}\ngoal here.column == columns - 1\n'
)


def fills(field, meanings, statement, row):
    rules = f"domain field\ncell kind: {field}\nlegend\n    {meanings}\n{WALK.format(statement)}"
    problem = World(rules, native([row])).problem()
    terrain = Terrain.of(problem)
    return [terrain[code].fill for code in terrain.kinds.of_map(problem.initial)[1:]]


def test_numbers_that_are_only_matched_get_colours_and_amounts_a_gradient():
    def hues(statement):
        found = map(colours.channels, fills("1..4", '"1".."4" kind = digit', statement, "S1234"))
        return {channels.index(max(channels)) for channels in found}

    assert len(hues("require here.kind != start.kind")) == 3
    assert len(hues("cost here.kind")) == len(hues("require here.kind < 4")) == 1


def test_no_two_values_of_a_long_enumeration_share_a_colour():
    letters = "abcdefghijkl"
    assert (
        len(set(fills(" | ".join(letters.upper()), '"a".."l" kind = letter', "cost 1", f"S{letters}"))) == 12
    )


def test_a_hexagonal_board_is_drawn_as_regular_hexagons():
    rules = 'domain hive\ndirections 6\ncell wall: bool\nlegend\n    "."\n    "#" wall\n'
    problem = World(rules + WALK.format("require not here.wall"), native(["S # .", " . ."])).problem()
    story = search_story(problem, solve(problem), "astar")
    scene = compose(plan_story(problem, None, problem.initial))
    grid, image = scene.grid, to_image(scene)
    wall = problem.cell_at(0, 2)
    around = (cell for d in range(6) if (cell := problem.neighbour(wall, d)) >= 0)
    assert [math.dist(grid.centre(wall), grid.centre(cell)) for cell in around] == pytest.approx(
        [grid.size] * 4
    )
    x, y = grid.centre(wall)
    tip, corner = (x, y - 0.52 * grid.size), (x + 0.45 * grid.size, y - 0.45 * grid.size)
    assert [sum(image.getpixel(point)[:3]) < 400 for point in (tip, corner)] == [True, False]
    lines = [
        s
        for item in compose(story).items
        if item.part == "route"
        for s in item.shapes
        if isinstance(s, Polyline)
    ]
    assert lines[-1].points[-1] == pytest.approx(grid.centre(problem.cell_at(0, 4)))


def test_the_trail_of_a_white_piece_shows():
    rules = """\
domain pawns
token pawn(side: white | black)
legend
    "."
    "w" pawn side = white
action go(p: pawn, d: direction) as (p, d)
    move p d
goal all p: pawn: p.at.column == 3
"""
    problem = World(rules, native(["w...", "...."])).problem()
    scene = compose(search_story(problem, solve(problem), "astar"))
    lines = [shape for item in scene.items if item.part == "route" for shape in item.shapes]
    inks = {line.colour for line in lines if isinstance(line, Polyline)} - {colours.PAPER}
    assert inks and all(colours.brightness(ink) < 200 for ink in inks)
