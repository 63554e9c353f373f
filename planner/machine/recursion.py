"""Compiles a recursive function so that it tries only the cases that the answer depends on.

A recursive call lists its case, if that is new, and gives what is known of it so far. Sweeps over the list try
each case that is still false. Once a sweep forwards changes nothing, all listed cases are settled, and they stay
so for later calls, until something that the function reads is changed.
"""

from itertools import accumulate
from operator import mul

from planner.analysis.effects import assignments, variables_read
from planner.language.diagnostics import InputError
from planner.language.tree import NONE, Block, Expr, Local, Op, Variable, expressions_in
from planner.machine.assembler import ScalarCompiler
from planner.machine.bytecode import STATES, ZERO, Label
from planner.machine.scratch import ScratchArray

MAX_CASES = 20_000_000


class Fixpoint:
    """The code for one `FIXPOINT`.

    A case's mark is `epoch` once it is listed, and one more once it is true. So a new epoch forgets all cases.
    `clock` rises whenever the set changes, and stands for the set in the eyes of a recursion within this one.
    """

    board = None

    def __init__(self, compiler: ScalarCompiler, expr: Expr) -> None:
        self._compiler, self._expr, self._open = compiler, expr, compiler.fixpoints
        self._assembler = assembler = compiler.assembler
        self._emit, self._place, self._one = assembler.emit, assembler.place, assembler.constant(1)
        self._parameters = expr.recursion.parameters
        self._ranges = [self._values_of(parameter) for parameter in self._parameters]
        *self._strides, cases = accumulate(map(len, self._ranges), mul, initial=1)
        if cases > MAX_CASES:
            label = f"{cases:,} on this map, and the limit is {MAX_CASES:,}"
            hint = "a parameter that each of its own calls passes on unchanged does not count"
            raise InputError(f"`{expr.recursion.name}` has too many cases", expr.span, label, hint)
        is_nested = not self._open.keys().isdisjoint(expr.fixed_locals())
        # The moves from one state share the cases, where the machine counts its states.
        may_share = assembler.is_concrete and cases <= assembler.config.most_shared_cases
        self._lasts = (may_share or not expr.args[0].dynamic) and not is_nested
        self._marks, self._listed, *self._arguments = (
            self._array(cases) for _ in range(2 + len(self._ranges))
        )
        self._count, self._epoch, self._clock = (assembler.register() for _ in range(3))

    def _values_of(self, parameter: Local) -> range:
        values = self._assembler.problem.extent(parameter.type)
        return range(NONE, values.stop) if parameter.type.optional else values

    def _array(self, size: int) -> ScratchArray:
        return ScratchArray(self._assembler, size, lasts=self._lasts)

    def solve(self, arguments: list[int], result: int) -> int:
        emit, place, one = self._emit, self._place, self._one
        writes = self._compiler.writes_to(self._expr.args[0])
        inputs = [self._compiler.locals[local] for local in self._expr.fixed_locals()]
        is_shared = self._lasts and self._expr.args[0].dynamic
        inputs += [writes] if self._expr.args[0].dynamic else []
        inputs += [STATES] if is_shared else []
        is_of_this_move, valid = ScratchArray(self._assembler, 1), Label()
        # A limit may stop the machine anywhere, so the cases count as whole only between calls.
        is_whole, kept = self._array(1), {r: self._array(1) for r in (self._count, self._epoch, self._clock)}
        keys = [(register, self._array(1)) for register in inputs]
        stale, fresh, end = Label(), Label(), Label()
        emit("move", result, ZERO)
        case = self._case(arguments, end)
        kept[self._epoch].get(result=self._epoch)
        emit("jump_unless", left=is_whole.get(), otherwise=stale)
        for register, key in keys:
            emit("jump_unequal", left=register, right=key.get(), otherwise=stale)
        if is_shared:  # Until a move writes, it reads what every other move does.
            emit("jump_unless", left=writes, otherwise=valid)
            emit("jump_unless", left=is_of_this_move.get(), otherwise=stale)
        place(valid)
        mark = self._marks.get(case)
        emit("lt", result, self._epoch, mark)
        emit("jump_not_less", left=mark, right=self._epoch, otherwise=end)
        kept[self._count].get(result=self._count)
        kept[self._clock].get(result=self._clock)
        emit("jump", otherwise=fresh)
        place(stale)
        is_whole.set(ZERO)
        for register, key in keys:
            key.set(register)
        if is_shared:
            is_of_this_move.set(one)
        emit("move", self._count, ZERO)
        emit("add", self._epoch, self._epoch, self._assembler.constant(2))
        kept[self._epoch].set(self._epoch)
        emit("add", self._clock, kept[self._clock].get(), one)
        place(fresh)
        is_whole.set(ZERO)
        first = emit("move", self._assembler.register(), self._count)
        self._list(case, arguments)
        self._sweep(first)
        for register in (self._count, self._clock):
            kept[register].set(register)
        is_whole.set(one)
        emit("lt", result, self._epoch, self._marks.get(case))
        place(end)
        return result

    def ask(self, arguments: list[int], result: int) -> int:
        """A recursive call."""
        emit, end = self._emit, Label()
        emit("move", result, ZERO)
        case = self._case(arguments, end)
        mark = self._marks.get(case)
        emit("lt", result, self._epoch, mark)
        emit("jump_not_less", left=mark, right=self._epoch, otherwise=end)
        self._list(case, arguments)
        self._place(end)
        return result

    def _case(self, arguments: list[int], unfit: Label) -> int:
        """The register with the number of a case."""
        emit, register, constant = self._emit, self._assembler.register, self._assembler.constant
        number = ZERO
        for parameter, value, values, stride in zip(
            self._parameters, arguments, self._ranges, self._strides, strict=True
        ):
            emit("jump_less", left=value, right=constant(values.start), otherwise=unfit)
            if parameter.type.numeric:
                emit("jump_not_less", left=value, right=constant(values.stop), otherwise=unfit)
            term = emit("sub", register(), value, constant(values.start)) if values.start else value
            term = emit("mul", register(), term, constant(stride)) if stride != 1 else term
            number = term if number == ZERO else emit("add", register(), number, term)
        return number

    def _list(self, case: int, arguments: list[int]) -> None:
        self._marks.set(self._epoch, case)
        self._listed.set(case, self._count)
        for column, argument in zip(self._arguments, arguments, strict=True):
            column.set(argument, self._count)
        self._emit("add", self._count, self._count, self._one)

    def _sweep(self, first: int) -> None:
        """Forwards, which lists all that is needed, then backwards, since a case comes after those that need it."""
        emit, place, register = self._emit, self._place, self._assembler.register
        position, step, before = register(), register(), register()
        forwards, following, turn, done = Label(), Label(), Label(), Label()
        place(forwards)
        emit("move", before, self._clock)
        emit("move", step, self._one)
        emit("sub", position, first, step)
        place(following)
        emit("add", position, position, step)
        emit("jump_less", left=position, right=first, otherwise=forwards)
        emit("jump_not_less", left=position, right=self._count, otherwise=turn)
        self._try(position, following)
        place(turn)
        emit("jump_equal", left=before, right=self._clock, otherwise=done)
        emit("move", step, self._assembler.constant(-1))
        emit("jump", otherwise=following)
        place(done)

    def _try(self, position: int, following: Label) -> None:
        compiler, emit, relation = self._compiler, self._emit, self._expr.recursion.relation
        case, known = self._listed.get(position), dict(compiler.known)
        emit("jump_less", left=self._epoch, right=self._marks.get(case), otherwise=following)
        for parameter, column in zip(self._parameters, self._arguments, strict=True):
            compiler.locals[parameter] = column.get(position)
        compiler.locals[relation], self._open[relation] = self._clock, self
        try:
            compiler.require(self._expr.args[0], True, following, following)
        finally:
            del self._open[relation]
        compiler.known = known
        self._marks.set(emit("add", self._assembler.register(), self._epoch, self._one), case)
        emit("add", self._clock, self._clock, self._one)
        emit("jump", otherwise=following)


def needing_write_counts(body: Block, is_concrete: bool) -> list[Variable]:
    """The variables that an action writes, and that one of its recursive functions may come to read.

    Bitboards write calls and `let`s out, which can bring any of the action's reads into such a function.
    """
    exprs = list(expressions_in(body))
    fixpoints = [part for expr in exprs for part in expr.walk_with_bodies() if part.op is Op.FIXPOINT]
    readers = exprs if fixpoints and is_concrete else [fixpoint.args[0] for fixpoint in fixpoints]
    read = {variable for expr in readers for variable in variables_read(expr)}
    return list(dict.fromkeys(write.variable for write in assignments(body) if write.variable in read))
