"""Shortens a concrete program: threads jumps, drops what is never run or read, and puts a loop's test at its end."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise, zip_longest
from operator import eq, ge, lt, ne

from planner.machine.bytecode import ENDS, SINK, ZERO, Instruction, Label

# These only set their result, so they can be left out if nothing reads it.
_PURE = frozenset(
    {"bits_set", "bits_clear", "bits_equal", "bits_less", "item_equal", "item_less", "shift"}
    | {
        "word_and",
        "word_or",
        "word_xor",
        "move",
        "add",
        "sub",
        "mul",
        "eq",
        "lt",
        "not",
        "turn",
        "step",
        "neighbour",
    }
)
_TAKEN_IF = {
    "jump_if": ne,
    "jump_unless": eq,
    "jump_equal": eq,
    "jump_unequal": ne,
    "jump_less": lt,
    "jump_not_less": ge,
}
_FILTERS = frozenset(
    {"bits_set", "bits_both", "bits_clear", "bits_equal", "bits_less", "item_equal", "word_or", "word_xor"}
)
_TESTS_FOR_ZERO = frozenset({"jump_if", "jump_unless", "jump_if_set", "jump_unless_set"})
_OPPOSITES = {
    "jump_if": "jump_unless",
    "jump_equal": "jump_unequal",
    "jump_less": "jump_not_less",
    "jump_unless": "jump_if",
    "jump_unequal": "jump_equal",
    "jump_not_less": "jump_less",
    "advance": "advance_and_jump",
    "next_bit": "next_bit_and_jump",
}


class Peephole:
    """`constants` has the value of each register that never changes, and `entries` the addresses to start from."""

    def __init__(self, code: list[Instruction], constants: Mapping[int, int], entries: Iterable[int]) -> None:
        self._code, self._constants, self._entries = list(map(_plainer, code)), constants, list(entries)
        self._dead: set[int] = set()
        self._labels: dict[int, Label] = {}
        self._fuse_filters(self._find_dead())
        self._fuse_tests()

    def shortened(self) -> tuple[list[Instruction], dict[int, int]]:
        """The new code, and the new address of each entry."""
        order = sorted(self._reachable())
        code: list[Instruction] = []
        for address, after in zip_longest(order, order[1:]):
            self._label(address).address = len(code)
            instruction, (following, target) = self._code[address], self._successors(address)
            if isinstance(instruction.operand, Label):
                instruction = instruction._replace(operand=self._label(instruction.operand.address))
            code += self._leading_to(instruction, following, target, after)
        return code, {entry: self._label(entry).address for entry in self._entries}

    def _leading_to(
        self, instruction: Instruction, following: int | None, target: int | None, after: int | None
    ) -> list[Instruction]:
        """An instruction that goes on to `following` or jumps to `target`, for a place just before `after`."""
        if following != after and target == after and instruction.opcode in _OPPOSITES:
            instruction, following, target = _opposite(instruction), target, following
        code = [instruction._replace(otherwise=None if target is None else self._label(target))]
        if following is None or following == after:
            return code
        test = self._code[following]
        if test.opcode in _OPPOSITES:  # A copy of a test saves the jump to it.
            stays, following = self._successors(following)
            assert stays is not None and following is not None
            code.append(_opposite(test)._replace(otherwise=self._label(stays)))
        if following != after and code[-1].opcode == "move":
            code[-1] = code[-1]._replace(opcode="move_and_jump", otherwise=self._label(following))
        elif following != after:
            code.append(
                Instruction("jump", SINK, ZERO, ZERO, 0, self._label(following), 0, (), instruction.line)
            )
        return code

    def _label(self, address: int) -> Label:
        return self._labels.setdefault(self._threaded(address, {}), Label())

    def _successors(self, address: int) -> tuple[int | None, int | None]:
        """Where an instruction goes on, and where it jumps to."""
        opcode, target = self._code[address].opcode, self._code[address].otherwise
        following = None if opcode in ENDS else self._threaded(address + 1, self._known_after(address))
        if opcode in _TESTS_FOR_ZERO or (opcode in _FILTERS and target):
            following = self._after_test(address)
        return following, self._threaded(target.address, {}) if target else None

    def _known_after(self, address: int) -> dict[int, int]:
        opcode, result, left, *_ = self._code[address]
        return {result: self._constants[left]} if opcode == "move" and left in self._constants else {}

    def _after_test(self, address: int) -> int:
        """Where a test of a register for zero goes on, past any more tests of the same."""
        opcode, result, left, *_ = self._code[address]
        tested = left if opcode in ("jump_if", "jump_unless") else result
        is_set = not opcode.startswith("jump_if")
        while True:
            address = self._threaded(address + 1, {})
            test = self._code[address]
            if (test.opcode, test.left) != ("jump_unless" if is_set else "jump_if", tested):
                return address

    def _threaded(self, address: int, known: Mapping[int, int]) -> int:
        """The first instruction from an address on that does something, given the values of some registers."""
        while True:
            opcode, _, left, right, _, otherwise, *_ = self._code[address]
            a, b = (known.get(register, self._constants.get(register)) for register in (left, right))
            if address in self._dead:  # It may be dead only because its value settles the next test.
                known, address = {**known, **self._known_after(address)}, address + 1
            elif otherwise and opcode == "jump":
                address = otherwise.address
            elif otherwise and opcode in _TAKEN_IF and a is not None and b is not None:
                address = otherwise.address if _TAKEN_IF[opcode](a, b) else address + 1
            else:
                return address

    def _reachable(self) -> set[int]:
        pending = [self._threaded(entry, {}) for entry in self._entries]
        found: set[int] = set()
        while pending:
            if (address := pending.pop()) not in found:
                found.add(address)
                pending += (successor for successor in self._successors(address) if successor is not None)
                if isinstance(routine := self._code[address].operand, Label):
                    pending.append(self._threaded(routine.address, {}))
        return found

    def _find_dead(self) -> Counter[int]:
        """Returns how many of the other instructions read each register."""
        code = {address: self._code[address] for address in sorted(self._reachable(), reverse=True)}
        readers = Counter(register for i in code.values() for register in (i.left, i.right, *i.parameters))
        for address, instruction in code.items():
            if instruction.opcode in _PURE and not readers[instruction.result]:
                self._dead.add(address)
                readers.subtract((instruction.left, instruction.right, *instruction.parameters))
        return readers

    def _fuse_filters(self, readers: Counter[int]) -> None:
        """Two bitboards are read by one instruction, as those of the open ways and of a neighbour's field are."""
        targets = {instruction.otherwise.address for instruction in self._code if instruction.otherwise}
        for address in range(1, len(self._code)):
            first, second = self._code[address - 1 : address + 1]
            is_pair = first.opcode == second.opcode == "bits_set" and first.right == second.right
            # A dead instruction is not among the readers, so the one that is counted would be another.
            is_only_reader = readers[second.left] == 1 and address not in self._dead
            if is_pair and second.left == first.result and is_only_reader and address not in targets:
                assert isinstance(first.operand, int)
                self._code[address] = second._replace(
                    opcode="bits_both", left=first.left, table=first.operand
                )
                self._dead.add(address - 1)

    def _fuse_tests(self) -> None:
        """A filter of a word takes over the test of its result. So does a load, if both jump to the same place."""
        for address, (first, test) in enumerate(pairwise(self._code)):
            if test.opcode not in ("jump_if", "jump_unless") or test.left != first.result:
                continue
            if first.opcode in _FILTERS and test.opcode == "jump_unless":
                self._code[address] = first._replace(otherwise=test.otherwise)
            elif first.opcode == "load" and self._successors(address)[1] == self._successors(address + 1)[1]:
                self._code[address] = first._replace(opcode=f"{test.opcode}_set")


def _plainer(instruction: Instruction) -> Instruction:
    """Without a jump that is never taken, and with a comparison with zero as a test."""
    if instruction.opcode in _PURE:
        return instruction._replace(otherwise=None)
    if instruction.opcode in ("jump_equal", "jump_unequal") and instruction.right == ZERO:
        return instruction._replace(opcode="jump_unless" if instruction.opcode == "jump_equal" else "jump_if")
    return instruction


def _opposite(test: Instruction) -> Instruction:
    return test._replace(opcode=_OPPOSITES[test.opcode])
