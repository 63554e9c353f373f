"""Maps and stories as lines of text."""

from planner.render.terminal.map import TerminalMap, side_by_side

__all__ = ["TerminalMap", "side_by_side"]
