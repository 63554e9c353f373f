"""Answers the page's requests. Each job yields its replies, which are ready to be sent as JSON."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from planner.language.diagnostics import InputError, counted
from planner.model.problem import Problem
from planner.model.state import State
from planner.render.exploration import SearchTree
from planner.render.page.replay import replay_data
from planner.render.page.search import MOST_STEPS, search_data
from planner.render.story import cost_text, plan_story, with_verdict
from planner.search import Result, solve
from planner.search.recording import record_search
from planner.search.result import INFORMED
from planner.studio import editing
from planner.studio.options import Option
from planner.studio.playing import Position, extended
from planner.studio.world import Draft, World
from planner.system.limits import current

Request: TypeAlias = Mapping[str, Any]
Replies: TypeAlias = Iterator[dict[str, Any]]

_PYTHON_FILE = re.compile(r"\.py(:|$)", re.IGNORECASE)


def draw(world: World, request: Request) -> Replies:
    """The board of a draft and the tools to edit it, after any edit that was made on the board."""
    draft = Draft.from_json(request["draft"])
    shown = request.get("shown") and Draft.from_json(request["shown"])
    if request.get("edit"):
        try:
            draft = editing.edited(world, draft, shown or draft, request["edit"])
        except InputError as error:
            yield {"declined": mistake(world, error)}
            return
        yield {"draft": draft._asdict()}
    levels = None
    try:
        levels = len(world.levels(draft))
        story = plan_story(world.problem(draft), None)
        reply: dict[str, Any] = {"story": replay_data(story), "tools": editing.tools(world, draft)}
        reply |= {"title": story.title, "caption": story.caption}
    except InputError as error:
        reply = {
            "error": mistake(world, error),
            "pending": editing.pending(world, draft, shown) if shown else [],
        }
    yield reply | {"levels": levels}


def answer(world: World, request: Request) -> Replies:
    problem = world.problem(Draft.from_json(request["draft"]))
    result = _solved(problem)
    story = with_verdict(plan_story(problem, result.moves), result)
    if result.moves is not None:
        verdict = "Optimal" if result.optimal else "Not proved optimal"
        headline = (
            f"{verdict}: {counted(story.steps, story.noun)}, cost {cost_text(problem, story.frames[-1].cost)}"
        )
    else:
        headline = "No plan exists" if result.status == "unsolvable" else "No answer"
    detail = f"{counted(result.expanded, 'state')} expanded in {math.ceil(1000 * result.seconds):,} ms"
    if result.limit:
        detail = (
            f"Stopped at the {result.limit} limit. Any plan costs at least {result.lower_bound:,}. {detail}"
        )
    if result.note:
        detail = f"{detail}. {result.note.splitlines()[0]}"
    plan = problem.plan_text(result.moves or ())
    yield {"mood": _mood(result), "headline": headline, "detail": detail, "plan": plan}
    if result.moves is not None:
        yield {"story": replay_data(story)}


def play(world: World, request: Request) -> Replies:
    """The board after the player's moves, and after the one that a gesture means."""
    problem = world.problem(Draft.from_json(request["draft"]))
    moves, reply = list(request["moves"]), dict[str, Any]()
    position = Position(problem, _reached(problem, moves)[0], request["selected"])
    options, position.selected = position.choose(request.get("gesture") or {})
    if chosen := next((option for option in options if option.applies), None):
        moves, position = extended(problem, moves, chosen), position.after(chosen)
    elif options:
        reply["refusal"] = position.refusal(options)
    if chosen or not request.get("gesture"):
        story = replay_data(plan_story(problem, moves, by_move=True))
        reply["story"] = story if problem.interpreter.is_goal(position.state) else story | {"ending": None}
    yield reply | position.offer() | {"moves": moves, "selected": position.selected}


def advise(world: World, request: Request) -> Replies:
    """How the player's moves compare with the best, and the best move from here."""
    problem = world.problem(Draft.from_json(request["draft"]))
    state, spent = _reached(problem, request["moves"])
    rest = _solved(problem, state)
    if rest.status == "unsolvable":
        advice = "Undo to get out." if request["moves"] else "Not even from the start."
        yield {
            "mood": "bad",
            "headline": "Dead end",
            "detail": f"The goal cannot be reached from here. {advice}",
        }
        return
    if not rest.optimal or rest.moves is None:
        detail = (
            f"The search stopped at the {rest.limit} limit. The rest costs at least {rest.lower_bound:,}."
        )
        yield {"mood": "", "headline": "Too hard to judge", "detail": detail}
        return
    left = problem.interpreter.replay(rest.moves, state).cost
    least = request["least"] if request["moves"] else left
    if least is None:
        best = _solved(problem)
        least = (
            problem.interpreter.replay(best.moves).cost if best.optimal and best.moves is not None else None
        )
    reply = _standing(problem, spent, left, least, len(rest.moves))
    if rest.moves:
        hint = Option(problem, state, rest.moves[0])
        reply["hint"] = {"label": hint.label, "cells": hint.geometry.subject, "travel": hint.travel}
    yield reply | {"least": least}


def _standing(problem: Problem, spent: int, left: int, least: int | None, moves: int) -> dict[str, Any]:
    detail = f"The best way on takes {counted(moves, 'move')} and costs {cost_text(problem, left)}." * bool(
        moves
    )
    if least is None:
        return {"mood": "", "headline": "The goal can be reached" if moves else "Solved", "detail": detail}
    excess = spent + left - least
    if excess:
        headline = f"{'' if moves else 'Solved, '}{cost_text(problem, excess)} more than optimal"
    else:
        headline = "On an optimal path" if moves else "Solved optimally"
    detail = f"{detail} The optimum is {cost_text(problem, least)}.".strip()
    return {"mood": "warm" if excess else "good", "headline": headline, "detail": detail}


def watch(world: World, request: Request) -> Replies:
    problem, search = world.problem(Draft.from_json(request["draft"])), request["search"]
    heuristic = request["heuristic"].strip() if search in INFORMED else "auto"
    if heuristic != world.heuristic and _PYTHON_FILE.search(heuristic):
        hint = "give it when you start the studio, with `--heuristic FILE.py:FUNCTION`"
        raise InputError("the page cannot run a Python file", hint=hint)
    try:
        weight = float(request["weight"]) if search == "wastar" else None
    except ValueError:
        raise InputError("the weight must be a number") from None
    with current().uninterrupted():
        recording = record_search(
            problem, search=search, heuristic=heuristic, weight=weight, max_expanded=MOST_STEPS
        )
    result = recording.result
    story = with_verdict(plan_story(problem, result.moves), result)
    detail = "The search is shown only this far." if result.limit else story.caption
    detail += f"; {result.note.splitlines()[0]}" if result.note else ""
    reply = {
        "mood": _mood(result),
        "headline": f"{counted(result.expanded, 'state')} expanded",
        "detail": detail,
    }
    yield reply | {"story": search_data(story, SearchTree(problem, recording), search, weight or 1)}


def _mood(result: Result) -> str:
    return "good" if result.optimal else "bad" if result.status == "unsolvable" else "warm"


def mistake(world: World, error: InputError) -> dict[str, Any]:
    """An error, with the field of the draft that it lies in."""
    span = error.diagnostic.span
    field = {world.rules_name: "rules", world.map_name: "map"}.get(error.file) if span else None
    place = {"line": span.line, "column": span.column, "length": span.length} if span and field else {}
    return {"message": error.message, "hint": error.diagnostic.hint, "field": field} | place


def _solved(problem: Problem, start: State | None = None) -> Result:
    with current().uninterrupted():  # The search keeps the limits itself.
        return solve(problem, start=start)


def _reached(problem: Problem, moves: Sequence[str]) -> tuple[State, int]:
    known = all(label in problem.moves for label in moves)
    state, cost, _, _ = problem.interpreter.replay(moves if known else ())
    if state is None or not known:
        raise InputError("these moves do not apply to this map")
    return state, cost


JOBS: dict[str, Callable[[World, Request], Replies]] = {
    job.__name__: job for job in (draw, answer, play, advise, watch)
}
