"""Refuses a map with too many cells from the start of its file, before all of it is decoded.

One character beyond Latin-1 makes a whole Python string two or four times as large.
"""

from collections.abc import Iterator

from planner.language.diagnostics import InputError
from planner.maps.formats import format_of
from planner.maps.size import MAX_CELLS, refuse_oversized
from planner.maps.text import clean_source, plain_text

_ENOUGH = MAX_CELLS + MAX_CELLS // 4  # Characters, line ends aside: more than any grid may have.


def refuse_early(name: str, pieces: Iterator[str]) -> None:
    """`pieces` is the file's text. A file that passes is still measured by its reader."""
    opening = next(pieces, "")
    head = clean_source(opening, name)
    if not head.text.strip():
        return
    kind = format_of(head).name
    if kind not in ("grid", "movingai", "native", "rules"):
        return
    outline = clean_source(_outline(opening, pieces), name)
    if format_of(outline).name != kind:  # The head was all comments, or prose above a code fence.
        return
    try:
        if kind in ("grid", "movingai"):
            refuse_oversized(outline)
        else:
            from planner.maps.native import refuse_oversized_blocks

            refuse_oversized_blocks(outline)
    except InputError as error:
        title, span, label, *_ = error.diagnostic
        shown = span._replace(source=head) if span and head.line(span.line) else None
        raise InputError(title, shown, label, file=name) from None


def _outline(opening: str, pieces: Iterator[str]) -> str:
    """Enough of the text to judge by, with `?` for every character outside ASCII."""
    outline = bytearray(_narrowed(opening))
    characters = 0
    for piece in pieces:
        narrow = _narrowed(piece)
        outline += narrow
        characters += len(narrow) - narrow.count(b"\n")
        if characters > _ENOUGH:
            break
    return outline.decode("ascii")


def _narrowed(piece: str) -> bytes:
    # Tidying is slow, and changes a count only where there are spaces or invisible characters.
    piece = piece.replace("\N{VARIATION SELECTOR-16}", "").replace("\N{NO-BREAK SPACE}", " ")
    if not piece.isascii() and not piece.replace("\n", "").isprintable():
        piece = plain_text(piece)
    return piece.encode("ascii", errors="replace")
