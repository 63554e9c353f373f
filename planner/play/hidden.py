"""Cell fields that the agent finds out about only by running into them."""

from planner.model.interpreter import Refusal, Step
from planner.model.problem import Problem
from planner.model.state import State
from planner.play.variants import masked, with_opponent


class Secrets:
    """The cells whose hidden fields are still unknown, and the map as it looks meanwhile."""

    def __init__(self, problem: Problem) -> None:
        self._truth = problem
        tables = [problem.table(field) for field in problem.domain.game.hidden]
        self.cells = {cell for table in tables for cell, value in enumerate(table) if value}
        self.apparent = masked(problem, self.cells)

    def uncover(self, state: State, label: str, opponent: int | None, outcome: Step | Refusal) -> list[int]:
        """Reveals the cells that made a move turn out otherwise than it looked."""

        def attempt(problem: Problem) -> Step | Refusal:
            return with_opponent(problem, opponent).interpreter.apply(state, label)

        found: list[int] = []
        while self.cells and not _alike(expected := attempt(self.apparent), outcome):
            aim = expected.state.here if isinstance(expected, Step) else state.here
            culprit = aim
            if aim not in self.cells:
                # Unmask outwards until the move changes: the last cell unmasked had a part in it.
                suspects = sorted(
                    self.cells, key=lambda cell: (self._distance(cell, aim), -cell), reverse=True
                )
                culprit = suspects.pop()
                while suspects and _alike(attempt(masked(self._truth, suspects)), expected):
                    culprit = suspects.pop()
            found.append(culprit)
            self.cells.remove(culprit)
            self.apparent = masked(self._truth, self.cells)
        return found

    def _distance(self, first: int, second: int) -> int:
        columns = self._truth.columns
        return abs(first // columns - second // columns) + abs(first % columns - second % columns)


def _alike(first: Step | Refusal, second: Step | Refusal) -> bool:
    if isinstance(first, Refusal) and isinstance(second, Refusal):
        return first.lost == second.lost
    return first == second
