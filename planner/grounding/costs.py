"""What can be said of an action's cost without running it."""

from planner.language.tree import Block, Cost, If, Op, statements_in

_MOST_COSTS = 64


def possible_costs(body: Block, first: int) -> set[int] | None:
    """Every cost that the statements may end with, and perhaps more. None if they depend on the state."""
    costs = _after(body, {first})
    return None if costs is None else {cost for cost in costs if cost >= 0}


def _after(block: Block, costs: set[int]) -> set[int] | None:
    for statement in block:
        if isinstance(statement, Cost) and statement.value.op is Op.CONST:
            costs = {cost * statement.adds + statement.value.value for cost in costs}
        elif isinstance(statement, If):
            then, otherwise = _after(statement.then, costs), _after(statement.otherwise, costs)
            if then is None or otherwise is None or len(then | otherwise) > _MOST_COSTS:
                return None
            costs = then | otherwise
        elif any(isinstance(inner, Cost) for inner in statements_in((statement,))):
            return None
    return costs
