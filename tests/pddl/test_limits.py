"""Refusals, limits and interruptions leave nothing behind."""

import json
import os
import re
import signal
import subprocess
import time
from contextlib import suppress

import psutil
import pytest
from helpers.pddl_support import alive, walker
from helpers.support import COMMAND

import planner
from planner.cli import main
from planner.pddl import export
from planner.pddl.instance.translation import PddlInstance
from planner.system.limits import Limits

pytestmark = pytest.mark.slow

# A blind search must try the lamps in every combination.
HOPELESS = walker(
    "cell lit: bool",
    move="here.lit = not here.lit\nrequire not here.lit or d != west",
    grid=["S" + "." * 24, *["." * 25] * 23, "." * 24 + "X"],
)


@pytest.mark.parametrize(
    ("world", "message"),
    [
        (
            walker("var n: 0..1000000", move="n += 1"),
            "the range of `n` is too large for PDDL: 1,000,001 values",
        ),
        (walker("var has[0..200000]: bool"), "the range of `has` is too large for PDDL: 200,001 indices"),
        (
            walker("var a, b: 0..2000", move="a += 1\nb = a + b"),
            "the table `plus` is too large",
        ),
        (
            walker(grid=["SX" + "." * 598, *["." * 600] * 599]),
            "this map is too large for PDDL: 360,000 cells",
        ),
        (walker("var n: 0..3", goal="all i: 0..1000000: n == i"), "the goal is too large"),
    ],
    ids=["counter", "indices", "table", "map", "goal"],
)
def test_what_would_blow_up_is_refused(world, message, tmp_path):
    with pytest.raises(planner.InputError) as caught:
        export(world.problem(), tmp_path / "out")
    assert re.match(message, caught.value.message)
    assert caught.value.line and not list(tmp_path.iterdir())


def sums(times):
    """Two wide counters, and a table of sums that gains about a million rows with each factor."""
    tests = "".join(f"require (a * {factor} + b) % 997 != 500\n" for factor in times)
    return walker("var a, b: 0..1400", move="a = (a + 1) % 1401\nb = (b + 3) % 1401\n" + tests)


def test_too_many_rows_in_all_are_refused_before_they_are_made(tmp_path):
    with pytest.raises(planner.InputError, match="this problem is too large"), Limits(None, 150).enforced():
        export(sums(range(2, 14)).problem(), tmp_path)


def test_cases_that_share_a_row_are_not_counted_as_many(monkeypatch):
    monkeypatch.setattr("planner.pddl.instance.tables.MAX_FACTS", 10_000)
    world = walker(
        "var a: 0..699\nvar b: 0..29",
        "def f(x: int) = x // 20\ndef g(x: int) = x // 17\ndef h(x: int, y: int, z: int) = x + y + z >= 0",
        "action add\n    a += 1\naction grow\n    b += 1",
        move="require h(f(a), g(a), b)",
    )
    pairs = {(a // 20, a // 17) for a in range(700)}
    assert len(PddlInstance(world.problem()).task.facts["h"]) == len(pairs) * 30


def test_a_failed_export_leaves_the_old_files(tmp_path, capsys):
    world = walker()
    (tmp_path / "map.txt").write_text(world.rules + world.map)
    out = tmp_path / "out"
    (out / "problem.pddl").mkdir(parents=True)
    (out / "domain.pddl").write_text("old")
    assert main(["export", str(tmp_path / "map.txt"), "--out", str(out), "--force"]) == 2
    assert "cannot write" in capsys.readouterr().err
    assert sorted(path.name for path in out.iterdir()) == ["domain.pddl", "problem.pddl"]
    assert (out / "domain.pddl").read_text() == "old"


class Run:
    """`planner check` on a map that Fast Downward cannot finish, with a working and a temporary folder of its own."""

    def __init__(self, folder):
        self.folder, self.seen = folder, {}
        (folder / "tmp").mkdir()
        (folder / "map.txt").write_text(HOPELESS.rules + HOPELESS.map)

    def start(self, *flags):
        self.process = subprocess.Popen(
            [*COMMAND, "check", "map.txt", "--json", "--max-expanded", "0", *flags],
            cwd=self.folder,
            env=os.environ | {"TMPDIR": str(self.folder / "tmp")},
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # A run started in the background would pass on an ignored Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def watch(self, until=None):
        """Notes the descendants, until the run ends or one has the given name."""
        while self.process.poll() is None:
            with suppress(psutil.Error):
                self.seen |= {
                    child: child.name() for child in psutil.Process(self.process.pid).children(True)
                }
            if until in self.seen.values():
                return
            time.sleep(0.05)
        assert until is None

    def finish(self):
        out, _ = self.process.communicate(timeout=60)
        return self.process.returncode, out

    def leftovers(self):
        files = [path for path in self.folder.rglob("*") if path.name not in ("tmp", "map.txt")]
        return files + list(filter(alive, self.seen))


@pytest.fixture
def run(tmp_path):
    run = Run(tmp_path)
    yield run
    run.process.kill()
    run.process.wait()


@pytest.mark.parametrize(
    ("flag", "value", "limit"), [("--time-limit", "2", "time"), ("--memory-limit", "140", "memory")]
)
def test_a_limit_stops_the_engine(flag, value, limit, run):
    run.start(flag, value)
    run.watch()
    code, out = run.finish()
    (external,) = json.loads(out)["external"]
    assert (code, json.loads(out)["limit"], external["status"], external["limit"]) == (
        3,
        limit,
        "gave-up",
        limit,
    )
    assert not run.leftovers()


@pytest.mark.parametrize(
    ("stop", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)], ids=["ctrl-c", "killed"]
)
def test_nothing_outlives_a_stopped_run(stop, code, run):
    run.start()
    run.watch(until="downward")
    run.process.send_signal(stop)
    assert run.finish()[0] == code
    patience = time.monotonic() + 20 * (stop == signal.SIGKILL)  # Then the worker is left to clean up.
    while any(map(alive, run.seen)) and time.monotonic() < patience:
        time.sleep(0.05)
    assert not run.leftovers()
