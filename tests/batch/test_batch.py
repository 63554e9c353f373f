import os
import signal

import psutil
import pytest
from helpers.command_line import (
    DETOUR,
    ENDLESS,
    EXAMPLE,
    LEVELS,
    SLOW_TO_BUILD,
    WALLED_IN,
    eventually,
    finished,
    is_gone,
    is_searching,
    run,
    run_apart,
    started,
    written,
)

import planner
from planner.batch.inputs import Inputs
from planner.batch.pool import _shares
from planner.batch.solver import take_turn
from planner.batch.summary import Summary
from planner.batch.tables import KeptTables
from planner.batch.work import Backlog, Settings, Task
from planner.system.limits import Limits

pytestmark = pytest.mark.slow

GROUND = "type octile\nheight 2\nwidth 3\nmap\n...\n...\n"


def queries(*lengths):
    return "version 1\n" + "".join(f"0\tmaps/ground.map\t3\t2\t0\t0\t2\t1\t{length}\n" for length in lengths)


def searching_worker(process):
    return eventually(lambda: [w for w in psutil.Process(process.pid).children() if is_searching(w.pid)])[0]


def test_files_folders_collections_and_queries_in_input_order(tmp_path):
    texts = {
        "map2.txt": DETOUR,
        "map10.txt": WALLED_IN,
        "more/ground.map": GROUND,
        "more/ground.map.scen": queries(2.41421356, 2.41),
        "more/levels.txt": LEVELS,
        "more/README.md": "Not a map.",
        "more/forest.rules": run("domains", "forest").out,
    }
    for name, text in texts.items():
        written(tmp_path, name, text)
    outcome = run_apart("batch", EXAMPLE, ".", "--jobs", 2, cwd=tmp_path)
    assert outcome.code == 0
    assert [
        (os.path.basename(row["file"]), row["level"], row["title"], row["length"]) for row in outcome.rows
    ] == [
        ("example.txt", 1, None, 34),
        ("map2.txt", 1, None, 5),
        ("map10.txt", 1, None, None),
        ("ground.map.scen", 1, None, 2),
        ("ground.map.scen", 2, None, 2),
        ("levels.txt", 1, "first", 1),
        ("levels.txt", 2, "second", 2),
        ("levels.txt", 3, "stuck", None),
    ]
    assert [row["expected"] for row in outcome.rows if "expected" in row] == [2.41421356, 2.41]
    assert len({row["hash"] for row in outcome.rows}) == 8
    assert outcome.err.endswith(": 6 solved, 2 unsolvable; passed over 3 other files\n")


def test_a_row_is_what_solve_gives():
    (row,) = run("batch", EXAMPLE, "--search", "wastar", "--weight", 2).rows
    alone = planner.solve(planner.load(EXAMPLE), search="wastar", weight=2).to_json()
    del alone["seconds"]
    assert row.items() >= alone.items()
    assert (row["version"], row["options"]) == (planner.__version__, {"search": "wastar", "weight": 2})


def test_many_small_rows_keep_their_order(tmp_path):
    gaps = [number % 7 for number in range(150)]
    boards = [f"{'#' * (5 + gap)}\n#@{' ' * gap}$.#\n{'#' * (5 + gap)}\n" for gap in gaps]
    rows = run("batch", written(tmp_path, "many.txt", "\n".join(boards)), "--jobs", 3).rows
    assert [(row["level"], row["cost"]) for row in rows] == [(n, gap + 1) for n, gap in enumerate(gaps, 1)]


def test_a_bad_file_or_level_is_one_row(tmp_path):
    two_players = written(tmp_path, "levels.txt", LEVELS.replace("#@ $.#", "#@@$.#"))
    outcome = run("batch", tmp_path / "missing.txt", two_players, written(tmp_path, "empty.txt", ""), EXAMPLE)
    assert outcome.code == 2
    assert [row["status"] for row in outcome.rows] == [
        "error",
        "solved",
        "error",
        "unsolvable",
        "error",
        "solved",
    ]
    assert (outcome.rows[2]["level"], outcome.rows[2]["line"], outcome.rows[2]["column"]) == (2, 8, 3)


@pytest.mark.parametrize(
    ("flag", "value", "limit"), [("--time-limit", 3, "time"), ("--memory-limit", 70, "memory")]
)
def test_limits_apply_to_each_row(tmp_path, flag, value, limit):
    endless = written(tmp_path, "endless.txt", ENDLESS)
    outcome = run_apart("batch", endless, EXAMPLE, "--search", "bfs", "--jobs", 1, flag, value)
    assert outcome.code == 3
    assert [(row["status"], row.get("limit")) for row in outcome.rows] == [
        ("gave-up", limit),
        ("solved", None),
    ]


@pytest.mark.parametrize(
    ("flag", "value", "limit"), [("--time-limit", 0.001, "time"), ("--memory-limit", 1, "memory")]
)
def test_limits_cover_opening_a_huge_map_but_not_splitting_a_collection(tmp_path, flag, value, limit):
    huge = written(tmp_path, "huge.txt", "ST" + "." * 2998 + ("\n" + "." * 3000) * 2999)
    rows = run_apart("batch", huge, written(tmp_path, "levels.txt", LEVELS), flag, value).rows
    assert (rows[0]["status"], rows[0]["limit"]) == ("gave-up", limit)
    assert [row["level"] for row in rows] == [None, 1, 2, 3]


def test_the_time_spent_on_opening_a_huge_map_is_taken_from_its_row(tmp_path):
    path = written(tmp_path, "huge.txt", "ST" + "." * 1098 + ("\n" + "." * 1100) * 1099)
    opening, allowed = Limits(), []
    opening.began -= 40
    ((task, _),) = Inputs([str(path)], {"level": None}, None).tasks(lambda _: opening)
    settings = Settings(time_limit=1000)
    list(take_turn([task], settings, lambda seconds: allowed.append(seconds) or Limits(), KeptTables()))
    assert max(allowed) <= 960


def test_a_length_unlike_the_published_one_is_counted(tmp_path):
    written(tmp_path, "ground.map", GROUND)
    outcome = run("batch", written(tmp_path, "ground.scen", queries(2.41, 2.43)))
    assert outcome.err.endswith("2 solved, 1 not of the published length\n")


def test_standard_input_and_one_level(tmp_path):
    with open(written(tmp_path, "levels.txt", LEVELS)) as levels:
        (row,) = run_apart("batch", "-", "--level", 2, stdin=levels).rows
    assert (row["file"], row["level"], row["cost"]) == ("-", 2, 2)


def test_a_killed_worker_is_one_row(tmp_path):
    paths = [written(tmp_path, f"{n}.txt", ENDLESS if n == 4 else DETOUR) for n in range(8)]
    with started("batch", *paths, "--search", "ucs", "--jobs", 1) as process:
        searching_worker(process).kill()
        outcome = finished(process)
    assert outcome.code == 2
    assert [row["status"] for row in outcome.rows] == ["solved"] * 4 + ["error"] + ["solved"] * 3
    assert "killed by signal 9" in outcome.rows[4]["message"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_the_run(tmp_path, number):
    with started("batch", written(tmp_path, "endless.txt", ENDLESS), "--search", "bfs") as process:
        worker = searching_worker(process)
        process.send_signal(number)
        assert "Traceback" not in finished(process).err
    assert eventually(lambda: is_gone(worker))


def test_workers_that_are_idle_or_building_do_not_outlive_a_killed_run(tmp_path):
    paths = [written(tmp_path, "quick.txt", DETOUR), written(tmp_path, "slow.txt", SLOW_TO_BUILD)]
    with started("batch", *paths, "--jobs", 2) as process:
        process.stdout.readline()
        workers = psutil.Process(process.pid).children()
        process.kill()
    assert len(workers) == 2
    assert eventually(lambda: all(map(is_gone, workers)))


def test_a_hang_up_is_left_to_the_batch(tmp_path):
    """A worker that unwound by itself would have its clean-up cut short by the batch's request to stop."""
    with started("batch", written(tmp_path, "endless.txt", ENDLESS), "--search", "bfs") as process:
        worker = searching_worker(process)
        worker.send_signal(signal.SIGHUP)
        spent = worker.cpu_times().user
        eventually(lambda: is_gone(worker) or worker.cpu_times().user > spent + 0.3)
        worker.kill()
        assert "killed by signal 9" in finished(process).json["message"]


def test_each_row_is_cross_checked(tmp_path):
    outcome = run(
        "batch",
        written(tmp_path, "a.txt", DETOUR),
        written(tmp_path, "b.txt", WALLED_IN),
        "--check",
        "--jobs",
        1,
    )
    assert outcome.code == 0
    assert [(row["status"], row["check"], row["external"][0]["cost"]) for row in outcome.rows] == [
        ("solved", "agree", 5),
        ("unsolvable", "agree", None),
    ]


@pytest.mark.parametrize(
    ("rows", "worst"),
    [
        ([("unsolvable", "agree"), ("solved", None)], "solved"),
        ([("solved", "gave-up")], "gave-up"),
        ([("gave-up", None), ("solved", "disagree")], "disagree"),
        ([("error", None), ("solved", "disagree")], "error"),
    ],
)
def test_the_worst_row_decides_the_exit_code(rows, worst):
    summary = Summary()
    for status, check in rows:
        summary.add({"status": status} | ({"check": check} if check else {}))
    assert summary.worst == worst


@pytest.mark.parametrize(
    ("rows", "jobs", "megabytes", "shares"),
    [
        (1, None, None, (1, 1600)),
        (1, 64, None, (1, 1600)),
        (99, None, None, (6, 266)),
        (99, 2, None, (2, 800)),
        (99, None, 500, (3, 500)),
        (99, None, 5000, (1, 5000)),
        (99, 8, 500, (8, 500)),
    ],
)
def test_many_cores_do_not_starve_the_rows(monkeypatch, rows, jobs, megabytes, shares):
    monkeypatch.setattr("planner.batch.pool.usable_cores", lambda: 64)
    monkeypatch.setattr("planner.system.limits._free_bytes", lambda _: 2000 << 20)
    backlog = Backlog(Task(position, "") for position in range(rows))
    assert _shares(backlog, jobs, megabytes) == pytest.approx(shares, rel=0.01)
    assert [task.position for task in backlog.take(rows)] == list(range(rows))
