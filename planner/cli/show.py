"""`planner show`: draw a map with a plan or a recorded game."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence

from planner.cli import options, output
from planner.cli.parser import option
from planner.cli.targets import picture_file, suffix_of
from planner.language.diagnostics import InputError, listed
from planner.model.problem import Problem
from planner.render.exploration import RecordedSearch, film
from planner.render.formats import WRITERS
from planner.render.page.search import MOST_STEPS, search_html
from planner.render.raster import to_gif
from planner.render.story import Story, game_story, plan_story, search_story
from planner.render.style.looks import check_style
from planner.search import Result, solve, trace
from planner.search.recording import record_search
from planner.search.solver import DEFAULT_WEIGHT
from planner.system.limits import current, stop_interrupting

EXAMPLE = "planner show map.txt --explored --out search.html"
_MOST_CELLS_AFTER_A_LIMIT = 512 * 512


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
    _check_usage(args)
    picture = None if args.out is None else picture_file(args, args.out, WRITERS, "picture")
    problem = options.load_problem(args)
    check_style(problem.domain)  # Before a long search, not after it.
    suffix = args.out and suffix_of(args.out)
    write: Callable[[Story], str | bytes] | None
    if args.explored and suffix in (".html", ".gif"):
        story, write = _animated_search(problem, args, suffix)
    else:
        story, write = _story(problem, args), WRITERS.get(suffix)
    fields = {"status": story.status, "caption": story.caption, "out": args.out}
    if picture is None or write is None:
        from rich.console import Console

        from planner.render.terminal.console import story_text

        text = story_text(story, Console(color_system=None, force_terminal=False) if args.json else Console())
        stop_interrupting()
        if args.json:
            output.write_json(fields | {"picture": text})
        else:
            output.write_verbatim(text)
    else:
        content = write(story)
        stop_interrupting()
        picture.write(content)
        output.finish(args.json, fields, f"{args.out}: {story.caption}")
    return output.EXIT_FOR_STATUS[story.status] if story.status else output.Exit.OK


def _check_usage(args: Namespace) -> None:
    sources = {"--plan": args.plan is not None, "--game": args.game is not None, "--no-plan": args.no_plan}
    searching = {"--explored": args.explored, "--search": args.search != "astar", "--weight": args.weight}
    searching |= {"--heuristic": args.heuristic != "auto", "--without": args.without}
    given, search = ([flag for flag, used in flags.items() if used] for flags in (sources, searching))
    if given and len(clash := given + search) > 1:
        raise InputError(f"{listed(clash[:2], 'and')} cannot be used together", hint="leave one of them out")
    if args.map == "-" and "-" in (args.plan, args.game):
        raise InputError("standard input can be read only once", hint="put the map in a file")


def _story(problem: Problem, args: Namespace) -> Story:
    if args.game is not None:
        from planner.maps.text import read_source
        from planner.play.record import parse_record

        return game_story(problem, parse_record(read_source(args.game)))
    if args.plan is not None:
        from planner.validation import read_plan

        return plan_story(problem, read_plan(args.plan, problem, args.plan_notation))
    if args.no_plan:
        return plan_story(problem, None)
    result, cells = _searched(problem, args)
    return search_story(problem, result, args.search, cells)


def _searched(problem: Problem, args: Namespace) -> tuple[Result, Sequence[int] | None]:
    settings = options.search_options(args)
    with current().uninterrupted():  # The search keeps the limits itself.
        result, cells = trace(problem, **settings) if args.explored else (solve(problem, **settings), None)
        _lift_limits_if_small(problem, result)
    return result, cells


def _lift_limits_if_small(problem: Problem, result: Result) -> None:
    """What a search found before its limit is still drawn, unless the drawing would go far past that limit."""
    if result.limit and problem.rows * problem.columns <= _MOST_CELLS_AFTER_A_LIMIT:
        stop_interrupting()


def _animated_search(
    problem: Problem, args: Namespace, suffix: str
) -> tuple[Story, Callable[[Story], str | bytes]]:
    """The story of a search, and what writes it step by step."""
    settings = options.search_options(args)
    is_capped = args.max_expanded is None or args.max_expanded > MOST_STEPS
    with current().uninterrupted():
        recording = record_search(problem, **settings | ({"max_expanded": MOST_STEPS} if is_capped else {}))
        goes_on = is_capped and recording.result.limit == "expanded"
        if not goes_on:
            _lift_limits_if_small(problem, recording.result)
        # Only the beginning of a long search is recorded, but its verdict is that of the whole.
        result, cells = _searched(problem, args) if goes_on else (recording.result, None)
    tree = RecordedSearch(problem, recording)
    story = search_story(problem, result, args.search, tree.expanded_cells if cells is None else cells)
    if suffix == ".html":
        if goes_on:
            verdict = search_story(problem, result, args.search).caption
            story = story._replace(caption=f"{verdict}; the first {MOST_STEPS:,} steps of {args.search}")
        return story, lambda story: search_html(story, tree, args.search, args.weight or DEFAULT_WEIGHT)
    return story, lambda story: to_gif(*film(story, tree if cells is None else cells))
