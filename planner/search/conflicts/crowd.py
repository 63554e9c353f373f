"""Plans for simultaneous movers, by up to three searches that take turns.

Conflict-based search raises the bound, and ends with a best plan. Neighbourhood search finds a plan early, and improves
it. The first never ends if the movers are in each other's way for good, and is slow if they are packed tight. So if
they have few states together, or no plan turns up, A* on their turns joins in.
"""

from collections.abc import Callable
from fractions import Fraction

from planner.containers.costs import MAX_COST
from planner.control.budget import within
from planner.language.diagnostics import counted
from planner.model.problem import Problem
from planner.model.state import State
from planner.search.conflicts._conflict_search import ConflictSearch
from planner.search.conflicts._neighbourhood_search import NeighbourhoodSearch
from planner.search.conflicts.independence import OwnRules
from planner.search.conflicts.own_tasks import OwnTasks
from planner.search.progress import Engine, Progress
from planner.system.limits import LimitReached

_TOPIC = "conflict-based search"
_MOST_MOVE_COST = 1 << 40  # So that the costs of all paths, and of their collisions, add up within a word.


def search_crowd(
    name: str,
    weight: float,
    problem: Problem,
    start: State,
    progress: Progress,
    search_turns: Callable[[Progress], None],
) -> bool:
    """Returns False if it does not apply, having noted why."""
    movers, config, explanation = problem.domain.simultaneous, progress.config, progress.explanation
    if not movers or not problem.extent(movers.kind) or not config.uses(_TOPIC) or name == "idastar":
        return False
    rules = OwnRules(problem.domain, movers)
    if rules.coupling:
        span, reason = rules.coupling
        explanation.note(_TOPIC, f"not used, since line {span.line} {reason}")
        return False
    with explanation.timing("own tasks"), explanation.limits.enforced():
        meter = progress.meter
        tasks = within(
            meter, config.most_own_task_work, lambda: OwnTasks(problem, start, rules, meter, config)
        )
    if tasks is None or tasks.movers.most_cost > _MOST_MOVE_COST:
        why = (
            "the costs are too large" if tasks else f"each {movers.kind.name} has too many states of its own"
        )
        explanation.note(_TOPIC, f"not used, since {why}")
        return False
    shape = f"{counted(len(tasks.sizes), 'graph')} of {sum(states for states, _ in tasks.sizes):,} states"
    explanation.note("own tasks", f"{shape} for {counted(len(tasks.numbers), movers.kind.name)}")
    factor = {"astar": Fraction(1), "wastar": Fraction(str(weight))}.get(name)
    _Crowd(tasks, factor, progress).run(search_turns)
    return True


class _Settled(Exception):
    """Ends A* from within, once the other searches have the answer."""


class _Crowd:
    """A plan will do if it costs no more than `factor` times the bound. With None, any will."""

    def __init__(self, tasks: OwnTasks, factor: Fraction | None, progress: Progress) -> None:
        self.tasks, self.factor, self.progress, self.config = tasks, factor, progress, progress.config
        self.conflicts = ConflictSearch(tasks.movers, self.config)
        self.neighbourhoods = NeighbourhoodSearch(tasks.movers, self.config)
        self.cost: int | None = None  # Of `progress.plan`.
        self.head_start = self.config.first_plan_work * len(tasks.numbers) ** 2
        self.conflict_work = self.neighbourhood_work = 0

    def run(self, search_turns: Callable[[Progress], None]) -> None:
        progress, config, tasks = self.progress, self.config, self.tasks
        alone = [cost for number in tasks.numbers if (cost := tasks.movers.least_cost(number)) is not None]
        homes = [cell for number in tasks.numbers if (cell := tasks.movers.goal_cell(number)) is not None]
        if len(alone) < len(tasks.numbers) or len(set(homes)) < len(homes):
            why = (
                "one cannot reach its goal" if len(alone) < len(tasks.numbers) else "two must end on one cell"
            )
            progress.explanation.note(_TOPIC, f"not needed, since {why}")
            return
        progress.learn(sum(alone) - tasks.prepaid)
        has_tried_turns = not config.uses("joint search")
        try:
            while not self.is_settled:
                self.take_turn()
                if not (has_tried_turns or self.is_settled) and self._needs_turns():
                    has_tried_turns = True
                    if self._search_turns(search_turns):
                        return
        finally:
            self._explain()
        progress.is_proved = self.cost == progress.lower_bound

    @property
    def work(self) -> int:
        return self.conflict_work + self.neighbourhood_work

    @property
    def is_settled(self) -> bool:
        return self.conflicts.exhausted or (self.cost is not None and self.cost <= self._enough())

    def _enough(self) -> int:
        return (
            MAX_COST if self.factor is None else min(MAX_COST, int(self.factor * self.progress.lower_bound))
        )

    def _needs_turns(self) -> bool:
        if self.conflict_work < self.config.joint_search_delay:
            return False
        is_stuck = self.cost is None and self.conflict_work > self.head_start
        return is_stuck or self.tasks.joint_states <= self.config.most_joint_states

    def take_turn(self) -> None:
        """For the search that has had less than its share."""
        config, meter = self.config, self.progress.meter
        if self.cost is None:
            due = self.head_start + self.conflict_work
        elif self.factor == 1:
            due = int(config.neighbourhood_share * self.conflict_work)
        else:
            due = self.head_start + int(self.conflict_work / config.neighbourhood_share)
        began, turn = meter.work, max(config.first_turn, self.work // 16)
        if self.neighbourhood_work <= due and config.uses("neighbourhood search"):
            self._improve_plan(turn)
            self.neighbourhood_work += 1 + meter.work - began
        else:
            self._raise_bound(turn)
            self.conflict_work += 1 + meter.work - began

    def _improve_plan(self, work: int) -> None:
        search, prepaid = self.neighbourhoods, self.tasks.prepaid
        with self.progress.explanation.timing("neighbourhood search"):
            search.advance(work, MAX_COST if self.cost is None else self._enough() + prepaid)
            if search.cost is not None and (self.cost is None or search.cost - prepaid < self.cost):
                self.progress.plan, self.cost = search.table.plan(), search.cost - prepaid

    def _raise_bound(self, work: int) -> None:
        search, progress = self.conflicts, self.progress
        try:
            progress.run(search, work)
        finally:
            progress.learn(search.lower_bound() - self.tasks.prepaid)
        if search.found >= 0:
            progress.plan, self.cost = search.plan(search.found), progress.lower_bound

    def _search_turns(self, search_turns: Callable[[Progress], None]) -> bool:
        """Returns whether A* has given the answer. If it runs out of memory, the others go on without it."""
        progress, joint = self.progress, _JointProgress(self)
        try:
            search_turns(joint)
        except _Settled:
            return False
        except LimitReached as reached:
            if reached.limit != "memory":
                if progress.plan is None:
                    progress.plan = joint.plan
                raise
            return False
        finally:
            progress.learn(joint.lower_bound)
            progress.generated += joint.generated
            progress.meter.work += joint.meter.done
        progress.plan, progress.is_proved = joint.plan, joint.is_proved
        return True

    def _explain(self) -> None:
        search, note = self.conflicts, self.progress.explanation.note
        splitter = search.splitter
        kinds = f"{splitter.targets:,} on a target, {splitter.corridor_splits:,} in a corridor"
        note(
            _TOPIC,
            f"{counted(search.expanded, 'node')} expanded; splits, with those for pairs: {kinds}, "
            f"{splitter.barriers:,} by a rectangle's barriers",
        )
        if (cost := self.neighbourhoods.cost) is not None:
            found = f"a plan of cost {self.tasks.problem.cost_value(cost - self.tasks.prepaid)}"
            note("neighbourhood search", f"{found} after {counted(self.neighbourhoods.rounds, 'round')}")


class _JointProgress(Progress):
    """For A* on the turns. Before each of its turns, the crowd's other searches do as much work."""

    def __init__(self, crowd: _Crowd) -> None:
        super().__init__(crowd.progress.explanation, None, crowd.config)
        self._crowd, self._lead = crowd, crowd.work

    @property
    def may_overlap(self) -> bool:
        return False

    def run(self, engine: Engine, work: int = MAX_COST, topic: str = "search", most: int = MAX_COST) -> bool:
        crowd, outer, expanded = self._crowd, self._crowd.progress, self.expanded
        outer.learn(self.lower_bound)
        while not crowd.is_settled and crowd.work < self._lead + self.meter.work:
            crowd.take_turn()
        if crowd.is_settled:
            raise _Settled
        self._most = expanded + outer._most - outer.expanded
        try:
            return super().run(engine, work, topic, most)
        finally:
            outer.expanded += self.expanded - expanded
