"""The values, in a state, of the variables that stand for anonymous pieces."""

from planner.language.tree import NONE, Variable
from planner.model.problem import Problem
from planner.model.state import State
from planner.pddl.lowering.symmetry import AnonymousKind


def anonymous_values(problem: Problem, kind: AnonymousKind, state: State) -> dict[Variable, dict[int, int]]:
    """By index, which is 0 for a variable without one. What is left out is `none`."""
    named = {variable: problem.given(given) for given, variable in kind.singled_out.items()}
    values: dict[Variable, dict[int, int]] = {variable: {} for variable in (kind.anchored, *named)}
    classes: dict[tuple[int, ...], int] = {}
    for piece in problem.every(kind.type):
        features = (problem.value(state, feature, piece) for feature in kind.features)
        key = (piece if piece in named.values() else NONE, *features)
        anchor = problem.value(state, kind.piece.at, piece)
        values[kind.anchored][anchor] = classes.setdefault(key, piece)
        for variable in (variable for variable, its_piece in named.items() if its_piece == piece):
            values[variable][0] = anchor
    return values
