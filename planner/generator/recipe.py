"""What to put on a map: the rules' `generate` blocks, with the user's amounts laid over them."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TypeAlias

from planner.generator.rng import Rng
from planner.language.diagnostics import InputError, did_you_mean, listed
from planner.language.domain import Choice, Domain, Hint
from planner.language.tree import SCALE, Expr
from planner.maps.values import is_finite, is_whole

EASIEST = 10
_SMALL_MAP = 60  # Cells.
_AMOUNTS = ("count", "density")
_FACTORS = {"count": (0, 0.5, 0.5, 1, 1, 1.5), "density": (0, 0.5, 1, 1, 2, 3, 4), "number": (1, 1.5, 2)}
_SETTINGS = (*_AMOUNTS, "at", "border", "patch", "fill")

Shape: TypeAlias = tuple[tuple[int, int], ...]  # Rows and columns from its first cell.


@dataclass
class Ingredient:
    """A `character` of the legend, a `place`, a `thing`, the `walls` between cells, or the whole `level`.

    `settings` and `draws` hold ranges to draw from.
    """

    kind: str
    subject: str
    settings: dict[str, list[range]] = field(default_factory=dict)
    draws: dict[str, list[range]] = field(default_factory=dict)  # Cell fields, or a thing's attributes.
    title: str = ""  # From the setting `name`.
    ring: str = ""
    series: str = ""  # The characters that it uses in turn, each once.
    shapes: tuple[Shape, ...] = ()
    rewrite: tuple[str, str] | None = None
    left: int = 0  # How many are still to be placed on the present draft.
    is_asked_for: bool = False  # Whether the user gave its amount.

    @property
    def name(self) -> str:
        return self.title or self.subject

    @property
    def characters(self) -> str:
        """All that it may put on the grid."""
        own = (self.series or self.subject) if self.kind == "character" else ""
        return own + own.swapcase() if "paired" in self.settings else own

    def amount(self, rng: Rng, cells: int) -> int:
        if "count" in self.settings:
            return max(0, rng.draw(self.settings["count"]))
        if "density" in self.settings:
            return max(0, (rng.draw(self.settings["density"]) * cells + SCALE // 2) // SCALE)
        return int("at" in self.settings or self.kind == "thing")

    def set(self, setting: str, choices: list[range]) -> None:
        if setting in _AMOUNTS:
            self.settings.pop("density" if setting == "count" else "count", None)
        self.settings[setting] = choices


def exactly(value: int) -> list[range]:
    return [range(value, value + 1)]


def written_recipe(domain: Domain, variant: str | None, value_of: Callable[[Expr], int]) -> list[Ingredient]:
    """A named block is laid over the unnamed one, setting by setting."""
    variants = [name for name in domain.recipes if name]
    if variant not in (None, "", *variants):
        hint = did_you_mean(str(variant), variants, f"its variants are {listed(variants, 'and') or 'none'}")
        raise InputError(f"{domain.name} has no variant called `{variant}`", hint=hint)
    recipe: dict[tuple[str, str], Ingredient] = {}
    for line in (*domain.recipes.get("", ()), *(domain.recipes[variant] if variant else ())):
        subject = str(line.subject)
        ingredient = recipe.setdefault((line.kind, subject), Ingredient(line.kind, subject))
        _read_texts(domain, line, ingredient)
        for setting, choices in line.choices.items():
            ranges = [_range(line, setting, choice, value_of) for choice in choices]
            is_field = line.kind == "character" and setting in domain.fields and setting not in _SETTINGS
            if is_field or (line.kind == "thing" and setting not in _AMOUNTS):
                ingredient.draws[setting] = ranges
            else:
                ingredient.set(setting, ranges)
        drawn = ingredient.characters + ingredient.ring + "".join(ingredient.rewrite or ())
        if strangers := [character for character in drawn if character not in domain.legend]:
            hint = "`ring`, `replace` and `by` list characters, and `paired` needs each letter's other case"
            raise InputError(f'"{strangers[0]}" is not in the legend', line.span, hint=hint)
    return list(recipe.values())


def _read_texts(domain: Domain, line: Hint, item: Ingredient) -> None:
    text = line.text
    item.title, item.ring = text.get("name", item.title), text.get("ring", item.ring)
    if "through" in text:
        characters = list(domain.legend)
        last = characters.index(text["through"]) if text["through"] in characters else -1
        item.series = "".join(characters[characters.index(item.subject) : last + 1])
        if not item.series:
            raise InputError("`through` must name a later character of the legend", line.span)
    if "shapes" in text:
        item.shapes = shapes_in(text["shapes"])
        if not item.shapes or not all(item.shapes) or set(text["shapes"]) - set("#./ "):
            hint = 'draw each with `#` and `.`, and `/` between its rows, as in "## #/# ##/#."'
            raise InputError("these are not shapes", line.span, hint=hint)
    if "replace" in text or "by" in text:
        old, new = item.rewrite = text.get("replace", ""), text.get("by", "")
        if len(old) != len(new) or new.count(item.subject) != old.count(item.subject) + 1:
            hint = f'they must be equally long, and `by` must have one more "{item.subject}"'
            raise InputError("`replace` and `by` do not fit together", line.span, hint=hint)


def shapes_in(drawings: str) -> tuple[Shape, ...]:
    shapes = []
    for drawing in drawings.split():
        rows = drawing.split("/")
        cells = [(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == "#"]
        shapes.append(tuple((row - cells[0][0], column - cells[0][1]) for row, column in cells))
    return tuple(shapes)


def _range(line: Hint, setting: str, choice: Choice, value_of: Callable[[Expr], int]) -> range:
    values = range(value_of(choice.low), value_of(choice.high) + 1)
    if not values:
        raise InputError(f"the range of `{setting}` is empty on a map of this size", line.span)
    if setting == "at" and values.start < 0:
        raise InputError("this cell is off a map of this size", choice.low.span or line.span)
    return values


def eased(item: Ingredient, ease: int, cells: int) -> Ingredient:
    """A recipe is written with roomy maps in mind. Where it yields nothing, it is thinned out step by step."""
    settings = dict(item.settings)
    if ease and "density" in settings:
        share = Fraction(2, 3) ** ease
        settings["density"] = [range(int(r[0] * share), int(r[-1] * share) + 1) for r in settings["density"]]
    is_cramped = ease > 1 and cells < _SMALL_MAP
    if is_cramped:
        settings.pop("border", None)
        settings.pop("maze", None)
    if ease > 3 and "count" in settings:
        lowest = 1 if ease < 7 else 0
        settings["count"] = [range(min(r[0], lowest), min(r[-1], 1) + 1) for r in settings["count"]]
    return replace(item, settings=settings, ring="" if is_cramped or ease >= 7 else item.ring)


def vary_amounts(recipe: list[Ingredient], domain: Domain, rng: Rng) -> None:
    """Half of the time all counts grow alike, since the rules may want them equal.

    The numbers that things are given grow too: some faults show only at a rank that the rules never draw. A place
    may leave its usual cell, since from corner to corner a plan seldom has to turn back.
    """
    shared = rng.pick(_FACTORS["count"][1:]) if rng.below(2) else None
    for item in recipe:
        for setting in _AMOUNTS:
            if setting in item.settings and item.kind != "place":
                factor = shared if shared and setting == "count" else rng.pick(_FACTORS[setting])
                item.set(setting, _scaled(item.settings[setting], factor))
        if item.kind == "place" and "at" in item.settings and rng.below(2):
            item.settings = {"count": item.settings.get("count", exactly(1))}
        attributes = domain.things[item.subject].attributes if item.kind == "thing" else {}
        numbers = [name for name in item.draws if name in attributes and attributes[name].type.numeric]
        item.draws = item.draws | {
            name: _scaled(item.draws[name], rng.pick(_FACTORS["number"])) for name in numbers
        }


def _scaled(choices: list[range], factor: float) -> list[range]:
    return [range(math.ceil(choice[0] * factor), math.ceil(choice[-1] * factor) + 1) for choice in choices]


def named(recipe: list[Ingredient], name: str) -> Ingredient:
    recipe = [item for item in recipe if item.kind != "level"]
    by_name = {item.subject: item for item in recipe} | {item.name: item for item in recipe}
    if name not in by_name:
        names = [item.name for item in recipe]
        hint = did_you_mean(name, names, f"the names are {listed(names, 'and')}")
        raise InputError(f"there is nothing called `{name}` to put on the map", hint=hint)
    return by_name[name]


def adjust(recipe: list[Ingredient], counts: Mapping[str, int], densities: Mapping[str, float]) -> None:
    """Lays the user's amounts over a recipe."""
    for name, count in counts.items():
        item = _asked_for(recipe, name)
        if not is_whole(count) or count < 0:
            raise InputError(f"the count of `{name}` must be a whole number from 0 up")
        if item.kind == "place" and count > 1:
            raise InputError(f"`{name}` is a place, so a map has at most one")
        if item.series and count > len(item.series):
            raise InputError(f"there are only {len(item.series)} characters for `{name}`")
        if item.series and "fill" in item.settings:
            raise InputError(f"`{name}` fill the map, so its size gives their number")
        item.set("count", exactly(int(count)))
    for name, density in densities.items():
        item = _asked_for(recipe, name)
        if not is_finite(density) or not 0 <= density <= 1:
            raise InputError(f"the density of `{name}` must be between 0 and 1")
        item.set("density", exactly(round(float(density) * SCALE)))


def _asked_for(recipe: list[Ingredient], name: str) -> Ingredient:
    item = named(recipe, name)
    if item.is_asked_for:
        raise InputError(f"`{item.name}` has two amounts", hint="give one count or one density")
    item.is_asked_for = True
    return item
