"""Replays one reading of a plan, and ties the verdict to its place in the text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from planner.language.diagnostics import Source, Span
from planner.maps.syntax import span_at
from planner.model.interpreter import Refusal
from planner.model.problem import Problem
from planner.model.state import State
from planner.validation.readings import WrittenMove
from planner.validation.replay import Validation, replay
from planner.validation.spelling import Spelling
from planner.validation.tokens import PlanToken


class Verdict(NamedTuple):
    """The moves that were read, and how they fared."""

    moves: list[str]
    validation: Validation
    notes: tuple[str, ...] = ()  # What was skipped or assumed.
    slip: Validation | None = None  # For marking: `unreadable`, if the plan has one word that is no move.


@dataclass(frozen=True)
class Judge:
    problem: Problem
    spelling: Spelling
    start: State
    as_game: bool
    source: Source

    def judged(self, steps: Sequence[WrittenMove]) -> Verdict:
        moves = self._chosen(steps)
        plan = Verdict(moves, self.replay(moves))
        if not plan.validation and self.is_small(moves):
            either = [step._replace(choices=self.spelling.either_case(step.choices[0])) for step in steps]
            moves = self._chosen(either)
            plan = max(plan, Verdict(moves, self.replay(moves)), key=progress)
        if plan.validation.step and (bad := steps[plan.validation.step - 1]).end:
            return plan._replace(validation=replace(plan.validation, _place=self.span(bad)))
        return plan

    def is_small(self, moves: list[str]) -> bool:
        """Whether the plan is all in small letters, in rules where a capital is another move."""
        used = set(moves)
        known = all(move.islower() and move in self.spelling.moves for move in used)
        return known and any(len(self.spelling.either_case(move)) > 1 for move in used)

    def _chosen(self, steps: Sequence[WrittenMove]) -> list[str]:
        if all(len(step.choices) == 1 for step in steps):
            return [step.choices[0] for step in steps]
        return list(self._applicable(steps))

    def _applicable(self, steps: Sequence[WrittenMove]) -> Iterator[str]:
        """Of each step's choices, the first that applies."""
        state, apply = self.start, self.problem.interpreter.apply
        for step in steps:
            outcomes = (
                (label, apply(state, label)) for label in step.choices if label in self.spelling.moves
            )
            applying = ((label, o.state) for label, o in outcomes if not isinstance(o, Refusal))
            label, state = next(applying, (step.choices[0], state))
            yield label

    def replay(self, moves: list[str]) -> Validation:
        return replay(self.problem, moves, as_game=self.as_game, start=self.start)

    def unreadable(self, reason: str, token: PlanToken | None = None) -> Verdict:
        return Verdict([], unreadable(reason, token and self.span(token)))

    def span(self, written: PlanToken | WrittenMove) -> Span:
        return span_at(self.source, written.start, written.end - written.start)


def unreadable(reason: str, place: Span | None = None) -> Validation:
    return Validation(status="unreadable", length=0, cost=0, code="unknown-move", reason=reason, _place=place)


def progress(plan: Verdict) -> tuple[bool, float]:
    return bool(plan.validation), plan.validation.step or float("inf")
