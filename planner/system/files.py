"""Writes output files whole or not at all."""

import errno
import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TypeAlias

from planner.language.diagnostics import InputError

PathLike: TypeAlias = str | os.PathLike[str]


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    """Turns a full disk or an unwritable folder into a clear error."""
    try:
        yield
    except BrokenPipeError:
        raise
    except FileExistsError:  # From making the folder.
        raise InputError(
            "cannot write the file: its folder's name is taken by a file", file=os.fspath(path)
        ) from None
    except OSError as error:
        raise InputError(f"cannot write the file: {error.strerror or error}", file=os.fspath(path)) from None


def write_files(contents: Mapping[str, str | bytes]) -> None:
    """Writes each file beside its target, and renames them only once all are written. Makes missing folders."""
    drafts: dict[str, str] = {}
    try:
        for path, content in contents.items():
            with writing(path):
                target = os.path.realpath(path)
                data = content.encode() if isinstance(content, str) else content
                if os.path.exists(path) and not os.path.isfile(path):
                    with open(path, "wb") as device:  # A rename would replace the pipe or device itself.
                        device.write(data)
                    continue
                folder, name = os.path.split(target)
                os.makedirs(folder, exist_ok=True)
                drafts[target] = os.path.join(folder, f".{name[:100]}.{os.urandom(4).hex()}.part")
                with open(drafts[target], "xb") as file:
                    _copy_permissions(target, drafts[target])
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
        for target, draft in drafts.items():
            with writing(target):
                os.replace(draft, target)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                os.unlink(draft)


def _copy_permissions(target: str, draft: str) -> None:
    """Before anything is written, so that a private file's contents are never on show."""
    with suppress(
        OSError
    ):  # The target is new, the disk has no permissions, or only root may give files away.
        old = os.stat(target)
        os.chmod(draft, stat.S_IMODE(old.st_mode))
        if hasattr(os, "chown"):
            os.chown(draft, -1, old.st_gid)
            os.chown(draft, old.st_uid, -1)


def require_writable(path: PathLike) -> None:
    """Refuses, before the work is done, a path that `write_file` would refuse after it. It leaves no trace."""
    from tempfile import TemporaryFile

    with writing(path):
        if os.path.isdir(path):
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        if os.path.isfile(path) or not os.path.exists(path):
            folder = os.path.dirname(os.path.realpath(path))
            while not os.path.exists(folder) and os.path.dirname(folder) != folder:
                folder = os.path.dirname(folder)
            TemporaryFile(dir=folder).close()


def write_file(path: PathLike, content: str | bytes) -> None:
    write_files({os.fspath(path): content})
