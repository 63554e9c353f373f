"""`planner show`: draw a map with a plan or a recorded game."""

from argparse import ArgumentParser, Namespace

from rich.console import Console

from planner.api.pictures import draw
from planner.api.targets import picture_file
from planner.cli import options, output, targets
from planner.cli.parser import option
from planner.language.diagnostics import InputError
from planner.render.formats import WRITERS
from planner.render.terminal.console import story_text
from planner.system.limits import stop_interrupting

EXAMPLE = "planner show map.txt --explored --out search.html"


def configure(parser: ArgumentParser) -> None:
    options.add_map_options(parser)
    option(parser, "--plan PLAN", "draw this plan instead of solving: its moves, a file, or -")
    options.add_plan_notation_option(parser)
    option(parser, "--game FILE", "draw a game recorded by `planner play --record`")
    option(parser, "--no-plan", "draw only the map")
    option(parser, "--explored", "show where the search looked; a page or a GIF shows it step by step")
    option(parser, "--out FILE", "write a .svg, .png, .gif or .html file (default: the terminal)")
    options.add_force_option(parser)
    options.add_search_options(parser)
    options.add_limit_options(parser)


def run(args: Namespace) -> int:
    if args.map == "-" and "-" in (args.plan, args.game):
        raise InputError("standard input can be read only once", hint="put the map in a file")
    if args.out is not None:  # `draw` would refuse it only once the map has been read.
        picture_file(args.out, WRITERS, "picture", targets.inputs(args), args.force)
    settings = {name: getattr(args, name) for name in ("plan", "game", "no_plan", "explored", "force")}
    settings |= options.search_options(args)
    drawing = draw(options.load_problem(args), args.out, notation=args.plan_notation, **settings)
    if args.out or args.json:
        output.finish(args.json, drawing.to_json(), f"{args.out}: {drawing.caption}")
    else:
        text = story_text(drawing._story, Console())
        stop_interrupting()
        output.write_verbatim(text)
    return output.EXIT_FOR_STATUS[drawing.status] if drawing.status else output.Exit.OK
