"""The earlier names of `analysis.move_geometry`."""

from planner.analysis.move_geometry import geometry_of as aim_of
from planner.analysis.move_geometry import heading, travel, tried_point

__all__ = ["aim_of", "heading", "travel", "tried_point"]
