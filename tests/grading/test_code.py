"""Marking students' programs, heuristics and agents."""

import os
import shlex
import signal
import sys
from pathlib import Path

import psutil
import pytest
from helpers.classes import MAPS, lay_out, picked, table, zipped
from helpers.command_line import DETOUR, LEVELS, eventually, finished, is_gone, run, started

import planner
from planner.grading.marks import Exercise

SHELL = "sh bfs.sh {map}"
RIGHT = 'if grep -q A "$1"; then echo DRRRU; else echo No path found; exit 1; fi'


def grade_scripts(scripts, maps="map.txt", **options):
    lay_out({"map.txt": DETOUR} | {f"class/{who}/bfs.sh": script for who, script in scripts.items()})
    return planner.grade(maps, "class", run=SHELL, **options)


def test_each_program_runs_on_each_map():
    scripts = {
        "ada": RIGHT,
        "bo": "echo RRR",
        "cy": "echo DRRRU; echo 'it <broke>' >&2; exit 3",
        "di": "true",
    }
    lay_out(MAPS | {f"class/{who}/bfs.sh": script for who, script in scripts.items()})
    outcome = run(
        "grade", "maps", "class", "--run", SHELL, "--json", "--gradebook", "b.csv", "--feedback", "f"
    )
    assert [row["status"] for row in outcome.rows] == [
        *("valid", "valid", "crashed", "unreadable"),
        *("valid", "invalid", "crashed", "unreadable"),
    ]
    assert outcome.code == 1 and outcome.rows[2]["reason"] == "it ended with exit code 3: it <broke>"
    assert picked(table("b.csv"), "optimal", "crashed") == [("2", "0"), ("0", "0"), ("0", "2"), ("0", "0")]
    assert "<pre>it &lt;broke&gt;" in Path("f/cy.html").read_text()


def test_a_folder_around_the_class_is_no_student():
    with pytest.warns(UserWarning, match="`hw1/` is taken to hold the class"):
        rows = grade_scripts({"hw1/ada": RIGHT, "hw1/bo": "echo U"}, jobs=1)
    assert picked(rows, "student", "status") == [("ada", "valid"), ("bo", "invalid")]


def test_what_a_program_printed_before_a_plain_crash_is_not_read(monkeypatch):
    monkeypatch.setattr(Exercise, "mark", lambda self, sources: self.failure("unreadable", "it was read"))
    scripts = {"a": "echo R; kill -SEGV $$", "b": "echo R; echo Traceback >&2; exit 1", "c": "echo R"}
    rows = grade_scripts(scripts, jobs=1)
    assert [row["status"] for row in rows] == ["crashed", "crashed", "unreadable"]


def test_a_run_has_a_copy_of_the_folder_and_of_the_map_and_no_input():
    lay_out({"my maps/a; b.txt": DETOUR, "my maps/c.txt": DETOUR, "class/ada/.plan": "DRRRU"})
    os.mkdir("class/ada/out")
    script = 'set -e; cat - .plan; rm .plan; echo spoilt > "$1"; touch out/log'
    rows = grade_scripts({"ada": script}, "my maps", jobs=1)
    assert picked(rows, "status", "excess") == [("valid", 0)] * 2
    assert Path("my maps/c.txt").read_text() == DETOUR and not os.listdir("class/ada/out")


def test_a_crash_a_flood_or_a_greedy_program_costs_that_run_alone():
    greedy = f"{shlex.quote(sys.executable)} -S -c 'import time; x = b\"x\" * (150 << 20); time.sleep(60)'"
    scripts = {"a": "kill -SEGV $$", "b": "yes R", "c": greedy, "d": "kill 0", "e": RIGHT}
    rows = grade_scripts(scripts, timeout=60, memory_limit=100, jobs=1)
    assert [row["status"] for row in rows] == ["crashed"] * 4 + ["valid"]
    for row, reason in zip(
        rows, ["signal 11", "printed more", "100 MB of memory", "signal 15"], strict=False
    ):
        assert reason in row["reason"]


LEAVES_A_CHILD = "setsid sh -c 'echo $$ > {0}; exec sleep 600' & until [ -s {0} ]; do sleep 0.01; done; "


@pytest.mark.skipif(sys.platform != "linux", reason="it needs `setsid`")
def test_no_process_is_left_and_cpu_time_is_recorded(tmp_path):
    busy = "i=0; while [ $i -lt 20000 ]; do i=$((i+1)); done; echo RRR"
    (row,) = grade_scripts({"ada": LEAVES_A_CHILD.format(tmp_path / "pid") + busy}, timeout=60)
    assert row["status"] == "valid" and row["cpu_seconds"] > 0
    assert not psutil.pid_exists(int(Path("pid").read_text()))


def test_an_empty_folder_is_missing_and_the_maps_are_no_student():
    lay_out({"class/maps/a.txt": DETOUR})
    os.mkdir("class/bo")
    assert picked(grade_scripts({"ada": RIGHT}, "class/maps"), "status") == [("valid",), ("missing",)]


def test_a_hang_is_a_timeout():
    (row,) = grade_scripts({"ada": "echo RRR; sleep 600"}, timeout=0.3)
    assert row["status"] == "timeout" and row["cpu_seconds"] < 0.25


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it needs `setsid`")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_stopping_the_command_stops_the_programs(number, tmp_path):
    lay_out({"map.txt": DETOUR, "class/ada/bfs.sh": LEAVES_A_CHILD.format(tmp_path / "pid") + "wait"})
    with started(
        "grade",
        "map.txt",
        "class",
        "--run",
        SHELL,
        "--timeout",
        600,
        env=os.environ | {"TMPDIR": str(tmp_path)},
    ) as process:
        child = psutil.Process(int(eventually(lambda: Path("pid").exists() and Path("pid").read_text())))
        process.send_signal(number)
        finished(process)
    eventually(lambda: is_gone(child))


@pytest.mark.parametrize(
    ("files", "paths"),
    [
        ({"c/ada/bfs.sh": RIGHT, "c/bo/src/bfs.sh": RIGHT, "c/bo/report.pdf": ""}, "c"),
        ({"c/ada/bfs.sh": RIGHT, "c/bo/src/bfs.sh": RIGHT, "c/bo/src/old/bfs.sh": ""}, "c/ada c/bo/"),
        ({"c/bfs.sh": "# To do", "c/ada/bfs.sh": RIGHT, "c/bo/bfs.sh": RIGHT}, "c"),
        (
            {"c/ada.zip": zipped({"bfs.sh": RIGHT}), "c/bo.zip": zipped({"a/bfs.sh": RIGHT})},
            "c/ada.zip c/bo.zip",
        ),
        (
            {"c.zip": zipped({f"{who}_1_assignsubmission_file/bfs.sh": RIGHT for who in ("ada", "bo")})},
            "c.zip",
        ),
        ({"c/ada_101_900_bfs-2.sh": RIGHT, "c/bo_102_901_w.zip": zipped({"w/bfs.sh": RIGHT})}, "c"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*in no student's folder")
def test_the_code_is_found_however_it_was_handed_in(files, paths):
    lay_out(files | {"map.txt": DETOUR})
    rows = planner.grade("map.txt", paths.split(), run=SHELL)
    assert picked(rows, "student", "status") == [("ada", "valid"), ("bo", "valid")]


@pytest.mark.parametrize("paths", [["first", "again"], ["again", "first"]])
def test_a_late_upload_to_canvas_replaces_the_first(paths):
    lay_out({"map.txt": DETOUR, "first/ada_101_900_bfs.sh": "echo U", "first/bo_102_901_bfs.sh": RIGHT})
    lay_out({"again/ada_LATE_101_950_bfs-1.sh": RIGHT})
    with pytest.warns(UserWarning, match="900_bfs.sh: passed over for again"):
        planner.grade("map.txt", paths, run=SHELL, gradebook="book.csv")
    expected = [("ada", "true", "1"), ("bo", "false", "1")]
    assert picked(table("book.csv"), "student", "late", "optimal") == expected


def test_a_folder_that_differs_from_its_archive_is_named():
    lay_out({f"class/{who}.zip": zipped({"bfs.sh": RIGHT}) for who in ("ada", "bo")})
    with pytest.warns(UserWarning, match="ada/bfs.sh: passed over for class/ada.zip/bfs.sh") as warned:
        grade_scripts({"ada": "echo U", "bo": RIGHT})
    assert len(warned) == 1


def test_a_silent_crash_is_not_the_plan_of_no_moves():
    lay_out({"won.txt": "2 2\n0 0\n0 0\n0 0\n"})
    rows = grade_scripts({"ada": "true", "bo": "exit 1"}, maps="won.txt")
    assert [row["status"] for row in rows] == ["valid", "crashed"]


def test_no_work_is_passed_over_in_silence():
    lay_out({"class/bo.sh": RIGHT, "class/.DS_Store": "", "class/cy/.git/HEAD": "", "home/di/bfs.sh": RIGHT})
    os.symlink("../home/di", "class/di")
    with pytest.warns(UserWarning, match="bo.sh: passed over") as warned:
        rows = grade_scripts({"ada": RIGHT})
    assert picked(rows, "student", "status") == [("ada", "valid"), ("cy", "missing"), ("di", "unreadable")]
    assert (len(warned), "a link to a folder" in rows[2]["reason"]) == (1, True)


def test_a_program_can_load_a_map_that_names_the_lecturers_rules():
    rules = "domain walk\nplace exit\naction step(d: direction) as U R D L\n    move d\ngoal here == exit\n"
    program = "import sys, planner\nprint(*planner.solve(planner.load(sys.argv[1])).moves)"
    lay_out({"walk.rules": rules, "class/ada/bfs.py": program})
    assert run("generate", "walk.rules", "--rows", 2, "--cols", 3, "--out", "maps").code == 0
    rows = planner.grade("maps", "class", run=f"{shlex.quote(sys.executable)} bfs.py {{map}}")
    assert picked(rows, "status", "excess") == [("valid", 0)]


def test_a_program_of_the_students_own_and_the_levels_of_a_collection():
    lay_out({"set.txt": LEVELS, "class/ada/solve": "#!/bin/sh\ngrep -q '@\\$' \"$1\" && echo r || echo rr"})
    lay_out({"class/bo/report.pdf": "", "class/cy/a/solve": "", "class/cy/b/solve": ""})
    rows = planner.grade("set.txt", "class", run="./solve {map}")
    assert [row["status"] for row in rows[::3]] == ["valid", "valid", "invalid"]
    assert picked(rows[1:3], "status", "reason") == [
        ("crashed", "`./solve` cannot be started: No such file or directory"),
        ("unreadable", "the code is in several folders: `a` and `b`"),
    ]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--run", "sh bfs.sh"], "does not pass the map"),
        (["--run", "sh bfs.sh < {map}"], "no shell"),
        (["--run", "no-such-program {map}"], "there is no program"),
        (["--run", "sh 'bfs.sh {map}"], "cannot be read"),
        (["--run", SHELL, "--agent", "a.py:A"], "choose one"),
        (["--timeout", "1"], "go with"),
        (["--heuristic", "h.py"], "FILE.py:NAME"),
        (["--agent", "a.py:A", "--opponent", "chase"], "no opponent"),
    ],
)
def test_the_lecturers_mistake_is_not_the_students(flags, message):
    lay_out({"map.txt": DETOUR, "class/ada/bfs.sh": RIGHT})
    outcome = run("grade", "map.txt", "class", *flags)
    assert (outcome.code, outcome.out) == (2, "") and message in outcome.err


def function(body):
    return f"def estimate(state):\n    {body}\n"


def test_a_class_of_heuristics():
    bodies = {
        "ada": "return 0",
        "bo": "return 100",
        "cy": "return 1 / 0",
        "di": "return (",
        "ed": "os._exit(4)",
    }
    lay_out(
        {"map.txt": DETOUR} | {f"class/{who}.py": f"import os\n{function(b)}" for who, b in bodies.items()}
    )
    rows = planner.grade("map.txt", "class", heuristic="*.py:estimate", feedback="pages", timeout=60)
    assert picked(rows, "student", "status", "admissible") == [
        ("ada", "valid", True),
        ("bo", "invalid", False),
        *[(who, "crashed", None) for who in ("cy", "di", "ed")],
    ]
    assert rows[1]["reason"].startswith("at the start, the estimate is 100, but the true cost is 5")
    assert "ZeroDivisionError" in rows[2]["reason"] and "<svg" in Path("pages/bo.html").read_text()


@pytest.mark.parametrize("code", [function("__import__('time').sleep(600)"), "while True: pass"])
def test_a_heuristic_that_hangs_is_not_blamed_on_the_map(code):
    lay_out({"map.txt": DETOUR, "class/ada/h.py": code})
    (row,) = planner.grade("map.txt", "class", heuristic="h.py:estimate", timeout=0.2)
    assert (row["status"], row["reason"]) == ("timeout", "the heuristic gave no answer within 0.2 s")


def test_a_heuristic_that_takes_all_the_memory_is_not_blamed_on_the_map():
    lay_out(
        {"map.txt": DETOUR, "class/ada/h.py": function("return len([b'x' * (n << 20) for n in range(40)])")}
    )
    (row,) = planner.grade("map.txt", "class", heuristic="h.py:estimate", memory_limit=50, timeout=60)
    assert row["status"] == "crashed" and "memory" in row["reason"]


def test_a_map_that_is_too_large_leaves_a_heuristic_undecided():
    lay_out({"map.txt": DETOUR, "class/ada/h.py": function("return 0")})
    (row,) = planner.grade("map.txt", "class", heuristic="h.py:estimate", max_expanded=2)
    assert row["status"] == "undecided"


def agent(body):
    return f"import time\nclass Agent:\n    def act(self, seen):\n        {body}\n"


@pytest.mark.slow
def test_a_class_of_agents():
    bodies = {"ada": "return 'R'", "bo": "return None", "cy": "return 1 / 0", "di": "return ("}
    lay_out({"map.txt": DETOUR} | {f"class/{who}/agent.py": agent(body) for who, body in bodies.items()})
    rows = planner.grade("map.txt", "class", agent="agent.py:Agent", feedback="pages", timeout=60)
    assert picked(rows, "status", "excess") == [("valid", 2), ("invalid", None), *[("crashed", None)] * 2]
    assert "ZeroDivisionError" in Path("pages/cy.html").read_text()
    lay_out({"class/ada/agent.py": agent("time.sleep(600)")})
    assert (
        planner.grade("map.txt", "class/ada", agent="agent.py:Agent", timeout=0.2)[0]["status"] == "timeout"
    )
