"""Loops over cells or things that test a word of 64 at once, and stop only at those that pass."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from planner.analysis.effects import assignments, reads_of
from planner.control.config import SearchConfig
from planner.language.diagnostics import InputError
from planner.language.tree import TRUE, Block, Expr, Local, Op, Type
from planner.machine.assembler import Assembler
from planner.machine.boards import NoBitboard
from planner.machine.bytecode import WORD, ZERO, Label
from planner.machine.loop_shapes import without_recursion
from planner.machine.words import ConcreteScalars, WordCompiler

# By a comparison, whether it is negated, and the side that the item is on.
_LIMITS: dict[tuple[Op, bool, int], tuple[int | None, int | None]] = {
    (Op.EQ, False, 0): (0, 1),
    (Op.EQ, False, 1): (0, 1),
    (Op.LT, False, 0): (None, 0),
    (Op.LT, False, 1): (1, None),
    (Op.LT, True, 0): (0, None),
    (Op.LT, True, 1): (None, 1),
}


class Scan(NamedTuple):
    """The head of a loop over words. After it, `word` has the items from `position` on that pass the `tests`."""

    position: int
    word: int
    following: Label  # Where the next word is taken.
    tests: list[Expr]


def has_bitboards(scalars: ConcreteScalars, type: Type) -> bool:
    assembler, config = scalars.assembler, scalars.assembler.config
    return (
        assembler.is_concrete
        and config.uses("bitboards")
        and type.kind in ("cell", "thing")
        and len(assembler.problem.extent(type)) >= max(1, config.fewest_board_items)
    )


def only_word(scalars: ConcreteScalars, type: Type) -> int:
    """A constant register with all the items of a type that has at most a word of them."""
    bits = sum(1 << value for value in scalars.assembler.problem.every(type))
    return scalars.assembler.constant(bits - (bits >> (WORD - 1) << WORD))


@contextmanager
def attempt(scalars: ConcreteScalars) -> Iterator[None]:
    """What has been emitted is taken back if it runs into `NoBitboard`, or grows too large when written out."""
    address, known = scalars.assembler.address, dict(scalars.known)
    try:
        yield
    except (NoBitboard, InputError):
        scalars.assembler.take_back(address)
        scalars.known = known


def scan(
    scalars: ConcreteScalars,
    item: Local,
    tests: Sequence[Expr],
    done: Label,
    body: Block = (),
    hints: Sequence[Expr] = (),
) -> Scan:
    """Leaves out the tests that words cannot do, and passes over the words in which no item is left."""
    assembler, known = scalars.assembler, dict(scalars.known)
    emit, size = assembler.emit, len(assembler.problem.extent(item.type))
    if size <= WORD and not _may_change(body, item, [*tests, *hints]):
        position, following, word = ZERO, done, only_word(scalars, item.type)
    else:
        first, end = _bounds(scalars, item, [*tests, *hints], body, done)
        position = emit("sub", assembler.register(), first, assembler.constant(WORD))
        following, present = assembler.place(Label()), scalars.boards.present(item.type)
        word = emit("next_word", assembler.register(), position, end, present.start, done)
    done_here: list[Expr] = []
    for test in (*tests, *hints):
        if test not in tests and test.has_loop() and not set(done_here).issuperset(tests):
            continue  # A test that is left to each item may let few of them get so far.
        for form in _forms(test, assembler.config):
            with attempt(scalars):
                word = WordCompiler(scalars, item, position).truth(form, word).true
                emit("jump_unless", left=word, otherwise=following)
                done_here.append(form)
                break
    scalars.known = known
    if assembler.is_constant(word):  # Taking an item out of it would change it.
        word = emit("move", assembler.register(), word)
    return Scan(position, word, following, done_here)


def _forms(test: Expr, config: SearchConfig) -> Iterator[Expr]:
    """If words cannot do a test that calls a recursive function, they may still do what that needs."""
    yield test
    with suppress(InputError):  # Written out, it may be too large.
        if config.uses("preconditions") and (needed := without_recursion(test)) not in (test, TRUE):
            yield needed


def _bounds(
    scalars: ConcreteScalars, item: Local, tests: Sequence[Expr], body: Block, done: Label
) -> tuple[int, int]:
    """Registers with the first position worth testing and the end, from tests such as `c < x` or `c.row == x`."""
    assembler, problem = scalars.assembler, scalars.assembler.problem
    emit, register, constant = assembler.emit, assembler.register, assembler.constant
    size = len(problem.extent(item.type))
    first, end = ZERO, constant(size)
    for side, bound, low, high in filter(None, (_comparison(item, test) for test in tests)):
        if (
            item in bound.free_locals()
            or (bound.dynamic and bound.has_loop())
            or _may_change(body, item, [bound])
        ):
            continue
        with attempt(scalars):  # A bound that a hint has brought may be too large a number.
            value, unit = scalars.value(bound, done), 1
            if side.op is Op.ROW:
                value, unit = emit("min", register(), value, constant(problem.rows)), problem.columns
                value = emit("mul", register(), emit("max", register(), value, constant(-1)), constant(unit))
            if low is not None:
                first = emit("max", register(), first, _plus(assembler, value, low * unit))
            if high is not None:
                end = emit("min", register(), end, _plus(assembler, value, high * unit))
    return first, end


def _plus(assembler: Assembler, register: int, gain: int) -> int:
    return (
        assembler.emit("add", assembler.register(), register, assembler.constant(gain)) if gain else register
    )


def _comparison(item: Local, test: Expr) -> tuple[Expr, Expr, int | None, int | None] | None:
    """The item or its row, what that is compared with, and how far from there its range starts and stops."""
    is_negated = test.op is Op.NOT
    test = test.args[0] if is_negated else test
    for position, side in enumerate(test.args if test.op in (Op.EQ, Op.LT) else ()):
        if side == item.use() or (side.op is Op.ROW and side.args[0] == item.use()):
            limits = _LIMITS.get((test.op, is_negated, position))
            return limits and (side, test.args[1 - position], *limits)
    return None


def end_of(scalars: ConcreteScalars, item: Local, test: Expr, done: Label) -> int | None:
    """For a test such as `c < x`: a register with the position at which the items stop passing it."""
    if test.op is not Op.LT or test.args[0] != item.use():
        return None
    assembler, bound = scalars.assembler, test.args[1]
    if bound.dynamic or item in bound.free_locals():
        return None
    size = assembler.constant(len(assembler.problem.extent(item.type)))
    return assembler.emit("min", assembler.register(), scalars.value(bound, done), size)


def take_items(scalars: ConcreteScalars, item: Local, words: Scan, body: Block) -> Label:
    """Puts each item of the scan in its register. Returns the label of the next round.

    If the loop's body may change whether a later item passes, the next word starts right after this item.
    """
    assembler, following, register = scalars.assembler, Label(), scalars.locals[item]
    emit = assembler.emit
    assembler.place(following)
    emit("next_bit", register, words.word, words.position, otherwise=words.following)
    if not _may_change(body, item, words.tests):
        return following
    emit("sub", words.position, register, assembler.constant(WORD - 1))
    return words.following


def _may_change(body: Block, item: Local, tests: Sequence[Expr]) -> bool:
    own = (item.use(),)
    return any(
        assign.variable is read.variable and not (assign.at,) == own == read.args
        for assign in assignments(body)
        for test in tests
        for read in reads_of(test)
    )
