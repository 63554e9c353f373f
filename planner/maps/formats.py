"""Tells a file's format from its first lines."""

import re
from typing import Literal, NamedTuple

from planner.language.diagnostics import InputError, Source, Span
from planner.maps.syntax import encoding_hint, quoted, span_at

Name = Literal[
    "rules", "native", "sepia", "slc", "movingai", "scenario", "numbers", "table", "bitmap", "grid"
]

MAP_LINE = re.compile(r'^map(?:[ \t]+("[^"\n]+"|[^\s"#]+))?[ \t]*(?:#.*)?$', re.MULTILINE)
_VISIBLE = re.compile(r"\S")
_COMMENT = re.compile(r"#(?![#.])|;|//|%")
_NUMBERS = re.compile(
    r'(?!\[\d+\](?!,))(?:\w+ *= *(?=[\[(]|[\w.]*array))?(?:(?:\w+\.)?array)?["(\[{ ,\t]*'
    r'(?:[-+]?\d+|inf)(?:$|(?:\.\d*)?(?:[Ee][-+]?\d+)?[ \t,;"\]])'
)
_SIDES = re.compile(r"(?i)(?:(?:height|width)[ \t,;:]+\d+.*\s+){2}")  # A Moving AI map with no `type` line.
_BRACKETS = re.compile(r"(\w+ *= *)?[][(){},; ]+$")
_ROOT = re.compile(r"<!--.*?-->|<([A-Za-z_][\w:.-]*)", re.DOTALL)
_ROOTS: dict[str, Name] = {"state": "sepia", "SokobanLevels": "slc", "LevelCollection": "slc", "Level": "slc"}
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
# How the files start that are most often mistaken for maps.
_OTHERS = {
    r"(?i)\(\s*define\b": ("PDDL", "the planner writes PDDL, and reads rules files and maps"),
    r'\[?\s*\{\s*"[^"\n]*"\s*:': ("JSON", "a plan or a game goes after its map, as in `validate MAP PLAN`"),
    r"image: *\S+\.\w+\s*\n\w+:": ("a robot map's YAML", "give the picture that it names"),
    r"voxel \d+ \d+ \d+": ("a voxel map", "a map has rows and columns, and no third dimension"),
    r"(?:c\b.*\n)*p (?:sp|edge|cnf) \d+ \d+": ("a DIMACS file", "a map is a grid of cells"),
}


class Bitmap(Source):
    """A picture, with `#` for each dark pixel and `.` for each light one."""


class Matrix(Source):
    """A table from Python, in which every line is a row."""


class Format(NamedTuple):
    name: Name
    start: int  # The offset of its first line. What stands above is a title or comments.


def format_of(source: Source) -> Format:
    if isinstance(source, Bitmap | Matrix):
        return Format("bitmap" if isinstance(source, Bitmap) else "table", 0)
    head = _head(source)
    for pattern, (kind, hint) in _OTHERS.items():
        if head and re.compile(pattern).match(source.text, head[0][0]):
            raise InputError(not_read(kind), span_at(source, head[0][0]), hint=hint)
    for position, (offset, line) in enumerate(head[: _TITLES + 1]):
        if _SIDES.match(source.text, offset):
            return Format("movingai", offset)
        for name, opening in _OPENINGS.items():
            if opening.match(line):
                rest = [text for _, text in head[position + 1 :]]
                if name not in _SEQUELS or not rest or any(map(_SEQUELS[name].match, rest)):
                    return Format(_by_root(source, offset) if name == "sepia" else name, offset)
    return Format("numbers" if _holds_numbers([line for _, line in head]) else "grid", 0)


def not_read(kind: str) -> str:
    return f"this is {kind}, which the planner does not read as a map"


def _by_root(source: Source, start: int) -> Name:
    root = next((found for found in _ROOT.finditer(source.text, start) if found[1]), None)
    if root and root[1] not in _ROOTS:
        span = span_at(source, root.start(), len(root[0]))
        hint = "it reads SEPIA's `<state>` and the `<SokobanLevels>` of an `.slc` file"
        raise InputError(not_read(f"XML with the root {quoted(root[1])}"), span, hint=hint)
    return _ROOTS[root[1]] if root else "sepia"


def _holds_numbers(lines: list[str]) -> bool:
    lines = [line for line in lines if not _BRACKETS.match(line)]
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
