"""What a search reports."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from planner.language.diagnostics import InputError

SEARCHES = ("astar", "bfs", "ucs", "ids", "idastar", "wastar", "greedy", "dfs")
INFORMED = ("astar", "idastar", "wastar", "greedy")  # The searches that use a heuristic.
HEURISTICS = ("auto", "zero", "distance")

HeuristicFunction: TypeAlias = Callable[[Any], float]  # Of a `StateView`.


@dataclass(frozen=True, kw_only=True)
class Result:
    """The outcome of `solve`. A `gave-up` result may still hold a plan: the best that was found."""

    status: Literal["solved", "unsolvable", "gave-up"]
    domain: str
    moves: list[str] | None = None
    cost: int | float | None = None
    optimal: bool = False  # True only when proved.
    lower_bound: int | float | None = None  # Proved. None if the problem is unsolvable.
    expanded: int = 0
    generated: int = 0
    seconds: float = 0.0
    limit: str | None = None  # For `gave-up`: time, memory or expanded.
    note: str | None = None  # Something about the rules or the heuristic that may explain the answer.
    peak_frontier: int = field(default=0, repr=False, compare=False)  # The most states that were waiting.
    work: int = field(default=0, repr=False, compare=False)  # All of it, in counted steps of the core.
    # What each search has expanded, and what each derived heuristic has gone through.
    states_by_part: dict[str, int] = field(default_factory=dict, repr=False, compare=False)
    # What was derived, and its cost.
    explanation: tuple[str, ...] = field(default=(), repr=False, compare=False)
    _problem: Any = field(default=None, repr=False, compare=False)
    _start: Any = field(default=None, repr=False, compare=False)

    @property
    def length(self) -> int | None:
        return None if self.moves is None else len(self.moves)

    def to_json(self) -> dict[str, Any]:
        """The fields that `planner solve --json` prints."""
        names = (
            "status",
            "domain",
            "moves",
            "length",
            "cost",
            "optimal",
            "lower_bound",
            "expanded",
            "generated",
        )
        fields = {name: getattr(self, name) for name in names} | {"seconds": round(self.seconds, 6)}
        return fields | {name: value for name in ("limit", "note") if (value := getattr(self, name))}

    def to_unified_planning(self) -> Any:
        """The plan as that library's `SequentialPlan`. The other back end is found by name, as a plug-in is."""
        from pkgutil import resolve_name

        if self.moves is None:
            raise InputError(f"this result holds no plan: its status is `{self.status}`")
        if self._start not in (None, self._problem.initial):
            raise InputError("this plan begins in another state than the exported problem does")
        return resolve_name("planner.pddl:unified_plan")(self._problem, self.moves)

    def _repr_svg_(self) -> str:
        """Jupyter draws the plan."""
        return str(self._problem._repr_svg_(self.moves, self._start, self))
