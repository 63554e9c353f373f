"""Grows a projection, one group of variables at a time, as far as the budget allows."""

from collections import defaultdict, deque
from math import prod

from planner.limits import LimitReached
from planner.search._core.buffers import MOST_COST, OverBudget
from planner.search._core.goal import Goal
from planner.search._core.projection import Projection
from planner.search._core.spaces import Moves
from planner.search._core.variables import Layout
from planner.search.task import Task

_FAILURES = 2  # In one round. Each costs a whole budget.
_FEW_VALUATIONS = 64


def groups_of(task: Task, start: bytes) -> list[list[int]]:
    """Each scalar but the agent's cell, then the indices of each family that start out alike, fewest first.

    Cells of one kind stand or fall together, as when they all share one scarce means of removal.
    """
    variables, codes = task.variables, task.layout.unpack(start)
    alike = defaultdict(list)
    for variable in range(1, variables.count):
        if variables.size(variable) > 1:
            alike[variables.identify(variable)[0], variables.value(variable, codes[variable])].append(
                variable
            )
    return sorted(
        alike.values(), key=lambda group: (group[0] not in task.scalars, len(group), variables.size(group[0]))
    )


class Patterns:
    """Starts from the agent's cell. A group that does not fit waits for a larger budget."""

    def __init__(self, task: Task, goal: Goal, start: bytes) -> None:
        self.task, self.goal, self.start = task, goal, start
        self.kept: set[int] = set()
        self.best: Projection | None = None
        self._last_work = 0
        self._waiting = deque(
            [[0], *groups_of(task, start)] if task.exact else [[0]] * (task.diagrams is not None)
        )

    def grow(self, budget: int) -> bool:
        """Whether `best` is now a larger projection."""
        meter, before = self.task.meter, self.best
        failed: list[list[int]] = []
        began = meter.work
        while self._waiting and len(failed) < _FAILURES and meter.work - began < 2 * budget:
            if 2 * self._last_work > budget:
                break
            groups = self._next_groups(budget)
            if not self._adopt({variable for group in groups for variable in group}, budget):
                self._waiting.extendleft(reversed(groups[1:]))
                failed.append(groups[0])
                if self.best is None or len(groups) > 1:
                    break
        first = self.best is None or any(group[0] in self.task.scalars for group in failed)
        (self._waiting.extendleft if first else self._waiting.extend)(failed)
        return self.best is not before

    def _next_groups(self, budget: int) -> list[list[int]]:
        """The next group, with as many after it as are sure to fit, which saves building each step."""
        groups = [self._waiting.popleft()]
        room = budget // self._last_work if self.best else 0
        growth = self._valuations(groups[0])
        while self._waiting and (growth := growth * self._valuations(self._waiting[0])) <= room:
            groups.append(self._waiting.popleft())
        return groups

    def _valuations(self, group: list[int]) -> int:
        return prod(self.task.variables.size(variable) for variable in group[:_FEW_VALUATIONS])

    def _adopt(self, added: set[int], budget: int) -> bool:
        assert self.task.diagrams
        meter, began = self.task.meter, self.task.meter.work
        goal = Goal(Layout(self.task.variables, self.kept | added), self.goal.facts, None)
        meter.allow(budget)
        try:
            self.best = Projection(Moves(self.task.diagrams, goal, meter), self.start)
        except OverBudget:
            return False
        except LimitReached as reached:
            if reached.limit != "memory":
                raise
            self._last_work = MOST_COST  # No larger one is tried again, but the search may well fit.
            return False
        finally:
            meter.allow(None)
        self.kept |= added
        self._last_work = max(1, meter.work - began)
        return True
