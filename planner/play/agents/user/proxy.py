"""The game's end of a user's agent."""

import pickle
import random
from typing import Any

from planner.language.diagnostics import Diagnostic
from planner.model.problem import Problem
from planner.play.agents.user.percepts import FullPercepts, LocalPercepts, update_for
from planner.play.agents.user.worker import Failure, checked, failure_of, serve
from planner.play.observations import Forfeit, FullView, Observation, UnusableAgent
from planner.system import limits
from planner.system.limits import LimitReached, Limits
from planner.system.processes import Worker


class _Proxy:
    """Gives a user's agent `timeout` seconds for each move. `failure` says how it forfeited, if it did."""

    def __init__(self, problem: Problem, timeout: float) -> None:
        self.replanned: list[int] = []
        self.failure: str | None = None
        self._domain, self._moves, self._timeout = problem.domain, tuple(problem.game_moves), timeout
        self._started = False

    def act(self, observation: Observation) -> str | None:
        if not self._started:
            self._started = True
            self._wait_until_ready()
            if isinstance(observation, FullView):
                self._ask(FullPercepts(observation.problem.map))
            else:
                self._ask(LocalPercepts(self._domain, self._moves))
        message = update_for(observation) if isinstance(observation, FullView) else observation
        label: str | None = self._ask(message)
        return label

    def _wait_until_ready(self) -> None:
        """Before the user's time begins."""

    def _answer(self, message: Any, allowed: Limits) -> Any:
        """The first message says how to make percepts, and each later one is a turn's."""
        raise NotImplementedError

    def _ask(self, message: object) -> Any:
        game_limits = limits.current()
        try:
            answer = self._answer(message, Limits(self._timeout).within(game_limits))
        except ChildProcessError as error:
            self.failure = "crashed"
            raise Forfeit(f"the agent's process ended: {error}") from None
        except LimitReached as reached:
            if reached.limit != "time" or game_limits.seconds_left == 0:
                raise
            self.failure = "timeout"
            raise Forfeit(f"the agent gave no move within {self._timeout:g} s") from None
        if isinstance(answer, Failure):
            self.failure = "crashed" if answer.traceback else None
            raise Forfeit(f"the agent {answer.reason}", answer.traceback)
        if isinstance(answer, Diagnostic):
            raise UnusableAgent(answer.title, hint=answer.hint, file=answer.file)
        return answer


class UserAgent(_Proxy):
    """An instance of `FILE.py:CLASS` for one game, in a process of its own. Close it afterwards."""

    def __init__(self, reference: str, problem: Problem, timeout: float, seed: int = 0) -> None:
        super().__init__(problem, timeout)
        self._worker = Worker(serve, reference, seed)  # Not a fork, which would inherit the true map.

    def close(self) -> None:
        self._worker.close()

    def _wait_until_ready(self) -> None:
        self._worker.receive(limits.current())

    def _answer(self, message: Any, allowed: Limits) -> Any:
        self._worker.send(message)
        return self._worker.receive(allowed)


class ObjectAgent(_Proxy):
    """An object or a class of the calling program's. It plays in this process, and gets the same observations."""

    def __init__(self, agent: Any, problem: Problem, timeout: float, seed: int | None) -> None:
        if not callable(getattr(agent, "act", None)):
            raise UnusableAgent("the agent has no method `act`", hint="write `def act(self, observation):`")
        super().__init__(problem, timeout)
        if seed is not None:
            random.seed(seed)
        self._agent, self._turn = agent() if isinstance(agent, type) else agent, -1

    def _answer(self, message: Any, allowed: Limits) -> Any:
        if isinstance(message, FullPercepts | LocalPercepts):
            # A copy, which shares nothing with the game.
            self._percepts = pickle.loads(pickle.dumps(message))
            return None
        self._turn += 1
        percept = self._percepts.make(self._turn, message)
        try:
            return checked(allowed.call_user_code(self._agent.act, percept), percept.moves)
        except Exception as error:
            return failure_of(error)
