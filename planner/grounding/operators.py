"""Operators: single ways through the diagrams, in the form that the planning literature works with."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Operator(NamedTuple):
    conditions: dict[int, int]  # By variable, the value indices that it may have, as the bits of an `int`.
    effects: dict[int, int]  # By variable, its new value index.
    cost: int
    label: int

    def afterwards(self, variable: int) -> int:
        """The value indices that a variable may have after the move, as bits. All are set if nothing is known."""
        return 1 << self.effects[variable] if variable in self.effects else self.conditions.get(variable, -1)


def as_bits(indices: Iterable[int]) -> int:
    return sum(1 << value_index for value_index in indices)


def indices_in(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def only_index(bits: int) -> int | None:
    return bits.bit_length() - 1 if bits > 0 and bits & (bits - 1) == 0 else None
