"""Runs the command in this process or in its own, and holds the small worlds that its tests share."""

import io
import json
import signal
import subprocess
import time
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import NamedTuple
from unittest import mock

import psutil

from helpers.support import COMMAND, ROOT
from planner.cli import main

EXAMPLE = ROOT / "domains" / "fellowship" / "example.txt"
EXAMPLE_PLAN = "RRRRRRRDDDDLLLLDLLLDDRUURURRRDRDDR"
DETOUR = "SAAT\n....\n"  # Forest. The fewest moves are 3 and cost 7; the best plan has 5 and costs 5.
WALLED_IN = "S|T\n"
LEVELS = "; first\n#####\n#@$.#\n#####\n\n; second\n######\n#@ $.#\n######\n\n; stuck\n#####\n#$@.#\n#####\n"
# Far more states than a blind search can visit.
ENDLESS = """domain lamps
directions 4
cell lit: bool
action step(d: direction) as U R D L
    move d
    here.lit = not here.lit
goal all c: cell: c.lit

map
size 8, 8
start = 0, 0
"""
# Far too slow to build, before any search.
SLOW_TO_BUILD = (
    ENDLESS.replace("size 8, 8", "size 300, 300")
    .replace(
        "action", "cell crowd = count(c: cell where (c.row * this.column + c.column) % 7 == this.row)\naction"
    )
    .replace("move d", "move d\n    require here.crowd > 0")
)


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


def run(*arguments, stdin=""):
    out, err = io.StringIO(), io.StringIO()
    given = io.TextIOWrapper(io.BytesIO(stdin.encode()))
    with redirect_stdout(out), redirect_stderr(err), mock.patch("sys.stdin", given):
        code = main([str(argument) for argument in arguments])
    return Outcome(code, out.getvalue(), err.getvalue())


def run_apart(*arguments, **options):
    with started(*arguments, **options) as process:
        return finished(process)


@contextmanager
def started(*arguments, **options):
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A shell ignores Ctrl-C in a background job, and the command would inherit that from the tests.
    options = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)} | options
    with subprocess.Popen([*COMMAND, *map(str, arguments)], text=True, **streams | options) as process:
        try:
            yield process
        finally:
            process.kill()


def finished(process):
    out, err = process.communicate(timeout=120)
    return Outcome(process.returncode, out, err)


def written(folder, name, text):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def eventually(find, seconds=60):
    """The first true value that `find` gives."""
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return found


def is_searching(pid):
    """Whether a process has grown as only a search of `ENDLESS` makes it grow."""
    return psutil.Process(pid).memory_info().rss > 60 << 20


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True
