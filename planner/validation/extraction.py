"""Finds the plan in a text that also holds titles, headings, remarks and a program's statistics."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from planner.language.diagnostics import InputError, Source
from planner.maps.syntax import span_at
from planner.validation.spelling import Spelling
from planner.validation.tokens import PlanToken, tokens_in

PLAN_WORDS = ("moves", "plan", "path", "solution", "actions", "route", "steps", "directions", "answer")

_PLAN_WORD = re.compile(rf"(?<![a-z])(?:{'|'.join(PLAN_WORDS)})(?![a-z])", re.IGNORECASE)
# Headings whose values may look like a plan, as `Name: Rudd` and `Start: (0, 0)` do.
_NOTE_WORD = re.compile(
    r"\b(?:title|name|student|author|id|date|map|level|cost|length|time|explored|visited|expanded|frontier)\W*$"
    r"|^\W*(?:start|goal|end|final|initial)(?: position| state| cell)?\W*$",
    re.IGNORECASE,
)
_HEADING = re.compile(r"(?>[^:=]*?[^\W\d_])[^:=]*?(?:[:=]|\b(?:is|are|was)\b:?)")
_SEARCHES = r"(?:(?-i:[A-Z]*A|a|D|Theta)\\?\*(?!\w| \d)|(?:[rg]?[bd]fs|iddfs|ids|dls|ucs|dijkstra)\b)"
_PART = r"(?-i:\(?[a-z][.)](?= +\S)(?! +\(?[a-z][.)]))"  # Of an exercise, as `a)`.
_BARE_HEADING = re.compile(rf"{_SEARCHES}(?: lite| search)?|{_PART}", re.IGNORECASE)  # It needs no colon.
_STATISTIC = re.compile(  # Or a key to the moves, as in `Moves (U/D/L/R):`.
    r"(?<=\]) +\d+$|(?<=\w )[(\[](?:(?:[a-z]+/){3,}[a-z]+[)\]]|(?:[a-z]+, ?){3,}[a-z]+[)\]](?=:))|"
    r"\b(?:(?:with|an?|total|path|plan|solution|optimal|nodes|states|number|of)[ _]){0,4}"
    r"(?:cost|length|time|steps|moves|pushes|expanded|explored|visited)(?: is| of)?[ \t]*+[:=,]?[ \t]*+"
    r"\d+(?:\.\d+)?(?: ?m?s| seconds| moves| steps)?(?=[ \t.]*(?:$|[)\]|]|[,;](?! *\d)|(?:cost|length|time)\b))",
    re.IGNORECASE | re.MULTILINE,
)
_ITEM = re.compile(
    r"[ \t]*((?:(?:step|move)[ \t]*|[(\[](?!\d+\.))?(\d{1,9})(?:[)\]:]|\.(?!\d))|[-*\u2022](?=[ \t]))",
    re.IGNORECASE,
)
_ARROW = re.compile(
    r"(?<![-=])[-=]++>|\u21d2|\u27f6|(?<=[^\W\d_]|\)) *[>\u2192](?= *(?:[^\W\d_]|[(\[]))|(?<=\]) *\u2192"
    r"|(?<=[)\]]) *(?:<-+|\u2190)(?= *[(\[] *\d)"
)
_TIMES = re.compile(r"(?<=\d) ?[x\u00d7*]|[x\u00d7*](?= ?\d)")
_EMPHASIS = re.compile(r"\*\*+|__+|^[ \t]*[=>]+", re.MULTILINE)
_SPLIT_COUNT = re.compile(r"(?<=[A-Za-z()])(\d+)(\s*\n[ \t]*)(?=\d+[A-Za-z(])")
_ABRIDGED = re.compile(r"[\d)\]],?\s+(\.\.\.),?\s+[\d(\[]")
RUN = 4  # A word of this many labels is taken for moves, not for prose.


@dataclass
class Passage:
    """Lines that spell one plan."""

    tokens: list[PlanToken] = field(default_factory=list)
    headed: bool = False  # Whether its heading has a word such as `Path`.
    items: list[re.Match[str]] = field(default_factory=list)  # The numbers of a numbered list.


class _Line(NamedTuple):
    start: int
    end: int
    item: re.Match[str] | None
    heading: str
    tokens: list[PlanToken]  # After the item and the heading.

    def count(self, *kinds: str) -> int:
        return sum(len(token.moves) or 1 for token in self.tokens if token.kind in kinds)


class PlanText:
    """`passages` are the plans in a text. `skipped` are its lines of prose, and `doubt` may be a skipped move."""

    def __init__(self, source: Source, text: str, spelling: Spelling) -> None:
        self._source, self._spelling = source, spelling
        self.text = self._without_decoration(text)
        self.skipped: list[str] = []
        abridged = _ABRIDGED.search(self.text)
        self.doubt = PlanToken("unknown", *abridged.span(1)) if abridged else None
        lines = [self._line(*match.span()) for match in re.finditer(r"\S.*", self.text)]
        found = [passage for passage in self._passages(lines) if _has_steps(passage)]
        self.passages = [passage for passage in found if passage.headed] or found
        if len(self.passages) < len(found):
            self.doubt = self.doubt or next(passage.tokens[0] for passage in found if not passage.headed)
        for items in (passage.items for passage in self.passages if passage.items):
            # Numbers that do not count up may be counts, or a line may have been lost.
            for wanted, item in enumerate(items, min(int(items[0][2]), 1)):
                if int(item[2]) != wanted:
                    span = span_at(source, item.start(1), len(item[1]))
                    raise InputError("the list's numbers do not count up", span, f"expected {wanted}")

    def has_moves(self) -> bool:
        kinds = ({token.kind for token in passage.tokens} for passage in self.passages)
        has_run = any(len(token.moves) >= RUN for passage in self.passages for token in passage.tokens)
        return has_run or any("unknown" not in found and found & {"moves", "cell"} for found in kinds)

    def _without_decoration(self, text: str) -> str:
        def unless_moves(match: re.Match[str]) -> str:
            marks = match[0].strip()
            taken = self._spelling.labels(marks) or any(marks in label for label in self._spelling.moves)
            return match[0] if taken else blank(match)

        if self._spelling.joined:  # Run-length coding may be wrapped inside a count.
            text = _SPLIT_COUNT.sub(r"\2\1", text)
        for pattern in (_ARROW, _EMPHASIS, _STATISTIC, _TIMES):
            text = pattern.sub(unless_moves, text)
        return text

    def _line(self, start: int, end: int) -> _Line:
        text, spelling = self.text, self._spelling
        item = _ITEM.match(text, start, end)
        if item and spelling.labels(item[1]):  # These rules have such labels.
            item = None
        begin = position = item.end() if item else start
        if (bare := _BARE_HEADING.match(text, position, end)) and not spelling.labels(bare[0]):
            position = position if bare[0].strip("().") in spelling.pieces else bare.end()
        tokens = list(tokens_in(text, position, end, spelling))
        while heading := _HEADING.match(text, position, end):
            before = [token for token in tokens if token.end <= heading.end()]
            if any(t.kind == "moves" for t in before) and not any(t.kind == "unknown" for t in before):
                break  # A move is no heading, as in `R: (0, 1)`.
            position, tokens = heading.end(), tokens[len(before) :]
            if not any(token.kind == "unknown" for token in tokens):
                break
        if position == begin and (word := _PLAN_WORD.match(text, position, end)):
            rest = [token for token in tokens if token.start >= word.end()]
            if sum(len(token.moves) or token.kind == "cell" for token in rest) > 1:
                position, tokens = word.end(), rest
        return _Line(start, end, item, text[begin:position], tokens)

    def _passages(self, lines: list[_Line]) -> list[Passage]:
        clear = any(line.count("moves", "cell", "number") and not line.count("unknown") for line in lines)
        headed = any(_PLAN_WORD.search(line.heading) for line in lines)
        passages, in_note, pieces = [Passage()], False, self._spelling.pieces
        for index, line in enumerate(lines):
            near = lines[max(0, index - 1) : index] + lines[index + 1 : index + 2]
            if line.heading and _NOTE_WORD.search(line.heading):
                # What follows `Explored:` on the next lines is no plan either, if it is a list of cells.
                in_note = headed and not line.count("moves", "number", "unknown")
                passages.append(Passage())
            elif in_note and not line.heading and not line.count("moves", "unknown"):
                continue
            elif line.count("unknown") and clear and self._is_prose(line, near):
                self.skipped.append(self._source.text[line.start : line.end].strip())
                named = (t for t in line.tokens if t.moves or self.text[t.start : t.end] in pieces)
                self.doubt = self.doubt or next(named, None)
                passages.append(Passage())
            else:
                in_note = False
                repeats = index and line.heading == lines[index - 1].heading  # As `Action:` before each move.
                if line.heading and (passages[-1].headed or not repeats or line.count("moves") != 1):
                    passages.append(Passage(headed=bool(_PLAN_WORD.search(line.heading))))
                    self.doubt = self.doubt or self._run_in(line.start, line.start + len(line.heading))
                passages[-1].tokens += line.tokens
                if line.item and line.item[2] and not line.heading:
                    passages[-1].items.append(line.item)
        return passages

    def _is_prose(self, line: _Line, near: list[_Line]) -> bool:
        """A line that might be a plan with a mistake in it is not prose."""
        text = self.text[line.start + len(line.heading) : line.end].strip()
        if line.heading and not _PLAN_WORD.search(line.heading):
            return True
        if self._run_in(line.start, line.end) or (line.item and any(other.item for other in near)):
            return False
        words = self._spelling.word.findall(text)
        if len(words) == 1 and text.isalpha() and any(other.count("moves") == 1 for other in near):
            return bool(_PLAN_WORD.fullmatch(text) or line.heading)  # One move a line.
        if self._spelling.joined and len(words) == 1:
            return len(text) > 2 and 2 * sum(bool(self._spelling.label(c)) for c in text) < len(text)
        return len(text) > 3 and line.count("moves", "cell") < line.count("unknown")

    def _run_in(self, start: int, end: int) -> PlanToken | None:
        tokens = tokens_in(self.text, start, end, self._spelling)
        return next((token for token in tokens if len(token.moves) >= RUN), None)


def _has_steps(passage: Passage) -> bool:
    """A number or two on their own are a statistic, and more are a list of cells."""
    numbers = sum(token.kind == "number" for token in passage.tokens)
    return numbers > 3 or any(token.kind in ("moves", "cell", "unknown") for token in passage.tokens)


def blank(match: re.Match[str]) -> str:
    """Spaces, so that what follows keeps its place."""
    return " " * len(match[0])
