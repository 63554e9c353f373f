"""Colours, each held as `#rrggbb`, and the palette used where a rules file gives none."""

import colorsys
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, count
from typing import TypeAlias

Colour: TypeAlias = str

PAPER = "#ffffff"
INK = "#1f2430"
MUTED = "#667085"
FLOOR = "#f6f4ef"
AGENT = "#1d4ed8"
GOAL = "#f2b705"
DANGER = "#c62828"
FOG = "#141c3a"
EXPLORED = "#12b5a0"
HEAT = "#e08a3c"
ROUTE = ("#1d6fe8", "#7c3aed", "#d6208f")  # From the first move to the last.
SOLIDS = ("#4a5160", "#7a6455", "#4f7262", "#6f6288")
HAZARDS = ("#8cc4e8", "#ef9f8c")
TINTS = ("#f6dcab", "#c5e1f3", "#cfe6bd", "#f3cdd3", "#ddd2f0", "#bfe6df", "#e3dccb")
TOKENS = ("#c2702a", "#2e8b57", "#c2413b", "#8e4ec6", "#0e8fa3", "#c2418f", "#7a8527", "#5b6b84")
# For movers and letters. The first are the colours of a box of pawns, and neighbours differ most.
DISTINCT = (
    *("#dc3f3a", "#2f7fd9", "#2f9e55", "#e6a700", "#8e4ec6", "#12a5b8", "#ee7a24", "#e066ae"),
    *("#8a5a36", "#86b22a", "#34449c", "#687589", "#962650", "#17695f", "#b296ee", "#c4a274"),
)
DISTINCT_NAMES = ("red", "blue", "green", "yellow", "purple", "cyan", "orange", "pink", "brown")  # The first.
# An enumeration's value that is named after a colour gets it, in a tone that suits the rest.
NAMED = {
    "red": "#d9423b",
    "green": "#2f9e55",
    "blue": "#2f7fd9",
    "yellow": "#eec221",
    "orange": "#ee8324",
    "purple": "#8e4ec6",
    "pink": "#ea7bb4",
    "brown": "#96623a",
    "cyan": "#21b5c9",
    "grey": "#868c96",
    "gray": "#868c96",
    "black": "#262a33",
    "white": "#fdfdfd",
    "gold": GOAL,
    "silver": "#b9bec4",
}
_BRIGHTEST_LINE = 200


@lru_cache(maxsize=4096)
def channels(colour: Colour) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue


def mix(colour: Colour, other: Colour, share: float) -> Colour:
    """A colour with a share of another stirred in."""
    pairs = zip(channels(colour), channels(other), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def along(ramp: Sequence[Colour], share: float) -> Colour:
    """The colour a share of the way along a gradient."""
    position = share * (len(ramp) - 1)
    low = int(position)
    return mix(ramp[low], ramp[min(low + 1, len(ramp) - 1)], position - low)


def distinct(rank: int) -> Colour:
    """One of any number of colours. Past the chosen ones, the golden angle spreads the hues."""
    if rank < len(DISTINCT):
        return DISTINCT[rank]
    parts = colorsys.hls_to_rgb(rank * 0.381966 % 1, (0.55, 0.3, 0.42)[rank % 3], 0.55)
    return "#" + bytes(round(255 * part) for part in parts).hex()


def palette(first: Sequence[Colour], paling: float = 0) -> Iterator[Colour]:
    """Some colours, and then ever more that differ from each other."""
    return chain(first, (mix(distinct(rank), PAPER, paling) for rank in count(len(DISTINCT))))


def brightness(colour: Colour) -> float:
    red, green, blue = channels(colour)
    return 0.299 * red + 0.587 * green + 0.114 * blue


def for_a_line(colour: Colour) -> Colour:
    """The colour, or a darker tone of it if it would not show between the white edges that a line has."""
    excess = brightness(colour) - _BRIGHTEST_LINE
    return mix(colour, INK, 0.3 + excess / 255) if excess > 0 else colour


def is_dark(colour: Colour) -> bool:
    return brightness(colour) < 150


def readable_on(colour: Colour) -> Colour:
    return PAPER if is_dark(colour) else INK
