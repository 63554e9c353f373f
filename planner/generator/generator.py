"""A request for maps, checked once and then met for any number of seeds."""

import math
import re
from collections.abc import Iterable, Mapping
from functools import partial

from planner.design.mutants import Mutant, without_line
from planner.generator.attempts import first_fit
from planner.generator.climbing import climb
from planner.generator.defaults import guessed_recipe
from planner.generator.draft import MapDraft, blank_map, unchecked
from planner.generator.layout import lay_out
from planner.generator.output import DraftWriter
from planner.generator.recipe import Ingredient, adjust, eased, named, vary_amounts, written_recipe
from planner.generator.rng import Rng
from planner.generator.scrambling import scrambled
from planner.generator.targets import CostRange, Target, cost_bounds
from planner.language.diagnostics import InputError
from planner.language.domain import Domain
from planner.language.tree import SCALE
from planner.loading import load_domain
from planner.loading.inputs import one_or_several
from planner.loading.overrides import Overrides, check_names
from planner.maps.size import MAX_CELLS, MAX_SIDE
from planner.maps.values import require_whole
from planner.model.instance import computed
from planner.model.problem import Problem
from planner.system.files import PathLike

_LINE = re.compile(r"line[: ](\d{1,9})")


class MapGenerator:
    """Takes the keywords of `generate`. `folder` is where the maps will be kept, if that is known."""

    def __init__(
        self,
        domain: PathLike | Domain,
        rows: int,
        cols: int,
        variant: str | None = None,
        counts: Mapping[str, int] | None = None,
        densities: Mapping[str, float] | None = None,
        parameters: Mapping[str, object] | None = None,
        solvable: bool = True,
        cost: CostRange | None = None,
        matters: str | Iterable[str] = (),
        folder: str | None = None,
    ) -> None:
        self.domain = rules = load_domain(domain)
        self.rows, self.columns = require_whole("rows", rows, 1), require_whole("cols", cols, 1)
        check_names("counts", counts)
        check_names("densities", densities)
        if self.rows * self.columns > MAX_CELLS:
            raise InputError(f"the map would be larger than the limit of {MAX_SIDE}x{MAX_SIDE} cells")
        self._counts, self._densities, self._solvable = dict(counts or {}), dict(densities or {}), solvable
        self._given = Overrides(parameters=parameters).apply(blank_map(rules, self.rows, self.columns))
        self._written = written_recipe(rules, variant, partial(computed, unchecked(self._given)))
        checks = rules.recipe_checks.get("", []) + (rules.recipe_checks[variant] if variant else [])
        self.writer = DraftWriter(rules, folder, checks)
        recipe = self._recipe(Rng(0), 0)
        self._target = Target(*cost_bounds(cost), self._mattering(recipe, matters))
        if self._target and not solvable:
            hint = "leave out `--unchecked`: the optimal cost comes from a search"
            raise InputError("a map that is not checked has no known cost", hint=hint)

    def generate(self, seed: int = 0) -> Problem:
        rng = Rng(require_whole("seed", seed, 0))
        wanted = f"{self.domain.name} map of {self.rows} by {self.columns}"
        draft = partial(self.draft, rng)
        fresh = partial(first_fit, draft, self.writer, self.rows * self.columns, self._solvable, wanted)
        if not self._target:
            return fresh().problem
        band = self._target.band(seed, whole_costs=self.domain.cost_unit == 1)
        return climb(fresh, self.writer, self._target, band, wanted)

    def _recipe(self, rng: Rng, ease: int, vary: bool = False) -> list[Ingredient]:
        guessed = [] if self.domain.recipes.get("") else guessed_recipe(self.domain, rng)
        merged = {(item.kind, item.subject): item for item in (*guessed, *self._written)}
        recipe = [eased(item, ease, self.rows * self.columns) for item in merged.values()]
        if vary:
            vary_amounts(recipe, self.domain, rng)
        adjust(recipe, self._counts, self._densities)
        return recipe

    def draft(self, rng: Rng, ease: int, vary: bool = False) -> MapDraft:
        """With `vary`, the amounts that the user has not given stray far from the rules' own."""
        recipe = self._recipe(rng, ease, vary)
        draft = MapDraft(blank_map(self.domain, self.rows, self.columns), rng)
        draft.map.values.update(self._given.values)
        lay_out(draft, recipe)
        level = next((item.settings for item in recipe if item.kind == "level"), {})
        if "least_cost" in level and not self._target.bounds_cost:
            draft.least_cost = rng.draw(level["least_cost"]) / SCALE
        if "scramble" not in level:
            return draft
        moves = max(1, rng.draw(level["scramble"]))
        if self._target.high < math.inf:  # A walk is longer than the best way back, so try 1 to 16 times.
            moves = min(moves, math.ceil(self._target.high) * 2 ** rng.below(5))
        return scrambled(draft, self.writer.read_back(draft), moves)

    def _mattering(
        self, recipe: list[Ingredient], matters: str | Iterable[str]
    ) -> tuple[Ingredient | Mutant, ...]:
        names = one_or_several(matters)
        if not all(isinstance(name, str) for name in names):
            raise InputError("`matters` must be a name or a list of names")
        items = tuple(
            without_line(self.domain, int(line[1]))
            if (line := _LINE.fullmatch(name))
            else named(recipe, name)
            for name in names
        )
        for name, amount in (self._counts | self._densities).items():
            if amount == 0 and named(recipe, name) in items:
                raise InputError(f"`{name}` cannot matter on a map that has none")
        return items
