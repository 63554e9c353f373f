"""The problems that stand in for the true one during a game."""

from collections.abc import Collection, Iterable
from copy import copy
from functools import lru_cache
from typing import TypeAlias

from planner.language.diagnostics import Source, Span
from planner.language.domain import Domain
from planner.maps.map import Map
from planner.model.problem import Problem

HiddenValues: TypeAlias = dict[int, tuple[int, ...]]  # For some cells, the value of each hidden field.
NOWHERE = Span(Source("the map as the agent knows it", ""), 1)


@lru_cache(maxsize=16)
def unchecked(domain: Domain) -> Domain:
    """The rules without their checks, which speak of a whole map before the first move."""
    if not domain.checks:
        return domain
    lenient = copy(domain)
    lenient.checks = []
    return lenient


def with_opponent(problem: Problem, cell: int | None) -> Problem:
    place = problem.domain.game.opponent
    if place is None or cell is None or problem.given(place) == cell:
        return problem
    return problem.with_values({place.name: cell})


def masked(problem: Problem, cells: Collection[int] = ()) -> Problem:
    """A copy in which `cells` have no hidden field set, and from which the map's text cannot be reached."""
    old = problem.map
    new = Map(unchecked(problem.domain), old.rows, old.columns, NOWHERE)
    new.present, new.values = old.present, dict(old.values)
    new.layers, new.patches = dict(old.layers), dict(old.patches)
    new.things = {name: [item._replace(span=NOWHERE) for item in items] for name, items in old.things.items()}
    for field in problem.domain.game.hidden:
        layer = new.layers[field.name] = copy(problem.table(field))
        new.patches.pop(field.name, None)
        for cell in cells:
            layer[cell] = 0
    return Problem(new)


def hidden_values(problem: Problem, cells: Iterable[int]) -> HiddenValues:
    return {cell: tuple(problem.table(field)[cell] for field in problem.domain.game.hidden) for cell in cells}


def with_hidden_values(apparent: Problem, values: HiddenValues) -> Problem:
    """A `masked` problem in which some more cells have come to light."""
    map = copy(apparent.map)
    map.layers = dict(map.layers)
    for number, field in enumerate(apparent.domain.game.hidden):
        layer = map.layers[field.name] = copy(map.layers[field.name])
        for cell, fields in values.items():
            layer[cell] = fields[number]
    return Problem(map)
