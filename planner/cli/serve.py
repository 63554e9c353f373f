"""`planner serve`: the socket game's engine, for anyone's agent."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from planner.cli import options, output
from planner.cli.game_report import record_file, recording
from planner.play.game import Game
from planner.play.network.server import Server, last_line
from planner.play.record import record_of

HOST = "127.0.0.1"
TIMEOUT = 30.0
_LONGEST_TIMEOUT = 1e6


def configure(parser: ArgumentParser) -> None:
    options.add_map_options(parser)
    parser.add_argument(
        "--port", type=port, required=True, metavar="N", help="listen here; 0 takes any free port"
    )
    parser.add_argument("--host", default=HOST, help=f"listen on this address (default: {HOST})")
    parser.add_argument(
        "--timeout",
        type=seconds,
        metavar="SECONDS",
        help=f"how long to wait for the agent (default: for ever to connect, then {TIMEOUT:g} for each move)",
    )
    add_game_options(parser)
    options.add_force_option(parser)


def add_game_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--max-moves",
        type=options.positive_integer,
        metavar="M",
        help="end the game after this many turns (default: the rules' limit)",
    )
    parser.add_argument("--record", metavar="FILE", help="save the game, for `planner show --game`")
    options.add_json_option(parser)


def run(args: Namespace) -> int:
    file = record_file(args)
    game = Game(options.load_problem(args), args.max_moves)
    with recording(file, game):
        server = Server(game, args.host, args.port)
        output.note(f"listening on {args.host}, port {server.port}")
        if trouble := server.run(args.timeout or TIMEOUT, args.timeout):
            output.note(trouble)
    record = record_of(game)
    fields = {"status": record.status, "moves": record.moves, "turns": game.turn}
    output.finish(args.json, fields, last_line(game))
    return output.EXIT_FOR_STATUS[record.status]


def port(text: str) -> int:
    if not (text.isdecimal() and len(text) < 6 and int(text) < 1 << 16):
        raise ArgumentTypeError(f"expected a port from 0 to 65535, not `{text}`")
    return int(text)


def seconds(text: str) -> float:
    return min(options.positive_number(text), _LONGEST_TIMEOUT)
