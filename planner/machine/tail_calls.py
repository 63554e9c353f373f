"""Compiles a recursive function whose every call of itself is its last step, as a loop.

Each case is then true, false, or the same as one other case. A chain that comes back to a case is false.
"""

from planner.analysis.effects import reads_of
from planner.language.tree import NONE, Expr, Local, Op
from planner.machine.assembler import ScalarCompiler
from planner.machine.bytecode import ZERO, Label


def has_only_tail_calls(fixpoint: Expr) -> bool:
    relation = fixpoint.recursion.relation

    def is_tail(expr: Expr) -> bool:
        if not _calls(expr, relation):
            return True
        if expr.op in (Op.AND, Op.OR, Op.IF):
            return not _calls(expr.args[0], relation) and all(map(is_tail, expr.args[1:]))
        return expr.op is Op.RECUR and not any(_calls(argument, relation) for argument in expr.args[1:])

    return is_tail(fixpoint.args[0])


def _calls(expr: Expr, relation: Local) -> bool:
    return any(part.ref is relation for part in expr.walk())


class Chain:
    """The code for one `FIXPOINT`."""

    def __init__(self, scalars: ScalarCompiler, fixpoint: Expr) -> None:
        self._scalars, self._assembler, self._fixpoint = scalars, scalars.assembler, fixpoint
        self._case = [self._assembler.register() for _ in fixpoint.recursion.parameters]
        self._true, self._false, self._again = Label(), Label(), Label()

    def follow(self, arguments: list[int], result: int) -> int:
        """Cycles are found as in Brent's algorithm: by a case that is kept after 1, 2, 4, 8 and so on steps."""
        scalars, assembler, emit = self._scalars, self._assembler, self._assembler.emit
        keep, attempt, end, known = Label(), Label(), Label(), dict(scalars.known)
        kept = [assembler.register() for _ in self._case]
        steps = emit("move", assembler.register(), ZERO)
        due = emit("move", assembler.register(), assembler.constant(1))
        self._copy(arguments, self._case)
        for read in reads_of(self._fixpoint.args[0]):
            if not read.args:  # It always has a value, and no step of the chain changes that.
                scalars.value(read, self._false)
        assembler.place(keep)
        self._copy(self._case, kept)
        emit("add", due, due, due)
        assembler.place(attempt)
        for parameter, register in zip(self._fixpoint.recursion.parameters, self._case, strict=True):
            scalars.locals[parameter] = register
            self._require_fit(parameter, register)
        self._tail(self._fixpoint.args[0])
        assembler.place(self._again)
        emit("advance", steps, steps, due, otherwise=keep)
        for register, copy in zip(self._case, kept, strict=True):
            emit("jump_unequal", left=register, right=copy, otherwise=attempt)
        assembler.place(self._false)
        emit("move", result, ZERO)
        emit("jump", otherwise=end)
        assembler.place(self._true)
        emit("move", result, assembler.constant(1))
        assembler.place(end)
        scalars.known = known
        return result

    def _copy(self, sources: list[int], targets: list[int]) -> None:
        for source, target in zip(sources, targets, strict=True):
            self._assembler.emit("move", target, source)

    def _require_fit(self, parameter: Local, register: int) -> None:
        emit, constant = self._assembler.emit, self._assembler.constant
        values = self._assembler.problem.extent(parameter.type)
        low = NONE if parameter.type.optional else values.start
        emit("jump_less", left=register, right=constant(low), otherwise=self._false)
        if parameter.type.numeric:
            emit("jump_not_less", left=register, right=constant(values.stop), otherwise=self._false)

    def _tail(self, expr: Expr) -> None:
        """Every way through it ends in a jump. Where it is undefined, it is false."""
        scalars, assembler, false = self._scalars, self._assembler, self._false
        if not _calls(expr, self._fixpoint.recursion.relation):
            scalars.require(expr, True, false, false)
            assembler.emit("jump", otherwise=self._true)
        elif expr.op is Op.RECUR:
            values = [scalars.value(argument, false) for argument in expr.args[1:]]
            # A value that is in one of the case's registers must be copied before any of those is set.
            values = [
                assembler.emit("move", assembler.register(), v) if v in self._case else v for v in values
            ]
            self._copy(values, self._case)
            assembler.emit("jump", otherwise=self._again)
        elif expr.op is Op.IF:
            other, known = Label(), dict(scalars.known)
            scalars.require(expr.args[0], True, other, false)
            self._tail(expr.args[1])
            assembler.place(other)
            scalars.known = known
            self._tail(expr.args[2])
        else:
            is_and = expr.op is Op.AND
            scalars.require(expr.args[0], is_and, false if is_and else self._true, false)
            self._tail(expr.args[1])
