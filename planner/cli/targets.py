"""The files that a command is to write. Each is guarded, before the work, against replacing what it should not."""

import os
from argparse import Namespace
from collections.abc import Collection, Sequence

from planner.language.diagnostics import InputError, listed
from planner.system.files import OutputFile
from planner.system.spreadsheets import Spreadsheet

# The arguments, of any command, that may name a file to read.
_INPUTS = ("map", "maps", "paths", "plan", "plans", "domain", "game", "opponent", "agent", "heuristic")
# How our pictures begin. A bitmap bears no mark of its maker, so it may replace any other of its format.
_SIGNATURES = {
    ".svg": rb'<svg xmlns="[^"]*" width="\d+" height="\d+" viewBox="[^"]*" role="img" font-family=',
    ".png": rb"\x89PNG",
    ".gif": rb"GIF8",
    ".html": rb'<!doctype html>.*?<script type="application/json" id="story">',
}


def output_file(args: Namespace, path: str, signature: bytes | None) -> OutputFile:
    return OutputFile(path, signature, _inputs(args), args.force)


def spreadsheet(args: Namespace, columns: Sequence[str]) -> Spreadsheet | None:
    """The file of `--csv`, if one was given."""
    return None if args.csv is None else Spreadsheet(args.csv, columns, _inputs(args), args.force)


def picture_file(args: Namespace, path: str, suffixes: Collection[str], noun: str) -> OutputFile:
    if suffix_of(path) not in suffixes:
        hint = f"end the name in {listed(suffixes)}"
        raise InputError(f"this is not a kind of {noun}", hint=hint, file=path)
    return output_file(args, path, _SIGNATURES[suffix_of(path)])


def suffix_of(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def _inputs(args: Namespace) -> list[str]:
    names: list[str] = []
    for argument in _INPUTS:
        value = getattr(args, argument, None) or []
        names += [value] if isinstance(value, str) else value
    return names + [name.rpartition(":")[0] for name in names]  # The file of FILE.py:NAME.
