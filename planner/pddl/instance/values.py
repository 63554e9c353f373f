"""The values that each variable can take on one map. A set may hold too many, but never too few."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import product
from typing import TypeAlias

from planner.language.tree import NONE, Local, Type, Variable
from planner.model.frames import Undefined
from planner.model.problem import Problem
from planner.pddl.instance.sizes import MAX_ROWS, MAX_VALUES, require_within
from planner.pddl.lifted.encoding import Encoding
from planner.pddl.lowering.flow import Accumulator, LoopCounter

Values: TypeAlias = frozenset[int]

_NARROW = 64  # A range this small is taken whole.
_PATIENCE = 16  # A wider one is followed value by value, until it has grown this often.
_HINT = "each value is an object in PDDL, so narrow the range"


def every_value(problem: Problem, type: Type) -> Values:
    return frozenset([*problem.every(type), NONE] if type.optional else problem.every(type))


class VariableValues:
    """Of a register, only the values that it holds while it is in use are counted."""

    def __init__(self, problem: Problem, encoding: Encoding) -> None:
        self._problem = problem
        self._register_of = encoding.program.staging.register_of
        induction = encoding.program.staging.induction
        self._induction = {self._register_of[x]: induction[x] for x in induction if x in self._register_of}
        self._growth: Counter[Variable] = Counter()
        self.of: dict[Variable, Values] = {}
        for variable in encoding.vocabulary.fluents:
            type = variable.type
            if variable.index and variable.index.numeric:
                self._limit(variable, len(problem.extent(variable.index)), "indices")
            if not type.numeric or (type.bounds and len(problem.extent(type)) <= _NARROW):
                self.of[variable] = every_value(problem, type)
            else:
                self.of[variable] = frozenset(problem.table(variable) if type.bounds else ())

    def grow(self, stored: Iterable[tuple[Variable, Values]]) -> bool:
        """Takes in what the actions may store, and says whether any of it is new."""
        before = dict(self.of)
        counted: defaultdict[Variable, Values] = defaultdict(frozenset)
        for variable, values in stored:
            known = counted if variable in self._induction else self.of
            if not values <= known[variable]:
                known[variable] |= values
        for variable, how in self._induction.items():
            if isinstance(how, LoopCounter):
                self.of[variable] |= self._counts(variable, how, counted[variable])
            else:
                self.of[variable] |= self._sums(variable, how)
        grown = [variable for variable in self.of if len(self.of[variable]) > len(before[variable])]
        self._growth.update(grown)
        for variable in grown:
            if variable.type.bounds and self._growth[variable] >= _PATIENCE:
                extent = self._problem.extent(variable.type)
                self._limit(variable, len(extent))
                self.of[variable] = frozenset(extent)
            self._limit(variable, len(self.of[variable]))
        return bool(grown)

    def _held(self, local: Local) -> Values:
        return self.of[self._register_of[local]] if local in self._register_of else frozenset()

    def _counts(self, variable: Variable, counter: LoopCounter, stored: Values) -> Values:
        locals = counter.limit.free_locals()
        limit, limits = self._problem.evaluator.function(counter.limit, locals), []
        for values in product(*map(self._held, locals)):
            with suppress(Undefined):
                limits.append(limit(*values))
        if not (limits and stored):  # Without a limit in use, the loop never comes to its second item.
            return stored
        counts = range(min(stored), max(limits) + 1)
        self._limit(variable, len(counts))
        return frozenset(counts)

    def _sums(self, variable: Variable, total: Accumulator) -> Values:
        addends = self._held(total.addend) if total.addend else {1}
        sums, newest = {0}, {0}
        for _ in self._held(total.cursor):
            what = f"the table of `{variable.name}`"
            require_within(MAX_ROWS, len(newest) * len(addends), what, "rows", variable.span, _HINT)
            newest = {so_far + addend for so_far in newest for addend in addends} - sums
            sums |= newest
            self._limit(variable, len(sums))
        return frozenset(sums)

    def _limit(self, variable: Variable, size: int, unit: str = "values") -> None:
        require_within(MAX_VALUES, size, f"the range of `{variable.name}`", unit, variable.span, _HINT)
