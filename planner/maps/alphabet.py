"""How a file writes its cells: with the legend's characters, or in one of the rules' notations."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from math import isqrt

from planner.language.diagnostics import InputError, Span, listed
from planner.language.domain import Domain, Notation
from planner.maps.syntax import encoding_hint, quoted
from planner.maps.walls import CHARACTERS

_SIGNS = "0123456789()|"  # Of run-length coding.


class Alphabet:
    """`wall` is what the user says that a table writes for a wall."""

    def __init__(self, domain: Domain, notation: Notation | None = None, wall: str | None = None) -> None:
        self.domain, self.notation, self.wall = domain, notation, wall
        self.cells = {character: character for character in (*domain.legend, *domain.outside)}
        if notation:
            parts = {c: letters[0] for shape, letters in notation.shapes.items() for c in shape if c != "/"}
            self.cells = parts | notation.cells
        self.legend = {text: domain.legend[c] for text, c in self.cells.items() if c in domain.legend}
        self.outside = "".join(text for text, c in self.cells.items() if c in domain.outside)
        self.has_digits = any(map(str.isdecimal, self.legend))
        self.width = min(map(len, self.cells), default=1)  # Of a cell. Wider ones need separators.
        self._drawn = {character: character for character in CHARACTERS if domain.walls}
        self.strangers = other_than("".join(t for t in self.cells | self._drawn if len(t) == self.width))
        # A board on one line has no outer wall, and a count in a run must not be a cell.
        is_framed = "collection" in domain.formats and "by_line" not in domain.formats
        wall_field = named_wall(domain) if is_framed else None
        self.walls = {
            text for text, glyph in self.legend.items() if wall_field and wall_field in glyph.fields.items()
        }
        self.signs = _SIGNS if is_framed and all(map(self.strangers.match, _SIGNS)) else ""

    def is_square(self, word: str) -> bool:
        """Whether a word may be a whole board."""
        return bool(square_side(len(word))) and not self.strangers.search(word)

    def translated(self, rows: Sequence[Sequence[str]], place: Callable[[int, int], Span]) -> list[str]:
        """Rows of written cells in the legend's characters. `place` finds a row and a column in the file."""
        known = self._drawn | self.cells
        for number, row in enumerate(rows):
            if not known.keys() >= set(row):
                column = next(at for at, cell in enumerate(row) if cell not in known)
                raise self.unknown(row[column], place(number, column))
        result = [[known[cell] for cell in row] for row in rows]
        if self.notation and self.notation.shapes:
            _letter_shapes(self.notation.shapes, rows, result, place)
        return list(map("".join, result))

    def unknown(self, cell: str, span: Span, titular: bool = False) -> InputError:
        where = (
            "the notation of the rest of this file" if self.notation else f"the legend of {self.domain.name}"
        )
        title, known = f"{quoted(cell)} is not in {where}", listed(list(self.cells)[:40], "and")
        hint = f"its characters are {known}" if known else "these rules have no `legend` block"
        if cell == "\t":
            title, hint = "a tab stands for an unknown number of cells", "write each cell as one character"
        elif titular:
            hint += "; if this line is a title, start it with `//`"
        elif cell.swapcase() in self.legend:
            hint = f"did you mean `{cell.swapcase()}`?"
        return InputError(title if cell else "this cell is empty", span, hint=encoding_hint(cell) or hint)


@lru_cache(maxsize=64)
def own_alphabet(domain: Domain) -> Alphabet:
    return Alphabet(domain)


def named_wall(domain: Domain) -> tuple[str, int] | None:
    """The cell field and the value that the rules call `wall`."""
    for name, field in domain.fields.items():
        if name == "wall" and field.type.kind == "bool" and not field.derived:
            return name, 1
        if "wall" in field.type.values and not field.derived:
            return name, field.type.values.index("wall")
    return None


def other_than(known: str) -> re.Pattern[str]:
    return re.compile(f"[^{re.escape(known)}]" if known else ".")


def square_side(cells: int) -> int:
    """The side of a square board of so many cells, or 0. Four cells are more likely one row."""
    side = isqrt(cells)
    return side if side > 2 and side * side == cells else 0


def _letter_shapes(
    shapes: dict[str, str],
    rows: Sequence[Sequence[str]],
    result: list[list[str]],
    place: Callable[[int, int], Span],
) -> None:
    left = {(r, c): cell for r, row in enumerate(rows) for c, cell in enumerate(row)}
    spare = {letters: iter(letters) for letters in shapes.values()}
    for (row, column), cell in list(left.items()):
        shape = next((shape for shape in shapes if cell in shape.replace("/", "")), None)
        if shape is None or (row, column) not in left:
            continue
        letter = next(spare[shapes[shape]], None)
        if letter is None:
            raise InputError("there are more pieces than the rules have letters for", place(row, column))
        for down, line in enumerate(shape.split("/"), row):
            for across, part in enumerate(line, column):
                if left.pop((down, across), None) != part:
                    raise InputError(f"this is no whole `{shape}`", place(row, column))
                result[down][across] = letter
