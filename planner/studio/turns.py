"""Playing simultaneous movers: those that have parked take their turns by themselves."""

from collections.abc import Sequence

from planner.language.domain import Simultaneous
from planner.model.collisions import mover_name
from planner.model.problem import Problem
from planner.model.state import State


def with_parked_turns(problem: Problem, moves: Sequence[str]) -> list[str]:
    """The player's moves, and after each the turns of the parked movers that come next."""
    movers = problem.domain.simultaneous
    if not movers or not moves or not all(label in problem.moves for label in moves):
        return list(moves)
    count, parked, complete = len(problem.extent(movers.kind)), {}, []
    for label in moves:
        move = problem.moves[label]
        if move.action.name == movers.park:
            parked[movers.mover_of(move)] = label
        complete.append(label)
        while len(complete) % count in parked and (len(complete) % count or len(parked) < count):
            complete.append(parked[len(complete) % count])
    whole = complete[: len(complete) - len(complete) % count]
    if len(complete) % count and all(mover in parked for mover in range(len(complete) % count)):
        state = problem.interpreter.replay(whole).state
        if state and problem.interpreter.is_goal(state):
            return whole  # The game has ended before the parked movers' next turns.
    return complete


def labels_in_turn(problem: Problem, state: State) -> list[str]:
    """The moves of the mover whose turn it is. Other rules have no turns, so all their moves are listed."""
    movers = problem.domain.simultaneous
    if not movers:
        return list(problem.moves)
    turn = problem.value(state, movers.turn)
    return [label for label, move in problem.moves.items() if movers.mover_of(move) == turn]


def whose_turn(problem: Problem, movers: Simultaneous, state: State, moves: int) -> str:
    time = 1 + moves // len(problem.extent(movers.kind))
    return f"Time step {time}: {mover_name(problem, movers, problem.value(state, movers.turn))} to move"
