"""Results go to standard output; progress, statistics and errors go to standard error."""

import errno
import io
import json
import os
import re
import sys
import time
from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import Any

from planner.language.diagnostics import InputError
from planner.system.limits import stop_interrupting
from planner.system.streams import silence


class Exit(IntEnum):
    OK = 0
    NO = 1  # Proved unsolvable, an invalid plan, a game not won.
    BAD_INPUT = 2
    GAVE_UP = 3
    DISAGREE = 4
    INTERNAL_ERROR = 70
    INTERRUPTED = 130
    CLOSED_PIPE = 141  # What a shell reports for any other program in that place.


EXIT_FOR_STATUS = {
    **dict.fromkeys(("solved", "valid", "agree", "won"), Exit.OK),
    **dict.fromkeys(("unsolvable", "invalid", "lost", "stuck", "move-limit"), Exit.NO),
    "error": Exit.BAD_INPUT,
    "gave-up": Exit.GAVE_UP,
    "disagree": Exit.DISAGREE,
}

# What a terminal would obey, tabs and line ends aside, and what would reverse the text on a line.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

_progress_shown = False


def prepare() -> None:
    """Makes both streams exist, and take any text whatever their encoding."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def write(text: str) -> None:
    """Prints on standard output, at once."""
    write_verbatim(_escaped(text))


def write_verbatim(text: str) -> None:
    """For text that is already safe to print: JSON, or a picture with colours of our own."""
    clear_progress()
    try:
        sys.stdout.write(text + "\n")
        sys.stdout.flush()
    except OSError as error:
        silence(sys.stdout)  # Or Python would try again as it exits.
        # Windows reports a closed pipe as an invalid argument.
        if isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL):
            raise BrokenPipeError from None
        raise InputError(f"cannot write to standard output: {error.strerror or error}") from None


def write_json(fields: Mapping[str, Any]) -> None:
    write_verbatim(json.dumps(fields))


def finish(as_json: bool, fields: Mapping[str, Any], text: str) -> None:
    """Prints a command's result in the form asked for. From here on, no limit can take the result back."""
    stop_interrupting()
    if as_json:
        write_json(fields)
    else:
        write(text)


def note(text: str) -> None:
    """Prints on standard error. If that fails, there is nowhere left to say so."""
    clear_progress()
    _write_error(_escaped(text) + "\n")


def progress_line() -> Callable[[str], None] | None:
    """A function that shows what the run is doing on one line, if standard error is a terminal."""
    is_old_console = sys.platform == "win32" and "WT_SESSION" not in os.environ  # It prints escape codes.
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb" or is_old_console:
        return None
    began = time.monotonic()

    def show(status: str) -> None:
        global _progress_shown
        _progress_shown = True
        width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
        line = f"{time.monotonic() - began:.1f} s  {_escaped(status) or 'working'}"
        _write_error(f"\r{line[: width - 1]}\x1b[K")

    return show


def clear_progress() -> None:
    global _progress_shown
    if _progress_shown:
        _progress_shown = False
        _write_error("\r\x1b[K")


def error_fields(error: InputError) -> dict[str, Any]:
    place = {"file": error.file, "line": error.line, "column": error.column}
    return {"status": "error", "message": error.message} | place


def error_line(error: InputError) -> str:
    """For one row of many."""
    return f"error: {error.message}" + (f" (line {error.line})" if error.line else "")


def gave_up_text(limit: str | None) -> str:
    return "gave up at the " + ("limit on expanded states" if limit == "expanded" else f"{limit} limit")


def _escaped(text: str) -> str:
    """Messages quote rules, titles and file names, which may be a stranger's."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def _write_error(text: str) -> None:
    try:
        sys.stderr.write(text)
        sys.stderr.flush()
    except OSError:
        silence(sys.stderr)
