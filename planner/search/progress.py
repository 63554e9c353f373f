"""What a run has established so far. It outlives the searches, so that a limit loses nothing."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple, Protocol

from planner.control._meter import Meter
from planner.control.config import DEFAULT_CONFIG, SearchConfig
from planner.control.explanation import Explanation
from planner.language.diagnostics import Span
from planner.search.algorithms._search import Observer, Search
from planner.system.limits import LimitReached

_SLICE = 1 << 21  # Work between updates of the progress line.
_UNLIMITED = 1 << 60


class Engine(Protocol):
    """The core's searches."""

    expanded: int
    generated: int
    peak_frontier: int
    found: int
    exhausted: bool

    def advance(self, expansions: int, work: int) -> None: ...
    def plan(self, id: int, /) -> list[int]: ...
    def lower_bound(self) -> int: ...


class Snapshot(NamedTuple):
    expanded: int
    generated: int
    peak_frontier: int
    work: int
    work_done: int
    states: Counter[str]
    plan: list[int] | None


class Progress:
    """Costs are in the domain's `cost_unit`."""

    def __init__(
        self, explanation: Explanation, max_expanded: int | None = None, config: SearchConfig = DEFAULT_CONFIG
    ) -> None:
        self.config = config
        self.explanation, self.meter = explanation, Meter(explanation.limits)
        self.observer: Observer | None = None  # For every search of the run.
        self.interlude: Callable[[int | None], None] | None = None  # For when grounding turns out to be slow.
        self.expanded = self.generated = self.peak_frontier = 0
        self.expanded_before = 0  # By the run that this is a part of.
        self.lower_bound = 0
        self.plan: list[int] | None = None
        self.is_proved = False  # Whether the plan costs exactly `lower_bound`.
        self.endless_loop: Span | None = None
        self._most = _UNLIMITED if max_expanded is None else min(max_expanded, _UNLIMITED)

    def run(
        self, engine: Engine, work: int = _UNLIMITED, topic: str = "search", most: int = _UNLIMITED
    ) -> bool:
        """Lets a search go on for some work, or until it has expanded `most` states. Returns whether it is over."""
        end = self.meter.work + work
        with self.explanation.timing(topic):
            while (
                self.meter.work < end and engine.expanded < most and engine.found < 0 and not engine.exhausted
            ):
                expanded, generated = engine.expanded, engine.generated
                spent = self.expanded == self._most
                if isinstance(engine, Search) and self.config.uses("direct indexing"):
                    engine.index_directly(self.config.most_direct_bits, self.config.most_direct_growth)
                try:
                    engine.advance(
                        min(self.expansions_left, most - expanded), min(end - self.meter.work, _SLICE)
                    )
                finally:
                    self.expanded += engine.expanded - expanded
                    self.explanation.states[topic] += engine.expanded - expanded
                    self.generated += engine.generated - generated
                    self.peak_frontier = max(self.peak_frontier, engine.peak_frontier)
                if spent and engine.found < 0 and not engine.exhausted:
                    raise LimitReached("expanded")
                self.explanation.limits.status = f"{self.expanded_before + self.expanded:,} states expanded"
        return engine.found >= 0 or engine.exhausted

    def run_to_end(self, engine: Engine, unit: int = 1) -> None:
        """`unit` is the least cost of a move, for a search whose bound counts moves."""
        try:
            self.run(engine)
        finally:
            self.learn(engine.lower_bound() * unit)
        if engine.found >= 0:
            self.plan = engine.plan(engine.found)

    @property
    def expansions_left(self) -> int:
        return self._most - self.expanded

    @property
    def has_deadline(self) -> bool:
        """Whether a limit on time or on expansions will end the run."""
        return self._most < _UNLIMITED or self.explanation.limits.deadline is not None

    @property
    def may_overlap(self) -> bool:
        """Whether two searches may run at once. A limit on expansions would then not be exact."""
        return self._most == _UNLIMITED

    def snapshot(self) -> Snapshot:
        counts = self.expanded, self.generated, self.peak_frontier, self.meter.work, self.meter.done
        return Snapshot(*counts, self.explanation.states.copy(), self.plan)

    def restore(self, snapshot: Snapshot) -> None:
        """Takes back all that a later search of this run would go by."""
        self.expanded, self.generated, self.peak_frontier, work, done, states, self.plan = snapshot
        self.explanation.states = states
        self.meter.rewind(work, done)

    def include(self, part: "Progress") -> None:
        """Adds the counts of a part that another thread has run."""
        self.expanded += part.expanded
        self.generated += part.generated
        self.peak_frontier = max(self.peak_frontier, part.peak_frontier)
        self.meter.work += part.meter.work
        self.explanation.include(part.explanation)

    def learn(self, lower_bound: int) -> None:
        self.lower_bound = max(self.lower_bound, lower_bound)
