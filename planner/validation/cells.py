"""Turns a list of cells into moves: those that take the agent from each to the next, or those that name them."""

import re
from itertools import groupby
from typing import TypeAlias

from planner.model.interpreter import Step
from planner.validation.judge import Judge, Verdict
from planner.validation.readings import WrittenMove
from planner.validation.tokens import PlanToken

Cells: TypeAlias = list[tuple[tuple[int, int], PlanToken]]  # Each as a row and a column, and as written.
_COLUMN_FIRST = re.compile(r"\bcol(?:umn)?[\"', ;\t]+row\b", re.IGNORECASE)  # As a table's header.
CELL_NOTATIONS = {  # Each with how it departs from the planner's own.
    "-".join([axes, *more]): ([axes] if axes == "x-y" else []) + more
    for more in ([], ["from-1"], ["backwards"], ["from-1", "backwards"])
    for axes in ("row-column", "x-y")
}


def in_cells(judge: Judge, tokens: list[PlanToken]) -> Verdict:
    """Of the notations in which the list begins at the start, those nearest the planner's own must agree."""
    problem, has_agent = judge.problem, judge.problem.domain.has_agent
    names = notations_for(judge)
    paths = {name: path_in(tokens, name) for name in names if has_agent or "backwards" not in name}
    follow = _walked if has_agent else _as_arguments
    found = {name: verdict for name, path in paths.items() if (verdict := follow(judge, path))}
    valid = [name for name in found if found[name].validation]
    start = divmod(judge.start.here, problem.columns)
    changes = {name: len(CELL_NOTATIONS[name]) for name in found if has_agent and paths[name][0][0] == start}
    likeliest = [name for name in changes if changes[name] == min(changes.values())]
    if names[0] in valid:
        likeliest = names[:1]
    elif set(likeliest).isdisjoint(valid):
        likeliest += valid
    chosen = likeliest or [name for name in found if name == names[0] or not has_agent][:1]
    if has_agent and not valid and len(tokens) > 2 and all(max(map(abs, t.numbers)) == 1 for t in tokens):
        return judge.unreadable("offsets are not read; write the cells or the moves", tokens[0])
    if chosen:
        return judge.agreed({name: found[name] for name in chosen})
    if has_agent:
        return judge.unreadable(f"the list of cells neither begins nor ends at the start, {start}", tokens[0])
    return judge.unreadable("paths of cells are not read for several movers; write the moves", tokens[0])


def notations_for(judge: Judge) -> list[str]:
    """The one that was asked for, or else all that a table's header allows."""
    if judge.notation in CELL_NOTATIONS:
        return [judge.notation]
    axes = "x-y" if _COLUMN_FIRST.search(judge.source.text) else ""
    return [name for name in CELL_NOTATIONS if name.startswith(axes)]


def stopped(judge: Judge, steps: list[WrittenMove], reason: str, token: PlanToken) -> Verdict:
    """The verdict on a path whose next cell no move leads to."""
    verdict = judge.judged(steps).amended(status="invalid", code="illegal-move", reason=reason)
    return verdict.amended(step=len(steps) + 1, _place=judge.span(token), _rule=None)


def path_in(tokens: list[PlanToken], notation: str) -> Cells:
    departures = CELL_NOTATIONS[notation]
    row, column = (1, 0) if "x-y" in departures else (0, 1)
    origin = 1 if "from-1" in departures else 0
    path = [((token.numbers[row] - origin, token.numbers[column] - origin), token) for token in tokens]
    return path[::-1] if "backwards" in departures else path


def _as_arguments(judge: Judge, path: Cells) -> Verdict | None:
    """With no agent, a cell can only be a move's argument. None if one of them is not."""
    by_cell = judge.spelling.taking("cell")
    steps = [WrittenMove(by_cell[judge.problem.cell_at(*cell)], t.start, t.end) for cell, t in path]
    return judge.judged(steps) if all(step.choices for step in steps) else None


def _walked(judge: Judge, path: Cells) -> Verdict | None:
    """None if the path begins neither at the start nor one move from it."""
    problem, state, by_direction = judge.problem, judge.start, judge.spelling.taking("direction")
    by_offset = {offset: by_direction[index] for index, offset in enumerate(problem.domain.offsets)}
    here = divmod(state.here, problem.columns)
    path = [next(repeats) for _, repeats in groupby(path, lambda item: item[0])]
    names_start = path[0][0] == here
    ahead = path[1:] if names_start else path
    steps: list[WrittenMove] = []
    for cell, token in ahead:
        towards = by_offset.get((cell[0] - here[0], cell[1] - here[1]), ())
        tried = {label: problem.interpreter.apply(state, label) for label in (*towards, *problem.moves)}
        legal = {label: step for label, step in tried.items() if isinstance(step, Step)}
        arriving = [label for label in legal if divmod(legal[label].state.here, problem.columns) == cell]
        if arriving:
            label = min(arriving, key=lambda label: legal[label].cost)
            steps.append(WrittenMove((label,), token.start, token.end))
            state, here = legal[label].state, cell
            continue
        reason = f"no move leads from {here} to {cell}"
        if towards and legal.keys().isdisjoint(towards):  # The replay says which rule refuses the step.
            verdict = judge.judged([*steps, WrittenMove(towards, token.start, token.end)])
        elif not steps and not names_start:
            return None
        elif towards or sum(map(len, by_offset.values())) < len(problem.moves):
            # Where the agent turns or slides, cells do not say which moves were made.
            return judge.unreadable(f"{reason}; in this world, write the moves and not the cells", token)
        else:
            verdict = stopped(judge, steps, reason, token)
        return verdict.amended(length=len(ahead))
    return judge.judged(steps)
