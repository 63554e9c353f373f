"""The lines of `--explain`."""

import time
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from planner.system.limits import Limits


class Explanation:
    """What was derived, by topic, and the time that each topic took. A later note replaces an earlier one."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.states: Counter[str] = Counter()  # By topic: expanded by a search, or gone through by a builder.
        self._began = time.perf_counter()
        self._notes: dict[str, str] = {}
        self._seconds: dict[str, float] = {}

    @property
    def elapsed(self) -> float:
        return time.perf_counter() - self._began

    @contextmanager
    def timing(self, topic: str) -> Iterator[None]:
        self.limits.status = (
            f"deriving: {topic}" if topic not in ("search", "anytime search") else self.limits.status
        )
        began = time.perf_counter()
        try:
            yield
        finally:
            self._seconds[topic] = self._seconds.get(topic, 0.0) + time.perf_counter() - began

    def note(self, topic: str, text: str) -> None:
        self._notes[topic] = text
        self._seconds.setdefault(topic, 0.0)

    def forget(self, topic: str) -> None:
        """For a technique that turned out not to apply."""
        if topic not in self._notes:
            self._seconds.pop(topic, None)

    def retract(self, kept: Collection[str]) -> None:
        """Drops what was noted of other topics, once the task that it was about has been given up."""
        self._notes = {topic: text for topic, text in self._notes.items() if topic in kept}

    def lines(self) -> tuple[str, ...]:
        return tuple(
            f"{topic}: {self._notes.get(topic, 'tried, not used')} ({seconds:.3f} s)"
            for topic, seconds in self._seconds.items()
        )
