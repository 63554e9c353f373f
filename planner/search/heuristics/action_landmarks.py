"""Counts the sets of moves of which the goal's missing facts each still need one."""

from collections import defaultdict

from planner.control.budget import Steps
from planner.search.heuristics.builder import Builder

_WORK_PER_PART = 4
_WORK_PER_VARIABLE = 20_000
_MOST_LANDMARKS = 64  # The evaluator has a bit for each.


class ActionLandmarkBuilder(Builder):
    """It reads the rules and needs no diagrams, so it serves the facts that those have had to forget."""

    topic = "action landmarks"

    def steps(self) -> Steps[None]:
        task, translation = self.task, self.resources.translation
        facts = {v: min(wanted) for v, wanted in task.goal.facts.items() if len(wanted) == 1}
        if len(facts) < 2 or all(map(task.is_known, facts)) or not task.least_cost:
            return
        from planner.analysis.achievers import PossibleAchievers
        from planner.search.heuristics._action_landmarks import ActionLandmarks

        by_array: dict[int, PossibleAchievers] = {}
        # By a set of moves: the facts that need one of them.
        needs: dict[frozenset[int], dict[int, int]] = defaultdict(dict)
        for variable, value_index in facts.items():
            array, index = task.variables.identify(variable)
            if array not in by_array:
                yield _WORK_PER_VARIABLE
                self.meter.spend(_WORK_PER_VARIABLE)
                by_array[array] = PossibleAchievers(
                    translation.problem, translation.bodies, translation.declarations[array]
                )
            yield (work := _WORK_PER_PART * by_array[array].work)
            self.meter.spend(work)
            achievers = by_array[array].of(index, task.variables.value(variable, value_index))
            needs[achievers][variable] = value_index
        landmarks = sorted(needs, key=len)[:_MOST_LANDMARKS]
        overlaps = [
            sum(1 << number for number, other in enumerate(landmarks) if not moves.isdisjoint(other))
            for moves in landmarks
        ]
        if any(bits.bit_count() < len(landmarks) for bits in overlaps):
            groups = [needs[moves] for moves in landmarks]
            self.heuristic = ActionLandmarks(task.layout, groups, overlaps, task.least_cost, self.meter)
            self.description = f"{len(landmarks)} sets of moves, for {sum(map(len, groups)):,} goal facts"
