"""Grows a projection, one group of variables at a time, as far as the budget allows."""

from collections import defaultdict, deque
from collections.abc import Collection
from math import prod
from typing import NamedTuple

from planner.limits import LimitReached
from planner.search.containers._vectors import MOST_COST, OverBudget
from planner.search.heuristics._dirty_bits import DirtyBitSuccessors
from planner.search.heuristics._projection import Projection
from planner.search.successors._generator import DiagramSuccessors
from planner.search.translate._goal import Goal
from planner.search.translate._variables import Layout
from planner.search.translate.task import GroundTask

_FAILURES = 2  # In one round. Each costs a whole budget.
_FEW_VALUATIONS = 64
_MOST_SEALS = 8  # Each may double the states.


def groups_of(task: GroundTask, start: bytes) -> list[list[int]]:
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


def project(
    task: GroundTask, goal: Goal, start: bytes, kept: Collection[int], sealed: list[list[int]]
) -> Projection:
    assert task.diagrams
    goal = Goal(Layout(task.variables, kept), goal.facts, None)
    if sealed:
        return Projection(
            DirtyBitSuccessors(task.diagrams, goal, task.meter, task.layout, start, sealed), start
        )
    return Projection(DiagramSuccessors(task.diagrams, goal, task.meter), start)


class _Addition(NamedTuple):
    group: list[int]
    seal: bool = False  # Remember only whether any of the group has changed.


def _additions(task: GroundTask, start: bytes) -> list[_Addition]:
    """Seals come after the scalars, since it is the scalars that say when one can break."""
    groups = groups_of(task, start)
    scalars = [_Addition(group) for group in groups if group[0] in task.scalars]
    others = groups[len(scalars) :]
    seals = [_Addition(group, seal=True) for group in reversed(others) if len(group) > 1]
    return [_Addition([0]), *scalars, *seals[:_MOST_SEALS], *map(_Addition, others)]


class PatternGenerator:
    """Starts from the agent's cell. An addition that does not fit waits for a larger budget."""

    def __init__(self, task: GroundTask, goal: Goal, start: bytes) -> None:
        self.task, self.goal, self.start = task, goal, start
        self.best: Projection | None = None
        self._kept: set[int] = set()
        self._sealed: list[list[int]] = []
        self._last_work = 0
        self._waiting = deque(
            _additions(task, start) if task.exact else [_Addition([0])] * (task.diagrams is not None)
        )

    def __str__(self) -> str:
        assert self.best
        text = f"{self.best.size:,} states over {self.task.names(self._kept)}"
        return f"{text}; seals on {', '.join(map(self.task.names, self._sealed))}" if self._sealed else text

    def grow(self, budget: int) -> bool:
        """Whether `best` is now a larger projection."""
        meter, before = self.task.meter, self.best
        failed: list[_Addition] = []
        began = meter.work
        while self._waiting and len(failed) < _FAILURES and meter.work - began < 2 * budget:
            if 2 * self._last_work > budget:
                break
            additions = self._next_additions(budget)
            if not self._adopt(additions, budget):
                self._waiting.extendleft(reversed(additions[1:]))
                failed.append(additions[0])
                if self.best is None or len(additions) > 1:
                    break
        first = self.best is None or any(seal or group[0] in self.task.scalars for group, seal in failed)
        (self._waiting.extendleft if first else self._waiting.extend)(failed)
        return self.best is not before

    def _next_additions(self, budget: int) -> list[_Addition]:
        """The next one, with as many after it as are sure to fit, which saves building each step."""
        additions = [self._waiting.popleft()]
        room = budget // self._last_work if self.best else 0
        growth = self._valuations(additions[0])
        while self._waiting and (growth := growth * self._valuations(self._waiting[0])) <= room:
            additions.append(self._waiting.popleft())
        return additions

    def _valuations(self, addition: _Addition) -> int:
        sizes = map(self.task.variables.size, addition.group[:_FEW_VALUATIONS])
        return 2 if addition.seal else prod(sizes)

    def _adopt(self, additions: list[_Addition], budget: int) -> bool:
        meter, began = self.task.meter, self.task.meter.work
        kept = self._kept.union(*(group for group, seal in additions if not seal))
        sealed = [*self._sealed, *(group for group, seal in additions if seal)]
        sealed = [group for group in sealed if group[0] not in kept]
        meter.allow(budget)
        try:
            self.best = project(self.task, self.goal, self.start, kept, sealed)
        except OverBudget:
            return False
        except LimitReached as reached:
            if reached.limit != "memory":
                raise
            self._last_work = MOST_COST  # No larger one is tried again, but the search may well fit.
            return False
        finally:
            meter.allow(None)
        self._kept, self._sealed = kept, sealed
        self._last_work = max(1, meter.work - began)
        return True
