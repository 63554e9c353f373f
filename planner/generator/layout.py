"""Lays a recipe out on a draft: fixed cells first, then things and places, then the ground around them."""

from planner.generator.defaults import is_ground
from planner.generator.draft import FREE, TAKEN, Crowded, MapDraft
from planner.generator.pieces import add_pieces
from planner.generator.recipe import Ingredient
from planner.generator.rings import add_ring, free_centre
from planner.generator.scrambling import grow
from planner.generator.things import add_things, any_value, zone_rules
from planner.generator.walls import add_maze, add_walls
from planner.language.diagnostics import InputError
from planner.language.tree import NONE, Variable
from planner.maps.writing import characters_by, meaning_of

_SMALLEST_BORDERED = 20  # Cells. On fewer, a border leaves no room to play.
_SPARSE = 0.12  # The share of cells that get a value for a field that the legend never sets.


def lay_out(draft: MapDraft, recipe: list[Ingredient]) -> None:
    stock = {item.subject: item for item in recipe if item.kind == "character"}
    characters = list(stock.values())
    for cell in range(len(draft.use)) if draft.domain.is_hexagonal else ():
        if sum(divmod(cell, draft.columns)) % 2:
            draft.put(cell, " ")  # A gap between hexagons.
    if min(draft.rows, draft.columns) > 2 and len(draft.use) >= _SMALLEST_BORDERED:
        for item in (item for item in characters if "border" in item.settings):
            draft.border = {draft.put(cell, item.subject) for cell in draft.edge()}
    room = draft.use.count(FREE)
    for item in recipe:
        item.left = item.amount(draft.rng, room)
    _add_fixed(draft, [item for item in recipe if "at" in item.settings and item.left], stock)
    for item in characters:
        if "maze" in item.settings:
            add_maze(draft, item.subject)
    for item in sorted(characters, key=lambda item: "at" not in item.settings):
        if item.shapes:
            add_pieces(draft, item)
    things = [item for item in recipe if item.kind == "thing"]
    for item in sorted(things, key=lambda item: not zone_rules(draft.domain, item.subject)):
        add_things(draft, item)
    _add_missing(draft, [item for item in recipe if item.left])
    for item in sorted(characters, key=lambda item: (not item.ring, "density" in item.settings)):
        if not (item.shapes or item.rewrite):
            _scatter(draft, item, stock)
    _fill(draft, characters)
    for item in recipe:
        if item.rewrite:
            grow(draft, item)
        elif item.kind == "walls":
            add_walls(draft, item)
    for field in draft.domain.fields.values():
        _draw_field(draft, field, characters)


def _add_fixed(draft: MapDraft, items: list[Ingredient], stock: dict[str, Ingredient]) -> None:
    """The user's places, then the recipe's, then its characters, and last their rings."""
    for name, given in draft.map.values.items():
        if name in draft.domain.places and isinstance(given, int) and given != NONE:
            draft.put(given)
    for item in items:
        if item.kind == "place" and item.subject not in draft.map.values:
            _add_place(draft, item.subject, _fixed_cell(draft, item))
    items = [item for item in items if item.kind == "character" and not item.shapes]
    cells = [draft.put(_fixed_cell(draft, item), item.subject) for item in items]
    draft.fixed = {cell for cell, use in enumerate(draft.use) if use == TAKEN}
    exempt = draft.fixed.copy()
    for item, cell in zip(items, cells, strict=True):
        item.left -= 1
        if item.ring:
            add_ring(draft, item, cell, stock, exempt)


def _fixed_cell(draft: MapDraft, item: Ingredient) -> int:
    cell = draft.rng.draw(item.settings["at"])
    marked = draft.domain.legend.get(draft.characters[cell])
    if marked and marked.places:
        raise Crowded(item.name)
    return cell


def _add_place(draft: MapDraft, name: str, cell: int) -> None:
    """Marks it with the simplest character for it, if the legend has one that sets nothing already given."""
    glyphs = {c: g for c, g in draft.domain.legend.items() if g.places == (name,) and not g.things}
    glyphs = {c: g for c, g in glyphs.items() if g.values.keys().isdisjoint(draft.map.values)}
    fewest = min((len(glyph.fields) for glyph in glyphs.values()), default=0)
    marks = {c: meaning_of(draft.domain, glyph) for c, glyph in glyphs.items() if len(glyph.fields) == fewest}
    if marks:
        draft.put(cell, characters_by(marks)[draft.rng.pick(list(marks.values()))])
    else:
        draft.map.values[name] = draft.put(cell)


def _add_missing(draft: MapDraft, pending: list[Ingredient]) -> None:
    """The places and variables that every map must give, and the optional places that are wanted."""
    domain = draft.domain
    wanted = {item.subject for item in pending if item.kind == "place"}
    coming = {item.subject for item in pending if item.kind == "character"} | (
        set(draft.characters) & domain.legend.keys()
    )
    given = {name for c in coming for name in domain.legend[c].places} | draft.map.values.keys()
    for name, place in domain.places.items():
        if name not in given and (name in wanted or not (place.type.optional or place.default)):
            _add_place(draft, name, draft.free_cell(name))
    for variable in domain.scalars[1:]:
        if variable.required and variable.name not in given:
            value = any_value(draft, variable.type, variable.name)
            draft.map.values[variable.name] = draft.put(value) if variable.type.kind == "cell" else value


def _scatter(draft: MapDraft, item: Ingredient, stock: dict[str, Ingredient]) -> None:
    use, rng = draft.use, draft.rng
    letters, placed = item.series[draft.characters.count(item.subject) :], ""
    if item.series:
        item.left = min(item.left, len(letters))
    if item.left > len(use) - use.count(TAKEN):
        raise Crowded(item.name)
    while item.left > 0:
        patch = max(1, rng.draw(item.settings["patch"])) if "patch" in item.settings else 1
        frontier = [free_centre(draft, item) if item.ring else draft.free_cell(item.name)]
        while frontier and patch and item.left > 0:
            cell = frontier.pop(rng.below(len(frontier)) if len(frontier) > 1 else 0)
            if use[cell] != TAKEN:
                placed += letters[len(placed)] if letters else item.subject
                draft.put(cell, placed[-1])
                item.left, patch = item.left - 1, patch - 1
                if item.ring:
                    add_ring(draft, item, cell, stock, draft.border)
                frontier += draft.around(cell) if patch else ()
    for partner in placed.swapcase() if "paired" in item.settings else ():
        draft.put(draft.free_cell(item.name), partner)


def _fill(draft: MapDraft, characters: list[Ingredient]) -> None:
    domain, filling = draft.domain, [item for item in characters if "fill" in item.settings]
    for item in (item for item in filling if item.series):
        cells = [cell for cell, character in enumerate(draft.characters) if not character]
        if len(cells) > (most := len(item.series)):
            title = f"there are only {most} characters for `{item.name}`, and this map needs {len(cells)}"
            raise InputError(title, hint="ask for a smaller map")
        for cell, character in zip(cells, item.series, strict=False):
            draft.put(cell, character)
    ground = [character for character, glyph in domain.legend.items() if is_ground(glyph)]
    empty = [character for character in ground if not meaning_of(domain, domain.legend[character])]
    draft.fills = fills = [item.subject for item in filling if not item.series] or (empty or ground)[:1]
    if fills:
        draft.characters = [c or (draft.rng.pick(fills) if fills[1:] else fills[0]) for c in draft.characters]
    elif domain.legend:
        title = f"{domain.name} has no character for an empty cell"
        hint = 'add one to the legend, such as a line with just "."'
        raise InputError(title, hint=hint, file=domain.source.name)


def _draw_field(draft: MapDraft, field: Variable, characters: list[Ingredient]) -> None:
    domain, rng, name = draft.domain, draft.rng, field.name
    if draws := {item.subject: item.draws[name] for item in characters if name in item.draws}:
        cells = enumerate(draft.characters)
        draft.map.patches[name] = {cell: rng.draw(draws[c]) for cell, c in cells if c in draws}
        return
    in_legend = any(name in glyph.fields for glyph in domain.legend.values())
    is_guessed = not (field.changes or any(domain.recipes.values()))
    if field.initial or in_legend or field in (domain.walls or ()) or not (field.required or is_guessed):
        return
    where = list(range(len(draft.use)))
    if not (field.required or field.type.numeric):
        where = [cell for cell in where if draft.use[cell] == FREE and rng.fraction() < _SPARSE]
    is_flag = field.type.kind == "bool"
    draft.map.patches[name] = {cell: 1 if is_flag else any_value(draft, field.type, name) for cell in where}
