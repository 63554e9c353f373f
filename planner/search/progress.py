"""What a run has established so far. It outlives the searches, so that a limit loses nothing."""

from typing import Protocol

from planner.limits import LimitReached
from planner.search.containers._vectors import Ints
from planner.search.explanation import Explanation

_TURN = 1 << 21  # Work between updates of the progress line.
_UNLIMITED = 1 << 60


class Engine(Protocol):
    """The core's searches."""

    trail: Ints | None

    @property
    def expanded(self) -> int: ...
    @property
    def generated(self) -> int: ...
    @property
    def found(self) -> int: ...
    @property
    def exhausted(self) -> bool: ...
    def advance(self, expansions: int, work: int) -> None: ...
    def plan(self, number: int) -> list[int]: ...
    def lower_bound(self) -> int: ...


class Progress:
    """Costs are in the domain's `cost_unit`."""

    def __init__(self, journal: Explanation, max_expanded: int | None, trail: Ints | None) -> None:
        self.journal = journal
        self.trail = trail
        self.expanded = self.generated = 0
        self.lower_bound = 0
        self.plan: list[int] | None = None
        self.promised = False  # Whether the plan was proved to cost exactly `lower_bound`.
        self._most = _UNLIMITED if max_expanded is None else min(max_expanded, _UNLIMITED)

    def run(self, engine: Engine, work: int = _UNLIMITED, topic: str = "search") -> bool:
        """Lets a search go on for some work. Returns whether it is over."""
        engine.trail = self.trail
        with self.journal.timing(topic):
            while work > 0 and engine.found < 0 and not engine.exhausted:
                expanded, generated = engine.expanded, engine.generated
                spent = self.expanded == self._most
                try:
                    engine.advance(self._most - self.expanded, min(work, _TURN))
                finally:
                    self.expanded += engine.expanded - expanded
                    self.generated += engine.generated - generated
                if spent and engine.found < 0 and not engine.exhausted:
                    raise LimitReached("expanded")
                work -= _TURN
                self.journal.limits.status = f"{self.expanded:,} states expanded"
        return engine.found >= 0 or engine.exhausted

    def learn(self, lower_bound: int) -> None:
        self.lower_bound = max(self.lower_bound, lower_bound)
