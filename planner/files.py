"""Writes output files whole or not at all."""

import os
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


def write_file(path: PathLike, content: str | bytes) -> None:
    write_files({os.fspath(path): content})
