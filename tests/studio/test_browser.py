"""The studio's page, in Chromium."""

import re
from contextlib import ExitStack

import pytest
from helpers.browser_support import PHONES, assert_laid_out, colour_of, is_in_view, point_in
from helpers.command_line import ENDLESS, LEVELS
from helpers.render_worlds import YARD, styled
from helpers.studio_support import FOREST, running
from playwright.sync_api import expect

from planner.render.style import colours

pytestmark = pytest.mark.slow


@pytest.fixture
def studio(tab, tmp_path):
    """Opens the studio on some text, and waits for its first answer."""

    def leave(dialog):
        dialog.accept()

    def start(text, *arguments, answer="Optimal"):
        (tmp_path / "map.txt").write_text(text, encoding="utf-8")
        address, _ = stack.enter_context(running(tmp_path / "map.txt", *arguments))
        stack.callback(tab.goto, "about:blank")
        tab.goto(address)
        says(tab, answer)
        return tab

    tab.on("dialog", leave)
    with ExitStack() as stack:
        yield start
    tab.remove_listener("dialog", leave)


def says(page, headline):
    expect(page.locator("#verdict[aria-busy=false], #verdict[data-mood=busy]")).to_contain_text(headline)


def drag(page, source, target):
    page.mouse.move(*point_in(page, *source))
    page.mouse.down()
    page.mouse.move(*point_in(page, *target), steps=2)
    page.mouse.up()


def text_of(page, name="map.txt"):
    page.click(f"#tabs button:has-text('{name}')")
    return page.locator("#text")


def test_paint_drag_undo_and_save(studio, tmp_path):
    page = studio(FOREST, answer="Optimal: 3 moves")
    page.click("#palette button:has-text('wall')")
    page.mouse.click(*point_in(page, 0, 1))
    says(page, "Optimal: 5 moves")
    drag(page, (0, 2), (1, 2))
    says(page, "No plan exists")
    expect(text_of(page)).to_have_value("S||T\n..|.\n")
    page.keyboard.press("Control+z")  # The whole stroke.
    says(page, "Optimal: 5 moves")
    page.click("#palette button:has-text('Drag')")
    drag(page, (0, 0), (1, 3))
    says(page, "Optimal: 1 move,")
    assert (tmp_path / "map.txt").read_text() == FOREST
    page.click("#save")
    expect(page.locator("#save")).to_be_disabled()
    assert (tmp_path / "map.txt").read_text() == ".|.T\n...S\n"


def test_a_mistake_shows_at_its_line_while_the_board_stays(studio, tmp_path):
    (tmp_path / "yard.rules").write_text(YARD)
    page = studio("map yard.rules\ngrid\n    S#X\n    ...\n", answer="4 moves")
    page.fill("#text", YARD.replace("not here.fence", "not here.fense"))
    says(page, "yard.rules, line 15")
    assert "did you mean `fence`" in page.inner_text("#mistake")
    assert colour_of(page, 0, 1, 0.1) != colour_of(page, 1, 1, 0.1)
    page.click("#mistake")
    band, sheet = page.locator("#faulty").bounding_box(), page.locator("#text").bounding_box()
    assert band["y"] - sheet["y"] + page.locator("#text").evaluate("text => text.scrollTop") == 6 + 14 * 20
    page.keyboard.type("mud")  # Over the word, which is selected.
    says(page, "Optimal: 2 moves")
    page.keyboard.press("Control+s")
    expect(page.locator("#save")).to_be_disabled()
    assert (tmp_path / "yard.rules").read_text() == YARD.replace("not here.fence", "not here.mud")


def test_a_change_on_disk_shows_up_and_is_never_lost_unasked(studio, tmp_path):
    page, file = studio(FOREST), tmp_path / "map.txt"
    file.write_text("S.T\n")
    says(page, "2 moves")
    text_of(page).fill("S....T\n")
    says(page, "5 moves")
    file.write_text("ST\n")
    page.click("#notice button:has-text('Keep mine')")
    page.click("#save")
    expect(page.locator("#notice")).to_contain_text("Overwrite it")
    assert file.read_text() == "ST\n"
    page.click("#notice button:has-text('Overwrite it')")
    expect(page.locator("#save")).to_be_disabled()
    assert file.read_text() == "S....T\n"

    rules = text_of(page, "forest.rules")
    rules.fill(rules.input_value().replace("cost here.toll", "cost 2"))
    says(page, "5 moves, cost 10")
    page.click("#save")
    with page.expect_download() as download:
        page.click("#notice button:has-text('Download')")
    assert "cost 2" in download.value.path().read_text()


def test_a_long_search_shows_progress_and_the_next_edit_cancels_it(studio):
    page = studio(ENDLESS.replace("size 8, 8", "size 30, 30"), answer="Searching")
    expect(page.locator("#detail")).to_contain_text(re.compile(r"\d s"))
    page.fill("#text", ENDLESS.replace("size 8, 8", "size 1, 2"))
    says(page, "Optimal: 2 moves")


def test_playing_with_keys(studio):
    page = studio("######\n#@$. #\n#    #\n######\n")
    page.click("#mode-play")
    says(page, "On an optimal path")
    page.keyboard.press("ArrowUp")
    expect(page.locator("#note")).to_contain_text("a wall is in the way")
    for way in ("Down", "Right", "Right", "Up", "Left"):  # Faster than they are answered.
        page.keyboard.press(f"Arrow{way}")
    says(page, "Dead end")
    page.keyboard.press("Backspace")
    says(page, "8 more than optimal")
    page.keyboard.press("?")
    expect(page.locator("#ending")).to_have_text("Hint: d")
    page.click("#restart")
    page.click("#moves button:text-is('R')")
    says(page, "Solved optimally")
    assert page.inner_text("#ending") == "Goal reached."


def test_playing_with_pieces_and_no_agent(studio):
    page = studio("..B.\nAAB.\n....\n....\n", "--domain", "rushhour", answer="2 moves")
    page.click("#mode-play")
    says(page, "On an optimal path")
    drag(page, (1, 0), (1, 1))
    expect(page.locator("#note")).to_contain_text("AR1 is refused")
    page.mouse.click(*point_in(page, 0, 2))
    expect(page.locator("#picture .landing")).to_have_count(2)
    page.mouse.click(*point_in(page, 3, 2))
    expect(page.locator("#summary")).to_contain_text("BD2")
    drag(page, (1, 1), (1, 3))
    says(page, "Solved optimally")


def test_watching_a_search(studio):
    page = studio("S.|T\n....\n")
    page.click("#mode-watch")
    expect(page.locator("#position")).to_contain_text("Step 0 of")
    page.keyboard.press("ArrowRight")
    assert page.locator("#frontier tr").all_inner_texts() == ["(0, 1) by R\t1\t2\t3", "(1, 0) by D\t1\t4\t5"]
    page.fill("#heuristic", "10 * distance(here, treasure)")
    page.keyboard.press("Enter")
    expect(page.locator("#frontier tr")).to_have_text(["(0, 0) start03030"])
    page.fill("#heuristic", "distance(here, tresure)")
    page.keyboard.press("Enter")
    says(page, "tresure")
    page.select_option("#algorithm", "bfs")
    says(page, "states expanded")
    page.click("#last")
    expect(page.locator("#ending")).to_contain_text("5 moves")


def test_on_a_phone(studio):
    page = studio(LEVELS)
    for size in PHONES:
        page.set_viewport_size(size)
        page.tap("#mode-edit")
        says(page, "Optimal")
        assert_laid_out(page, "#mode-watch", "#save", "#level", "#headline", "#palette button:first-child")
        page.tap("#mode-play")
        says(page, "On an optimal path")
        page.touchscreen.tap(*point_in(page, 0, 1))
        expect(page.locator("#note")).to_contain_text("wall")
        assert_laid_out(page, "#note", "#hint", "#undo", "#moves button:first-child")
        page.touchscreen.tap(*point_in(page, 1, 2))
        says(page, "Solved optimally")
        assert colour_of(page, 1, 2) == colours.AGENT
        page.tap("#undo")
        says(page, "On an optimal path")
        page.tap("#mode-watch")
        expect(page.locator("#position")).to_contain_text("Step 0")
        assert_laid_out(page, "#heuristic", "#next", "#position")
    page.tap("#mode-play")
    page.select_option("#level", "Level 3")
    says(page, "Dead end")


def test_users_text_stays_text_and_nothing_is_fetched_from_elsewhere(studio):
    name = "</svg><i>$title & co</i><!--"
    rules = styled(f'fence: name "{name}"').replace("the fence is in the way", name)
    page, requests = studio(f'{rules}\nmap\ntitle "{name}"\ngrid\n    S#X\n    ...\n'), []
    page.on("request", lambda request: requests.append(request.url))
    page.reload()
    says(page, "Optimal")
    assert name in page.inner_text("#palette") and name in page.inner_text("#legend")
    page.click("#mode-play")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#note")).to_have_text(f"R is refused: {name}")
    assert (page.inner_text("h1"), page.locator("i").count()) == (f"yard: {name}", 0)
    assert requests == [page.url, f"{page.url}studio.js"] and is_in_view(page, "#note")
