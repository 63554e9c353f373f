"""The modes Play and Search."""

import pytest
from helpers.browser_support import PHONES, assert_laid_out, colour_of, in_both_browsers, point_in
from helpers.command_line import LEVELS

from planner.render.style import colours

pytestmark = pytest.mark.slow


@in_both_browsers
def test_playing_with_keys_after_a_choice_from_a_menu(studio):
    page = studio.open(f"{LEVELS}\n; open\n######\n#@$. #\n#    #\n######\n")
    studio.press("#mode-play")
    studio.shows(
        "#goal", "Push every box onto a target in the fewest moves. all c: cell where c.target: c.box"
    )
    page.focus("#level")
    page.select_option("#level", "4")
    studio.shows("#caption", "4 by 6")
    page.keyboard.press("ArrowUp")
    studio.shows("#note", "a wall is in the way")
    for way in ("Down", "Right", "Right", "Up", "Left"):  # Faster than they are answered.
        page.keyboard.press(f"Arrow{way}")
    studio.says("Dead end")
    page.keyboard.press("?")
    studio.shows("#ending", "No move helps. Undo")
    page.keyboard.press("Backspace")
    studio.says("8 more than optimal")
    page.keyboard.press("?")
    studio.shows("#ending", "Hint: d")
    studio.press("#restart")
    studio.shows("#position", "Move 0")
    studio.press("#moves button", "R")
    studio.says("Solved optimally")
    page.keyboard.press("ArrowDown")
    studio.shows("#note", "The game is over")
    assert (page.inner_text("#position"), page.inner_text("#ending")) == ("Move 1", "Goal reached.")


def test_playing_with_agents_that_move_at_once(studio):
    page = studio.open("aA..\nb..B\n", "--domain", "mapf")
    studio.press("#mode-play")
    studio.shows("#position", "Time step 1: agent a to move")
    for key in ("ArrowRight", "ArrowRight", "=", "ArrowRight"):
        page.keyboard.press(key)
    studio.shows("#position", "Time step 3: agent b to move")
    studio.press("#moves button", "bR")
    studio.says("Solved optimally")


def test_playing_with_pieces_and_tapping_the_tip_of_a_hint(studio):
    page = studio.open("..B..\nAAB..\n.....\n.....\n", "--domain", "rushhour", answer="2 moves")
    studio.press("#mode-play")
    studio.says("On an optimal path")
    studio.drag((1, 0), (1, 1))
    studio.shows("#note", "AR1 is refused")
    studio.click(0, 2)
    studio.shows("#picture .landing")
    assert page.locator("#picture .landing").count() == 2
    studio.click(3, 2)
    studio.shows("#summary", "BD2")
    studio.press("#hint")
    studio.shows("#ending", "Hint: AR3")
    arrow = page.locator("#picture path.hinted").bounding_box()
    page.mouse.click(arrow["x"] + arrow["width"] - 10, arrow["y"] + arrow["height"] / 2)
    studio.says("Solved optimally")


def test_watching_a_search(studio):
    page = studio.open("S.|T\n....\n")
    studio.press("#mode-watch")
    studio.shows("#position", "Step 0 of")
    page.keyboard.press("ArrowRight")
    assert page.locator("#frontier tr").all_inner_texts() == ["(0, 1) by R\t1\t2\t3", "(1, 0) by D\t1\t4\t5"]
    page.fill("#heuristic", "10 * distance(here, treasure)")
    page.keyboard.press("Enter")
    studio.shows("#frontier tr", "(0, 0) start03030")
    page.fill("#heuristic", "distance(here, tresure)")
    page.keyboard.press("Enter")
    studio.says("tresure")
    page.focus("#algorithm")
    page.select_option("#algorithm", "bfs")
    studio.shows("#legend", "moves so far")
    page.focus("#speed")  # As if its menu had been closed with no new choice.
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#position").startswith("Step 1 ") and page.input_value("#speed") == "4"
    studio.press("#last")
    studio.shows("#ending", "5 moves")


def test_on_a_phone(studio):
    page = studio.open(LEVELS)
    for size in PHONES:
        page.set_viewport_size(size)
        studio.press("#mode-edit")
        studio.says("Optimal")
        assert_laid_out(page, "#mode-watch", "#save", "#level", "#detail", "#palette button:first-child")
        studio.press("#mode-play")
        studio.says("On an optimal path")
        page.touchscreen.tap(*point_in(page, 0, 1))
        studio.shows("#note", "wall")
        assert_laid_out(page, "#headline", "#note", "#hint", "#undo", "#moves button:first-child")
        page.touchscreen.tap(*point_in(page, 1, 2))
        studio.says("Solved optimally")
        assert colour_of(page, 1, 2) == colours.AGENT
        studio.press("#undo")
        studio.says("On an optimal path")
        studio.press("#mode-watch")
        studio.shows("#position", "Step 0")
        studio.press("#last")
        assert_laid_out(page, "#headline", "#heuristic", "#next", "#ending")
