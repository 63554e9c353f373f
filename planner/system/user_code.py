"""Loads `FILE.py:NAME`: a function or a class that a user has written."""

import os
import sys
import traceback
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from types import ModuleType
from typing import Any

from planner.language.diagnostics import InputError, did_you_mean, listed


def split_reference(reference: str) -> tuple[str, str]:
    """The file, which exists, and the name in it."""
    path, _, name = reference.rpartition(":")
    if not (path and name.isidentifier()):
        raise InputError(f"`{reference}` does not say what to take from the file", hint="write FILE.py:NAME")
    if not os.path.isfile(path):
        raise InputError("there is no such file", file=path)
    return path, name


def load_name(reference: str) -> Any:
    """Runs the file as a module, which may import those beside it, and gives one of its names."""
    path, name = split_reference(reference)
    try:
        module = _run(path)
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == os.path.abspath(path)]
        where = f" on line {lines[-1]}" if lines else ""  # A syntax error names its own line.
        raise InputError(f"loading the file raised {summary(error)}{where}", file=path) from None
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


def _run(path: str) -> ModuleType:
    folder, file = os.path.split(os.path.abspath(path))
    name = f"user_{os.path.splitext(file)[0]}"  # A file called `random.py` must not replace that module.
    loader = SourceFileLoader(name, os.path.join(folder, file))
    spec = spec_from_loader(name, loader)
    assert spec
    module = sys.modules[name] = module_from_spec(spec)
    sys.path.append(folder)
    loader.exec_module(module)
    return module
