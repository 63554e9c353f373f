"""The programs of the core's register machine."""

from collections.abc import Mapping
from typing import NamedTuple

from planner.control.config import SearchConfig
from planner.language.diagnostics import Span
from planner.maps.map import Table

# In the order of `Opcode` in `_operations.pxd`. From `not` on, they are the operators of the typed tree.
OPCODES = (
    *("accept", "refuse", "jump", "jump_if", "jump_unless"),
    *("jump_equal", "jump_unequal", "jump_less", "jump_not_less"),
    *("call", "leave", "recall", "remember", "repeat", "choose"),
    *("move", "add_cost", "write", "read", "read_equals", "lookup", "attribute_equals"),
    *("not", "eq", "lt", "add", "sub", "mul", "div", "mod", "abs", "min", "max", "product", "ratio", "sqrt"),
    *("step", "turn", "cell", "row", "column", "down", "across", "diagonal", "distance", "chebyshev"),
)
SINK = 0  # The register for results that nobody wants.
ZERO = 1  # The register for operands that nobody gives.


class Label:
    """An address that may not be known yet."""

    address = 0


class Instruction(NamedTuple):
    opcode: str
    result: int
    left: int
    right: int
    operand: int | Label  # A table, an array, a count or an address.
    otherwise: Label | None  # Where a jump goes, and where to go on if the result is undefined.
    # A table beside an array; or where a function's flat table starts, and its strides.
    table: int | tuple[int, ...]
    parameters: tuple[int, ...]  # The registers that a function's results are remembered by.


class Program(NamedTuple):
    """`_machine.pxd` has the fields of `code` and `entries`."""

    code: list[tuple[int, ...]]
    entries: list[tuple[int, int, int]]
    lists: list[int]  # Each list starts with its length.
    registers: list[int]  # Their first values.
    tables: list[tuple[Table, int]]  # Each with its first index.
    most_parameters: int
    flat_entries: int  # Of all functions' flat tables together.
    loops: Mapping[int, Span]  # The place of each `while`, by the address of its `repeat`.
    rows: int
    columns: int
    offsets: tuple[tuple[int, int], ...]
    present: bytes | None
    config: SearchConfig
