"""Finds the modules of a user's own that a Python file imports. Installed libraries do not count."""

import ast
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}


def own_modules(path: str, imported: Iterable[str]) -> dict[str, list[Path]]:
    """The files of each, by its top-level name, and so on through their imports. A package counts whole.

    `imported` names those that running the file brought in. Reading it finds those that its functions import.
    """
    found: dict[str, list[Path]] = {}
    pending = [*imported, *_named_in(Path(path))]
    while pending:
        name = pending.pop().partition(".")[0]
        if name not in found:
            found[name] = _files_of(name)
            pending += [other for file in found[name] for other in _named_in(file)]
    return {name: files for name, files in sorted(found.items()) if files}


def _named_in(file: Path) -> Iterator[str]:
    with suppress(OSError, SyntaxError, ValueError):  # Importing it will report that.
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module


def _files_of(name: str) -> list[Path]:
    try:
        spec = None if name in ("planner", "__main__") else find_spec(name)
    except (ImportError, ValueError):
        return []
    if spec and spec.submodule_search_locations:
        folders = filter(is_own, map(Path, spec.submodule_search_locations))
        return sorted(file for folder in folders for file in folder.rglob("*.py"))
    if spec and spec.has_location and spec.origin and is_own(Path(spec.origin)):
        return [Path(spec.origin)]
    return []


def is_own(path: Path) -> bool:
    return _LIBRARY_FOLDERS.isdisjoint(path.parts) and not path.is_relative_to(Path(os.__file__).parent)
