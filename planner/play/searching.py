"""How the bundled agents call the planner."""

from collections.abc import Mapping
from typing import Any

from planner.model.problem import Problem
from planner.model.state import State
from planner.search import Result, solve
from planner.system.limits import LimitReached


class Searcher:
    """Solves with the keywords that the user has `chosen`, if any, and counts the work of a whole game."""

    def __init__(self, chosen: Mapping[str, Any] | None = None) -> None:
        self.chosen = chosen or {}
        self.expanded = 0

    def solve(self, problem: Problem, start: State, max_expanded: int | None = None) -> Result:
        result = solve(problem, start=start, max_expanded=max_expanded, **self.chosen)
        self.expanded += result.expanded
        if result.limit in ("time", "memory"):
            raise LimitReached(result.limit)
        return result

    def summary(self) -> dict[str, int]:
        """Left to themselves, the agents plan mostly by other means, so the count would mislead."""
        return {"expanded": self.expanded} if self.chosen else {}
