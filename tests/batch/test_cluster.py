import os
import socket
import sys
import traceback
from contextlib import chdir, contextmanager
from pathlib import Path

import psutil
import pytest
from helpers.command_line import (
    DETOUR,
    ENDLESS,
    LEVELS,
    SLOW_TO_BUILD,
    eventually,
    finished,
    run,
    run_apart,
    started,
    written,
)
from helpers.support import ROOT

import planner
from planner.system.user_code import fingerprint

pytestmark = pytest.mark.slow
dask, distributed = pytest.importorskip("dask"), pytest.importorskip("distributed")


@contextmanager
def local_cluster(workers, folder, memory_limit=0):
    with (
        dask.config.set({"temporary-directory": str(folder)}),
        distributed.LocalCluster(
            host="127.0.0.1",
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=memory_limit,
            scheduler_port=0,
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"allowed_failures": 0, "dashboard": False},
            silence_logs=50,
        ) as cluster,
    ):
        yield cluster


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """Two worker processes, in a folder from which none of the tests' relative paths lead anywhere."""
    elsewhere = tmp_path_factory.mktemp("cluster")
    with (
        chdir(elsewhere),
        local_cluster(2, elsewhere) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def searching_worker(client):
    """The process of the worker that is solving `ENDLESS`."""

    def pid_if_busy():
        frames = (frame for top in sys._current_frames().values() for frame, _ in traceback.walk_stack(top))
        problems = (frame.f_locals["problem"] for frame in frames if frame.f_code.co_name == "_solved")
        return os.getpid() if any(problem.domain.name == "lamps" for problem in problems) else None

    return psutil.Process(eventually(lambda: next(filter(None, client.run(pid_if_busy).values()), None)))


def test_a_cluster_gives_the_same_rows_without_our_disk(client, tmp_path, monkeypatch):
    for name in ("example.map", "example.map.scen"):
        written(tmp_path, name, (ROOT / "domains" / "octile" / name).read_text())
    written(tmp_path, "mine.rules", run("domains", "forest").out)
    written(tmp_path, "own.txt", "map mine.rules\ngrid\n    S.T\n")
    written(tmp_path, "levels.txt", LEVELS)
    written(tmp_path, "bad.txt", "S.?T\n")
    local = run_apart("batch", ".", cwd=tmp_path)
    monkeypatch.chdir(tmp_path)
    remote = run("batch", ".", "--cluster", client.scheduler.address)
    assert (local.code, remote.code) == (2, 2)
    assert [row["status"] for row in remote.rows].count("error") == 1
    assert [row | {"seconds": 0} for row in remote.rows] == [row | {"seconds": 0} for row in local.rows]


@pytest.mark.parametrize("world", [ENDLESS, SLOW_TO_BUILD], ids=["searching", "building"])
def test_a_limit_is_a_row(client, tmp_path, world):
    paths = [written(tmp_path, "endless.txt", world), written(tmp_path, "map.txt", DETOUR)]
    outcome = run(
        "batch", *paths, "--search", "ucs", "--time-limit", 3, "--cluster", client.scheduler.address
    )
    assert (outcome.code, [row["status"] for row in outcome.rows]) == (3, ["gave-up", "solved"])


def test_a_worker_runs_the_clients_heuristic_or_none(client, tmp_path, monkeypatch):
    def row():
        return run("batch", "map.txt", "--heuristic", "mine.py:h", "--cluster", client.scheduler.address).json

    monkeypatch.chdir(tmp_path)
    theirs = Path(next(iter(client.run(os.getcwd).values())))
    written(tmp_path, "map.txt", DETOUR)
    for folder, weight in [(tmp_path, 0), (theirs, 9)]:
        written(folder, "mine.py", "from weights import W\ndef h(state): return W * state.here[0]")
        written(folder, "weights.py", f"W = {weight}")
    client.run(fingerprint, "mine.py")
    assert "is not the code that the batch began with" in row()["message"]
    written(theirs, "weights.py", "W = 0")
    assert row()["cost"] == 5


def test_a_worker_loads_the_clients_data_or_none(client, tmp_path, monkeypatch):
    def row():
        return run("batch", "map.txt", "--heuristic", "net.py:h", "--cluster", client.scheduler.address).json

    monkeypatch.chdir(tmp_path)
    theirs = Path(next(iter(client.run(os.getcwd).values())))
    written(tmp_path, "map.txt", DETOUR)
    code = "import os\nW = int(open('w').read()) if os.path.exists('w') else 0\ndef h(state): return W"
    for folder in (tmp_path, theirs):
        written(folder, "net.py", code)
    client.run(fingerprint, "net.py")
    for weight in "12":
        written(tmp_path, "w", weight)
        assert "is not the code that the batch began with" in row()["message"]
        written(theirs, "w", weight)
        assert row()["cost"] == 5


def test_a_worker_of_another_release_is_refused(client, tmp_path):
    def pretend(version):
        import planner

        planner.__version__ = version

    client.run(pretend, "1.0.0")
    try:
        outcome = run("batch", written(tmp_path, "map.txt", DETOUR), "--cluster", client.scheduler.address)
    finally:
        client.run(pretend, planner.__version__)
    assert (outcome.code, outcome.out) == (2, "")
    assert f"has version 1.0.0 of the planner, and this is {planner.__version__}" in outcome.err


def test_a_large_map_travels_without_a_warning(client, tmp_path):
    path, sensitive = (
        written(tmp_path, "map.txt", DETOUR),
        {"DASK_DISTRIBUTED__ADMIN__LARGE_GRAPH_WARNING_THRESHOLD": "1B"},
    )
    outcome = run_apart("batch", path, "--cluster", client.scheduler.address, env=os.environ | sensitive)
    assert (outcome.code, outcome.err.count("\n")) == (0, 1)


def test_a_search_stops_before_dask_kills_its_worker(tmp_path):
    endless = written(tmp_path, "endless.txt", ENDLESS)
    with local_cluster(1, tmp_path, memory_limit="250 MiB") as cluster:
        outcome = run("batch", endless, "--search", "bfs", "--cluster", cluster.scheduler_address)
    assert (outcome.code, outcome.json["limit"]) == (3, "memory")
    assert outcome.json["expanded"] > 0


def test_an_interrupted_run_frees_the_cluster(client, tmp_path):
    endless = written(tmp_path, "endless.txt", ENDLESS)
    with started("batch", endless, "--search", "ucs", "--cluster", client.scheduler.address) as process:
        worker = searching_worker(client)
        process.terminate()
        assert finished(process)[::2] == (143, "interrupted\n")
    eventually(lambda: not any(client.run(lambda dask_worker: len(dask_worker.state.executing)).values()))
    assert worker.is_running()


def test_a_killed_worker_is_one_row(client, tmp_path):
    paths = [written(tmp_path, "endless.txt", ENDLESS), written(tmp_path, "levels.txt", LEVELS)]
    with started("batch", *paths, "--search", "ucs", "--cluster", client.scheduler.address) as process:
        searching_worker(client).kill()
        outcome = finished(process)
    assert [row["status"] for row in outcome.rows] == ["error", "solved", "solved", "unsolvable"]


def test_a_lost_scheduler_is_one_line(tmp_path):
    with local_cluster(0, tmp_path) as cluster:
        address = cluster.scheduler_address
        with started("batch", written(tmp_path, "map.txt", DETOUR), "--cluster", address) as process:
            eventually(lambda: cluster.scheduler.tasks)
            cluster.close()
            assert finished(process) == (2, "", f"error: lost the Dask scheduler at {address}\n")


def test_a_scheduler_that_is_lost_while_its_workers_are_counted(tmp_path, monkeypatch):
    def refused(client):
        raise OSError("Timed out trying to connect")

    monkeypatch.setattr(distributed.Client, "nthreads", refused)
    with local_cluster(0, tmp_path) as cluster:
        address = cluster.scheduler_address
        outcome = run("batch", written(tmp_path, "map.txt", DETOUR), "--cluster", address)
    assert (outcome.code, outcome.err) == (2, f"error: lost the Dask scheduler at {address}\n")


def test_no_scheduler(tmp_path, monkeypatch):
    monkeypatch.setattr("planner.batch.cluster._CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        outcome = run("batch", written(tmp_path, "map.txt", DETOUR), "--cluster", address)
    assert outcome.code == 2
    assert f"cannot reach a Dask scheduler at {address}" in outcome.err


def test_a_worker_keeps_tables_for_one_batch_and_no_longer(monkeypatch):
    from planner.batch.cluster import _WorkerProcess

    process = _WorkerProcess()
    with process.turn(b"first") as tables:
        tables["key"] = "table"
    with process.turn(b"first") as tables:
        assert tables == {"key": "table"}
    monkeypatch.setattr("planner.batch.cluster._KEEPING_SECONDS", 0)
    with process.turn(b"second") as tables:
        assert not tables
        tables["key"] = "table"
    eventually(lambda: not tables)
