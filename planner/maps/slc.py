"""Finds the levels of an `.slc` file: XML in which each `Level` has an `L` for each row."""

from planner.language.diagnostics import InputError, Source
from planner.language.domain import Domain
from planner.maps.boards import Board
from planner.maps.lines import Kind, Line
from planner.maps.markup import Document


def find_boards(domain: Domain, source: Source, start: int) -> list[Board]:
    document = Document(source, start)
    boards = []
    for level in document.root.iterfind(".//{*}Level"):
        rows, title = level.findall("{*}L"), level.get("Id")
        spans = [document.spans[row] for row in rows]
        lines = [Line(span.line, row.text or "", Kind.ROW) for row, span in zip(rows, spans, strict=True)]
        height = level.get("Height", "").lstrip("0")
        if not rows or (height.isdecimal() and height != str(len(rows))):
            label = f"its `Height` is {height[:20]}" if rows else "expected an `<L>` for each"
            mistake = InputError(f"this level has {len(rows)} rows", document.spans[level], label)
            boards.append(Board(lines, title, mistake=mistake))
        else:
            boards.append(Board(lines, title, min(span.column for span in spans) + len("<L>")))
    if not boards:
        raise InputError("the file has no levels", document.spans[document.root], "expected `<Level>`")
    return boards
