"""Loops over cells or things that test a word of 64 at once, and stop only at those that pass."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from planner.analysis.effects import assignments, reads_of
from planner.control.config import SearchConfig
from planner.language.diagnostics import InputError
from planner.language.tree import TRUE, Block, Expr, Local, Op, Type
from planner.machine.boards import NoBitboard
from planner.machine.bytecode import WORD, ZERO, Label
from planner.machine.loop_shapes import without_recursion
from planner.machine.words import ConcreteScalars, WordCompiler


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
        first, end = _bounds(scalars, item, [*tests, *hints], size, done)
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
    scalars: ConcreteScalars, item: Local, tests: Sequence[Expr], size: int, done: Label
) -> tuple[int, int]:
    """Registers with the first position worth testing and the end, from a test such as `c < x` or `c.row == x`."""
    assembler, own = scalars.assembler, item.use()
    emit, register, constant = assembler.emit, assembler.register, assembler.constant
    for test in (test for test in tests if test.op in (Op.EQ, Op.LT)):
        if end := end_of(scalars, item, test, done):
            return ZERO, end
        side, bound = test.args if item in test.args[0].free_locals() else reversed(test.args)
        if bound.dynamic or item in bound.free_locals():  # A loop's body might change it.
            continue
        if test.op is Op.EQ and side.op is Op.ROW and side.args == (own,):
            row, columns = scalars.value(bound, done), constant(assembler.problem.columns)
            emit("jump_less", left=row, right=ZERO, otherwise=done)
            emit("jump_not_less", left=row, right=constant(assembler.problem.rows), otherwise=done)
            first = emit("mul", register(), row, columns)
            return first, emit("add", register(), first, columns)
    return ZERO, constant(size)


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
