"""`planner play`: its options, and which of them go together."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from planner.cli import games, options, serve, tournament
from planner.cli.parser import option
from planner.cli.values import natural, port, seconds, whole
from planner.language.diagnostics import InputError, did_you_mean, listed
from planner.loading import load
from planner.loading.inputs import levels_in
from planner.play.agents import AGENTS
from planner.play.opponents import OPPONENTS
from planner.play.session import MOVE_TIMEOUT, ORDERS
from planner.system.user_code import split_reference

EXAMPLE = "planner play map.txt --record game.json"
_NEED_A_MAP = ("level", "start", "goal", "opponent", "seed", "record", "csv")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("maps", metavar="MAP", nargs="*", help="a map file, a folder of them, or -")
    options.add_reading_options(parser)
    default = "explorer if the rules have a view, else patient"
    option(parser, "--agent A", f"{', '.join(AGENTS)}, or FILE.py:CLASS (default: {default})", _agent)
    options.add_search_options(parser)
    option(parser, "--explore ORDER", "for the explorer: frontier (the default) or spiral", choices=ORDERS)
    option(parser, "--opponent O", f"{', '.join(OPPONENTS)}, or a timetable file (default: still)")
    option(parser, "--seed N", "for the random opponent, and for `random` in your agent (default: 0)", whole)
    waits = f"your agent's move (default: {MOVE_TIMEOUT:g}) or an engine's view ({serve.TIMEOUT:g})"
    option(parser, "--timeout SECONDS", f"how long to wait for {waits}", seconds)
    option(parser, "--watch", "animate the true map beside what the agent knows", default=None)
    option(parser, "--delay SECONDS", f"for --watch: the time of a turn (default: {games.DELAY})", seconds)
    serve.add_game_options(parser)
    options.add_csv_option(parser)
    group = parser.add_argument_group("for the agent `danger`")
    option(group, "--danger-radius N", "the opponent is a threat within this distance (default: 3)", whole)
    option(group, "--danger-lookahead N", "and on one of the plan's next N cells (default: 3)", whole)
    option(group, "--danger-cooldown N", "replan again N turns after a threat (default: 4)", natural)
    group = parser.add_argument_group("against an engine, instead of a map")
    option(group, "--port N", "the engine's port; needs --domain", port)
    option(group, "--host HOST", f"the engine's address (default: {serve.HOST})")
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
    is_own = ":" in (args.agent or "")
    if is_own:
        split_reference(args.agent)
    games.refuse(args, ["host"], "goes with --port")
    games.refuse(args, ["timeout"], "goes with --port, or with `--agent FILE.py:CLASS`", unless=is_own)
    why = "is for `--opponent random`, or for `--agent FILE.py:CLASS`"
    games.refuse(args, ["seed"], why, unless=is_own or args.opponent == "random")
    if args.agent == "human" and "-" in (*args.maps, args.opponent):
        raise InputError("a human's moves come from standard input, so no file can")
    if not _is_one_game(args):
        return tournament.run(args)
    return games.play_game(args, lambda: load(args.maps[0], **options.reading_options(args))).print(args.json)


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
