"""The cells of a row that is written as a list, by a spreadsheet, NumPy or Python's `print`."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fractions import Fraction

WORD = re.compile(r"""[^\s,;"']+""")
SAMPLE = 200  # Characters of a line that are enough to judge it by.

_FINITE = re.compile(r"[-+]?(\d{1,30}([.,]\d{0,30})?|\.\d{1,30})([eE][-+]?\d\d?)?")
_NOT_FINITE = re.compile(r"(?i)[-+]?inf(inity)?|nan|#?n/a")
_NAMES = r"^[ \t]*\w+[ \t]*=(?=[ \t]*([\[({]|[\w.]*array))|\b(\w+\.)?array\(|dtype=[\w.]+"
_PYTHON = re.compile(rf"(?P<cell>\([\d.]+\))|{_NAMES}|[][(){{}}]|;(?=[] ]*$)")  # `(5)` is a spreadsheet's -5.
# `#REF!` is a spreadsheet's cell, and `3#|` a run of walls.
_COMMENT = re.compile(r"(#(?![A-Z/]+[!?\d]|N/A|[|)])|//|%|^;|;[ \t]*[^\W\d]).*")


def uncommented(text: str) -> str:
    """A semicolon is a separator, unless it starts the line or a word follows."""
    return _COMMENT.sub("", text)


def unwrapped(text: str) -> str:
    """With spaces for Python's brackets and names and a row's closing `;`, so that every cell keeps its column."""
    return _PYTHON.sub(lambda found: found["cell"] or " " * len(found[0]), text)


def words_in(text: str) -> list[str]:
    return WORD.findall(unwrapped(text))


def is_number(word: str) -> bool:
    return word.isdecimal() or bool(_FINITE.fullmatch(word) or _NOT_FINITE.fullmatch(word))


def holds_numbers(text: str, wall: str | None = None) -> bool:
    """Whether a line is mostly numbers, or has some among its separators: `5,x` is a row, and `Level 5` is not."""
    words = words_in(text := text[:SAMPLE])
    numbers = sum(is_number(word) or word == wall for word in words)
    separated = re.search(r"\S[,;\t]", text) and not re.search(r"\w \w", text)
    return 2 * numbers > len(words) or bool(numbers and separated)


def opens_with_numbers(text: str) -> bool:
    """Whether a line starts with a number and is no title, as `2 towers` is. It may still hold a mistake."""
    words, text = words_in(text[:SAMPLE]), uncommented(text[:SAMPLE])
    return (
        bool(words) and is_number(words[0]) and (holds_numbers(text) or not re.search(r"[^\W\d]{2}|#", text))
    )


def number_in(word: str) -> "int | Fraction | None":
    """A finite number's value."""
    if not _FINITE.fullmatch(word):
        return None
    from fractions import Fraction  # It is slow to import, and most maps have no numbers.

    value = Fraction(word.replace(",", "."))
    return int(value) if value.denominator == 1 else value


def plain(word: str) -> str:
    """`7` for `07` and `7.0`."""
    return word if (number := number_in(word)) is None else str(number)
