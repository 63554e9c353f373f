"""A file that is open for editing. It is saved as it was found: same encoding, same line ends."""

import codecs
import hashlib
import io
import os
from json import detect_encoding
from typing import NamedTuple

from planner.language.diagnostics import InputError
from planner.maps.text import MAX_BYTES
from planner.system.files import write_file


class Contents(NamedTuple):
    text: str | None  # None if the file is gone, or cannot be read.
    version: str  # Equal for equal bytes.


class TextFile:
    def __init__(self, path: str) -> None:
        self.path = path
        self._encoding, self._line_end = "utf-8", "\n"
        self._stamp: object = None
        self._contents = Contents(None, "")

    def read(self) -> Contents:
        """Quick if the file has not changed since the last call."""
        try:
            status = os.stat(self.path)
            stamp = status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
            if stamp != self._stamp:
                self._contents, self._stamp = self._decoded(), stamp
        except OSError:
            self._contents, self._stamp = Contents(None, ""), None
        return self._contents

    def is_at(self, version: str) -> bool:
        """Looks at the bytes, since two writes can fall within one tick of the file system's clock."""
        self._stamp = None
        return self.read().version == version

    def write(self, text: str) -> Contents:
        try:
            data = text.replace("\n", self._line_end).encode(self._encoding, self._errors)
        except UnicodeError:
            raise InputError(f"the text cannot be written as {self._encoding}", file=self.path) from None
        write_file(self.path, data)
        self._stamp = None
        return Contents(text, _version(data))

    @property
    def _errors(self) -> str:
        """A byte of another encoding, say in a comment, survives editing."""
        return "surrogateescape" if self._encoding.startswith("utf-8") else "replace"

    def _decoded(self) -> Contents:
        if not os.path.isfile(self.path):  # Reading a pipe could take for ever.
            return Contents(None, "")
        with open(self.path, "rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            return Contents(None, _version(data))
        self._encoding = codecs.lookup(detect_encoding(data)).name
        reader = io.TextIOWrapper(io.BytesIO(data), self._encoding, self._errors)
        text = reader.read()
        self._line_end = reader.newlines if isinstance(reader.newlines, str) else "\n"
        return Contents(text, _version(data))


def _version(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
