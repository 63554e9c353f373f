"""What a move's label may be, and how it spells a value."""

import re
from collections.abc import Container

from planner.language.diagnostics import InputError, Span
from planner.language.tree import Type

_LABEL = re.compile(r"[^\s,;#]+")


def check_label(label: str, span: Span, taken: Container[str]) -> None:
    if label in taken:
        raise InputError(f"two moves are labelled `{label}`", span, hint="a label names one move")
    if not can_spell(label):
        raise InputError("a plan could not spell this label", span, hint="leave out spaces and `,;#`")


def can_spell(label: str) -> bool:
    return bool(_LABEL.fullmatch(label))


def value_name(value: int, type: Type) -> str:
    """A value that is neither a cell nor a thing, as a label spells it. A fraction gets six digits."""
    return f"{type.plain(value):g}" if type.kind == "number" else type.spelt(value)
