"""Puts a page together from the shared markup, style and scripts."""

import json
from collections.abc import Mapping
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from planner.model.labels import names_cells
from planner.model.problem import Problem
from planner.render.drawing.icons import icon
from planner.render.scene import Scene, Shape
from planner.render.style.markers import Markers
from planner.render.svg import to_icon, to_timed_svg

_SCRIPTS = ("dom.js", "camera.js", "board.js", "controls.js", "replay.js", "search.js")
_SLOTS = ("caption", "picture", "toolbar", "tools", "status", "panels")


def shared_script() -> str:
    return "\n".join(map(asset, _SCRIPTS))


def page(title: str, scripts: str, style: str = "", **slots: str) -> str:
    """Everything but the title is markup."""
    filled = dict.fromkeys(_SLOTS, "") | slots
    return Template(asset("page.html")).substitute(
        filled, title=escape(title), style=asset("page.css") + style, scripts=scripts
    )


def standalone(title: str, caption: str, data: Mapping[str, Any]) -> str:
    """One file that needs nothing else."""
    rest = {name: value for name, value in data.items() if name != "picture"}
    # With no `<` left, no text of the user's can end the script element.
    text = json.dumps(rest, separators=(",", ":")).replace("<", "\\u003c")
    script = shared_script() + asset("standalone.js")
    scripts = f'<script type="application/json" id="story">{text}</script>\n<script>\n{script}</script>'
    return page(title, scripts, caption=escape(caption), picture=data["picture"])


def board_data(problem: Problem, scene: Scene, legend: Mapping[str, list[Shape]]) -> dict[str, Any]:
    """What `Board.load` takes."""
    return {
        "picture": to_timed_svg(scene),
        "grid": scene.grid._asdict(),
        "tracks": [[[round(part, 1) for part in pose] for pose in track] for track in scene.tracks],
        "legend": [(name, to_icon(shapes)) for name, shapes in legend.items()],
        "landmarks": _landmarks(problem),
        "lettered": any(map(names_cells, problem.domain.actions)),
    }


def _landmarks(problem: Problem) -> list[tuple[int, str]]:
    """The cell and the icon of each place, which the page keeps large enough to be found."""
    places = {problem.given(place) for place in problem.domain.places.values()}
    markers = Markers(problem).standing(problem.initial)
    return [(cell, to_icon(icon(look, (0, 0), 9))) for cell, look, _ in markers if cell in places]


def asset(name: str, package: str = __package__) -> str:
    return files(package).joinpath(name).read_text("utf-8")
