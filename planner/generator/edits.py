"""Small changes to a finished draft. Each gives a copy."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from planner.generator.attempts import Candidate
from planner.generator.draft import FREE, Crowded, MapDraft
from planner.generator.pieces import put_piece
from planner.generator.recipe import Ingredient
from planner.generator.scrambling import scrambled
from planner.generator.things import zone_rules
from planner.generator.walls import open_sides
from planner.language.tree import NONE, Type
from planner.model.interpreter import Step
from planner.model.problem import Problem

_TRIES = 20
_MOST_MOVES = 6


def without(draft: MapDraft, item: Ingredient) -> MapDraft:
    """The map with an ingredient taken away. A border stays, as it does with an amount of 0."""
    draft = draft.copy()
    legend = draft.domain.legend
    empty = next((c for c in draft.fills if c not in item.characters), "")
    for cell in _cells_with(draft, item):
        glyph = legend.get(draft.characters[cell])
        if glyph and (cell not in draft.border if item.kind == "character" else item.subject in glyph.places):
            draft.characters[cell] = empty or draft.characters[cell]
            for name in item.draws:
                draft.map.patches[name].pop(cell, None)
    for field in draft.domain.walls or () if item.kind == "walls" else ():
        draft.map.patches.pop(field.name, None)
    if item.kind != "character":
        draft.map.things.pop(item.subject, None)
        draft.map.values.pop(item.subject, None)
    return draft


def varied(candidate: Candidate, plan: list[str], idle: Sequence[Ingredient]) -> MapDraft:
    """A neighbouring map with the same amounts. `idle` are the ingredients that should bear on the plan."""
    draft = candidate.draft.copy()
    rng = draft.rng
    if draft.scrambled:
        return scrambled(draft, candidate.problem, 1 + rng.below(_MOST_MOVES))
    route = list(_route(candidate.problem, plan))
    walls = [(f.name, cell) for f in draft.domain.walls or () for cell in draft.map.patches.get(f.name, ())]
    if walls and rng.below(4):
        _move_wall(draft, rng.pick(walls), route)
    elif draft.pieces and rng.below(4):
        _move_piece(draft)
    else:
        _trade(draft, route, idle)
    return draft


def traded(draft: MapDraft) -> MapDraft:
    """Two cells trade their contents. Unlike a scramble, this may leave no plan."""
    draft = draft.copy()
    _trade(draft, [], ())
    return draft


def stacked(draft: MapDraft) -> MapDraft:
    """One named cell moves onto another, as two members may wait in one place. No fresh draft has that."""
    draft = draft.copy()
    named = [(holder, key) for _, holder, key in _stackable(draft)]
    movable = [(holder, key) for holder, key in named if holder[key] not in draft.fixed]
    if not movable:
        return draft
    (holder, key), (other, other_key) = draft.rng.pick(movable), draft.rng.pick(named)
    holder[key] = other[other_key]
    return draft


def crowded(draft: MapDraft) -> MapDraft:
    """One named cell moves next to another, as the start may lie within a thing's zone. Few fresh drafts have that."""
    draft, rng = draft.copy(), draft.rng
    named = [holder[key] for _, holder, key in _cell_values(draft)]
    fixed = _fixed_cells(draft)
    movable = [cell for cell in named if cell not in fixed]
    if movable and (beside := [cell for cell in draft.around(rng.pick(named)) if cell not in fixed]):
        _swap(draft, rng.pick(movable), rng.pick(beside))
    return draft


def shared_cells(draft: MapDraft) -> set[tuple[str, str]]:
    """The pairs of places and attributes that name one cell."""
    named = sorted((name, holder[key]) for name, holder, key in _stackable(draft))
    return {(one, other) for (one, cell), (other, same) in combinations(named, 2) if cell == same}


def _stackable(draft: MapDraft) -> Iterator[tuple[str, dict[str, Any], str]]:
    """Nothing starts on a piece, or on a thing with a zone."""
    for kind, holder, key in _cell_values(draft):
        if not kind:
            yield key, holder, key
        elif not (draft.domain.things[kind].piece or zone_rules(draft.domain, kind)):
            yield f"{kind}.{key}", holder, key


def _move_wall(draft: MapDraft, wall: tuple[str, int], route: list[int]) -> None:
    sides = list(open_sides(draft)) or [wall]
    on_route = [side for side in sides if side[1] in route]
    field, cell = draft.rng.pick(on_route if draft.rng.below(2) and on_route else sides)
    del draft.map.patches[wall[0]][wall[1]]
    draft.map.patches.setdefault(field, {})[cell] = 1


def _move_piece(draft: MapDraft) -> None:
    """It may take another of its ingredient's shapes."""
    item, cells = draft.pieces.pop(draft.rng.below(len(draft.pieces)))
    character = draft.characters[cells[0]]
    for cell in cells:
        draft.characters[cell], draft.use[cell] = draft.fills[0], FREE
    if not put_piece(draft, item, list(item.shapes), character):
        raise Crowded(item.name)


def _trade(draft: MapDraft, route: list[int], idle: Sequence[Ingredient]) -> None:
    """Swaps the contents of two cells. One is often on the plan's route, where a change affects the cost."""
    rng, fills = draft.rng, draft.fills
    anywhere = list(range(len(draft.characters)))
    fixed = _fixed_cells(draft)
    named = sorted({holder[key] for _, holder, key in _cell_values(draft)})
    drawn = [cell for cell, character in enumerate(draft.characters) if character not in fills]
    wanted = [cell for item in idle for cell in _cells_with(draft, item)]
    for _ in range(_TRIES):
        one = rng.pick(rng.pick([cells for cells in (wanted, wanted, named, drawn) if cells] or [anywhere]))
        other = rng.pick(route if route and rng.below(3 if idle else 2) else anywhere)
        differ = draft.characters[one] != draft.characters[other] or one in named or draft.map.patches
        if one != other and differ and fixed.isdisjoint((one, other)):
            _swap(draft, one, other)
            return
    raise Crowded("an edit")


def _fixed_cells(draft: MapDraft) -> set[int]:
    return draft.fixed.union(*(cells for _, cells in draft.pieces))


def _route(problem: Problem, plan: list[str]) -> Iterator[int]:
    state = problem.initial
    for label in plan:
        step = problem.interpreter.apply(state, label)
        assert isinstance(step, Step)
        if problem.domain.has_agent:
            yield step.state.here
        else:  # The cells that change, and those that things move to.
            changes = step.state.changes.items() - state.changes.items()
            for (variable, index), value in sorted(changes, key=repr):  # A set's order differs between runs.
                if variable.is_field or _is_cell(value, variable.type):
                    yield index if variable.is_field else value
        state = step.state


def _swap(draft: MapDraft, one: int, other: int) -> None:
    swapped = {one: other, other: one}
    draft.characters[one], draft.characters[other] = draft.characters[other], draft.characters[one]
    draft.use[one], draft.use[other] = draft.use[other], draft.use[one]
    for name, values in draft.map.patches.items():
        if draft.domain.fields[name] not in (draft.domain.walls or ()):
            draft.map.patches[name] = dict(sorted((swapped.get(cell, cell), v) for cell, v in values.items()))
    for _, holder, key in list(_cell_values(draft)):
        holder[key] = swapped.get(holder[key], holder[key])


def _cell_values(draft: MapDraft) -> Iterator[tuple[str, dict[str, Any], str]]:
    """The places, variables and attributes that name a cell, each after its kind of thing, if it has one."""
    domain, values = draft.domain, draft.map.values
    for name, value in values.items():
        if _is_cell(value, domain.declared(name).type):
            yield "", values, name
    for kind, items in draft.map.things.items():
        types = domain.things[kind].attributes
        for item in items:
            given = item.attributes
            yield from (
                (kind, given, name) for name, value in given.items() if _is_cell(value, types[name].type)
            )


def _is_cell(value: object, type: Type) -> bool:
    return type.kind == "cell" and isinstance(value, int) and value != NONE


def _cells_with(draft: MapDraft, item: Ingredient) -> list[int]:
    if item.kind == "thing":
        position = draft.domain.things[item.subject].position
        things = draft.map.things.get(item.subject, ())
        return [cell for thing in things if position and (cell := thing.attributes[position.name]) != NONE]
    marks, given = set(item.characters), None
    if item.kind == "place":
        marks = {c for c, glyph in draft.domain.legend.items() if item.subject in glyph.places}
        given = draft.map.values.get(item.subject)
    return [cell for cell, character in enumerate(draft.characters) if character in marks or cell == given]
