"""`planner serve`: the socket game's engine, for anyone's agent."""

from argparse import ArgumentParser, Namespace

from planner.cli import options, output
from planner.cli.game_report import record_file
from planner.cli.parser import option
from planner.cli.values import natural, port, seconds
from planner.play.game import Game
from planner.play.network.server import Server, last_line
from planner.play.record import record_of
from planner.play.session import recording

EXAMPLE = "planner serve map.txt --port 31415"
HOST = "127.0.0.1"
TIMEOUT = 30.0


def configure(parser: ArgumentParser) -> None:
    options.add_map_options(parser)
    option(parser, "--port N", "listen here; 0 takes any free port", port, required=True)
    option(parser, "--host HOST", f"listen on this address (default: {HOST})", default=HOST)
    waiting = f"for ever to connect, then {TIMEOUT:g} for each move"
    option(parser, "--timeout SECONDS", f"how long to wait for the agent (default: {waiting})", seconds)
    add_game_options(parser)
    options.add_force_option(parser)


def add_game_options(parser: ArgumentParser) -> None:
    option(parser, "--max-moves M", "end the game after this many turns (default: the rules' limit)", natural)
    option(parser, "--record FILE", "save the game, for `planner show --game`")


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
