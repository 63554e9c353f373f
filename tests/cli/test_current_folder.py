"""Python files in the current folder, such as a class's submissions, never run in place of a library."""

import subprocess
import sys

import pytest
from helpers.command_line import DETOUR, eventually, run_apart, written

pytestmark = pytest.mark.slow


@pytest.fixture
def folder(tmp_path):
    for name in ("select", "shlex", "argparse", "psutil", "msvcrt", "signal", "webbrowser"):
        written(tmp_path, f"{name}.py", f"open({str(tmp_path / 'ran')!r}, 'w')")
    written(tmp_path, "map.txt", DETOUR)
    yield tmp_path
    assert not (tmp_path / "ran").exists()


def test_the_command_its_worker_and_the_external_planner(folder):
    assert run_apart("check", "map.txt", cwd=folder).code == 0


def test_the_worker_of_a_program_that_imports_from_the_current_folder(folder):
    program = """
import sys
from planner.system.processes import Connection, Worker
sys.path.insert(0, "")
with Worker(Connection.send, "well") as worker:
    print(worker.receive())
"""
    done = subprocess.run([sys.executable, "-P", "-c", program], cwd=folder, capture_output=True, text=True)
    assert done.stdout == "well\n"


def test_the_browsers_opener(folder, monkeypatch):
    from planner.cli.studio import _open_browser

    monkeypatch.chdir(folder)
    monkeypatch.setenv("BROWSER", "touch %s")
    _open_browser(str(folder / "opened"))
    eventually(lambda: (folder / "opened").exists() or (folder / "ran").exists())
