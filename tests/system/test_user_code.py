"""A user's heuristic runs as it is on disk, and cannot outlive its limits."""

import textwrap

import pytest
from helpers.command_line import DETOUR, eventually, finished, run, started, written

import planner
from planner.system.user_code import load_name

LOOP = "while True:\n    try:\n{}\n    except:\n        {}"
SPIN = "n = 0\nwhile True: n += 1"


def swallowing(body, handler="pass"):
    return LOOP.format(textwrap.indent(body, " " * 8), handler)


def heuristic(folder, body):
    file = written(folder, "mine.py", "def h(state):\n" + textwrap.indent(body, "    "))
    return f"{file}:h"


def test_each_file_imports_the_module_beside_it(tmp_path):
    for student in ("ann", "bob"):
        written(tmp_path, f"{student}/common.py", f"NAME = {student!r}")
        assert (
            load_name(f"{written(tmp_path, f'{student}/mine.py', 'from common import NAME')}:NAME") == student
        )


@pytest.mark.parametrize(
    "body",
    [
        swallowing(SPIN),
        swallowing("sum(range(999_999))", "continue"),
        swallowing(swallowing(SPIN), "print(end='')"),
        swallowing(SPIN, "return 0"),
    ],
    ids=["plain", "calling", "nested", "returning"],
)
def test_a_bare_except_does_not_keep_a_heuristic_running(tmp_path, body):
    result = planner.solve(planner.loads(DETOUR), heuristic=heuristic(tmp_path, body), time_limit=0.2)
    assert (result.status, result.limit) == ("gave-up", "time")


@pytest.mark.parametrize("command", ["solve", "heuristic"])
def test_nor_a_file_that_is_loading(tmp_path, command):
    code, map = written(tmp_path, "mine.py", swallowing(SPIN)), written(tmp_path, "map.txt", DETOUR)
    assert run(command, map, "--heuristic", f"{code}:h", "--time-limit", 0.2).code == 3


def test_nor_does_it_swallow_a_request_to_stop(tmp_path):
    mine = heuristic(tmp_path, swallowing(f"open('began', 'w').close()\n{SPIN}"))
    with started("solve", written(tmp_path, "map.txt", DETOUR), "--heuristic", mine, cwd=tmp_path) as process:
        eventually((tmp_path / "began").exists)
        process.terminate()
        assert finished(process)[::2] == (143, "interrupted\n")
