"""`planner play`: its options, and which of them go together."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from planner.cli import games, options, serve, tournament
from planner.language.diagnostics import InputError, did_you_mean, listed
from planner.loading.inputs import levels_in
from planner.play.agents import AGENTS
from planner.play.opponents import OPPONENTS
from planner.system.user_code import split_reference

_DANGER = {
    "radius": (options.whole_number, "the opponent is a threat within this distance (default: 3)"),
    "lookahead": (options.whole_number, "and on one of this many next cells of the plan (default: 3)"),
    "cooldown": (options.positive_integer, "replan again this many turns after a threat (default: 4)"),
}
_NEED_A_MAP = ("level", "start", "goal", "opponent", "seed", "record", "csv")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("maps", metavar="MAP", nargs="*", help="a map file, a folder of them, or -")
    options.add_reading_options(parser)
    parser.add_argument(
        "--agent",
        type=_agent,
        metavar="A",
        help=f"{', '.join(AGENTS)}, or FILE.py:CLASS (default: explorer if the rules have a view, else patient)",
    )
    options.add_search_options(parser)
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
        "--seed",
        type=options.whole_number,
        metavar="N",
        help="for the random opponent, and for `random` in your own agent (default: 0)",
    )
    parser.add_argument(
        "--timeout",
        type=serve.seconds,
        metavar="SECONDS",
        help=f"how long to wait for your own agent's move (default: {games.MOVE_TIMEOUT:g}),"
        f" or for an engine's view (default: {serve.TIMEOUT:g})",
    )
    parser.add_argument(
        "--watch", action="store_true", default=None, help="animate the true map beside what the agent knows"
    )
    parser.add_argument(
        "--delay",
        type=serve.seconds,
        metavar="SECONDS",
        help=f"for --watch: the time of a turn (default: {games.DELAY})",
    )
    serve.add_game_options(parser)
    options.add_csv_option(parser)
    group = parser.add_argument_group("against an engine, instead of a map")
    group.add_argument("--port", type=serve.port, metavar="N", help="the engine's port; needs --domain")
    group.add_argument("--host", help=f"the engine's address (default: {serve.HOST})")
    options.add_limit_options(parser, each="game", expanded=False)
    parser.set_defaults(search=None, heuristic=None)


def run(args: Namespace) -> int:
    if bool(args.maps) == (args.port is not None):
        hint = "write `planner play MAP`, or `planner play --domain NAME --port N`"
        raise InputError("give either a map or an engine's port", hint=hint)
    games.refuse(args, ["delay"], "goes with --watch", unless=args.watch)
    if args.port is not None:
        games.refuse(args, _NEED_A_MAP, "needs a map, and with --port only the engine has it")
        return games.against_engine(args)
    is_own = games.is_users(args.agent)
    if is_own:
        split_reference(args.agent)
    games.refuse(args, ["host"], "goes with --port")
    games.refuse(args, ["timeout"], "goes with --port, or with `--agent FILE.py:CLASS`", unless=is_own)
    why = "is for `--opponent random`, or for `--agent FILE.py:CLASS`"
    games.refuse(args, ["seed"], why, unless=is_own or args.opponent == "random")
    if args.agent == "human" and "-" in (*args.maps, args.opponent):
        raise InputError("a human's moves come from standard input, so no file can")
    return games.on_map(args) if _is_one_game(args) else tournament.run(args)


def _is_one_game(args: Namespace) -> bool:
    path, *others = args.maps
    if others or os.path.isdir(path) or args.csv is not None:
        return False
    if args.level or not os.path.isfile(path):  # A pipe can be read only once.
        return True
    with games.limits_of(args).enforced():
        return len(levels_in(path, options.reading_options(args))) == 1


def _agent(text: str) -> str:
    if text in AGENTS or ":" in text:
        return text
    if text.endswith(".py"):
        raise ArgumentTypeError(f"name the class too, as in `{text}:MyAgent`")
    hint = did_you_mean(text, AGENTS, f"give {listed(AGENTS)}, or FILE.py:CLASS")
    raise ArgumentTypeError(f"there is no agent called `{text}`; {hint}")
