"""One level of a file, not yet built."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from planner.language.diagnostics import InputError, Source
from planner.language.domain import Domain
from planner.maps.map import Map
from planner.model.problem import Problem

NamedFiles: TypeAlias = dict[str, Source | InputError | None]  # The files that a file names, once read.


class Entry(NamedTuple):
    """A map, a level of a collection or a query. A mistake in it shows only when `read` is called."""

    domain: Domain
    read: Callable[[], Map | Problem]  # A query gives a problem, which shares its map with the others.
    texts: tuple[str, ...]  # The map, without the file's other levels.
    title: str | None = None
    expected: float | None = None
