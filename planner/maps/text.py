"""The one place that turns an input file into tidy text. Every line keeps its number."""

import os
import re
import sys
import unicodedata
from collections.abc import Iterator
from json import detect_encoding

from planner.language.diagnostics import InputError, Source
from planner.system.limits import expect_input

MAX_BYTES = 64 << 20
STANDARD_INPUT = "<stdin>"

_FENCE = re.compile(r"^([ \t]*)```+[ \t]*[\w.+-]*[ \t]*$", re.MULTILINE)
# Spaces, invisible characters such as a byte-order mark, and surrogates.
_CATEGORIES = {"Zs": " ", "Cf": "", "Cs": "\N{REPLACEMENT CHARACTER}"}
_PUNCTUATION = {
    "\N{ARABIC COMMA}": ",",
    "\N{FULLWIDTH COMMA}": ",",
    "\N{IDEOGRAPHIC COMMA}": ",",
    "\N{ARABIC SEMICOLON}": ";",
    "\N{FULLWIDTH SEMICOLON}": ";",
    "\N{ARABIC DECIMAL SEPARATOR}": ".",
    "\N{FULLWIDTH FULL STOP}": ".",
    "\N{FULLWIDTH HYPHEN-MINUS}": "-",
    "\N{MINUS SIGN}": "-",
    "\N{NEXT LINE}": "\n",
    "\N{LINE SEPARATOR}": "\n",
    "\N{PARAGRAPH SEPARATOR}": "\n",
    "\N{VARIATION SELECTOR-16}": "",  # It follows many emoji, and would count as a cell.
}


def read_source(path: str | os.PathLike[str]) -> Source:
    """The tidy text of a file, or of standard input for `-`."""
    return clean_source(*read_file(path))


def read_file(path: str | os.PathLike[str]) -> tuple[bytes, str]:
    """A file's bytes, and the name that messages give it."""
    name = path_text(path)
    try:
        if name == "-":
            if sys.stdin is None:
                raise InputError("standard input is closed", file=STANDARD_INPUT)
            return sys.stdin.buffer.read(MAX_BYTES + 1), STANDARD_INPUT
        with open(name, "rb") as file:
            _check_length(os.fstat(file.fileno()).st_size, name)
            return file.read(MAX_BYTES + 1), name
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read the file: {getattr(error, 'strerror', error)}", file=name) from None


def path_text(path: object, wanted: str = "the path of a file") -> str:
    if not isinstance(path, str | bytes | os.PathLike):
        hint = "read the file, and pass its text to `planner.loads`" if hasattr(path, "read") else ""
        raise InputError(f"expected {wanted}, not `{type(path).__name__}`", hint=hint)
    return os.fsdecode(path)


def clean_source(text: str | bytes, name: str) -> Source:
    """The tidy text of a file's contents."""
    _check_length(len(text), name)
    # A stray byte is harmless in a comment. Anywhere else, the reader reports its line and column.
    return Source(
        name, _tidy(text if isinstance(text, str) else text.decode(detect_encoding(text), "replace"))
    )


def _check_length(length: int, name: str) -> None:
    if length > MAX_BYTES:
        raise InputError(f"the file is larger than the limit of {MAX_BYTES >> 20} MB", file=name)
    expect_input(length)


def _tidy(text: str) -> str:
    for ending in ("\r\r\n", "\r\n", "\r") if "\r" in text else ():
        text = text.replace(ending, "\n")
    if not text.isascii() and (changes := {ord(c): _plain(c) for c in set(text) if _plain(c) != c}):
        text = text.translate(changes)
    text = text.rstrip("\x1a")  # The end-of-file mark of DOS.
    return _unfenced(text) if "```" in text else text


def _plain(character: str) -> str:
    """A plain digit, space or mark, or nothing for an invisible character."""
    category = unicodedata.category(character)
    if category == "Nd":
        return str(int(character))
    return _CATEGORIES.get(category, _PUNCTUATION.get(character, character))


def _unfenced(text: str) -> str:
    """What is inside Markdown code fences, with empty lines for the rest."""
    above, *parts = _FENCE.split(text)  # Each fence gives its indentation, and the text up to the next.
    if len(parts) <= 2 and not "".join(parts).strip():  # No fence, or only the closing one, was copied.
        return above
    kept = ["\n" * above.count("\n")]
    for position, (margin, below) in enumerate(zip(parts[::2], parts[1::2], strict=True)):
        kept.append("\n" * below.count("\n") if position % 2 else below.replace(f"\n{margin}", "\n"))
    return "".join(kept)


def unindented(source: Source, offset: int) -> Source:
    """The text without the indentation of one line, for a file that was pasted from an indented block."""
    margin = source.text[source.text.rfind("\n", 0, offset) + 1 : offset]
    return Source(source.name, f"\n{source.text}".replace(f"\n{margin}", "\n")[1:]) if margin else source


def only_lines(source: Source, start: int, end: int | None = None) -> Source:
    """The text between two offsets, with empty lines for what came before."""
    return Source(source.name, "\n" * source.text.count("\n", 0, start) + source.text[start:end])


def numbered_lines(source: Source) -> Iterator[tuple[int, str]]:
    """One at a time, so that a header that claims too many cells is refused at once."""
    return enumerate((line[0] for line in re.finditer("^.*", source.text, re.MULTILINE)), 1)
