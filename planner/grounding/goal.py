"""Grounds a problem's goal."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial
from typing import NamedTuple, TypeAlias

from planner.analysis.goal import GoalPart, Inequality, goal_parts, inequalities
from planner.control._meter import Meter
from planner.control.config import SearchConfig
from planner.grounding._goal_test import GoalTest, tabulate
from planner.language.diagnostics import Span
from planner.language.domain import Domain
from planner.language.tree import Expr, Op, Variable, negated
from planner.machine._machine import Machine
from planner.machine._variables import Layout, Variables
from planner.machine.assembler import Assembler
from planner.machine.bytecode import ZERO, Label, Program
from planner.machine.expressions import ExpressionCompiler
from planner.machine.statements import compiler_for
from planner.model.frames import Undefined
from planner.model.problem import Problem
from planner.model.quantifiers import compile_range

Facts: TypeAlias = Mapping[int, frozenset[int]]  # For some variables, the value indices that each may have.
_Row: TypeAlias = tuple[tuple[int, ...], int | None, dict[int, int | None]]
_LARGEST_TERM = 10**9  # So that sums of these fit a word.


class Goal(NamedTuple):
    """Holds if the `facts` do, the `shortfalls` add up to no more than `slack`, and `rest` accepts."""

    facts: Facts
    shortfalls: Mapping[int, list[int]] = {}  # For some variables, a number for each value index.
    slack: int = 0
    rest: Program | None = None
    is_possible: bool = True  # False if it asks for what no move brings about.
    rest_span: Span | None = None  # Of the first part that only `rest` can test.
    counted: frozenset[int] = frozenset()  # Counters whose goal has been put in terms of what they count.

    @property
    def is_facts(self) -> bool:
        return self.rest is None and not self.shortfalls


def goal_test(goal: Goal, layout: Layout, variables: Variables, meter: Meter) -> GoalTest:
    if not goal.is_possible:
        return GoalTest(layout, Goal({}, slack=-1))
    return GoalTest(
        layout, goal, Machine(goal.rest, variables, meter) if goal.rest and layout.whole else None
    )


def ground_goal(
    problem: Problem,
    goal: Expr,
    arrays: Mapping[Variable, int],
    variables: Variables,
    meter: Meter,
    config: SearchConfig,
) -> Goal:
    grounder = _Grounder(problem, arrays, variables, meter, config)
    complete = [grounder.add(part) for part in _conjuncts(problem.domain, goal)]
    rest = None if all(complete) else grounder.program(GoalPart((), goal), is_concrete=True)[0]
    parts = zip(_conjuncts(problem.domain, goal), complete, strict=True)
    spans = (e.span for part, is_complete in parts if not is_complete for e in part.expr.walk() if e.span)
    is_possible = grounder.is_possible and all(grounder.facts.values())
    return Goal(grounder.facts, grounder.shortfalls, grounder.slack, rest, is_possible, next(spans, None))


@lru_cache(maxsize=32)
def _conjuncts(_domain: Domain, goal: Expr) -> list[GoalPart]:
    """Kept by domain, since equal goals may stand on different lines."""
    return goal_parts(goal)


class _Grounder:
    """Collects what holds in every goal state. Each `add` returns whether that now says all that its part does."""

    def __init__(
        self,
        problem: Problem,
        arrays: Mapping[Variable, int],
        variables: Variables,
        meter: Meter,
        config: SearchConfig,
    ) -> None:
        self.problem, self.arrays, self.variables, self.meter = problem, arrays, variables, meter
        self.config = config
        self.facts: dict[int, frozenset[int]] = {}
        self.shortfalls: dict[int, list[int]] = {}
        self.slack = 0
        self.is_possible = True

    def add(self, part: GoalPart) -> bool:
        if self._add_equality(part) or self._add_condition(part):
            return True
        complete = [self._add_inequality(inequality) for inequality in inequalities(part)]
        return bool(complete) and all(complete)

    def _narrow(self, variable: int, indices: Iterable[int]) -> None:
        indices = frozenset(indices)
        if variable in self.facts:
            self.facts[variable] &= indices
        elif len(indices) < self.variables.domain_size(variable):
            self.facts[variable] = indices

    def _add_equality(self, part: GoalPart) -> bool:
        """A scalar that must equal something fixed needs no program, which counts when queries are many."""
        sides = part.expr.args if part.expr.op is Op.EQ and not part.over else ()
        for read, other in zip(sides, reversed(sides), strict=True):
            if read.op is Op.READ and not read.args and not other.dynamic:
                variable = self.variables.number(self.arrays[read.variable], 0)
                if variable is not None:
                    try:
                        value_index = self.variables.value_index(
                            variable, self.problem.evaluator.value(other)
                        )
                    except Undefined:
                        value_index = -1
                    self._narrow(variable, [value_index] if value_index >= 0 else [])
                    return True
        return False

    def _add_condition(self, part: GoalPart, items: list[int] | None = None) -> bool:
        complete = True
        for _, variable, answers in self._table(part, items):
            if variable is None:
                self.is_possible = False
            else:
                self._narrow(variable, answers)
                complete &= None not in answers.values()
        return complete

    def _add_inequality(self, inequality: Inequality) -> bool:
        """Each variable falls short of its best share of the sum, and together they may do so by the slack."""
        shares: dict[int, dict[int, int]] = {}
        counted: list[tuple[GoalPart, list[int]]] = []  # The items that depend on several variables.
        slack = -inequality.least
        for sign, part, condition in inequality.terms:
            items = []
            for item, variable, answers in self._table(part):
                values = {value_index: value for value_index, value in answers.items() if value is not None}
                cases = 1 if variable is None else len(self.variables.value_indices(variable))
                if len(values) < len(answers) and condition is not None:
                    items.append(item[0])
                elif len(values) < cases or max(map(abs, values.values())) > _LARGEST_TERM:
                    return False
                elif variable is None:
                    slack += sign * sum(values.values())
                else:
                    before = shares.get(variable, {})
                    shares[variable] = {
                        value_index: before.get(value_index, 0) + sign * value
                        for value_index, value in values.items()
                    }
            if items and condition is not None:
                counted.append((part._replace(expr=condition if sign > 0 else negated(condition)), items))
                slack += len(items) * (sign > 0)
        shortfalls = {}
        for variable, share in shares.items():
            best = max(share.values())
            slack += best
            shortfalls[variable] = [
                best - share.get(value_index, best)
                for value_index in range(self.variables.domain_size(variable))
            ]
        return self._add_shortfalls(shortfalls, counted, slack)

    def _add_shortfalls(
        self, shortfalls: dict[int, list[int]], counted: list[tuple[GoalPart, list[int]]], slack: int
    ) -> bool:
        if slack < 0:
            self.is_possible = False
            return True
        worst = sum(len(items) for _, items in counted)
        for variable, by_value in shortfalls.items():
            self._narrow(
                variable,
                [value_index for value_index, shortfall in enumerate(by_value) if shortfall <= slack],
            )
            worst += max(shortfall for shortfall in by_value if shortfall <= slack)
        if worst <= slack:
            return True
        if slack == 0:
            complete = [self._add_condition(part, items) for part, items in counted]
            return all(complete)
        if self.shortfalls:
            return False
        self.shortfalls = {variable: by_value for variable, by_value in shortfalls.items() if any(by_value)}
        self.slack = slack
        return not counted

    def _table(self, part: GoalPart, items: list[int] | None = None) -> list[_Row]:
        """For all items, or for some of a part's only range."""
        program, registers = self.program(part)
        evaluator = self.problem.evaluator
        ranges = [compile_range(evaluator, over) for _, over in part.over]
        loops: list[Callable[[], Iterable[int]]] = [partial(values, evaluator.frame()) for values in ranges]
        loops = loops if items is None else [items.copy]
        return tabulate(
            Machine(program, self.variables, self.meter), list(zip(registers, loops, strict=True))
        )

    def program(self, part: GoalPart, *, is_concrete: bool = False) -> tuple[Program, list[int]]:
        """It accepts if a condition holds, or answers with a number. The registers are those of the items."""
        assembler, refuse = Assembler(self.problem, self.config, is_concrete=is_concrete), Label()
        compiler = compiler_for(assembler, self.arrays)
        registers = [compiler.declare(item) for item, _ in part.over]
        assembler.add_entry(0, assembler.address, ())
        assembler.emit("accept", left=_answer(compiler, part.expr, refuse))
        assembler.place(refuse)
        assembler.emit("refuse")
        return compiler.program(), registers


def _answer(compiler: ExpressionCompiler, expr: Expr, refuse: Label) -> int:
    if expr.type.kind != "bool":
        return compiler.value(expr, refuse)
    compiler.require(expr, True, refuse, refuse)
    return ZERO
