"""Where a plan's text comes from: an argument, a file, or the map's own file."""

import os
import re
from collections.abc import Sequence

from planner.language.diagnostics import InputError, Source
from planner.maps.text import clean_source, read_source
from planner.model.problem import Problem
from planner.system.files import is_same_file
from planner.validation.spelling import Spelling

_LOOKS_LIKE_PATH = re.compile(r"[/\\]|^~|\.[A-Za-z]\w{0,7}$")


def plan_sources(plan: str | os.PathLike[str] | None, problem: Problem) -> Sequence[Source]:
    """A file's text if there is one, else the argument's own. None, or the map's file, gives the games stored there."""
    if isinstance(plan, str) and plan != "-" and not names_a_file(plan, problem):
        return [clean_source(plan, "<plan>")]
    if plan is not None and not is_same_file(plan, problem.map.source.name):
        return [read_source(plan)]
    if not problem.map.solutions:
        hint = "give a plan: moves such as RRDD, or a file of them"
        raise InputError("this map's file stores no solution for it", hint=hint, file=problem.map.source.name)
    # In a saved game, a star marks the move that the player has stepped back to.
    return [Source(game.name, game.text.replace("*", " ")) for game in problem.map.solutions]


def names_a_file(argument: str, problem: Problem) -> bool:
    """Whether an argument is meant as a path. A misspelt path must not be graded as a bad plan."""
    spelling = Spelling(problem)
    spells_moves = all(map(spelling.labels, spelling.word.findall(argument)))
    if os.path.exists(argument):
        return not (spells_moves and os.path.isdir(argument))
    is_text = spells_moves or "\n" in argument or argument.lstrip().startswith("{")
    return not is_text and bool(_LOOKS_LIKE_PATH.search(argument))
