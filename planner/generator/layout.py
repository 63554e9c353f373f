"""Lays a recipe out on a draft: fixed cells first, then things and places, then the ground around them."""

from planner.generator.defaults import is_ground
from planner.generator.draft import FREE, TAKEN, Crowded, Draft
from planner.generator.pieces import add_pieces
from planner.generator.recipe import Ingredient
from planner.generator.rings import Rings
from planner.generator.scrambling import grow
from planner.generator.things import add_things, any_value, zone_rules
from planner.generator.walls import add_maze, add_walls
from planner.language.diagnostics import InputError
from planner.language.tree import NONE
from planner.maps.writing import characters_by, meaning_of

_SMALLEST_BORDERED = 20  # Cells. On fewer, a border leaves no room to play.
_SPARSE = 0.12  # The share of cells that get a value for a field that the legend never sets.


def lay_out(draft: Draft, recipe: list[Ingredient]) -> None:
    characters = [item for item in recipe if item.kind == "character"]
    if min(draft.rows, draft.columns) > 2 and len(draft.use) >= _SMALLEST_BORDERED:
        for item in characters:
            for cell in draft.edge() if "border" in item.settings else ():
                draft.border.add(draft.put(cell, item.subject))
    room = draft.use.count(FREE)
    for name, given in draft.map.values.items():
        if name in draft.domain.places and isinstance(given, int) and given != NONE:
            draft.put(given, "")
    amounts = [item.amount(draft.rng, room) for item in recipe]
    left = {item.subject: n for item, n in zip(recipe, amounts, strict=True) if item.kind == "character"}
    places = {
        item.subject: (item, n) for item, n in zip(recipe, amounts, strict=True) if item.kind == "place"
    }

    for item, amount in places.values():
        if "at" in item.settings and amount and item.subject not in draft.map.values:
            _add_place(draft, item.subject, _fixed_cell(draft, item))
    centres = []
    for item in characters:
        if "at" in item.settings and left[item.subject] and not item.shapes:
            left[item.subject] -= 1
            centres.append((item, draft.put(_fixed_cell(draft, item), item.subject)))
    draft.fixed |= {cell for cell, use in enumerate(draft.use) if use == TAKEN}
    rings = Rings(draft, characters, left)
    for item, centre in centres:
        if item.ring:
            rings.add(item, centre)
    for item in characters:
        if "maze" in item.settings:
            add_maze(draft, item.subject)
    for item in sorted(characters, key=lambda item: "at" not in item.settings):
        if item.shapes:
            add_pieces(draft, item, left.pop(item.subject))
    things = [(item, n) for item, n in zip(recipe, amounts, strict=True) if item.kind == "thing"]
    for item, amount in sorted(things, key=lambda pair: not zone_rules(draft.domain, pair[0].subject)):
        add_things(draft, item, amount)
    _add_missing(draft, {name for name, (_, amount) in places.items() if amount}, left)
    for item in sorted(characters, key=lambda item: (not item.ring, "density" in item.settings)):
        if not (item.shapes or item.rewrite):
            _scatter(draft, item, left, rings)
    _fill(draft, characters)
    for item, amount in zip(recipe, amounts, strict=True):
        if item.rewrite:
            grow(draft, item, amount)
        elif item.kind == "walls":
            add_walls(draft, item, amount)
    _draw_fields(draft, characters)


def _fixed_cell(draft: Draft, item: Ingredient) -> int:
    cell = draft.rng.draw(item.settings["at"])
    marked = draft.domain.legend.get(draft.characters[cell])
    if marked and marked.places:
        raise Crowded(item.name)
    return cell


def _add_place(draft: Draft, name: str, cell: int) -> None:
    """Marks it with the simplest character for it, if the legend has one that sets nothing already given."""
    glyphs = {c: g for c, g in draft.domain.legend.items() if g.places == (name,) and not g.things}
    glyphs = {c: g for c, g in glyphs.items() if g.values.keys().isdisjoint(draft.map.values)}
    fewest = min((len(glyph.fields) for glyph in glyphs.values()), default=0)
    marks = {c: meaning_of(draft.domain, glyph) for c, glyph in glyphs.items() if len(glyph.fields) == fewest}
    if marks:
        draft.put(cell, characters_by(marks)[draft.rng.pick(list(marks.values()))])
    else:
        draft.map.values[name] = draft.put(cell, "")


def _add_missing(draft: Draft, wanted: set[str], left: dict[str, int]) -> None:
    """The places and variables that every map must give, and the optional places that are wanted."""
    domain = draft.domain
    coming = {c for c, amount in left.items() if amount} | set(draft.characters) - {""}
    given = {name for c in coming for name in domain.legend[c].places} | draft.map.values.keys()
    for name, place in domain.places.items():
        if name not in given and (name in wanted or not (place.type.optional or place.default)):
            _add_place(draft, name, draft.free_cell(name))
    for variable in domain.scalars[1:]:
        if variable.required and variable.name not in given:
            name, type = variable.name, variable.type
            draft.map.values[name] = draft.take(name) if type.kind == "cell" else any_value(draft, type, name)


def _scatter(draft: Draft, item: Ingredient, left: dict[str, int], rings: Rings) -> None:
    character, use, rng = item.subject, draft.use, draft.rng
    room = len(use) - use.count(TAKEN)
    letters = item.series[draft.characters.count(character) :] if item.series else None
    if letters is not None:
        left[character] = min(left[character], len(letters))
    placed = ""
    if left[character] > room:
        raise Crowded(item.name)
    while left[character] > 0:
        patch = rng.draw(item.settings["patch"]) if "patch" in item.settings else 1
        frontier = [rings.free_centre(item) if item.ring else draft.free_cell(item.name)]
        while frontier and left[character] > 0:
            cell = frontier.pop(rng.below(len(frontier)) if len(frontier) > 1 else 0)
            if use[cell] != TAKEN:
                placed += letters[len(placed)] if letters else character
                draft.put(cell, placed[-1])
                left[character] -= 1
                if item.ring:
                    rings.add(item, cell)
                if (patch := patch - 1) <= 0:
                    break
                frontier += draft.around(cell)
    for partner in placed.swapcase() if "paired" in item.settings else ():
        draft.put(draft.free_cell(item.name), partner)


def _fill(draft: Draft, characters: list[Ingredient]) -> None:
    domain, pick = draft.domain, draft.rng.pick
    for item in characters:
        if item.series and "fill" in item.settings:
            _fill_in_order(draft, item)
    draft.fills = fills = (
        [item.subject for item in characters if "fill" in item.settings and not item.series]
        or [character for character, glyph in domain.legend.items() if not meaning_of(domain, glyph)][:1]
        or [character for character, glyph in domain.legend.items() if is_ground(glyph)][:1]
    )
    if fills:
        draft.characters = [c or (pick(fills) if len(fills) > 1 else fills[0]) for c in draft.characters]
    elif domain.legend:
        hint = 'add one to the legend, such as a line with just "."'
        raise InputError(
            f"{domain.name} has no character for an empty cell", hint=hint, file=domain.source.name
        )


def _fill_in_order(draft: Draft, item: Ingredient) -> None:
    cells = [cell for cell, character in enumerate(draft.characters) if not character]
    if len(cells) > len(item.series):
        title = (
            f"there are only {len(item.series)} characters for `{item.name}`, and this map needs {len(cells)}"
        )
        raise InputError(title, hint="ask for a smaller map")
    for cell, character in zip(cells, item.series, strict=False):
        draft.put(cell, character)


def _draw_fields(draft: Draft, characters: list[Ingredient]) -> None:
    domain, rng = draft.domain, draft.rng
    is_guessed = not any(domain.recipes.values())
    for name, field in domain.fields.items():
        draws = {item.subject: item.draws[name] for item in characters if name in item.draws}
        if draws:
            cells = enumerate(draft.characters)
            draft.map.patches[name] = {cell: rng.draw(draws[c]) for cell, c in cells if c in draws}
        elif field in (domain.walls or ()):
            continue
        elif not field.initial and not any(name in glyph.fields for glyph in domain.legend.values()):
            if field.required or (field.type.numeric and not field.changes and is_guessed):
                where = list(range(len(draft.use)))
            elif is_guessed and not field.changes:
                where = [
                    cell for cell, use in enumerate(draft.use) if use == FREE and rng.fraction() < _SPARSE
                ]
            else:
                continue
            flag = field.type.kind == "bool"
            draft.map.patches[name] = {
                cell: 1 if flag else any_value(draft, field.type, name) for cell in where
            }
