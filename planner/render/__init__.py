"""Pictures of problems, plans and games: in the terminal, as SVG, PNG or GIF, and as a replay page.

A `story` is what happened, and `style` says what its states look like. With the parts in `drawing`, `compose` turns
both into a `scene`, which is all that `svg`, `raster` and `page` read. `terminal` writes text from the looks alone.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from planner.model.problem import Problem
    from planner.model.state import State
    from planner.search.result import Result


def notebook_svg(
    problem: Problem,
    moves: Sequence[str] | None = None,
    start: State | None = None,
    result: Result | None = None,
) -> str:
    """The picture that Jupyter shows for a problem or a plan. Given the `result`, it says what was proved."""
    from planner.render.compose import compose
    from planner.render.story import plan_story, with_verdict
    from planner.render.svg import to_svg

    story = plan_story(problem, moves, start)
    return to_svg(compose(with_verdict(story, result) if result else story))
