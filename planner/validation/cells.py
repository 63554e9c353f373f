"""Turns a list of the agent's cells into the moves that lead from each to the next."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from planner.language.domain import COMPASS
from planner.model.interpreter import Step
from planner.model.problem import Problem
from planner.model.state import State
from planner.validation.judge import Judge, Plan
from planner.validation.readings import WrittenMove
from planner.validation.spelling import Choices, Spelling
from planner.validation.tokens import Token

Cell: TypeAlias = tuple[int, int]
_DIRECTIONS = {offset: name for name, offset in COMPASS.items()}
_NOTATIONS = {
    "(row, column)": (1, 0),
    "(x, y)": (-1, 0),
    "(row, column) from 1": (1, 1),
    "(x, y) from 1": (-1, 1),
}


class Gap(NamedTuple):
    """Two cells that no move joins. It is a `fault` if the writer cannot have meant anything else."""

    token: Token
    here: Cell
    there: Cell
    fault: bool


class Route(NamedTuple):
    """The cells in one notation. The moves stop short at a `gap`."""

    notation: str
    names_start: bool
    length: int
    steps: list[WrittenMove]
    gap: Gap | None


def in_cells(judge: Judge, cells: list[Token]) -> Plan:
    problem = judge.problem
    if not problem.domain.has_agent:
        return _on_cells(judge, cells)
    found = [
        (route, _on_route(judge, route)) for route in _routes(problem, judge.start, judge.spelling, cells)
    ]
    if not found:
        start = divmod(judge.start.here, problem.columns)
        return judge.unreadable(f"the list of cells does not begin at the start, {start}", cells[0])
    route, plan = max(found, key=lambda pair: bool(pair[1].validation))
    if route is not found[0][0] and found[0][0].names_start:
        reason = f"the plan is valid if its cells are {route.notation}, but not if {found[0][0].notation}"
        return judge.unreadable(reason, cells[0])
    assumed = route.notation != "(row, column)"
    return plan._replace(notes=(f"reading the cells as {route.notation}",) * assumed)


def _on_cells(judge: Judge, cells: list[Token]) -> Plan:
    """With no agent, a cell can only be a move's argument."""
    plans = [
        (judge.judged(steps), notation)
        for notation, steps in _as_arguments(judge.problem, judge.spelling, cells)
    ]
    if not plans:
        return judge.unreadable("these are not cells that a move can name; write the moves' labels", cells[0])
    plan, notation = max(plans, key=lambda pair: bool(pair[0].validation))
    return plan._replace(notes=(f"reading the cells as {notation}",))


def _on_route(judge: Judge, route: Route) -> Plan:
    plan = judge.judged(route.steps)
    if route.gap is None:
        return plan
    token, here, there, fault = route.gap
    reason = f"no move leads from {here} to {there}"
    if not fault:
        return judge.unreadable(f"{reason}; in this world, write the moves and not the cells", token)
    failed = replace(plan.validation, status="invalid", code="illegal-move", reason=reason, _rule=None)
    step, place = len(plan.moves) + 1, judge.span(token.start, token.end)
    return Plan(plan.moves, replace(failed, step=step, length=route.length, _place=place))


def _routes(problem: Problem, start: State, spelling: Spelling, tokens: list[Token]) -> list[Route]:
    """A route for each notation in which the list begins at the start or one move from it, the likeliest first."""
    found = []
    for notation in _NOTATIONS:
        cells = _cells(tokens, notation)
        names_start = cells[0] == divmod(start.here, problem.columns)
        route = Route(
            notation, names_start, len(cells) - names_start, *_follow(problem, start, spelling, cells, tokens)
        )
        if names_start or route.steps:
            found.append(route)
    return sorted(found, key=lambda route: (route.notation != "(row, column)", not route.names_start))


def _as_arguments(
    problem: Problem, spelling: Spelling, tokens: list[Token]
) -> Iterator[tuple[str, list[WrittenMove]]]:
    """For each notation in which every cell is the argument of a move, those moves."""
    for notation in _NOTATIONS:
        moves = [spelling.by_cell.get(problem.cell_at(*cell), ()) for cell in _cells(tokens, notation)]
        if all(moves):
            yield (
                notation,
                [WrittenMove(labels, t.start, t.end) for labels, t in zip(moves, tokens, strict=True)],
            )


def _cells(tokens: list[Token], notation: str) -> list[Cell]:
    order, origin = _NOTATIONS[notation]
    return [(token.numbers[::order][0] - origin, token.numbers[::order][1] - origin) for token in tokens]


def _follow(
    problem: Problem, state: State, spelling: Spelling, cells: list[Cell], tokens: list[Token]
) -> tuple[list[WrittenMove], Gap | None]:
    steps: list[WrittenMove] = []
    for index, (cell, token) in enumerate(zip(cells, tokens, strict=True)):
        here = divmod(state.here, problem.columns)
        if cell == here:
            continue
        towards = _towards(spelling, here, cell)
        outcomes = dict(_outcomes(problem, state, (*towards, *problem.moves)))
        arriving = [label for label, o in outcomes.items() if divmod(o.state.here, problem.columns) == cell]
        if arriving:
            label = min(arriving, key=lambda label: outcomes[label].cost)
            steps.append(WrittenMove((label,), token.start, token.end))
            state = outcomes[label].state
        elif towards and outcomes.keys().isdisjoint(towards):
            # The replay will say which rule refuses it. The later cells are read as plain steps.
            rest = zip(pairwise([here, *cells[index:]]), tokens[index:], strict=True)
            ahead = [(_towards(spelling, a, b) or towards, t) for (a, b), t in rest if a != b]
            return steps + [WrittenMove(labels[:1], t.start, t.end) for labels, t in ahead], None
        else:
            # Where the agent turns or slides, cells do not say which moves were made.
            directed = sum(map(len, spelling.by_direction.values())) == len(problem.moves)
            return steps, Gap(token, here, cell, fault=directed and not towards)
    return steps, None


def _towards(spelling: Spelling, here: Cell, there: Cell) -> Choices:
    return spelling.by_direction.get(_DIRECTIONS.get((there[0] - here[0], there[1] - here[1]), ""), ())


def _outcomes(problem: Problem, state: State, labels: tuple[str, ...]) -> Iterator[tuple[str, Step]]:
    for label in dict.fromkeys(labels):
        if isinstance(outcome := problem.interpreter.apply(state, label), Step):
            yield label, outcome
