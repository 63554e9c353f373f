"""Turns a list of cells into moves: those that take the agent from each to the next, or those that name them."""

from dataclasses import replace
from itertools import groupby
from typing import TypeAlias

from planner.language.domain import COMPASS
from planner.model.interpreter import Step
from planner.validation.judge import Judge, Verdict
from planner.validation.readings import WrittenMove
from planner.validation.tokens import PlanToken

Cell: TypeAlias = tuple[int, int]
Path: TypeAlias = list[tuple[Cell, PlanToken]]
_DIRECTIONS = {offset: name for name, offset in COMPASS.items()}
_NOTATIONS = {
    "(row, column)": (1, 0),
    "(x, y)": (-1, 0),
    "(row, column) from 1": (1, 1),
    "(x, y) from 1": (-1, 1),
}


def in_cells(judge: Judge, tokens: list[PlanToken]) -> Verdict:
    paths = {notation: _path(tokens, notation) for notation in _NOTATIONS}
    follow = _walked if judge.problem.domain.has_agent else _as_arguments
    found = {notation: verdict for notation, path in paths.items() if (verdict := follow(judge, path))}
    start = divmod(judge.start.here, judge.problem.columns)
    if not found and judge.problem.domain.has_agent:
        return judge.unreadable(f"the list of cells does not begin at the start, {start}", tokens[0])
    if not found:
        return judge.unreadable(
            "these are not cells that a move can name; write the moves' labels", tokens[0]
        )
    order = sorted(found, key=lambda name: (name != "(row, column)", paths[name][0][0] != start))
    chosen = max(order, key=lambda name: bool(found[name].validation))
    if chosen != order[0] and paths[order[0]][0][0] == start:
        return judge.unreadable(
            f"the plan is valid if its cells are {chosen}, but not if {order[0]}", tokens[0]
        )
    if chosen == "(row, column)":
        return found[chosen]
    return found[chosen]._replace(notes=(f"reading the cells as {chosen}",))


def _path(tokens: list[PlanToken], notation: str) -> Path:
    order, origin = _NOTATIONS[notation]
    return [
        ((token.numbers[::order][0] - origin, token.numbers[::order][1] - origin), token) for token in tokens
    ]


def _as_arguments(judge: Judge, path: Path) -> Verdict | None:
    """With no agent, a cell can only be a move's argument. None if one of them is not."""
    by_cell, cell_at = judge.spelling.by_cell, judge.problem.cell_at
    steps = [WrittenMove(by_cell.get(cell_at(*cell), ()), token.start, token.end) for cell, token in path]
    return judge.judged(steps) if all(step.choices for step in steps) else None


def _walked(judge: Judge, path: Path) -> Verdict | None:
    """None if the path begins neither at the start nor one move from it."""
    problem, state, by_direction = judge.problem, judge.start, judge.spelling.by_direction
    here = divmod(state.here, problem.columns)
    path = [next(repeats) for _, repeats in groupby(path, lambda item: item[0])]
    names_start = path[0][0] == here
    ahead = path[1:] if names_start else path
    steps: list[WrittenMove] = []
    for cell, token in ahead:
        towards = by_direction.get(_DIRECTIONS.get((cell[0] - here[0], cell[1] - here[1]), ""), ())
        tried = {label: problem.interpreter.apply(state, label) for label in (*towards, *problem.moves)}
        legal = {label: step for label, step in tried.items() if isinstance(step, Step)}
        arriving = [
            label for label, step in legal.items() if divmod(step.state.here, problem.columns) == cell
        ]
        if arriving:
            label = min(arriving, key=lambda label: legal[label].cost)
            steps.append(WrittenMove((label,), token.start, token.end))
            state, here = legal[label].state, cell
            continue
        reason = f"no move leads from {here} to {cell}"
        if towards and legal.keys().isdisjoint(towards):  # The replay says which rule refuses the step.
            moves, failed, *_ = judge.judged([*steps, WrittenMove(towards, token.start, token.end)])
        elif not steps and not names_start:
            return None
        elif towards or sum(map(len, by_direction.values())) < len(problem.moves):
            # Where the agent turns or slides, cells do not say which moves were made.
            return judge.unreadable(f"{reason}; in this world, write the moves and not the cells", token)
        else:
            moves, failed, *_ = judge.judged(steps)
            failed = replace(failed, status="invalid", code="illegal-move", reason=reason, _rule=None)
            failed = replace(failed, step=len(steps) + 1, _place=judge.span(token))
        return Verdict(moves, replace(failed, length=len(ahead)))
    return judge.judged(steps)
