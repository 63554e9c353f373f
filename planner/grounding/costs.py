"""What can be said of an action's cost without running it."""

from collections.abc import Collection

from planner.language.tree import LARGEST, Block, Cost, Expr, For, If, Local, MovePiece, Together, While
from planner.model.overflow import bounds
from planner.model.problem import Problem

_Range = tuple[int, int]


def cost_bounds(problem: Problem, parameters: Collection[Local], body: Block) -> _Range:
    """No move that runs these statements costs less than the first, or more than the second."""

    def of(value: Expr) -> _Range:
        is_known = all(local in parameters or not local.type.numeric for local in value.free_locals())
        return bounds(problem, value, ()) if is_known else (-LARGEST, LARGEST)

    def after(block: Block, low: int, high: int) -> _Range:
        for statement in block:
            match statement:
                case Cost(value, adds):
                    least, most = of(value)
                    low, high = (low + least, high + most) if adds else (least, most)
                case If(_, then, otherwise):
                    lows, highs = zip(after(then, low, high), after(otherwise, low, high), strict=True)
                    low, high = min(lows), max(highs)
                case Together(body=inner) | MovePiece(body=inner):
                    low, high = after(inner, low, high)
                case For(body=inner) | While(body=inner):
                    # An end that one round does not pass, no number of rounds does.
                    least, most = after(inner, low, high)
                    low, high = low if least >= low else -LARGEST, high if most <= high else LARGEST
        return max(low, -LARGEST), min(high, LARGEST)

    low, high = after(body, problem.domain.cost_unit, problem.domain.cost_unit)
    return max(0, low), max(0, high)
