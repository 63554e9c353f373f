"""Solves a crowded level by counterexample-guided abstraction refinement over its items.

Every item multiplies the states, since it can be dropped anywhere, yet most are never touched. Taking an item
away, and unlocking the doors of any key in it, makes no plan longer. So if an optimal plan without some items
also works with them, it is optimal. If it does not, the item that it ran into is put back.
"""

from copy import copy

from planner.language.tree import NONE
from planner.maps.map import Item, new_table
from planner.model.problem import Problem
from planner.model.state import State
from planner.search import Result, solve
from planner.system import limits

_FEW = 3  # With no more items on the ground than this, one search is quicker than several.


def solve_by_refinement(
    problem: Problem, *, start: State, time_limit: float | None, memory_limit: float | None
) -> Result:
    items = _Items(problem, start)
    absent = {item for item in items.lying if len(items.lying) > _FEW and not items.holds(item, wanted=True)}
    with limits.applying(time_limit, memory_limit):
        while True:
            result = solve(items.without(absent), time_limit=time_limit, memory_limit=memory_limit)
            if result.status != "solved" or result.moves is None:
                return result
            replay = problem.interpreter.replay(result.moves, start)
            if replay.state:
                return result
            before = problem.interpreter.replay(result.moves[: replay.steps], start).state
            assert before
            blamed = items.behind_refusal(before) & absent
            assert blamed, "a plan failed for a reason other than an absent item"
            absent -= blamed


class _Items:
    def __init__(self, problem: Problem, start: State) -> None:
        self._problem, self._start = problem, start
        self._attributes, self._door = problem.domain.things["item"].attributes, problem.domain.fields["door"]
        cells = {item: self._attribute(item, "at") for item in problem.keys(self._attributes["at"])}
        self.lying = {item: cell for item, cell in cells.items() if cell != NONE}
        self._closed, locked = map(self._door.type.values.index, ("closed", "locked"))
        self._doors = [problem.value(start, self._door, cell) for cell in problem.keys(self._door)]
        self._locked = [cell for cell, door in enumerate(self._doors) if door == locked]

    def holds(self, item: int, **values: int) -> bool:
        """Whether an item, or one that is boxed in it, has these attributes."""
        found = ({name: self._attribute(inner, name) for name in values} for inner in self._nested(item))
        return values in found

    def without(self, absent: set[int]) -> Problem:
        """The problem from the start state, with the other items numbered afresh."""
        problem, start, domain = self._problem, self._start, self._problem.domain
        carried = problem.value(start, domain.variables["carrying"])
        outermost = [*(item for item in self.lying if item not in absent), carried]
        kept = [inner for item in outermost for inner in self._nested(item)]
        numbers = {NONE: NONE} | {item: number for number, item in enumerate(kept)}
        doors = self._doors.copy()
        for cell in self._locked:
            if self._keys_to(cell) & absent:
                doors[cell] = self._closed
        map = copy(problem.map)
        map.layers = {**map.layers, "door": new_table(doors)}
        map.values = map.values | {scalar.name: problem.value(start, scalar) for scalar in domain.scalars}
        map.values |= {"start": map.values.pop("here"), "carrying": numbers[carried]}
        map.things = {"item": []}
        for item in kept:
            attributes = {name: self._attribute(item, name) for name in self._attributes}
            map.things["item"].append(Item(attributes | {"holds": numbers[attributes["holds"]]}, map.span))
        return Problem(map)

    def behind_refusal(self, state: State) -> set[int]:
        """The item that lay ahead at the start, or those with a key to the door there."""
        problem = self._problem
        ahead = problem.neighbour(state.here, problem.value(state, problem.domain.variables["facing"]))
        if ahead in self._locked:
            return self._keys_to(ahead)
        return {item for item, cell in self.lying.items() if cell == ahead}

    def _keys_to(self, door: int) -> set[int]:
        paint = self._problem.table(self._problem.domain.fields["paint"])[door]
        key = self._attributes["kind"].type.values.index("key")
        return {item for item in self.lying if self.holds(item, kind=key, hue=paint)}

    def _nested(self, item: int) -> list[int]:
        return [] if item == NONE else [item, *self._nested(self._attribute(item, "holds"))]

    def _attribute(self, item: int, name: str) -> int:
        return self._problem.value(self._start, self._attributes[name], item)
