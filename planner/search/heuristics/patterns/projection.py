"""Grows one large pattern database, a group of variables at a time."""

from collections import deque
from collections.abc import Collection, Sequence
from functools import partial
from math import prod
from typing import NamedTuple

from planner.control.budget import Steps, within
from planner.grounding.goal import Goal
from planner.grounding.task_analysis import TaskAnalysis
from planner.machine._variables import Layout
from planner.search.heuristics.builder import Builder
from planner.search.heuristics.patterns._dirty_bits import DirtyBits, DirtyBitSuccessors
from planner.search.heuristics.patterns._projection import Projection
from planner.successors._diagram_successors import DiagramSuccessors

_GROWTH = 4  # Of the work allowed for one attempt.
_MOST_COUNTED = 64  # Variables of a group, in working out its valuations.


def project(
    analysis: TaskAnalysis, goal: Goal, kept: Collection[int], dirty: Sequence[list[int]] = ()
) -> Projection:
    """The pattern database over some variables, with a dirty bit for each of some groups of the others."""
    task, diagrams, meter = analysis.task, analysis.diagrams, analysis.meter
    test = analysis.test_for(goal, Layout(task.variables, kept))
    buckets = analysis.buckets_of_forgotten_anchors(
        kept, [*kept, *(variable for group in dirty for variable in group)]
    )
    if dirty:
        bits = DirtyBits(test.layout, task.layout, task.start, dirty)
        return Projection(
            DirtyBitSuccessors(diagrams, test, meter, buckets, bits), task.start, projector=bits
        )
    return Projection(DiagramSuccessors(diagrams, test, meter, buckets), task.start)


class _Addition(NamedTuple):
    group: list[int]
    as_dirty_bit: bool = False


class ProjectionBuilder(Builder):
    """Starts from the movers that the goal names. An addition that does not fit waits for a larger allowance."""

    topic = "pattern database"
    _kept: frozenset[int] = frozenset()
    _dirty: Sequence[list[int]] = ()

    def steps(self) -> Steps[None]:
        goal = yield from self.resources.goal()
        if not goal.facts and not goal.shortfalls:
            return
        most = self.config.most_projection_work
        waiting, allowance, last_work = deque(self._additions(goal)), self.config.first_attempt, 0
        while waiting and allowance < _GROWTH * most:
            if 2 * last_work > allowance:
                allowance *= _GROWTH
                continue
            additions = self._next_additions(waiting, allowance // last_work if last_work else 0)
            yield min(allowance, most)
            began = self.meter.work
            if within(self.meter, min(allowance, most), partial(self._adopt, goal, additions)):
                last_work = max(1, self.meter.work - began)
                continue
            waiting.extendleft(reversed(additions))
            group, as_dirty_bit = additions[0]
            if last_work and not as_dirty_bit and not self.task.is_scalar(group[0]):
                waiting.rotate(-1)  # Another group of cells may fit where this one did not.
            allowance *= _GROWTH

    def _additions(self, goal: Goal) -> list[_Addition]:
        """Dirty bits come after the scalars, since it is the scalars that say when a group can change."""
        anchors = [anchor for anchor in self.analysis.anchors if anchor in self.analysis.known]
        anchors.sort(key=lambda anchor: anchor not in goal.facts)
        known = set(self.analysis.known).difference(anchors)
        groups = [kept for group in self.task.groups() if (kept := [v for v in group if v in known])]
        scalars = [group for group in groups if self.task.is_scalar(group[0])]
        others = groups[len(scalars) :]
        bits = [_Addition(group, as_dirty_bit=True) for group in reversed(others) if len(group) > 1]
        if not self.config.uses("dirty bits"):
            bits = []
        first, rest = [[anchor] for anchor in anchors[:1]], [[anchor] for anchor in anchors[1:]]
        return [
            *map(_Addition, first + scalars),
            *bits[: self.config.most_dirty_bits],
            *map(_Addition, rest + others),
        ]

    def _next_additions(self, waiting: deque[_Addition], room: int) -> list[_Addition]:
        """The next one, with as many after it as are sure to fit, which saves building each step."""
        additions = [waiting.popleft()]
        growth = self._valuations(additions[0])
        while waiting and (growth := growth * self._valuations(waiting[0])) <= room:
            additions.append(waiting.popleft())
        return additions

    def _valuations(self, addition: _Addition) -> int:
        if addition.as_dirty_bit:
            return 2
        return prod(self.analysis.sizes[variable] for variable in addition.group[:_MOST_COUNTED])

    def _adopt(self, goal: Goal, additions: list[_Addition]) -> bool:
        kept = self._kept.union(*(group for group, bit in additions if not bit))
        dirty = [*self._dirty, *(group for group, bit in additions if bit)]
        dirty = [group for group in dirty if group[0] not in kept]
        projection = project(self.analysis, goal, kept, dirty)
        self.heuristic = projection.heuristic(self.meter, self.config.uses("direct indexing"))
        self._kept, self._dirty = kept, dirty
        self.description = f"{projection.size:,} states over {self.task.names(kept)}"
        if dirty:
            self.description += f"; dirty bits for {', '.join(map(self.task.names, dirty))}"
        self.is_exact = kept.issuperset(self.analysis.known)
        self.states += projection.size
        return True
