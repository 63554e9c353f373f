"""Offers macro moves on their own, where they pay without any heuristic."""

from planner.control.budget import Steps
from planner.search.heuristics.builder import Builder


class MacroMoveBuilder(Builder):
    """With few junctions, most states would differ only in how far a mover has come between two of them.

    With several movers, they would also differ in the order of steps that have nothing to do with each other.
    """

    topic = "macro moves"
    priority = 8

    def steps(self) -> Steps[None]:
        macro_moves = yield from self.resources.macro_moves
        if macro_moves and (macro_moves.is_sparse or len(macro_moves.movers) > 1):
            self.macro_moves = macro_moves

    def __str__(self) -> str:
        return str(self.macro_moves)
