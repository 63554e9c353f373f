"""Plays one game for `planner play`, on a map or against an engine, and reports it however it ends."""

from argparse import Namespace
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial

from planner.cli import options, serve
from planner.cli.game_report import GameReport, record_file
from planner.language.diagnostics import InputError
from planner.loading import load_domain
from planner.model.problem import Problem
from planner.play.agents.human import Human
from planner.play.explorer.agent import Explorer
from planner.play.game import Game
from planner.play.network.alphabet import ByteAlphabet
from planner.play.network.client import RemoteGame
from planner.play.observations import Agent, PriorKnowledge
from planner.play.session import STOPS, GameOptions, run_game
from planner.play.variants import unchecked
from planner.system.limits import Limits

DELAY = 0.05
_DANGER = ("radius", "lookahead", "cooldown")


def play_game(args: Namespace, load: Callable[[], Problem]) -> GameReport:
    game = run_game(load, game_options(args), limits_of(args), record_file(args), partial(_watcher, args))
    problem = game._problem
    report = GameReport(problem.domain.name, game.to_json(), problem.plan_text(game.moves), game.traceback)
    return report.cut_short(game._stop)


def against_engine(args: Namespace) -> int:
    if args.parameters or args.agent not in (None, "explorer"):
        raise InputError("only the explorer plays against an engine, with the rules' own parameters")
    game_options(args).check("explorer")
    if args.domain is None:
        raise InputError("the engine does not say which game it plays", hint="add `--domain NAME`")
    domain, searcher, stop = load_domain(args.domain), game_options(args).searcher(), None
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


def refuse(args: Namespace, names: Iterable[str], why: str, *, unless: bool = False) -> None:
    for name in names:
        if getattr(args, name) is not None and not unless:
            raise InputError(f"--{name.replace('_', '-')} {why}")


def limits_of(args: Namespace) -> Limits:
    return Limits(args.time_limit, args.memory_limit, whole_process=True)


def game_options(args: Namespace) -> GameOptions:
    searching = {name: getattr(args, name) for name in ("search", "weight", "heuristic")}
    if any(value is not None for value in searching.values()) or args.without:
        searching["without"] = options.search_options(args)["without"] or None
    danger = {name: getattr(args, f"danger_{name}") for name in _DANGER}
    return GameOptions(
        args.agent, args.opponent, args.seed, args.max_moves, args.timeout, args.explore, danger, searching
    )


def _watcher(args: Namespace, game: Game, agent: Agent, stack: ExitStack) -> Callable[[], None]:
    keyboard = agent if isinstance(agent, Human) and agent.at_terminal else None
    if not (keyboard or args.watch):
        return lambda: None
    from planner.cli.screen import GameScreen

    screen = stack.enter_context(GameScreen(0.0 if keyboard else args.delay or DELAY))
    if keyboard:
        stack.enter_context(keyboard.listening(screen.show_help))
    return lambda: screen.show_game(game, truth=bool(args.watch))
