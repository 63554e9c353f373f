"""The cells of a row that is written as a list, by a spreadsheet, NumPy or Python's `print`."""

import re
from fractions import Fraction

WORD = re.compile(r"""[^\s,;"']+""")
SAMPLE = 200  # Characters of a line that are enough to judge it by.

_FINITE = re.compile(r"[-+]?(\d{1,30}([.,]\d{0,30})?|\.\d{1,30})([eE][-+]?\d\d?)?")
_NOT_FINITE = re.compile(r"(?i)[-+]?inf(inity)?|nan|#?n/a")
_PYTHON = re.compile(
    r"^[ \t]*\w+[ \t]*=(?=[ \t]*([\[({]|[\w.]*array))|\b(\w+\.)?array\(|dtype=[\w.]+|[][(){}]"
)


def unwrapped(text: str) -> str:
    """With spaces for Python's brackets and names, so that every cell keeps its column."""
    return _PYTHON.sub(lambda found: " " * len(found[0]), text)


def words_in(text: str) -> list[str]:
    return WORD.findall(unwrapped(text))


def is_number(word: str) -> bool:
    return bool(_FINITE.fullmatch(word) or _NOT_FINITE.fullmatch(word))


def number_in(word: str) -> int | Fraction | None:
    """A finite number's value."""
    if not _FINITE.fullmatch(word):
        return None
    value = Fraction(word.replace(",", "."))
    return int(value) if value.denominator == 1 else value


def plain(word: str) -> str:
    """`7` for `07` and `7.0`."""
    return word if (number := number_in(word)) is None else str(number)
