"""Ties each row to the very code of a user's heuristic that made it."""

from pathlib import Path

from planner.language.diagnostics import InputError
from planner.search.result import HEURISTICS
from planner.system.limits import LimitReached, Limits
from planner.system.processes import Connection, Worker
from planner.system.user_code import digest_of, fingerprint

_LEAST_SECONDS = 10  # For loading the file, however short the rows' limit is.


def heuristic_hash(heuristic: str, seconds: float | None) -> str | None:
    """The fingerprint of FILE.py:FUNCTION. Only running the file shows what it imports, so a child process does."""
    if not (path := _file_of(heuristic)):
        return None
    with Worker(_send_fingerprint, path, fork=True) as worker:
        try:
            return str(worker.receive(Limits(seconds and max(seconds, _LEAST_SECONDS))))
        except (ChildProcessError, LimitReached):  # The rows will say why it does not load.
            return digest_of([Path(path)])


def require_same_code(heuristic: str, expected: str) -> None:
    """A cluster's worker may have loaded the file for an earlier batch, before some of its data existed."""
    path = _file_of(heuristic)
    if path and fingerprint(path) != expected and fingerprint(path, afresh=True) != expected:
        reason = (
            "this file, with the modules and data that it loads, is not the code that the batch began with"
        )
        raise InputError(reason, file=path)


def _file_of(heuristic: str) -> str | None:
    if heuristic in HEURISTICS:
        return None
    from planner.search.heuristics.user import file_of  # It brings in lark and the checker.

    return file_of(heuristic)


def _send_fingerprint(connection: Connection, path: str) -> None:
    connection.send(fingerprint(path))
