"""Replays one reading of a plan, and ties the verdict to its place in the text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from planner.language.diagnostics import Source, Span
from planner.maps.syntax import span_at
from planner.model.interpreter import Step
from planner.model.problem import Problem
from planner.model.state import State
from planner.validation.readings import WrittenMove
from planner.validation.replay import Validation, replay
from planner.validation.spelling import Choices, Spelling
from planner.validation.tokens import PlanToken


class Verdict(NamedTuple):
    """The moves that were read, and how they fared."""

    moves: list[str]
    validation: Validation
    notes: tuple[str, ...] = ()  # What was skipped or assumed.
    slip: Validation | None = None  # For marking: `unreadable`, if the plan has one word that is no move.

    @property
    def understood(self) -> bool:
        return self.validation.status != "unreadable" and self.slip is None

    def amended(self, **fields: Any) -> "Verdict":
        return self._replace(validation=replace(self.validation, **fields))


@dataclass(frozen=True)
class Judge:
    problem: Problem
    spelling: Spelling
    start: State
    as_game: bool
    source: Source
    notation: str | None  # The one that the user asked for.

    def judged(self, steps: Sequence[WrittenMove]) -> Verdict:
        choices, capitals = [step.choices for step in steps], self.spelling.capitals
        if capitals and all(labels[0].islower() for labels in choices):
            choices = [labels + capitals.get(labels[0], ()) for labels in choices]
        is_settled = all(len(labels) == 1 for labels in choices)
        moves = [labels[0] for labels in choices] if is_settled else list(self._chosen(choices))
        verdict = Verdict(moves, self.replay(moves))
        if not verdict.validation.step:
            return verdict
        bad = steps[verdict.validation.step - 1]
        if len(bad.choices) > 2:
            verdict = verdict.amended(reason="none of the moves that this may stand for applies", _rule=None)
        return verdict.amended(_place=self.span(bad) if bad.end else None)

    def _chosen(self, choices: list[Choices]) -> Iterator[str]:
        """Of each step's labels, the first that applies, or else the one that gets furthest in its action."""
        state, moves = self.start, self.spelling.moves
        for labels in choices:
            lines = {}
            for label in filter(moves.__contains__, labels):
                if isinstance(outcome := self.problem.interpreter.apply(state, label), Step):
                    state, lines = outcome.state, {label: 0}
                    break
                if outcome.span and moves[label].action is moves[labels[0]].action:
                    lines[label] = outcome.span.line
            yield max(lines, key=lines.__getitem__, default=labels[0])

    def agreed(self, verdicts: dict[str, Verdict]) -> Verdict:
        """The first of the verdicts in several notations, unless they give different marks."""
        marks = {n: f"costs {v.validation.cost}" if v.validation else "fails" for n, v in verdicts.items()}
        if len(set(marks.values())) > 1:
            ways = "; ".join(f"with `--plan-notation {name}` it {mark}" for name, mark in marks.items())
            return self.unreadable(f"it can be read in several ways: {ways}")
        name, first = next(iter(verdicts.items()))
        if name in ("labels", "row-column", self.notation):
            return first
        return first._replace(notes=(*first.notes, f"reading it as with --plan-notation {name}"))

    def replay(self, moves: list[str]) -> Validation:
        return replay(self.problem, moves, self.start, self.as_game)

    def unreadable(self, reason: str, token: PlanToken | None = None) -> Verdict:
        return Verdict([], unreadable(reason, token and self.span(token)))

    def span(self, written: PlanToken | WrittenMove) -> Span:
        return span_at(self.source, written.start, written.end - written.start)


def unreadable(reason: str, place: Span | None = None) -> Validation:
    return Validation(status="unreadable", length=0, cost=0, code="unknown-move", reason=reason, _place=place)


def progress(plan: Verdict) -> tuple[bool, float]:
    return bool(plan.validation), plan.validation.step or float("inf")
