"""Puts things on a draft, and keeps apart those whose zones may not overlap."""

from collections.abc import Iterator

from planner.generator.draft import CLAIMED, FREE, TAKEN, Crowded, MapDraft, blank_map, unchecked
from planner.generator.pieces import room_for
from planner.generator.recipe import Ingredient
from planner.language.diagnostics import InputError
from planner.language.domain import Domain, Thing
from planner.language.tree import NONE, SCALE, Expr, Op, Type, holds
from planner.maps.map import Item

_ROUNDS = 30
_STALLS = 3  # Rounds in which hardly any candidate fits, after which the map counts as full.
_SMALL = 3  # With no hint, a number is one of its first few values.


def zone_rules(domain: Domain, name: str) -> list[Expr]:
    """Fields such as `the t: thing where ...`, which no cell may have two things for."""
    initials = [field.initial for field in domain.fields.values() if field.initial]
    return [e for e in initials if e.op is Op.THE and e.type.name == name and e.args[0].op is Op.EVERY]


def add_things(draft: MapDraft, ingredient: Ingredient) -> None:
    thing, count = draft.domain.things[ingredient.subject], ingredient.left
    if count > (len(draft.use) if thing.position else 1_000_000):
        raise Crowded(ingredient.name)
    items = draft.map.things.setdefault(ingredient.subject, [])
    if ingredient.shapes:
        items += [_shaped(draft, thing, ingredient) for _ in range(count)]
        return
    rules = zone_rules(draft.domain, ingredient.subject) if thing.position else []
    claims: set[tuple[int, int]] = set()
    stalls = 0
    for _ in range(_ROUNDS):
        wanted = count - len(items)
        pool = [_candidate(draft, thing, ingredient) for _ in range(2 * wanted + 4 if rules else wanted)]
        for item, zone in zip(pool, _zones(draft, thing, pool, rules), strict=True):
            if len(items) == count:
                break
            if rules and thing.position:
                if draft.use[item.attributes[thing.position.name]] == TAKEN or not claims.isdisjoint(zone):
                    continue
                claims |= zone
                for _, cell in zone:
                    draft.use[cell] = CLAIMED if draft.use[cell] == FREE else draft.use[cell]
            items.append(_settled(draft, thing, ingredient, item))
        if len(items) == count:
            return
        placed = wanted - (count - len(items))
        if placed * _ROUNDS < wanted and (stalls := stalls + 1) == _STALLS:
            break
    raise Crowded(ingredient.name)


def _candidate(draft: MapDraft, thing: Thing, ingredient: Ingredient) -> Item:
    values = {name: draft.rng.draw(choices) for name, choices in ingredient.draws.items()}
    for name, attribute in thing.attributes.items():
        if attribute.required and name not in values:
            if attribute.type.name == thing.type.name:  # Another of these things, which may not exist yet.
                values[name] = draft.rng.below(ingredient.left)
            else:
                values[name] = any_value(draft, attribute.type, ingredient.name)
    if thing.position and thing.position.name not in values:
        values[thing.position.name] = draft.free_cell(ingredient.name)
    return Item(values, draft.map.span)


def _shaped(draft: MapDraft, thing: Thing, ingredient: Ingredient) -> Item:
    if not (thing.piece and thing.piece.joined):
        title = f"`{thing.type.name}` is no piece, so it has no shape"
        raise InputError(title, file=draft.domain.source.name)
    item = _candidate(draft, thing, ingredient)
    if not (cells := room_for(draft, ingredient, list(ingredient.shapes))):
        raise Crowded(ingredient.name)
    item.attributes[thing.piece.at.name] = cells[0]
    draft.fixed |= {draft.put(cell) for cell in cells}
    return item._replace(cells=cells)


def _settled(draft: MapDraft, thing: Thing, ingredient: Ingredient, item: Item) -> Item:
    """Each cell that a thing names becomes its own."""
    for name, cell in item.attributes.items():
        if thing.attributes[name].type.kind != "cell" or cell == NONE:
            continue
        if name in ingredient.draws:
            draft.use[cell] = TAKEN
            draft.fixed.add(cell)
        else:
            is_free = draft.use[cell] != TAKEN
            item.attributes[name] = draft.put(cell if is_free else draft.free_cell(ingredient.name))
    return item


def any_value(draft: MapDraft, type: Type, name: str) -> int:
    if type.kind == "cell":
        return draft.free_cell(name)
    if type.kind == "thing":
        glyphs = draft.domain.legend.items()
        drawn = sum(draft.characters.count(c) for c, glyph in glyphs if type.name in glyph.things)
        count = drawn + len(draft.map.things.get(type.name, ()))
        return draft.rng.below(count) if count else NONE
    if not type.numeric:
        return draft.rng.pick(type.fixed_values() or range(1))
    values = (type.fixed_values() or unchecked(draft.map).extent(type)) if type.bounds else range(_SMALL + 1)
    first = 1 if 1 in values else values.start
    value = first + draft.rng.below(min(_SMALL, values.stop - first))
    return value * SCALE if type.kind == "number" else value


def _zones(
    draft: MapDraft, thing: Thing, pool: list[Item], rules: list[Expr]
) -> Iterator[set[tuple[int, int]]]:
    """For each candidate in turn, the pairs of a rule's number and a cell that it claims."""
    map = blank_map(draft.domain, draft.rows, draft.columns)
    map.values, map.things = draft.map.values, {**draft.map.things, thing.type.name: pool}
    evaluator = unchecked(map).evaluator
    tests = [evaluator.function(holds(rule.args[1]), [rule.local, draft.domain.this]) for rule in rules]
    for number, item in enumerate(pool):
        zone = set()
        for rule, covers in enumerate(tests):  # A flood fill from where it stands.
            assert thing.position
            centre = item.attributes[thing.position.name]
            pending = [centre, *draft.around(centre)]
            while pending:
                if (rule, cell := pending.pop()) not in zone and covers(number, cell):
                    zone.add((rule, cell))
                    pending += draft.around(cell)
        yield zone
