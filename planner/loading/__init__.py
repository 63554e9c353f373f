"""From files to problems: finds the domain, reads the map, and applies the options."""

import os
from collections.abc import Iterator, Mapping
from typing import TypeAlias

from planner.language.diagnostics import InputError, Source
from planner.language.domain import Domain
from planner.loading.collection import Levels
from planner.loading.domains import bundled_domains, load_domain
from planner.loading.overrides import Overrides
from planner.loading.preview import read_map_file, read_map_text
from planner.model.problem import Problem

__all__ = ["Levels", "bundled_domains", "levels", "load", "load_domain", "loads", "open_levels"]

Path: TypeAlias = str | os.PathLike[str]
Cell: TypeAlias = tuple[int, int]


def load(
    path: Path,
    *,
    domain: Path | Domain | None = None,
    level: int | None = None,
    start: Cell | None = None,
    goal: Cell | None = None,
    parameters: Mapping[str, object] | None = None,
) -> Problem:
    """The problem in a file, or on standard input for `-`. A file with several needs `level`, from 1."""
    return _one(open_levels(path, domain=domain, start=start, goal=goal, parameters=parameters), level)


def loads(
    text: str | bytes,
    *,
    domain: Path | Domain | None = None,
    level: int | None = None,
    start: Cell | None = None,
    goal: Cell | None = None,
    parameters: Mapping[str, object] | None = None,
) -> Problem:
    """Like `load`, for the text of a map, or the bytes of its file."""
    if not isinstance(text, str | bytes | bytearray):
        hint = "`planner.load` takes a path" if isinstance(text, os.PathLike) else ""
        raise InputError(f"expected the text of a map, not `{type(text).__name__}`", hint=hint)
    rules = None if domain is None else load_domain(domain)
    return _one(Levels(read_map_text(text, rules), rules, Overrides(start, goal, parameters)), level)


def levels(
    path: Path,
    *,
    domain: Path | Domain | None = None,
    level: int | None = None,
    start: Cell | None = None,
    goal: Cell | None = None,
    parameters: Mapping[str, object] | None = None,
) -> Iterator[Problem]:
    """Each level of a collection or query of a `.scen` file, in order. A single map is one level."""
    found = open_levels(path, domain=domain, start=start, goal=goal, parameters=parameters)
    return map(found.problem, range(1, len(found) + 1)) if level is None else iter([_one(found, level)])


def open_levels(
    path: Path | Source,
    *,
    domain: Path | Domain | None = None,
    start: Cell | None = None,
    goal: Cell | None = None,
    parameters: Mapping[str, object] | None = None,
) -> Levels:
    """Like `levels`, but in any order, and one bad level does not hide the others."""
    rules = None if domain is None else load_domain(domain)
    source = path if isinstance(path, Source) else read_map_file(path, rules)
    return Levels(source, rules, Overrides(start, goal, parameters))


def _one(found: Levels, level: int | None) -> Problem:
    if level is None and len(found) > 1:
        hint = "pick one with `--level N`, or solve them all with `planner batch`"
        raise InputError(f"the file has {len(found)} levels", hint=hint, file=found.source.name)
    problem = found.problem(1 if level is None else level)
    problem.family.size = 1  # The file's other queries will not follow.
    return problem
