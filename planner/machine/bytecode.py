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
    *("call", "leave", "recall", "remember", "repeat", "choose", "propose"),
    *("move", "move_and_jump"),
    *("add_cost", "write", "read", "read_equals", "lookup", "attribute_equals"),
    *("get_scratch", "set_scratch", "get_lasting", "set_lasting"),
    *("load", "jump_if_set", "jump_unless_set"),
    *("store", "defer", "commit", "neighbour", "next_cell", "advance", "advance_and_jump"),
    *("next_word", "next_bit", "next_bit_and_jump", "count_bits", "shift"),
    *("word_and", "word_or", "word_xor"),
    *(
        "bits_set",
        "bits_both",
        "bits_clear",
        "bits_equal",
        "bits_less",
        "item_equal",
        "item_less",
        "set_bits",
    ),
    *("not", "eq", "lt", "add", "sub", "mul", "div", "mod", "abs", "min", "max", "product", "ratio", "sqrt"),
    *("step", "turn", "cell", "row", "column", "down", "across", "diagonal", "distance", "chebyshev"),
)
ENDS = frozenset({"accept", "refuse", "jump", "leave"})  # They never go on to the next instruction.
SINK = 0  # The register for results that nobody wants.
ZERO = 1  # The register for operands that nobody gives.
STATES = 2  # The register that counts the states that a concrete program has been given.
NOWHERE = -1  # The address to jump to, for an instruction that always goes on.
WORD = 64  # Items of a bitboard that one register holds.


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
    # A table beside an array; a bitboard; or a flat table's number, then each parameter's first value and count.
    table: int | tuple[int, ...]
    parameters: tuple[int, ...]  # The registers of a remembered function's arguments, or a third operand.
    line: int  # Of the rules, or 0.


class Bitboard(NamedTuple):
    """A number for each cell or thing, as one bitboard for each binary digit of what it has above `low`."""

    number: int
    start: int  # In bits, like the stride from one digit's board to the next.
    stride: int
    low: int
    planes: int
    values: "Table | None"  # If the map fixes them.
    array: int | None  # If they are those of a variable.

    @property
    def end(self) -> int:
        return self.start + self.planes * self.stride


class Program(NamedTuple):
    """`_machine.pxd` has the fields of `code` and `entries`."""

    code: list[tuple[int, ...]]
    entries: list[tuple[int, int, int]]
    shared: list[int]  # By entry: how many of its address and its first arguments are the last entry's.
    queries: list[tuple[int, int, int]]  # A range of entries, and the address that proposes some of them.
    lists: list[int]  # Each list starts with its length.
    registers: list[int]  # Their first values.
    tables: list[tuple[Table, int]]  # Each with its first index.
    most_parameters: int
    memory: Mapping[str, int]  # How many words are `scratch`, which each move starts afresh, and `lasting`.
    loops: Mapping[int, Span]  # The place of each `while`, by the address of its `repeat`.
    rows: int
    columns: int
    offsets: tuple[tuple[int, int], ...]
    present: bytes | None
    config: SearchConfig
    is_concrete: bool  # It runs on whole states only, and never asks for a value.
    boards: list[Bitboard]
    lines: list[int]  # By address: the line of the rules, or 0.
    work_by_line: Table  # Where the machine adds up the instructions that it has run.
