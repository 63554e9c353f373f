"""The one place that writes output files: whole or not at all, and never over a user's own work."""

import errno
import mmap
import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from tempfile import TemporaryFile
from typing import TypeAlias

from planner.language.diagnostics import InputError

PathLike: TypeAlias = str | os.PathLike[str]
ANY_CONTENT = b""  # The signature that every file has.
_OPEN_STREAMS = ("/dev/stdout", "/dev/stderr", "/dev/fd/")


class OutputFile:
    """A file that will be written. Make it before the work, since it refuses at once what `write` would refuse.

    Without `force`, it replaces none of the `inputs`, no read-only file, and only our own earlier output: a file
    whose beginning matches the regular expression `signature`, or, with None, one that has the new content already.
    """

    def __init__(
        self, path: PathLike, signature: bytes | None, inputs: Iterable[str] = (), force: bool = False
    ) -> None:
        self.path, self.signature, self.inputs, self.force = os.fspath(path), signature, tuple(inputs), force
        self._guard(signature or ANY_CONTENT)
        if not _is_stream(self.path):
            first_missing, *_ = _missing_folders(os.path.realpath(path)) or [os.path.realpath(path)]
            with writing(path):
                TemporaryFile(dir=os.path.dirname(first_missing)).close()

    def write(self, content: str | bytes) -> None:
        write_together([(self, content)])

    def _guard(self, signature: bytes) -> None:
        if os.path.isdir(self.path or os.curdir):
            raise InputError(f"cannot write the file: {os.strerror(errno.EISDIR)}", file=self.path)
        if self.force or _is_stream(self.path) or not os.path.exists(self.path):
            return
        if any(is_same_file(self.path, name) for name in self.inputs):
            reason = "this would overwrite an input"
        elif _is_read_only(self.path):
            reason = "this would overwrite a read-only file"
        elif os.path.getsize(self.path) and not has_signature(self.path, signature):
            other = "is not earlier output of this kind" if self.signature else "holds something else"
            reason = f"this would overwrite a file that {other}"
        else:
            return
        raise InputError(reason, hint="write elsewhere, or replace it with `--force`", file=self.path)


def write_together(contents: Iterable[tuple[OutputFile, str | bytes]]) -> None:
    """Writes each file beside its target, and renames them only once all are written. Makes missing folders."""
    drafts: dict[str, str] = {}
    made: list[str] = []  # Folders, each after its parent.
    try:
        for file, content in contents:
            data = content.encode() if isinstance(content, str) else content
            # Again, since a file may have been put there during the work.
            file._guard(re.escape(data) + rb"\Z" if file.signature is None else file.signature)
            with writing(file.path):
                if _is_stream(file.path):
                    with open(file.path, "ab") as stream:
                        stream.write(data)
                    continue
                target = os.path.realpath(file.path)
                folder, name = os.path.split(target)
                made += _missing_folders(folder)
                os.makedirs(folder, exist_ok=True)
                drafts[target] = os.path.join(folder, f".{name[:100]}.{os.urandom(4).hex()}.part")
                with open(drafts[target], "xb") as draft:
                    _copy_permissions(target, drafts[target])
                    draft.write(data)
                    draft.flush()
                    os.fsync(draft.fileno())
        for target, path in drafts.items():
            with writing(target):
                os.replace(path, target)
    finally:
        for path in drafts.values():
            with suppress(OSError):
                os.unlink(path)
        for folder in reversed(made):
            with suppress(OSError):  # It is empty only if the writing failed.
                os.rmdir(folder)


def _missing_folders(folder: str) -> list[str]:
    parent = os.path.dirname(folder)
    return [] if os.path.exists(folder) or parent == folder else [*_missing_folders(parent), folder]


def write_file(path: PathLike, content: str | bytes) -> None:
    """Saves a file that the user is editing, so only a read-only one is refused."""
    if os.path.isfile(path) and _is_read_only(path):
        raise InputError("cannot write the file: it is read-only", file=os.fspath(path))
    OutputFile(path, ANY_CONTENT).write(content)


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    """Turns a full disk or an unwritable folder into a clear error."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        is_taken = isinstance(error, FileExistsError | NotADirectoryError)
        reason = "its folder's name is taken by a file" if is_taken else error.strerror or error
        raise InputError(f"cannot write the file: {reason}", file=os.fspath(path)) from None


def unused_name(stem: str, suffix: str, taken: set[str]) -> str:
    """A file's name, with a number if it is `taken`, to which it is added. Some disks ignore case."""
    names = chain([stem + suffix], (f"{stem}_{number}{suffix}" for number in count(2)))
    name = next(name for name in names if name.casefold() not in taken)
    taken.add(name.casefold())
    return name


def has_signature(path: str, signature: bytes) -> bool:
    """Whether an ordinary file begins with a match of the regular expression."""
    if os.path.isfile(path) and os.path.getsize(path):
        with (
            suppress(OSError),
            open(path, "rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content,
        ):
            return bool(re.match(signature, content, re.DOTALL))
    return False


def is_same_file(one: PathLike, other: str) -> bool:
    """Whether two names lead to one ordinary file, through links too. The other may be `-`, standard input."""
    with suppress(OSError, ValueError):
        return os.path.isfile(one) and os.path.samestat(os.stat(one), os.stat(0 if other == "-" else other))
    return False


def _is_read_only(path: PathLike) -> bool:
    """`os.access` alone would let root write anything."""
    return not (os.stat(path).st_mode & 0o222 and os.access(path, os.W_OK))


def _is_stream(path: str) -> bool:
    """A pipe or a device holds nothing to lose, and a rename would replace the device itself."""
    return path.startswith(_OPEN_STREAMS) or (os.path.exists(path) and not os.path.isfile(path))


def _copy_permissions(target: str, draft: str) -> None:
    """Before anything is written, so that a private file's contents are never on show."""
    # It fails if the target is new, if the disk has no permissions, or since only root may give files away.
    with suppress(OSError):
        old = os.stat(target)
        os.chmod(draft, stat.S_IMODE(old.st_mode))
        if hasattr(os, "chown"):
            os.chown(draft, -1, old.st_gid)
            os.chown(draft, old.st_uid, -1)
