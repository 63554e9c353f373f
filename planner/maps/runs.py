"""Run-length coding, as in Sokoban's files: `3#` is `###`, and `2(ul)` is `ulul`."""

import re

from planner.language.diagnostics import InputError, Span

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
