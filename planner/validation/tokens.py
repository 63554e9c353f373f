"""Splits a line of a plan into moves, cells, numbers, brackets and words that mean nothing."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from planner.validation.spelling import Choices, Spelling

FRACTION = -1  # Stands for a number that can be neither a count nor part of a cell.

_CELL = re.compile(r"[(\[] *(-?\d{1,9})(?:\.0+)? *[,; ] *(-?\d{1,9})(?:\.0+)? *[)\]]")
_NUMBER = re.compile(r"(\d{1,9})(?:\.0+)?(?!\.?\d)|\( *(\d{1,9})(?: steps?| moves?| times)? *\)")
_DECIMAL = re.compile(r"\d*\.?\d+")
_LETTERS = re.compile(r"[^\W\d_]+")
_TWO_WORDS = re.compile(r"([^\W\d_]+)([ _-])([^\W\d_]+)")
_PHRASE = re.compile(r"([^\s,;]+ \w+)( \w+)?( \w+)?")
_SEPARATORS = frozenset(" \t,;[]'\"\u2018\u2019\u201c\u201d-\u2013\u2014.:|/`_=")
_FILLER = re.compile("go|moves?|steps?|times|then|to|and|start|goal|end|direction|action", re.IGNORECASE)


class PlanToken(NamedTuple):
    kind: Literal["moves", "cell", "number", "(", ")", "unknown"]
    start: int
    end: int
    moves: tuple[Choices, ...] = ()
    numbers: tuple[int, ...] = ()


def tokens_in(text: str, start: int, end: int, spelling: Spelling) -> Iterator[PlanToken]:
    position = start
    while position < end:
        token, position = _next_token(text, position, end, spelling)
        if token:
            yield token


def _next_token(text: str, start: int, end: int, spelling: Spelling) -> tuple[PlanToken | None, int]:
    """The token that starts here, if one does, and where to go on."""
    character, letters = text[start], _LETTERS.match(text, start, end)
    for word in _words_at(text, start, end, spelling):
        if moves := spelling.read(word):
            return PlanToken("moves", start, start + len(word), tuple(moves)), start + len(word)
    if letters:
        unknown = PlanToken("unknown", start, letters.end())
        return None if _FILLER.fullmatch(letters[0]) else unknown, letters.end()
    if cell := _CELL.match(text, start, end):
        return PlanToken("cell", start, cell.end(), numbers=(int(cell[1]), int(cell[2]))), cell.end()
    if number := _NUMBER.match(text, start, end):
        return PlanToken("number", start, number.end(), numbers=(int(number[1] or number[2]),)), number.end()
    if character.isdecimal() and (decimal := _DECIMAL.match(text, start, end)):
        return PlanToken("number", start, decimal.end(), numbers=(FRACTION,)), decimal.end()
    if character in "()":
        return PlanToken("(" if character == "(" else ")", start, start + 1), start + 1
    return None if character in _SEPARATORS else PlanToken("unknown", start, start + 1), start + 1


def _words_at(text: str, start: int, end: int, spelling: Spelling) -> Iterator[str]:
    """What may be a move here, the rules' own labels first."""
    begins_word = start == 0 or not spelling.word.match(text, start - 1, start)
    if begins_word and (word := spelling.word.match(text, start, end)):
        yield from (label for label in (word[0], word[0].rstrip(".")) if label and spelling.labels(label))
    if begins_word and spelling.names_things and (words := _PHRASE.match(text, start, end)):
        yield from (text[start : words.end(n)] for n in (3, 2, 1) if words[n])
    if name := _TWO_WORDS.match(text, start, end):
        # `up-left` and `turn left` are one move, but `up left` and `N-E` are two.
        apart = name[2] == " " or len(name[1]) == 1
        if not (apart and spelling.read(name[1]) and spelling.read(name[3])):
            yield name[0]
    letters = _LETTERS.match(text, start, end)
    yield letters[0] if letters else text[start]
