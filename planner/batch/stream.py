"""Rows on standard output."""

from collections.abc import Callable

from planner.batch.work import Row, Task, row_line


class Stream:
    """Passes rows on in input order, holding back those that finish early. It has `ResultsFile`'s methods."""

    def __init__(self, write: Callable[[str], None], remember: bool) -> None:
        self._write, self._remember = write, remember
        self._early: dict[int, str] = {}
        self._next = 0
        self._written: list[str] = []

    def has_levels_of(self, file: str) -> bool:
        return False

    def reusable(self, task: Task) -> Row | None:
        return None

    def add(self, position: int, row: Row) -> None:
        self._early[position] = row_line(row)
        while self._next in self._early:
            line = self._early.pop(self._next)
            self._next += 1
            self._write(line)
            if self._remember:
                self._written.append(line)

    def lines(self) -> list[str]:
        return self._written

    def close(self, complete: bool) -> None:
        """Nothing is left to do: a stream never skips a row."""
