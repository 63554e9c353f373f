"""A file that is open for editing. Saving changes only the edited lines, and keeps the encoding."""

import hashlib
import os
import re
from json import detect_encoding
from typing import NamedTuple

from planner.language.diagnostics import InputError
from planner.maps.text import MAX_BYTES
from planner.studio.merging import hunks
from planner.system.files import write_file

_LINE_END = re.compile(r"\r{0,2}\n|\r")


class Contents(NamedTuple):
    text: str | None  # With "\n" for each line end. None if the file is gone, or cannot be read.
    version: str  # Equal for equal bytes.


_GONE, _UNREADABLE = Contents(None, "gone"), Contents(None, "unreadable")


class TextFile:
    def __init__(self, path: str) -> None:
        self.path = path
        self._encoding, self._mark = "utf-8", b""  # The mark is the byte-order mark.
        self._line_ends: list[str] = []
        self._lines = [""]
        self._stamp: object = None
        self._contents = _GONE

    def read(self) -> Contents:
        """Quick if the file has not changed since the last call."""
        try:
            status = os.stat(self.path)
            stamp = status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
            if stamp != self._stamp:
                self._contents, self._stamp = self._decoded(), stamp
        except OSError as error:
            self._contents = _GONE if isinstance(error, FileNotFoundError) else _UNREADABLE
            self._stamp = None
        return self._contents

    def is_at(self, version: str) -> bool:
        """Looks at the bytes, since two writes can fall within one tick of the file system's clock."""
        self._stamp = None
        return self.read().version == version

    def write(self, text: str) -> None:
        if self.read() == _UNREADABLE:
            raise InputError("a file that cannot be read is not overwritten", file=self.path)
        try:
            data = self._with_line_ends(text).encode(self._encoding, self._errors)
        except UnicodeError:
            raise InputError(f"the text cannot be written as {self._encoding}", file=self.path) from None
        write_file(self.path, self._mark + data)
        self._stamp = None

    def _with_line_ends(self, text: str) -> str:
        """Each line keeps its end. A new line gets that of the line whose place it takes."""
        *lines, last = text.split("\n")
        known = [*self._line_ends, *(self._line_ends[-1:] or ["\n"])]
        ends = list(self._line_ends)
        for start, stop, new in reversed(list(hunks(self._lines[:-1], lines))):
            moved = dict(zip(self._lines[start:stop], known[start:stop], strict=True))
            ends[start:stop] = [moved.get(line, known[start]) for line in new]
        return "".join(line + end for line, end in zip(lines, ends, strict=True)) + last

    @property
    def _errors(self) -> str:
        """A byte of another encoding, say in a comment, survives editing."""
        return "surrogateescape" if self._encoding == "utf-8" else "replace"

    def _decoded(self) -> Contents:
        # Reading a pipe could take for ever.
        if not os.path.isfile(self.path) or os.path.getsize(self.path) > MAX_BYTES:
            return _UNREADABLE
        with open(self.path, "rb") as file:
            data = file.read()
        self._encoding = detect_encoding(data).removesuffix("-sig")
        if self._encoding in ("utf-16", "utf-32"):  # These codecs would write in this machine's byte order.
            self._encoding += "-le" if data.startswith(b"\xff") else "-be"
        mark = "\N{BYTE ORDER MARK}".encode(self._encoding)
        self._mark = mark if data.startswith(mark) else b""
        text = data.removeprefix(mark).decode(self._encoding, self._errors)
        self._lines, self._line_ends = _LINE_END.split(text), _LINE_END.findall(text)
        return Contents("\n".join(self._lines), hashlib.sha256(data).hexdigest())
