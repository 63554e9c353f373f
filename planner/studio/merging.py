"""Compares texts line by line, and merges two edited copies of one text."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple


class Hunk(NamedTuple):
    """`lines` take the place of the old lines from `start` up to `stop`."""

    start: int
    stop: int
    lines: Sequence[str]


class Stretch(NamedTuple):
    """Some lines of a merged text. The two sides differ only where their changes conflict."""

    mine: list[str]
    theirs: list[str]


def hunks(old: Sequence[str], new: Sequence[str]) -> Iterator[Hunk]:
    """Texts of equal length are compared in place, since a grid's equal rows would mislead a search for matches."""
    blocks = [(0, len(old), 0, len(new))]
    if len(old) != len(new):
        head = _shared(old, new)
        tail = _shared(old[head:][::-1], new[head:][::-1])
        matcher = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail])
        blocks = [(a + head, b + head, c + head, d + head) for _, a, b, c, d in matcher.get_opcodes()]
    for start, stop, new_start, new_stop in blocks:
        if new_stop - new_start == stop - start:
            yield from _in_place(old, start, new[new_start:new_stop])
        else:
            yield Hunk(start, stop, new[new_start:new_stop])


def merge(base: Sequence[str], mine: Sequence[str], theirs: Sequence[str]) -> list[Stretch]:
    own = list(hunks(base, mine))
    other = list(hunks(base, theirs))
    regions: list[range] = []
    for start, stop, _ in sorted(own + other):
        if regions and (start < regions[-1].stop or start == regions[-1].start == stop):
            regions[-1] = range(regions[-1].start, max(stop, regions[-1].stop))
        else:
            regions.append(range(start, stop))
    stretches, done = [], 0
    for region in regions:
        kept, old = list(base[done : region.start]), list(base[region.start : region.stop])
        sides = [_applied(base, region, side) for side in (own, other)]
        changed = [side for side in sides if side != old] or [old]
        stretches += [Stretch(kept, kept), Stretch(changed[0], changed[-1])]
        done = region.stop
    return [*stretches, Stretch(list(base[done:]), list(base[done:]))]


def _in_place(old: Sequence[str], start: int, lines: Sequence[str]) -> Iterator[Hunk]:
    """A hunk for each changed line. Neighbouring lines that have only shifted stay together."""
    for is_changed, run in groupby(enumerate(lines, start), key=lambda pair: pair[1] != old[pair[0]]):
        if is_changed:
            changed = dict(run)
            first, stop, new = min(changed), max(changed) + 1, list(changed.values())
            if set(new).isdisjoint(old[first:stop]):
                yield from (Hunk(at, at + 1, [line]) for at, line in changed.items())
            else:
                yield Hunk(first, stop, new)


def _shared(one: Sequence[str], other: Sequence[str]) -> int:
    """How many lines two texts start with alike."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))


def _applied(base: Sequence[str], region: range, changes: Sequence[Hunk]) -> list[str]:
    """A region's lines after one side's changes. An insertion at a region's edge is a region of its own."""
    lines = list(base[region.start : region.stop])
    for start, stop, new in reversed(changes):
        if (start < region.stop and stop > region.start) or (start, stop) == (region.start, region.stop):
            lines[start - region.start : stop - region.start] = new
    return lines
