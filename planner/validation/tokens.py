"""Splits a line of a plan into moves, cells, numbers, brackets and words that mean nothing."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from planner.validation.spelling import Choices, Spelling

NOT_A_COUNT = -1  # Stands for a fraction, a negative number or a huge one.

CELL = re.compile(r"[(\[] *(-?\d{1,9})(?:\.0*)? *[,; ] *(-?\d{1,9})(?:\.0*)? *[)\]]")
_NUMBER = re.compile(
    r"(\d{1,9})(?:\.0+)?(?!\.?\d)|\( *(\d{1,9})(?: steps?| moves?| times)? *\)"
    r"|\d+(?:\.\d+)?|(?:(?<=[,\[] )|(?<=[,\[]))-\d+"  # These are `NOT_A_COUNT`.
)
_WORD = re.compile(r"[^\W\d_]+|\d+(?:\.\d+)?|.")
_TWO_WORDS = re.compile(r"([^\W\d_]+)([ _-])([^\W\d_]+)")
_PHRASE_WORD = re.compile(r"[ \t,;:'\"()_-]*?([+-] ?\d+|[^\W_]+|[^\w\s,:;'\"()\[\]-]\d*)")
_SEPARATORS = frozenset(" \t,;[]'\"\u2018\u2019\u201c\u201d-\u2013\u2014.:|/`_=")


class PlanToken(NamedTuple):
    kind: Literal["moves", "cell", "number", "(", ")", "filler", "unknown"]
    start: int
    end: int
    moves: tuple[Choices, ...] = ()
    numbers: tuple[int, ...] = ()


def tokens_in(text: str, position: int, end: int, spelling: Spelling) -> Iterator[PlanToken]:
    while position < end:
        token = _token_at(text, position, end, spelling)
        position = token.end
        if token.kind != "filler":
            yield token


def _token_at(text: str, start: int, end: int, spelling: Spelling) -> PlanToken:
    for word, stop in _words_at(text, start, end, spelling):
        if moves := spelling.read(word):
            return PlanToken("moves", start, stop, tuple(moves))
    is_whole_list = spelling.numbered and text[start] == "[" and text.count("[") == 1  # As `[2, 2]` is.
    if not is_whole_list and (cell := CELL.match(text, start, end)):
        return cell_token(cell)
    if number := _NUMBER.match(text, start, end):
        return PlanToken("number", start, number.end(), numbers=(int(number[1] or number[2] or NOT_A_COUNT),))
    if word in ("(", ")"):
        return PlanToken("(" if word == "(" else ")", start, stop)
    is_filler = word in _SEPARATORS or word.casefold() in spelling.fillers
    return PlanToken("filler" if is_filler else "unknown", start, stop)


def cell_token(cell: re.Match[str]) -> PlanToken:
    return PlanToken("cell", *cell.span(), numbers=(int(cell[1]), int(cell[2])))


def _words_at(text: str, start: int, end: int, spelling: Spelling) -> Iterator[tuple[str, int]]:
    """What may be a move here, and where it ends: first the rules' own labels, and last one word or mark."""
    word = spelling.word.match(text, start, end)
    if word and (start == 0 or not spelling.word.match(text, start - 1, start)):
        yield from ((w, start + len(w)) for w in (word[0], word[0].rstrip(".")) if spelling.labels(w))
    if word and spelling.phrased and text[start] not in _SEPARATORS and not text[start - 1 : start].isalnum():
        yield from reversed(list(_phrases(text, start, end, spelling)))
    if name := _TWO_WORDS.match(text, start, end):
        # `up-left` and `turn left` are one move, but `up left` and `N-E` are two.
        apart = name[2] == " " or len(name[1]) == 1
        if not (apart and spelling.read(name[1]) and spelling.read(name[3])):
            yield name[0], name.end()
    if word := _WORD.match(text, start, end):
        yield word[0], word.end()


def _phrases(text: str, position: int, end: int, spelling: Spelling) -> Iterator[tuple[str, int]]:
    """The next word, two words and three, run together without fillers: `A`, `Aright` and `Aright2`."""
    words: list[str] = []
    while len(words) < 3 and (word := _PHRASE_WORD.match(text, position, end)):
        position = word.end()
        if words and word[1].casefold() in spelling.fillers:
            continue
        if words and words[-1].isdecimal() and word[1].isdecimal():
            return
        words.append(word[1].replace(" ", ""))
        if len(words) == 2 and "(" not in word[0] and not text.startswith("-", position):
            # `A,2` leaves out its sign, while `(2)` and `2-` may be negative.
            yield "+".join(words), position
        yield "".join(words), position
