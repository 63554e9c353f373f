"""Lifted successor generation: an action with many moves finds those that may apply by a query.

The query has a loop for each parameter, with the preconditions as filters, so bitboards can pick the cells.
"""

from collections.abc import Mapping
from itertools import product

from planner.language.constructors import values_of
from planner.language.tree import Expr, Local
from planner.machine.assembler import Assembler
from planner.machine.bytecode import ZERO, Label
from planner.machine.expressions import ExpressionCompiler
from planner.machine.functions import conjunction


class MoveQuery:
    def __init__(self, assembler: Assembler, parameters: tuple[Local, ...], tests: list[Expr]) -> None:
        self._parameters, self._tests = parameters, tests
        self._extents = [assembler.problem.extent(parameter.type) for parameter in parameters]
        self._wide = [
            parameter
            for parameter, values in zip(parameters, self._extents, strict=True)
            if parameter.type.kind in ("cell", "thing") and len(values) >= assembler.config.many_moves
        ]

    @property
    def pays(self) -> bool:
        """Whether the state tells which of many cells or things to try. A loop never meets `none`."""
        used = {local for test in self._tests if test.dynamic for local in test.free_locals()}
        return not used.isdisjoint(self._wide) and not any(p.type.optional for p in self._parameters)

    def _filters(self, order: list[Local]) -> list[list[Expr]]:
        """The tests before any loop, and then those that each loop completes."""
        filters: list[list[Expr]] = [[] for _ in range(1 + len(order))]
        for test in self._tests:
            filters[max((1 + order.index(local) for local in test.free_locals()), default=0)].append(test)
        return filters

    def _order(self) -> list[Local]:
        """A wide parameter that nothing would filter in its own place goes last."""
        order = list(self._parameters)
        filters = dict(zip(order, self._filters(order)[1:], strict=True))
        return sorted(order, key=lambda p: p in self._wide and not any(test.dynamic for test in filters[p]))

    def emit(self, compiler: ExpressionCompiler, entries: Mapping[tuple[int, ...], int]) -> int:
        """Returns its address. `entries` has the number of each move, by its arguments."""
        assembler, order = compiler.assembler, self._order()
        emit, register, constant = assembler.emit, assembler.register, assembler.constant
        address, (opening, *filters) = assembler.address, map(conjunction, self._filters(order))
        following = done = Label()
        compiler.known, compiler.write_counts = {}, {}
        compiler.require(opening, True, done, done)
        for parameter, where in zip(order, filters, strict=True):
            following = compiler.loop(parameter, values_of(parameter.type), where, following, following)
        case = ZERO
        for parameter, values in zip(self._parameters, self._extents, strict=True):
            position = emit("sub", register(), compiler.locals[parameter], constant(values.start))
            case = emit("add", register(), emit("mul", register(), case, constant(len(values))), position)
        table = assembler.table(tuple(entries.get(arguments, -1) for arguments in product(*self._extents)))
        emit("propose", left=emit("lookup", register(), case, operand=table, otherwise=following))
        emit("jump", otherwise=following)
        assembler.place(done)
        emit("accept")
        return address
