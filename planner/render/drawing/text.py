"""The text beside a board: its rulers, and the list of events."""

import math
from collections.abc import Iterator, Sequence

from planner.model.labels import column_name, names_cells
from planner.render.drawing import icons
from planner.render.drawing.board import DETAILED, BoardPainter
from planner.render.events import Event
from planner.render.scene import Group, Shape, TextLabel, text_width
from planner.render.style import colours
from planner.render.style.colours import Colour, mix
from planner.render.style.outlines import Point

TEXT, LINE = 13, 24
_LONGEST_EVENT = 52
_BETWEEN_COLUMNS = 28
_STRIDES = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 10**4, 10**6, 10**8)  # Between a ruler's numbers.


def rulers(board: BoardPainter) -> Iterator[Shape]:
    """Row and column numbers, as many as fit. Where moves name cells, as in `d2`, the rulers do so too."""
    problem, (left, top) = board.problem, board.corner
    needed = text_width(str(max(problem.rows, problem.columns)), 10) * (1.5 if board.size >= DETAILED else 3)
    every = next(n for n in _STRIDES if n * board.size * board.grid.pitch[0] >= needed)
    ink = mix(colours.MUTED, colours.PAPER, 0.2)
    is_lettered = any(map(names_cells, problem.domain.actions))
    for row in range(0, problem.rows, every):
        name = str(row + 1 if is_lettered else row)
        yield TextLabel((left - 6, board.point(0, row)[1]), name, 10, ink, "end")
    for column in range(0, problem.columns, every):
        name = column_name(column) if is_lettered else str(column)
        yield TextLabel((board.point(column, 0)[0], top - 9), name, 10, ink)


def event_list(
    noun: str, events: Sequence[tuple[Event, Colour]], corner: Point, height: float, width: float = 0
) -> tuple[list[Group], float, float]:
    """The items, and their right and bottom edges. They take as many columns as fit in `width`, or else one."""
    lines = int(height // LINE) - 1
    # Where each step is an event, a badge's number is the step's too.
    with_steps = any(event.when != str(n) or not event.is_move for n, (event, _) in enumerate(events, 1))
    may_fit = [event for event, _ in events[: lines * (1 + int(width // 150))]]
    indent, pitch = _widths(noun if with_steps else "", may_fit)
    columns = max(1, int((width + _BETWEEN_COLUMNS) // (pitch + _BETWEEN_COLUMNS)))
    shown = events if len(events) <= lines * columns else events[: lines * columns - 1]
    lines = min(lines, math.ceil(len(events) / columns))
    items, right = list[Group](), corner[0]
    for n in range(min(len(events), len(shown) + 1)):
        (event, colour), left = events[n], corner[0] + n // lines * (pitch + _BETWEEN_COLUMNS)
        when, y = left + indent, corner[1] + 8 + (n % lines + with_steps) * LINE
        if with_steps and not n % lines:
            items.append(Group([TextLabel((when, y - LINE), noun, 11, colours.MUTED, "end")]))
        if n < len(shown):
            text, ink = shortened(event.text, _LONGEST_EVENT), colours.INK
            shapes = icons.badge((left + 8, y), 8.5, str(n + 1), colour)
            if with_steps:
                shapes.append(TextLabel((when, y), event.when, TEXT, colours.MUTED, "end"))
        else:
            text, ink, shapes = f"and {len(events) - n:,} more", colours.MUTED, []
        items.append(Group([*shapes, TextLabel((when + 12, y), text, TEXT, ink, "start")], event.last))
        right = max(right, when + 12 + text_width(text, TEXT))
    return items, right, corner[1] + 16 + (lines - 1 + with_steps) * LINE


def _widths(noun: str, events: Sequence[Event]) -> tuple[float, float]:
    """Where the steps' numbers end, and where the longest text does."""
    indent = 26 + text_width(max((event.when for event in events), key=len).rjust(3), TEXT)
    indent = max(indent, text_width(noun, 11)) if noun else 12
    return indent, indent + 12 + max(text_width(shortened(e.text, _LONGEST_EVENT), TEXT) for e in events)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 3].rstrip() + "..."
