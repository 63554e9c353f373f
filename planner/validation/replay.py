"""Replays a plan on the interpreter, and says where and why it fails."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from planner.language.diagnostics import Span, did_you_mean, listed
from planner.language.tree import Expr, Op
from planner.model.frames import Undefined
from planner.model.interpreter import Refusal
from planner.model.problem import Problem
from planner.model.state import State

if TYPE_CHECKING:
    from planner.search.result import Result

Code = Literal["unknown-move", "illegal-move", "goal-not-reached"]
_MOST_LABELS_LISTED = 12


@dataclass(frozen=True, kw_only=True)
class Validation:
    """The outcome of `validate`. It is true if the plan is valid."""

    status: Literal["valid", "invalid"]
    length: int
    cost: int | float  # Of the moves before the first bad one.
    step: int | None = None  # The first bad move, counting from 1.
    code: Code | None = None
    reason: str | None = None
    optimal_cost: int | float | None = None  # If asked for and proved.
    excess: int | float | None = None
    limit: str | None = None  # What kept the optimal cost from being proved.
    _rule: Span | None = field(default=None, repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.status == "valid"

    def to_json(self) -> dict[str, Any]:
        """The fields that `planner validate --json` prints."""
        fields = {
            name: getattr(self, name) for name in ("status", "length", "cost", "step", "code", "reason")
        }
        asked = {name: getattr(self, name) for name in ("optimal_cost", "excess", "limit")}
        return fields | {name: value for name, value in asked.items() if value is not None}


def replay(
    problem: Problem, moves: Sequence[str], *, as_game: bool = False, start: State | None = None
) -> Validation:
    domain = problem.domain
    labels = domain.game_moves if as_game else domain.moves
    known = next((index for index, move in enumerate(moves) if move not in labels), len(moves))
    run = _play if as_game else _follow
    state, cost, steps, refusal = run(problem, moves[:known], start or problem.initial)
    outcome = Validation(status="valid", length=len(moves), cost=problem.cost_value(cost))
    failed, cell = replace(outcome, status="invalid"), divmod(state.here, problem.columns)
    if refusal:
        reason = f"`{moves[steps]}` from {cell}: {refusal.reason}"
        return replace(failed, step=steps + 1, code="illegal-move", reason=reason, _rule=refusal.span)
    if known < len(moves):
        return replace(failed, step=known + 1, code="unknown-move", reason=_unknown(problem, moves[known]))
    if not problem.interpreter.is_goal(state):
        rule = _unmet_part(problem, state).span
        reason = f"the plan ends at {cell}, where the goal does not hold"
        return replace(failed, code="goal-not-reached", reason=reason, _rule=rule)
    return outcome


def graded(problem: Problem, validation: Validation, best: Result) -> Validation:
    """A validation beside the outcome of an optimal search."""
    if not best.optimal or best.cost is None:
        return replace(validation, limit=best.limit)
    if not validation:
        return replace(validation, optimal_cost=best.cost)
    excess = problem.cost_value(round((validation.cost - best.cost) * problem.domain.cost_unit))
    return replace(validation, optimal_cost=best.cost, excess=excess)


def _follow(problem: Problem, moves: Sequence[str], start: State) -> tuple[State, int, int, Refusal | None]:
    """The last good state, the cost and the number of moves up to it, and what refused the next move."""
    state, cost, steps, refusal = problem.interpreter.replay(moves, start)
    state = state or problem.interpreter.replay(moves[:steps], start).state
    assert state
    return state, cost, steps, refusal


def _play(problem: Problem, moves: Sequence[str], state: State) -> tuple[State, int, int, Refusal | None]:
    """As `_follow`, but a move that does not apply only wastes a turn, unless it loses the game."""
    cost = 0
    for steps, move in enumerate(moves):
        outcome = problem.interpreter.apply(state, move)
        if not isinstance(outcome, Refusal):
            state, cost = outcome.state, cost + outcome.cost
        elif outcome.lost:
            return state, cost, steps, outcome
        else:
            cost += problem.domain.cost_unit
    return state, cost, len(moves), None


def _unknown(problem: Problem, word: str) -> str:
    domain = problem.domain
    if word in domain.game_moves:
        return f"`{word}` is a move only in a game; validate the plan as a game"
    shown = "".join(c if c.isprintable() else "?" for c in word[:40])
    if word[:1].isdecimal() and not any(label[0].isdecimal() for label in domain.moves):
        hint = "write repeated moves out in full, and number a list with `1.`, `2.` at the start of each line"
    elif len(domain.moves) <= _MOST_LABELS_LISTED:
        hint = f"the moves are {listed(domain.moves, 'and')}"
    else:
        hint = did_you_mean(word, domain.moves, f"{domain.name} has no such label")
    return f"`{shown}` is not a move; {hint}"


def _unmet_part(problem: Problem, state: State) -> Expr:
    evaluator = problem.evaluator
    for part in _conjuncts(problem.domain.goal):
        try:
            if not evaluator.compile(part)(evaluator.frame(state)):
                return part
        except Undefined:
            return part
    return problem.domain.goal


def _conjuncts(condition: Expr) -> Iterator[Expr]:
    if condition.op is Op.AND:
        for part in condition.args:
            yield from _conjuncts(part)
    else:
        yield condition
