"""Puts things on a draft, and keeps apart those whose zones may not overlap."""

from collections.abc import Callable

from planner.generator.draft import CLAIMED, FREE, TAKEN, Crowded, Draft, blank_map, unchecked
from planner.generator.pieces import free_spot
from planner.generator.recipe import Ingredient
from planner.language.diagnostics import InputError
from planner.language.domain import Domain, Thing
from planner.language.tree import NONE, SCALE, Expr, Op, Type
from planner.maps.map import Item
from planner.model.frames import Undefined

_ROUNDS = 30
_STALLS = 3  # Rounds in which hardly any candidate fits, after which the map counts as full.
_SMALL = 3  # With no hint, a number is one of its first few values.


def zone_rules(domain: Domain, name: str) -> list[Expr]:
    """Fields such as `the t: thing where ...`, which no cell may have two things for."""
    initials = [field.initial for field in domain.fields.values() if field.initial]
    return [e for e in initials if e.op is Op.THE and e.type.name == name and e.args[0].op is Op.EVERY]


def add_things(draft: Draft, ingredient: Ingredient, count: int) -> None:
    thing = draft.domain.things[ingredient.subject]
    if count > (len(draft.use) if thing.position else 1_000_000):
        raise Crowded(ingredient.name)
    items = draft.map.things.setdefault(ingredient.subject, [])
    if ingredient.shapes:
        items += [_shaped(draft, thing, ingredient, count) for _ in range(count)]
        return
    rules = zone_rules(draft.domain, ingredient.subject) if thing.position else []
    claims: set[tuple[int, int]] = set()
    stalls = 0
    for _ in range(_ROUNDS):
        wanted = count - len(items)
        pool = [
            _candidate(draft, thing, ingredient, count) for _ in range(2 * wanted + 4 if rules else wanted)
        ]
        zones = _zones(draft, thing, pool, rules)
        for number, item in enumerate(pool):
            if len(items) == count:
                break
            if rules and thing.position:
                zone = zones(number)
                if draft.use[item.attributes[thing.position.name]] == TAKEN or not claims.isdisjoint(zone):
                    continue
                claims |= zone
                for _, cell in zone:
                    draft.use[cell] = CLAIMED if draft.use[cell] == FREE else draft.use[cell]
            items.append(_settled(draft, thing, ingredient, item))
        if len(items) == count:
            return
        stalls += (wanted - (count - len(items))) * _ROUNDS < wanted
        if stalls == _STALLS:
            break
    raise Crowded(ingredient.name)


def _candidate(draft: Draft, thing: Thing, ingredient: Ingredient, count: int) -> Item:
    values = {name: draft.rng.draw(choices) for name, choices in ingredient.draws.items()}
    for name, attribute in thing.attributes.items():
        if attribute.required and name not in values:
            own = attribute.type.name == thing.type.name
            values[name] = (
                draft.rng.below(count) if own else any_value(draft, attribute.type, ingredient.name)
            )
    if thing.position and thing.position.name not in values:
        values[thing.position.name] = draft.free_cell(ingredient.name)
    return Item(values, draft.map.span)


def _shaped(draft: Draft, thing: Thing, ingredient: Ingredient, count: int) -> Item:
    if not (thing.piece and thing.piece.joined):
        raise InputError(
            f"`{thing.type.name}` is no piece, so it has no shape", file=draft.domain.source.name
        )
    item = _candidate(draft, thing, ingredient, count)
    if not (cells := free_spot(draft, ingredient, list(ingredient.shapes))):
        raise Crowded(ingredient.name)
    item.attributes[thing.piece.at.name] = cells[0]
    draft.fixed |= {draft.put(cell, "") for cell in cells}
    return item._replace(cells=cells)


def _settled(draft: Draft, thing: Thing, ingredient: Ingredient, item: Item) -> Item:
    """Each cell that a thing names becomes its own."""
    for name, cell in item.attributes.items():
        if thing.attributes[name].type.kind != "cell" or cell == NONE:
            continue
        if name in ingredient.draws:
            draft.use[cell] = TAKEN
            draft.fixed.add(cell)
        else:
            item.attributes[name] = (
                draft.take(ingredient.name) if draft.use[cell] == TAKEN else draft.put(cell, "")
            )
    return item


def any_value(draft: Draft, type: Type, name: str) -> int:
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
    draft: Draft, thing: Thing, pool: list[Item], rules: list[Expr]
) -> Callable[[int], set[tuple[int, int]]]:
    """For a candidate, the (rule, cell) pairs that it claims: found by flood fill from where it stands."""
    map = blank_map(draft.domain, draft.rows, draft.columns)
    map.values, map.things = draft.map.values, {**draft.map.things, thing.type.name: pool}
    evaluator = unchecked(map).evaluator
    tests = [evaluator.function(rule.args[1], [rule.local, draft.domain.this]) for rule in rules]

    def covers(rule: int, number: int, cell: int) -> bool:
        try:
            return bool(tests[rule](number, cell))
        except Undefined:
            return False

    def zone(number: int) -> set[tuple[int, int]]:
        assert thing.position
        centre = pool[number].attributes[thing.position.name]
        found = set()
        for rule in range(len(rules)):
            pending = [centre, *draft.around(centre)]
            seen = set(pending)
            while pending:
                if covers(rule, number, cell := pending.pop()):
                    found.add((rule, cell))
                    pending += (fresh := set(draft.around(cell)) - seen)
                    seen |= fresh
        return found

    return zone
