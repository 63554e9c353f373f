"""Builds lark parsers from the bundled grammars, through a private cache."""

import os
import sys
import zlib
from importlib import import_module
from typing import Any

from lark import Lark


def package_folder(package: str) -> str:
    """Where a bundled data package lies. `importlib.resources` takes longer to import than a small solve."""
    return str(import_module(package).__path__[0])


def grammar_text(name: str) -> str:
    with open(os.path.join(package_folder("planner.grammar"), f"{name}.lark"), encoding="utf-8") as file:
        return file.read()


def build_parser(name: str, **options: Any) -> Lark:
    """An LALR parser for `grammar/NAME.lark`."""
    text = grammar_text(name)
    cache = _cache_file(f"{name}-{zlib.crc32(text.encode()):08x}")  # Each release keeps its own.
    return Lark(text, parser="lalr", cache=cache or False, **options)


def _cache_file(name: str) -> str | None:
    """The cache is a pickle, so it is used only in a folder that nobody else can write to."""
    root = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    folder = os.path.join(root, "grid-planner")
    if not os.path.isabs(folder):
        return None
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
        status = os.stat(folder)
    except OSError:
        return None
    if sys.platform != "win32" and (status.st_uid != os.getuid() or status.st_mode & 0o022):
        return None
    return os.path.join(folder, f"{name}.{sys.implementation.cache_tag}.lark-cache")
