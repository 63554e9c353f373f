"""Writes a state of a problem back into the draft that the problem was read from."""

from functools import lru_cache

from planner.generator.draft import MapDraft
from planner.language.diagnostics import InputError
from planner.language.domain import Domain, Glyph
from planner.maps.writing import Meaning, characters_by, meaning_of
from planner.model.problem import Problem
from planner.model.state import State


def snapshot(draft: MapDraft, problem: Problem, state: State) -> MapDraft:
    """A draft that starts with the cell fields, the agent and the things as they are in the state.

    Other variables keep their start values.
    """
    draft, domain = draft.copy(), draft.domain
    fields: dict[int, dict[str, int]] = {}
    for (variable, cell), value in state.changes.items():
        if domain.fields.get(variable.name) is variable:
            fields.setdefault(cell, {})[variable.name] = value
    standing = _move_things(draft, problem, state)
    in_legend = {name for glyph in domain.legend.values() for name in glyph.fields}
    touched = {*fields, *standing}
    agent = state.here if domain.has_agent else problem.start
    if agent != problem.start:
        touched |= {agent, problem.start}
    for cell in sorted(touched):
        old = draft.characters[cell]
        glyph = domain.legend.get(old) or Glyph({}, (), {}, {}, draft.map.span)
        stands = standing.get(cell, old if glyph.things else "")
        things = domain.legend[stands].things if stands else {}
        # The fields that come with a thing's character, such as a target under it, stay where they are.
        values = glyph.fields | fields.get(cell, {})
        places = [place for place in glyph.places if place != "start"]
        if "start" in draft.map.values:
            draft.map.values["start"] = agent
        elif cell == agent:
            places.append("start")
        for name in fields.get(cell, {}).keys() - in_legend:
            draft.map.patches.setdefault(name, {})[cell] = values.pop(name)
        if domain.legend:
            wanted = glyph._replace(fields=values, places=tuple(places), things=things)
            draft.characters[cell] = _character_for(domain, wanted, stands)
    return draft


def _move_things(draft: MapDraft, problem: Problem, state: State) -> dict[int, str]:
    """Moves the things that have lines of their own. For the others, gives each cell's new character, or none."""
    left: dict[int, str] = {}
    entered: dict[int, str] = {}
    for kind, items in problem.map.things.items():
        thing, own = problem.domain.things[kind], draft.map.things.get(kind, [])
        for number, item in enumerate(items):
            before, after = (problem.cells_of(s, thing.type, number) for s in (problem.initial, state))
            if item.character:
                left |= dict.fromkeys(before, "")
                entered |= dict.fromkeys(after, item.character)
            elif after != before and after and (position := thing.moving_cell):
                index = number - (len(items) - len(own))  # The grid's things come first.
                own[index].attributes[position.name] = after[0]
                own[index] = own[index]._replace(cells=tuple(after) if item.cells else ())
    return left | entered


def _character_for(domain: Domain, wanted: Glyph, preferred: str) -> str:
    if character := _characters(domain, preferred).get(meaning_of(domain, wanted._replace(values={}))):
        return character
    hint = "add characters for what may share a cell, as Sokoban's `*` is a box on a target"
    title = "the legend has no character for a cell after `scramble`"
    raise InputError(title, hint=hint, file=domain.source.name)


@lru_cache(maxsize=256)
def _characters(domain: Domain, preferred: str) -> dict[Meaning, str]:
    """Start values are left out of the meanings, since variables start afresh."""
    meanings = {c: meaning_of(domain, glyph._replace(values={})) for c, glyph in domain.legend.items()}
    return characters_by(meanings, preferred)
