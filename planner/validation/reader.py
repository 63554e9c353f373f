"""Reads a plan as people and their programs write it, and judges it.

A text may have several readings: `(2, 3)` is a row and a column or an x and a y, and the 2 of `R2D` belongs
to either letter. Each is replayed, and a plan is called invalid only if it is wrong however it is read.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from planner.language.diagnostics import Source, Span
from planner.maps.syntax import span_at
from planner.model.interpreter import Refusal
from planner.model.problem import Problem
from planner.model.state import State
from planner.validation.cells import Route, as_arguments, routes
from planner.validation.documents import plan_in_json
from planner.validation.passages import Layout, Passage, blank
from planner.validation.readings import Step, cells_in, move_readings, steps_of
from planner.validation.replay import Validation, replay, why_unknown
from planner.validation.spelling import INITIALS, Spelling
from planner.validation.tokens import Token

_COMMENT = re.compile(r"#.*|(?<!\S)//.*|\x1b\[[\d;]*m")  # Or a terminal's colour code.
_NAME = re.compile("[A-Z][a-z]{2,}")
_WORD = 4  # So few initials may be a word, such as `news`.
_NUMBERS_HINT = "write counts as in `3R2D`, and number a list with `1.`, `2.` at the start of each line"


class Plan(NamedTuple):
    """`notes` say what was skipped or assumed."""

    moves: list[str]
    validation: Validation
    notes: tuple[str, ...] = ()


class PlanReader:
    """Reads plans for one problem."""

    def __init__(self, problem: Problem, *, as_game: bool = False, start: State | None = None) -> None:
        self._problem, self._as_game, self._start = problem, as_game, start or problem.initial
        self._spelling = Spelling(problem)
        self._source = Source("", "")

    def read_labels(self, words: Iterable[str]) -> Plan:
        """A list with one move in each item."""
        self._source = Source("", "")
        words = [word.strip() for word in words]
        read = {word: self._spelling.read(word) or () for word in set(words)}
        steps = {word: Step(moves[0] if len(moves) == 1 else (word,)) for word, moves in read.items()}
        return self._judged([steps[word] for word in words])

    def read(self, source: Source) -> Plan:
        self._source, spelling = source, self._spelling
        text = _COMMENT.sub(blank, source.text)
        if plan := self._plain(text):
            return plan
        if "\0" in text:
            return self._unreadable(
                "it is not plain text; it may be a PDF, a picture or a word processor's file"
            )
        if "{" not in spelling.characters and (held := plan_in_json(source, text)) is not None:
            return self.read(Source(source.name, held)) if isinstance(held, str) else self.read_labels(held)
        plan = self._in_layout(text, spelling)
        for initials in INITIALS if plan.validation.code == "unknown-move" else ():
            other = self._in_layout(text, Spelling(self._problem, initials))
            if other.validation or (other.validation.code != "unknown-move" and len(other.moves) > _WORD):
                return other
        return plan

    def _plain(self, text: str) -> Plan | None:
        """Labels and separators alone. Such a plan may be very long, so no move gets a token of its own."""
        spelling = self._spelling
        words = spelling.word.findall(text)
        labels = {word: spelling.labels(word) for word in set(words)}
        if not all(labels.values()):
            return None
        moves = [label for word in words for label in labels[word] or ()]
        validation = self._replay(moves)
        if (
            not validation
            and len(words) > 1
            and _NAME.fullmatch(words[0])
            and spelling.joined
            and labels[words[0]] != [*words[0]]
        ):
            return self._unreadable(
                f"the plan fails as it was read, but `{words[0]}` may be a name and not moves"
            )
        if not validation.step:
            return Plan(moves, validation)
        places = re.finditer(spelling.word.pattern.removesuffix("+" * spelling.joined), text)
        if self._is_small(moves):
            return self._judged([Step((m,), *place.span()) for m, place in zip(moves, places, strict=True)])
        place = next(islice(places, validation.step - 1, None))
        return Plan(moves, replace(validation, _place=self._span(*place.span())))

    def _in_layout(self, text: str, spelling: Spelling) -> Plan:
        layout = Layout(self._source, text, spelling)
        plans = [self._in_passage(passage, text) for passage in layout.passages]
        notes = tuple(f"skipping the line {line[:60]!r}" for line in layout.skipped)
        if not plans:
            return self._unreadable("it holds no moves")
        plan = next((plan for plan in plans if plan.validation.status == "unreadable"), plans[0])
        others = [
            passage
            for passage, other in zip(layout.passages, plans, strict=True)
            if other.moves != plan.moves
        ]
        if others and plan.validation.status != "unreadable":
            reason = "it holds more than one plan, or a plan with other text inside it"
            plan = self._unreadable(reason, others[0].tokens[0])
        if plan.validation.status == "invalid" and (doubt := layout.doubt):
            word = self._source.text[doubt.start : doubt.end][:40]
            plan = self._unreadable(f"the plan fails as it was read, but `{word}` may be part of it", doubt)
        return plan._replace(notes=notes + plan.notes)

    def _in_passage(self, passage: Passage, text: str) -> Plan:
        tokens = passage.tokens
        if any(token.kind == "unknown" for token in tokens):
            return self._with_unknown(tokens)
        if not any(token.kind == "moves" for token in tokens):
            cells = cells_in(tokens, text)
            return self._along(cells) if cells else self._unreadable("its numbers are not pairs", tokens[0])
        readings = move_readings(tokens, text, len(passage.items))
        plans = [(self._judged(reading.steps), reading.guess) for reading in readings]
        if sure := [plan for plan, guess in plans if plan.validation or not guess]:
            return max(sure, key=_progress)
        number = next(token for token in tokens if token.kind == "number")
        return self._unreadable(f"it is not clear what this number means; {_NUMBERS_HINT}", number)

    def _with_unknown(self, tokens: list[Token]) -> Plan:
        """One strange word among plain moves is a slip, and the replay names it. More is another notation."""
        spelling, text = self._spelling, self._source.text
        strange = [token for token in tokens if token.kind == "unknown"]
        first, word = strange[0], text[strange[0].start : strange[0].end]
        one_case = word.isupper() or word.islower() or not spelling.joined
        if self._problem.domain.moves_depend_on_map:  # Each puzzle's players have notations of their own.
            whole = spelling.word.match(text, first.start)
            return self._unreadable(why_unknown(self._problem, whole[0] if whole else word), first)
        if len(strange) > 1 or not word.isalpha() or not one_case or any(token.numbers for token in tokens):
            return self._unreadable(why_unknown(self._problem, word), first)
        slip = [Step((spelling.label(c) or c,), at, at + 1) for at, c in enumerate(word, first.start)]
        slip = slip if spelling.joined else [Step((word,), first.start, first.end)]
        return self._judged(
            [step for token in tokens for step in (slip if token is first else steps_of(token))]
        )

    def _along(self, cells: list[Token]) -> Plan:
        problem = self._problem
        if not problem.domain.has_agent:
            return self._on_cells(cells)
        found = [
            (route, self._on_route(route)) for route in routes(problem, self._start, self._spelling, cells)
        ]
        if not found:
            start = divmod(self._start.here, problem.columns)
            return self._unreadable(f"the list of cells does not begin at the start, {start}", cells[0])
        route, plan = max(found, key=lambda pair: bool(pair[1].validation))
        if route is not found[0][0] and found[0][0].names_start:
            reason = f"the plan is valid if its cells are {route.notation}, but not if {found[0][0].notation}"
            return self._unreadable(reason, cells[0])
        assumed = route.notation != "(row, column)"
        return plan._replace(notes=(f"reading the cells as {route.notation}",) * assumed)

    def _on_cells(self, cells: list[Token]) -> Plan:
        """With no agent, a cell can only be a move's argument."""
        plans = [
            (self._judged(steps), notation)
            for notation, steps in as_arguments(self._problem, self._spelling, cells)
        ]
        if not plans:
            return self._unreadable(
                "these are not cells that a move can name; write the moves' labels", cells[0]
            )
        plan, notation = max(plans, key=lambda pair: bool(pair[0].validation))
        return plan._replace(notes=(f"reading the cells as {notation}",))

    def _on_route(self, route: Route) -> Plan:
        plan = self._judged(route.steps)
        if route.gap is None:
            return plan
        token, here, there, fault = route.gap
        reason = f"no move leads from {here} to {there}"
        if not fault:
            return self._unreadable(f"{reason}; in this world, write the moves and not the cells", token)
        failed = replace(plan.validation, status="invalid", code="illegal-move", reason=reason, _rule=None)
        step, place = len(plan.moves) + 1, self._span(token.start, token.end)
        return Plan(plan.moves, replace(failed, step=step, length=route.length, _place=place))

    def _judged(self, steps: Sequence[Step]) -> Plan:
        moves = self._chosen(steps)
        plan = Plan(moves, self._replay(moves))
        if not plan.validation and self._is_small(moves):
            either = [step._replace(choices=self._spelling.either_case(step.choices[0])) for step in steps]
            moves = self._chosen(either)
            plan = max(plan, Plan(moves, self._replay(moves)), key=_progress)
        if plan.validation.step and (bad := steps[plan.validation.step - 1]).end:
            return plan._replace(validation=replace(plan.validation, _place=self._span(bad.start, bad.end)))
        return plan

    def _is_small(self, moves: list[str]) -> bool:
        """Whether the plan is all in small letters, in rules where a capital is another move."""
        used = set(moves)
        known = all(move.islower() and move in self._spelling.moves for move in used)
        return known and any(len(self._spelling.either_case(move)) > 1 for move in used)

    def _chosen(self, steps: Sequence[Step]) -> list[str]:
        if all(len(step.choices) == 1 for step in steps):
            return [step.choices[0] for step in steps]
        return list(self._applicable(steps))

    def _applicable(self, steps: Sequence[Step]) -> Iterator[str]:
        """Of each step's choices, the first that applies."""
        state, apply = self._start, self._problem.interpreter.apply
        for step in steps:
            outcomes = (
                (label, apply(state, label)) for label in step.choices if label in self._spelling.moves
            )
            applying = ((label, o.state) for label, o in outcomes if not isinstance(o, Refusal))
            label, state = next(applying, (step.choices[0], state))
            yield label

    def _replay(self, moves: list[str]) -> Validation:
        return replay(self._problem, moves, as_game=self._as_game, start=self._start)

    def _unreadable(self, reason: str, token: Token | None = None) -> Plan:
        place = token and self._span(token.start, token.end)
        return Plan([], unreadable(reason, place))

    def _span(self, start: int, end: int) -> Span:
        return span_at(self._source, start, end - start)


def unreadable(reason: str, place: Span | None = None) -> Validation:
    return Validation(status="unreadable", length=0, cost=0, code="unknown-move", reason=reason, _place=place)


def _progress(plan: Plan) -> tuple[bool, float]:
    return bool(plan.validation), plan.validation.step or float("inf")
