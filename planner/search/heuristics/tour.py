"""Builds the tour bound: one small projection for each fact of the goal."""

from collections.abc import Callable, Collection

from planner.search.heuristics._projection import Projection
from planner.search.heuristics._tour import Tour
from planner.search.successors._generator import SuccessorGenerator
from planner.search.translate._goal import Goal
from planner.search.translate._variables import Layout
from planner.search.translate.task import GroundTask

MOST_FACTS = 400
_MOST_CELLS = 200  # A variable that is written in more places than this is not traced back.
_MOST_VALUATIONS = 2000  # Of the variables of one projection, the pose aside.


class TourBuilder:
    """Keeps its work when it runs out of budget, and goes on from there when asked again."""

    def __init__(
        self,
        task: GroundTask,
        goal: Goal,
        start: bytes,
        passing: list[int],
        space_for: Callable[[Goal], SuccessorGenerator],
        forgotten: Collection[int] = (),
    ) -> None:
        assert task.diagrams
        self.task, self.goal, self.start, self.space_for = task, goal, start, space_for
        self._forgotten = forgotten
        self.pose = [0, *passing]
        self.facts = {variable: codes for variable, codes in goal.facts.items() if variable not in self.pose}
        self.tour = Tour(task.diagrams, task.layout, self.facts, task.meter)
        self.sizes: list[int] = []
        self._start_codes = task.layout.unpack(start)
        self._achievers: dict[int, list[tuple[int, dict[int, list[int]]]]] = {}

    def build(self) -> Tour:
        for variable in list(self.facts)[len(self.sizes) :]:
            kept = {*self.pose, *self._causes(variable)}
            self.task.meter.spend(self.task.variables.count)
            goal = Goal(Layout(self.task.variables, kept), self.goal.facts, None)
            projection = Projection(self.space_for(goal), self.start, with_leaves=True)
            self.tour.add(projection)
            self.sizes.append(projection.size)
        return self.tour

    def _causes(self, variable: int) -> list[int]:
        """A fact's variable, and those behind it: what achieving it needs, and so on back to the start."""
        kept, valuations = [variable], self.task.variables.size(variable)
        wanted = [(variable, tuple(self.facts[variable]))]
        for subject, codes in wanted:
            for code, needs in self._ways_to_set(subject):
                for cause, allowed in needs.items() if code in codes else ():
                    if cause in self._forgotten:
                        continue
                    size = self.task.variables.size(cause)
                    if cause not in self.pose and cause not in kept and valuations * size <= _MOST_VALUATIONS:
                        kept.append(cause)
                        valuations *= size
                    missing = cause in kept and self._start_codes[cause] not in allowed
                    if missing and (cause, tuple(allowed)) not in wanted:
                        wanted.append((cause, tuple(allowed)))
        return kept

    def _ways_to_set(self, variable: int) -> list[tuple[int, dict[int, list[int]]]]:
        """The code that each move gives a variable, and what that move needs."""
        if variable not in self._achievers:
            few = self.task.writers[1][variable].size <= max(_MOST_CELLS, 16 * len(self.facts))
            writes = self.task.writes(variable) if few else ()
            self._achievers[variable] = [(effects[variable], needs) for needs, effects in writes]
        self.task.meter.spend(len(self._achievers[variable]))
        return self._achievers[variable]
