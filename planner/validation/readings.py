"""The ways to read a passage's tokens as moves. Numbers may be counts, a list's numbering or cells."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from planner.validation.spelling import Choices
from planner.validation.tokens import NOT_A_COUNT, PlanToken

_TOUCHES = re.compile(r"(?<=[^\W\d_]|\))|(?<=\d\()|\d+(?:[^\W\d_]|\()")
MOST_MOVES = 2_000_000  # Bounds what counts expand to, as in `999999999R`.


class WrittenMove(NamedTuple):
    """One move as it was written, and its place in the text."""

    choices: Choices
    start: int = 0
    end: int = 0


def move_readings(tokens: list[PlanToken], text: str, items: int) -> Iterator[tuple[list[WrittenMove], bool]]:
    """Each reading, and whether it is a guess that counts only if valid. A list has lost `items` numbers so far."""
    # Cells among moves only say where the moves lead.
    tokens = _without_totals([token for token in tokens if token.kind != "cell"], text)
    numbers = [token.numbers[0] for token in tokens if token.kind == "number"]
    first = min([*numbers[:1], items + 1])
    if numbers == list(range(first, first + len(numbers))):
        steps = steps_of(tokens)
        yield steps, bool(numbers) and not 2 < len(steps) == len(numbers) + items
    # A number that touches a move or a bracket, as in run-length coding, can only be a count.
    touching = all(_TOUCHES.match(text, t.start) for t in tokens if t.kind == "number")
    for before in (True, False) if numbers else ():
        if (counted := _counted(tokens, before)) is not None:
            yield counted, not touching


def cells_in(tokens: list[PlanToken], text: str) -> list[PlanToken] | None:
    """The cells of a passage that has no moves. Bare numbers pair up."""
    if cells := [token for token in tokens if token.kind == "cell"]:
        return cells
    numbers = [token for token in _without_totals(tokens, text) if token.kind == "number"]
    pairs = list(zip(numbers[::2], numbers[1::2], strict=False))
    gaps = [text[a.end : b.start] for a, b in pairwise(numbers)]
    inner, outer = set(gaps[::2]), set(gaps[1::2])
    # Evenly spaced numbers, as in `1, 1, 2, 2`, may be codes for moves.
    paired = len(numbers) % 2 == 0 and inner.isdisjoint(outer) and not any("\n" in gap for gap in inner)
    if not paired or any(NOT_A_COUNT in token.numbers for token in numbers):
        return None
    return [PlanToken("cell", a.start, b.end, numbers=a.numbers + b.numbers) for a, b in pairs]


def stray_among_cells(tokens: list[PlanToken], text: str) -> PlanToken | None:
    """A cell outside the list's brackets, or a mistyped one. Numbers that every step has are its count or cost."""
    pairs = list(pairwise(token for token in tokens if token.kind == "cell"))
    parted = [a if "[" in gap else b for a, b in pairs if {"[", "]"} & set(gap := text[a.end : b.start])]
    if 0 < len(parted) < len(pairs):
        return parted[0]
    kinds = "".join(token.kind[0] for token in tokens)
    gaps = list(re.finditer("(?<=c)[^c]*(?=c)", kinds))
    usual = min((gap[0].count("n") for gap in gaps), default=0)
    found = re.search(r"\(n(?!c)", kinds) or next((gap for gap in gaps if gap[0].count("n") > usual), None)
    return tokens[found.start()] if found and "c" in kinds else None


def _without_totals(tokens: list[PlanToken], text: str) -> list[PlanToken]:
    """Drops numbers at either end that stand apart from the moves, as a plan's cost or length does."""
    solid = [token for token in tokens if token.kind in ("moves", "number")]
    totals = set()
    for ends in (solid, solid[::-1]):
        for token, neighbour in pairwise(ends):
            gap = _gap(token, neighbour, text)
            if token.kind != "number" or not ("\n" in gap or (gap and len(neighbour.moves) > 1)):
                break
            totals.add(token)
    if sum(token.kind == "number" for token in solid) == 1 and len(solid) > 2:
        last, gap = solid[-1], _gap(solid[-1], solid[-2], text)
        if last.kind == "number" and gap and last.numbers[0] >= len(solid) - 1:
            totals.add(last)
    return [token for token in tokens if token.kind != "number" or token not in totals]


def _gap(number: PlanToken, other: PlanToken, text: str) -> str:
    """What parts a number from another token. Nothing does if it touches a bracket, as in `2(RD)` and `(RD)2`."""
    gap = text[min(number.end, other.end) : max(number.start, other.start)]
    brackets = r"\([\s(]*" if number.start < other.start else r"[\s)]*\)"
    return "" if re.fullmatch(brackets, gap) else gap


def steps_of(tokens: Iterable[PlanToken]) -> list[WrittenMove]:
    """In a run of labels, each move has its own character."""
    steps: list[WrittenMove] = []
    for _, start, end, moves, _ in tokens:
        if len(moves) == end - start:
            steps += (WrittenMove(choices, at, at + 1) for at, choices in enumerate(moves, start))
        else:
            steps += (WrittenMove(choices, start, end) for choices in moves)
    return steps


def _counted(tokens: list[PlanToken], before: bool) -> list[WrittenMove] | None:
    """Each number repeats the move or the bracket after it, or else the one before it. None if one cannot."""
    order, opening = (1, "(") if before else (-1, ")")
    steps: list[WrittenMove] = []
    brackets: list[tuple[int, int]] = []  # For each that is open, its count and its first step.
    count = 0
    for token in tokens[::order]:
        if token.kind == "number" and not count and token.numbers[0] > 0:
            count = token.numbers[0]
            continue
        if token.kind == opening:
            brackets.append((count, len(steps)))
            repeated, rest = [], []
        elif token.kind == "moves":
            move, *rest = steps_of([token])[::order]
            repeated = [move]
        elif token.kind != "number" and brackets and not count:
            count, first = brackets.pop()
            repeated, rest, steps[first:] = steps[first:], [], []
        else:
            return None
        if len(steps) + count * len(repeated) > MOST_MOVES:
            return None
        steps += repeated * (count or 1) + rest
        count = 0
    return None if count or brackets else steps[::order]
