"""Run-length coding, as in Sokoban's files: `3#` is `###`, and `2(ul)` is `ulul`."""

import re

from planner.language.diagnostics import InputError, Source, Span
from planner.maps.alphabet import Alphabet
from planner.maps.lines import Line
from planner.maps.map import Grid
from planner.maps.size import MAX_CELLS, check_size

_SIGN = re.compile(r"\d+|[()|]")
_PART = re.compile(r"(\d*)(.?)", re.DOTALL)
_MAX_DIGITS = 9


def expanded(text: str, span: Span, limit: int) -> str:
    """The text with its runs written out. `span` is where it starts, and `limit` the longest result."""

    def error(title: str, part: re.Match[str]) -> InputError:
        return InputError(title, span._replace(column=span.column + part.start(), length=len(part[0])))

    pieces: list[str] = []
    groups: list[tuple[re.Match[str], int]] = []  # Each open bracket, and how many pieces came before it.
    length = 0
    for part in _PART.finditer(text):
        digits, piece = part.groups()
        if digits and piece in ("", ")"):
            raise error("this count has nothing to repeat", part)
        if piece == "(":
            groups.append((part, len(pieces)))
            continue
        if piece == ")":
            if not groups:
                raise error("this bracket was never opened", part)
            part, first = groups.pop()
            digits, piece = part[1], "".join(pieces[first:])
            del pieces[first:]
            length -= len(piece)
        count = int(digits or 1) if len(digits) <= _MAX_DIGITS else limit + 1
        if count == 0:
            raise error("a run cannot have the length 0", part)
        length += count * len(piece)
        if length > limit:
            raise error(f"written out, this is longer than the limit of {limit:,} characters", part)
        pieces.append(piece * count)
    if groups:
        raise error("this bracket is never closed", groups[-1][0])
    return "".join(pieces)


def decoded_grid(alphabet: Alphabet, source: Source, lines: list[Line], column: int) -> Grid | None:
    """A board's rows written out, or nothing if it is not coded. `|` ends a row."""
    signs = _SIGN.findall("\n".join(line.text for line in lines)) if alphabet.signs else []
    if not signs or (len(signs) == 1 and len(lines) > 1 and not _lone_count_fits(lines)):
        return None
    rows: list[str] = []
    numbers: list[int] = []
    room = 2 * MAX_CELLS  # Each row also takes a `|`.
    for line in lines:
        span = Span(source, line.number, column)
        for found in alphabet.strangers.finditer(line.text.rstrip()):
            if found[0] not in alphabet.signs:
                raise alphabet.unknown(found[0], span._replace(column=column + found.start()))
        text = expanded(line.text.rstrip(), span, room).removesuffix("|")
        room -= len(text)
        check_size(len(rows) + text.count("|") + 1, max(1, len(text) // (text.count("|") + 1)), span)
        rows += text.split("|")
        numbers += [line.number] * (len(rows) - len(numbers))
    return Grid(rows, numbers, column, stride=0)


def _lone_count_fits(lines: list[Line]) -> bool:
    """One digit in a board is a slip of the finger, unless it makes its row as wide as the next."""
    for position, line in enumerate(lines):
        if found := re.search(r"(\d{1,9})\D", line.text):
            beside = {
                len(other.text) for other in lines[max(0, position - 1) : position + 2] if other != line
            }
            growth = int(found[1]) - len(found[0])
            return growth > 0 and len(line.text) + growth in beside and len(line.text) not in beside
    return False
