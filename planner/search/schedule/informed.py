"""Runs a search that uses a heuristic, taking turns between searching and deriving a better one."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from planner.grounding.translation import Translation
from planner.invariants._symmetries import Symmetries
from planner.search.algorithms._best_first import BestFirst
from planner.search.algorithms._dominance import ParetoFronts
from planner.search.algorithms._iterative_deepening import IterativeDeepening
from planner.search.heuristics._heuristic import GoalAware, Heuristic, Max
from planner.search.heuristics.grid_distance import grid_distances
from planner.search.progress import Progress
from planner.search.schedule.memory_budget import MemoryBudget, smaller_budget
from planner.search.sharing import has_tables
from planner.successors._generator import SuccessorGenerator
from planner.successors.single_moves import single_moves
from planner.system.limits import LimitReached

if TYPE_CHECKING:
    from planner.search.algorithms._bounded_memory import BoundedMemory
    from planner.search.schedule.anytime import AnytimeSearch
    from planner.search.schedule.sampling import Sample
    from planner.search.schedule.schedule import Schedule


class Refuted(Exception):
    """The task is a relaxed one, and the real rules refuse a path that the search has found."""


class InformedSearch:
    """Turns grow geometrically, so all that is thrown away is within a constant factor of what is needed."""

    def __init__(
        self,
        name: str,
        weight: float,
        translation: Translation,
        successors: SuccessorGenerator,
        progress: Progress,
        is_real: Callable[[list[int]], bool] | None = None,
    ) -> None:
        """For a relaxed task, `is_real` is asked about a recent path after each turn, and about every plan."""
        task = translation.task
        self.translation, self.task, self.is_real = translation, task, is_real
        self.progress, self.meter = progress, progress.meter
        self.config = progress.config
        self.is_deepening = name == "idastar"
        self.weight = {"wastar": weight, "greedy": None}.get(name, 1)
        self.single_moves = self.successors = successors
        self.symmetries: Symmetries | None = None
        self.dominance: list[tuple[int, int]] = []
        self.distances = grid_distances(task) if self.config.uses("grid distance") else []
        self._inherited: list[Heuristic] = []  # From the schedules before a regrounding.
        self.heuristic = self._combined([])
        self.search: BestFirst | IterativeDeepening | BoundedMemory
        self._schedule: Schedule
        self._memory_budget: MemoryBudget | None = None  # Once memory has run out.
        self._last_sample: Sample | None = None
        self.work = 0
        self.work_per_state = 1.0  # In the last turn.
        self._has_all_builders = False
        self._next_regrounding = self.config.first_regrounding
        self.best_cost: int | None = None  # Of a plan that the anytime search has found.

    @property
    def _astar(self) -> BestFirst | None:
        return self.search if self.weight == 1 and isinstance(self.search, BestFirst) else None

    def _combined(self, heuristics: list[Heuristic]) -> Heuristic:
        parts = [*self.distances, *self._inherited, *heuristics]
        return GoalAware(Max(parts), self.single_moves.goal, self.task.least_cost)

    def run(self) -> None:
        self._restart()
        if not self._take_first_turn():
            self._run_with_schedule()
        if self.search.found >= 0:
            self.progress.plan = self._real_path(self.search.found)
        self.progress.is_proved = self.weight == 1

    def _take_first_turn(self) -> bool:
        """Where the states are few, searching them all may take less than translating did, and no table would pay."""
        config = self.config
        is_narrow = self.task.layout.width <= config.few_state_bits
        share = config.first_turn_share * (1 if is_narrow else config.wide_state_factor)
        # An expansion takes several units of work, so this leaves most of a limit on them to the heuristics.
        work = min(int(share * self.meter.work), self.progress.expansions_left)
        try:
            return self._take_turn(max(config.first_turn, work))
        except LimitReached as reached:
            if reached.limit != "memory":
                raise
        self._restart()  # A heuristic, or bounded memory, may yet do.
        return False

    def _real_path(self, state: int) -> list[int]:
        path = self.search.plan(state)
        if self.is_real and not self.is_real(path):
            raise Refuted
        return path

    def _run_with_schedule(self) -> None:
        from planner.search.schedule.anytime import AnytimeSearch

        self._schedule = self._new_schedule()
        anytime = AnytimeSearch(self.task, self.single_moves, self.progress, self.is_real)
        while not self._run_while_memory_lasts(anytime):
            with suppress(AttributeError):
                del self.search
            if self.progress.plan is None and self._memory_budget is None:
                with suppress(LimitReached):
                    self._seek_plan(anytime, self.work)
            anytime.forget_states()
            self._memory_budget = smaller_budget(self._memory_budget, self.progress, self.weight)
            self._restart()

    def _run_while_memory_lasts(self, anytime: "AnytimeSearch") -> bool:
        """Returns whether the search is over."""
        # At first, what translating has taken is a fair measure of what a table may.
        turn = self.work if self._memory_budget else self.meter.work
        try:
            while not (self._memory_budget and self.meter.work > self._memory_budget.last_work):
                with self.progress.explanation.limits.enforced():  # Builders run Python code as well.
                    built = self._improve(turn)
                turn = max(self.config.first_turn, int(self.config.turn_growth * self.work))
                if self._take_turns(anytime, turn, built):
                    return True
        except LimitReached as reached:
            if reached.limit != "memory":
                raise
            return False
        raise LimitReached("memory")

    def _take_turns(self, anytime: "AnytimeSearch", turn: int, built: int) -> bool:
        """Of the search and the anytime search. Beside a distributed search, the builders have theirs too."""
        work, alone = turn, max(0, self.config.distribution_work - self.search.work)
        if self._astar and alone < turn:
            from planner.search.distribution import distributed_if_it_pays

            if alone and self._take_turn(alone):
                return True
            self.search = distributed_if_it_pays(self._astar, self.progress)
            work -= alone
        if self.search.is_distributed:
            return self._take_turn(work, partial(self._work_beside, anytime, turn, built))
        self._seek_plan(anytime, self._anytime_work(anytime, turn, built))
        return self._take_turn(work)

    def _work_beside(self, anytime: "AnytimeSearch", turn: int, built: int) -> None:
        assert self._last_sample
        with self.progress.explanation.limits.enforced():
            built += self._schedule.build(turn, self.progress.lower_bound, self._last_sample, beside=True)
        self._seek_plan(anytime, self._anytime_work(anytime, turn, built))

    def _anytime_work(self, anytime: "AnytimeSearch", turn: int, built: int) -> float:
        """With nothing to head for, its plan is of use only at a limit, which a short search seldom meets."""
        is_guided = self._schedule.counts_goals or anytime.heads_for_facts
        if not is_guided and self.work < self.config.long_search:
            return self.config.better_plan_share * turn if self.progress.has_deadline else 0
        if self.progress.plan is None:
            return self.config.first_plan_share * max(turn, built)
        return self.config.better_plan_share * turn

    def _new_schedule(self) -> "Schedule":
        from planner.grounding.regrounding import forgetting_counters
        from planner.grounding.task_analysis import TaskAnalysis
        from planner.search.heuristics.resources import SharedJobs
        from planner.search.schedule.catalogue import first_builders
        from planner.search.schedule.schedule import Schedule

        meter, config = self.meter, self.config
        jobs = SharedJobs(self.translation, TaskAnalysis(self.task, meter, config))
        if config.uses("resources") and (relaxed := forgetting_counters(self.translation, meter, config)):
            jobs = SharedJobs(relaxed, TaskAnalysis(relaxed.task, meter, config), real=jobs)
        schedule = Schedule(jobs, self.progress.explanation)
        schedule.add(first_builders())
        self._has_all_builders = False
        return schedule

    def _reground(self) -> bool:
        """Tries for better diagrams, whenever the search's work has grown enough to pay for that."""
        if self.task.is_exact or self.work < self._next_regrounding or not self.config.uses("regrounding"):
            return False
        from planner.grounding.regrounding import reground

        self._next_regrounding = int(self.config.regrounding_growth * self.work)
        with self.progress.explanation.timing("regrounding"):
            translation = reground(self.translation, self.meter, self.config, self.work)
        if translation is None:
            return False
        task = translation.task
        self.translation, self.task = translation, task
        if task.is_exact:
            self.progress.explanation.note(
                "regrounding", f"decision diagrams of {task.diagrams.bytes:,} bytes"
            )
            has_same_edges = self.successors is self.single_moves
            self.single_moves = self.successors = single_moves(task, self.meter)
            if has_same_edges and self._astar and not self._astar.is_distributed:
                self._astar.expand_by(self.successors)
            else:
                self._restart()
        else:
            forgotten = ", ".join(sorted(variable.name for variable in task.forgotten))
            self.progress.explanation.note("regrounding", f"for heuristics, {forgotten} may have any value")
        return True

    def _restart(self) -> None:
        with suppress(AttributeError):
            del self.search  # Frees the old one first.
        start, observer = self.task.start, self.progress.observer
        if self._memory_budget:
            from planner.search.algorithms._bounded_memory import BoundedMemory

            bounds, size = (self.progress.lower_bound, self.best_cost), self._memory_budget.table_bytes
            self.search = BoundedMemory(
                self.successors, self.heuristic, start, *bounds, size, self.symmetries
            )
        elif self.is_deepening:
            self.search = IterativeDeepening(self.successors, self.heuristic, start, observer)
        else:
            self.search = BestFirst(
                self.successors, self.heuristic, start, self.weight, observer, self.symmetries
            )
            self.search.expansions_per_batch_member = self.config.expansions_per_batch_member
            if self.task.least_cost:  # A free move would tie with a step forward, and pad the plan.
                self.search.late_tie_bits = self.config.late_tie_bits
            if self.dominance and self.weight == 1:
                self.search.fronts = ParetoFronts(self.task.layout, self.dominance, self.config, self.meter)

    def _take_turn(self, work: int, other_work: Callable[[], None] | None = None) -> bool:
        """Returns whether the search is over."""
        search, size, progress = self.search, self.search.size, self.progress
        began = search.work
        progress.learn(self.heuristic.at(self.task.start) or 0)
        if self._astar and self.best_cost is not None:
            self._astar.cutoff = self.best_cost
        try:
            if other_work:
                from planner.search.distribution import run_beside

                return run_beside(search, work, progress, other_work)
            is_over = progress.run(search, work)
        except LimitReached:
            self._keep_bounded_plan()
            raise
        else:
            self._keep_bounded_plan()
            return is_over
        finally:
            progress.learn((self.best_cost or 0) if search.exhausted else search.lower_bound())
            self.work += search.work - began
            self.work_per_state = max(1.0, (search.work - began) / max(1, search.size - size))

    def _keep_bounded_plan(self) -> None:
        """Not after Ctrl-C, which `Refuted` would replace."""
        if not isinstance(self.search, BestFirst | IterativeDeepening) and self.search.has_plan:
            self.progress.plan, self.best_cost = self._real_path(0), self.search.cutoff

    def _seek_plan(self, anytime: "AnytimeSearch", work: float) -> None:
        if self._memory_budget or not self.config.uses("anytime search"):
            return
        try:
            anytime.work(self.successors, self.heuristic, self._schedule.counts_goals, int(work))
        finally:  # Bounded memory must not replace a plan with a worse one.
            self.best_cost = anytime.cost

    def _improve(self, turn: int) -> int:
        """Returns the work of the builders that are of use."""
        from planner.search.schedule.catalogue import second_builders

        if self._reground():
            self._inherited += self._schedule.heuristics
            self._schedule = self._new_schedule()
        schedule = self._schedule
        if (self.work >= self.config.second_round or has_tables()) and not self._has_all_builders:
            schedule.add([] if schedule.is_exact else second_builders())
            self._has_all_builders = True
        sample = self._last_sample = self._sample(turn)
        beside = False if self.search.is_distributed else None  # Then most have had their turn already.
        built = schedule.build(turn, self.progress.lower_bound, sample, beside)
        if schedule.has_candidates and schedule.choose(sample):
            self._adopt(schedule, sample)
        if self.is_real and not self._memory_budget:
            self._real_path(self.search.size - 1)
        return built

    def _adopt(self, schedule: "Schedule", sample: "Sample") -> None:
        if len(self.distances) > 1 and (
            schedule.counts_goals or sample.favours(schedule.heuristics, self.distances)
        ):
            self.distances = []  # Each mover's takes time, and says little beside a sum over the whole goal.
        if self._inherited and sample.favours(schedule.heuristics, self._inherited):
            self._inherited = []  # Any sooner, estimates would fall, and A* would reopen state after state.
        self.heuristic = self._combined(schedule.heuristics)
        successors = schedule.macro_moves.successors if schedule.macro_moves else self.single_moves
        symmetries, search = schedule.symmetries or self.symmetries, self.search
        reductions = successors, symmetries, schedule.dominance or self.dominance
        has_same_edges = reductions == (self.successors, self.symmetries, self.dominance)
        # Going on takes an estimate for each open state, and starting again one for each that is still needed.
        is_worth_keeping = self._astar is not None and schedule.survival > sample.open_share
        if isinstance(search, BestFirst) and has_same_edges and (schedule.survival == 1 or is_worth_keeping):
            search.adopt(self.heuristic, reconsider=schedule.survival < 1)
            return
        del search  # So that `_restart` can free it.
        self.successors, self.symmetries, self.dominance = reductions
        self._restart()

    def _sample(self, turn: int) -> "Sample":
        """Evenly spread over the states met. In bounded memory there are none to draw from, so the last one stays."""
        from planner.search.schedule.sampling import Sample, SampledState

        search = self.search
        work_per_state = self.work_per_state
        if not isinstance(search, BestFirst | IterativeDeepening):
            return self._last_sample or Sample(
                [SampledState(self.task.start, 0, 0, False)], None, work_per_state
            )
        count = max(32, min(self.config.sample_size, int(self.config.sample_share * turn / work_per_state)))
        ids = sorted({number * search.size // count for number in range(count)})
        nodes = [SampledState(search.state(id), *search.node(id)) for id in ids]
        return Sample(nodes, search.lower_bound() if self._astar else None, work_per_state)
