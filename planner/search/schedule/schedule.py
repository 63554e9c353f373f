"""Gives each builder a budget, and keeps those of their heuristics that pay. It knows none of them by name.

A budget depends only on the search's work, on the builder's own record and on the heuristics in use. So a builder
whose candidates are never taken has no bearing on which others are.
"""

from collections.abc import Iterable

from planner.control.explanation import Explanation
from planner.invariants._symmetries import Symmetries
from planner.search.heuristics._heuristic import Heuristic
from planner.search.heuristics.builder import Builder
from planner.search.heuristics.resources import Resources, SharedJobs
from planner.search.schedule.sampling import Sample, Trial, estimate
from planner.successors.macro_moves import MacroMoves
from planner.system.limits import LimitReached

_WORK_PER_STEP = 30  # The schedule's own.


class _Account:
    def __init__(self, builder: Builder) -> None:
        self.builder, self.steps = builder, builder.steps()
        self.needed: int | None = 0  # For its next step. None once it has finished.
        self.budget = 0.0
        self.head_start = float(builder.config.head_start)  # What is left of it.
        self.in_use: Heuristic | None = None
        self.start_estimate = 0  # By the heuristic in use.
        self.refusals = 0  # Candidates in a row that did not pay.
        self.last_refused: Heuristic | None = None

    @property
    def first_candidate(self) -> Heuristic | None:
        """The builder's heuristic, if none of its has been tried yet."""
        return None if self.in_use or self.refusals else self.builder.heuristic

    @property
    def grows_tables_in_use(self) -> bool:
        """As a perimeter does. It is half of a bidirectional search, and cannot run while the other half does."""
        return self.in_use is not None and self.builder.extends_tables

    def step(self) -> None:
        meter = self.builder.meter
        began = meter.work
        try:
            meter.spend(_WORK_PER_STEP)
            self.needed = next(self.steps, None)
        except LimitReached as reached:
            if reached.limit != "memory":
                raise
            self.needed = None  # The search may well fit without this builder.
        self.budget -= meter.work - began

    def is_promising(self, proved: int) -> bool:
        return not self.builder.heuristic and self.builder.start_estimate > proved


class Schedule:
    """Work is counted and never timed, so the same input always gets the same heuristics."""

    def __init__(self, jobs: SharedJobs, explanation: Explanation) -> None:
        self.task, self.meter, self.config = jobs.analysis.task, jobs.analysis.meter, jobs.analysis.config
        self.macro_moves: MacroMoves | None = None
        self.symmetries: Symmetries | None = None
        self.dominance: list[tuple[int, int]] = []
        self.survival = 1.0  # The share of the search's expansions that the last change would have left.
        self._jobs, self._explanation = jobs, explanation
        self._accounts: list[_Account] = []

    def add(self, builders: Iterable[type[Builder]]) -> None:
        for builder in builders:
            if self.config.uses(builder.topic):
                jobs = self._jobs.real if builder.is_reduction else self._jobs
                self._accounts.append(_Account(builder(Resources(jobs))))

    @property
    def heuristics(self) -> list[Heuristic]:
        return [account.in_use for account in self._accounts if account.in_use]

    @property
    def counts_goals(self) -> bool:
        return any(account.in_use and account.builder.counts_goals for account in self._accounts)

    @property
    def is_exact(self) -> bool:
        """Whether a heuristic in use says all that the diagrams can, so that no further builder would add to it."""
        return any(
            account.builder.is_exact and account.in_use is account.builder.heuristic
            for account in self._accounts
        )

    @property
    def has_candidates(self) -> bool:
        return any(account.builder.has_candidate for account in self._accounts)

    def build(self, search_work: int, proved: int, sample: Sample, beside: bool | None = None) -> int:
        """Lets the builders work, in step with the search. Returns the work of those that are in use or promising.

        `beside` picks only those that may work while the search runs, or only the others.
        """
        config, useful = self.config, 0
        in_use = [account for account in self._accounts if account.in_use]
        leader = max(in_use, key=lambda account: account.start_estimate, default=None)
        is_led = leader is not None and leader.needed is not None and not leader.refusals
        # A heuristic that counts what is left to do mostly ends a short search by itself.
        withholds = self.counts_goals and search_work < config.short_turn
        for account in self._accounts:
            if beside is not None and beside == account.grows_tables_in_use:
                continue
            share = config.share_beside_leader if is_led else config.builder_share
            if account.in_use and account.builder.is_reused:
                share += config.reused_share
            elif account is leader or account.grows_tables_in_use:
                share += config.leader_share / (1 + account.refusals)
            advance = 0 if withholds else min(account.head_start, config.head_start_share * search_work)
            account.head_start -= advance
            account.budget += share * search_work + advance
            work = self._advance(account, proved, config.promising_share * max(search_work, advance))
            if account.in_use or account.is_promising(proved):
                useful += work
            elif heuristic := account.first_candidate:
                if self._is_decisive(heuristic, sample):
                    return useful + work  # It may well end the search, and leave the others nothing to do.
                self._advance(account, proved, 0)
        return useful

    def _is_decisive(self, heuristic: Heuristic, sample: Sample) -> bool:
        trial = Trial(heuristic.fork(self.meter), sample, self.meter)
        return trial.relative_work(sample) <= self.config.decisive

    def _advance(self, account: _Account, proved: int, bonus: float) -> int:
        """Takes the steps that fit the budget, with a bonus if the builder is promising. Returns their work.

        It pauses when the builder has its first heuristic.
        """
        if account.needed is None:
            return 0
        builder, began, states = account.builder, self.meter.work, account.builder.states
        had_heuristic = builder.heuristic is not None
        with self._explanation.timing(builder.topic):
            while account.needed is not None:
                if bonus and account.is_promising(proved):
                    account.budget, bonus = account.budget + bonus, 0
                if account.budget <= account.needed:
                    break
                account.step()
                if builder.heuristic and not had_heuristic:
                    break
        self._explanation.states[builder.topic] += builder.states - states
        if account.needed is None and not builder.has_candidate:
            self._explanation.forget(builder.topic)
        return self.meter.work - began

    def choose(self, sample: Sample) -> bool:
        """Takes the candidates that pay, and drops what no longer does. Returns whether anything has changed."""
        self.survival, before = 1.0, (self.heuristics, self.macro_moves, self.symmetries, self.dominance)
        if not self._adopt_what_pays(sample):
            self._drop_what_does_not(sample)
        for account in self._accounts:
            builder = account.builder
            if builder.macro_moves and (account.in_use or not builder.heuristic):
                self.macro_moves = builder.macro_moves
                self._explanation.note("macro moves", str(self.macro_moves))
            if builder.symmetries or builder.dominance:
                self.symmetries = builder.symmetries or self.symmetries
                self.dominance = builder.dominance or self.dominance
                self._explanation.note(builder.topic, builder.description)
        return before != (self.heuristics, self.macro_moves, self.symmetries, self.dominance)

    def _adopt_what_pays(self, sample: Sample) -> bool:
        trials = {
            account: Trial(account.builder.heuristic, sample, self.meter)
            for account in self._accounts
            if account.builder.heuristic and account.builder.heuristic is not account.in_use
        }
        candidates = len(trials)
        while trials:
            best = min(trials, key=lambda account: trials[account].relative_work(sample))
            if trials[best].relative_work(sample) > self.config.worthwhile:
                break
            trial = trials.pop(best)
            self.survival *= trial.survival(sample)
            sample = trial.applied_to(sample)
            self._use(best, trial.heuristic)
        for account, trial in trials.items():
            if account.in_use and account.builder.refines:
                self._use(account, trial.heuristic)
            elif account.last_refused is not trial.heuristic:
                account.refusals, account.last_refused = account.refusals + 1, trial.heuristic
        return len(trials) < candidates

    def _use(self, account: _Account, heuristic: Heuristic) -> None:
        account.in_use, account.refusals = heuristic, 0
        account.start_estimate = estimate(heuristic, self.task.start)
        self._explanation.note(account.builder.topic, account.builder.description)

    def _drop_what_does_not(self, sample: Sample) -> None:
        """Drops one at most, since two that say the same would each seem needless."""
        in_use = [(account, account.in_use) for account in self._accounts if account.in_use]
        expanded = sum(sampled.is_expanded for sampled in sample.states)
        if sample.bound is None or len(in_use) < 2 or not expanded:
            return
        trials = {account: Trial(heuristic, sample, self.meter) for account, heuristic in in_use}
        for account, trial in sorted(trials.items(), key=lambda item: -item[1].work):
            held_back = trial.held_back(sample, [other for other in trials.values() if other is not trial])
            work = max(1.0, trial.work)  # Small tables count no work, but still take time.
            if self.config.descendants * held_back < expanded * work / (work + sample.work_per_state):
                account.last_refused, account.in_use = account.in_use, None
                account.refusals += 1
                self._explanation.note(account.builder.topic, "used for a while, then dropped")
                return
