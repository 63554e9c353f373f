"""Writes the replay page: one HTML file that needs nothing else."""

import json
from html import escape
from importlib.resources import files
from string import Template

from planner.language.tree import Variable
from planner.model.problem import Problem
from planner.render.compose import for_page
from planner.render.events import changes_between, events_of
from planner.render.story import Story, cost_text
from planner.render.style.looks import printable
from planner.render.svg import to_timed_svg

_MOST_ITEMS_LISTED = 8  # Of an indexed variable. With more, a row appears only once its value changes.


def to_html(story: Story) -> str:
    scene, _ = for_page(story)
    data = {
        "noun": "turn" if story.is_game else "move",
        "moves": [printable(frame.move or "") for frame in story.frames],
        "costs": [cost_text(story.problem, frame.cost) for frame in story.frames],
        "notes": [printable(frame.note) for frame in story.frames],
        "variables": _variables(story),
        "events": [[event.last, event.when, event.text, event.failed] for event in events_of(story)],
        "tracks": [[[round(part, 1) for part in pose] for pose in track] for track in scene.tracks],
    }
    assets = files(__package__)
    return Template(assets.joinpath("page.html").read_text("utf-8")).substitute(
        title=escape(story.title),
        caption=escape(printable(story.caption)),
        picture=to_timed_svg(scene),
        # With no `<` left, no text of the user's can end the script element.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        style=assets.joinpath("page.css").read_text("utf-8"),
        script=assets.joinpath("page.js").read_text("utf-8"),
    )


def _variables(story: Story) -> list[tuple[str, list[tuple[int, str]]]]:
    """Each variable's name, and its value at each step at which that changes."""
    problem, first = story.problem, story.frames[0]
    rows: dict[str, list[tuple[int, str]]] = {}
    for variable in problem.domain.tables:
        keys = problem.extent(variable.index) if variable.index else range(1)
        if variable in problem.domain.scalars or (variable.changes and len(keys) <= _MOST_ITEMS_LISTED):
            for key in keys:
                value = problem.value(first.state, variable, key)
                rows[_name(problem, variable, key)] = [(0, problem.show(value, variable.type))]
    opponent = problem.domain.game.opponent
    for step, (before, after) in enumerate(zip([first, *story.frames], story.frames, strict=False)):
        for variable, key, _, new in changes_between(problem, before.state, after.state):
            rows.setdefault(_name(problem, variable, key), []).append(
                (step, problem.show(new, variable.type))
            )
        if opponent and after.opponent is not None and (not step or after.opponent != before.opponent):
            rows.setdefault(opponent.name, []).append((step, problem.show(after.opponent, opponent.type)))
    return list(rows.items())


def _name(problem: Problem, variable: Variable, key: int) -> str:
    """As the rules would write it."""
    index = variable.index
    if index is None:
        return variable.name
    shown = problem.show(key, index)
    return f"{shown}.{variable.name}" if index.kind in ("cell", "thing") else f"{variable.name}[{shown}]"
