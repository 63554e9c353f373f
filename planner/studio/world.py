"""What the studio has opened, and the problem that an edited copy of it describes."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from planner.language.diagnostics import InputError, Source, Span
from planner.loading import Levels, open_levels
from planner.loading.domains import domain_in
from planner.maps.formats import MAP_LINE, format_of
from planner.maps.map import Map
from planner.maps.syntax import span_at
from planner.maps.text import clean_source, unindented
from planner.model.problem import Problem
from planner.studio.sketch import Sketch

Cell: TypeAlias = tuple[int, int]


class WorldDraft(NamedTuple):
    """All that the page can edit."""

    map: str
    rules: str | None = None  # None if the map's file holds its rules.
    level: int = 1
    start: Cell | None = None  # From the command line. The two are never saved.
    goal: Cell | None = None

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "WorldDraft":
        start, goal = (fields[name] and tuple(fields[name]) for name in ("start", "goal"))
        return cls(fields["map"], fields["rules"], fields["level"], start, goal)


class World(NamedTuple):
    """What stays the same while the studio runs."""

    map_name: str
    rules_name: str | None
    parameters: tuple[tuple[str, object], ...] = ()
    reference: str = ""  # How a `map` line would name the rules.
    named: tuple[str, bool] | None = None  # The `MapLine` of the file as it was opened, without its span.
    heuristic: str | None = None  # From the command line, and so the only one that may name a file.
    wall: str | None = None

    def levels(self, draft: WorldDraft) -> Levels:
        """The rules are always those that were opened, so no edit can make the studio read another file."""
        return _levels(self, draft._replace(level=1))

    @lru_cache(maxsize=3)  # noqa: B019  # A world is a value, so keeping it alive costs nothing.
    def map(self, draft: WorldDraft) -> Map:
        return self.levels(draft).map(draft.level)

    @lru_cache(maxsize=3)  # noqa: B019
    def problem(self, draft: WorldDraft) -> Problem:
        levels = self.levels(draft)
        line = map_line(levels.source)
        if line and not _names_open_rules(self, line, levels.domain.name):
            hint = f"write `map {self.reference or levels.domain.name}`, or save and start the studio again"
            raise InputError("this line does not name the rules that are open", line.span, hint=hint)
        return Problem(self.map(draft))

    def sketch(self, draft: WorldDraft) -> Problem:
        """The problem, or as much of it as can be drawn."""
        try:
            return self.problem(draft)
        except InputError:
            return Sketch(self.map(draft))


class MapLine(NamedTuple):
    name: str  # Of the rules. Empty if the line gives none.
    span: Span
    follows_rules: bool  # Whether the file holds its own rules, above this line.


def map_line(source: Source) -> MapLine | None:
    """The first line of a map in the planner's own syntax."""
    format = format_of(source)
    kind, source = format.name, unindented(source, format.start)
    found = MAP_LINE.search(source.text) if kind in ("rules", "native") else None
    if found is None:
        return None
    span = span_at(source, found.start(), len(found[0]))
    return MapLine((found[1] or "").strip('"'), span, follows_rules=kind == "rules")


@lru_cache(maxsize=2)
def _levels(world: World, draft: WorldDraft) -> Levels:
    source = clean_source(draft.map, world.map_name)
    domain = domain_in(clean_source(draft.rules or "", world.rules_name) if world.rules_name else source)
    if (format := format_of(source)).name in ("scenario", "occupancy"):  # These name other files.
        raise InputError(
            f"{format.kind} cannot be edited here", Span(source, 1), hint="open a map that is text"
        )
    ends = {"start": draft.start, "goal": draft.goal}
    return open_levels(source, domain=domain, parameters=dict(world.parameters), wall=world.wall, **ends)


def _names_open_rules(world: World, line: MapLine, domain_name: str) -> bool:
    if world.rules_name is None:
        return line.name in ("", domain_name)
    is_reference = line.name == world.reference.strip('"') and not line.follows_rules
    return is_reference or (line.name, line.follows_rules) == world.named
