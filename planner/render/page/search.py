"""The page that steps through a search."""

import math
from typing import Any

from planner.language.diagnostics import counted, printable
from planner.language.tree import NONE
from planner.model.state import State
from planner.render.compose import for_page
from planner.render.exploration import RecordedSearch
from planner.render.page.document import board_data, standalone
from planner.render.scene import Polygon, Shape, TextLabel, box
from planner.render.story import Story
from planner.render.style import colours
from planner.search.recording import SearchNode

MOST_STEPS = 20_000  # A page with more would be slow to load and to play.
_MOST_STATES_DRAWN = 1500  # In a longer search the board shows the start, until the goal is reached.


def search_html(story: Story, tree: RecordedSearch, search: str, weight: float) -> str:
    return standalone(story.title, printable(story.caption), search_data(story, tree, search, weight))


def search_data(story: Story, tree: RecordedSearch, search: str, weight: float) -> dict[str, Any]:
    """What `SearchView` takes. `story` is that of the search's plan."""
    problem, nodes = story.problem, tree.recording.nodes
    varies = _shows_more_than_the_agent(tree, problem.initial)
    shows_states = varies and len(tree.order) <= _MOST_STATES_DRAWN
    drawn = tree.order if shows_states else [node for node in tree.order[-1:] if node == tree.goal]
    states = [problem.initial, *(tree.recording.state(nodes[node]) for node in drawn)]
    frames = [story.frames[0]._replace(state=state) for state in states]
    scene, _ = for_page(Story(problem, frames, "", explored=dict.fromkeys(tree.expanded_cells[:1], 1)))
    # The page draws the search itself, where the still picture's shading would lie.
    groups = [g._replace(shapes=()) if g.part == "explored" else g for g in scene.items]
    scene = scene._replace(items=[group for group in groups if group.part not in ("route", "badge")])
    _, legend = for_page(Story(problem, frames[:1], ""))
    informed = any(node.h is not None for node in nodes[:1])
    labels = list(dict.fromkeys(node.move or "" for node in nodes))
    numbers = {label: n for n, label in enumerate(labels)}
    columns = {
        "cell": [None if cell == NONE else cell for cell in tree.cells],
        "origin": [None if cell == NONE else cell for cell in tree.origins],
        "parent": [node.parent for node in nodes],
        "move": [numbers[node.move or ""] for node in nodes],
        "g": [_figure(node.g) for node in nodes],
        "h": [_figure(node.h or 0) for node in nodes],
        "f": [_figure(_priority(node, search, weight)) for node in nodes],
        "born": tree.born,
        "closed": tree.closed,
    }
    details = {
        "nodes": columns,
        "order": tree.order,
        "goal": tree.goal,
        "labels": [printable(label) for label in labels],
        "informed": informed,
        "hasAgent": problem.domain.has_agent,
        "showsStates": shows_states,
        "caveat": "The board shows the start, not this state." if varies and not shows_states else "",
        "ending": _ending(tree),
    }
    if problem.domain.has_agent or not shows_states:
        legend = _key(search, informed, problem.domain.has_agent) | legend
    return board_data(problem, scene, legend) | {"search": details}


def _shows_more_than_the_agent(tree: RecordedSearch, start: State) -> bool:
    """Whether the first expanded states, or the last, differ from the start in more than the agent's cell."""
    recording = tree.recording
    nodes = [*tree.order[-1:], *tree.order[:_MOST_STATES_DRAWN]]
    states = (recording.state(recording.nodes[node]) for node in nodes)
    return any(state.changes or state.scalars[1:] != start.scalars[1:] for state in states)


def _priority(node: SearchNode, search: str, weight: float) -> float:
    if node.h is None:
        return node.g
    if search == "greedy":
        return node.h
    return node.g + (weight * node.h if search == "wastar" else node.h)


def _figure(value: float) -> float | None:
    """JSON has no infinity."""
    return None if math.isinf(value) else round(value, 3)


def _ending(tree: RecordedSearch) -> str:
    result = tree.recording.result
    if result.status == "solved":
        return f"Goal reached, by {counted(result.length or 0, 'move')} that cost {round(result.cost or 0, 3):,}."
    if result.status == "unsolvable":
        return "No plan exists."
    return f"The recording stops after {counted(len(tree.order), 'expansion')}."


def _key(search: str, informed: bool, has_figures: bool) -> dict[str, list[Shape]]:
    def square(fill: str | None, stroke: str | None) -> list[Shape]:
        return [Polygon(box(-8, -8, 16, 16), fill, stroke, 1.6)]

    key = {
        "expanded, the later the deeper": square("#7fd8cb", None),
        "frontier": square("#ffe08a", "#e08a00"),
        "this step": square(None, colours.ROUTE[-1]),
    }
    if has_figures:
        counts = "moves so far" if search in ("bfs", "ids") else "cost so far"
        name, letter = ("f, over g and h", "f") if informed else (counts, "g")
        key[name] = [TextLabel((0, 0), letter, 15, colours.INK, bold=True)]
    return key
