"""Chance that repeats on every version of Python."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Rng:
    """Uses `Random.random` alone: it is the only method whose sequence Python promises to keep."""

    def __init__(self, seed: int) -> None:
        self.fraction = Random(seed).random

    def below(self, limit: int) -> int:
        return int(self.fraction() * limit)

    def pick(self, items: Sequence[T]) -> T:
        return items[int(self.fraction() * len(items))]

    def shuffled(self, items: Sequence[T]) -> Iterator[T]:
        """Fisher and Yates's shuffle, done lazily, since the first few items often do."""
        moved: dict[int, int] = {}
        for last in reversed(range(len(items))):
            chosen = self.below(last + 1)
            yield items[moved.get(chosen, chosen)]
            moved[chosen] = moved.get(last, last)

    def draw(self, choices: Sequence[range]) -> int:
        """One of the ranges, then a value in it."""
        return self.pick(self.pick(choices))
