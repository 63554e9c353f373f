"""`planner play`: a game on a map, or against an engine at the other end of a socket."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from typing import Any

from planner.cli import options, output, serve
from planner.files import write_file
from planner.language.diagnostics import InputError
from planner.language.domain import Domain
from planner.loading import load_domain
from planner.play.agents import AGENTS, default_agent, make_agent
from planner.play.agents.human import Human
from planner.play.explorer.agent import Explorer
from planner.play.game import Game
from planner.play.loop import play
from planner.play.network.alphabet import Alphabet
from planner.play.network.client import play_remotely
from planner.play.observations import PriorKnowledge
from planner.play.opponents import OPPONENTS, make_opponent
from planner.play.variants import unchecked

_DANGER = {
    "radius": (options.whole_number, "the opponent is a threat within this distance (default: 3)"),
    "lookahead": (options.whole_number, "and on one of this many next cells of the plan (default: 3)"),
    "cooldown": (options.positive_integer, "replan again this many turns after a threat (default: 4)"),
}
_DELAY = 0.05


def configure(parser: ArgumentParser) -> None:
    options.add_map_options(parser, optional=True)
    parser.add_argument(
        "--agent",
        choices=AGENTS,
        metavar="A",
        help=f"{', '.join(AGENTS)} (default: explorer if the rules have a view, else patient)",
    )
    parser.add_argument(
        "--explore",
        choices=("frontier", "spiral"),
        help="the explorer's order of visiting (default: frontier)",
    )
    for name, (kind, text) in _DANGER.items():
        parser.add_argument(f"--danger-{name}", type=kind, metavar="N", help=f"for danger: {text}")
    parser.add_argument(
        "--opponent", metavar="O", help=f"{', '.join(OPPONENTS)}, or a timetable file (default: still)"
    )
    parser.add_argument(
        "--seed", type=options.whole_number, metavar="N", help="for the random opponent (default: 0)"
    )
    parser.add_argument(
        "--watch", action="store_true", help="animate the true map beside what the agent knows"
    )
    parser.add_argument(
        "--delay",
        type=serve.seconds,
        metavar="SECONDS",
        help=f"for --watch: the time of a turn (default: {_DELAY})",
    )
    serve.add_game_options(parser)
    group = parser.add_argument_group("against an engine, instead of a map")
    group.add_argument("--port", type=serve.port, metavar="N", help="the engine's port; needs --domain")
    group.add_argument("--host", help=f"the engine's address (default: {serve.HOST})")
    group.add_argument(
        "--timeout",
        type=serve.seconds,
        metavar="SECONDS",
        help=f"how long to wait for a view (default: {serve.TIMEOUT:g})",
    )
    options.add_limit_options(parser, expanded=False)
    parser.set_defaults(progress=False)


def run(args: Namespace) -> int:
    if (args.map is None) == (args.port is None):
        hint = "write `planner play MAP`, or `planner play --domain NAME --port N`"
        raise InputError("give either a map or an engine's port", hint=hint)
    domain, fields, remark = _on_map(args) if args.port is None else _against_engine(args)
    output.finish(args.json, fields, domain.plan_text(fields["moves"]))
    if not args.json:
        counts = f"cost {output.number(fields['cost'])}, {output.counted(fields['replans'], 'replan')}"
        output.note(
            f"{domain.name}: {fields['status']} after {output.counted(fields['turns'], 'turn')}; {counts}"
        )
    if remark:
        output.note(remark)
    return output.EXIT_FOR_STATUS[fields["status"]]


def _on_map(args: Namespace) -> tuple[Domain, dict[str, Any], str]:
    _refuse(args, ["host", "timeout"], "goes with --port")
    if args.agent == "human" and "-" in (args.map, args.opponent):
        raise InputError("a human's moves come from standard input, so no file can")
    problem = options.load_problem(args)
    name = args.agent or default_agent(problem)
    _refuse(args, [] if name == "explorer" else ["explore"], "is for the agent `explorer`")
    _refuse(args, [] if name == "danger" else [f"danger_{n}" for n in _DANGER], "is for `--agent danger`")
    danger = {n: value for n in _DANGER if (value := getattr(args, f"danger_{n}")) is not None}
    agent = make_agent(problem, name, explore=args.explore or "frontier", **danger)
    opponent = make_opponent(problem, args.opponent or "still", args.seed or 0)
    game = Game(problem, args.max_moves)
    keyboard = agent if isinstance(agent, Human) and agent.at_terminal else None
    with ExitStack() as stack:
        if keyboard or args.watch:
            from planner.cli.screen import GameScreen

            delay, help = (0.0, keyboard.help()) if keyboard else (args.delay or _DELAY, "")
            screen = stack.enter_context(GameScreen(delay, help))
            stack.enter_context(keyboard.listening() if keyboard else ExitStack())
            record = play(game, agent, opponent, lambda: screen.show_game(game, truth=args.watch))
        else:
            record = play(game, agent, opponent)
    output.stop_the_clock()
    if args.record:
        write_file(args.record, record.to_text())
    return problem.domain, record.summary(), game.now.note if record.status == "lost" else ""


def _against_engine(args: Namespace) -> tuple[Domain, dict[str, Any], str]:
    on_map = ["level", "start", "goal", "opponent", "seed", "record", *(f"danger_{name}" for name in _DANGER)]
    _refuse(args, on_map, "needs a map, and with --port only the engine has it")
    if args.parameters or args.agent not in (None, "explorer"):
        raise InputError("only the explorer plays against an engine, with the rules' own parameters")
    if args.domain is None:
        raise InputError("the engine does not say which game it plays", hint="add `--domain NAME`")
    domain = load_domain(args.domain)
    Alphabet(domain)  # Says at once if these rules make no socket game.
    explorer = Explorer(PriorKnowledge(unchecked(domain), {}), spiral=args.explore == "spiral")
    settings = (
        (args.host or serve.HOST, args.port),
        args.timeout or serve.TIMEOUT,
        args.max_moves or domain.game.limit,
    )
    if args.watch:
        from planner.cli.screen import GameScreen

        with GameScreen(args.delay or _DELAY) as screen:
            ending = play_remotely(explorer, *settings, lambda: screen.show_belief(explorer.belief))
    else:
        ending = play_remotely(explorer, *settings)
    fields = {"status": ending.status, "moves": ending.moves, "turns": len(ending.moves), "cost": ending.cost}
    return domain, fields | {"replans": len(explorer.replanned)}, ending.remark


def _refuse(args: Namespace, names: list[str], why: str) -> None:
    for name in names:
        if getattr(args, name) is not None:
            raise InputError(f"--{name.replace('_', '-')} {why}")
