"""The picture that Jupyter shows for a problem or a result."""

from collections.abc import Sequence

from planner.model.problem import Problem
from planner.model.state import State
from planner.render.compose import compose
from planner.render.story import plan_story, with_verdict
from planner.render.svg import to_svg
from planner.search.result import Result


def notebook_svg(
    problem: Problem,
    moves: Sequence[str] | None = None,
    start: State | None = None,
    result: Result | None = None,
) -> str:
    """Given the `result`, it says what was proved."""
    story = plan_story(problem, moves, start)
    return to_svg(compose(with_verdict(story, result) if result else story))
