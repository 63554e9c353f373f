"""A worker answers, can always be stopped, and leaves nothing behind, even if its parent is killed outright."""

import os
import subprocess
import sys
import tempfile

import psutil
import pytest
from helpers import worker_functions as functions
from helpers.command_line import eventually, is_gone

from planner.system.limits import LimitReached, Limits
from planner.system.processes import Worker

pytestmark = pytest.mark.slow
either_start = pytest.mark.parametrize("fork", [False, True], ids=["spawned", "forked"])

PARENT = """
import sys, time
from helpers import worker_functions
from planner.system.processes import Worker

worker = Worker(getattr(worker_functions, sys.argv[1]), runs_programs=True)
print(worker.receive() if sys.argv[2] == "running" else "", flush=True)
time.sleep(600)
"""


@either_start
def test_a_worker_answers_and_its_prints_stay_off_standard_output(fork, capfd):
    with Worker(functions.multiply, 6, fork=fork) as worker:
        worker.send(7)
        assert worker.receive(Limits(60)) == 42
    assert capfd.readouterr() == ("", "multiplying\n")


@either_start
def test_an_exception_or_an_exit_is_reported(fork):
    with Worker(functions.multiply, None, fork=fork) as worker:
        worker.send(7)
        with pytest.raises(ChildProcessError, match="TypeError: unsupported operand"):
            worker.receive()
    with (
        Worker(functions.exit_with, 5, fork=fork) as worker,
        pytest.raises(ChildProcessError, match="exit code 5"),
    ):
        worker.receive()


@pytest.mark.parametrize(("limits", "limit"), [((0.1, None), "time"), ((60, 1), "memory")])
def test_a_worker_that_hangs_is_stopped_with_its_programs(limits, limit, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with Worker(functions.run_a_program, runs_programs=True) as worker:
        program = psutil.Process(worker.receive())
        assert any(tmp_path.glob("planner-*/output"))
        with pytest.raises(LimitReached, match=limit):
            worker.receive(Limits(*limits))
    assert is_gone(program)
    assert not list(tmp_path.iterdir())


def test_the_programs_of_a_killed_worker_are_stopped():
    with Worker(functions.run_a_program, runs_programs=True) as worker:
        program = psutil.Process(worker.receive())
        program.parent().kill()
        with pytest.raises(ChildProcessError, match="killed by signal 9"):
            worker.receive()
    assert eventually(lambda: is_gone(program))


@pytest.mark.parametrize(
    ("function", "moment"),
    [
        ("run_a_program", "starting"),
        ("run_a_program", "running"),
        ("run_a_program_in_its_own_session", "running"),
        ("scribble", "running"),
    ],
)
def test_nothing_outlives_a_killed_parent(function, moment, tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path), "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-c", PARENT, function, moment]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as parent:
        try:
            parent.stdout.readline()
            descendants = psutil.Process(parent.pid).children(recursive=True)
        finally:
            parent.kill()
    assert descendants
    assert eventually(lambda: all(map(is_gone, descendants)))
    assert not list(tmp_path.iterdir())
