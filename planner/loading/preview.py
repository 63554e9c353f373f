"""Reads a map's text, and refuses one that is over a limit before all of it is decoded.

One character beyond Latin-1 makes a whole Python string two or four times as large.
"""

import os
from collections.abc import Iterator
from functools import partial
from itertools import chain

from planner.language.diagnostics import InputError, Source
from planner.language.domain import Domain
from planner.loading.readers import foreign_reader, format_for
from planner.maps.measure import measure_grids, measure_own_syntax
from planner.maps.size import OverLimit
from planner.maps.text import clean_source, read_source

_HEADER = 1 << 13  # Characters, from the format's first line.


def read_map_file(path: str | os.PathLike[str], domain: Domain | None) -> Source:
    return read_source(path, partial(_refuse_early, domain))


def read_map_text(text: str | bytes, domain: Domain | None) -> Source:
    return clean_source(text, "<text>", partial(_refuse_early, domain))


def _refuse_early(domain: Domain | None, name: str, pieces: Iterator[str]) -> None:
    """Whatever passes is still measured by its reader, which also reports every other mistake."""
    opening = next(pieces)
    head, pieces = clean_source(opening, name), chain([opening], pieces)
    kind, start = "", 0
    try:
        kind, start = format_for(head, domain)
        if kind in ("numbers", "sepia", "movingai"):
            domain, read = foreign_reader(Source(name, head.text[: start + _HEADER]), start, kind, domain)
            read(domain)
    except OverLimit:
        raise
    except InputError:
        pass
    if kind in ("grid", "movingai"):
        measure_grids(name, pieces)
    elif kind in ("rules", "native"):
        measure_own_syntax(name, pieces)
