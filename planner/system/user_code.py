"""Loads `FILE.py:NAME`: a function or a class that a user has written."""

import os
import sys
import traceback
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from importlib import invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from planner.language.diagnostics import InputError, did_you_mean, listed
from planner.system.data_files import DataFiles, watching
from planner.system.imports import own_modules
from planner.system.limits import current


class _Loaded(NamedTuple):
    module: ModuleType
    files: list[Path]  # Its own, and then those of the user's modules that it imports.
    digest: str  # Of those files.
    data: DataFiles
    modules: set[str]  # The user's own, by their top-level names.
    is_typical: bool  # Whether the next run would read the same data: no cache was made, no import skipped.


_loaded: dict[str, _Loaded] = {}  # By absolute path.
_folders: list[str] = []  # Those added to the import path, the latest first.
_imported: set[str] = set()  # The user's modules that loading has brought in.


def split_reference(reference: str) -> tuple[str, str]:
    """The file, which exists, and the name in it."""
    path, _, name = reference.rpartition(":")
    if not (path and name.isidentifier()):
        raise InputError(f"`{reference}` does not say what to take from the file", hint="write FILE.py:NAME")
    if not os.path.isfile(path):
        raise InputError("there is no such file", file=path)
    return path, name


def load_name(reference: str) -> Any:
    """One of a file's names. The file runs as a module, which may import those beside it."""
    path, name = split_reference(reference)
    module = _load(path).module
    if not hasattr(module, name):
        own = [
            key for key, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__
        ]
        hint = did_you_mean(name, own, f"it defines {listed(own, 'and')}" if own else "")
        raise InputError(f"the file defines no `{name}`", hint=hint, file=path)
    return getattr(module, name)


def summary(error: BaseException) -> str:
    """An exception's type and message, on one line."""
    return " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")


def fingerprint(path: str, afresh: bool = False) -> str:
    """A hash of what `load_name` now gives: the file, the user's modules that it imports, and the data it loads."""
    loaded, absolute = _load(path), os.path.abspath(path)
    if afresh or not loaded.is_typical:
        _imported.update(loaded.modules)
        del _loaded[absolute]
        loaded = _loaded[absolute] = _load(path)._replace(is_typical=True)
    data = loaded.data.digests(loaded.files)
    return _digest([loaded.digest.encode(), *data]) if data else loaded.digest


def digest_of(files: Iterable[Path]) -> str:
    return _digest(file.read_bytes() for file in files)


def _digest(parts: Iterable[bytes]) -> str:
    return sha256(b"\0".join(parts)).hexdigest()[:16]


def _load(path: str) -> _Loaded:
    """A file runs again only if it, a module that it imports, or data that it loads has changed."""
    absolute = os.path.abspath(path)
    with suppress(KeyError, OSError):
        loaded = _loaded[absolute]
        if digest_of(loaded.files) == loaded.digest and not loaded.data.have_changed():
            return loaded
    try:
        _loaded[absolute] = _run(Path(absolute))
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == absolute
        ]
        where = f" on line {lines[-1]}" if lines else ""  # A syntax error names its own line.
        raise InputError(f"loading the file raised {summary(error)}{where}", file=path) from None
    return _loaded[absolute]


def _run(file: Path) -> _Loaded:
    _prepare_imports(str(file.parent))
    name = f"user_{file.stem}"  # A file called `random.py` must not replace that module.
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(file)
    before = set(sys.modules)
    # Cached bytecode would hide an edit that keeps a file's size and falls in the same second.
    setting, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with watching() as data:
            current().call_user_code(exec, compile(file.read_bytes(), file, "exec"), vars(module))
    finally:
        sys.dont_write_bytecode = setting
        modules = own_modules(str(file), sys.modules.keys() - before)
        _imported.update(modules.keys() - before)
    files = [file, *(each for files in modules.values() for each in files)]
    is_typical = not data.written and before.isdisjoint(modules)
    return _Loaded(module, files, digest_of(files), data, set(modules), is_typical)


def _prepare_imports(folder: str) -> None:
    """Makes a file import the modules beside it as they are now, and not those of a file that ran before."""
    for name in list(sys.modules):
        if name.partition(".")[0] in _imported:
            del sys.modules[name]
    others = [entry for entry in sys.path if entry not in _folders]
    if folder not in others:
        _folders[:] = dict.fromkeys([folder, *_folders])
    sys.path[:] = others + _folders
    invalidate_caches()
