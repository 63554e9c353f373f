"""The values that each variable can take on one map. A set may hold too many, but never too few."""

from collections.abc import Iterable
from typing import TypeAlias

from planner.language.tree import NONE, Variable
from planner.model.problem import Problem
from planner.pddl.closing import Total
from planner.pddl.encoding import Encoding
from planner.pddl.sizes import MAX_ROWS, MAX_VALUES, require_within

Values: TypeAlias = frozenset[int]

_NARROW = 64  # A range this small is taken whole.
_PATIENCE = 16  # A wider one is followed value by value, until it has grown this often.
_HINT = "each value is an object in PDDL, so narrow the range"


class VariableValues:
    def __init__(self, problem: Problem, encoding: Encoding) -> None:
        self._problem = problem
        self._totals = encoding.closing.totals if encoding.closing else {}
        self._growth = dict.fromkeys(encoding.vocabulary.fluents, 0)
        self.of: dict[Variable, Values] = {}
        for variable in encoding.vocabulary.fluents:
            type = variable.type
            if variable.index and variable.index.numeric:
                self._limit(variable, len(problem.extent(variable.index)), "indices")
            if not type.numeric or (type.bounds and len(problem.extent(type)) <= _NARROW):
                self.of[variable] = frozenset([*problem.every(type), *[NONE] * type.optional])
            else:  # The variables of the goal's loops have no range, and start at 0.
                self.of[variable] = frozenset(problem.table(variable) if type.bounds else [0])

    def grow(self, stored: Iterable[tuple[Variable, Values]]) -> bool:
        """Takes in what the actions may store, and says whether any of it is new."""
        before = dict(self.of)
        for variable, values in stored:
            if variable not in self._totals and not values <= self.of[variable]:
                self.of[variable] |= values
        for variable, total in self._totals.items():
            self.of[variable] = self._sums(variable, total)
        grown = [variable for variable in self.of if len(self.of[variable]) > len(before[variable])]
        for variable in grown:
            self._growth[variable] += 1
            if variable.type.bounds and self._growth[variable] >= _PATIENCE:
                extent = self._problem.extent(variable.type)
                self._limit(variable, len(extent))
                self.of[variable] = frozenset(extent)
            self._limit(variable, len(self.of[variable]))
        return bool(grown)

    def _sums(self, variable: Variable, total: Total) -> Values:
        addends = self.of[total.addend] if total.addend else {1}
        times = (
            len(self.of[total.cursor]) if total.cursor else max(self.of[total.length]) if total.length else 0
        )
        sums, newest = {0}, {0}
        for _ in range(times):
            what = f"the table of `{variable.name}`"
            require_within(MAX_ROWS, len(newest) * len(addends), what, "rows", variable.span, _HINT)
            newest = {so_far + addend for so_far in newest for addend in addends} - sums
            sums |= newest
            self._limit(variable, len(sums))
        return frozenset(sums)

    def _limit(self, variable: Variable, size: int, unit: str = "values") -> None:
        require_within(MAX_VALUES, size, f"the range of `{variable.name}`", unit, variable.span, _HINT)
