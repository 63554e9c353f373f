"""Reads the file that tells an opponent where to go, and when."""

import re
from typing import NamedTuple

from planner.language.diagnostics import InputError, Source, Span
from planner.language.tree import NONE
from planner.model.problem import Problem

_COMMENT = re.compile(r"#(?!N/A\b|[A-Z/0]+[!?]).*")  # A spreadsheet's `#REF!` must not pass for one.
_WORD = re.compile(r"""[^\s,;|"']+""")
_WHOLE_NUMBER = re.compile(r"(\d{1,18})(\.0*)?")
_HEADINGS = {"turn": 0, "time": 0, "step": 0, "row": 1, "y": 1, "column": 2, "col": 2, "x": 2}
_HINT = "each line is `TURN ROW COLUMN`, all counting from 0"


class Timetable(NamedTuple):
    turns: list[int]  # At which the target changes.
    targets: list[int]


class _Word(NamedTuple):
    text: str
    span: Span


def read_timetable(source: Source, problem: Problem) -> Timetable:
    written = (_words(source, number, text) for number, text in enumerate(source.text.split("\n"), 1))
    lines = [words for words in written if words]
    has_header = lines and any(word.text.lower() in _HEADINGS for word in lines[0])
    order = _column_order(lines.pop(0)) if has_header else [0, 1, 2]
    turns: list[int] = []
    targets: list[int] = []
    for words in lines:
        numbers = [_number(word) for word in words]
        if len(words) != 3:
            raise InputError(f"expected 3 numbers, not {len(words)}", words[:4][-1].span, hint=_HINT)
        turn, row, column = (numbers[place] for place in order)
        if turns and turn <= turns[-1]:
            label = f"the line before is for turn {turns[-1]}"
            raise InputError("the turns must increase", words[order[0]].span, label)
        if (cell := problem.cell_at(row, column)) == NONE:
            label = f"the map has {problem.rows} rows and {problem.columns} columns"
            raise InputError("this cell is off the map", words[order[1]].span, label, _HINT)
        turns.append(turn)
        targets.append(cell)
    return Timetable(turns, targets)


def _words(source: Source, line: int, text: str) -> list[_Word]:
    found = _WORD.finditer(_COMMENT.sub("", text))
    return [_Word(word[0], Span(source, line, word.start() + 1, len(word[0]))) for word in found]


def _column_order(header: list[_Word]) -> list[int]:
    """Where the turn, the row and the column stand on each line."""
    meanings = [_HEADINGS.get(word.text.lower()) for word in header]
    if len(meanings) != 3 or set(meanings) != {0, 1, 2}:
        odd = header[meanings.index(None)] if None in meanings else header[-1]
        hint = "name the three columns `turn`, `row` and `column`, in any order"
        raise InputError("this header is not that of a timetable", odd.span, hint=hint)
    return [meanings.index(meaning) for meaning in range(3)]


def _number(word: _Word) -> int:
    if not (match := _WHOLE_NUMBER.fullmatch(word.text)):
        raise InputError("expected a whole number", word.span, hint=_HINT)
    return int(match[1])
