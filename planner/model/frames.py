"""What compiled expressions run on, and how they fail."""

from collections.abc import Callable
from typing import Any, TypeAlias

from planner.language.tree import LARGEST, Expr

# A state's `changes`, a move's cost so far, the scalars, then the locals.
Frame: TypeAlias = list[Any]
Code: TypeAlias = Callable[[Frame], int]
CHANGES, COST, SCALARS = 0, 1, 2


class Undefined(Exception):
    """An expression has no value. `items` are the two that fit a `the`."""

    def __init__(self, expr: Expr, why: str, items: tuple[int, ...] = ()) -> None:
        self.expr, self.why, self.items = expr, why, items


def saturated(value: int) -> int:
    return value if -LARGEST <= value <= LARGEST else LARGEST if value > 0 else -LARGEST


def or_false(code: Code) -> Code:
    def attempt(frame: Frame) -> int:
        try:
            return code(frame)
        except Undefined:
            return False

    return attempt
