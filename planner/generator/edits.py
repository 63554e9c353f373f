"""Small changes to a finished draft. Each gives a copy."""

from collections.abc import Iterator, Sequence
from typing import Any

from planner.generator.attempts import Candidate
from planner.generator.draft import Crowded, Draft
from planner.generator.recipe import Ingredient
from planner.language.tree import NONE, Type
from planner.model.interpreter import Step
from planner.model.problem import Problem

_TRIES = 20


def without(draft: Draft, item: Ingredient) -> Draft:
    """The map with an ingredient taken away. A border stays, as it does with an amount of 0."""
    draft = draft.copy()
    legend, edge = draft.domain.legend, set(draft.edge() if draft.bordered else ())
    empty = next((c for c in draft.fills if c != item.subject), "")
    for cell in _cells_with(draft, item):
        glyph = legend.get(draft.characters[cell])
        if glyph and (cell not in edge if item.kind == "character" else item.subject in glyph.places):
            draft.characters[cell] = empty or draft.characters[cell]
            for name in item.draws:
                draft.map.patches[name].pop(cell, None)
    if item.kind != "character":
        draft.map.things.pop(item.subject, None)
        draft.map.values.pop(item.subject, None)
    return draft


def varied(candidate: Candidate, plan: list[str], idle: Sequence[Ingredient]) -> Draft:
    """Two cells trade all that is on them, so every amount stays as it is.

    What bears on the cost lies near the best plan's route, so one cell is often on it, and the other holds
    one of the `idle` ingredients if there are any.
    """
    draft = candidate.draft.copy()
    dice, fills = draft.dice, draft.fills
    anywhere, route = list(range(len(draft.characters))), list(_route(candidate.problem, plan))
    named = sorted({holder[key] for holder, key in _cell_values(draft)})
    drawn = [cell for cell, character in enumerate(draft.characters) if character not in fills]
    wanted = [cell for item in idle for cell in _cells_with(draft, item)]
    for _ in range(_TRIES):
        one = dice.pick(dice.pick([cells for cells in (wanted, wanted, named, drawn) if cells] or [anywhere]))
        other = dice.pick(route if route and dice.below(3 if idle else 2) else anywhere)
        differ = draft.characters[one] != draft.characters[other] or one in named or draft.map.patches
        if one != other and differ and draft.fixed.isdisjoint((one, other)):
            _swap(draft, one, other)
            return draft
    raise Crowded("an edit")


def _route(problem: Problem, plan: list[str]) -> Iterator[int]:
    state = problem.initial
    for label in plan:
        step = problem.interpreter.apply(state, label)
        assert isinstance(step, Step)
        state = step.state
        yield state.here


def _swap(draft: Draft, one: int, other: int) -> None:
    traded = {one: other, other: one}
    draft.characters[one], draft.characters[other] = draft.characters[other], draft.characters[one]
    for name, values in draft.map.patches.items():
        draft.map.patches[name] = dict(sorted((traded.get(cell, cell), v) for cell, v in values.items()))
    for holder, key in list(_cell_values(draft)):
        holder[key] = traded.get(holder[key], holder[key])


def _cell_values(draft: Draft) -> Iterator[tuple[dict[str, Any], str]]:
    """The places, variables and attributes that name a cell."""
    domain, values = draft.domain, draft.map.values
    for name, value in values.items():
        if _is_cell(value, (domain.givens.get(name) or domain.variables[name]).type):
            yield values, name
    for kind, items in draft.map.things.items():
        types = domain.things[kind].attributes
        for item in items:
            yield from (
                (item.attributes, k) for k, v in item.attributes.items() if _is_cell(v, types[k].type)
            )


def _is_cell(value: object, type: Type) -> bool:
    return type.kind == "cell" and isinstance(value, int) and value != NONE


def _cells_with(draft: Draft, item: Ingredient) -> list[int]:
    if item.kind == "character":
        return [cell for cell, character in enumerate(draft.characters) if character == item.subject]
    if item.kind == "place":
        marks = {c for c, glyph in draft.domain.legend.items() if item.subject in glyph.places}
        given = draft.map.values.get(item.subject, NONE)
        return [
            cell for cell, character in enumerate(draft.characters) if character in marks or cell == given
        ]
    position = draft.domain.things[item.subject].position
    things = draft.map.things.get(item.subject, ())
    return [cell for thing in things if position and (cell := thing.attributes[position.name]) != NONE]
