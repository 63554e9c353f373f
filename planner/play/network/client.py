"""Plays against an engine at the other end of a socket."""

import socket
import time
from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from planner.language.diagnostics import InputError
from planner.play.explorer.agent import Explorer
from planner.play.game import Status
from planner.play.network.alphabet import Alphabet
from planner.play.network.connection import Connection, PeerGone
from planner.play.observations import LocalView

_START_UP_SECONDS = 3.0  # Scripts start the engine and the agent together.


class Ending(NamedTuple):
    """The engine tells the agent nothing, so this is the agent's own reckoning."""

    status: Status
    moves: list[str]
    cost: int | float
    remark: str


def play_remotely(
    explorer: Explorer,
    address: tuple[str, int],
    timeout: float,
    limit: int,
    watcher: Callable[[], None] = lambda: None,
) -> Ending:
    belief, alphabet = explorer.belief, Alphabet(explorer.belief.domain)
    moves: list[str] = []

    def ending(status: Status, remark: str = "") -> Ending:
        return Ending(status, moves, belief.problem.cost_value(belief.cost), remark)

    with closing(Connection(_connect(address, timeout), timeout)) as peer:
        try:
            while True:
                view = _decode(alphabet, peer.receive(len(alphabet.positions)), len(moves))
                if len(moves) >= limit:
                    return ending("move-limit")
                if (label := explorer.act(view)) is None:
                    return ending("stuck")
                moves.append(label)
                peer.send(label.encode())
                watcher()
        except PeerGone as gone:
            if not gone.orderly or not moves:
                raise InputError(f"the engine {gone} on turn {len(moves)}") from None
    if belief.at_goal():
        return ending("won")
    if belief.lost or len(moves) >= limit:
        return ending("lost" if belief.lost else "move-limit")
    return ending(
        "stuck",
        "the engine closed the connection before the game was won: it has stopped, or allows fewer moves",
    )


def _connect(address: tuple[str, int], timeout: float) -> socket.socket:
    deadline = time.monotonic() + min(timeout, _START_UP_SECONDS)
    while True:
        try:
            return socket.create_connection(address, timeout)
        except (OSError, ValueError) as error:
            if not isinstance(error, ConnectionRefusedError) or time.monotonic() > deadline:
                cause = getattr(error, "strerror", None) or error
                hint = f"start the engine first, for instance with `planner serve MAP --port {address[1]}`"
                raise InputError(
                    f"cannot connect to {address[0]}, port {address[1]}: {cause}", hint=hint
                ) from None
        time.sleep(0.05)


def _decode(alphabet: Alphabet, data: bytes, turn: int) -> LocalView:
    for byte in data:
        if byte not in alphabet.appearances:
            title = f"the engine's view on turn {turn} holds {chr(byte)!a}, which is not in the legend"
            raise InputError(title, hint="check the port, and that `--domain` names the engine's game")
    return LocalView(
        {
            position: alphabet.appearances[byte]
            for position, byte in zip(alphabet.positions, data, strict=True)
        }
    )
