"""The native back end: a Python front over a compiled core."""

from planner.search.result import SEARCHES, Result
from planner.search.solver import solve, trace

__all__ = ["SEARCHES", "Result", "solve", "trace"]
