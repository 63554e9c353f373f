"""The agent's own process: it loads the user's class, and answers each observation with what `act` returns."""

import random
import traceback
from itertools import count
from typing import Any, NamedTuple

from planner.language.diagnostics import InputError
from planner.play.agents.user.percepts import FullPercepts, LocalPercepts
from planner.play.observations import move_hint
from planner.system.processes import Connection
from planner.system.user_code import load_name, summary


class Failure(NamedTuple):
    """Why the agent has no move."""

    reason: str
    traceback: str = ""


def serve(connection: Connection, reference: str, seed: int) -> None:
    connection.send(None)  # From here on, the time that passes is the user's.
    percepts: FullPercepts | LocalPercepts = connection.recv()
    random.seed(seed)
    try:
        kind = load_name(reference)
        if not callable(getattr(kind, "act", None)):
            raise InputError(f"`{reference}` has no method `act`", hint="write `def act(self, observation):`")
    except InputError as error:
        connection.send(error.diagnostic)
        return
    try:
        agent = kind()
        connection.send(None)
        for turn in count():
            percept = percepts.make(turn, connection.recv())
            connection.send(checked(agent.act(percept), percept.moves))
    except BaseException as error:
        connection.send(failure_of(error))


def failure_of(error: BaseException) -> Failure:
    frames = error.__traceback__ and error.__traceback__.tb_next  # The first is the planner's.
    shown = "".join(traceback.format_exception(type(error), error, frames)).rstrip()
    return Failure(f"raised {summary(error)}", shown)


def checked(answer: Any, moves: tuple[str, ...]) -> str | Failure | None:
    if answer is None:
        return None
    if isinstance(answer, str) and answer in moves:
        return moves[moves.index(answer)]  # Not the user's subclass of `str`, which only this process knows.
    hint = move_hint(str(answer), moves)
    return Failure(f"returned {repr(answer)[:60]}, which is not a move; {hint}")
