import socket
import time

import pytest
from helpers.play_support import ISLANDS, KEYS, LOCAL, command, fake_engine, serving, treasure

from planner.loading import load
from planner.play.agents import make_agent
from planner.play.game import Game
from planner.play.loop import play

pytestmark = pytest.mark.slow  # Sockets, threads and processes.

# The treasure lies just ahead, on an island of two cells.
AHEAD = b"~~~~~" + b"~~$~~" + b"~" * 14


def connect(capsys, port, *options, domain="treasure"):
    return command(capsys, "play", "--domain", domain, "--port", port, *options)


@pytest.mark.parametrize("domain", ["treasure", KEYS])
def test_a_game_over_the_socket_is_the_same_game(capsys, domain):
    problem = treasure(ISLANDS) if domain == "treasure" else load(KEYS.with_suffix(".txt"))
    game = Game(problem)
    with serving(game) as (port, _):
        code, fields, _ = connect(capsys, port, domain=domain)
    assert (code, game.status) == (0, "won")
    assert fields == play(Game(problem), make_agent(problem)).summary()


def test_views_that_arrive_a_byte_at_a_time(capsys):
    def engine(connection):
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for byte in AHEAD:
            connection.sendall(bytes([byte]))
            time.sleep(0.002)
        assert connection.recv(9) == b"F"

    with fake_engine(engine) as port:
        code, fields, said = connect(capsys, port)
    assert (code, fields["status"], fields["moves"]) == (1, "stuck", ["F"])
    assert "the engine closed the connection before the game was won" in said


@pytest.mark.parametrize(
    ("sent", "message"),
    [
        (b"", "the engine closed the connection on turn 0"),
        (AHEAD[:10], "the engine closed the connection after 10 of a view's 24 bytes on turn 0"),
        (b"HTTP/1.1 400 Bad Request", "the engine's view on turn 0 holds 'H', which is not in the legend"),
    ],
)
def test_an_engine_that_fails(capsys, sent, message):
    with fake_engine(lambda connection: connection.sendall(sent)) as port:
        code, fields, _ = connect(capsys, port)
    assert (code, fields["message"]) == (2, message)


def test_a_silent_engine(capsys):
    with fake_engine(lambda connection: connection.recv(1)) as port:
        code, fields, _ = connect(capsys, port, "--timeout", 0.2)
    assert (code, fields["message"]) == (2, "the engine sent nothing for 0.2 s on turn 0")


def test_an_engine_whose_views_make_no_sense(capsys):
    def engine(connection):
        for turn in range(40):
            connection.sendall(
                bytes(b" oT.$d~a"[(turn * turn + 3 * n) % 8 if n != 7 else 0] for n in range(24))
            )
            if not connection.recv(1):
                break

    with fake_engine(engine) as port:
        code, fields, _ = connect(capsys, port, "--max-moves", 30)
    assert (code, fields["status"]) in [(1, "stuck"), (1, "move-limit")]


def test_no_engine(capsys):
    with socket.socket() as holder:  # Bound, so that the port is ours, but not listening.
        holder.bind((LOCAL, 0))
        code, fields, _ = connect(capsys, holder.getsockname()[1], "--timeout", 0.1)
    assert code == 2
    assert fields["message"].startswith(f"cannot connect to {LOCAL}")


def test_the_move_limit_is_reported_by_both_sides(capsys):
    game = Game(treasure(ISLANDS), 5)
    with serving(game) as (port, _):
        code, fields, _ = connect(capsys, port, "--max-moves", 5)
    assert (code, fields["status"], fields["turns"], game.status) == (1, "move-limit", 5, "move-limit")
