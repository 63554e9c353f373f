"""Limits interrupt plain Python in any thread, and leave the host program's signals alone."""

import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat

import pytest
from helpers.command_line import DETOUR, run, written
from PIL import Image

import planner
from planner.search.result import Result
from planner.system.limits import LimitReached, Limits, current, interruptible, stop_interrupting


def spin(seconds):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        time.sleep(0.001)


def outcome(limit, seconds):
    try:
        with Limits(limit).enforced():
            spin(seconds)
    except LimitReached as reached:
        return reached.limit
    return "finished"


def test_each_thread_has_limits_of_its_own():
    with ThreadPoolExecutor() as threads:
        assert list(threads.map(outcome, [0.01, None], [60, 0.2])) == ["time", "finished"]


def test_only_an_interrupting_block_is_interrupted():
    limits, reached = Limits(60), []
    with pytest.raises(LimitReached, match="time"), limits.enforced():
        with limits.uninterrupted():
            limits.deadline = 0
            spin(0.1)
            reached.append("the end")
        spin(60)
    assert reached == ["the end"]
    assert current() is not limits


def test_nothing_interrupts_once_the_work_is_done():
    with Limits(60).enforced() as limits:
        with limits.uninterrupted():
            stop_interrupting()
        limits.deadline = 0
        spin(0.1)
        assert current() is limits


@pytest.mark.skipif(not hasattr(signal, "alarm"), reason="needs alarms")
def test_solve_leaves_the_hosts_alarm_alone():
    signal.alarm(1000)
    try:
        assert planner.solve(planner.loads(DETOUR), time_limit=60).cost == 5
    finally:
        left = signal.alarm(0)
    assert 900 < left <= 1000


def test_limits_need_no_timer_signal(monkeypatch):
    for name in ("setitimer", "alarm", "SIGALRM"):
        monkeypatch.delattr(signal, name, raising=False)
    assert outcome(0.01, 60) == "time"


def test_a_built_in_can_be_interrupted_in_mid_pass():
    assert list(interruptible(range(200_000))) == list(range(200_000))
    with pytest.raises(LimitReached), Limits(0.01).enforced():
        set(interruptible(repeat(0)))


@pytest.mark.parametrize(("most_cells", "is_drawn"), [(8, True), (7, False)])
def test_only_a_small_map_is_drawn_past_a_limit(tmp_path, monkeypatch, most_cells, is_drawn):
    def out_of_memory(problem, **options):
        current().most_bytes = 0
        return Result(status="gave-up", domain="forest", limit="memory")

    monkeypatch.setattr("planner.api.pictures.solve", out_of_memory)
    monkeypatch.setattr("planner.api.pictures._MOST_CELLS_AFTER_A_LIMIT", most_cells)
    outcome = run("show", written(tmp_path, "map.txt", DETOUR), "--out", tmp_path / "map.png")
    assert (outcome.code, (tmp_path / "map.png").exists()) == (3, is_drawn)


@pytest.mark.parametrize(("limit", "step"), [(500, 35), (120, 8)])
def test_memory_that_grows_between_checks_stays_within_the_limit(monkeypatch, limit, step):
    held = [20]
    monkeypatch.setattr("planner.system.limits.resident_bytes", lambda: held[0] << 20)
    limits = Limits(megabytes=limit, whole_process=True)
    with pytest.raises(LimitReached, match="memory"):
        while True:
            held[0] += step
            limits.check(1)
    assert 0.9 * limit < held[0] <= limit


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize("form", ["grid", "size", "picture"])
@pytest.mark.parametrize("limit", [100, 140])
def test_reading_the_largest_map_stays_within_the_memory_limit(tmp_path, form, limit):
    arguments = []
    if form == "grid":
        map = written(tmp_path, "map.txt", f"S{'.' * 4094}T\n" + f"{'.A' * 2048}\n" * 4095)
    elif form == "size":
        places = "start = (0, 0)\ngondor = (9, 9)\nmember at = (2, 0), home = (4000, 2)\n"
        map = written(tmp_path, "map.txt", f"map fellowship\nsize 4096, 4096\n{places}")
    else:
        map, arguments = tmp_path / "map.png", ["--domain=maze", "--start=0,0", "--goal=9,9"]
        Image.new("1", (4096, 4096), 1).save(map)
    program = (
        "import sys, planner.cli; planner.cli.main(sys.argv[1:]); print(open('/proc/self/status').read())"
    )
    command = [sys.executable, "-c", program, "show", map, *arguments, f"--memory-limit={limit}"]
    printed = subprocess.run([*command, "--out", tmp_path / "out.png"], capture_output=True, text=True).stdout
    assert "gave up at the memory limit" in printed
    assert int(re.search(r"VmHWM:\s*(\d+) kB", printed)[1]) <= limit * 1024
