"""A planning language and optimal planner for grid worlds."""

__version__ = "1.0.0"
