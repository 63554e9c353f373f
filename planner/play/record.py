"""A finished game, as `planner play --record` writes it and `planner show --game` reads it."""

import hashlib
import json
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from typing import Any, get_args

from planner.language.diagnostics import InputError, Source, Span
from planner.loading.migration import earlier_problem
from planner.model.problem import Problem
from planner.play.game import Frame, Game, Status

__all__ = ["Frame", "Record", "frames", "parse_record", "record_of"]

FORMAT, VERSION = "planner-game", 1


@dataclass(frozen=True, kw_only=True)
class Record:
    """What both sides did. With the map, that gives everything else."""

    domain: str
    map: str  # A digest of the map's contents.
    status: Status
    moves: list[str]
    cost: int | float
    opponent: list[list[int]] | None  # Its row and column after each turn.
    replanned: list[int]  # The turns, from 0, on which the agent made a plan other than its first.
    forfeit: str | None = None  # Why the agent lost by no rule of the game: it raised, or it hung.

    def summary(self) -> dict[str, Any]:
        """The fields that `planner play --json` prints."""
        counts = {"turns": len(self.moves), "cost": self.cost, "replans": len(self.replanned)}
        return {"status": self.status, "moves": self.moves} | counts

    def to_text(self) -> str:
        return json.dumps({"format": FORMAT, "version": VERSION} | asdict(self)) + "\n"


def record_of(game: Game, replanned: Iterable[int] = ()) -> Record:
    problem, turns = game.problem, game.frames[1:]
    cells = [list(divmod(frame.opponent, problem.columns)) for frame in turns if frame.opponent is not None]
    return Record(
        domain=problem.domain.name,
        map=_digest(problem),
        status=game.status or "stuck",
        moves=[frame.move for frame in turns if frame.move],
        cost=problem.cost_value(game.now.cost),
        opponent=None if game.now.opponent is None else cells,
        replanned=[turn for turn in replanned if turn <= game.turn],
        forfeit=game.forfeited or None,
    )


def _list_of(fits: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, list) and all(map(fits, value))


_whole_numbers = _list_of(lambda value: type(value) is int)
_FIELDS: dict[str, Callable[[Any], bool]] = {
    "domain": lambda value: isinstance(value, str),
    "map": lambda value: isinstance(value, str),
    "status": lambda value: value in get_args(Status),
    "moves": _list_of(lambda value: isinstance(value, str)),
    "cost": lambda value: type(value) in (int, float),
    "opponent": lambda value: value is None or _list_of(lambda c: _whole_numbers(c) and len(c) == 2)(value),
    "replanned": _whole_numbers,
    "forfeit": lambda value: value is None or isinstance(value, str),
}


def parse_record(source: Source) -> Record:
    title, hint = "this is not a recorded game", "`planner play MAP --record FILE` writes one"
    try:
        data = json.loads(source.text)
    except json.JSONDecodeError as error:
        raise InputError(title, Span(source, error.lineno, error.colno), error.msg, hint) from None
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError(title, hint=hint, file=source.name)
    if data.get("version") != VERSION:
        title = f"this game is recorded in version {data.get('version')} of the format"
        raise InputError(title, hint=f"this release reads version {VERSION}", file=source.name)
    data.setdefault("forfeit", None)
    for name, fits in _FIELDS.items():
        if name not in data or not fits(data[name]):
            raise InputError(f"the recorded game has no valid `{name}`", hint=hint, file=source.name)
    if data["opponent"] is not None and len(data["opponent"]) != len(data["moves"]):
        raise InputError("the recorded game's `opponent` and `moves` differ in length", file=source.name)
    return Record(**{name: data[name] for name in _FIELDS})


def frames(problem: Problem, record: Record) -> list[Frame]:
    """The game replayed: one frame before the first turn, and one after each."""
    name = problem.map.source.name
    if record.map != _digest(problem) and record.map != _digest(earlier_problem(problem) or problem):
        hint = "give the map, rules and options that the game was played with"
        raise InputError("the game was recorded on another map", hint=hint, file=name)
    game = Game(problem, limit=len(record.moves))
    for turn, label in enumerate(record.moves):
        cell = problem.cell_at(*record.opponent[turn]) if record.opponent else None
        if game.status or (cell is not None and cell < 0):
            break
        game.play(label, None if game.now.opponent is None else cell)
    # A game that the agent gave up or forfeited would have gone on, so its replay runs out of moves.
    unfinished = record.status == "stuck" or (record.status == "lost" and record.forfeit)
    status = "move-limit" if unfinished else record.status
    expected = (status, record.cost, record.opponent, len(record.moves))
    replayed = record_of(game)
    if (replayed.status, replayed.cost, replayed.opponent, game.turn) != expected:
        hint = "the rules or the record have changed since the game was played"
        raise InputError("the recorded game does not replay as it was played", hint=hint, file=name)
    return game.frames


def _digest(problem: Problem) -> str:
    domain = problem.domain
    givens = [problem.items(g) if g.is_list else int(problem.given(g)) for g in domain.givens.values()]
    digest = hashlib.sha256(repr(givens).encode())
    for variable in domain.tables:
        digest.update(repr(problem.table(variable).tolist()).encode())
    return digest.hexdigest()[:16]
