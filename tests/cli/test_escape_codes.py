"""What a stranger puts in rules, titles and file names never reaches the terminal raw."""

import pytest
from helpers.command_line import DETOUR, LEVELS, run, written

CODES = "\x1b]0;title\x07\x1b[2J\x9b31m"
RULES = f"""domain walk
action step(d: direction) as U R D L
    move d
    require here.row == 0 else "stay up{CODES}"
goal here.column == 1

map
size 2, 2
start = 0, 0
"""


def shown(*arguments):
    outcome = run(*arguments)
    text = outcome.out + outcome.err
    assert not set(text) & set("\x1b\x07\x9b"), ascii(text)
    return text


@pytest.mark.parametrize("command", ["solve", "show", "check", "batch", "compare", "play"])
def test_the_name_of_a_bad_file(command, tmp_path):
    assert "]0;title" in shown(command, written(tmp_path, f"{CODES}.txt", "S.?T\n"))


def test_a_name_is_shown_with_its_codes_spelt_out(tmp_path):
    assert r"\x1b]0;title\x07\x1b[2J\x9b31m" in shown("solve", tmp_path / CODES)


def test_the_name_of_an_output(tmp_path):
    assert "]0;title" in shown(
        "show", written(tmp_path, "map.txt", DETOUR), "--out", tmp_path / f"{CODES}.svg"
    )


def test_a_message_of_the_rules(tmp_path):
    world = written(tmp_path, "walk.txt", RULES)
    assert "stay up" in shown("validate", world, "D")
    assert "stay up" in shown("show", world, "--plan", "D")


def test_a_title(tmp_path):
    levels = written(tmp_path, "levels.txt", LEVELS.replace("first", f"first{CODES}"))
    assert "first" in shown("show", levels, "--level", 1)
    assert "first" in shown("batch", levels)
