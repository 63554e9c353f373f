"""The one record for everything that is wrong with an input, and its one renderer."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

_SHOWN_WIDTH = 120


class Source:
    """A named text. Lines end in a bare newline."""

    __slots__ = ("name", "text")

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text

    def line(self, number: int) -> str:
        """The text of a line, counting from 1, or nothing past the end."""
        start = 0
        for _ in range(number - 1):
            start = self.text.find("\n", start) + 1
            if not start:
                return ""
        end = self.text.find("\n", start)
        return self.text[start:] if end < 0 else self.text[start:end]


class Span(NamedTuple):
    """A stretch of one line. Lines and columns count from 1."""

    source: Source
    line: int
    column: int = 1
    length: int = 1

    @property
    def text(self) -> str:
        return self.source.line(self.line)[self.column - 1 :][: self.length]


class Diagnostic(NamedTuple):
    """What is wrong, where, and what to do about it."""

    title: str
    span: Span | None = None
    label: str = ""
    hint: str = ""
    related: tuple[tuple[Span, str], ...] = ()
    file: str | None = None

    def render(self) -> str:
        """The text that the command line prints."""
        marked = [(self.span, self.label), *self.related] if self.span else list(self.related)
        gutter = " " * max([2, *(len(str(span.line)) + 1 for span, _ in marked)])
        lines = [f"error: {self.title}"]
        if self.file and not self.span:
            lines.append(f"{gutter}--> {self.file}")
        for span, label in marked:
            shown, offset = _window(span)
            carets = "^" * max(1, min(span.length, len(shown) - offset))
            lines += [
                f"{gutter}--> {span.source.name}:{span.line}:{span.column}",
                f"{gutter} |",
                f"{span.line:>{len(gutter)}} | {shown}".rstrip(),
                f"{gutter} | {' ' * offset}{carets} {label}".rstrip(),
            ]
        if self.hint:
            lines.append(f"{gutter} = hint: {self.hint}")
        return "\n".join(lines)


def _window(span: Span) -> tuple[str, int]:
    """The part of a line around a span, safe to print, and the span's offset in it."""
    text = span.source.line(span.line)
    start = max(0, span.column - 1 - _SHOWN_WIDTH // 2) if len(text) > _SHOWN_WIDTH else 0
    shown = printable(text[start : start + _SHOWN_WIDTH])
    return shown, min(span.column - 1 - start, _SHOWN_WIDTH)


class InputError(ValueError):
    """Bad input. `str()` gives the diagnostic as the command line prints it."""

    def __init__(
        self,
        title: str,
        span: Span | None = None,
        label: str = "",
        hint: str = "",
        related: tuple[tuple[Span, str], ...] = (),
        file: str | None = None,
    ) -> None:
        self.message = f"{title}: {label}" if label else title
        self.file = span.source.name if span else file
        self.line = span.line if span else None
        self.column = span.column if span else None
        self.diagnostic = Diagnostic(title, span, label, hint, related, self.file)
        super().__init__(*self.diagnostic)

    def __str__(self) -> str:
        return self.diagnostic.render()

    def amended(self, **fields: Any) -> Self:
        """The same error, with other values for some fields of its `Diagnostic`."""
        return type(self)(*self.diagnostic._replace(**fields))


def internal_error(error: BaseException) -> InputError:
    """A fault of the planner's own, in the form in which errors are shown."""
    return InputError(
        " ".join(f"a bug in the planner, please report it: {type(error).__name__}: {error}".split())
    )


def did_you_mean(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """A hint that names the nearest known word, if one is near."""
    from difflib import get_close_matches

    by_lower = {name.lower(): name for name in known if name != word}
    close = get_close_matches(word.lower()[:80], by_lower, n=1, cutoff=0.65)
    return f"did you mean `{by_lower[close[0]]}`?" if close else otherwise


def printable(text: str) -> str:
    """Text from a user's file on one line, without what a terminal would obey or XML would refuse."""
    return "".join(character if character.isprintable() else " " for character in text)


def number_text(value: float | None) -> str:
    """A cost as people read it: whole, or with at most six decimals."""
    if value is None:
        return "-"
    return str(value) if isinstance(value, int) else f"{value:.6f}".rstrip("0").rstrip(".")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(words: Iterable[str], last: str = "or") -> str:
    """Words in backticks, joined as in a sentence."""
    quoted = [f"`{word}`" for word in words]
    return f"{', '.join(quoted[:-1])} {last} {quoted[-1]}" if len(quoted) > 1 else "".join(quoted)
