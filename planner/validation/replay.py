"""Replays a plan on the interpreter, and says where and why it fails."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from planner.language.diagnostics import Span, did_you_mean, listed, number_text
from planner.model.interpreter import Replay
from planner.model.problem import Problem
from planner.model.state import State
from planner.model.turns import take_turn
from planner.validation.goal import unmet_goal

if TYPE_CHECKING:
    from planner.search.result import Result

Code = Literal["unknown-move", "illegal-move", "goal-not-reached", "no-plan"]
FIELDS = ("status", "length", "cost", "step", "code", "reason", "optimal_cost", "excess", "limit", "remark")
_MOST_LABELS_LISTED = 12


@dataclass(frozen=True, kw_only=True)
class Validation:
    """The outcome of `validate`. It is true if the plan is valid."""

    status: Literal["valid", "invalid", "unreadable"]
    length: int
    cost: int | float | None  # Of the moves before the first bad one. None if it says that no plan exists.
    step: int | None = None  # The first bad move, counting from 1.
    code: Code | None = None
    reason: str | None = None
    remark: str | None = None  # On what a valid answer claims.
    optimal_cost: int | float | None = None  # If asked for and proved.
    excess: int | float | None = None
    limit: str | None = None  # What kept the optimal cost from being proved.
    _rule: Span | None = field(default=None, repr=False, compare=False)
    _place: Span | None = field(default=None, repr=False, compare=False)  # In the plan's text.

    def __bool__(self) -> bool:
        return self.status == "valid"

    def to_json(self) -> dict[str, Any]:
        """The fields that `planner validate --json` prints."""
        fields = {name: getattr(self, name) for name in FIELDS}
        return {name: value for name, value in fields.items() if value is not None or name in FIELDS[:6]}


_UNSETTLED = "it says that no plan exists, and no search has settled that"  # Until `graded` does.
NO_PLAN = Validation(status="unreadable", length=0, cost=None, code="no-plan", reason=_UNSETTLED)


def replay(problem: Problem, moves: Sequence[str], start: State, as_game: bool) -> Validation:
    labels = problem.game_moves if as_game else problem.moves
    known = next((index for index, move in enumerate(moves) if move not in labels), len(moves))
    run = partial(_play, problem) if as_game else problem.interpreter.replay
    state, cost, steps, refusal = run(moves[:known], start)
    state = state or run(moves[:steps], start).state  # The last good one.
    assert state
    outcome = Validation(status="valid", length=len(moves), cost=problem.cost_value(cost))
    failed = replace(outcome, status="invalid")
    cell = divmod(state.here, problem.columns) if problem.domain.has_agent else None
    if refusal:
        place, why = f" from {cell}" if cell else "", refusal.reason
        if problem.domain.tick:
            from planner.model.collisions import why_refused

            place += f" in time step {len(problem.time_steps(moves[: steps + 1], start))}"
            why = why_refused(problem, state, moves[steps], refusal)
        reason = f"`{moves[steps]}`{place}: {why}"
        return replace(failed, step=steps + 1, code="illegal-move", reason=reason, _rule=refusal.span)
    if known < len(moves):
        return replace(failed, step=known + 1, code="unknown-move", reason=why_unknown(problem, moves[known]))
    if not problem.interpreter.is_goal(state):
        unmet = unmet_goal(problem, state)
        subject = "the plan" if moves else "the plan has no moves, so it"
        reason = f"{subject} ends {f'at {cell}, ' if cell else ''}where the goal does not hold: "
        reason += "; ".join(part.text for part in unmet)
        return replace(failed, code="goal-not-reached", reason=reason, _rule=unmet[0].span)
    return outcome


def graded(problem: Problem, validation: Validation, best: Result) -> Validation:
    """A validation beside the outcome of an optimal search, which also settles a claim that no plan exists."""
    if validation.code == "no-plan" and best.status == "unsolvable":
        return Validation(status="valid", length=0, cost=None, remark="no plan exists, as it says")
    if validation.code == "no-plan" and best.moves is not None:
        validation = replace(validation, status="invalid", reason="it says that no plan exists, but one does")
    if not best.optimal or best.cost is None:
        return replace(validation, limit=best.limit)
    if validation and validation.cost is not None:
        excess = round((validation.cost - best.cost) * problem.domain.cost_unit)
        validation = replace(validation, excess=problem.cost_value(excess))
    return replace(validation, optimal_cost=best.cost)


def excess_text(excess: float, optimal_cost: float | None) -> str:
    if excess == 0:
        return "optimal"
    side = "above" if excess > 0 else "below"  # A game's extra moves may beat every plan.
    return f"{number_text(abs(excess))} {side} the optimal {number_text(optimal_cost)}"


def _play(problem: Problem, moves: Sequence[str], state: State) -> Replay:
    """In a game, a move that does not apply only wastes a turn, unless it loses."""
    cost = 0
    for steps, move in enumerate(moves):
        turn = take_turn(problem, state, move)
        if turn.lost:
            return Replay(state, cost, steps, turn.refusal)
        state, cost = turn.state, cost + turn.cost
    return Replay(state, cost, len(moves), None)


def why_unknown(problem: Problem, word: str) -> str:
    if word in problem.game_moves:
        return f"`{word}` is a move only in a game; validate the plan as a game"
    shown = "".join(c if c.isprintable() else "?" for c in word[:40])
    if len(problem.moves) <= _MOST_LABELS_LISTED:
        hint = f"the moves are {listed(problem.moves, 'and')}"
    else:
        hint = did_you_mean(word, problem.moves, f"this map's labels are like `{next(iter(problem.moves))}`")
    return f"`{shown}` is not a move; {hint}"
