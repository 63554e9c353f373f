"""Grounds a problem's goal."""

from contextlib import suppress
from functools import lru_cache, partial

from planner.language.domain import Domain
from planner.language.tree import NONE, Expr, Op
from planner.lowering.goal import GoalPart, goal_parts
from planner.model.frames import Undefined
from planner.model.problem import Problem
from planner.model.quantifiers import compile_range
from planner.search._core.goal import Goal, gather_facts
from planner.search._core.machine import Machine
from planner.search.programs import conditions_program
from planner.search.task import Task


def ground_goal(task: Task, problem: Problem) -> Goal:
    """The goal of a problem of the task's family."""
    end, parts = _parts(problem.domain)
    facts: dict[int, list[int]] = {}
    if end:
        facts[0] = []
        with suppress(Undefined):
            facts[0] = [cell for cell in [problem.evaluator.value(end)] if cell != NONE]
    complete = True
    if parts:
        program, registers = conditions_program(problem, task.families, parts)
        machine = Machine(program, task.variables, task.meter)
        for entry, part in enumerate(parts):
            ranges = [compile_range(problem.evaluator, items) for _, items in part.over]
            values = [partial(items, problem.evaluator.frame()) for items in ranges]
            complete &= gather_facts(machine, entry, list(zip(registers[entry], values, strict=True)), facts)
    rest = None
    if not complete:
        program, _ = conditions_program(problem, task.families, [GoalPart((), problem.domain.goal)])
        rest = Machine(program, task.variables, task.meter)
    return Goal(task.layout, facts, rest)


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
