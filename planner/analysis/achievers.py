"""Which moves may give a variable a value, going by what the map and their arguments settle."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from planner.language.domain import Action
from planner.language.tree import (
    INT,
    Assign,
    Block,
    Expr,
    For,
    If,
    Local,
    MovePiece,
    Op,
    Require,
    Together,
    Variable,
    While,
    equals,
    negated,
    operands,
)
from planner.model.frames import Undefined
from planner.model.problem import Problem
from planner.model.tabulation import work_of


class _Write(NamedTuple):
    action: str
    tests: list[Callable[..., int]]  # Of the move's arguments, the index and the value.
    work: int  # The parts that they evaluate.


class PossibleAchievers:
    """For one variable of the rules. It may name a move that never does so, but misses none that does."""

    def __init__(self, problem: Problem, bodies: Mapping[str, Block], variable: Variable) -> None:
        self._moves: dict[str, list[tuple[int, tuple[int, ...]]]] = {name: [] for name in bodies}
        for label, move in enumerate(problem.moves.values()):
            self._moves[move.action.name].append((label, move.arguments))
        self._writes = [
            _write(problem, action, assign, guards)
            for action in problem.domain.actions
            for assign, guards in _guarded(bodies.get(action.name, ()), ())
            if assign.variable is variable
        ]

    @property
    def work(self) -> int:
        """The parts that one question evaluates."""
        return sum(write.work * len(self._moves[write.action]) for write in self._writes)

    def of(self, index: int, value: int) -> frozenset[int]:
        """By their positions in `Problem.moves`."""
        return frozenset(
            label
            for write in self._writes
            for label, arguments in self._moves[write.action]
            if _passes(write, *arguments, index, value)
        )


def _guarded(block: Block, guards: tuple[Expr, ...]) -> Iterator[tuple[Assign, tuple[Expr, ...]]]:
    """Each assignment, with tests that were true on the way to it."""
    for statement in block:
        match statement:
            case Assign():
                yield statement, guards
            case Require(condition):
                guards = (*guards, *operands(Op.AND, condition))
            case If(condition, then, otherwise):
                yield from _guarded(then, (*guards, *operands(Op.AND, condition)))
                yield from _guarded(otherwise, (*guards, *map(negated, operands(Op.OR, condition))))
            case For(where=where, body=body):
                yield from _guarded(body, (*guards, *operands(Op.AND, where)))
            case While(body=body) | Together(body=body) | MovePiece(body=body):
                yield from _guarded(body, guards)


def _write(problem: Problem, action: Action, assign: Assign, guards: tuple[Expr, ...]) -> _Write:
    """Keeps the tests that read only the map, the arguments and the index."""
    at, value = assign.at, Local("value", assign.value.type)
    tests = [*guards, equals(assign.value, value.use())]
    if at and at.op is Op.LOCAL and at.local not in action.parameters:
        index = at.local
    else:
        index = Local("index", at.type if at else INT)
        tests += [equals(at, index.use())] if at else []
    known = [*action.parameters, index, value]
    tests = [test for test in tests if not test.dynamic and set(known).issuperset(test.free_locals())]
    functions = [problem.evaluator.function(test, known) for test in tests]
    return _Write(action.name, functions, 1 + sum(work_of(problem, test) for test in tests))


def _passes(write: _Write, *values: int) -> bool:
    try:
        return all(test(*values) for test in write.tests)
    except Undefined:
        return False
