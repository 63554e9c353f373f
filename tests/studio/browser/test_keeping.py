"""No edit is lost, whatever happens to the tab, the studio or the file."""

import codecs
from urllib.parse import urlsplit

import pytest
from helpers.browser_support import in_both_browsers
from helpers.command_line import LEVELS
from helpers.studio_support import FOREST

pytestmark = pytest.mark.slow


def paint_wall(studio, *cell):
    studio.pick("wall")
    studio.click(*cell)


@in_both_browsers
def test_a_draft_its_history_and_its_level_outlast_a_reload_and_then_the_studio(studio):
    page = studio.open(LEVELS)
    page.select_option("#level", "2")
    studio.says("2 moves")
    paint_wall(studio, 1, 2)
    studio.says("No plan exists")
    page.reload()
    studio.says("No plan exists")
    assert page.input_value("#level") == "2"
    studio.press("#undo")
    studio.says("2 moves")
    studio.press("#redo")
    studio.says("No plan exists")

    studio.run()
    studio.shows("dialog", "The studio has stopped")
    page.goto(studio.address)
    studio.shows("dialog mark", "#")
    studio.press("dialog button", "Restore it")
    studio.says("No plan exists")
    assert studio.save() == LEVELS.replace("#@ $", "#@#$")
    studio.press("#undo")
    studio.says("2 moves")


def test_an_old_tab_cannot_reach_another_folders_file_on_its_port_and_keeps_its_own_draft(studio, tmp_path):
    page, first, port = studio.open(FOREST), studio.file, urlsplit(studio.address).port
    paint_wall(studio, 0, 1)
    studio.says("5 moves")
    studio.file = tmp_path / "other" / "map.txt"
    studio.file.parent.mkdir()
    studio.file.write_text(FOREST)
    studio.run("--port", port)
    studio.shows("dialog", "The studio has stopped")
    page.keyboard.press("Escape")
    page.keyboard.press("Control+s")
    with page.expect_download() as download:
        studio.press("dialog button", "Download map.txt")
    assert download.value.path().read_text() == "S|.T\n....\n"
    assert page.reload().status == 403 and studio.file.read_text() == first.read_text() == FOREST

    studio.file = first
    studio.open(FOREST)
    (kept,) = (tmp_path / "state").rglob("*.json")
    assert kept.parent.stat().st_mode & 0o077 == 0
    studio.press("dialog button", "Discard it")
    studio.text().fill("S.T\n")
    assert studio.save() == "S.T\n" and not kept.exists()


def test_a_change_on_disk_is_loaded_merged_or_shown_side_by_side(studio):
    page, file = studio.open(FOREST), studio.file
    file.write_text("S.T\n...\n...\n")
    studio.says("2 moves")
    paint_wall(studio, 0, 1)
    studio.says("4 moves")
    file.write_text("S.T\n.|.\n...\n")
    studio.says("6 moves")
    studio.shows("#notice", "merged")
    assert file.read_text() == "S.T\n.|.\n...\n"

    file.write_text("SAT\n.|.\n..A\n")
    studio.shows("dialog mark")
    assert page.locator("dialog mark").all_inner_texts() == ["S|T\n", "SAT\n"]
    studio.press("dialog button", "Keep mine")
    studio.has_text("S|T\n.|.\n..A\n")
    for _ in range(3):
        page.keyboard.press("Control+z")
    studio.has_text("S.T\n...\n...\n")  # It was saved once, but it is not what the file holds now.
    assert studio.save() == "S.T\n...\n...\n"

    file.unlink()
    assert studio.save() == "S.T\n...\n...\n"


def test_save_waits_for_the_stroke_before_it_and_happens_once(studio):
    rows = ["S.T" + "." * 197, *["." * 200] * 199]
    page = studio.open("\n".join(rows))
    studio.pick("wall")
    # The clicks come in the same instant as the stroke, so the planner cannot have answered it.
    page.evaluate(
        """addEventListener("pointerup", () => [$("save").click(), $("save").click()], { once: true })"""
    )
    studio.click(100, 100)
    page.keyboard.press("Control+s")
    page.keyboard.press("Control+z")
    studio.shows("#redo[aria-disabled=false]")
    assert studio.file.read_text().count("|") == 1 and page.is_hidden("#notice") and page.is_hidden("dialog")


def test_saving_changes_only_the_edit_in_utf_16_with_mixed_line_ends(studio):
    def encoded(cell):
        return codecs.BOM_UTF16_BE + f"; forêt\r\nS{cell}T\n...\r\n...".encode("utf-16-be")

    studio.open(FOREST)
    studio.file.write_bytes(encoded("."))
    studio.says("2 moves")
    paint_wall(studio, 0, 1)
    studio.save()
    assert studio.file.read_bytes() == encoded("|")


def test_what_can_be_neither_saved_nor_kept_is_offered_as_a_download(studio, tmp_path):
    (tmp_path / "state").write_text("in the way of the drafts' folder")
    page = studio.open(FOREST)
    page.fill("#text", page.input_value("#text").replace("cost here.toll", "cost 2"))  # Bundled rules.
    studio.shows("#notice", "unless you save")
    studio.says("3 moves, cost 6")
    studio.press("#save")
    studio.shows("#notice", "Bundled rules are never overwritten")
    studio.stop()
    studio.shows("dialog", "could not be kept")
    with page.expect_download() as download:
        studio.press("dialog button", "Download forest.rules")
    assert "cost 2" in download.value.path().read_text()
