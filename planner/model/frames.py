"""What compiled expressions run on, and how they fail."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeAlias

from planner.language.tree import Expr, Local, Symbol
from planner.model.map_values import MapValues

# A state's `changes`, a move's cost so far, the scalars, then the locals.
Frame: TypeAlias = list[Any]
Code: TypeAlias = Callable[[Frame], int]
CHANGES, COST, SCALARS = 0, 1, 2


class Compiler(Protocol):
    """What a quantifier needs of the `Evaluator` that compiles its parts."""

    problem: MapValues

    def slot(self, symbol: Symbol) -> int: ...
    def compile(self, expr: Expr) -> Code: ...
    def function(self, expr: Expr, parameters: Sequence[Local] = ()) -> Callable[..., int]: ...


class Undefined(Exception):
    """An expression has no value. `items` are the two that fit a `the`."""

    def __init__(self, expr: Expr, why: str, items: tuple[int, ...] = ()) -> None:
        self.expr, self.why, self.items = expr, why, items


def or_false(code: Code) -> Code:
    def attempt(frame: Frame) -> int:
        try:
            return code(frame)
        except Undefined:
            return False

    return attempt
