"""Which moves may give a variable a value, going by what the map and their arguments settle."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from planner.language.diagnostics import InputError
from planner.language.domain import Action
from planner.language.tree import (
    FALSE,
    INT,
    TRUE,
    Assign,
    Block,
    Expr,
    For,
    If,
    Let,
    Local,
    MovePiece,
    Op,
    Require,
    Together,
    Variable,
    While,
    operands,
)
from planner.model.frames import Undefined
from planner.model.problem import Problem

_MOST_GUARDS = 8  # The innermost ones count.
_MOST_PARTS = 200  # Of one test.
_INDEX, _VALUE = Local("index", INT).use(), Local("value", INT).use()


class _Path(NamedTuple):
    """What is known on the way to a statement."""

    guards: tuple[tuple[Expr, bool], ...] = ()  # Quick tests of the map, each with its result.
    aliases: Mapping[object, Expr] = {}  # For the locals that only rename another.

    def resolved(self, expr: Expr) -> Expr:
        return expr.rewrite(lambda part: self.aliases.get(part.ref) if part.op is Op.LOCAL else None)

    def passing(self, condition: Expr, result: bool) -> "_Path":
        tests = filter(_is_quick, operands(Op.AND if result else Op.OR, condition))
        guards = (*self.guards, *((self.resolved(test), result) for test in tests))
        return self._replace(guards=guards[-_MOST_GUARDS:])


class _Write(NamedTuple):
    action: str
    # Pairs of functions of the move's arguments, the index and the value. The two of each pair must agree.
    tests: list[tuple[Callable[..., int], Callable[..., int]]]
    work: int  # The parts that they evaluate.


class PossibleAchievers:
    """For one variable of the rules. It may name a move that never does so, but misses none that does."""

    def __init__(self, problem: Problem, bodies: Mapping[str, Block], variable: Variable) -> None:
        self._moves: dict[str, list[tuple[int, tuple[int, ...]]]] = {name: [] for name in bodies}
        for label, move in enumerate(problem.moves.values()):
            self._moves[move.action.name].append((label, move.arguments))
        self._writes = [
            _write(problem, action, assign, path)
            for action in problem.domain.actions
            for assign, path in _assignments(bodies.get(action.name, ()), _Path())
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


def _assignments(block: Block, path: _Path) -> Iterator[tuple[Assign, _Path]]:
    for statement in block:
        match statement:
            case Assign():
                yield statement, path
            case Let(local, value) if value.op is Op.LOCAL:
                path = path._replace(aliases={**path.aliases, local: path.resolved(value)})
            case Require(condition):
                path = path.passing(condition, True)
            case If(condition, then, otherwise):
                yield from _assignments(then, path.passing(condition, True))
                yield from _assignments(otherwise, path.passing(condition, False))
            case For(where=where, body=body):
                yield from _assignments(body, path.passing(where, True))
            case While(body=body) | Together(body=body) | MovePiece(body=body):
                yield from _assignments(body, path)


def _is_quick(expr: Expr) -> bool:
    return not expr.dynamic and expr.size <= _MOST_PARTS and not expr.has_loop()


def _write(problem: Problem, action: Action, assign: Assign, path: _Path) -> _Write:
    """Keeps the tests that read no locals but the arguments and the index."""
    at = path.resolved(assign.at) if assign.at else _INDEX
    index = at if at.op is Op.LOCAL and at.local not in action.parameters else _INDEX
    known = [*action.parameters, index.local, _VALUE.local]
    pairs = [(test, TRUE if result else FALSE) for test, result in path.guards]
    pairs += [(path.resolved(assign.value), _VALUE), (at, index)]
    pairs = [
        (test, expected)
        for test, expected in pairs
        if test != expected and _is_quick(test) and set(known).issuperset(test.free_locals())
    ]
    function = problem.evaluator.function
    tests = [(function(test, known), function(expected, known)) for test, expected in pairs]
    return _Write(action.name, tests, 1 + sum(test.size + 1 for test, _ in pairs))


def _passes(write: _Write, *values: int) -> bool:
    try:
        return all(test(*values) == expected(*values) for test, expected in write.tests)
    except Undefined:
        return False
    except InputError:  # An index that the loop never takes may overflow.
        return True
