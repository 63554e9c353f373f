"""Unpacks zip and tar archives. Only files and folders are made, only inside the target, and only so many."""

import lzma
import os
import re
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import IO, NamedTuple

from planner.language.diagnostics import InputError
from planner.system.limits import MEGABYTE

SUFFIX = re.compile(r"(?i)\.(zip|tar|tgz|tar\.(gz|bz2|xz)|rar|7z)$")
CLASS_MEGABYTES, CLASS_FILES = 2000, 200_000
STUDENT_MEGABYTES, STUDENT_FILES = 100, 10_000
_DAMAGED = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, ValueError)


@dataclass
class Quota:
    """What may still be unpacked. An archive inside another draws on the outer one's too."""

    megabytes: float
    files: int
    outer: "Quota | None" = None
    _bytes_taken: int = 0
    _files_taken: int = 0

    def take(self, size: int) -> None:
        if self._bytes_taken + size > self.megabytes * MEGABYTE:
            raise InputError(f"the archive unpacks to more than the limit of {self.megabytes:,} MB")
        if self._files_taken >= self.files:
            raise InputError(f"the archive holds more than the limit of {self.files:,} files")
        if self.outer:
            self.outer.take(size)
        self._bytes_taken += size
        self._files_taken += 1


class _Member(NamedTuple):
    name: str
    size: int  # Both libraries stop reading there, whatever the data hold.
    mode: int
    open: Callable[[], IO[bytes] | None] | None  # None for a folder.


def unpack(archive: str, folder: str, quota: Quota) -> dict[str, str]:
    """Returns why each member was left out, by its name. Raises `InputError` if the whole cannot be unpacked."""
    left_out = {}
    try:
        for member in _members(archive):
            # A zip that was made on Windows may part its folders with backslashes.
            parts = [part for part in re.split(r"[/\\]", member.name) if part not in ("", ".")]
            if ".." in parts or os.path.isabs(member.name) or any(os.path.splitdrive(p)[0] for p in parts):
                raise InputError(f"the archive names a place outside itself, `{member.name}`")
            if member.size > STUDENT_MEGABYTES * MEGABYTE and zipfile.is_zipfile(archive):
                left_out[os.path.join(*parts)] = (
                    f"it unpacks to more than the limit of {STUDENT_MEGABYTES} MB"
                )
            elif parts:
                quota.take(member.size)
                _write(member, os.path.join(folder, *parts))
    except InputError:
        raise
    except _DAMAGED:
        raise InputError("the archive is damaged, or is neither a zip nor a tar file") from None
    except (OSError, RuntimeError) as error:  # A zip's password, or its unknown compression, is the second.
        reason = (
            "it has a password" if "password" in str(error) else getattr(error, "strerror", None) or error
        )
        raise InputError(f"the archive cannot be unpacked: {reason}") from None
    return left_out


def _members(archive: str) -> Iterator[_Member]:
    if archive.lower().endswith(".zip"):
        with zipfile.ZipFile(archive) as zipped:
            for info in zipped.infolist():
                content = None if info.filename.endswith(("/", "\\")) else partial(zipped.open, info)
                yield _Member(info.filename, info.file_size, info.external_attr >> 16, content)
        return
    with tarfile.open(archive) as tarred:
        for entry in tarred:
            if entry.isfile() or entry.isdir():
                content_of = partial(tarred.extractfile, entry) if entry.isfile() else None
                yield _Member(entry.name, entry.size, entry.mode, content_of)


def _write(member: _Member, path: str) -> None:
    content = member.open() if member.open else None
    os.makedirs(os.path.dirname(path) if content else path, exist_ok=True)
    if content:
        with content, open(path, "wb") as file:
            shutil.copyfileobj(content, file)
        os.chmod(path, 0o600 | member.mode & 0o100)
