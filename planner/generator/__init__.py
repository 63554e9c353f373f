"""Makes random maps from a rules file: its `generate` blocks, or else its legend, things and checks."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial

from planner.generator.defaults import guessed_recipe
from planner.generator.dice import Dice
from planner.generator.draft import Crowded, Draft, blank_map, unchecked
from planner.generator.layout import lay_out
from planner.generator.recipe import adjust, written_recipe
from planner.generator.writing import grid_rows, native_text, usual_text
from planner.language.diagnostics import InputError
from planner.language.domain import Domain
from planner.limits import LimitReached
from planner.loading import load_domain, loads
from planner.loading.overrides import Overrides
from planner.maps.size import MAX_CELLS, MAX_SIDE
from planner.model.problem import Problem
from planner.model.start_values import computed

__all__ = ["generate"]

# Effort is counted, never timed, so that a seed gives the same map on every machine.
_ATTEMPTS = 500
_FEWEST_ATTEMPTS = 10
_CELLS_TRIED = 2_000_000
_EXPANDED = 50_000
_EXPANDED_PER_CELL = 20
_IDLE_DRAFTS = 20  # After so many maps that are won before the first move, one of them will do.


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
        if not isinstance(value, int) or value < least:
            raise InputError(f"`{name}` must be a whole number from {least} up")
    if rows * cols > MAX_CELLS:
        raise InputError(f"the map would be larger than the limit of {MAX_SIDE}x{MAX_SIDE} cells")
    given = Overrides(parameters=parameters).apply(blank_map(rules, rows, cols))
    written = written_recipe(rules, variant, partial(computed, unchecked(given)))
    dice = Dice(seed)

    def drafts() -> Iterator[Draft | Crowded]:
        for _ in range(max(_FEWEST_ATTEMPTS, min(_ATTEMPTS, _CELLS_TRIED // (rows * cols)))):
            guessed = [] if "" in rules.recipes else guessed_recipe(rules, dice)
            recipe = list({(item.kind, item.subject): item for item in (*guessed, *written)}.values())
            adjust(recipe, counts or {}, densities or {})
            draft = Draft(rules, blank_map(rules, rows, cols), dice)
            draft.map.values.update(given.values)
            try:
                lay_out(draft, recipe)
                yield draft
            except Crowded as crowded:
                yield crowded

    return _first_fit(drafts(), solvable, f"{rules.name} map of {rows} by {cols}")


def _first_fit(drafts: Iterator[Draft | Crowded], solvable: bool, wanted: str) -> Problem:
    idle: list[Problem] = []
    failure: Crowded | InputError | None = None
    searched = 0
    for draft in drafts:
        if isinstance(draft, Crowded):
            failure = failure or draft
            continue
        try:
            problem = _read_back(draft)
        except InputError as error:
            failure = error
            continue
        if not solvable or (length := _plan_length(problem)):
            return problem
        searched += 1
        idle += [problem] * (length == 0)
        if len(idle) == _IDLE_DRAFTS:
            break
    if idle:
        return idle[0]
    hint = "ask for a larger map, or for less on it"
    if searched:
        title = f"found no solvable {wanted}: no plan was found for any of {searched} tries"
        raise InputError(title, hint=f"{hint}; `--unchecked` skips the proof")
    if isinstance(failure, InputError):
        title = f"the rules accept no {wanted} that was tried: {failure.diagnostic.title}"
        raise InputError(*failure.diagnostic._replace(title=title))
    raise InputError(f"there is no room for `{failure}` on a {wanted}", hint=hint)


def _read_back(draft: Draft) -> Problem:
    """The problem is read from the text, so what is proved is the file itself."""
    if text := usual_text(draft):
        rows = grid_rows(draft)
        with suppress(InputError):  # Rows of spaces, say, may not survive as a bare grid.
            problem = loads(text, domain=draft.domain)
            if problem.map.grid is None or list(problem.map.grid.rows) == rows:
                return problem
    return loads(native_text(draft), domain=draft.domain)


def _plan_length(problem: Problem) -> int | None:
    from planner.search import solve

    budget = _EXPANDED + _EXPANDED_PER_CELL * problem.rows * problem.columns
    result = solve(problem, search="greedy", max_expanded=budget)
    if result.limit in ("time", "memory"):
        raise LimitReached(
            result.limit
        )  # Going on to the next draft would make the map depend on the machine.
    return result.length
