"""What the tests of games share."""

import json
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from helpers.support import COMMAND, ROOT
from planner.cli import main
from planner.loading import loads
from planner.play.game import Game
from planner.play.network.server import Server

LOCAL = "127.0.0.1"
KEYS = ROOT / "docs" / "examples" / "keys.rules"

# An axe and a tree here, and the treasure and a second tree across the water.
ISLANDS = """\
~~~~~~~~~~~~~~~~
~ a  ~~~~~~~   ~
~ >  ~~~~~~~ $ ~
~  T ~~~~~~~ T ~
~~~~~~~~~~~~~~~~
"""


def treasure(text):
    return loads(text, domain="treasure")


def played(problem, labels):
    game = Game(problem)
    for label in labels:
        game.play(label)
    return game


def command(capsys, *arguments):
    """Runs a command in this process. Gives its exit code, its JSON and what it said besides."""
    code = main([*map(str, arguments), "--json"])
    out, err = capsys.readouterr()
    return code, json.loads(out), err


@contextmanager
def serving(game, timeout=60):
    """A server on a thread: its port, and a future of what went wrong with the connection."""
    server = Server(game, LOCAL, 0)
    with ThreadPoolExecutor(1) as pool:
        yield server.port, pool.submit(server.run, timeout, 60)


@contextmanager
def serve_command(*arguments):
    """`planner serve` in a process of its own, and its port."""
    line = [*COMMAND, "serve", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process, int(process.stderr.readline().split()[-1])
        finally:
            process.kill()


@contextmanager
def fake_engine(script):
    """Runs `script(connection)` for one client, and gives the port."""

    def serve():
        with listener.accept()[0] as connection:
            connection.settimeout(60)
            script(connection)

    with socket.create_server((LOCAL, 0)) as listener, ThreadPoolExecutor(1) as pool:
        listener.settimeout(60)
        done = pool.submit(serve)
        yield listener.getsockname()[1]
        done.result()


def converse(port, actions):
    """Sends each byte in answer to a view. Gives the views, and whatever came after the last answer."""
    views = []
    with socket.create_connection((LOCAL, port), 60) as connection, connection.makefile("rb") as stream:
        for action in actions:
            views.append(stream.read(24).decode())
            connection.sendall(action.encode())
        return views, stream.read()
