"""Tells a file's format from its first lines."""

import re
from typing import Literal, NamedTuple

from planner.language.diagnostics import InputError, Source, Span
from planner.maps.syntax import encoding_hint, span_at

Name = Literal["rules", "native", "sepia", "movingai", "scenario", "numbers", "grid"]

MAP_LINE = re.compile(r'^map(?:[ \t]+("[^"\n]+"|[^\s"#]+))?[ \t]*(?:#.*)?$', re.MULTILINE)
_VISIBLE = re.compile(r"\S")
_COMMENT = re.compile(r"#(?![#.])|;|//|%")
_NUMBERS = re.compile(r'["(]?[-+]?\d+(?:$|(?:\.\d[\dEe+-]*)?[ \t,;"])')
_HEAD = 12  # The lines that are looked at, comments aside.
_TITLES = 4  # How many of them may stand above a format's first line.
_OPENINGS: dict[Name, re.Pattern[str]] = {
    "rules": re.compile(r"domain[ \t]+\w+[ \t]*(#.*)?$"),
    "movingai": re.compile(r"(?i)type[ \t,;:]+\w+[ \t,;]*(#.*)?$"),
    "scenario": re.compile(r'(?i)"?version[ \t,;:"]+[\d.]+[ \t,;"]*(#.*)?$'),
    "sepia": re.compile(r"<(\?xml|!--|!DOCTYPE|[A-Za-z][\w:.-]+([ \t]+[\w:]+=|[ \t]*/?>|[ \t]*$))"),
    "native": MAP_LINE,
}
# A title can look like an opening, as in "map one" or "Version 2", so the rest must bear it out.
_SEQUELS: dict[Name, re.Pattern[str]] = {
    "movingai": re.compile(r"(?i)height|width|map"),
    "scenario": re.compile(r'"?[\d.]+[ \t,;"]+\S*[^\W\d]'),
    "native": re.compile(r"(grid|size|layer|title)\b|[^\W\d][\w \t]*=[ \t]*[\w(\[]"),
}


class Format(NamedTuple):
    name: Name
    start: int  # The offset of its first line. What stands above is a title or comments.


def format_of(source: Source) -> Format:
    head = _head(source)
    for position, (offset, line) in enumerate(head[: _TITLES + 1]):
        for name, opening in _OPENINGS.items():
            if opening.match(line):
                rest = [text for _, text in head[position + 1 :]]
                if name not in _SEQUELS or not rest or any(map(_SEQUELS[name].match, rest)):
                    return Format(name, offset)
    return Format("numbers" if _holds_numbers([line for _, line in head]) else "grid", 0)


def _holds_numbers(lines: list[str]) -> bool:
    first = next((at for at, line in enumerate(lines[: _TITLES + 1]) if _NUMBERS.match(line)), len(lines))
    numeric = [line.rstrip() for line in lines[first:] if _NUMBERS.match(line)]
    digit_grid = all(line.isdecimal() and len(line) == len(numeric[0]) > 2 for line in numeric)
    return 2 * len(numeric) > len(lines) - first and not digit_grid


def _head(source: Source) -> list[tuple[int, str]]:
    head: list[tuple[int, str]] = []
    position, seen = 0, 0
    while len(head) < _HEAD and seen < 10_000 and (found := _VISIBLE.search(source.text, position)):
        start, seen = found.start(), seen + 1
        end = source.text.find("\n", start)
        position = len(source.text) if end < 0 else end
        line = source.text[start : min(position, start + 500)]
        if "\0" in line:
            raise InputError("this is not a text file", span_at(source, start), hint=encoding_hint(line))
        if not _COMMENT.match(line):
            head.append((start, line))
    if not seen:
        raise InputError("the file is empty", Span(source, 1))
    return head
