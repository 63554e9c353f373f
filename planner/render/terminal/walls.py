"""Draws the walls between cells, in lines and columns of their own."""

from collections.abc import Sequence

from rich.text import Text

from planner.render.style.walls import Walls

# By the walls that meet there: 1 from above, 2 from the right, 4 from below, 8 from the left.
_CORNERS = " ╵╶└╷│┌├╴┘─┴┐┤┬┼"


def walled(
    cells: Sequence[Sequence[Text]], walls: Walls, rows: range, columns: range, style: str, unicode: bool
) -> list[Text]:
    """The lines of some rows of cells, with the walls around each cell."""
    across, down, corners = ("─", "│", _CORNERS) if unicode else ("-", "|", " " + "+" * 15)
    size = cells[0][0].cell_len

    def corner(row: int, column: int) -> str:
        upright = walls.left_of(row - 1, column) + 4 * walls.left_of(row, column)
        return corners[upright + 2 * walls.above(row, column) + 8 * walls.above(row, column - 1)]

    def between(row: int) -> Text:
        parts = (
            corner(row, column) + (across if walls.above(row, column) else " ") * size for column in columns
        )
        return Text("".join(parts) + corner(row, columns.stop), style, no_wrap=True)

    lines = []
    for row, texts in zip(rows, cells, strict=True):
        line = Text(style=style, no_wrap=True)
        for column, text in enumerate((*texts, Text()), columns.start):
            line.append(down if walls.left_of(row, column) else " ").append(text)
        lines += [between(row), line]
    return [*lines, between(rows.stop)]
