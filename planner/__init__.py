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

if TYPE_CHECKING:
    from planner.api.audits import audit_heuristic as audit_heuristic
    from planner.api.batches import solve_many as solve_many
    from planner.api.comparison import compare as compare
    from planner.api.exports import export as export
    from planner.api.pictures import draw as draw
    from planner.crosscheck import Check as Check
    from planner.crosscheck import check as check
    from planner.design.analyst import analyse as analyse
    from planner.design.report import Analysis as Analysis
    from planner.generator import generate as generate
    from planner.grading import grade as grade
    from planner.language.diagnostics import InputError as InputError
    from planner.loading import levels as levels
    from planner.loading import load as load
    from planner.loading import loads as loads
    from planner.model.problem import Problem as Problem
    from planner.model.state import State as State
    from planner.pddl import to_unified_planning as to_unified_planning
    from planner.play.session import play_game as play_game
    from planner.search import solve as solve
    from planner.search.result import Result as Result
    from planner.validation import Validation as Validation
    from planner.validation import validate as validate
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name in _HOMES:
            value = globals()[name] = getattr(import_module(f"planner.{_HOMES[name]}"), name)
            return value
        if name in _PACKAGES:
            return import_module(f"planner.{name}")
        raise AttributeError(f"module 'planner' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
