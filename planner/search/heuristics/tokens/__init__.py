"""Heuristics for things that moves only carry from cell to cell, such as boxes."""
