"""Tells the rows of a grid from the titles and comments around them."""

import re
from enum import Enum, auto
from typing import NamedTuple

from planner.language.domain import Domain
from planner.maps.legend import strangers

_MARKER = re.compile(r"[ \t]*(;|//|::|#|%)")
_REMARK = re.compile(r"[ \t](;|//|#)[ \t]*[^\W\d_]{2}")
_WORDS = re.compile(r"[^\W\d_]{2} \w|\w [^\W\d_]{2}")
_SEPARATED = re.compile(r".([,;])(?:.?\1)*.?")
_ORNAMENT = re.compile(r"^[ \t;#/%]*(?:[-=*~_]+ |[-=*~_]{2,})?|(?<![-=*~_#])(?: [-=*~_#]+|[-=*~_#]{2,})$")
_QUOTING = re.compile(r"""["'[\]]""")
_SAMPLE = 200  # Characters of a line that are enough to judge it by.


class Kind(Enum):
    ROW = auto()  # It may still hold a mistake.
    SPACES = auto()
    COMMENT = auto()
    PROSE = auto()


class Line(NamedTuple):
    number: int
    text: str
    kind: Kind


def classified(domain: Domain, number: int, text: str) -> Line:
    """A line is a row unless it clearly is not, so that a mistyped row is reported and never dropped."""
    legend = domain.legend
    if text.isspace():
        return Line(number, text if " " in legend and "\t" not in text else "", Kind.SPACES)
    if not strangers(domain).search(text):
        return Line(number, text, Kind.ROW)
    marker = _MARKER.match(text)
    remark = _REMARK.search(text)
    if remark and not (remark[1] in legend and " " in legend):
        cells = text[: remark.start()].rstrip()
        if len(cells.strip()) > 2 and not strangers(domain).search(cells.lstrip()):
            return Line(number, cells, Kind.ROW)
    visible = "".join(text[:_SAMPLE].split()) or text.strip()[:_SAMPLE]
    if not visible.strip(",;") and len(visible) > 1:  # A spreadsheet's empty row.
        return Line(number, "", Kind.SPACES)
    bare = _QUOTING.sub("", visible)
    if _SEPARATED.fullmatch(bare) and bare[0] in legend:
        return Line(number, text, Kind.ROW)
    foreign = strangers(domain).findall(visible)
    if visible[0] not in domain.outside:  # Then a full stop is more likely the end of a sentence.
        foreign += [character for character in visible if character in domain.outside]
    mostly_foreign = 2 * len(foreign) > len(visible)
    if marker and marker[1][0] not in legend:
        apart = text[marker.end() : marker.end() + 1] in ("", " ", "\t") and " " not in legend
        certain = marker[1] in ("//", "::") or (marker[1] == ";" and "collection" in domain.formats)
        if certain or apart or mostly_foreign or len(set(foreign)) > 1:
            return Line(number, text, Kind.COMMENT)
    numbered = marker and visible[1:].isdecimal() and len(foreign) == len(visible) - 1
    if numbered and ("collection" in domain.formats or " " in text.strip()):
        return Line(number, text, Kind.COMMENT)
    worded = " " not in legend and _WORDS.search(text, 0, _SAMPLE) is not None
    if worded or (mostly_foreign and len(set(foreign)) > 1):
        commented = marker and " " not in legend and text[marker.end() :].startswith(" ")
        return Line(number, text, Kind.COMMENT if commented else Kind.PROSE)
    short_title = len(visible) < 3 or visible.isdecimal() or not visible.isalpha()
    if short_title and len(foreign) == len(visible) and "collection" in domain.formats:
        return Line(number, text, Kind.PROSE)
    return Line(number, text, Kind.ROW)


def is_rule(text: str) -> bool:
    """Whether a line is one of dashes or of equals signs, as under a title."""
    text = text.strip()
    return len(text) > 2 and set(text) in ({"-"}, {"="})


def title_of(line: Line) -> str | None:
    return _ORNAMENT.sub("", line.text.strip()[:_SAMPLE]).strip() or None
