import json
import socket

import pytest
from helpers.play_support import ISLANDS, KEYS, LOCAL, command, converse, serve_command, serving, treasure

from planner.loading import load, loads
from planner.play.game import Game
from planner.play.network.server import last_line

pytestmark = pytest.mark.slow  # Sockets, threads and processes.

POND = "~~~~~\n~> $~\n~~~~~\n"
WIN = "FFLLFF"


@pytest.fixture
def pond(tmp_path):
    path = tmp_path / "pond.txt"
    path.write_text(POND)
    return path


def test_recorded_games_are_reproduced_byte_for_byte(corpus):
    games = [json.loads(line) for line in (corpus / "treasure/transcripts.jsonl").read_text().splitlines()]
    assert len(games) == 30
    for recorded in games:
        game = Game(load(corpus / "treasure" / recorded["map"]), recorded["max_moves"])
        with serving(game) as (port, trouble):
            assert converse(port, recorded["actions"]) == (recorded["views"], b"")
        assert (last_line(game), trouble.result()) == (recorded["last_line"], "")


def test_the_view_turns_with_the_agent_and_shows_the_edge_as_dots():
    with serving(Game(treasure(POND), 2)) as (port, _):
        views, _ = converse(port, "LL")
    assert views[0] == ".~$~." + ".~ ~." + ".~~." + ".~~~." + "....."
    assert views[1] == "....." + ".~~~~" + ".~ $" + ".~~~~" + "....."


def test_an_old_map_keeps_its_spelling_of_the_treasure():
    with serving(Game(treasure(POND.replace("$", "g")), 1)) as (port, _):
        assert converse(port, "L")[0][0][2] == "g"


def test_a_legend_that_uses_the_dot_shows_the_edge_otherwise():
    with serving(Game(loads("X\n.\n^\n", domain=KEYS))) as (port, _):
        assert converse(port, "FF")[0][0] == "??X??" + "??.??" + "?" * 14


@pytest.mark.parametrize(
    ("actions", "options", "line", "code"),
    [
        (WIN, [], "Game Won in 6 moves.", 0),
        ("ffl\nl?ff", [], "Game Won in 8 moves.", 0),
        (WIN, ["--max-moves", 6], "Game Won in 6 moves.", 0),
        ("LF", [], "Game Lost.", 1),
        ("CUB", ["--max-moves", 3], "Exceeded maximum of 3 moves.", 1),
    ],
)
def test_the_last_line(pond, actions, options, line, code):
    with serve_command(pond, *options) as (process, port):
        assert converse(port, actions)[1] == b""
        assert (process.stdout.read(), process.wait()) == (line + "\n", code)


def test_moves_sent_all_at_once_lose_no_view():
    with serving(Game(treasure(POND))) as (port, _), socket.create_connection((LOCAL, port), 60) as agent:
        agent.sendall(f"{WIN}\n\n".encode())
        with agent.makefile("rb") as stream:
            assert len(stream.read()) == 24 * len(WIN)


def test_an_agent_that_vanishes(pond):
    with serve_command(pond, "--json") as (process, port):
        with socket.create_connection((LOCAL, port), 60) as agent:
            agent.recv(24, socket.MSG_WAITALL)
            agent.sendall(b"F")
            agent.recv(24, socket.MSG_WAITALL)
        assert json.loads(process.stdout.read()) == {"status": "stuck", "moves": ["F"], "turns": 1}
        assert (process.stderr.read(), process.wait()) == ("the agent closed the connection on turn 1\n", 1)


def test_a_silent_agent():
    game = Game(treasure(ISLANDS))
    with serving(game, timeout=0.3) as (port, trouble), socket.create_connection((LOCAL, port), 60):
        assert trouble.result() == "the agent sent nothing for 0.3 s on turn 0"
    assert last_line(game) == "Game Lost."


def test_no_agent_comes(pond, capsys):
    code, fields, said = command(capsys, "serve", pond, "--port", 0, "--timeout", 0.05)
    assert (code, fields["status"]) == (1, "stuck")
    assert "no agent connected within 0.05 s" in said


def test_a_port_in_use(pond, capsys):
    with socket.create_server((LOCAL, 0)) as holder:
        port = holder.getsockname()[1]
        code, fields, _ = command(capsys, "serve", pond, "--port", port)
    assert (code, fields["message"]) == (2, f"port {port} is already in use")


def test_rules_without_a_view_are_not_served(tmp_path, capsys):
    (tmp_path / "maze.txt").write_text("F..H\n")
    code, fields, _ = command(capsys, "serve", tmp_path / "maze.txt", "--port", 0)
    assert (code, fields["message"]) == (2, "the rules of maze have no view to send")
