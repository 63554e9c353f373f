"""Answers the page's requests. Each job yields its replies, which are ready to be sent as JSON."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

from planner.design.analyst import Analyst
from planner.language.diagnostics import InputError, counted
from planner.model.problem import Problem
from planner.model.state import State
from planner.render.exploration import RecordedSearch
from planner.render.page.replay import replay_data
from planner.render.page.search import MOST_STEPS, search_data
from planner.render.story import cost_text, plan_story, with_verdict
from planner.search import Result, solve
from planner.search.recording import record_search
from planner.search.result import INFORMED
from planner.studio import editing, merging, palette
from planner.studio.options import Option
from planner.studio.playing import Position, extended
from planner.studio.turns import whose_turn, with_parked_turns
from planner.studio.world import World, WorldDraft
from planner.system.limits import current

Request: TypeAlias = Mapping[str, Any]
Reply: TypeAlias = dict[str, Any]

_MOST_STATES = 1_000_000  # An analysis runs unasked after each edit, so it must not fill the memory.
_PYTHON_FILE = re.compile(r"\.py(:|$)", re.IGNORECASE)
_GOAL = re.compile(r"^goal\b(.*(?:\n[ \t]+\S.*)*)", re.MULTILINE)


def edit(world: World, request: Request) -> Iterator[Reply]:
    """The draft after something was done on the board. `board` is the level and the size that it was done on."""
    draft = WorldDraft.from_json(request["draft"])
    map = world.map(draft)
    if request["board"] != [draft.level, map.rows, map.columns]:
        raise InputError("the board was out of date", hint="try again")
    yield {"draft": editing.edited(world, draft, request["edit"])._asdict()}


def merge(_: World, request: Request) -> Iterator[Reply]:
    yield {"stretches": merging.merge(*(request[side].split("\n") for side in ("base", "mine", "theirs")))}


def draw(world: World, request: Request) -> Iterator[Reply]:
    """A draft's first mistake, its board and its tools, as far as it has each."""
    draft, reply = WorldDraft.from_json(request["draft"]), Reply()
    try:
        world.problem(draft)
    except InputError as error:
        reply["error"] = mistake(world, error)
    with suppress(InputError):
        reply["levels"] = len(world.levels(draft))
        problem = world.sketch(draft)
        story = plan_story(problem, None)
        reply |= {"story": replay_data(story), "tools": palette.tools(world, draft, problem)}
        goal = " and ".join(part.strip() for part in _GOAL.findall(problem.domain.source.text))
        reply |= {
            "title": story.title,
            "caption": story.caption,
            "goal": goal,
            "summary": problem.domain.summary,
        }
    yield reply


def answer(world: World, request: Request) -> Iterator[Reply]:
    problem = world.problem(WorldDraft.from_json(request["draft"]))
    result = _solved(problem)
    story = with_verdict(plan_story(problem, result.moves), result)
    if result.moves is not None:
        proof = "Optimal" if result.optimal else "Not proved optimal"
        cost = cost_text(problem, story.frames[-1].cost)
        headline = f"{proof}: {counted(story.steps, story.noun)}, cost {cost}"
    else:
        headline = "No plan exists" if result.status == "unsolvable" else "No answer"
    detail = f"{counted(result.expanded, 'state')} expanded in {math.ceil(1000 * result.seconds):,} ms"
    if result.limit:
        bound = f"Any plan costs at least {result.lower_bound:,}."
        detail = f"Stopped at the {result.limit} limit. {bound} {detail}"
    if result.note:
        detail = f"{detail}. {result.note.splitlines()[0]}"
    yield _verdict(_mood(result), headline, detail) | {"plan": problem.plan_text(result.moves or ())}
    if result.moves is not None:
        yield {"story": replay_data(story)}


def play(world: World, request: Request) -> Iterator[Reply]:
    """The board after the player's moves, and after the one that a gesture means."""
    problem = world.problem(WorldDraft.from_json(request["draft"]))
    moves, reply = list(request["moves"]), Reply()
    position = Position(problem, _reached(problem, moves)[0], request["selected"])
    options, position.selected = position.choose(request.get("gesture") or {})
    if chosen := next((option for option in options if option.applies), None):
        moves, position = extended(problem, moves, chosen), position.after(chosen)
        if problem.domain.simultaneous:
            position = Position(problem, _reached(problem, moves)[0], None)
    elif options:
        reply["refusal"] = position.refusal(options)
    elif position.is_won and request.get("gesture"):
        reply["refusal"] = {"text": "The game is over. Undo a move, or restart."}
    if chosen or not request.get("gesture"):
        complete = with_parked_turns(problem, moves)
        story = replay_data(plan_story(problem, complete, by_move=True))
        if (movers := problem.domain.simultaneous) and position.options:
            reply["turn"] = whose_turn(problem, movers, position.state, len(complete))
        reply["story"] = story if position.is_won else story | {"ending": None}
    yield reply | position.offer() | {"moves": moves, "selected": position.selected}


def advise(world: World, request: Request) -> Iterator[Reply]:
    """How the player's moves compare with the best, and the best move from here. `least` is the optimum."""
    problem = world.problem(WorldDraft.from_json(request["draft"]))
    state, spent = _reached(problem, request["moves"])
    rest = _solved(problem, state)
    if rest.status == "unsolvable":
        advice = "Undo to get out." if request["moves"] else "Not even from the start."
        detail = f"The goal cannot be reached from here. {advice}"
        yield _verdict("bad", "Dead end", detail) | {"hint": {"text": f"No move helps. {advice}"}}
        return
    if not rest.optimal or rest.moves is None:
        detail = (
            f"The search stopped at the {rest.limit} limit. The rest costs at least {rest.lower_bound:,}."
        )
        yield _verdict("", "Too hard to judge", detail) | {"hint": {"text": "The best move is not known."}}
        return
    left = problem.interpreter.replay(rest.moves, state).cost
    least = request["least"] if request["moves"] else left
    if least is None and (best := _solved(problem)).optimal and best.moves is not None:
        least = problem.interpreter.replay(best.moves).cost
    hint: Reply = {"text": "No move is needed."}
    if rest.moves:
        move = Option(problem, state, rest.moves[0])
        hint = {"text": f"Hint: {move.label}", "label": move.label}
        hint |= {"cells": move.geometry.subject, "arrow": move.arrow}
    yield _standing(problem, spent, left, least, len(rest.moves)) | {"least": least, "hint": hint}


def watch(world: World, request: Request) -> Iterator[Reply]:
    problem, search = world.problem(WorldDraft.from_json(request["draft"])), request["search"]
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
    if result.note:
        detail += f"; {result.note.splitlines()[0]}"
    verdict = _verdict(_mood(result), f"{counted(result.expanded, 'state')} expanded", detail)
    yield verdict | {"story": search_data(story, RecordedSearch(problem, recording), search, weight or 1)}


def analyse(world: World, request: Request) -> Iterator[Reply]:
    """What `planner analyse` knows after each stage. The mutants are solved only if the request has `mutants`."""
    problem = world.problem(WorldDraft.from_json(request["draft"]))
    for analysis in Analyst(problem, 0, bool(request.get("mutants")), _MOST_STATES).stages():
        groups = {
            heading: [f"Line {mutant.line}: {analysis.sentence(mutant)}" for mutant in mutants]
            for heading, mutants in analysis.groups().items()
        }
        yield {"facts": analysis.facts(), "groups": groups}


def mistake(world: World, error: InputError) -> Reply:
    """An error, with the field of the draft that it lies in."""
    span = error.diagnostic.span
    field = {world.rules_name: "rules", world.map_name: "map"}.get(error.file) if span else None
    place = {"line": span.line, "column": span.column, "length": span.length} if span and field else {}
    return {"message": error.message, "hint": error.diagnostic.hint, "field": field} | place


def _verdict(mood: str, headline: str, detail: str) -> Reply:
    return {"verdict": {"mood": mood, "headline": headline, "detail": detail}}


def _mood(result: Result) -> str:
    if result.optimal:
        return "good"
    return "bad" if result.status == "unsolvable" else "warm"


def _standing(problem: Problem, spent: int, left: int, least: int | None, moves: int) -> Reply:
    """The verdict on a player who has `spent` so much, and whose best way on has `moves` that cost `left`."""
    detail = ""
    if moves:
        detail = f"The best way on takes {counted(moves, 'move')} and costs {cost_text(problem, left)}."
    if least is None:
        return _verdict("", "The goal can be reached" if moves else "Solved", detail)
    detail = f"{detail} The optimum is {cost_text(problem, least)}.".strip()
    if spent + left == least:
        return _verdict("good", "On an optimal path" if moves else "Solved optimally", detail)
    excess = f"{cost_text(problem, spent + left - least)} more than optimal"
    return _verdict("warm", excess if moves else f"Solved, {excess}", detail)


def _solved(problem: Problem, start: State | None = None) -> Result:
    with current().uninterrupted():  # The search keeps the limits itself.
        return solve(problem, start=start)


def _reached(problem: Problem, moves: Sequence[str]) -> tuple[State, int]:
    known = all(label in problem.moves for label in moves)
    state, cost, _, _ = problem.interpreter.replay(with_parked_turns(problem, moves) if known else ())
    if state is None or not known:
        raise InputError("these moves do not apply to this map")
    return state, cost


JOBS: dict[str, Callable[[World, Request], Iterator[Reply]]] = {
    job.__name__: job for job in (edit, merge, draw, answer, play, advise, watch, analyse)
}
