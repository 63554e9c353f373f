"""A recipe for rules that have no `generate` block, guessed from their legend and things."""

from planner.generator.recipe import Ingredient, exactly, shapes_in
from planner.generator.rng import Rng
from planner.language.domain import Domain, Glyph
from planner.language.tree import SCALE
from planner.maps.writing import characters_by, meaning_of

_GROUND_COVER = SCALE // 5
_SHAPES = ("## #/# ### #/#/#", "# ## #/# ##/##", "##/## # #", "# ## #/# ##/#. .#/##")
_MOST_KINDS = 6  # Of scattered characters on one map, so that an alphabet of keys stays solvable.


def is_ground(glyph: Glyph) -> bool:
    return not (glyph.places or glyph.things or glyph.values)


def guessed_recipe(domain: Domain, rng: Rng) -> list[Ingredient]:
    """Each call guesses afresh, so that some guess meets the rules' checks, such as two equal counts."""
    unmarked = {c: glyph for c, glyph in domain.legend.items() if not (glyph.places or glyph.values)}
    usual = characters_by({c: meaning_of(domain, glyph) for c, glyph in unmarked.items()})
    empty = usual.pop(frozenset(), "")
    characters = [Ingredient("character", character) for character in usual.values()]
    # Letters come in order only where moves name things or cells. Otherwise each is scattered by itself.
    series = _series(domain, rng) if domain.moves_depend_on_map else []
    in_series = {character for item in series for character in item.characters}
    characters = [item for item in characters if item.subject not in in_series]
    drawn = {name for glyph in domain.legend.values() for name in glyph.things}
    things = [Ingredient("thing", name) for name in domain.things if name not in drawn]
    optional = [name for name, place in domain.places.items() if place.type.optional]
    places = [Ingredient("place", name, {"count": exactly(1)}) for name in optional]
    ground = [item for item in characters if _is_scenery(domain, domain.legend[item.subject])]
    graded = [item for item in ground if _is_graded(domain, domain.legend[item.subject])]
    for item in graded:  # Such as digits: they cover the map evenly.
        item.set("fill", [])
    ground = [item for item in ground if item not in graded]
    ground = ground or [item for item in characters[:1] if item not in graded and not drawn]
    ground = ground[:1] if rng.below(2) else ground
    for item in ground:
        item.set("density", exactly(_GROUND_COVER // len(ground)))
    scattered = [item for item in characters if not item.settings]
    same = exactly(1 + rng.below(2)) if rng.below(3) else None
    for item in scattered + things:
        is_one_of_many = item.kind == "character" and len(scattered) > _MOST_KINDS
        is_left_out = is_one_of_many and rng.below(len(scattered)) >= _MOST_KINDS
        item.set("count", exactly(0) if is_left_out else same or [range(3)])
    if graded and empty:
        characters.append(Ingredient("character", empty, {"fill": []}))
    for item in things:
        piece = domain.things[item.subject].piece
        item.shapes = shapes_in(rng.pick(_SHAPES)) if piece and piece.joined else ()
    whole = []
    if domain.walls:
        whole.append(Ingredient("walls", "walls", {"density": exactly(_GROUND_COVER)}))
    if not domain.has_agent and domain.moves_depend_on_map and not domain.things and rng.below(2):
        # The cells themselves are the puzzle, and an empty board may be its solution.
        for item in characters:
            item.set("count", exactly(0))
        whole.append(Ingredient("level", "level", {"scramble": [range(3, 9)]}))
    return series + characters + things + places + whole


def _series(domain: Domain, rng: Rng) -> list[Ingredient]:
    """Letters that all stand for one kind of thing or set the same fields. Each series gets the same count."""
    alike: dict[str, str] = {}
    for character, glyph in domain.legend.items():
        if (glyph.things or glyph.fields) and not (glyph.places or glyph.values):
            kind = repr((list(glyph.fields), list(glyph.things)))
            alike[kind] = alike.get(kind, "") + character
    count, items = exactly(2 + rng.below(3)), []
    for letters in alike.values():
        glyph = domain.legend[letters[0]]
        joined = any((piece := domain.things[name].piece) and piece.joined for name in glyph.things)
        if joined or (len(letters) > 2 and letters.isalnum()):
            item = Ingredient("character", letters[0], {"count": count})
            item.series = letters if len(letters) > 1 else ""
            item.shapes = shapes_in(rng.pick(_SHAPES)) if joined else ()
            items.append(item)
    return items


def _is_scenery(domain: Domain, glyph: Glyph) -> bool:
    fields = [domain.fields[name] for name in glyph.fields]
    return is_ground(glyph) and not any(field.changes for field in fields)


def _is_graded(domain: Domain, glyph: Glyph) -> bool:
    """Whether it only sets numbers, in a legend that has no character for an empty cell."""
    has_empty = any(not other.fields and is_ground(other) for other in domain.legend.values())
    return not has_empty and all(domain.fields[name].type.numeric for name in glyph.fields)
