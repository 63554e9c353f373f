"""Every way in which a run can be cut short."""

import os
import signal
import subprocess
import sys
import textwrap
import time
from contextlib import suppress

import pytest
from helpers.command_line import (
    ENDLESS,
    EXAMPLE,
    eventually,
    finished,
    is_searching,
    run,
    run_apart,
    started,
    written,
)

from planner import crosscheck
from planner.pddl.instance.translation import PddlInstance
from planner.system.limits import current

pytestmark = pytest.mark.slow


@pytest.fixture
def endless(tmp_path):
    return ["solve", written(tmp_path, "endless.txt", ENDLESS), "--search", "bfs"]


@pytest.mark.parametrize(
    ("number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGHUP, 129)]
)
def test_a_signal_ends_a_search(endless, number, code):
    def as_in_a_terminal():
        signal.signal(number, signal.SIG_DFL)

    with started(*endless, "--json", preexec_fn=as_in_a_terminal) as process:
        eventually(lambda: is_searching(process.pid))
        process.send_signal(number)
        outcome = finished(process)
    assert (outcome.code, outcome.err, outcome.json["message"]) == (code, "interrupted\n", "interrupted")


@pytest.mark.parametrize(
    ("flag", "value", "limit"), [("--time-limit", 1, "time"), ("--memory-limit", 60, "memory")]
)
def test_a_limit_ends_a_search(endless, flag, value, limit):
    outcome = run_apart(*endless, flag, value, "--json")
    assert (outcome.code, outcome.json["status"], outcome.json["limit"]) == (3, "gave-up", limit)


@pytest.mark.parametrize("command", [["solve", "-"], ["validate", "-", "R"]])
def test_the_time_limit_covers_reading(command):
    with started(*command, "--time-limit", 0.3, "--json", stdin=subprocess.PIPE) as process:
        process.wait(60)  # Its input never ends.
        outcome = finished(process)
    assert (outcome.code, outcome.json["status"], outcome.json["limit"]) == (3, "gave-up", "time")


@pytest.mark.parametrize("command", [["solve", EXAMPLE], ["batch", EXAMPLE], ["--help"], ["solve", "--help"]])
def test_a_closed_pipe_is_silent(command):
    reader, writer = os.pipe()
    os.close(reader)
    outcome = run_apart(*command, stdout=writer)
    os.close(writer)
    assert (outcome.code, outcome.err) == (141, "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("command", [["solve", EXAMPLE], ["solve", EXAMPLE, "--json"], ["batch", EXAMPLE]])
def test_a_full_disk_is_a_clear_error(command):
    with open("/dev/full", "w") as full:
        outcome = run_apart(*command, stdout=full)
    assert (outcome.code, outcome.err) == (
        2,
        "error: cannot write to standard output: No space left on device\n",
    )


def test_an_output_encoding_that_lacks_a_character():
    outcome = run_apart("validate", EXAMPLE, "R\N{SNOWMAN}", env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "`\\u2603` is not a move" in outcome.out


@pytest.mark.parametrize(("command", "shown"), [("solve", b" s  "), ("batch", b"] 0/1")])
def test_progress_shows_on_a_terminal_and_is_wiped(endless, command, shown):
    screen, terminal = os.openpty()
    environment = os.environ | {"TERM": "xterm"}
    outcome = run_apart(command, *endless[1:], "--time-limit", 1.5, stderr=terminal, env=environment)
    os.close(terminal)
    seen = b""
    with suppress(OSError):
        while chunk := os.read(screen, 4096):
            seen += chunk
    os.close(screen)
    progress, wiped, last = seen.rpartition(b"\r\x1b[K")
    assert outcome.code == 3
    assert wiped
    assert shown in progress
    assert b"\x1b" not in last


def test_check_at_its_time_limit_prints_the_native_result(tmp_path, monkeypatch):
    """The limit falls while the engine's task is built, and tidying up after it takes a while."""
    real = crosscheck.check

    def slow_to_return(*arguments, **options):
        outcome = real(*arguments, **options)
        for _ in range(150):
            time.sleep(0.01)
        return outcome

    def never_done(*_, **__):
        current().deadline = 0
        eventually(lambda: False)

    monkeypatch.setattr(PddlInstance, "__init__", never_done)
    monkeypatch.setattr(crosscheck, "check", slow_to_return)
    outcome = run("check", EXAMPLE, "--time-limit", 600, "--json")
    assert (outcome.code, outcome.json["limit"], outcome.json["native"]["cost"]) == (3, "time", 34)


def test_a_file_in_the_place_of_the_output_folder(tmp_path):
    taken = written(tmp_path, "taken", "kept")
    outcome = run("export", EXAMPLE, "--out", taken)
    assert (outcome.code, taken.read_text()) == (2, "kept")
    assert "taken by a file" in outcome.err


@pytest.mark.slow
@pytest.mark.parametrize(
    "call", ["Doomed()", "os.register_at_fork(after_in_parent=stop); os.fork() or os._exit(0)"]
)
def test_a_request_to_stop_is_not_lost_in_a_finalizer_or_a_fork_hook(call):
    program = f"""
        import os, signal, sys, time
        from planner.cli.signals import Stopped, exit_code, stopping_cleanly

        def stop(*_):
            signal.raise_signal(signal.SIGTERM)

        class Doomed:
            __del__ = stop

        try:
            with stopping_cleanly():
                {call}
                time.sleep(60)
        except Stopped as stopped:
            sys.exit(exit_code(stopped))
        """
    done = subprocess.run([sys.executable, "-c", textwrap.dedent(program)], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (143, "")
