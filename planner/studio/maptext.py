"""A map's text as it is being edited, addressed by the places that its reader reported."""

from collections.abc import Mapping

from planner.language.diagnostics import Span
from planner.maps.map import Map
from planner.maps.text import clean_source


class MapText:
    """The reader saw a tidy copy of the text, with the same lines but perhaps less indentation."""

    def __init__(self, map: Map, text: str) -> None:
        self.map = map
        self.lines = text.split("\n")
        self._given, self._read = list(self.lines), map.source.text.split("\n")

    def __str__(self) -> str:
        return "\n".join(self.lines)

    def line(self, number: int) -> str:
        """A line, counted from 0, with no invisible characters to shift its columns."""
        return _tidy(self.lines[number])

    def offset(self, span: Span) -> int:
        """Where a span starts in its `line`."""
        number = span.line - 1
        return span.column - 1 + len(_tidy(self._given[number])) - len(self._read[number])

    def replace(self, words: Mapping[Span, object]) -> None:
        for span in sorted(words, key=lambda span: span.column, reverse=True):
            line, start = self.line(span.line - 1), self.offset(span)
            self.lines[span.line - 1] = f"{line[:start]}{words[span]}{line[start + span.length :]}"

    def insert_after(self, span: Span, line: str) -> None:
        """Adds a line below that of a span, with the same indentation."""
        above = self.line(span.line - 1)
        self.lines.insert(span.line, above[: self.offset(span._replace(column=1))] + line)


def _tidy(line: str) -> str:
    return clean_source(line, "").text
