"""A map that its rules refuse, made fit to draw, so that a half-finished level can be finished on the board."""

from copy import copy
from typing import Any

from planner.language.diagnostics import InputError
from planner.language.tree import NONE, Given, Variable
from planner.maps.map import Map, Table, filled_table
from planner.model.problem import Problem


class Sketch(Problem):
    """It makes no checks, and a value that is missing or out of range gets a stand-in. Never search it."""

    def __init__(self, map: Map) -> None:
        map = copy(map)
        map.domain = domain = copy(map.domain)
        domain.checks = []
        if "start" not in map.values and not domain.givens["start"].default:
            domain.has_agent = False
        super().__init__(map)

    def _given(self, given: Given) -> Any:
        try:
            return super()._given(given)
        except InputError:
            stand_in = NONE if given.type.nullable else self.default(given.type)
            return self._values.setdefault(given, () if given.is_list else stand_in)

    def table(self, variable: Variable) -> Table:
        try:
            return super().table(variable)
        except InputError:
            stand_in = NONE if variable.type.nullable else self.default(variable.type)
            self._values[variable] = table = filled_table(stand_in, len(self.keys(variable)))
            return table
