"""The replay page: what it says at each step of a plan or a game."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, TypeAlias

from planner.analysis.move_geometry import geometry_of, travel, tried_point
from planner.language.diagnostics import printable
from planner.language.tree import NONE, Variable
from planner.model.changes import changes_between
from planner.model.problem import Problem
from planner.render import phrases
from planner.render.compose import for_page
from planner.render.events import events_of
from planner.render.page.document import board_data, standalone
from planner.render.story import Story, cost_text
from planner.validation.goal import unmet_goal

# For each variable's name, its values, each with the step at which it begins.
Histories: TypeAlias = dict[str, list[tuple[int, str]]]

_MOST_ITEMS_LISTED = 8  # Of an indexed variable. With more, only those that change are listed.
_MOST_MARKED = 2000


def to_html(story: Story) -> str:
    return standalone(story.title, printable(story.caption), replay_data(story))


def replay_data(story: Story) -> dict[str, Any]:
    """What `Replay` takes."""
    scalars, entries = _variables(story)
    return board_data(story.problem, *for_page(story)) | {
        "noun": story.noun.capitalize(),
        "summaries": list(_summaries(story)),
        "notes": {step: printable(frame.note) for step, frame in enumerate(story.frames) if frame.note},
        "tried": dict(_tried(story)),
        "focus": list(_focus(story)),
        "ending": _ending(story),
        "events": [[event.last, event.when, event.text, event.failed] for event in events_of(story)],
        "scalars": list(scalars.items()),
        "entries": list(entries.items()),
    }


def _summaries(story: Story) -> Iterator[str]:
    yield "At the start, cost 0"
    replanned = set(story.replanned)
    for turn, frame in enumerate(story.frames[1:]):
        labels = printable(frame.move or "").split()
        move = " ".join(labels[-1:] if frame.note else labels)
        if len(labels) > _MOST_ITEMS_LISTED and not frame.note:
            move = f"{len(labels)} moves at once"
        said = f"{move} is refused" if frame.note else f"Played {move}"
        if turn in replanned:
            said = f"Replanned. {said}"
        yield f"{said}, cost {cost_text(story.problem, frame.cost)}"


def _tried(story: Story) -> Iterator[tuple[int, tuple[float, float] | None]]:
    problem = story.problem
    for step, (before, after) in enumerate(pairwise(story.frames), 1):
        if after.note and (move := problem.game_moves.get((after.move or "").rpartition(" ")[2])):
            yield step, tried_point(problem, geometry_of(problem, before.state, move))


def _focus(story: Story) -> Iterator[int | None]:
    """The cell that the camera follows: that of whatever the last move moved."""
    problem, cell = story.problem, story.frames[0].state.here
    yield None if cell == NONE else cell
    for before, after in pairwise(story.frames):
        label = (after.move or "").partition(" ")[0]  # A time step's first move.
        if after.state.here != before.state.here:
            cell = after.state.here
        elif move := problem.game_moves.get(label):
            geometry = geometry_of(problem, before.state, move)
            cell = (travel(problem, geometry, before.state, after.state) or geometry.subject or (cell,))[-1]
        yield None if cell == NONE else cell


def _ending(story: Story) -> dict[str, Any] | None:
    """What the last step says of the goal. There is nothing to say without a plan or a game."""
    if story.status is None or (not story.steps and story.status in ("unsolvable", "gave-up")):
        return None
    unmet = [] if story.status == "won" else unmet_goal(story.problem, story.frames[-1].state)
    if story.status == "lost":
        text = f"The game is forfeited:\n{printable(story.forfeit)}" if story.forfeit else "The game is lost."
        return {"reached": False, "text": text, "cells": []}
    if not unmet and story.status == "invalid":
        return {"reached": False, "text": "The goal was reached before this move.", "cells": []}
    if not unmet:
        return {"reached": True, "text": "Goal reached.", "cells": []}
    text = "\n".join(["Goal not reached:", *(printable(part.text) for part in unmet)])
    return {"reached": False, "text": text, "cells": [c for part in unmet for c in part.cells][:_MOST_MARKED]}


def _variables(story: Story) -> tuple[Histories, Histories]:
    """The variables with no index, and the entries of those with one."""
    problem, first = story.problem, story.frames[0]
    scalars: Histories = {}
    entries: Histories = {}

    def history(variable: Variable, key: int) -> list[tuple[int, str]]:
        start = problem.show(problem.value(first.state, variable, key), variable.type)
        return (entries if variable.index else scalars).setdefault(
            _name(problem, variable, key), [(0, start)]
        )

    for variable in problem.domain.tables:
        if variable.hidden or (variable is problem.domain.here and not problem.domain.has_agent):
            continue
        keys = problem.keys(variable)
        if variable.index is None or (variable.changes and len(keys) <= _MOST_ITEMS_LISTED):
            for key in keys:
                history(variable, key)
    opponent = problem.domain.game.opponent
    for step, (before, after) in enumerate(zip([first, *story.frames], story.frames, strict=False)):
        for variable, key, _, new in changes_between(problem, before.state, after.state):
            if not variable.hidden:
                history(variable, key).append((step, problem.show(new, variable.type)))
        if opponent and after.opponent is not None and (not step or after.opponent != before.opponent):
            scalars.setdefault(opponent.name, []).append((step, problem.show(after.opponent, opponent.type)))
    return scalars, entries


def _name(problem: Problem, variable: Variable, key: int) -> str:
    """As the rules would write it."""
    index = variable.index
    if index is None:
        return variable.name
    shown = phrases.shown(problem, key, index)
    return f"{shown}.{variable.name}" if index.kind in ("cell", "thing") else f"{variable.name}[{shown}]"
