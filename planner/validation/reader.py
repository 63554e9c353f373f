"""Reads a plan as people and their programs write it, and judges it.

A text may have several readings: `(2, 3)` is a row and a column or an x and a y, and the 2 of `R2D` belongs
to either letter. Each is replayed, and a plan is called invalid only if it is wrong however it is read.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from planner.language.diagnostics import Source
from planner.model.problem import Problem
from planner.model.state import State
from planner.validation.cells import in_cells
from planner.validation.exported import in_pddl
from planner.validation.extraction import Passage, PlanText, blank
from planner.validation.judge import Judge, Verdict, progress
from planner.validation.payload import plan_in_json
from planner.validation.readings import WrittenMove, cells_in, move_readings, steps_of
from planner.validation.replay import why_unknown
from planner.validation.spelling import INITIALS, Spelling
from planner.validation.tokens import PlanToken

_COMMENT = re.compile(r"#.*|(?<!\S)//.*|\x1b\[[\d;]*m")  # The last is a terminal's colour code.
_NAME = re.compile("[A-Z][a-z]{2,}")
_WORD = 4  # So few initials may be a word, such as `news`.
_NUMBERS_HINT = "write counts as in `3R2D`, and number a list with `1.`, `2.` at the start of each line"


class PlanReader:
    """Reads plans for one problem."""

    def __init__(self, problem: Problem, *, as_game: bool = False, start: State | None = None) -> None:
        self._judge = Judge(problem, Spelling(problem), start or problem.initial, as_game, Source("", ""))

    def read_labels(self, words: Iterable[str]) -> Verdict:
        """A list with one move in each item."""
        judge = self._judge
        words = [word.strip() for word in words]
        read = {word: judge.spelling.read(word) or () for word in set(words)}
        steps = {word: WrittenMove(moves[0] if len(moves) == 1 else (word,)) for word, moves in read.items()}
        return judge.judged([steps[word] for word in words])

    def read(self, source: Source) -> Verdict:
        judge, spelling = replace(self._judge, source=source), self._judge.spelling
        text = _COMMENT.sub(blank, source.text)
        if plan := _plain(judge, text):
            return plan
        if "\0" in text:
            return judge.unreadable(
                "it is not plain text; it may be a PDF, a picture or a word processor's file"
            )
        if plan := in_pddl(judge):
            return plan
        if "{" not in spelling.characters and (held := plan_in_json(source, text)) is not None:
            # Items that are not one move each, such as "(0, 1)", are read as a text.
            if isinstance(held, list) and all(len(spelling.read(item.strip()) or ()) == 1 for item in held):
                return self.read_labels(held)
            return self.read(Source(source.name, held if isinstance(held, str) else " ".join(held)))
        plan = _in_text(judge, text)
        for initials in INITIALS if plan.validation.code == "unknown-move" else ():
            other = _in_text(replace(judge, spelling=Spelling(judge.problem, initials)), text)
            if other.validation or (
                other.validation.code != "unknown-move" and not other.slip and len(other.moves) > _WORD
            ):
                return other
        return plan


def _plain(judge: Judge, text: str) -> Verdict | None:
    """Labels and separators alone. Such a plan may be very long, so only one that fails is cut into tokens."""
    spelling = judge.spelling
    words = spelling.word.findall(text)
    labels = {word: spelling.labels(word) for word in set(words)}
    if not all(labels.values()):
        return None
    moves = [label for word in words for label in labels[word]]
    if validation := judge.replay(moves):
        return Verdict(moves, validation)
    if (
        spelling.joined
        and len(words) > 1
        and _NAME.fullmatch(words[0])
        and labels[words[0]] != list(words[0])
    ):
        return judge.unreadable(
            f"the plan fails as it was read, but `{words[0]}` may be a name and not moves"
        )
    choices = {word: tuple((label,) for label in labels[word]) for word in labels}
    tokens = (PlanToken("moves", *word.span(), choices[word[0]]) for word in spelling.word.finditer(text))
    return judge.judged([step for token in tokens for step in steps_of(token)])


def _in_text(judge: Judge, text: str) -> Verdict:
    parts = PlanText(judge.source, text, judge.spelling)
    plans = [_in_passage(judge, passage, text) for passage in parts.passages]
    notes = tuple(f"skipping the line {line[:60]!r}" for line in parts.skipped)
    if not plans:
        return judge.unreadable("it holds no moves")
    plan = next((plan for plan in plans if plan.validation.status == "unreadable"), plans[0])
    for passage, other in zip(parts.passages, plans, strict=True):
        if other.validation != plan.validation and plan.validation.status != "unreadable":
            plan = judge.unreadable(
                "it holds more than one plan, or a plan with other text inside it", passage.tokens[0]
            )
    if plan.validation.status == "invalid" and (doubt := parts.doubt):
        word = judge.source.text[doubt.start : doubt.end][:40]
        plan = judge.unreadable(f"the plan fails as it was read, but `{word}` may be part of it", doubt)
    return plan._replace(notes=notes + plan.notes)


def _in_passage(judge: Judge, passage: Passage, text: str) -> Verdict:
    tokens = passage.tokens
    if any(token.kind == "unknown" for token in tokens):
        return _with_unknown(judge, tokens)
    if not any(token.kind == "moves" for token in tokens):
        cells = cells_in(tokens, text)
        return in_cells(judge, cells) if cells else judge.unreadable("its numbers are not pairs", tokens[0])
    readings = move_readings(tokens, text, len(passage.items))
    plans = [(judge.judged(reading.steps), reading.guess) for reading in readings]
    if sure := [plan for plan, guess in plans if plan.validation or not guess]:
        return max(sure, key=progress)
    number = next(token for token in tokens if token.kind == "number")
    return judge.unreadable(f"it is not clear what this number means; {_NUMBERS_HINT}", number)


def _with_unknown(judge: Judge, tokens: list[PlanToken]) -> Verdict:
    """One strange word among plain moves is a slip, and the replay names it. More is another notation."""
    spelling, text = judge.spelling, judge.source.text
    first, *others = (token for token in tokens if token.kind == "unknown")
    depends_on_map = judge.problem.domain.moves_depend_on_map  # Such puzzles have many notations.
    whole = spelling.word.match(text, first.start) if depends_on_map else None
    word = whole[0] if whole else text[first.start : first.end]
    refused = judge.unreadable(why_unknown(judge.problem, word), first)
    is_slip = word.isalpha() and (word.isupper() or word.islower() or not spelling.joined)
    if depends_on_map or others or not is_slip or any(token.numbers for token in tokens):
        return refused
    slip = tuple((spelling.label(part) or part,) for part in (word if spelling.joined else [word]))
    tokens = [token._replace(moves=slip) if token is first else token for token in tokens]
    return judge.judged([step for token in tokens for step in steps_of(token)])._replace(
        slip=refused.validation
    )
