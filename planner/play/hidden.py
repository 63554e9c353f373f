"""Cell fields that the agent finds out about only by running into them."""

from planner.analysis.move_geometry import offset_between
from planner.model.problem import Problem
from planner.model.state import State
from planner.model.turns import Turn, take_turn
from planner.play.variants import hidden_values, masked, with_hidden_values, with_opponent


class HiddenCells:
    """The cells whose hidden fields are still unknown, and the map as it looks meanwhile."""

    def __init__(self, problem: Problem) -> None:
        self._truth = problem
        tables = [problem.table(field) for field in problem.domain.game.hidden]
        self.cells = {cell for table in tables for cell, value in enumerate(table) if value}
        self.apparent = masked(problem, self.cells)

    def uncover(self, state: State, label: str, opponent: int | None, outcome: Turn) -> list[int]:
        """Reveals the cells that made a move turn out otherwise than it looked."""

        def attempt(problem: Problem) -> Turn:
            return take_turn(with_opponent(problem, opponent), state, label)

        found: list[int] = []
        while self.cells and not _alike(expected := attempt(self.apparent), outcome):
            culprit = target = expected.state.here
            if target not in self.cells:
                # Unmask outwards until the move changes: the last cell unmasked had a part in it.
                distances = {c: sum(map(abs, offset_between(self._truth, c, target))) for c in self.cells}
                suspects = sorted(self.cells, key=lambda cell: (-distances[cell], cell))
                culprit = suspects.pop()
                while suspects and _alike(attempt(masked(self._truth, suspects)), expected):
                    culprit = suspects.pop()
            found.append(culprit)
            self.cells.remove(culprit)
            self.apparent = with_hidden_values(self.apparent, hidden_values(self._truth, [culprit]))
        return found


def _alike(first: Turn, second: Turn) -> bool:
    if first.refusal and second.refusal:
        return first.lost == second.lost
    return first == second
