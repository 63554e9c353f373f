"""Finds the levels of a KAtomic file: INI, in which each `[Level]` has rows of a field and of a molecule."""

import configparser
import re

from planner.language.diagnostics import InputError, Source, Span
from planner.language.domain import Domain
from planner.maps.boards import Board
from planner.maps.lines import Kind, Line
from planner.maps.syntax import quoted, span_at
from planner.maps.text import only_lines

_ATOMS = "123456789abcdefghijklmnopqrstuvwxyz"
_LEVEL = re.compile(r"Level\d*")
_TRANSLATIONS = ("Name[", "Description[")


def find_boards(domain: Domain, source: Source, start: int) -> list[Board]:
    """The nth atom is the legend's nth character for a thing. Its other case draws the molecule, below the field."""
    parser = configparser.ConfigParser(comment_prefixes=("#", ";", *_TRANSLATIONS), interpolation=None)
    try:
        parser.read_file(map(str.strip, only_lines(source, start).text.split("\n")))
    except configparser.Error as error:
        line = getattr(error, "lineno", None) or getattr(error, "errors", [(1,)])[0][0]
        raise InputError("this line is no `KEY=VALUE`, or gives its key again", Span(source, line)) from None
    atoms = dict(zip(_ATOMS, (c for c, glyph in domain.legend.items() if glyph.things), strict=False))
    field = {"#": "#", ".": ".", **atoms}
    molecule = {".": "#"} | {atom: character.swapcase() for atom, character in atoms.items()}
    names = sorted(filter(_LEVEL.fullmatch, parser), key=lambda name: (len(name), name))
    if not names:
        raise InputError("the file has no levels", Span(source, 1), "expected `[Level1]`")
    boards = []
    for name in names:
        try:
            rows = _rows(source, parser[name], "feld_", field)
            drawn = _rows(source, parser[name], "mole_", molecule)
        except InputError as error:
            boards.append(Board([], mistake=error))
            continue
        # A row that is too short stays so, to be reported.
        width = max(len(row.text) for row in (rows[0], *drawn))
        rows = [row._replace(text=row.text + "#" * (width - len(rows[0].text))) for row in rows]
        rows += [row._replace(text=row.text.ljust(width, "#")) for row in drawn]
        boards.append(Board(rows, parser[name].get("name"), column=len("feld_00=") + 1))
    return boards


def _rows(source: Source, level: configparser.SectionProxy, prefix: str, cells: dict[str, str]) -> list[Line]:
    opening = source.text.find(f"[{level.name}]")
    keys = sorted((key for key in level if key.startswith(prefix)), key=lambda key: (len(key), key))
    rows = []
    for position, key in enumerate(keys):
        line = source.text.count("\n", 0, max(opening, source.text.find(key, opening))) + 1
        if key.removeprefix(prefix).lstrip("0") != str(position or ""):
            raise InputError(f"row {position} is missing before this one", Span(source, line))
        if stranger := next((c for c in level[key] if c not in cells), None):
            span = Span(source, line, source.line(line).find(stranger, len(key)) + 1)
            raise InputError(f"{quoted(stranger)} is no atom, wall or floor", span)
        rows.append(Line(line, "".join(cells[c] for c in level[key]), Kind.ROW))
    if not rows:
        raise InputError(f"this level has no `{prefix}` rows", span_at(source, opening))
    return rows
