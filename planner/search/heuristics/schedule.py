"""Shares work among the builders, and keeps those of their heuristics that pay. It knows none of them by name."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from planner.limits import LimitReached
from planner.search.costs import INFINITE_COST
from planner.search.explanation import Explanation
from planner.search.heuristics._heuristic import Heuristic, Max
from planner.search.heuristics.builder import Builder, Resources
from planner.search.successors.macro_moves import MacroMoves
from planner.search.translate._symmetries import Symmetries
from planner.search.translate.analysis import Analysis

# What a builder is granted, as a share of the work that the search gets.
_UNTRIED = 0.12
_ALL_UNTRIED = 0.4
_LEADING = 1.0  # Its last offer paid, and did the most for the start state.
_AHEAD = 12.0  # It forecasts more for the start state than the search has proved.
_PATIENCE = 2  # After so many offers in a row that did not pay, a builder's part of the first is halved.
_WORTHWHILE = 0.85  # An offer pays if it would have cut the search's work so far to this share.
_LEAST_SHARE_RAISED = 0.1  # For the searches whose work cannot be foretold.
_DESCENDANTS = 4  # For each state that a heuristic holds back, it is taken to spare this many expansions.


class Node(NamedTuple):
    state: bytes
    cost: int
    estimate: int
    is_expanded: bool


class Sample(NamedTuple):
    """Some of the states that a search has met, and what they have cost it."""

    nodes: list[Node]
    bound: (
        int | None
    )  # For A*: it has expanded the states whose cost and estimate add up to less, and none above.
    work_per_state: float


class _Account:
    def __init__(self, builder: Builder) -> None:
        self.builder, self.steps = builder, builder.steps()
        self.credit = self.needed = 0.0
        self.is_finished = False
        self.in_use: Heuristic | None = None
        self.start_estimate = 0
        self.refusals = 0  # Offers in a row that did not pay.
        self.last_refused: Heuristic | None = None


class Schedule:
    """Work is counted and never timed, so the same input always gets the same heuristics."""

    def __init__(
        self,
        analysis: Analysis,
        base: Sequence[Heuristic],
        builders: Iterable[type[Builder]],
        explanation: Explanation,
    ) -> None:
        self.task, self.meter, self.explanation = analysis.task, analysis.meter, explanation
        self.macro_moves: MacroMoves | None = None
        self.symmetries: Symmetries | None = None
        self.survival = 1.0  # The share of the search's expansions that the last change would have left.
        self._base = list(base)
        resources = Resources(analysis)
        self._accounts = [_Account(builder(resources)) for builder in builders]

    @property
    def heuristic(self) -> Heuristic:
        parts = [account.in_use for account in self._accounts if account.in_use]
        return Max([*self._base, *parts])

    @property
    def counts_goals(self) -> bool:
        return any(account.in_use and account.builder.counts_goals for account in self._accounts)

    def build(self, search_work: int, proved: int) -> None:
        """Lets the builders work, in step with what the search has just taken."""
        active = [account for account in self._accounts if not account.is_finished]
        leader = max(self._accounts, key=lambda account: account.start_estimate if account.in_use else -1)
        weights = {account: 1 / (1 + account.refusals / _PATIENCE) for account in active}
        for account in active:
            account.credit += (
                search_work * weights[account] * min(_UNTRIED, _ALL_UNTRIED / sum(weights.values()))
            )
            if account is leader and account.in_use and not account.refusals:
                account.credit += search_work * _LEADING
            self._run(account)
            if not account.builder.heuristic and account.builder.forecast > proved:
                account.credit += search_work * _AHEAD
                self._run(account)

    def _run(self, account: _Account) -> None:
        if account.is_finished or account.credit < account.needed:
            return
        with self.explanation.timing(account.builder.topic):
            while account.credit >= account.needed and not account.is_finished:
                began = self.meter.work
                try:
                    account.needed = next(account.steps)
                except StopIteration:
                    account.is_finished = True
                except LimitReached as reached:
                    if reached.limit != "memory":
                        raise
                    account.is_finished = True  # The search may well fit without it.
                self.explanation.states[account.builder.topic] = account.builder.states
                account.credit -= self.meter.work - began + 20
        if account.is_finished and not account.builder.has_offer:
            self.explanation.forget(account.builder.topic)
        elif account.in_use is account.builder.heuristic is not None:
            self.explanation.note(account.builder.topic, str(account.builder))

    @property
    def has_choices(self) -> bool:
        return any(account.builder.has_offer for account in self._accounts)

    def choose(self, sample: Sample) -> bool:
        """Takes up the offers that pay, and drops what no longer does. Returns whether anything has changed."""
        before = [account.in_use for account in self._accounts], self.macro_moves, self.symmetries
        self.survival = 1.0
        trials = {
            account: _Trial(self, offer, sample)
            for account in self._accounts
            if (offer := account.builder.heuristic) not in (None, account.in_use)
        }
        while trials:
            best = min(trials, key=lambda account: trials[account].relative_work(sample))
            if trials[best].relative_work(sample) > _WORTHWHILE:
                break
            trial = trials.pop(best)
            self.survival *= trial.survival(sample)
            sample = trial.applied_to(sample)
            self._adopt(best, trial)
        for account in trials:
            account.refusals += account.last_refused is not account.builder.heuristic
            account.last_refused = account.builder.heuristic
        if before[0] == [account.in_use for account in self._accounts]:
            self._drop_what_does_not_pay(sample)
        for account in self._accounts:
            if account.builder.macro_moves and (account.in_use or not account.builder.heuristic):
                self.macro_moves = account.builder.macro_moves
                self.explanation.note("macro moves", str(self.macro_moves))
            if account.builder.symmetries:
                self.symmetries = account.builder.symmetries
                self.explanation.note(account.builder.topic, str(account.builder))
        return before != ([account.in_use for account in self._accounts], self.macro_moves, self.symmetries)

    def _adopt(self, account: _Account, trial: "_Trial") -> None:
        account.in_use, account.refusals = trial.heuristic, 0
        account.start_estimate = _estimate(trial.heuristic, self.task.start)
        self.explanation.note(account.builder.topic, str(account.builder))

    def _drop_what_does_not_pay(self, sample: Sample) -> None:
        """Drops one at most, since two that say the same would each seem needless."""
        expanded = sum(node.is_expanded for node in sample.nodes)
        used = {account: _Trial(self, account.in_use, sample) for account in self._accounts if account.in_use}
        if sample.bound is None or len(used) < 2 or expanded < len(sample.nodes) // 20:
            return
        for account, trial in sorted(used.items(), key=lambda item: -item[1].work):
            others = [other.estimates for other in used.values() if other is not trial]
            held_back = sum(
                node.cost + own > sample.bound >= node.cost + max(rest)
                for node, own, *rest in zip(sample.nodes, trial.estimates, *others, strict=True)
            )
            if _DESCENDANTS * (held_back + 0.5) / expanded < trial.work / sample.work_per_state:
                account.last_refused, account.in_use, account.refusals = (
                    account.in_use,
                    None,
                    account.refusals + 1,
                )
                self.explanation.note(account.builder.topic, "used for a while, then dropped")
                return


def _estimate(heuristic: Heuristic, state: bytes) -> int:
    estimate = heuristic.at(state)
    return INFINITE_COST if estimate is None else estimate


class _Trial:
    """A heuristic, tried on a sample."""

    def __init__(self, schedule: Schedule, heuristic: Heuristic, sample: Sample) -> None:
        began = schedule.meter.work
        self.heuristic = heuristic
        self.estimates = [_estimate(heuristic, node.state) for node in sample.nodes]
        self.work = (schedule.meter.work - began) / len(sample.nodes)

    def survival(self, sample: Sample) -> float:
        """The share of the expanded states that would still have been expanded."""
        pairs = [
            (node, new) for node, new in zip(sample.nodes, self.estimates, strict=True) if node.is_expanded
        ]
        if sample.bound is None:
            raised = sum(new > node.estimate for node, new in pairs)
            return 0.0 if raised > _LEAST_SHARE_RAISED * len(pairs) else 1.0
        return sum(node.cost + new <= sample.bound for node, new in pairs) / len(pairs) if pairs else 1.0

    def relative_work(self, sample: Sample) -> float:
        return self.survival(sample) * (1 + self.work / sample.work_per_state)

    def applied_to(self, sample: Sample) -> Sample:
        """The sample as it would have been with this heuristic in use."""
        bound = INFINITE_COST if sample.bound is None else sample.bound
        nodes = [
            Node(
                node.state, node.cost, max(node.estimate, new), node.is_expanded and node.cost + new <= bound
            )
            for node, new in zip(sample.nodes, self.estimates, strict=True)
        ]
        return Sample(nodes, sample.bound, sample.work_per_state + self.work)
