"""Reads a plan as people and their programs write it, and judges it.

A text may have several readings: `(2, 3)` is a row and a column or an x and a y, and `Down` may move a tile or
the gap. Each is replayed, and a plan is called invalid only if it is wrong however it is read.
"""

import re
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from itertools import groupby

from planner.language.diagnostics import InputError, Source, listed
from planner.maps.values import is_whole
from planner.model.problem import Problem
from planner.model.state import State
from planner.validation.cells import CELL_NOTATIONS
from planner.validation.claims import false_cost, says_no_plan
from planner.validation.exported import in_pddl
from planner.validation.extraction import PlanText, blank
from planner.validation.judge import Judge, Verdict, progress
from planner.validation.payload import plan_in_json
from planner.validation.readings import WrittenMove
from planner.validation.replay import NO_PLAN
from planner.validation.spelling import WORD_NOTATIONS, Spelling
from planner.validation.words import in_labels, in_text

NOTATIONS = (*WORD_NOTATIONS, *CELL_NOTATIONS)
# In `Step #1`, only the mark is dropped. The last is a terminal's colour code.
_COMMENT = re.compile(r"(?i:(?<=step |move |case )#(?=\d))|#.*|(?<!\S)//.*|\x1b\[[\d;]*m")
_WRAPPED = re.compile(  # A value as Python prints it from NumPy, PyTorch or an enumeration.
    r"\b(?:n(?:um)?py?\.\w+|array|tensor)\(([^()]*?)(?:,\s*(?:dtype|device)=[^()]*)?\)|<\w+\.(\w+): [^<>\n]*>"
)
_DRAWN = "a plan that is drawn on the board, or as boards, is not read"


class PlanReader:
    """Reads plans for one problem. A `notation` settles what their words or their cells mean."""

    def __init__(
        self, problem: Problem, as_game: bool = False, start: State | None = None, notation: str | None = None
    ) -> None:
        if notation not in (None, *NOTATIONS):
            raise InputError(f"there is no notation called `{notation}`", hint=f"give {listed(NOTATIONS)}")
        spelling = Spelling(problem)
        self._judge = Judge(problem, spelling, start or problem.initial, as_game, Source("", ""), notation)
        others = [notation] if notation in WORD_NOTATIONS else spelling.other_notations()
        self._others = {other: Spelling(problem, other) for other in others if other != "labels"}

    def read_items(self, items: Sequence[object]) -> Verdict | None:
        """A list of moves, of cells or of moves' numbers. None if it is none of these."""
        words = [item.strip() for item in items if isinstance(item, str)]
        if len(words) == len(items):
            read = {word: self._judge.spelling.read(word) for word in set(words)}
            as_text = None if any(read.values()) else self.read(Source("<plan>", "\n".join(words)))
            if as_text and as_text.understood:
                return as_text
            return self._judge.judged([WrittenMove(read[w][0] if len(read[w]) == 1 else (w,)) for w in words])
        cells = [list(item) for item in items if isinstance(item, Iterable) and not isinstance(item, Set)]
        if len(cells) == len(items) and all(len(cell) == 2 and all(map(is_whole, cell)) for cell in cells):
            return self.read(Source("<plan>", " ".join(f"({row}, {column})" for row, column in cells)))
        if len(cells) == len(items) and self._judge.problem.domain.simultaneous:
            return self.read(Source("<plan>", "\n".join(map(str, cells))))
        if all(map(is_whole, items)) and any(spelling.numbered for spelling in self._others.values()):
            return self.read(Source("<plan>", " ".join(f"{item:d}" for item in items)))
        return None

    def read(self, *sources: Source) -> Verdict:
        """Of several texts, the cheapest valid plan, or else the longest."""
        verdicts = list(map(self._read, sources))
        if valid := [verdict for verdict in verdicts if verdict.validation]:
            return min(valid, key=lambda verdict: verdict.validation.cost or 0)
        return max(verdicts, key=lambda verdict: len(verdict.moves))

    def _read(self, source: Source) -> Verdict:
        source = Source(source.name, _WRAPPED.sub(r"\1\2", source.text))
        judge, text = replace(self._judge, source=source), _COMMENT.sub(blank, source.text)
        if "\0" in text:
            return judge.unreadable("it is not plain text; it may be a PDF, a picture or a Word file")
        if judge.spelling.capitals and re.match(r"\s*\[[a-z]*\][\w(]", text):
            return judge.unreadable("it begins with a jump, and games in reverse mode are not read")
        verdict = None if judge.notation in WORD_NOTATIONS else in_labels(judge, text)
        if not verdict and (movers := judge.problem.domain.simultaneous):
            from planner.validation.paths import in_paths

            verdict = in_paths(judge, movers, text)
        if not verdict and (exported := in_pddl(judge)):
            return exported  # The cost that a planner prints is in the export's units, so it gets no remark.
        held = None if verdict or "{" in judge.spelling.characters else plan_in_json(source, text)
        if held is not None:
            verdict = self._read(Source(source.name, held))
        verdict = verdict or self._in_any_notation(judge, text)
        if not verdict.validation:
            return verdict
        return verdict.amended(remark=false_cost(source.text, verdict.validation.cost or 0))

    def _in_any_notation(self, judge: Judge, text: str) -> Verdict:
        own, asked = in_text(judge, text), judge.notation in WORD_NOTATIONS
        if own.validation and not asked:
            return own
        # What labels spell is not read again as initials, which would take Sokoban's `R` for a step too.
        names = (n for n in self._others if asked or not own.understood or n not in ("directions", "compass"))
        others = {name: in_text(replace(judge, spelling=self._others[name]), text) for name in names}
        valid = {name: verdict for name, verdict in others.items() if verdict.validation}
        understood = {name: verdict for name, verdict in others.items() if verdict.understood}
        if own.understood and not (asked and understood):
            return judge.agreed({"labels": own} | valid)
        if valid:
            return judge.agreed(valid)
        if says_no_plan(text) and not (
            understood or PlanText(judge.source, text, judge.spelling).has_moves()
        ):
            return Verdict([], NO_PLAN)
        if _draws_board(judge.problem, text) and not own.slip:
            return own.amended(reason=f"{own.validation.reason}; {_DRAWN}")
        furthest = max(understood, key=lambda name: progress(others[name]), default=None)
        return judge.agreed({furthest: others[furthest]}) if furthest else own


def _draws_board(problem: Problem, text: str) -> bool:
    fits = (problem.columns in (len(line), len(re.findall(r"\S\S?", line))) for line in text.split("\n"))
    return problem.rows > 2 and any(fit and len(list(run)) >= problem.rows for fit, run in groupby(fits))
