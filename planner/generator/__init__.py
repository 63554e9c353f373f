"""Makes random maps from a rules file: its `generate` blocks, or else its legend, things and checks."""

from collections.abc import Iterable, Mapping

from planner.generator.generator import MapGenerator
from planner.generator.targets import CostRange
from planner.language.domain import Domain
from planner.model.problem import Problem
from planner.system.files import PathLike

__all__ = ["MapGenerator", "generate"]


def generate(
    domain: PathLike | Domain,
    *,
    rows: int,
    cols: int,
    seed: int = 0,
    variant: str | None = None,
    counts: Mapping[str, int] | None = None,
    densities: Mapping[str, float] | None = None,
    parameters: Mapping[str, object] | None = None,
    solvable: bool = True,
    cost: CostRange | None = None,
    matters: str | Iterable[str] = (),
) -> Problem:
    """A random problem, whose `map.source.text` is its file. The same arguments give the same bytes.

    `counts`, `densities` and `matters` go by the names in the rules' `generate` block. With `solvable`, a
    plan has been found for the map, and the interpreter has replayed it. The optimal cost is proved to lie
    in `cost`, a pair such as `(20, 30)`, and to change without each ingredient that `matters`.
    """
    request = variant, counts, densities, parameters, solvable, cost, matters
    return MapGenerator(domain, rows, cols, *request).generate(seed)
