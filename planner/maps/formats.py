"""The one table of formats, and how a file's first lines tell which it has."""

import re
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from planner.language.diagnostics import InputError, Source, Span
from planner.maps.syntax import encoding_hint, quoted, span_at
from planner.maps.words import opens_with_numbers, uncommented, words_in

MAP_LINE = re.compile(r'^map(?:[ \t]+("[^"\n]+"|[^\s"#]+))?[ \t]*(?:#.*)?$', re.MULTILINE)
_VISIBLE = re.compile(r"\S")
_COMMENT = re.compile(r"#(?![#.])|;|//|%")
_ROOT = re.compile(r"<!--.*?-->|<([A-Za-z_][\w:.-]*)", re.DOTALL)
_ROOTS = {"state": "sepia", "SokobanLevels": "slc", "LevelCollection": "slc", "Level": "slc"}
_HEAD = 12  # The lines that are looked at, comments aside.
_TITLES = 4  # How many of them may stand above a format's first line.


class Bitmap(Source):
    """A picture. Its text only tells it from others."""

    def __init__(self, name: str, data: bytes) -> None:
        from hashlib import sha256

        super().__init__(name, f"(a picture, {sha256(data).hexdigest()[:16]})")
        self.data = data


class Matrix(Source):
    """A table from Python, in which every line is a row."""


class Format(NamedTuple):
    name: str
    kind: str  # What messages call it.
    declared: str = ""  # The word by which rules say that they read it.
    opening: str = "(?!)"  # Its first line.
    sequel: str = ""  # A later line must match this, since a title such as "Version 2" looks like an opening.
    start: int = 0  # In a file, the offset of its first line. What stands above is a title or comments.

    @property
    def reader(self) -> ModuleType:
        """The module of its name, imported only now, for a format that `read_map` or `find_boards` reads alone."""
        return import_module(f"planner.maps.{self.name}")


_HEADER = r"(?i)type[ \t,;:]+\w+[ \t,;]*(#.*)?$|((height|width)[ \t,;:]+\d+.*\s+){2}"
_VERSION = r'(?i)"?version[ \t,;:"]+[\d.]+[ \t,;"]*(#.*)?$'
_TAG = r"<(\?xml|!--|!DOCTYPE|[A-Za-z][\w:.-]+([ \t]+[\w:]+=|[ \t]*/?>|[ \t]*$))"
_STATEMENT = r"(grid|size|layer|title)\b|[^\W\d][\w \t]*=[ \t]*[\w(\[]"
_KEY = r"(image|resolution|origin|negate|(free|occupied)_thresh|mode) *:"
_VEHICLE = r"[a-z]{1,2}[, ]+([hv][, ]+\d+[, ]+\d+|\d+[, ]+\d+[, ]+[hv])[, ]+\d+\s+|[a-z]\d\d[hv]\s+"
_SIZE_AND_ROW = r'(?m)^[ \t"]*\d+[ \t,;"]+\d+[ \t,;"]*(#.*)?\n\s*[.@"][.@ \t,;"]*$'
_COUNT_AND_ENDS = r'(?m)^[ \t"]*\d+[ \t,;"]*(#.*)?\n\s*"?\d+([ \t,;"]+\d+){2}'
_TABLE = (
    Format("rules", "a rules file", "", r"domain[ \t]+\w+[ \t]*(#.*)?$"),
    Format("movingai", "a Moving AI map", "movingai", _HEADER, r"(?i)height|width|map"),
    Format("scenario", "a list of queries", "movingai", _VERSION, r'"?[\d.]+[ \t,;"]+\S*[^\W\d]'),
    Format("sepia", "SEPIA's XML", "sepia", _TAG),
    Format("slc", "a collection in XML", "collection"),
    Format("native", "the planner's own syntax", "", MAP_LINE.pattern[1:], _STATEMENT),
    Format("katomic", "a KAtomic level", "katomic", r"\[Level(Set|\d*)\][ \t]*$", r"\w\S* *="),
    Format("occupancy", "a robot's map", "", rf"{_KEY}.*\n(?s:.{{0,500}}?)^[ \t]*{_KEY}"),
    Format("agents", "a grid with a list of agents"),
    Format("bitmap", "a picture"),
    Format("table", "a table of numbers"),
    Format("numbers", "a file of numbers", "numbers"),
    Format("grid", "a grid of characters"),
)
FORMATS = {format.name: format for format in _TABLE}
PICTURE = (
    rb"(?s)\x89PNG|GIF8[79]a|\xff\xd8\xff|BM....\0\0\0\0|II\*\0|MM\0\*|RIFF....WEBP"
    rb"|P[456]\s(?:#[^\n]*\n|\s)*\d+\s+\d+\s[^\0\x80-\xff]{0,200}[\0\x80-\xff]"
)
# The files that are most often mistaken for maps, by their first line or their first bytes.
REFUSED: dict[str | bytes, tuple[str, str]] = {
    r"(?i)\(\s*define\b": ("PDDL", "the planner writes PDDL, and reads rules files and maps"),
    r'\[?\s*\{\s*"[^"\n]*"\s*:': ("JSON", "a plan or a game goes after its map, as in `validate MAP PLAN`"),
    r"(agents|robots):\s+-|map:\s+dimensions:": ("YAML that names no picture", "draw the map as a grid"),
    r'(?i)"?(x|row)\W+(y|col|column)[,;\t" ]+\w+"?\n\W*\d': ("a list of cells", "write a table of rows"),
    r"voxel \d+ \d+ \d+": ("a voxel map", "a map has rows and columns, and no third dimension"),
    r"(?:c\b.*\n)*p (?:sp|edge|cnf) \d+ \d+": ("a DIMACS file", "a map is a grid of cells"),
    rf"(?i)({_VEHICLE}){{2}}": ("a list of vehicles", "draw the board as a grid, with a letter for each"),
    b"PK\3\4": ("a zip archive or a spreadsheet", "unpack an archive; save a sheet as CSV"),
    b"\xd0\xcf\x11\xe0": ("an office document", "save it as plain text, or as CSV"),
    b"{\\rtf": ("rich text", "save it as plain text"),
    b"%PDF-": ("a PDF document", "copy the map into a text file"),
    b"%%MatrixMarket": ("a Matrix Market file", "save the matrix as CSV, with a line for each row"),
    b"\x1f\x8b": ("a gzip archive", "unpack it first"),
    b"\x93NUMPY": ("a NumPy file", "pass `numpy.load(path)` to `planner.load`, or save it as CSV"),
}


def not_read(kind: str, hint: str, span: Span | None, file: str | None = None) -> InputError:
    return InputError(f"this is {kind}, which the planner does not read as a map", span, hint=hint, file=file)


def format_of(source: Source) -> Format:
    if isinstance(source, Bitmap | Matrix):
        return FORMATS["bitmap" if isinstance(source, Bitmap) else "table"]
    head = _head(source)
    for position, (offset, _) in enumerate(head[: _TITLES + 1]):
        rest = [text for _, text in head[position + 1 :]]
        for format in _TABLE:
            opens = re.compile(format.opening, re.MULTILINE).match(source.text, offset)
            if opens and (not rest or any(re.match(format.sequel, text) for text in rest)):
                return (_by_root(source, offset) if format.name == "sepia" else format)._replace(start=offset)
        for opening, (kind, hint) in REFUSED.items():
            if isinstance(opening, str) and re.compile(opening).match(source.text, offset):
                raise not_read(kind, hint, span_at(source, offset))
    return FORMATS[_by_cells([line for _, line in head if words_in(line)])]


def lists_agents(source: Source) -> bool:
    """Whether a size and a row of `.` and `@` begin the file, and a count and four numbers come later."""
    head = source.text[:5000]
    if not any(word[0].isdecimal() for word in head.replace('"', "").split(None, 20)[:20]):
        return False  # Most maps need not wait for the patterns to be compiled.
    return bool(re.search(_SIZE_AND_ROW, head) and re.search(_COUNT_AND_ENDS, source.text))


def _by_cells(lines: list[str]) -> str:
    """The format of a file that has no header."""
    numeric = list(filter(opens_with_numbers, lines))
    if len(words_in(" ".join(numeric))) < 2 or (titles := lines.index(numeric[0])) > _TITLES:
        return "grid"
    is_digit_grid = all(line.isdecimal() and len(line) == len(numeric[0]) > 2 for line in numeric)
    if is_digit_grid or 2 * len(numeric) <= len(lines) - titles:
        return "grid"
    widths = {len(words_in(uncommented(line))) for line in numeric[1:]}  # The first may be a table's size.
    return "table" if len(widths) == 1 and min(widths) > 2 else "numbers"


def _by_root(source: Source, start: int) -> Format:
    root = next((found for found in _ROOT.finditer(source.text, start) if found[1]), None)
    if root and root[1] not in _ROOTS:
        hint = "it reads SEPIA's `<state>` and the `<SokobanLevels>` of an `.slc` file"
        span = span_at(source, root.start(), len(root[0]))
        raise not_read(f"XML with the root {quoted(root[1])}", hint, span)
    return FORMATS[_ROOTS[root[1]] if root else "sepia"]


def _head(source: Source) -> list[tuple[int, str]]:
    head: list[tuple[int, str]] = []
    position, seen = 0, 0
    while len(head) < _HEAD and seen < 10_000 and (found := _VISIBLE.search(source.text, position)):
        start, seen = found.start(), seen + 1
        end = source.text.find("\n", start)
        position = len(source.text) if end < 0 else end
        line = source.text[start : min(position, start + 500)].rstrip()
        if "\0" in line:
            raise InputError("this is not a text file", span_at(source, start), hint=encoding_hint(line))
        if not _COMMENT.match(line):
            head.append((start, line))
    if not seen:
        raise InputError("the file is empty", Span(source, 1))
    return head
