"""Shares work among the builders, and keeps those of their heuristics that pay. It knows none of them by name."""

from collections.abc import Iterable

from planner.control.explanation import Explanation
from planner.grounding.operator_index import OperatorIndex
from planner.invariants._symmetries import Symmetries
from planner.search.heuristics._heuristic import Heuristic
from planner.search.heuristics.builder import Builder, Resources
from planner.search.schedule.sampling import Sample, Trial, estimate
from planner.search.successors.macro_moves import MacroMoves
from planner.system.limits import LimitReached

# What the builders are granted, as a share of the work that the search gets.
_FULL_WEIGHT = 4  # or less, if their weights add up to less than this.

_WORK_PER_STEP = 30  # The schedule's own.


class _Account:
    def __init__(self, builder: Builder, spent: float) -> None:
        self.builder, self.steps = builder, builder.steps()
        self.needed = 0  # For its next step.
        self.credit = 0.0  # Its own, beside what all share.
        self.spent = spent  # Of what all share, divided by its weight at the time.
        self.is_finished = False
        self.in_use: Heuristic | None = None
        self.start_estimate = 0  # By that.
        self.refusals = 0  # Offers in a row that did not pay.
        self.last_refused: Heuristic | None = None

    def is_ahead_of(self, proved: int) -> bool:
        return not self.builder.heuristic and self.builder.forecast > proved

    @property
    def weight(self) -> float:
        return self.builder.priority / (1 + self.refusals / self.builder.config.patience)


class Schedule:
    """Work is counted and never timed, so the same input always gets the same heuristics."""

    def __init__(self, analysis: OperatorIndex, explanation: Explanation) -> None:
        self.task, self.meter, self.explanation = analysis.task, analysis.meter, explanation
        self.config = analysis.config
        self.macro_moves: MacroMoves | None = None
        self.symmetries: Symmetries | None = None
        self.survival = 1.0  # The share of the search's expansions that the last change would have left.
        self._credit, self._head_start = 0.0, 0.0
        self._resources = Resources(analysis)
        self._accounts: list[_Account] = []

    def add(self, builders: Iterable[type[Builder]]) -> None:
        """They start level with the others, and with a head start."""
        spent = min((account.spent for account in self._accounts if not account.is_finished), default=0.0)
        self._accounts += (
            _Account(builder(self._resources), spent)
            for builder in builders
            if self.config.uses(builder.topic)
        )
        self._head_start += self.config.head_start

    @property
    def heuristics(self) -> list[Heuristic]:
        return [account.in_use for account in self._accounts if account.in_use]

    @property
    def counts_goals(self) -> bool:
        return any(account.in_use and account.builder.counts_goals for account in self._accounts)

    @property
    def has_offers(self) -> bool:
        return any(account.builder.has_offer for account in self._accounts)

    def build(self, search_work: int, proved: int) -> None:
        """Lets the builders work, in step with what the search has just taken.

        What all share goes by weighted fair queuing: to whichever will have had the least after its next step.
        """
        active = [account for account in self._accounts if not account.is_finished]
        if not active:
            return
        leader = max(self._accounts, key=lambda account: account.start_estimate if account.in_use else -1)
        is_led = leader in active and leader.in_use and not leader.refusals
        share = (self.config.share_beside_leader if is_led else self.config.builders_share) * min(
            1, sum(a.weight for a in active) / _FULL_WEIGHT
        )
        advance = min(self._head_start, self.config.head_start_share * search_work)
        self._head_start -= advance
        self._credit += (grant := share * search_work + advance)
        self._share(grant, proved)
        for account in active:
            if account.in_use and account.builder.is_reused:
                account.credit += self.config.reused_share * search_work
            elif account.in_use and account is leader:
                account.credit += self.config.leader_share * search_work / (1 + account.refusals)
            elif account.is_ahead_of(proved):
                account.credit += self.config.promising_share * max(search_work, grant)
            while account.credit > account.needed and not account.is_finished:
                if not account.in_use and not account.is_ahead_of(proved):
                    break
                account.credit -= self._advance(account, 0)

    def _share(self, grant: float, proved: int) -> None:
        """Stops early at good news, which may leave the others nothing to do."""
        while active := [account for account in self._accounts if not account.is_finished]:
            account = min(active, key=lambda account: account.spent + account.needed / account.weight)
            if self._credit < account.needed:
                return
            had_offer = account.builder.has_offer
            work = self._advance(account, min(self._credit, grant / 16))
            self._credit -= work
            account.spent += work / account.weight
            is_first_offer = account.builder.counts_goals and account.builder.has_offer and not had_offer
            if is_first_offer or account.is_ahead_of(proved):
                return

    def _advance(self, account: _Account, allowance: float) -> int:
        """Takes one step, and more while they are small. Returns the work that they took."""
        builder, began, states = account.builder, self.meter.work, account.builder.states
        with self.explanation.timing(builder.topic):
            try:
                while True:
                    self.meter.spend(_WORK_PER_STEP)
                    account.needed = next(account.steps)
                    if self.meter.work - began + account.needed >= allowance:
                        break
            except StopIteration:
                account.is_finished = True
            except LimitReached as reached:
                if reached.limit != "memory":
                    raise
                account.is_finished = True  # The search may well fit without it.
        self.explanation.states[builder.topic] += builder.states - states
        if account.is_finished and not builder.has_offer:
            self.explanation.forget(builder.topic)
        elif account.in_use and account.in_use is builder.heuristic:
            self.explanation.note(builder.topic, str(builder))
        return self.meter.work - began

    def choose(self, sample: Sample) -> bool:
        """Takes up the offers that pay, and drops what no longer does. Returns whether anything has changed."""
        self.survival, before = 1.0, (self.macro_moves, self.symmetries)
        has_changed = self._adopt_what_pays(sample) or self._drop_what_does_not(sample)
        for account in self._accounts:
            builder = account.builder
            if builder.macro_moves and (account.in_use or not builder.heuristic):
                self.macro_moves = builder.macro_moves
                self.explanation.note("macro moves", str(self.macro_moves))
            if builder.symmetries:
                self.symmetries = builder.symmetries
                self.explanation.note(builder.topic, str(builder))
        return has_changed or before != (self.macro_moves, self.symmetries)

    def _adopt_what_pays(self, sample: Sample) -> bool:
        trials = {
            account: Trial(account.builder.heuristic, sample, self.meter)
            for account in self._accounts
            if account.builder.heuristic and account.builder.heuristic is not account.in_use
        }
        offered = len(trials)
        while trials:
            best = min(trials, key=lambda account: trials[account].relative_work(sample))
            if trials[best].relative_work(sample) > self.config.worthwhile:
                break
            trial = trials.pop(best)
            self.survival *= trial.survival(sample)
            sample = trial.applied_to(sample)
            best.in_use, best.refusals = trial.heuristic, 0
            best.start_estimate = estimate(trial.heuristic, self.task.start)
            self.explanation.note(best.builder.topic, str(best.builder))
        for account, trial in trials.items():
            account.refusals += account.last_refused is not trial.heuristic
            account.last_refused = trial.heuristic
        return len(trials) < offered

    def _drop_what_does_not(self, sample: Sample) -> bool:
        """Drops one at most, since two that say the same would each seem needless."""
        in_use = [(account, account.in_use) for account in self._accounts if account.in_use]
        expanded = sum(sampled.is_expanded for sampled in sample.states)
        if sample.bound is None or len(in_use) < 2 or not expanded:
            return False
        trials = {account: Trial(heuristic, sample, self.meter) for account, heuristic in in_use}
        for account, trial in sorted(trials.items(), key=lambda item: -item[1].work):
            held_back = trial.held_back(sample, [other for other in trials.values() if other is not trial])
            if self.config.descendants * held_back < expanded * trial.work / (
                trial.work + sample.work_per_state
            ):
                account.last_refused, account.in_use, account.refusals = (
                    account.in_use,
                    None,
                    account.refusals + 1,
                )
                self.explanation.note(account.builder.topic, "used for a while, then dropped")
                return True
        return False
