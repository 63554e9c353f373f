"""A stand-in for the course's engine."""

import errno
import socket
from contextlib import closing

from planner.language.diagnostics import InputError
from planner.play.game import Game
from planner.play.network.alphabet import ByteAlphabet
from planner.play.network.connection import Connection, PeerGone
from planner.play.sensors import Sensors


class Server:
    """Listens from the moment it is made, for one agent."""

    def __init__(self, game: Game, host: str, port: int) -> None:
        self._game, self._sensors = game, Sensors(game)
        self._alphabet = ByteAlphabet(game.problem.domain)
        self._starts = game.problem.domain.characters_of("start")
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self._listener = socket.create_server((host, port), family=family, backlog=1)
        except (OSError, ValueError, TypeError) as error:
            if getattr(error, "errno", None) == errno.EADDRINUSE:
                hint = "choose another, or pass `--port 0` for any free one"
                raise InputError(f"port {port} is already in use", hint=hint) from None
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"cannot listen on {host}, port {port}: {cause}") from None
        self.port: int = self._listener.getsockname()[1]

    def run(self, timeout: float, connect_timeout: float | None = None) -> str:
        """Plays the game to its end. Returns what went wrong with the agent's connection, if anything."""
        game = self._game
        with self._listener:
            self._listener.settimeout(connect_timeout)
            try:
                connection, _ = self._listener.accept()
            except TimeoutError:
                game.resign()
                return f"no agent connected within {connect_timeout:g} s"
        with closing(Connection(connection, timeout)) as peer:
            try:
                while game.status is None:
                    peer.send(self._view())
                    game.play(self._alphabet.move(peer.receive(1)[0]))
            except PeerGone as gone:
                game.resign()
                return f"the agent {gone} on turn {game.turn}"
        return ""

    def _view(self) -> bytes:
        map, alphabet, appearances = self._game.problem.map, self._alphabet, self._sensors.view().appearances
        view = bytearray()
        for position, cell in self._sensors.cells_in_view().items():
            sight = appearances[position]
            if sight not in alphabet.bytes:
                hint = "the socket game sends one character of the legend for each cell"
                raise InputError("the legend has no character for this cell", map.cell_span(cell), hint=hint)
            # Where the legend has two spellings, the engine repeats the map's.
            row, column = divmod(cell, map.columns)
            written = map.grid.rows[row][column : column + 1] if map.grid and sight else ""
            is_ground = written and written not in self._starts
            as_written = is_ground and alphabet.appearances.get(ord(written)) == sight
            view.append(ord(written) if as_written else alphabet.bytes[sight])
        return bytes(view)


def last_line(game: Game) -> str:
    """What the course's engine prints."""
    if game.status == "won":
        return f"Game Won in {game.turn} moves."
    return f"Exceeded maximum of {game.limit} moves." if game.status == "move-limit" else "Game Lost."
