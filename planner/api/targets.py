"""The picture files that a function may write."""

import os
from collections.abc import Collection, Iterable

from planner.language.diagnostics import InputError, listed
from planner.system.files import OutputFile, PathLike

# How our pictures begin. A bitmap bears no mark of its maker, so it may replace any other of its format.
_SIGNATURES = {
    ".svg": rb'<svg xmlns="[^"]*" width="\d+" height="\d+" viewBox="[^"]*" role="img" font-family=',
    ".png": rb"\x89PNG",
    ".gif": rb"GIF8",
    ".html": rb'<!doctype html>.*?<script type="application/json" id="story">',
}


def picture_file(
    path: PathLike, suffixes: Collection[str], noun: str, inputs: Iterable[str], force: bool
) -> OutputFile:
    if suffix_of(path) not in suffixes:
        hint = f"end the name in {listed(suffixes)}"
        raise InputError(f"this is not a kind of {noun}", hint=hint, file=os.fspath(path))
    return OutputFile(path, _SIGNATURES[suffix_of(path)], inputs, force)


def suffix_of(path: PathLike) -> str:
    return os.path.splitext(path)[1].lower()
