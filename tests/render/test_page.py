"""The replay page, in headless Chromium."""

import pytest
from helpers.browser_support import PHONES, assert_laid_out, colour_of, is_in_view, point_in
from helpers.command_line import run
from helpers.render_worlds import QUEST_PLAN, YARD, example, styled, world

from planner import loads
from planner.play.game import Game
from planner.play.record import record_of
from planner.render.compose import compose
from planner.render.page.replay import to_html
from planner.render.story import game_story, plan_story
from planner.render.style import colours
from planner.render.svg import to_svg

pytestmark = pytest.mark.slow


@pytest.fixture
def visit(tab, tmp_path):
    def open_page(story):
        (tmp_path / "replay.html").write_text(to_html(story), encoding="utf-8")
        tab.goto((tmp_path / "replay.html").as_uri())
        return tab

    return open_page


@pytest.fixture(scope="module")
def quest(tmp_path_factory):
    path = tmp_path_factory.mktemp("quest") / "replay.html"
    path.write_text(to_html(plan_story(example("fellowship"), QUEST_PLAN)), encoding="utf-8")
    return path


@pytest.fixture
def page(tab, quest):
    tab.goto(quest.as_uri())
    return tab


@pytest.fixture
def tick(page):
    """Stops the page's clock, and gives a function that fires each of its timers once."""
    page.evaluate(
        """() => {
            window.timers = [];
            setInterval = (f) => timers.push(f);
            clearInterval = (n) => delete timers[n - 1];
        }"""
    )
    return lambda: page.evaluate("timers.forEach((f) => f())")


def step(page):
    return int(page.inner_text("#position").split()[1])


def variables(page):
    names, values = (page.locator(f"#variables {tag}").all_text_contents() for tag in ("dt", "dd"))
    return dict(zip(names, values, strict=True))


def played(problem, turns, replanned=()):
    game = Game(problem)
    for turn in turns:
        game.play(*turn)
    return game_story(problem, record_of(game, replanned))


def test_the_page_asks_for_nothing_else(page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.reload()
    assert [url.rsplit("/", 1)[-1] for url in requests if not url.startswith("data:")] == ["replay.html"]


def test_buttons_step_and_the_agent_and_the_variables_follow(page):
    assert (step(page), colour_of(page, 0, 0)) == (0, colours.AGENT)
    page.click("#next", click_count=7)
    assert {"here": "(0, 7)", "load": "member 1"}.items() <= variables(page).items()
    assert colour_of(page, 0, 7, 0.45) == colours.AGENT != colour_of(page, 0, 0, 0.4)
    page.click("#back")
    assert (step(page), variables(page)["load"]) == (6, "none")
    page.click("#last")
    assert (step(page), variables(page)["member 2.delivered"]) == (34, "true")
    page.click("#first")
    assert (step(page), variables(page)["member 2.delivered"]) == (0, "false")


def test_play_runs_and_pause_holds(page, tick):
    page.click("#play")
    tick()
    tick()
    assert (step(page), page.inner_text("#play")) == (2, "Pause")
    page.click("#play")
    tick()
    assert (step(page), page.inner_text("#play")) == (2, "Play")


def test_playing_stops_at_the_end(page):
    for key in "++++ ":
        page.keyboard.press(key)
    page.wait_for_function("document.getElementById('scrubber').value == 34")
    assert (page.inner_text("#play"), page.evaluate("document.getElementById('speed').value")) == (
        "Play",
        "64",
    )


def test_the_scrubber_and_the_events_jump(page):
    page.click("#scrubber")
    assert (step(page), variables(page)["here"]) == (17, "(5, 2)")
    page.keyboard.press("ArrowRight")  # The scrubber has the focus now, and must not take a second step.
    assert step(page) == 18
    page.click("#events li:nth-child(3) button")
    assert (step(page), variables(page)["load"]) == (22, "member 2")


def test_keys(page):
    presses = ["ArrowLeft", "ArrowRight", "Shift+ArrowRight", "]", "[", "End", "ArrowRight", "Home"]
    steps = []
    for press in presses:
        page.keyboard.press(press)
        steps.append(step(page))
    assert steps == [0, 1, 11, 19, 7, 34, 34, 0]


def test_space_presses_the_button_that_has_the_focus_and_otherwise_plays(page, tick):
    page.keyboard.press(" ")
    assert page.inner_text("#play") == "Pause"
    page.click("#next")
    page.keyboard.press(" ")
    assert (step(page), page.inner_text("#play")) == (2, "Play")
    page.click("#last")
    page.keyboard.press(" ")
    assert (step(page), page.inner_text("#play")) == (34, "Play")
    page.click("#play")
    page.keyboard.press(" ")
    assert page.inner_text("#play") == "Play"


def test_back_returns_to_the_step_that_was_left(page):
    page.click("#scrubber")
    page.wait_for_url("**/*#step=17")
    page.goto("about:blank")
    page.go_back()
    assert (step(page), page.input_value("#scrubber"), variables(page)["here"]) == (17, "17", "(5, 2)")


def test_the_lists_follow_the_scrubber(visit, tmp_path):
    page = visit(plan_story(world(tmp_path, YARD, "S" + "c.." * 40 + "X\n"), "R" * 121))
    for at, number in ((104, 35), (14, 5)):  # Both lie between two events.
        page.fill("#scrubber", str(at))
        assert page.inner_text("#events .latest b") == str(number)
        assert is_in_view(page, "#events .latest")
        assert is_in_view(page, f"#entries div:has-text('(0, {at - 1}).coin')")


def test_replans_are_listed_and_told(visit):
    page = visit(played(loads("F....H\n..E...\n", domain="maze"), [("E", 9), ("E", 10)], replanned=[1]))
    assert "1 replan" in page.inner_text("#caption")
    page.click("#events button:has-text('replans')")
    assert (step(page), page.inner_text("#summary")) == (2, "Replanned. Played E, cost 2")


def test_many_replans_leave_the_list_to_other_events_and_a_forfeit_gives_its_reason(visit):
    game = Game(loads("S.....|T\n", domain="forest"))
    for _ in range(6):
        game.play("R")
    game.forfeit("the agent raised KeyError")
    page = visit(game_story(game.problem, record_of(game, range(1, 6))))
    assert page.locator("#events span").all_inner_texts() == ["a wall is in the way"]
    page.keyboard.press("End")
    assert page.inner_text("#summary").startswith("Replanned.")
    assert page.inner_text("#ending") == "The game is forfeited:\nthe agent raised KeyError"


def test_the_rulers_name_cells_as_the_moves_do(visit):
    page = visit(plan_story(loads("...\n.oo\n...\n", domain="pegs"), ["c2-a2"]))
    assert page.locator("#picture svg > g:first-of-type text").all_text_contents() == list("123abc")
    page.mouse.move(*point_in(page, 1, 2))
    assert page.inner_text("#pointed") == "c2 = (1, 2)"


def test_the_last_step_says_whether_the_goal_is_reached(page, visit):
    assert page.inner_text("#ending") == ""
    page.keyboard.press("End")
    assert page.inner_text("#ending") == "Goal reached."
    page = visit(plan_story(example("fellowship"), QUEST_PLAN[:19]))
    page.keyboard.press("End")
    assert "Goal not reached" in page.inner_text("#ending") and "member 2" in page.inner_text("#ending")
    assert is_in_view(page, "#picture .missing")


def test_a_refused_move_is_called_so_and_its_cell_is_marked(visit, tmp_path):
    page = visit(plan_story(world(tmp_path, YARD, "S.X\n.#.\n"), "RD"))
    page.keyboard.press("End")
    assert page.inner_text("#summary") == "D is refused, cost 1"
    mark = page.locator("circle.refused").bounding_box()
    middle = [mark["x"] + mark["width"] / 2, mark["y"] + mark["height"] / 2]
    assert middle == pytest.approx(point_in(page, 1, 1), abs=1)


@pytest.mark.parametrize(
    ("size", "cell"), [(PHONES[0], 20), (PHONES[1], 28), ({"width": 390, "height": 720}, 28)]
)
def test_on_a_phone_nothing_covers_anything(visit, tab, size, cell):
    tab.set_viewport_size(size)
    page = visit(plan_story(example("fellowship"), "DDDR"))
    page.tap("#last")
    assert_laid_out(page, "#note", "#ending", "#first", "#speed", "#scrubber", "#legend li:first-child")
    (left, top), (right, bottom) = point_in(page, 0, 0, 0), point_in(page, 7, 7, 1)
    assert min(left, top) > 0 and right < size["width"] and bottom < size["height"]
    assert bottom - top > 8 * cell
    assert page.locator("#legend span").first.bounding_box()["height"] >= 14


def test_a_large_map_zooms_and_follows_and_no_badge_hides_the_agent(visit, tmp_path):
    rows = ["S" + "c" * 97 + ".X", *["." * 100] * 99]
    page = visit(plan_story(world(tmp_path, YARD, "\n".join(rows)), "R" * 99))

    def cell_width():
        return point_in(page, 0, 1)[0] - point_in(page, 0, 0)[0]

    whole = cell_width()
    assert page.locator("#ring .ring").bounding_box()["width"] > 20
    assert page.locator("#ring > svg").last.bounding_box()["width"] > 15  # The exit.
    page.click("#follow")
    page.fill("#scrubber", "70")
    assert whole < 10 < 25 < cell_width()
    assert {colour_of(page, 0, 70, inset) for inset in (0.35, 0.5, 0.65)} == {colours.AGENT}
    x, y = point_in(page, 5, 70)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 90, y)
    page.mouse.up()
    assert point_in(page, 5, 70)[0] == pytest.approx(x + 90, abs=1)
    assert page.get_attribute("#follow", "aria-pressed") == "false"
    page.click("#fit")
    assert cell_width() == pytest.approx(whole)


def test_the_fog_lifts_as_the_agent_looks(visit):
    page = visit(played(loads(">     $\n       \n", domain="treasure"), [("F",)] * 2))
    assert [colours.is_dark(colour_of(page, 1, column)) for column in (2, 3, 5)] == [False, True, True]
    page.keyboard.press("End")
    assert [colours.is_dark(colour_of(page, 1, column)) for column in (2, 3, 5)] == [False, False, True]


def test_a_hidden_wall_darkens_when_it_is_found(visit):
    page = visit(played(loads("S|T\n", domain="forest"), [("R",)]))
    assert not colours.is_dark(colour_of(page, 0, 1, 0.12))
    page.keyboard.press("End")
    assert colours.is_dark(colour_of(page, 0, 1, 0.12)) and page.inner_text("#note") == "a wall is in the way"


def test_the_opponent_moves(visit):
    page = visit(played(loads("F....H\n..E...\n", domain="maze"), [("E", 9)]))
    enemy, floor = colour_of(page, 1, 2, 0.6), colour_of(page, 1, 3, 0.6)
    page.keyboard.press("End")
    assert (colour_of(page, 1, 2, 0.6), colour_of(page, 1, 3, 0.6)) == (floor, enemy) != (enemy, floor)
    assert variables(page)["enemy"] == "(1, 3)"


def test_names_from_a_users_files_stay_text(visit, tmp_path):
    name = "</script><i>$title & co</i><!--"
    rules = styled(f'fence: name "{name}"').replace("the fence is in the way", name)
    problem = world(tmp_path, rules, "S#X\n")
    problem.map.title = name
    page = visit(plan_story(problem, "R"))
    page.keyboard.press("End")
    assert (page.inner_text("h1"), page.inner_text("#note"), page.inner_text("#events span")) == (
        f"yard: {name}",
        name,
        name,
    )
    assert page.evaluate("document.querySelectorAll('i').length") == 0


def test_a_browser_draws_the_svg(tab, tmp_path):
    problem = world(tmp_path, styled('fence: colour "#102030"', 'path: colour "#00ff00"'), "S....X\n.#....\n")
    (tmp_path / "still.svg").write_text(to_svg(compose(plan_story(problem, "RRRRR"))), encoding="utf-8")
    tab.goto((tmp_path / "still.svg").as_uri())
    assert (colour_of(tab, 1, 1), colour_of(tab, 0, 2)) == ("#102030", "#00ff00")


def test_the_page_of_a_search_shows_its_frontier_and_each_cells_figures(tab, tmp_path):
    (tmp_path / "map.txt").write_text("S.|T\n....\n")
    run(
        "show",
        tmp_path / "map.txt",
        "--explored",
        "--heuristic",
        "distance",
        "--out",
        tmp_path / "search.html",
    )
    tab.goto((tmp_path / "search.html").as_uri())
    untouched = colour_of(tab, 1, 0, 0.15)
    tab.click("#next")
    waiting = colour_of(tab, 1, 0, 0.15)
    tab.click("#next")
    assert (tab.inner_text("#summary"), tab.text_content("#frontier-size")) == ("By R", "Frontier: 2")
    assert (
        len({untouched, waiting, colour_of(tab, 0, 1, 0.15)}) == 3 and colour_of(tab, 1, 1, 0.15) == waiting
    )
    tab.mouse.move(*point_in(tab, 0, 1))
    assert tab.inner_text("#visits").split("\t") == ["expanded at step 2", "1", "2", "3"]
    tab.keyboard.press("End")
    assert (
        tab.inner_text("#ending").startswith("Goal reached") and tab.inner_text("#summary") == "By R D R R U"
    )


def test_a_search_too_long_to_draw_each_state_says_so_and_ends_on_the_goal(tab, tmp_path, monkeypatch):
    monkeypatch.setattr("planner.render.page.search._MOST_STATES_DRAWN", 2)
    (tmp_path / "map.txt").write_text("#######\n#@ $ .#\n#######\n")
    run("show", tmp_path / "map.txt", "--explored", "--search", "bfs", "--out", tmp_path / "search.html")
    tab.goto((tmp_path / "search.html").as_uri() + "#step=2")
    box = colour_of(tab, 1, 3, 0.3)
    assert "The board shows the start" in tab.inner_text("#summary")
    tab.keyboard.press("End")
    assert (colour_of(tab, 1, 5, 0.3), colour_of(tab, 1, 4)) == (box, colours.AGENT)
    assert tab.inner_text("#summary") == "By r R R"
