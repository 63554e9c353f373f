"""The studio's side of `planner analyse`."""

from collections.abc import Iterator, Mapping
from typing import Any

from planner.design.analyst import Analyst
from planner.studio.world import World, WorldDraft

_MOST_STATES = 1_000_000  # It runs unasked after each edit, so it must not fill the memory.


def analyse(world: World, request: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """What is known after each stage. The mutants are solved only if the request has `mutants`."""
    problem = world.problem(WorldDraft.from_json(request["draft"]))
    for analysis in Analyst(problem, 0, bool(request.get("mutants")), _MOST_STATES).stages():
        groups = {
            heading: [f"Line {mutant.line}: {analysis.sentence(mutant)}" for mutant in mutants]
            for heading, mutants in analysis.groups().items()
        }
        yield {"facts": analysis.facts(), "groups": groups}
