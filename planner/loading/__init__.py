"""From files to problems: finds the domain, reads the map, and applies the options."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Protocol, TypeAlias

from planner.language.diagnostics import InputError, Source
from planner.language.domain import Domain
from planner.loading.collection import Levels
from planner.loading.domains import bundled_domains, load_domain
from planner.loading.overrides import Overrides
from planner.maps.sources import is_table, map_source, read_map_file, table_source
from planner.maps.text import path_text
from planner.model.problem import Problem

__all__ = [
    "Levels",
    "bundled_domains",
    "levels",
    "load",
    "load_domain",
    "loads",
    "open_levels",
    "read_map_file",
]

Path: TypeAlias = str | os.PathLike[str]
Cell: TypeAlias = tuple[int, int]


class _Array(Protocol):
    def __array__(self) -> Any: ...


Table: TypeAlias = Sequence[Sequence[Any]] | _Array


def load(
    path: Path | Table,
    *,
    domain: Path | Domain | None = None,
    level: int | None = None,
    start: Cell | None = None,
    goal: Cell | None = None,
    parameters: Mapping[str, object] | None = None,
    wall: float | str | None = None,
    cell_size: int | None = None,
    agents: int | None = None,
) -> Problem:
    """The problem in a file, on standard input for `-`, or in a list of lists or an array.

    A file with several needs `level`, from 1. With `agents`, so many queries of a `.scen` file are one problem.
    """
    return _one(_opened(path, domain, Overrides(start, goal, parameters, wall, cell_size, agents)), level)


def loads(
    text: str | bytes | Table,
    *,
    domain: Path | Domain | None = None,
    level: int | None = None,
    start: Cell | None = None,
    goal: Cell | None = None,
    parameters: Mapping[str, object] | None = None,
    wall: float | str | None = None,
    cell_size: int | None = None,
    agents: int | None = None,
) -> Problem:
    """Like `load`, for the text of a map, a list of its lines, or the bytes of its file."""
    if isinstance(text, list | tuple) and text and all(isinstance(line, str) for line in text):
        text = "\n".join(line.removesuffix("\n") for line in text)
    if isinstance(text, str | bytes | bytearray):
        source = map_source(text, "<text>")
    elif is_table(text):
        source = table_source(text)
    else:
        hint = "`planner.load` takes a path" if isinstance(text, os.PathLike) else ""
        raise InputError(f"expected the text of a map, not `{type(text).__name__}`", hint=hint)
    return _one(_opened(source, domain, Overrides(start, goal, parameters, wall, cell_size, agents)), level)


def levels(
    path: Path | Table,
    *,
    domain: Path | Domain | None = None,
    level: int | None = None,
    start: Cell | None = None,
    goal: Cell | None = None,
    parameters: Mapping[str, object] | None = None,
    wall: float | str | None = None,
    cell_size: int | None = None,
    agents: int | None = None,
) -> Iterator[Problem]:
    """Each level of a collection or query of a `.scen` file, in order. A single map is one level."""
    found = _opened(path, domain, Overrides(start, goal, parameters, wall, cell_size, agents))
    return map(found.problem, range(1, len(found) + 1)) if level is None else iter([_one(found, level)])


def open_levels(
    path: Path | Table | Source, *, domain: Path | Domain | None = None, **options: Any
) -> Levels:
    """Like `levels`, but in any order, and one bad level does not hide the others."""
    return _opened(path, domain, Overrides(**options))


def _opened(path: Path | Table | Source, domain: Path | Domain | None, overrides: Overrides) -> Levels:
    rules = None if domain is None else load_domain(domain)
    if not isinstance(path, Source):
        path = table_source(path) if is_table(path) else read_map_file(path_text(path))
    return Levels(path, rules, overrides)


def _one(found: Levels, level: int | None) -> Problem:
    if level is None and len(found) > 1:
        hint = "pick one with `--level N`, or solve them all with `planner batch`"
        raise InputError(f"the file has {len(found)} levels", hint=hint, file=found.source.name)
    problem = found.problem(1 if level is None else level)
    problem.family.size = 1  # The file's other queries will not follow.
    return problem
