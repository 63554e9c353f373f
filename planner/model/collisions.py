"""Where a simultaneous mover's move would take it if it were alone, and whom it runs into there."""

from planner.language.domain import Simultaneous
from planner.language.simultaneous import SAME_CELL, SWAP
from planner.model.frames import CHANGES, COST, SCALARS, Undefined
from planner.model.interpreter import Refusal, Step
from planner.model.moves import MoveCompiler, Refused, Run
from planner.model.problem import Problem
from planner.model.state import State


class SoloMoves:
    """Runs the actions as they were written, without the rules of a turn."""

    def __init__(self, problem: Problem, movers: Simultaneous) -> None:
        self.problem, self.movers = problem, movers
        self._runs: dict[str, list[Run]] = {}

    def apply(self, state: State, label: str) -> Step | None:
        problem, move = self.problem, self.problem.game_moves[label]
        if label not in self._runs:
            self._runs[label] = MoveCompiler(problem, move).block(
                self.movers.bodies.get(move.action.name, ())
            )
        frame = problem.evaluator.frame(state)
        frame[COST] = problem.domain.cost_unit
        try:
            for run in self._runs[label]:
                run(frame)
        except (Refused, Undefined):
            return None
        return Step(State(tuple(frame[SCALARS : SCALARS + len(state.scalars)]), frame[CHANGES]), frame[COST])


def why_refused(problem: Problem, state: State, label: str, refusal: Refusal) -> str:
    """The refusal's own reason, or for a collision its cell and both movers."""
    movers = problem.domain.simultaneous
    if not movers or refusal.span != movers.span or refusal.reason not in (SAME_CELL, SWAP):
        return refusal.reason
    mover, step = movers.mover_of(problem.game_moves[label]), SoloMoves(problem, movers).apply(state, label)
    assert step
    origin, target = (problem.value(at, movers.position, mover) for at in (state, step.state))
    other = problem.value(state, movers.holder, origin if refusal.reason == SWAP else target)
    both = " and ".join(mover_name(problem, movers, number) for number in sorted((mover, other)))
    if refusal.reason == SWAP:
        return (
            f"{both} swap the cells {divmod(target, problem.columns)} and {divmod(origin, problem.columns)}"
        )
    return f"{both} collide on {divmod(target, problem.columns)}"


def mover_name(problem: Problem, movers: Simultaneous, number: int) -> str:
    """`agent a` if the map draws it as a character, or else `agent 1`."""
    kind = movers.kind
    return f"{kind.name} {problem.name_of(kind, number).removeprefix(kind.name)}"
