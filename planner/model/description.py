"""A state as Python data, under the rules' own names."""

from typing import Any

from planner.language.domain import Domain
from planner.language.tree import NONE, Variable
from planner.model.map_values import MapValues
from planner.model.state import State


def described(problem: MapValues, state: State) -> dict[str, Any]:
    domain = problem.domain
    values = dict(zip(domain.scalars, state.scalars, strict=True))
    if not domain.has_agent:  # Rules may have a start and never leave it.
        values[domain.here] = problem.start
        if problem.start == NONE:
            del values[domain.here]
    result = {variable.name: problem.plain(value, variable.type) for variable, value in values.items()}
    for (variable, index), value in sorted(state.changes.items(), key=lambda c: (c[0][0].name, c[0][1])):
        if variable.index and not variable.hidden:
            changes = result.setdefault(_name(domain, variable), {})
            changes[problem.plain(index, variable.index)] = problem.plain(value, variable.type)
    return result


def _name(domain: Domain, variable: Variable) -> str:
    """Every kind of piece has an `at`, so where that is not enough it is `car.at`."""
    kinds = [name for name, thing in domain.things.items() if thing.piece and thing.piece.at is variable]
    shared = sum(other.name == variable.name for other in domain.tables) > 1
    return f"{kinds[0]}.at" if kinds and shared else variable.name
