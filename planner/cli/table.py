"""Lines of text in columns."""

from collections.abc import Container, Iterable, Sequence


class TextTable:
    """The columns fit `rows`. `line` lays out any other row too, so rows can be printed as they are found."""

    def __init__(self, rows: Iterable[Sequence[str]], right_aligned: Container[int] = ()) -> None:
        self._rows, self._right_aligned = list(rows), right_aligned
        self._widths = {n: max(map(len, column)) for n, column in enumerate(zip(*self._rows, strict=True))}

    def line(self, *cells: str) -> str:
        return "  ".join(self._padded(cells)).rstrip()

    def __str__(self) -> str:
        return "\n".join(self.line(*row) for row in self._rows)

    def markdown(self) -> str:
        """The first row holds the headings."""
        rule = [
            (":" if n in self._right_aligned else "").rjust(width, "-") for n, width in self._widths.items()
        ]
        rows = [self._rows[0], rule, *self._rows[1:]]
        return "\n".join(f"| {' | '.join(self._padded(row))} |" for row in rows)

    def _padded(self, cells: Sequence[str]) -> Iterable[str]:
        for n, cell in enumerate(cells):
            pad = cell.rjust if n in self._right_aligned else cell.ljust
            yield pad(self._widths.get(n, 0))
