"""Plays one game for `planner play`, on a map or against an engine, and reports it however it ends."""

from argparse import Namespace
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing

from planner.cli import options, serve
from planner.cli.game_report import STOPS, GameReport, record_file, recording
from planner.language.diagnostics import InputError
from planner.loading import load_domain
from planner.model.problem import Problem
from planner.play.agents import default_agent, make_agent
from planner.play.agents.human import Human
from planner.play.explorer.agent import Explorer
from planner.play.game import Game
from planner.play.loop import play
from planner.play.network.alphabet import ByteAlphabet
from planner.play.network.client import RemoteGame
from planner.play.observations import Agent, PriorKnowledge
from planner.play.opponents import make_opponent
from planner.play.record import record_of
from planner.play.searching import Searcher
from planner.play.variants import unchecked
from planner.system.limits import Limits

DELAY = 0.05
MOVE_TIMEOUT = 10.0
_DANGER = ("danger_radius", "danger_lookahead", "danger_cooldown")


def play_game(args: Namespace, load: Callable[[], Problem]) -> GameReport:
    """Reading the map counts towards the game's limits."""
    searcher, file = _searcher(args), record_file(args)
    game = agent = stop = None
    try:
        with limits_of(args).enforced(), ExitStack() as stack:
            problem = load()
            check_agent_options(args, args.agent or default_agent(problem))
            opponent = make_opponent(problem, args.opponent or "still", args.seed or 0)
            agent = _agent(args, problem, searcher, stack)
            game = Game(problem, args.max_moves)
            stack.enter_context(recording(file, game, agent.replanned))
            play(game, agent, opponent, _watcher(args, game, agent, stack))
    except STOPS as error:
        if game is None:
            raise
        stop = error
    assert game and agent
    record = record_of(game, agent.replanned)
    fields = record.summary() | searcher.summary()
    if game.reason:
        fields["reason"] = game.reason
    report = GameReport(problem.domain.name, fields, problem.plan_text(record.moves), game.evidence)
    return report if game.status else report.cut_short(stop)


def against_engine(args: Namespace) -> int:
    if args.parameters or args.agent not in (None, "explorer"):
        raise InputError("only the explorer plays against an engine, with the rules' own parameters")
    check_agent_options(args, "explorer")
    if args.domain is None:
        raise InputError("the engine does not say which game it plays", hint="add `--domain NAME`")
    domain, searcher, stop = load_domain(args.domain), _searcher(args), None
    ByteAlphabet(domain)  # Says at once if these rules make no socket game.
    explorer = Explorer(PriorKnowledge(unchecked(domain), {}), searcher, spiral=args.explore == "spiral")
    game = RemoteGame(explorer, args.max_moves or domain.game.limit)
    engine = (args.host or serve.HOST, args.port), args.timeout or serve.TIMEOUT
    try:
        with limits_of(args).enforced():
            if args.watch:
                from planner.cli.screen import GameScreen

                with GameScreen(args.delay or DELAY) as screen:
                    game.play(*engine, lambda: screen.show_belief(explorer.belief))
            else:
                game.play(*engine)
    except STOPS as error:
        stop = error
    report = GameReport(domain.name, game.summary() | searcher.summary(), domain.plan_text(game.moves))
    return report.cut_short(stop).print(args.json)


def is_users_agent(agent: str | None) -> bool:
    return agent is not None and ":" in agent


def check_agent_options(args: Namespace, agent: str) -> None:
    refuse(args, ["explore"], "is for the agent `explorer`", unless=agent == "explorer")
    refuse(args, _DANGER, "is for `--agent danger`", unless=agent == "danger")
    if agent == "human" or is_users_agent(agent):
        refuse(args, ["search", "weight", "heuristic"], f"is for the agents that plan, not for `{agent}`")


def refuse(args: Namespace, names: Iterable[str], why: str, *, unless: bool = False) -> None:
    for name in names:
        if getattr(args, name) is not None and not unless:
            raise InputError(f"--{name.replace('_', '-')} {why}")


def limits_of(args: Namespace) -> Limits:
    return Limits(args.time_limit, args.memory_limit, whole_process=True)


def _searcher(args: Namespace) -> Searcher:
    if args.search is None and args.weight is None and args.heuristic is None and not args.without:
        return Searcher()
    chosen = options.search_options(args)
    del chosen["max_expanded"]
    return Searcher(chosen)


def _agent(args: Namespace, problem: Problem, searcher: Searcher, stack: ExitStack) -> Agent:
    if is_users_agent(args.agent):
        from planner.play.agents.user.proxy import UserAgent

        own = UserAgent(args.agent, problem, args.timeout or MOVE_TIMEOUT, args.seed or 0)
        return stack.enter_context(closing(own))
    danger = {name.removeprefix("danger_"): getattr(args, name) for name in _DANGER}
    given = {name: value for name, value in danger.items() if value is not None}
    return make_agent(problem, args.agent, searcher, explore=args.explore or "frontier", **given)


def _watcher(args: Namespace, game: Game, agent: Agent, stack: ExitStack) -> Callable[[], None]:
    keyboard = agent if isinstance(agent, Human) and agent.at_terminal else None
    if not (keyboard or args.watch):
        return lambda: None
    from planner.cli.screen import GameScreen

    screen = stack.enter_context(GameScreen(0.0 if keyboard else args.delay or DELAY))
    if keyboard:
        stack.enter_context(keyboard.listening(screen.show_help))
    return lambda: screen.show_game(game, truth=bool(args.watch))
