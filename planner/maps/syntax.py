"""What the readers' grammars share: their parsers, and syntax errors in plain words."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from planner.language.diagnostics import InputError, Source, Span
from planner.language.grammars import build_parser

if TYPE_CHECKING:
    from lark import Lark, Token

MAX_DIGITS = 18
_WORD = re.compile(r"[^\s,;]+|.")


@cache
def parser(grammar: str, *starts: str) -> Lark:
    return build_parser(grammar, start=list(starts or ["start"]))


def token_span(source: Source, token: Token) -> Span:
    return Span(source, token.line or 1, token.column or 1, len(token))


def span_at(source: Source, offset: int, length: int = 1) -> Span:
    line = source.text.count("\n", 0, offset) + 1
    return Span(source, line, offset - source.text.rfind("\n", 0, offset), length)


@contextmanager
def expecting(source: Source, hint: str) -> Iterator[None]:
    """Reports a syntax error as the word that stands where something else was wanted."""
    from lark import UnexpectedInput

    try:
        yield
    except UnexpectedInput as error:
        if getattr(getattr(error, "token", None), "type", "") == "$END":
            end = span_at(source, len(source.text.rstrip()))
            raise InputError("the file ends too soon", end, hint=hint) from None
        offset = min(error.pos_in_stream or 0, len(source.text))
        word = _WORD.match(source.text, offset, offset + 40)
        raise unexpected(span_at(source, offset, len(word[0]) if word else 1), "", hint) from None


def unexpected(span: Span, wanted: str, hint: str = "") -> InputError:
    title = f"{quoted(span.text)} was not expected here" if span.text else "the line ends too soon"
    return InputError(title, span, wanted, encoding_hint(span.text) or hint)


def given_twice(name: str, span: Span, first: Span | None = None) -> InputError:
    related = ((first, "the first is here"),) if first else ()
    return InputError(f"the map has a second `{name}`", span, hint="keep one of them", related=related)


def whole_number(text: str, span: Span) -> int:
    if len(text.lstrip("+-")) > MAX_DIGITS:
        raise InputError("this number is too large", span, f"the limit is {MAX_DIGITS} digits")
    return int(text)


def quoted(text: str) -> str:
    """Text from a file, safe to print in a message."""
    return f"`{text[:40]}`" if text.isprintable() else ascii(text[:40])


def encoding_hint(text: str) -> str:
    if "\N{REPLACEMENT CHARACTER}" in text or "\0" in text:
        return "this is not UTF-8 or UTF-16 text; save the file as UTF-8"
    return ""
