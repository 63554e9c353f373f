"""The picture files that `show` and `compare` write."""

import os
from argparse import Namespace
from collections.abc import Collection

from planner.cli import options
from planner.language.diagnostics import InputError, listed
from planner.system.files import OutputFile

# How our files begin. A bitmap bears no mark of its maker, so it may replace any other of its format.
_SIGNATURES = {
    ".svg": rb'<svg xmlns="[^"]*" width="\d+" height="\d+" viewBox="[^"]*" role="img" font-family=',
    ".png": rb"\x89PNG",
    ".gif": rb"GIF8",
    ".html": rb'<!doctype html>.*?<script type="application/json" id="story">',
}


def picture_file(args: Namespace, path: str, suffixes: Collection[str], noun: str) -> OutputFile:
    if suffix_of(path) not in suffixes:
        raise InputError(
            f"this is not a kind of {noun}", hint=f"end the name in {listed(suffixes)}", file=path
        )
    return options.output_file(args, path, _SIGNATURES[suffix_of(path)])


def suffix_of(path: str) -> str:
    return os.path.splitext(path)[1].lower()
