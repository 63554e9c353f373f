"""Moves a place or a thing that a map gives by its row and column.

No format is known here. Each pair of numbers that could be the cell is changed in turn, and the text is read
again to see what moved. So comments and layout survive, in every format.
"""

import re
from collections import Counter
from itertools import pairwise

from planner.language.diagnostics import InputError
from planner.maps.map import Map
from planner.studio.world import Draft, World

_NUMBER = re.compile(r"(?<![\w.])\d{1,9}(?:\.0+)?(?![\w.])")
_MOST_TRIED = 50


def cells_given(map: Map) -> Counter[tuple[str, int]]:
    """The name and the cell of each place, start value and attribute that is a cell."""
    domain, found = map.domain, Counter[tuple[str, int]]()
    for name, value in map.values.items():
        if (domain.givens.get(name) or domain.variables[name]).type.kind == "cell":
            found.update((name, cell) for cell in (value if isinstance(value, tuple) else (value,)))
    for kind, items in map.things.items():
        names = [name for name, field in domain.things[kind].attributes.items() if field.type.kind == "cell"]
        found.update(
            (f"{kind}.{n}", item.attributes[n]) for item in items for n in names if n in item.attributes
        )
    return found


def moved(world: World, draft: Draft, source: int, target: int) -> Draft:
    map = world.problem(draft).map
    old, new = divmod(source, map.columns), divmod(target, map.columns)
    if old == draft.start:
        return draft._replace(start=new)
    if old == draft.goal:
        return draft._replace(goal=new)
    before, text, errors = cells_given(map), draft.map, []
    # Some formats give the column first.
    guesses = [
        (first, second, numbers)
        for first, second in pairwise(_NUMBER.finditer(text))
        for wanted, numbers in ((old, new), (old[::-1], new[::-1]))
        if (float(first[0]), float(second[0])) == wanted
    ]
    # Sizes and counts come early in a file, so the last guess gives the most telling error.
    for first, second, (a, b) in reversed(guesses[-_MOST_TRIED:]):
        between = text[first.end() : second.start()]
        guess = draft._replace(map=f"{text[: first.start()]}{a}{between}{b}{text[second.end() :]}")
        try:
            after = cells_given(world.problem(guess).map)
        except InputError as error:
            errors.append(error)
            continue
        gone, come = list((before - after).elements()), list((after - before).elements())
        if len(gone) == 1 and gone[0][1] == source and come == [(gone[0][0], target)]:
            return guess
    raise errors[0] if errors else InputError("this cannot be moved on the board", hint="edit the text")
