"""The game's end of a user's agent."""

from typing import Any

from planner.language.diagnostics import Diagnostic
from planner.model.problem import Problem
from planner.play.agents.user.percepts import FullPercepts, LocalPercepts, update_for
from planner.play.agents.user.worker import Failure, serve
from planner.play.observations import Forfeit, FullView, Observation, UnusableAgent
from planner.system import limits
from planner.system.limits import LimitReached, Limits
from planner.system.processes import Worker


class UserAgent:
    """An instance of `FILE.py:CLASS` for one game. It has `timeout` seconds for each move. Close it afterwards."""

    def __init__(self, reference: str, problem: Problem, timeout: float, seed: int = 0) -> None:
        self.replanned: list[int] = []
        self._domain, self._moves, self._timeout = problem.domain, tuple(problem.game_moves), timeout
        self._started = False
        self._worker = Worker(serve, reference, seed)  # Not a fork, which would inherit the true map.

    def close(self) -> None:
        self._worker.close()

    def act(self, observation: Observation) -> str | None:
        if not self._started:
            self._start(observation)
        message = update_for(observation) if isinstance(observation, FullView) else observation
        label: str | None = self._ask(message)
        return label

    def _start(self, first: Observation) -> None:
        self._started = True
        self._worker.receive(limits.current())
        if isinstance(first, FullView):
            self._ask(FullPercepts(first.problem.map))
        else:
            self._ask(LocalPercepts(self._domain, self._moves))

    def _ask(self, message: object) -> Any:
        game_limits = limits.current()
        self._worker.send(message)
        try:
            answer = self._worker.receive(Limits(self._timeout).within(game_limits))
        except ChildProcessError as error:
            raise Forfeit(f"the agent's process ended: {error}") from None
        except LimitReached as reached:
            if reached.limit != "time" or game_limits.seconds_left == 0:
                raise
            raise Forfeit(f"the agent gave no move within {self._timeout:g} s") from None
        if isinstance(answer, Failure):
            raise Forfeit(f"the agent {answer.reason}", answer.traceback)
        if isinstance(answer, Diagnostic):
            raise UnusableAgent(answer.title, hint=answer.hint, file=answer.file)
        return answer
