"""Sets up one game, plays it, and keeps its outcome however it ends."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from planner.language.diagnostics import InputError, listed
from planner.model.problem import Problem, require_problem
from planner.play.agents import AGENTS, default_agent, make_agent
from planner.play.game import Game
from planner.play.loop import play
from planner.play.observations import Agent
from planner.play.opponents import make_opponent
from planner.play.record import FORMAT, Record, record_of
from planner.play.searching import Searcher
from planner.search.result import HeuristicFunction
from planner.system.files import OutputFile, PathLike
from planner.system.limits import LimitReached, Limits, limit_of, require_positive, stop_interrupting
from planner.system.user_code import split_reference

MOVE_TIMEOUT = 10.0
ORDERS = ("frontier", "spiral")
STOPS = (LimitReached, MemoryError, KeyboardInterrupt)
RECORD_SIGNATURE = rb'\{"format": "%b"' % FORMAT.encode()
# Gives what to call at each turn.
Watching: TypeAlias = Callable[[Game, Agent, ExitStack], Callable[[], None]]


@dataclass(frozen=True, kw_only=True)
class GameResult:
    """The outcome of `play_game`."""

    status: str  # won, lost, stuck, move-limit, or gave-up at a limit.
    moves: list[str]
    turns: int
    cost: int | float
    replans: int
    expanded: int | None = None
    reason: str | None = None
    limit: str | None = None
    traceback: str = field(default="", repr=False)  # Of a user's agent that raised an exception.
    _problem: Problem = field(repr=False, compare=False)
    _record: Record = field(repr=False, compare=False)
    _failure: str | None = field(repr=False, compare=False)  # Of a user's agent: crashed or timeout.
    _stop: BaseException | None = field(repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        """The fields that `planner play --json` prints."""
        names = ("status", "moves", "turns", "cost", "replans", "expanded", "reason", "limit")
        return {name: value for name in names if (value := getattr(self, name)) is not None}


class GameOptions(NamedTuple):
    """As the flags of `planner play`. None stands for one that is not given."""

    agent: Any = None
    opponent: str | None = None
    seed: int | None = None
    max_moves: int | None = None
    timeout: float | None = None
    explore: str | None = None
    danger: Mapping[str, int | None] = {}
    search: Mapping[str, Any] = {}  # The keywords of `solve`.

    def check(self, agent: object) -> None:
        """Refuses what does not apply to this agent."""
        if self.explore is not None and agent != "explorer":
            raise InputError("--explore is for the agent `explorer`")
        if self.explore not in (None, *ORDERS):
            raise InputError(f"there is no order called `{self.explore}`", hint=f"give {listed(ORDERS)}")
        for name in _given(self.danger) if agent != "danger" else ():
            raise InputError(f"--danger-{name} is for `--agent danger`")
        for name in _given(self.search) if agent == "human" or agent not in AGENTS else ():
            raise InputError(f"--{name} is for the agents that plan, not for `{agent}`")

    def searcher(self) -> Searcher:
        return Searcher(_given(self.search))


def play_game(
    problem: Problem,
    agent: Any = None,
    *,
    opponent: PathLike | None = None,
    seed: int | None = None,
    max_moves: int | None = None,
    timeout: float | None = None,
    explore: str | None = None,
    danger_radius: int | None = None,
    danger_lookahead: int | None = None,
    danger_cooldown: int | None = None,
    search: str | None = None,
    weight: float | None = None,
    heuristic: str | HeuristicFunction | None = None,
    without: Iterable[str] | None = None,
    record: PathLike | None = None,
    force: bool = False,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    progress: Callable[[str], None] | None = None,
) -> GameResult:
    """Plays one game. `agent` is a bundled agent's name, `FILE.py:CLASS`, or an object or a class with `act`."""
    require_problem(problem)
    require_positive(timeout=timeout, time_limit=time_limit, memory_limit=memory_limit)
    danger = {"radius": danger_radius, "lookahead": danger_lookahead, "cooldown": danger_cooldown}
    searching = {"search": search, "weight": weight, "heuristic": heuristic, "without": without}
    rival = None if opponent is None else os.fspath(opponent)
    options = GameOptions(agent, rival, seed, max_moves, timeout, explore, danger, searching)
    file = None if record is None else OutputFile(record, RECORD_SIGNATURE, [problem.map.source.name], force)
    result = run_game(lambda: problem, options, Limits(time_limit, memory_limit, progress=progress), file)
    if isinstance(result._stop, KeyboardInterrupt):
        raise result._stop
    return result


def run_game(
    load: Callable[[], Problem],
    options: GameOptions,
    limits: Limits,
    file: OutputFile | None = None,
    watching: Watching | None = None,
) -> GameResult:
    """Reading the map counts towards the limits. One of `STOPS` is raised only if the game has not begun."""
    searcher = options.searcher()
    game = agent = stop = None

    def each_turn() -> None:
        assert game
        limits.status = f"turn {game.turn:,}"
        if watcher:
            watcher()

    try:
        with limits.enforced(), ExitStack() as stack:
            problem = load()
            opponent = make_opponent(problem, options.opponent or "still", options.seed or 0)
            agent = _agent(problem, options, searcher, stack)
            game = Game(problem, options.max_moves)
            stack.enter_context(recording(file, game, agent.replanned))
            watcher = watching(game, agent, stack) if watching else None
            play(game, agent, opponent, each_turn)
    except STOPS as error:
        if game is None:
            raise
        stop = None if game.status else error
    assert game and agent
    record = record_of(game, agent.replanned)
    fields: dict[str, Any] = record.summary() | searcher.summary()
    if stop and not isinstance(stop, KeyboardInterrupt):
        fields |= {"status": "gave-up", "limit": limit_of(stop)}
    return GameResult(
        **fields,
        reason=game.reason or None,
        traceback=game.evidence,
        _problem=problem,
        _record=record,
        _failure=getattr(agent, "failure", None),
        _stop=stop,
    )


@contextmanager
def recording(file: OutputFile | None, game: Game, replanned: Sequence[int] = ()) -> Iterator[None]:
    """Saves the game however the block ends."""
    stopped = False
    try:
        yield
    except STOPS:
        stopped = True
        raise
    finally:
        stop_interrupting()
        # A game that never began must not replace an earlier one.
        if file and (game.turn or game.status or (stopped and not os.path.exists(file.path))):
            file.write(record_of(game, replanned).to_text())


def _agent(problem: Problem, options: GameOptions, searcher: Searcher, stack: ExitStack) -> Agent:
    chosen = default_agent(problem) if options.agent is None else options.agent
    options.check(chosen)
    if chosen in AGENTS:
        return make_agent(
            problem, chosen, searcher, explore=options.explore or ORDERS[0], **_given(options.danger)
        )
    from planner.play.agents.user.proxy import ObjectAgent, UserAgent

    timeout = options.timeout or MOVE_TIMEOUT
    if not isinstance(chosen, str):
        return ObjectAgent(chosen, problem, timeout, options.seed)
    if ":" not in chosen:
        raise InputError(
            f"there is no agent called `{chosen}`", hint=f"give {listed(AGENTS)}, or FILE.py:CLASS"
        )
    split_reference(chosen)
    return stack.enter_context(closing(UserAgent(chosen, problem, timeout, options.seed or 0)))


def _given(keywords: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in keywords.items() if value is not None}
