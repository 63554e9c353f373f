"""A cache on disk for what lark has parsed, since importing lark takes longer than a small solve.

A key chooses one of a fixed number of files, and a newer entry replaces what that file held, so nothing is ever
cleared out. A file holds its whole key, under a checksum. One that is damaged, half written or another key's is
a miss. Errors are never kept, so every message comes from the code that finds the mistake.
"""

import io
import os
import pickle
import sys
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module
from itertools import count
from typing import Any, TypeVar

T = TypeVar("T")

FILES_PER_KIND = 256
MOST_FILE_BYTES = 1 << 16
MOST_KEY_LENGTH = 1 << 15  # A longer text takes longer to read than lark does to import.
MOST_WRITES = 32  # By one process. One that reads thousands of maps has imported lark anyway.
_MAKERS = ("planner.grammar", "planner.language", "planner.maps")  # The packages whose work is kept.
_writes = count()


def package_folder(package: str) -> str:
    """Where a bundled package lies. `importlib.resources` takes longer to import than a small solve."""
    return str(import_module(package).__path__[0])


def cached(kind: str, key: Sequence[str], make: Callable[[], T], shared: Sequence[object] = ()) -> T:
    """What `make` gives, which may depend only on the key.

    Where the value refers to a `shared` object, it gets that very object back, and not a copy.
    """
    folder = _private_folder()
    if folder is None or sum(map(len, key)) > MOST_KEY_LENGTH:
        return make()
    heading = ascii((_version(), *key)).encode()
    path = os.path.join(folder, f"{kind}-{zlib.crc32(heading) % FILES_PER_KIND}")
    with suppress(Exception):
        value: T = _read(path, heading, shared)
        return value
    value = make()
    if next(_writes) < MOST_WRITES:
        with suppress(Exception):  # A full disk, or a value that is too deep to pickle.
            _write(path, heading, value, shared)
    return value


class _Pickler(pickle.Pickler):
    positions: dict[int, int]  # Of the shared objects, by their identity.

    def persistent_id(self, part: object) -> int | None:
        return self.positions.get(id(part))


class _Unpickler(pickle.Unpickler):
    shared: Sequence[object]

    def persistent_load(self, position: int) -> object:
        return self.shared[position]


def _read(path: str, heading: bytes, shared: Sequence[object]) -> Any:
    with open(path, "rb") as file:
        entry = io.BytesIO(zlib.decompress(file.read(MOST_FILE_BYTES)))
    if entry.read(len(heading)) != heading:
        raise KeyError(path)
    unpickler = _Unpickler(entry)
    unpickler.shared = shared
    return unpickler.load()


def _write(path: str, heading: bytes, value: object, shared: Sequence[object]) -> None:
    entry = io.BytesIO()
    entry.write(heading)
    pickler = _Pickler(entry)
    pickler.dispatch_table = {}  # With `copyreg`'s, rules would be pickled as their text.
    pickler.positions = {id(part): position for position, part in enumerate(shared)}
    pickler.dump(value)
    data = zlib.compress(entry.getvalue(), 1)
    if len(data) <= MOST_FILE_BYTES:
        with open(path, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(data)


@cache
def _version() -> str:
    """In a checkout the source changes under one version, so each file's size and time count too."""
    entries = (entry for package in _MAKERS for entry in os.scandir(package_folder(package)))
    files = sorted((entry.path, entry.stat()) for entry in entries if entry.name.endswith((".py", ".lark")))
    stamps = [(path, status.st_size, status.st_mtime_ns) for path, status in files]
    return f"{sys.modules['planner'].__version__} {sys.version} {zlib.crc32(ascii(stamps).encode())}"


def _private_folder() -> str | None:
    """Entries are pickles, so they are used only in a folder that nobody else can write to."""
    root = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    folder = os.path.join(root, "grid-planner")
    if not os.path.isabs(folder):
        return None
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
        status = os.stat(folder)
    except OSError:
        return None
    if sys.platform != "win32" and (status.st_uid != os.getuid() or status.st_mode & 0o022):
        return None
    return folder
