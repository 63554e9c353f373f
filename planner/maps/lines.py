"""The one classifier: tells the rows of a grid or a table from the titles and comments around them.

A line is a row unless it clearly is not, so that a mistyped row is reported and never dropped. Each line is
judged alone, and then beside its neighbours.
"""

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from planner.language.diagnostics import Source
from planner.language.domain import Domain
from planner.maps.alphabet import Alphabet
from planner.maps.words import SAMPLE, holds_numbers, is_number, plain, unwrapped, words_in

_MARKER = re.compile(r"[ \t]*(;(?![-\d. ]*;)|//|::|#(?![,;]|[A-Z/]+[!?\d]|N/A)|%)")
_REMARK = re.compile(r"[ \t](;|//|#|%)[ \t]*[^\W\d_]{2}")
_WORDS = re.compile(r"[^\W\d_]{2}[:.]? \w|\w [^\W\d_]{2}")
_WORDY = re.compile(r"[^\W\d_A-Z]{2}|\w \w")
_NAME = re.compile(r"\s*[A-Z][a-z]{3,}\s*")
_ORNAMENT = re.compile(r"^[ \t;#/%]*(?:[-=*~_]+ |[-=*~_]{2,})?|(?<![-=*~_#])(?: [-=*~_#]+|[-=*~_#]{2,})$")
_NEXT_ROW = re.compile(r"(?<=[])}])[ \t,;]*(?=[\[({])")
_MATLAB_ROW = re.compile(r"[\w.][ ,]+[\w.-]+ *;(?= *[\w.-])")
_DIGIT_ROW = re.compile(r"\s*\d{3,}\s*")
_NUMBERING = re.compile(r"[ \t]\d+[ \t]|\d\s*$")  # In `# 2 #` and `## 2`, the number counts nothing.
_HEAD = 5000  # Characters that are enough to tell a file's notation by.
_INDENT = 4096  # Past this, rows that share a line lose their place in it.


class Kind(Enum):
    ROW = auto()  # It may still hold a mistake.
    NUMBERS = auto()  # A row of a table, or else a title. The rest of the file decides.
    SPACES = auto()
    COMMENT = auto()
    PROSE = auto()


class Line(NamedTuple):
    number: int
    text: str
    kind: Kind


def alphabet_of(domain: Domain, source: Source, wall: str | None) -> Alphabet:
    """The one that reads most cells. Of those that read equally many, the legend and then the first."""
    lines = source.text[:_HEAD].split("\n") if domain.notations else []
    # Rows are as long as each other, or hold a whole board. Other lines are more likely notes.
    lengths = [len(words) if len(words := words_in(line)) > 1 else len(line.strip()) for line in lines]
    counts = Counter(lengths)
    pairs = zip(lines, lengths, strict=True)
    likely = [line for line, length in pairs if length > 1 and (counts[length] > 1 or len(line) > 15)]
    lines = [line for line in likely or lines if not is_rule(line)]

    def score(alphabet: Alphabet) -> tuple[int, int]:
        cells = rows = 0
        for line in lines:
            is_row, words = not alphabet.strangers.search(line.strip()), words_in(line)
            known = (w for w in words if is_row or plain(w) in alphabet.cells or alphabet.is_square(w))
            cells += sum(map(len, known))
            rows += not alphabet.strangers.search(line.rstrip())  # Its indentation may be cells too.
        return cells, rows

    return max((Alphabet(domain, notation, wall) for notation in (None, *domain.notations)), key=score)


def paragraphs_of(alphabet: Alphabet, source: Source) -> list[list[Line]]:
    """A file's lines, grouped by the empty ones."""
    numbered = enumerate(source.text.split("\n"), 1)
    paragraphs = [
        [classified(alphabet, number, row) for number, text in lines for row in _rows_in(alphabet, text)]
        for filled, lines in groupby(numbered, lambda line: bool(line[1]))
        if filled
    ]
    formats = alphabet.domain.formats
    if "collection" in formats:
        for lines in paragraphs:
            _allow_for_collection(alphabet, lines)
    _settle_numbers(alphabet, paragraphs)
    if not {"collection", "ragged"} <= set(formats):
        for lines in paragraphs:
            for near, far in (*pairwise(range(len(lines))), *pairwise(reversed(range(len(lines))))):
                if lines[near].kind is Kind.ROW and _is_mistyped_row(alphabet, lines[far], lines[near]):
                    lines[far] = lines[far]._replace(kind=Kind.ROW)
    return paragraphs


def _rows_in(alphabet: Alphabet, text: str) -> list[str]:
    """A list of lists may stand on one line, and so may MATLAB's `[1 2; 3 4]`."""
    if ("," not in text and "[" not in text) or not alphabet.cells.keys().isdisjoint("[({"):
        return [text]
    row_end = _MATLAB_ROW if re.match(r"[\w =]*\[[^][;]*;", text) else _NEXT_ROW
    starts = [0, *(found.end() for found in row_end.finditer(text)), len(text)]
    return [" " * min(start, _INDENT) + text[start:end] for start, end in pairwise(starts)]


def classified(alphabet: Alphabet, number: int, text: str) -> Line:
    if text.isspace():
        return Line(number, text if " " in alphabet.legend and "\t" not in text else "", Kind.SPACES)
    if not alphabet.strangers.search(text):
        is_name = "ragged" not in alphabet.domain.formats and _NAME.fullmatch(text)
        return Line(number, text, Kind.PROSE if is_name else Kind.ROW)
    if not text.strip(' \t,;"') and len(text.strip()) > 1:  # A spreadsheet's empty row.
        return Line(number, "", Kind.SPACES)
    remark = _REMARK.search(text)
    if remark and not (remark[1] in alphabet.legend and " " in alphabet.legend):
        cells = text[: remark.start()].rstrip()
        is_row = not alphabet.strangers.search(cells.lstrip()) or _is_list(alphabet, cells)
        if is_row and len(cells.strip()) > 2:
            return classified(alphabet, number, cells)
    return Line(number, text, _kind(alphabet, text))


def _kind(alphabet: Alphabet, text: str) -> Kind:
    """Of a line with characters that are no cells."""
    legend, formats, marker = alphabet.legend, alphabet.domain.formats, _MARKER.match(text)
    words, visible = words_in(text[:SAMPLE]), "".join(text[:SAMPLE].split()) or text.strip()[:SAMPLE]
    if len(words) > 1 and all(word in alphabet.cells for word in words) and not (marker and marker[1] == ";"):
        return Kind.ROW
    foreign = alphabet.strangers.findall(visible)
    if visible[0] not in alphabet.outside:  # Then a full stop is more likely the end of a sentence.
        foreign += [character for character in visible if character in alphabet.outside]
    mostly_foreign = 2 * len(foreign) > len(visible)
    if marker and marker[1][0] not in legend and marker[1] != alphabet.wall:
        apart = text[marker.end() : marker.end() + 1] in ("", " ", "\t") and " " not in legend
        certain = marker[1] in ("//", "::") or (marker[1] == ";" and "collection" in formats)
        if certain or apart or mostly_foreign or len(set(foreign)) > 1:
            return Kind.COMMENT
    is_labelled = "by_line" in formats and (len(words) == 1 or re.search(r"\d", text))
    if is_labelled and any(map(alphabet.is_square, words)):
        return Kind.ROW
    if holds_numbers(text, alphabet.wall) and (len(words) > 1 or not alphabet.has_digits):
        return Kind.NUMBERS
    if len(words) > 1 and words[0] in legend and set(map(len, words)) == {1} and re.search("[,;]", text):
        return Kind.ROW
    if not words and visible.strip("[]") != visible:  # The outer brackets of a list of lists.
        return Kind.COMMENT
    numbered = marker and visible[1:].isdecimal() and len(foreign) == len(visible) - 1
    if numbered and ("collection" in formats or " " in text.strip()):
        return Kind.COMMENT
    worded = " " not in legend and _WORDS.search(text, 0, SAMPLE) is not None
    is_caption = alphabet.domain.walls and visible.isalpha()  # Each line of a drawing has walls.
    if worded or is_caption or (mostly_foreign and len(set(foreign)) > 1):
        commented = marker and " " not in legend and text[marker.end() :].startswith(" ")
        return Kind.COMMENT if commented else Kind.PROSE
    short_title = len(visible) < 3 or visible.isdecimal() or not visible.isalpha()
    is_title = short_title and len(foreign) == len(visible) and "collection" in formats
    return Kind.PROSE if is_title else Kind.ROW


def separator_in(alphabet: Alphabet, rows: Sequence[str]) -> str | None:
    """What parts the cells of a table, which is nothing if each is a digit. None if the rows are characters."""
    if sum(_is_list(alphabet, rows[at]) for at in (0, (len(rows) - 1) // 2, -1)) < 2:
        return None
    if all(map(_DIGIT_ROW.fullmatch, rows)):
        return ""
    return next((mark for mark in ";\t," if mark in unwrapped(rows[-1]).strip(" \t,")), " ")


def _is_list(alphabet: Alphabet, text: str) -> bool:
    """Whether a row's cells are words, rather than characters."""
    words = words_in(text[:SAMPLE])
    if len(words) < 2:
        return holds_numbers(text) and not alphabet.has_digits
    mostly_cells = 2 * sum(word in alphabet.cells for word in words) >= len(words)
    return bool(alphabet.strangers.search(text)) and (mostly_cells or holds_numbers(text, alphabet.wall))


def _allow_for_collection(alphabet: Alphabet, lines: list[Line]) -> None:
    """Only a collection holds coded rows, moves, and numbered or underlined titles."""
    formats = alphabet.domain.formats
    for position, line in enumerate(lines):
        beside = (other.kind for other in lines[max(0, position - 1) : position + 2] if other is not line)
        if is_rule(text := line.text.strip()) and not {Kind.PROSE, Kind.NUMBERS}.isdisjoint(beside):
            lines[position] = line._replace(kind=Kind.SPACES)
        elif "by_line" not in formats and (foreign := alphabet.strangers.findall(text)):
            lines[position] = line._replace(kind=_kind_in_collection(alphabet, line, foreign))
    at = next((at for at, line in enumerate(lines) if line.kind is Kind.ROW), len(lines))
    if "ragged" not in formats and at + 1 < len(lines) and lines[at].text.strip(' \t,;".').isdecimal():
        number, *widths = (len(line.text.strip()) for line in lines[at : at + 3])
        is_narrow = len(widths) == 2 and number < widths[0] == widths[1] and 2 * number <= widths[0] + 1
        if is_narrow or _is_list(alphabet, lines[at + 1].text):
            lines[at] = lines[at]._replace(kind=Kind.PROSE)


def _kind_in_collection(alphabet: Alphabet, line: Line, foreign: list[str]) -> Kind:
    text, walls = line.text.strip(), alphabet.walls
    mistyped = [character for character in foreign if character not in alphabet.signs]
    if alphabet.signs and (not walls or walls.intersection(text) or re.fullmatch(r"\d+[-_]", text)):
        if "|" in text and 4 * len(mistyped) < len(text) and not text.startswith((";", "//", "::")):
            return Kind.ROW
        if not mistyped and line.kind is not Kind.NUMBERS:
            return Kind.PROSE if _NUMBERING.search(text) or not walls else Kind.ROW
    worded = len(set(mistyped)) > 1 and re.search(r"[^\W\d_]{3}", text)
    is_plan = len(foreign) == len(text) and move_pattern(alphabet.domain).fullmatch(text)
    return Kind.PROSE if line.kind is Kind.ROW and (worded or is_plan) else line.kind


def _settle_numbers(alphabet: Alphabet, paragraphs: list[list[Line]]) -> None:
    """Lines of numbers are rows if digits are cells, or if the file has no other rows. It is then a table."""
    lines = [line for lines in paragraphs for line in lines]
    numbers, rows = ([line.text for line in lines if line.kind is kind] for kind in (Kind.NUMBERS, Kind.ROW))
    if not numbers:
        return
    if alphabet.has_digits:
        kinds = {Kind.NUMBERS: Kind.ROW}
    elif len(numbers) > len(rows) and not any(_is_sure_row(alphabet, text) for text in rows):
        kinds = {Kind.NUMBERS: Kind.ROW, Kind.ROW: Kind.PROSE}
    else:
        kinds = {Kind.NUMBERS: Kind.PROSE}
    for lines in paragraphs:
        lines[:] = (line._replace(kind=kinds.get(line.kind, line.kind)) for line in lines)


def _is_sure_row(alphabet: Alphabet, text: str) -> bool:
    cells = "".join(words_in(text))
    return len(set(cells)) > 1 and not any(c not in alphabet.signs for c in alphabet.strangers.findall(cells))


def _is_mistyped_row(alphabet: Alphabet, line: Line, row: Line) -> bool:
    """A line of spaces, or of strange characters, is a row if it is exactly as wide as the row beside it."""
    if line.kind is Kind.COMMENT and set(alphabet.strangers.findall(line.text)) in ({"#"}, {"%"}):
        return len(line.text) == len(row.text) and not alphabet.has_digits  # Other programs draw walls so.
    if line.kind is Kind.ROW or (line.kind is not Kind.PROSE and "collection" in alphabet.domain.formats):
        return False
    if "by_line" in alphabet.domain.formats and any(map(alphabet.is_square, words_in(row.text))):
        is_numbered = line.text.lstrip()[0].isdecimal() and row.text.lstrip()[0].isdecimal()
        if len(line.text) == len(row.text) > 15 or (is_numbered and len(line.text) > 0.8 * len(row.text)):
            return True
    if holds_numbers(row.text, alphabet.wall) and separator_in(alphabet, [row.text]):
        words = words_in(line.text)
        is_worded = len({w for w in words if not is_number(w)}) > 1 and not is_number(words[0])
        is_note = is_worded and (line.number < row.number or re.search(r"\w \w", line.text))
        return len(words) == len(words_in(row.text)) > 2 and not is_note
    if len(line.text) != len(row.text) or (line.kind is Kind.PROSE and is_rule(row.text)):
        return False
    marks = line.text.lstrip()[:1] if " " in line.text else line.text
    has_cells = any(mark in alphabet.legend and not mark.isalnum() for mark in marks)
    strange = line.kind is Kind.PROSE and (has_cells or not _WORDY.search(line.text))
    return strange or line.kind is Kind.SPACES or len(alphabet.strangers.findall(line.text)) <= 1


@lru_cache(maxsize=64)
def move_pattern(domain: Domain) -> re.Pattern[str]:
    """Matches one-letter moves in either case, with or without run lengths, or any part of them."""
    labels = () if domain.moves_depend_on_map else domain.game_moves
    letters = "".join(label for label in labels if len(label) == 1 and label.isalpha())
    return re.compile(rf"(?i)[{letters}\d()* ]+" if letters else r"(?!)")


def is_rule(text: str) -> bool:
    """Whether a line is one of dashes or of equals signs, as under a title."""
    text = text.strip()
    return len(text) > 2 and set(text) in ({"-"}, {"="})


def title_of(line: Line) -> str | None:
    return _ORNAMENT.sub("", line.text.strip()[:SAMPLE]).strip() or None
