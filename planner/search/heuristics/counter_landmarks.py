"""Turns a goal on a counter into facts about what the counter counts."""

from functools import cached_property

from planner.search.translate._goal import Goal
from planner.search.translate.task import GroundTask


class CounterLandmarks:
    """A *supply* is a variable that never returns to its start value, such as a coin on the floor.

    If every move that brings a counter nearer to its goal uses one up, then each supply that the others
    cannot make up for is gone in every goal state. `goal` has those facts in place of the `counters`.
    """

    def __init__(self, task: GroundTask, goal: Goal, start: bytes) -> None:
        self._task, self._packed = task, start
        self._lasting: dict[int, bool] = {}
        self.counters: list[int] = []
        facts = dict(goal.facts)
        for counter, codes in goal.facts.items():
            is_counter = counter in task.scalars and task.declaration(counter).type.numeric
            needed = self._needed(counter, codes) if is_counter else []
            if len(needed) > 1:
                self.counters.append(counter)
                del facts[counter]
                facts |= {supply: self._spent(supply) for supply in needed if supply not in goal.facts}
        self.goal = Goal(task.layout, facts, None) if self.counters else goal

    @cached_property
    def _start(self) -> list[int]:
        """Most goals have no counter, and never need it."""
        return self._task.layout.unpack(self._packed)

    def _spent(self, supply: int) -> list[int]:
        return [code for code in range(self._task.variables.size(supply)) if code != self._start[supply]]

    def _needed(self, counter: int, codes: list[int]) -> list[int]:
        variables = self._task.variables
        gaps = [
            variables.value(counter, code) - variables.value(counter, self._start[counter]) for code in codes
        ]
        if not gaps or min(gaps) <= 0 <= max(gaps):
            return []
        sign = 1 if gaps[0] > 0 else -1
        gains: dict[int, int] = {}
        for needs, effects in self._task.writes(counter):
            befores = needs.get(counter, range(variables.size(counter)))
            after = variables.value(counter, effects[counter])
            gain = max(sign * (after - variables.value(counter, before)) for before in befores)
            if gain > 0:
                used = [v for v, code in effects.items() if needs.get(v) == [self._start[v]] != [code]]
                supply = next((v for v in sorted(used, reverse=True) if self._never_returns(v)), None)
                if supply is None:
                    return []
                gains[supply] = max(gain, gains.get(supply, 0))
        spare = sum(gains.values()) - min(map(abs, gaps))
        return [supply for supply, gain in gains.items() if gain > spare]

    def _never_returns(self, variable: int) -> bool:
        if variable not in self._lasting:
            start = self._start[variable]
            self._lasting[variable] = all(
                effects[variable] != start or needs.get(variable) == [start]
                for needs, effects in self._task.writes(variable)
            )
        return self._lasting[variable]
