import json
import os
import shlex
import shutil
import socket
import subprocess
import sys

import pytest
from helpers.command_line import run
from helpers.manual import commands
from helpers.play_support import ISLANDS, LOCAL, command
from helpers.support import COMMAND, ROOT, run_planner

from planner.cli import main
from planner.loading import load, load_domain
from planner.maps.text import read_source
from planner.play.agents.controls import key_bindings
from planner.play.record import frames, parse_record


@pytest.fixture(autouse=True)
def maps(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "islands.txt").write_text(ISLANDS)
    (tmp_path / "pond.txt").write_text("~~~~~~~~\n~> $~~~~\n~~~~~~~~\n")
    (tmp_path / "maze.txt").write_text("F.....\n..##..\n..##.E\n....H.\n")


def test_the_moves_go_to_standard_output_and_the_outcome_beside_them(capsys):
    assert main(["play", "pond.txt"]) == 0
    out, err = capsys.readouterr()
    assert out in ("FFLLFF\n", "FFRRFF\n")
    assert err == "treasure: won after 6 turns; cost 6, 0 replans\n"


def test_the_json_fields_and_the_move_limit(capsys):
    code, fields, _ = command(capsys, "play", "pond.txt", "--max-moves", 2)
    assert (code, fields) == (
        1,
        {"status": "move-limit", "moves": ["F", "F"], "turns": 2, "cost": 2, "replans": 0},
    )


def test_a_recorded_game_replays(capsys):
    code, fields, _ = command(
        capsys, "play", "maze.txt", "--opponent", "random", "--seed", 3, "--record", "game.json"
    )
    replay = frames(load("maze.txt"), parse_record(read_source("game.json")))
    assert (code, [frame.move for frame in replay[1:]]) == (0, fields["moves"])
    assert len({frame.opponent for frame in replay}) > 1


@pytest.mark.slow
def test_the_same_game_under_any_hash_seed():
    runs = [run_planner("play", "islands.txt", env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"]
    assert runs[0].stdout == runs[1].stdout != ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "give either a map or an engine's port"),
        ("pond.txt --port 1", "give either a map or an engine's port"),
        ("--port 1", "the engine does not say which game it plays"),
        ("--port 1 --domain maze", "the rules of maze have no view to send"),
        ("--port 1 --domain treasure --record x", "--record needs a map"),
        ("--port 70000 --domain treasure", "expected a port from 0 to 65535"),
        ("pond.txt --agent danger", "the agent `danger` needs the whole map in sight"),
        ("maze.txt --agent explorer", "the agent `explorer` needs rules with a `view`"),
        ("maze.txt --explore spiral", "--explore is for the agent `explorer`"),
        ("maze.txt --danger-radius 2", "--danger-radius is for `--agent danger`"),
        ("maze.txt --opponent missing.txt", "there is no opponent or file called `missing.txt`"),
        ("maze.txt --seed 1", "--seed is for `--opponent random`"),
        ("maze.txt --delay 1", "--delay goes with --watch"),
        ("maze.txt --timeout 1", "--timeout goes with --port"),
        ("maze.txt --weight 2", "`astar` takes no weight"),
        ("maze.txt --agent human --search ucs", "--search is for the agents that plan"),
        ("maze.txt pond.txt --record x", "--record is for a single game"),
        ("maze.txt --agent dangr", "did you mean `danger`"),
        ("maze.txt --agent mine.py", "name the class too"),
        ("maze.txt --agent mine.py:Mine", "there is no such file"),
        ("- --agent human", "a human's moves come from standard input"),
    ],
)
def test_bad_usage(capsys, monkeypatch, arguments, message):
    monkeypatch.setattr("socket.create_connection", lambda *_: pytest.fail("it tried to connect"))
    code, fields, _ = command(capsys, "play", *arguments.split())
    assert code == 2
    assert message in fields["message"]


def test_watching_through_a_pipe_shows_the_last_turn_only(capsys):
    assert main(["play", "pond.txt", "--watch"]) == 0
    err = capsys.readouterr().err
    assert (err.count("the true map"), err.count("what the agent knows"), err.count("\x1b")) == (1, 1, 0)
    assert err.splitlines()[1].count("?") == 2
    assert "\ntreasure: won" in err


@pytest.mark.parametrize(
    ("typed", "code", "status"),
    [("ff, l\nlFF\n", 0, "won"), ("LF", 1, "lost"), ("F", 1, "stuck"), ("FX", 2, "error")],
)
def test_a_human_s_moves_may_be_piped_in(typed, code, status):
    outcome = run("play", "pond.txt", "--agent", "human", "--json", stdin=typed)
    assert (outcome.code, outcome.json["status"]) == (code, status)


def test_keys_follow_from_the_rules():
    treasure, maze, sokoban = (key_bindings(load_domain(name)) for name in ("treasure", "maze", "sokoban"))
    assert [treasure[key] for key in "↑←→c"] == [["F"], ["L"], ["R"], ["C"]]
    assert [maze[key] for key in "↑93w"] == [["N"], ["NE"], ["SE"], ["W"]]
    assert ["wait"] in maze.values()
    assert (sokoban["←"], sokoban["l"]) == (["l", "L"], ["l"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "keys", "status", "shows_truth"),
    [
        (["--agent", "human"], b"\x1b[A\x1b[Axl\x1b[Dff", "won", False),
        (["--agent", "human"], b"f\x1b", "stuck", False),
        (["--watch", "--delay", "0.001"], b"", "won", True),
    ],
)
def test_at_a_terminal(options, keys, status, shows_truth):
    pty, termios = pytest.importorskip("pty"), pytest.importorskip("termios")
    ours, theirs = pty.openpty()
    before, screen = termios.tcgetattr(ours), b""
    line, env = [*COMMAND, "play", "pond.txt", "--json", *options], os.environ | {"TERM": "xterm"}
    with subprocess.Popen(line, stdin=theirs, stderr=theirs, stdout=subprocess.PIPE, env=env) as process:
        os.close(theirs)
        while b"turn 0" not in screen:
            screen += os.read(ours, 1 << 16)
        os.write(ours, keys)
        while not screen.endswith(b"\x1b[?25h"):  # The cursor comes back.
            screen += os.read(ours, 1 << 16)
        assert json.loads(process.stdout.read())["status"] == status
    assert termios.tcgetattr(ours) == before
    os.close(ours)
    assert b"turn 1" in screen
    assert (b"the true map" in screen) == shows_truth


@pytest.mark.slow
@pytest.mark.parametrize("line", commands("play.md"))
def test_a_command_in_the_manual_runs(line, tmp_path):
    for folder in ("domains", "docs/examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    with socket.socket() as holder:  # It keeps the port from other tests, and lets the server share it.
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind((LOCAL, 0))
        line = line.replace("31415", str(holder.getsockname()[1]))
        if sys.platform != "linux":  # Elsewhere, it cannot be shared.
            holder.close()
        line = line.replace(" & ", " --timeout 60 & ")  # So that a failure leaves no server behind.
        script = f'planner() {{ {shlex.join(COMMAND)} "$@"; }}; {line} && wait $!'
        done = subprocess.run(script, shell=True, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_record_never_replaces_the_map(tmp_path, capsys):
    assert main(["play", "islands.txt", "--record", "./islands.txt"]) == 2
    assert "would overwrite an input" in capsys.readouterr().err
    assert (tmp_path / "islands.txt").read_text() == ISLANDS
