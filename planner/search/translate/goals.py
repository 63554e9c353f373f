"""Grounds a problem's goal."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache, partial
from typing import TypeAlias

from planner.language.domain import Domain
from planner.language.tree import NONE, Expr, Op, negated
from planner.lowering.goal import GoalPart, Tally, goal_parts, tally_of
from planner.model.frames import Undefined
from planner.model.problem import Problem
from planner.model.quantifiers import compile_range
from planner.search.translate._goal import Goal, gather_facts
from planner.search.translate._machine import Machine
from planner.search.translate.programs import condition_program
from planner.search.translate.task import GroundTask

Facts: TypeAlias = dict[int, list[int]]  # For some variables, the codes that each may have.


def ground_goal(task: GroundTask, problem: Problem) -> Goal:
    """The goal of a problem of the task's family."""
    end, parts = _parts(problem.domain)
    found = _Findings(task, problem)
    if end:
        found.facts[0] = []
        with suppress(Undefined):
            found.facts[0] = [cell for cell in [problem.evaluator.value(end)] if cell != NONE]
    complete = True
    for part in parts:
        complete &= found.add(part)
    rest = None if complete else _Condition(task, problem, GoalPart((), problem.domain.goal)).machine
    return Goal(task.layout, found.facts, rest, found.options, found.quota)


class _Condition:
    def __init__(self, task: GroundTask, problem: Problem, part: GoalPart) -> None:
        program, registers = condition_program(problem, task.families, part)
        self.machine = Machine(program, task.variables, task.meter)
        ranges = [compile_range(problem.evaluator, items) for _, items in part.over]
        values = [partial(items, problem.evaluator.frame()) for items in ranges]
        self._loops = list(zip(registers, values, strict=True))

    def items(self) -> Iterable[int]:
        """Of a condition over one range."""
        return self._loops[0][1]()

    def gather(self, facts: Facts, items: list[int] | None = None) -> bool:
        """Narrows the facts, for all items or some. Returns whether they now say all that the condition does."""
        loops = self._loops if items is None else [(self._loops[0][0], items.copy)]
        return gather_facts(self.machine, loops, facts)


class _Findings:
    """What holds in every goal state. Adding a part returns whether `facts` now say all that it does."""

    def __init__(self, task: GroundTask, problem: Problem) -> None:
        self.task, self.problem = task, problem
        self.facts: Facts = {}
        self.options: Facts = {}
        self.quota = 0

    def add(self, part: GoalPart) -> bool:
        if _Condition(self.task, self.problem, part).gather(self.facts):
            return True
        tally = tally_of(part)
        return tally is not None and self._add_tally(tally)

    def _add_tally(self, tally: Tally) -> bool:
        """A count that needs every item that could hold, or none that could fail, is as good as `all`."""
        try:
            bound = self.problem.evaluator.value(tally.bound)
        except Undefined:
            return False
        side = _Condition(self.task, self.problem, tally.counted)
        certain, undecided = 0, []
        for item in side.items():
            needs: Facts = {}
            if side.gather(needs, [item]) and not needs:
                certain += 1
            elif all(needs.values()):
                undecided.append(item)
        to_hold, to_fail = bound - certain + tally.low, certain + len(undecided) - bound - tally.high
        needed = int(max(0, to_hold, to_fail))
        if to_fail > to_hold:
            failing = tally.counted._replace(condition=negated(tally.counted.condition))
            side = _Condition(self.task, self.problem, failing)
        if needed > len(undecided):
            self.facts[0] = []
            return True
        if needed == len(undecided):
            return side.gather(self.facts, undecided)
        if needed:
            self._add_options(side, undecided, needed)
        return not needed

    def _add_options(self, condition: _Condition, items: list[int], needed: int) -> None:
        """An item with no variable of its own is taken to hold."""
        self.quota += needed
        for item in items:
            needs: Facts = {}
            condition.gather(needs, [item])
            variable = next((variable for variable in needs if variable not in self.options), None)
            if variable is None:
                self.quota -= 1
            else:
                self.options[variable] = needs[variable]


@lru_cache(maxsize=32)
def _parts(domain: Domain) -> tuple[Expr | None, list[GoalPart]]:
    """The cell that the agent must end on, if the goal names one, which spares trying them all; and the rest."""
    parts = goal_parts(domain.goal)
    for part in parts:
        if not part.over and part.condition.op is Op.EQ:
            for one, other in (part.condition.args, part.condition.args[::-1]):
                if one == domain.here.read() and not other.dynamic:
                    return other, [rest for rest in parts if rest is not part]
    return None, parts
