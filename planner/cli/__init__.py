"""The `planner` command. Each command is a module with an `EXAMPLE`, `configure(parser)` and `run(args) -> int`."""

import atexit
import gc
import sys
import time
from collections.abc import Sequence
from importlib import import_module

from planner import __version__
from planner.cli import output
from planner.cli.output import Exit
from planner.cli.parser import CommandParser, option
from planner.cli.signals import Stopped, exit_code, stopping_cleanly
from planner.language.diagnostics import InputError, did_you_mean, internal_error
from planner.system.limits import LimitReached, Limits, limit_of

COMMANDS = {
    "solve": "find a cheapest plan, or prove that there is none",
    "validate": "replay plans, and say where each fails or how far it is from the best",
    "grade": "mark a class's plans against their maps, for a spreadsheet",
    "export": "write the problem as PDDL",
    "check": "solve natively and with an external planner, and compare",
    "compare": "run several searches side by side, on one map or many",
    "heuristic": "say whether a heuristic is admissible and consistent, and what it saves",
    "analyse": "count a level's best plans and dead ends, and say which rules it needs",
    "generate": "make solvable maps from a seed",
    "play": "play turn by turn, knowing only what the rules let the agent see",
    "serve": "run the game as a server for anyone's agent",
    "show": "draw a map with a plan or a recorded game",
    "studio": "edit a world in the browser, play it, and watch the search",
    "batch": "solve many maps, levels or queries, one JSON line each",
    "domains": "list the bundled domains, or print one's rules",
}
_OVERVIEW = """usage: planner COMMAND [ARGUMENT ...]

A planning language and optimal planner for grid worlds.

commands:
{commands}

example:
  planner generate forest --rows 6 --cols 8 | planner solve -

`planner COMMAND --help` describes a command, and `planner --version` prints the version."""


def command_parser(name: str) -> CommandParser:
    """The parser of one command. Only that command's module is imported."""
    module = import_module(f"planner.cli.{name}")
    summary = COMMANDS[name]
    parser = CommandParser(f"planner {name}", f"{summary[0].upper()}{summary[1:]}.", module.EXAMPLE)
    parser.set_defaults(run=module.run, limit_whole_run=False)
    module.configure(parser)
    option(parser, "--json", "print the result, or the error, as JSON")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Runs a command line and returns its exit code. Every way out ends in a message, never a traceback."""
    if argv is None:
        # Starting up makes many objects and no garbage, so collecting less often saves a tenth of a small run.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    arguments = list(sys.argv[1:] if argv is None else argv)
    with stopping_cleanly():
        try:
            try:
                output.prepare()
                return int(_dispatch(arguments))
            except BrokenPipeError:
                raise
            except (Exception, LimitReached, KeyboardInterrupt) as error:
                return int(_report(error, as_json="--json" in arguments))
        except BrokenPipeError:
            return int(Exit.CLOSED_PIPE)
        except InputError as error:  # The report itself could not be written.
            output.note(str(error))
            return int(Exit.BAD_INPUT)
        except Stopped as stopped:
            return exit_code(stopped)


def _dispatch(arguments: list[str]) -> int:
    began = time.monotonic()
    if not arguments or arguments[0] not in COMMANDS:
        return _without_command(arguments)
    parser, rest = command_parser(arguments[0]), arguments[1:]
    try:
        # Intermixed parsing lets flags stand between paths, but it mishandles `--`.
        args = parser.parse_args(rest) if "--" in rest else parser.parse_intermixed_args(rest)
    except SystemExit:  # After `--help`.
        return Exit.OK
    if not args.limit_whole_run:
        return int(args.run(args))
    seconds = args.time_limit and args.time_limit - (time.monotonic() - began)
    progress = output.progress_line()
    limits = Limits(seconds, args.memory_limit, whole_process=True, threads=args.threads, progress=progress)
    try:
        with limits.enforced():
            return int(args.run(args))
    finally:
        output.clear_progress()


def _without_command(arguments: list[str]) -> int:
    from planner.cli.table import TextTable

    overview = _OVERVIEW.format(commands=TextTable(("", *command) for command in COMMANDS.items()))
    match arguments:
        case []:
            output.note(overview)
            return Exit.BAD_INPUT
        case ["help", name] if name in COMMANDS:
            command_parser(name).print_help()
        case ["-h" | "--help" | "help", *_]:
            output.write(overview)
        case ["--version", *_]:
            output.write(f"planner {__version__}")
        case [word, *_]:
            otherwise = "the command comes first, as in `planner solve MAP`; see `planner --help`"
            raise InputError(f"unknown command `{word}`", hint=did_you_mean(word, COMMANDS, otherwise))
    return Exit.OK


def _report(error: BaseException, as_json: bool) -> int:
    if isinstance(error, LimitReached | MemoryError):
        limit = limit_of(error)
        output.finish(as_json, {"status": "gave-up", "limit": limit}, output.gave_up_text(limit))
        return Exit.GAVE_UP
    code: int = Exit.BAD_INPUT
    match error:
        case KeyboardInterrupt():
            code, shown = exit_code(error), InputError("interrupted")
        case InputError():
            shown = error
        case ImportError():
            shown = InputError(f"something needed is not installed: {error}")
        case OSError():
            shown = InputError(error.strerror or str(error), file=error.filename and str(error.filename))
        case _ if sys.flags.dev_mode:
            raise error
        case _:
            code, shown = Exit.INTERNAL_ERROR, internal_error(error)
    output.note("interrupted" if isinstance(error, KeyboardInterrupt) else str(shown))
    if as_json:
        output.write_json(output.error_fields(shown))
    return code
