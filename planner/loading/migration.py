"""Reads a map by a bundled domain's rules of the first release, for the games and PDDL plans stored with it."""

from copy import copy
from pathlib import Path

from planner.language.diagnostics import InputError
from planner.loading.domains import bundled_path, bundled_source, domain_in
from planner.maps.text import read_source
from planner.model.problem import Problem


def earlier_problem(problem: Problem) -> Problem | None:
    """None unless those rules kept other variables, and can read this map."""
    domain = problem.domain
    path = Path(bundled_path(domain.name)).with_name("earlier.rules")
    if not path.is_file() or domain.source.text != bundled_source(domain.name).text:
        return None
    map = copy(problem.map)
    map.domain = domain_in(read_source(path))
    try:
        return Problem(map)
    except InputError:
        return None
