"""How the place that the rules call `opponent` moves."""

import heapq
import os
import random
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from typing import TypeAlias

from planner.analysis.move_geometry import offset_between
from planner.language.diagnostics import InputError, did_you_mean, listed
from planner.language.tree import NONE
from planner.maps.text import read_source
from planner.model.interpreter import Step
from planner.model.problem import Problem
from planner.model.state import State
from planner.play.timetables import read_timetable
from planner.play.variants import masked, with_opponent

# From the turn, its own cell and the agent's, to the cell that it steps to.
Opponent: TypeAlias = Callable[[int, int, int], int]
OPPONENTS = ("still", "random", "chase")


def make_opponent(problem: Problem, name: str, seed: int = 0) -> Opponent | None:
    """One of `OPPONENTS`, or the one that follows the timetable in the file `name`."""
    if name == "still":
        return None
    if name not in OPPONENTS and name != "-" and not os.path.exists(name):
        hint = did_you_mean(name, OPPONENTS, f"give {listed(OPPONENTS)}, or a timetable file")
        raise InputError(f"there is no opponent or file called `{name}`", hint=hint)
    place = problem.domain.game.opponent
    if place is None:
        hint = "add `opponent PLACE` to the rules' `game` block"
        raise InputError(f"the rules of {problem.domain.name} have no opponent", hint=hint)
    if not problem.domain.has_agent:
        title = f"the opponent walks as the agent does, and the rules of {problem.domain.name} have none"
        raise InputError(title, hint="leave `--opponent` out")
    if problem.given(place) == NONE:
        raise InputError(f"the map has no `{place.name}` to move", problem.map.span)
    graph = OpponentGraph(problem)
    if name == "chase":
        return lambda turn, own, agent: graph.first_step(own, agent, avoiding=NONE, stop_short=True)
    if name == "random":
        chance = random.Random(seed)
        return lambda turn, own, agent: chance.choice([own, *(c for c in graph.exits(own) if c != agent)])
    turns, targets = read_timetable(read_source(name), problem)

    def on_schedule(turn: int, own: int, agent: int) -> int:
        entry = bisect_right(turns, turn)
        return graph.first_step(own, targets[entry - 1], avoiding=agent) if entry else own

    return on_schedule


class OpponentGraph:
    """The opponent may step wherever one of the agent's moves could, with the agent's first inventory."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        # It blocks its own cell, so ask again with it standing elsewhere.
        self._worlds = (problem, with_opponent(masked(problem), problem.start))
        self.exits = cache(self._exits)
        self.first_step = cache(self._first_step)

    def _exits(self, cell: int) -> list[int]:
        """In clockwise order from north."""
        problem = self._problem
        landings = {
            step.state.here
            for world in self._worlds
            for state in self._poses(cell)
            for label in problem.moves
            if isinstance(step := world.interpreter.apply(state, label), Step)
        }
        around = (problem.neighbour(cell, direction) for direction in range(len(problem.domain.offsets)))
        return [neighbour for neighbour in around if neighbour in landings]

    def _poses(self, cell: int) -> Iterator[State]:
        domain, values = self._problem.domain, (cell, *self._problem.initial.scalars[1:])
        headed = [variable.type.kind == "direction" for variable in domain.scalars]
        for direction in range(len(domain.offsets) if any(headed) else 1):
            yield State(tuple(direction if h else v for h, v in zip(headed, values, strict=True)), {})

    def _first_step(self, origin: int, target: int, avoiding: int, stop_short: bool = False) -> int:
        """SEPIA's A*, which never reopens a queued cell. Its ties decide where that engine's opponent walks."""
        problem, order = self._problem, count()
        queue = [(0, (False, False), next(order), 0, origin, origin)]
        queued = {origin, avoiding}
        while queue:
            *_, steps, cell, first = heapq.heappop(queue)
            if cell == target:
                return origin if stop_short and first == target else first
            for step in self.exits(cell):
                if step not in queued:
                    queued.add(step)
                    ahead = max(map(abs, offset_between(problem, step, target)))
                    down, across = offset_between(problem, cell, step)
                    rank = (down != 0, across != 0)  # Along a row, then along a column, then diagonally.
                    entry = (steps + 1 + ahead, rank, next(order), steps + 1, step, first if steps else step)
                    heapq.heappush(queue, entry)
        return origin
