"""Plays against an engine at the other end of a socket."""

import socket
import time
from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from planner.language.diagnostics import InputError
from planner.play.alphabet import Alphabet
from planner.play.explorer import Explorer
from planner.play.game import Status
from planner.play.observations import View
from planner.play.wire import PeerGone, Wire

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
    memory, alphabet = explorer.memory, Alphabet(explorer.memory.domain)
    moves: list[str] = []

    def ending(status: Status, remark: str = "") -> Ending:
        return Ending(status, moves, memory.problem.cost_value(memory.cost), remark)

    with closing(Wire(_connect(address, timeout), timeout)) as wire:
        try:
            while True:
                view = _decode(alphabet, wire.receive(len(alphabet.spots)), len(moves))
                if len(moves) >= limit:
                    return ending("move-limit")
                if (label := explorer.act(view)) is None:
                    return ending("stuck")
                moves.append(label)
                wire.send(label.encode())
                watcher()
        except PeerGone as gone:
            if not gone.orderly or not moves:
                raise InputError(f"the engine {gone} on turn {len(moves)}") from None
    if memory.at_goal():
        return ending("won")
    if memory.lost or len(moves) >= limit:
        return ending("lost" if memory.lost else "move-limit")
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


def _decode(alphabet: Alphabet, data: bytes, turn: int) -> View:
    for byte in data:
        if byte not in alphabet.sights:
            title = f"the engine's view on turn {turn} holds {chr(byte)!a}, which is not in the legend"
            raise InputError(title, hint="check the port, and that `--domain` names the engine's game")
    return View({spot: alphabet.sights[byte] for spot, byte in zip(alphabet.spots, data, strict=True)})
