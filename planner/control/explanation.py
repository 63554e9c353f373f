"""The lines of `--explain`."""

import time
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager

from planner.system.limits import Limits

_NOTABLE_SECONDS = 0.02
_NOTABLE_INSTRUCTIONS = (
    200_000  # The machine samples one in a thousand, so the shares of fewer would be rough.
)
_MOST_LINES = 5
_LEAST_SHARE = 0.03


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

    def include(self, part: "Explanation") -> None:
        self.states.update(part.states)
        for topic, seconds in part._seconds.items():
            self._seconds[topic] = self._seconds.get(topic, 0.0) + seconds

    def note(self, topic: str, text: str) -> None:
        self._notes[topic] = text
        self._seconds.setdefault(topic, 0.0)

    def note_lines(self, loading: Mapping[int, float], instructions: Iterable[int]) -> None:
        """Names the lines of the rules that took the most: in seconds of loading, and in the machine's instructions."""
        if (seconds := sum(loading.values())) >= _NOTABLE_SECONDS:
            self._notes["loading"], self._seconds["loading"] = _largest_shares(loading), seconds
        counts = list(instructions)
        if (total := sum(counts)) >= _NOTABLE_INSTRUCTIONS:
            self._notes["rules"] = (
                f"about {total:,} instructions run; {_largest_shares(dict(enumerate(counts)))}"
            )

    def notes(self) -> dict[str, str]:
        return dict(self._notes)

    def forget(self, topic: str) -> None:
        """For a technique that turned out not to apply."""
        if topic not in self._notes:
            self._seconds.pop(topic, None)

    def retract(self, kept: Collection[str]) -> None:
        """Drops what was noted of other topics, once the task that it was about has been given up."""
        self._notes = {topic: text for topic, text in self._notes.items() if topic in kept}

    def lines(self) -> tuple[str, ...]:
        timed = (
            f"{topic}: {self._notes.get(topic, 'tried, not used')} ({seconds:.3f} s)"
            for topic, seconds in self._seconds.items()
        )
        return *timed, *(
            f"{topic}: {text}" for topic, text in self._notes.items() if topic not in self._seconds
        )


def _largest_shares(by_line: Mapping[int, float]) -> str:
    """Line 0 stands for work that belongs to no line."""
    total = sum(by_line.values())
    lines = sorted(filter(None, by_line), key=lambda line: -by_line[line])[:_MOST_LINES]
    return ", ".join(
        f"line {n} takes {by_line[n] / total:.0%}" for n in lines if by_line[n] >= _LEAST_SHARE * total
    )
