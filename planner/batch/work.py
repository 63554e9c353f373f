"""What passes between a batch and its workers, and the rows that come of it."""

import heapq
import json
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from planner import __version__
from planner.batch.payload import Payload
from planner.language.diagnostics import InputError, internal_error
from planner.search.result import Result
from planner.system.limits import LimitReached, Limits, limit_of

COLUMNS = (
    *("file", "level", "title", "status", "domain", "length", "cost", "optimal", "lower_bound", "expected"),
    *("expanded", "generated", "seconds", "limit", "check", "external", "message", "line", "column"),
    *("version", "hash", "options", "moves"),
)
_LARGEST_CHUNK = 512


class Settings(NamedTuple):
    """How each row is solved. `check` is None, or the engines to check with: none for the default."""

    search: str = "astar"
    weight: float | None = None
    heuristic: str = "auto"
    heuristic_hash: str | None = None  # The fingerprint of its code, so that editing that redoes the rows.
    without: tuple[str, ...] = ()
    check: tuple[str, ...] | None = None
    time_limit: float | None = None
    memory_limit: float | None = None
    max_expanded: int | None = None
    threads: int | None = None

    def to_json(self) -> dict[str, Any]:
        """Those that differ from the defaults. The threads change no row."""
        changed = [
            pair
            for pair in self._replace(threads=None)._asdict().items()
            if pair not in self._field_defaults.items()
        ]
        return {name: list(value) if isinstance(value, tuple) else value for name, value in changed}


class Task(NamedTuple):
    """One row to be made. A file that cannot be read is one task, with no level."""

    position: int  # In the input.
    file: str
    level: int | None = None
    title: str | None = None
    hash: str | None = None
    expected: float | None = None
    domain: str | None = None
    payload: Payload | None = None


# What a worker sends back: the fields of a result or of an error. A plan is one text, with spaces between moves.
Outcome = dict[str, Any]
Row = dict[str, Any]
Record = Callable[[Task, Outcome], None]
Tick = Callable[[], None]  # Called often, to draw progress.


def make_row(task: Task, outcome: Outcome, options: dict[str, Any]) -> Row:
    row = {"file": task.file, "level": task.level, "title": task.title, **outcome}
    if task.expected is not None:
        row["expected"] = task.expected
    return row | {"version": __version__, "hash": task.hash, "options": options}


def row_line(row: Row) -> str:
    """The row as JSON. Labels have no spaces, so a plan's text becomes a list without a look at each move."""
    if not (plan := row.get("moves")):
        return json.dumps(row)
    moves = json.dumps(plan).replace(" ", '", "')
    return json.dumps(row | {"moves": []}).replace('"moves": []', f'"moves": [{moves}]', 1)


def spreadsheet_row(line: str) -> Row:
    row: Row = json.loads(line)
    engines = [f"{result['engine']}={result['verdict']}" for result in row.get("external", ())]
    return row | {"external": engines, "options": json.dumps(row["options"]) if row["options"] else None}


def error_outcome(error: InputError, task: Task) -> Outcome:
    """A row's `file` is always its map. If the fault lies in another file, the message gives that place."""
    if error.file in (None, task.file) or task.file == "-":
        return {"status": "error", "message": error.message, "line": error.line, "column": error.column}
    place = ":".join(str(part) for part in (error.file, error.line, error.column) if part is not None)
    return {"status": "error", "message": f"{place}: {error.message}", "line": None, "column": None}


def failure(error: Exception | LimitReached, task: Task, limits: Limits) -> Outcome:
    """The outcome of a row that ended before it had a result. Even a fault of our own costs only one row."""
    if isinstance(error, LimitReached | MemoryError):
        unread = Result(
            status="gave-up", domain="", lower_bound=0, seconds=limits.elapsed, limit=limit_of(error)
        )
        return unread.to_json() | {"domain": task.domain}
    return error_outcome(error if isinstance(error, InputError) else internal_error(error), task)


class Backlog:
    """The tasks that no worker holds, earliest first. Files are opened only as their turn comes."""

    def __init__(self, tasks: Iterator[Task]) -> None:
        self._fresh = tasks
        self._returned: list[Task] = []

    def take(self, last_done: int) -> list[Task]:
        """The next chunk for a worker that finished `last_done` rows in its last turn. Empty at the end.

        Chunks grow while rows are quick, so that messages cost next to nothing, and shrink when they are slow,
        so that no worker hoards.
        """
        size = max(1, min(2 * last_done, _LARGEST_CHUNK))
        chunk = [heapq.heappop(self._returned) for _ in range(min(size, len(self._returned)))]
        return chunk + list(islice(self._fresh, size - len(chunk)))

    def count_up_to(self, most: int) -> int:
        self.give_back(islice(self._fresh, max(0, most - len(self._returned))))
        return min(most, len(self._returned))

    def give_back(self, tasks: Iterable[Task]) -> None:
        for task in tasks:
            heapq.heappush(self._returned, task)
