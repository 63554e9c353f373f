"""A planning language and optimal planner for grid worlds.

Each name is imported when it is first used, so that a small solve does not wait for the PDDL libraries.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "2.0.0"

_HOMES = {
    "Analysis": "design.report",
    "Check": "crosscheck",
    "InputError": "language.diagnostics",
    "Problem": "model.problem",
    "Result": "search.result",
    "State": "model.state",
    "Validation": "validation",
    "analyse": "design.analyst",
    "audit_heuristic": "api.audits",
    "check": "crosscheck",
    "compare": "api.comparison",
    "draw": "api.pictures",
    "export": "api.exports",
    "generate": "generator",
    "grade": "grading",
    "levels": "loading",
    "load": "loading",
    "loads": "loading",
    "play_game": "play.session",
    "solve": "search",
    "solve_many": "api.batches",
    "to_unified_planning": "pddl",
    "validate": "validation",
}
_PACKAGES = ("domains", "grammar", "gym", "pddl")  # Those that the manual names.

__all__ = [
    "Analysis",
    "Check",
    "InputError",
    "Problem",
    "Result",
    "State",
    "Validation",
    "analyse",
    "audit_heuristic",
    "check",
    "compare",
    "draw",
    "export",
    "generate",
    "grade",
    "levels",
    "load",
    "loads",
    "play_game",
    "solve",
    "solve_many",
    "to_unified_planning",
    "validate",
]


if TYPE_CHECKING:
    from planner.api.audits import audit_heuristic
    from planner.api.batches import solve_many
    from planner.api.comparison import compare
    from planner.api.exports import export
    from planner.api.pictures import draw
    from planner.crosscheck import Check, check
    from planner.design.analyst import analyse
    from planner.design.report import Analysis
    from planner.generator import generate
    from planner.grading import grade
    from planner.language.diagnostics import InputError
    from planner.loading import levels, load, loads
    from planner.model.problem import Problem
    from planner.model.state import State
    from planner.pddl import to_unified_planning
    from planner.play.session import play_game
    from planner.search import solve
    from planner.search.result import Result
    from planner.validation import Validation, validate
else:

    def __getattr__(name: str) -> object:
        if name in _HOMES:
            value = globals()[name] = getattr(import_module(f"planner.{_HOMES[name]}"), name)
            return value
        if name in _PACKAGES:
            return import_module(f"planner.{name}")
        raise AttributeError(f"module 'planner' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
