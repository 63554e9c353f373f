"""Draws a map with a plan, a search or a recorded game."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from rich.console import Console

from planner.api.maps import ShowProgress, input_files
from planner.api.targets import picture_file, suffix_of
from planner.language.diagnostics import InputError, listed
from planner.maps.text import read_source
from planner.model.problem import Problem, require_problem
from planner.play.record import parse_record
from planner.play.session import GameResult
from planner.render.compose import compose
from planner.render.exploration import RecordedSearch, film
from planner.render.formats import WRITERS
from planner.render.page.search import MOST_STEPS, search_html
from planner.render.raster import to_gif
from planner.render.story import Story, game_story, plan_story, search_story, with_verdict
from planner.render.style.looks import check_style
from planner.render.svg import to_svg
from planner.render.terminal.console import story_text
from planner.search import Result, solve, trace
from planner.search.recording import record_search
from planner.search.result import HeuristicFunction
from planner.search.solver import DEFAULT_WEIGHT
from planner.system.files import PathLike
from planner.system.limits import applying, current, require_positive, stop_interrupting
from planner.validation import read_plan

_MOST_CELLS_AFTER_A_LIMIT = 512 * 512


@dataclass(frozen=True)
class Drawing:
    """What `draw` drew. Its `str()` is the picture as text, and Jupyter shows it as SVG."""

    status: str | None
    caption: str
    out: str | None
    _story: Story = field(repr=False, compare=False)

    def __str__(self) -> str:
        return story_text(self._story, Console(color_system=None, force_terminal=False))

    def to_json(self) -> dict[str, Any]:
        """The fields that `planner show --json` prints."""
        fields = {"status": self.status, "caption": self.caption, "out": self.out}
        return fields if self.out else fields | {"picture": str(self)}

    def _repr_svg_(self) -> str:
        return to_svg(compose(self._story))


def draw(
    problem: Problem,
    path: PathLike | None = None,
    *,
    plan: Any = None,
    notation: str | None = None,
    game: PathLike | GameResult | None = None,
    no_plan: bool = False,
    explored: bool = False,
    search: str = "astar",
    weight: float | None = None,
    heuristic: str | HeuristicFunction = "auto",
    without: Iterable[str] = (),
    force: bool = False,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    max_expanded: int | None = None,
    progress: ShowProgress | None = None,
) -> Drawing:
    """Draws the best plan, or else `plan` or `game`, and writes it to a .svg, .png, .gif or .html file.

    `plan` is a `Result`, or what `validate` takes. `game` is what `play_game` returns, or the path of a record.
    """
    require_problem(problem)
    require_positive(time_limit=time_limit, memory_limit=memory_limit)
    sources = {"--plan": plan is not None, "--game": game is not None, "--no-plan": no_plan}
    searching = {"--explored": explored, "--search": search != "astar", "--weight": weight}
    searching |= {"--heuristic": heuristic != "auto", "--without": bool(without)}
    given, asked = ([flag for flag, used in flags.items() if used] for flags in (sources, searching))
    if given and len(clash := given + asked) > 1:
        raise InputError(f"{listed(clash[:2], 'and')} cannot be used together", hint="leave one of them out")
    inputs = input_files([problem], plan, game, heuristic)
    picture = None if path is None else picture_file(path, WRITERS, "picture", inputs, force)
    check_style(problem.domain)  # Before a long search, not after it.
    suffix = suffix_of(path or "")
    settings: dict[str, Any] = {"search": search, "weight": weight, "heuristic": heuristic}
    settings |= {"without": without, "max_expanded": max_expanded}
    write: Callable[[Story], str | bytes] | None = WRITERS.get(suffix)
    with applying(time_limit, memory_limit) as limits:
        limits.progress = progress or limits.progress
        with limits.enforced():
            if given:
                story = _given_story(problem, plan, notation, game)
            elif explored and suffix in (".html", ".gif"):
                story, write = _animated_search(problem, settings, suffix)
            else:
                result, cells = _searched(problem, settings, explored)
                story = search_story(problem, result, search, cells)
            content = write(story) if write else ""
        if picture:
            stop_interrupting()
            picture.write(content)
    return Drawing(story.status, story.caption, picture.path if picture else None, story)


def _given_story(
    problem: Problem, plan: Any, notation: str | None, game: PathLike | GameResult | None
) -> Story:
    if game is not None:
        return game_story(
            problem, game._record if isinstance(game, GameResult) else parse_record(read_source(game))
        )
    if isinstance(plan, Result):
        return with_verdict(plan_story(problem, plan.moves, plan._start), plan)
    return plan_story(problem, None if plan is None else read_plan(plan, problem, notation))


def _searched(
    problem: Problem, settings: dict[str, Any], explored: bool
) -> tuple[Result, Sequence[int] | None]:
    with current().uninterrupted():  # The search keeps the limits itself.
        result, cells = trace(problem, **settings) if explored else (solve(problem, **settings), None)
        _lift_limits_if_small(problem, result)
    return result, cells


def _lift_limits_if_small(problem: Problem, result: Result) -> None:
    """What a search found before its limit is still drawn, unless the drawing would go far past that limit."""
    if result.limit and problem.rows * problem.columns <= _MOST_CELLS_AFTER_A_LIMIT:
        stop_interrupting()


def _animated_search(
    problem: Problem, settings: dict[str, Any], suffix: str
) -> tuple[Story, Callable[[Story], str | bytes]]:
    """The story of a search, and what writes it step by step."""
    search, most = settings["search"], settings["max_expanded"]
    is_capped = most is None or most > MOST_STEPS
    with current().uninterrupted():
        recording = record_search(problem, **settings | ({"max_expanded": MOST_STEPS} if is_capped else {}))
        goes_on = is_capped and recording.result.limit == "expanded"
        if not goes_on:
            _lift_limits_if_small(problem, recording.result)
        # Only the beginning of a long search is recorded, but its verdict is that of the whole.
        result, cells = _searched(problem, settings, True) if goes_on else (recording.result, None)
    tree = RecordedSearch(problem, recording)
    story = search_story(problem, result, search, tree.expanded_cells if cells is None else cells)
    if suffix == ".html":
        if goes_on:
            verdict = search_story(problem, result, search).caption
            story = story._replace(caption=f"{verdict}; the first {MOST_STEPS:,} steps of {search}")
        return story, lambda story: search_html(story, tree, search, settings["weight"] or DEFAULT_WEIGHT)
    return story, lambda story: to_gif(*film(story, tree if cells is None else cells))
