"""Plays against an engine at the other end of a socket."""

import socket
import time
from collections.abc import Callable
from contextlib import closing
from typing import Any

from planner.language.diagnostics import InputError
from planner.play.explorer.agent import Explorer
from planner.play.game import Status
from planner.play.network.alphabet import ByteAlphabet
from planner.play.network.connection import Connection, PeerGone
from planner.play.observations import LocalView

_START_UP_SECONDS = 3.0  # Scripts start the engine and the agent together.
_CLOSED_EARLY = (
    "the engine closed the connection before the game was won: it has stopped, or allows fewer moves"
)


class RemoteGame:
    """The engine tells the agent nothing, so `status` is the agent's own reckoning."""

    def __init__(self, explorer: Explorer, limit: int) -> None:
        self._explorer, self._limit = explorer, limit
        self._belief = explorer.belief
        self._alphabet = ByteAlphabet(explorer.belief.domain)
        self.status: Status = "stuck"
        self.reason = ""
        self.moves: list[str] = []

    def play(
        self, address: tuple[str, int], timeout: float, watcher: Callable[[], None] = lambda: None
    ) -> None:
        with closing(Connection(_connect(address, timeout), timeout)) as engine:
            try:
                while self._take_turn(engine):
                    watcher()
            except PeerGone as gone:
                if not gone.orderly or not self.moves:
                    raise InputError(f"the engine {gone} on turn {len(self.moves)}") from None
                self._judge()

    def summary(self) -> dict[str, Any]:
        """The fields that `planner play --json` prints."""
        fields: dict[str, Any] = {"status": self.status, "moves": self.moves, "turns": len(self.moves)}
        fields |= {"cost": self._belief.cost, "replans": len(self._explorer.replanned)}
        return fields | {"reason": self.reason} if self.reason else fields

    def _take_turn(self, engine: Connection) -> bool:
        view = _decode(self._alphabet, engine.receive(len(self._alphabet.positions)), len(self.moves))
        if len(self.moves) >= self._limit:
            self.status = "move-limit"
            return False
        if (label := self._explorer.act(view)) is None:
            return False
        self.moves.append(label)
        engine.send(label.encode())
        return True

    def _judge(self) -> None:
        """Why the engine has closed the connection."""
        if self._belief.at_goal():
            self.status = "won"
        elif self._belief.lost:
            self.status = "lost"
        elif len(self.moves) >= self._limit:
            self.status = "move-limit"
        else:
            self.reason = _CLOSED_EARLY


def _connect(address: tuple[str, int], timeout: float) -> socket.socket:
    deadline = time.monotonic() + min(timeout, _START_UP_SECONDS)
    while True:
        try:
            return socket.create_connection(address, timeout)
        except (OSError, ValueError) as error:
            if not isinstance(error, ConnectionRefusedError) or time.monotonic() > deadline:
                cause = getattr(error, "strerror", None) or error
                hint = f"start the engine first, for instance with `planner serve MAP --port {address[1]}`"
                title = f"cannot connect to {address[0]}, port {address[1]}: {cause}"
                raise InputError(title, hint=hint) from None
        time.sleep(0.05)


def _decode(alphabet: ByteAlphabet, data: bytes, turn: int) -> LocalView:
    for byte in data:
        if byte not in alphabet.appearances:
            title = f"the engine's view on turn {turn} holds {chr(byte)!a}, which is not in the legend"
            raise InputError(title, hint="check the port, and that `--domain` names the engine's game")
    seen = (alphabet.appearances[byte] for byte in data)
    return LocalView(dict(zip(alphabet.positions, seen, strict=True)))
