"""The options for reading a map: values laid over whatever it says, and what its numbers or pixels mean."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real

from planner.language.diagnostics import InputError, Source, did_you_mean, listed
from planner.language.domain import Domain
from planner.maps.formats import Format
from planner.maps.map import Map
from planner.maps.size import MAX_SIDE
from planner.maps.text import clean_source
from planner.maps.values import Written, assign, is_whole, settable


@dataclass(frozen=True)
class Overrides:
    start: tuple[int, int] | None = None
    goal: tuple[int, int] | None = None
    parameters: Mapping[str, object] | None = None
    wall: float | str | None = None
    cell_size: int | None = None
    agents: int | None = None

    def __post_init__(self) -> None:
        check_names("parameters", self.parameters)
        if isinstance(self.wall, bool) or not isinstance(self.wall, Real | str | None):
            raise InputError('`wall` must be a number, a word, or "none"')
        if self.cell_size is not None and not (is_whole(self.cell_size) and 0 < self.cell_size <= MAX_SIDE):
            raise InputError(f"`cell_size` must be a whole number from 1 to {MAX_SIDE}")
        if self.agents is not None and not (is_whole(self.agents) and self.agents > 0):
            raise InputError("`agents` must be a whole number, 1 or more")

    @property
    def wall_text(self) -> str | None:
        return None if self.wall is None else str(self.wall).strip()

    def require_use(self, format: Format, source: Source) -> None:
        """An option that changed nothing would hide a misunderstanding."""
        if self.agents and format.name != "scenario":
            raise InputError(f"`--agents` is for a `.scen` file, and this is {format.kind}", file=source.name)
        if self.cell_size not in (None, 1) and format.name not in ("bitmap", "occupancy"):
            raise InputError(f"`--cell-size` is for pictures, and this is {format.kind}", file=source.name)
        if self.wall_text not in (None, "none") and format.name not in ("bitmap", "table", "grid"):
            raise InputError(
                f"`--wall` is for tables and pictures, and this is {format.kind}", file=source.name
            )

    def names(self, domain: Domain) -> set[str]:
        """What these would set in a domain."""
        names = set(self.parameters or ())
        if self.start is not None:
            names.add("start")
        if self.goal is not None and domain.goal_place:
            names.add(domain.goal_place.name)
        return names

    def fingerprint(self) -> str:
        parameters = sorted((name, str(value)) for name, value in (self.parameters or {}).items())
        reading = () if self.wall is self.cell_size is None else (self.wall_text, self.cell_size)
        ends = (None if cell is None else tuple(cell) for cell in (self.start, self.goal))
        return repr((*ends, parameters, *reading, *([self.agents] if self.agents else [])))

    def apply(self, map: Map) -> Map:
        domain = map.domain
        values = dict(self.parameters or {})
        if self.start is not None:
            values["start"] = self.start
        if self.goal is not None:
            if domain.goal_place is None:
                hint = "`--goal` needs rules whose goal names exactly one place other than `start`"
                raise InputError(f"{domain.name} has no goal cell to set", hint=hint, file=map.source.name)
            values[domain.goal_place.name] = self.goal
        for name, value in values.items():
            _check_settable(domain, name)
            assign(map, name, _parsed(name, value) if isinstance(value, str) else _written(value))
            map.spans.pop(name, None)
        return map


def check_names(keyword: str, mapping: object) -> None:
    if mapping is not None and not (
        isinstance(mapping, Mapping) and all(isinstance(key, str) for key in mapping)
    ):
        raise InputError(f"`{keyword}` must be a dictionary from names to values")


def _check_settable(domain: Domain, name: str) -> None:
    known = [key for key in settable(domain) if key in domain.givens or domain.variables[key].index is None]
    if name not in known:
        hint = did_you_mean(name, known, f"it can set {listed(known, 'and')}")
        raise InputError(f"{domain.name} has no parameter called `{name[:40]}`", hint=hint)


def _parsed(name: str, text: str) -> Written:
    from planner.maps.native import parse_value

    return parse_value(clean_source(text.strip(), f"--set {name}"))


def _written(value: object, depth: int = 0) -> Written:
    value = value.tolist() if hasattr(value, "tolist") else value  # From NumPy.
    if isinstance(value, tuple | list) and depth < 2:
        items = [_written(item, depth + 1) for item in value]
        return Written(tuple(items) if isinstance(value, tuple) else items)
    return Written(value)
