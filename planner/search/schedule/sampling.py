"""Tries heuristics on a sample of the states that a search has met, to predict what they would save."""

from collections.abc import Iterable
from typing import NamedTuple

from planner.containers.costs import INFINITE_COST
from planner.control._meter import Meter
from planner.search.heuristics._heuristic import Heuristic, Max

# Where a search's work cannot be predicted, a heuristic pays if it raises this share of the estimates.
_LEAST_SHARE_RAISED = 0.1


class SampledState(NamedTuple):
    state: bytes
    cost: int
    estimate: int
    is_expanded: bool


class Sample(NamedTuple):
    states: list[SampledState]
    bound: int | None  # For A*: it has expanded the states whose total is less, and none whose total is more.
    work_per_state: float

    @property
    def open_share(self) -> float:
        """Of the states that wait to be expanded. Dead ends do not."""
        waiting = [s for s in self.states if not s.is_expanded and s.estimate < INFINITE_COST]
        return len(waiting) / len(self.states)

    def favours(self, some: Iterable[Heuristic], others: Iterable[Heuristic]) -> bool:
        """Whether the best of some heuristics says at least as much of each state as the best of the others."""
        one, other = Max(some), Max(others)
        return all(estimate(one, s.state) >= estimate(other, s.state) for s in self.states)


def estimate(heuristic: Heuristic, state: bytes) -> int:
    value = heuristic.at(state)
    return INFINITE_COST if value is None else value


class Trial:
    def __init__(self, heuristic: Heuristic, sample: Sample, meter: Meter) -> None:
        began = meter.work
        self.heuristic = heuristic
        self.estimates = [estimate(heuristic, sampled.state) for sampled in sample.states]
        self.work = (meter.work - began) / len(sample.states)

    def survival(self, sample: Sample) -> float:
        """The share of the expanded states that would still have been expanded."""
        pairs = [
            (old, new) for old, new in zip(sample.states, self.estimates, strict=True) if old.is_expanded
        ]
        if sample.bound is None:
            raised = sum(new > old.estimate for old, new in pairs)
            return 0.0 if raised > _LEAST_SHARE_RAISED * len(pairs) else 1.0
        return sum(old.cost + new <= sample.bound for old, new in pairs) / len(pairs) if pairs else 1.0

    def relative_work(self, sample: Sample) -> float:
        """What the search would have taken with this heuristic as well, as a share of what it took."""
        return self.survival(sample) * (1 + self.work / sample.work_per_state)

    def applied_to(self, sample: Sample) -> Sample:
        """The sample as it would have been with this heuristic in use."""
        bound = INFINITE_COST if sample.bound is None else sample.bound
        states = [
            old._replace(
                estimate=max(old.estimate, new), is_expanded=old.is_expanded and old.cost + new <= bound
            )
            for old, new in zip(sample.states, self.estimates, strict=True)
        ]
        return Sample(states, sample.bound, sample.work_per_state + self.work)

    def held_back(self, sample: Sample, others: list["Trial"]) -> int:
        """How many states A* would have expanded but for this heuristic, given some others."""
        assert sample.bound is not None
        columns = zip(sample.states, self.estimates, *(other.estimates for other in others), strict=True)
        return sum(old.cost + own > sample.bound >= old.cost + max(rest) for old, own, *rest in columns)
