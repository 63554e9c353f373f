"""One level of a file, not yet built."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from planner.language.diagnostics import InputError, Source
from planner.language.domain import Domain
from planner.loading.overrides import Overrides
from planner.maps.map import Map
from planner.maps.obstacles import refuse_ends_on_walls
from planner.model.problem import Problem

NamedFiles: TypeAlias = dict[str, Source | InputError | None]  # The files that a file names, once read.


class Entry(NamedTuple):
    """A map, a level of a collection or a query. A mistake in it shows only when `problem` is called."""

    domain: Domain
    problem: Callable[[], Problem]
    texts: Callable[[], tuple[str, ...]]  # The map, without the file's other levels.
    title: str | None = None
    expected: float | None = None
    map: Callable[[], Map] | None = None  # Without the checks that `problem` makes. A query has none.


def entry_for(
    domain: Domain, read: Callable[[], Map], texts: list[str], overrides: Overrides, title: str | None = None
) -> Entry:
    def map() -> Map:
        return overrides.apply(read())

    def problem() -> Problem:
        found = map()
        refuse_ends_on_walls(found, found.values)
        return Problem(found)

    return Entry(domain, problem, lambda: ("\n".join(texts),), title, map=map)
