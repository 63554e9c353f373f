"""The levels of one file, built only on demand."""

from planner.language.diagnostics import InputError, Source
from planner.language.domain import Domain
from planner.loading.entry import Entry, NamedFiles
from planner.loading.overrides import Overrides
from planner.loading.readers import entries_in
from planner.maps.map import Map
from planner.maps.obstacles import refuse_ends_on_walls
from planner.maps.values import is_whole
from planner.model.problem import Problem


class Levels:
    """Levels count from 1, and a mistake in one does not spoil the others.

    A pickled copy carries every text that it needs, so it works on a machine that lacks the files.
    """

    def __init__(
        self, source: Source, domain: Domain | None, overrides: Overrides, named: NamedFiles | None = None
    ) -> None:
        self.source = source
        self._overrides = overrides
        self._named = {} if named is None else named
        self._entries = list(entries_in(source, domain, overrides, self._named))
        self.domain = self._entries[0].domain

    def __len__(self) -> int:
        return len(self._entries)

    def __reduce__(self) -> tuple[type["Levels"], tuple[object, ...]]:
        return Levels, (self.source, self.domain, self._overrides, self._named)

    def problem(self, level: int) -> Problem:
        found = self._entry(level).read()
        if isinstance(found, Problem):
            return found
        map = self._overrides.apply(found)
        refuse_ends_on_walls(map, map.values)
        return Problem(map)

    def map(self, level: int) -> Map:
        """What the file says, even if the rules would refuse it."""
        found = self._entry(level).read()
        return found.map if isinstance(found, Problem) else self._overrides.apply(found)

    def title(self, level: int) -> str | None:
        return self._entry(level).title

    def expected(self, level: int) -> float | None:
        """A query's published length."""
        return self._entry(level).expected

    def texts(self, level: int) -> tuple[str, ...]:
        """All that a level's answer depends on: the rules, the options and its own map."""
        return (self.domain.source.text, self._overrides.fingerprint(), *self._entry(level).texts)

    def _entry(self, level: int) -> Entry:
        if not is_whole(level):
            raise InputError(f"`level` must be a whole number, not `{type(level).__name__}`")
        if not 1 <= level <= len(self):
            hint = f"the levels are 1 to {len(self)}" if len(self) > 1 else "the file has only one"
            raise InputError(f"there is no level {level}", hint=hint, file=self.source.name)
        return self._entries[level - 1]
