"""An edit on the board or in the text changes what was meant, and nothing else."""

import pytest
from helpers.browser_support import colour_of, in_both_browsers, point_in
from helpers.command_line import LEVELS
from helpers.render_worlds import YARD, styled
from helpers.studio_support import FOREST

pytestmark = pytest.mark.slow


@in_both_browsers
def test_paint_drag_undo_and_save(studio):
    page = studio.open(FOREST, answer="Optimal: 3 moves")
    studio.pick("wall")
    studio.drag((0, 2), (1, 2))
    studio.says("No plan exists")
    studio.has_text("S.|T\n..|.\n")
    page.keyboard.press("Control+z")  # The whole stroke.
    studio.says("Optimal: 3 moves")
    studio.pick("Drag")
    studio.drag((0, 0), (1, 3))
    studio.says("Optimal: 1 move,")
    assert studio.file.read_text() == FOREST
    assert studio.save() == "...T\n...S\n"


def test_neither_a_drag_nor_the_brush_of_a_place_erases_a_wall_that_it_passes(studio):
    studio.open("S||..\n....T\n")
    studio.drag((0, 0), (0, 1))
    studio.shows("#notice", "Not changed")
    studio.drag((0, 0), (0, 1), (1, 1))
    studio.says("3 moves")
    studio.pick("agent")
    studio.drag((0, 0), (0, 1), (0, 2), (0, 3))
    studio.says("2 moves")
    studio.has_text(".||S.\n....T\n")


def test_a_level_with_a_mistake_never_shows_or_paints_another(studio):
    page = studio.open(LEVELS, "--level", 2)
    studio.pick("box")
    studio.click(1, 2)
    studio.says("differ in number")
    page.select_option("#level", "3")
    studio.says("No plan exists")
    page.select_option("#level", "2")
    studio.says("differ in number")
    studio.pick("floor")
    studio.click(1, 3)
    studio.says("Optimal: 2 moves")
    studio.has_text(LEVELS.replace("#@ $.#", "#@$ .#"))

    page.fill("#text", LEVELS.replace("#@ $.#", "#@@$.#"))  # No board can be drawn of this one.
    studio.says("a second `start`")
    studio.click(1, 3)
    studio.shows("#notice", "Not changed")
    page.select_option("#level", "3")
    studio.says("No plan exists")
    page.select_option("#level", "2")
    studio.says("a second `start`")
    assert page.locator("#picture svg, #palette button").count() == 0


def test_a_half_finished_level_is_finished_on_the_board(studio):
    studio.open("#####\n# $ #\n#####\n", answer="gives no `start`")
    studio.pick("agent")
    studio.click(1, 1)
    studio.says("differ in number")
    studio.pick("target")
    studio.click(1, 3)
    studio.says("Optimal: 1 move")


def test_a_mistake_in_the_rules_or_in_the_map_line_shows_at_its_line(studio, tmp_path):
    (tmp_path / "yard.rules").write_text(YARD)
    grid = "\ngrid\n    S#X\n    ...\n"
    page = studio.open(f"map yard.rules{grid}", answer="4 moves")
    page.fill("#text", YARD.replace("not here.fence", "not here.fense"))
    studio.says("yard.rules, line 15")
    assert colour_of(page, 0, 1, 0.1) != colour_of(page, 1, 1, 0.1)  # The board stays.
    studio.press("#mistake", "did you mean `fence`")
    band, sheet = page.locator("#faulty").bounding_box(), page.locator("#text").bounding_box()
    assert band["y"] - sheet["y"] + page.evaluate("$('text').scrollTop") == pytest.approx(6 + 14 * 20)
    page.keyboard.type("mud")  # Over the word, which is selected.
    studio.says("Optimal: 2 moves")
    studio.text().fill(f"map forest{grid}")
    studio.save()
    studio.says("does not name the rules that are open")
    assert page.inner_text("#headline") == "A mistake in map.txt, line 1"
    assert (tmp_path / "yard.rules").read_text() == YARD.replace("not here.fence", "not here.mud")


def test_a_new_file_gets_rows_columns_and_things_on_the_board(studio):
    studio.run("--domain", "fellowship")
    studio.page.goto(studio.address)
    studio.says("Optimal: 4 moves")
    steps = [
        ("Add column", (3, 2), "5 moves"),
        ("orc", (3, 4), "7 moves"),
        ("Remove row", (0, 0), "6 by 8"),
        ("Add row", (5, 0), "7 by 8"),
        ("Remove column", (0, 2), "6 moves"),
        ("member", (2, 0), "8 moves"),
        ("Remove", (2, 3), "6 moves"),
    ]
    for tool, cell, outcome in steps:
        studio.pick(tool)
        studio.click(*cell)
        studio.shows("#caption, #verdict[aria-busy=false]", outcome)
    assert not studio.file.exists()
    assert studio.save().splitlines() == [
        "map fellowship",
        "size 7, 7",
        "start = (2, 1)",
        "gondor = (2, 5)",
        "member at = (2, 0), home = (2, 2)",
    ]


def test_a_dragged_piece_follows_the_pointer_in_both_modes(studio):
    page = studio.open("..B.\nAAB.\n....\n....\n", "--domain", "rushhour")
    for mode, verdict in (("edit", "Optimal"), ("play", "optimal path")):
        studio.press(f"#mode-{mode}")
        studio.says(verdict)
        studio.hold((0, 2), (1.75, 2))
        box = page.locator(".carried").bounding_box()
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        assert middle == pytest.approx(point_in(page, 2.25, 2), abs=4)
        page.mouse.move(*point_in(page, 0, 2))
        page.mouse.up()


def test_a_slow_search_shows_progress_and_does_not_hold_up_the_next_edit(studio, tmp_path):
    (tmp_path / "slow.py").write_text("import time\ndef h(state):\n    time.sleep(50)\n")
    studio.open(FOREST, "--heuristic", f"{tmp_path / 'slow.py'}:h")
    studio.press("#mode-watch")
    studio.shows("#verdict[data-mood=busy] #detail", " s")
    studio.press("#mode-edit")
    studio.text().fill("S.T\n")
    studio.says("Optimal: 2 moves")


def test_users_text_stays_text_and_nothing_is_fetched_from_elsewhere(studio):
    name = "</svg><i>$title & co</i><!--"
    rules = styled(f'fence: name "{name}"').replace("the fence is in the way", name)
    page = studio.open(f'{rules}\nmap\ntitle "{name}"\ngrid\n    S#X\n    ...\n')
    assert name in page.inner_text("#palette") and name in page.inner_text("#legend")
    studio.press("#mode-play")
    page.keyboard.press("ArrowRight")
    studio.shows("#note", f"R is refused: {name}")
    assert (page.inner_text("h1"), page.locator("i").count()) == (f"yard: {name}", 0)
    fetched = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
    assert fetched == [f"{page.url}studio.js"]
