"""One level of a file, not yet built."""

from collections.abc import Callable
from typing import NamedTuple

from planner.language.domain import Domain
from planner.loading.overrides import Overrides
from planner.maps.map import Map
from planner.model.problem import Problem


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

    return Entry(domain, lambda: Problem(map()), lambda: ("\n".join(texts),), title, map=map)
