"""Makes random maps from a rules file: its `generate` blocks, or else its legend, things and checks."""

import os
from collections.abc import Mapping
from functools import partial

from planner.generator.attempts import first_fit
from planner.generator.defaults import guessed_recipe
from planner.generator.dice import Dice
from planner.generator.draft import Draft, blank_map, unchecked
from planner.generator.layout import lay_out
from planner.generator.recipe import adjust, eased, written_recipe
from planner.language.diagnostics import InputError
from planner.language.domain import Domain
from planner.loading import load_domain
from planner.loading.overrides import Overrides, check_names
from planner.maps.size import MAX_CELLS, MAX_SIDE
from planner.maps.values import is_whole
from planner.model.problem import Problem
from planner.model.start_values import computed

__all__ = ["generate"]


def generate(
    domain: str | os.PathLike[str] | Domain,
    *,
    rows: int,
    cols: int,
    seed: int = 0,
    variant: str | None = None,
    counts: Mapping[str, int] | None = None,
    densities: Mapping[str, float] | None = None,
    parameters: Mapping[str, object] | None = None,
    solvable: bool = True,
) -> Problem:
    """A random problem, whose `map.source.text` is its file. The same arguments give the same bytes.

    `counts` and `densities` go by the names in the rules' `generate` block. With `solvable`, a search has
    found a plan for the map, and the interpreter has replayed it.
    """
    rules = load_domain(domain)
    for name, value, least in (("rows", rows, 1), ("cols", cols, 1), ("seed", seed, 0)):
        if not is_whole(value) or value < least:
            raise InputError(f"`{name}` must be a whole number from {least} up")
    rows, cols, seed = int(rows), int(cols), int(seed)
    check_names("counts", counts)
    check_names("densities", densities)
    if rows * cols > MAX_CELLS:
        raise InputError(f"the map would be larger than the limit of {MAX_SIDE}x{MAX_SIDE} cells")
    given = Overrides(parameters=parameters).apply(blank_map(rules, rows, cols))
    written = written_recipe(rules, variant, partial(computed, unchecked(given)))
    dice = Dice(seed)

    def draft(ease: int) -> Draft:
        guessed = [] if "" in rules.recipes else guessed_recipe(rules, dice)
        merged = {(item.kind, item.subject): item for item in (*guessed, *written)}
        recipe = [eased(item, ease, rows * cols) for item in merged.values()]
        adjust(recipe, counts or {}, densities or {})
        made = Draft(rules, blank_map(rules, rows, cols), dice)
        made.map.values.update(given.values)
        lay_out(made, recipe)
        return made

    return first_fit(draft, rows * cols, solvable, f"{rules.name} map of {rows} by {cols}")
