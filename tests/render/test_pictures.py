"""SVG, PNG and GIF."""

import io
import random
import tracemalloc
from copy import copy
from xml.etree import ElementTree

import pytest
from helpers.render_worlds import NAMES, QUEST_PLAN, YARD, example, styled, texts, world
from PIL import Image, ImageChops

from planner import Problem, loads, solve
from planner.render.compose import bare, compose, shown_steps
from planner.render.formats import WRITERS
from planner.render.notebook import notebook_svg
from planner.render.raster import tile_image, to_image
from planner.render.scene import TextLabel, Tiles, text_width
from planner.render.story import plan_story, search_story
from planner.render.style import colours
from planner.render.style.outlines import SHAPES
from planner.search import trace


def opened(story, suffix):
    return Image.open(io.BytesIO(WRITERS[suffix](story)))


def colour_at(image, problem, row, column, inset=0.15):
    size = image.width / problem.columns
    return "#" + bytes(image.getpixel((int((column + inset) * size), int((row + inset) * size)))).hex()


@pytest.mark.parametrize("hints", [True, False])
@pytest.mark.parametrize("name", NAMES)
def test_every_world_is_drawn_with_its_text_inside_the_picture(name, hints):
    problem = example(name)
    moves = solve(problem).moves
    if not hints:
        plain = copy(problem.map)
        plain.domain = copy(plain.domain)
        plain.domain.style = ()
        problem = Problem(plain)
    story = plan_story(problem, moves)
    scene = compose(story)
    assert {story.title, story.caption, "route"} <= set(texts(WRITERS[".svg"](story)))
    assert to_image(scene).size == (scene.width, scene.height)
    for label in (
        shape for shape in scene.shapes() if isinstance(shape, TextLabel) and shape.anchor == "start"
    ):
        assert label.at[0] + text_width(label.text, label.size) <= scene.width and label.at[1] < scene.height


def test_cells_and_the_route_have_their_colours(tmp_path):
    rules = styled('fence: colour "#102030"', 'background: colour "#fafafa"', 'path: colour "#00ff00"')
    problem = world(tmp_path, rules, "S....X\n.#....\n")
    image = to_image(bare(plan_story(problem, "RRRRR")))
    assert [colour_at(image, problem, 1, column) for column in (1, 2)] == ["#102030", "#fafafa"]
    assert [colour_at(image, problem, row, 2, 0.5) for row in (0, 1)] == ["#00ff00", "#fafafa"]


def test_each_shape_is_drawn_differently(tmp_path):
    problems = (world(tmp_path, styled(f'mud: colour "teal", shape "{shape}"'), "S~X\n") for shape in SHAPES)
    assert len({to_image(bare(plan_story(problem, None))).tobytes() for problem in problems}) == len(SHAPES)


def test_explored_cells_are_shaded_and_ucs_shades_more_than_astar():
    problem = loads("." * 9 + "\n....S...T\n" + "." * 9 + "\n", domain="forest")
    unshaded, shaded = to_image(bare(plan_story(problem, None))), {}
    for search in ("astar", "ucs"):
        result, cells = trace(problem, search=search)
        image = to_image(bare(search_story(problem, result, search, cells)))
        places = [divmod(cell, 9) for cell in range(27) if cell not in (13, 17)]  # Pieces cover those.
        shaded[search] = {
            at
            for at in places
            if colour_at(image, problem, *at, 0.28) != colour_at(unshaded, problem, *at, 0.28)
        }
        assert shaded[search] == {divmod(cell, 9) for cell in cells} - {(1, 4), (1, 8)}
    assert shaded["astar"] < shaded["ucs"]


def test_a_gif_has_a_frame_for_each_move_and_what_is_taken_disappears(tmp_path):
    problem = world(tmp_path, styled('coin: colour "#ff0000", shape "square"'), "S.c.X\n")
    gif, red = opened(plan_story(problem, "RRRR"), ".gif"), []
    for frame in range(gif.n_frames):
        gif.seek(frame)
        red.append(sum(n for n, (r, g, b) in gif.convert("RGB").getcolors() if r > 240 and g + b < 30))
        assert gif.convert("RGB").getpixel((0, 0)) == colours.channels(colours.PAPER)
    assert [count > 800 for count in red] == [True, True, False, False, False]


@pytest.mark.parametrize("steps", [0, 1, 150, 151, 10_000])
def test_a_long_gif_skips_steps_but_never_its_ends(steps):
    shown = shown_steps(steps)
    assert (shown[0], shown[-1]) == (0, steps) and len(set(shown)) == len(shown) <= 151


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.slow
def test_the_same_story_gives_the_same_bytes_and_an_empty_plan_can_be_drawn(suffix):
    first, second = (WRITERS[suffix](plan_story(example("fellowship"), QUEST_PLAN[:8])) for _ in range(2))
    assert first == second != WRITERS[suffix](plan_story(example("fellowship"), []))


@pytest.mark.slow
def test_a_huge_map_gives_a_small_picture_without_an_object_for_each_cell():
    cells = random.Random(1).choices(".@", (9, 1), k=1024 * 1023)
    rows = ["." * 1024, *("".join(cells[n : n + 1024]) for n in range(0, len(cells), 1024))]
    text = "type octile\nheight 1024\nwidth 1024\nmap\n" + "\n".join(rows)
    story = plan_story(loads(text, start=(0, 0), goal=(0, 1023)), ["E"] * 1023)
    svg = WRITERS[".svg"](story)
    assert len(svg) < 600_000 and all(1024 < side < 1300 for side in opened(story, ".png").size)
    story = story._replace(problem=Problem(story.problem.map), frames=story.frames[:1])
    tracemalloc.start()
    compose(story)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 24 * 1024 * 1024  # Even one small object a cell would take more.


def test_more_kinds_than_a_palette_holds_keep_their_colours():
    palette = {chr(n): f"#{n:06x}" for n in range(1, 400)}
    wide, narrow = (tile_image(Tiles((0, 0), 1, 2, codes, palette), 1) for codes in ("\1" + chr(399), "\1\0"))
    assert wide.getpixel((1, 0)) == (0, 1, 143, 255) and narrow.getpixel((1, 0))[3] == 0
    assert not ImageChops.difference(wide.crop((0, 0, 1, 1)), narrow.crop((0, 0, 1, 1))).getbbox(
        alpha_only=False
    )


def test_names_from_a_users_files_stay_text(tmp_path):
    problem = world(
        tmp_path, styled('fence: name "<b>R&D</b>", symbol "<&>"', 'mud: name "a\x01b"'), "S#~\n..X\n"
    )
    problem.map.title = "</title><g>"
    svg = notebook_svg(problem)
    assert {"<b>R&D</b>", "<&>", "a b", "yard: </title><g>"} <= set(texts(svg))
    assert not [node for node in ElementTree.fromstring(svg).iter() if node.tag.endswith("}b")]


def test_problems_and_results_draw_themselves(tmp_path):
    problem = example("fellowship")
    assert "8 by 8" in texts(problem._repr_svg_())
    assert "member 2 delivered" in texts(solve(problem)._repr_svg_())
    later = problem.interpreter.replay(QUEST_PLAN[:30]).state
    assert any(text.startswith("4 moves") for text in texts(solve(problem, start=later)._repr_svg_()))
    walled = world(tmp_path, YARD, "S#X\n")
    assert "no plan exists" in texts(notebook_svg(walled, result=solve(walled)))
