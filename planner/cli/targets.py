"""The files that a command is to write. Each is guarded, before the work, against replacing what it should not."""

from argparse import Namespace
from collections.abc import Sequence

from planner.loading.inputs import one_or_several
from planner.system.files import OutputFile
from planner.system.spreadsheets import Spreadsheet

# The arguments, of any command, that may name a file to read.
_INPUTS = ("map", "maps", "paths", "plan", "plans", "domain", "game", "opponent", "agent", "heuristic")


def output_file(args: Namespace, path: str, signature: bytes | None) -> OutputFile:
    return OutputFile(path, signature, inputs(args), args.force)


def spreadsheet(args: Namespace, columns: Sequence[str]) -> Spreadsheet | None:
    """The file of `--csv`, if one was given."""
    return None if args.csv is None else Spreadsheet(args.csv, columns, inputs(args), args.force)


def inputs(args: Namespace) -> list[str]:
    values = (getattr(args, argument, None) for argument in _INPUTS)
    names = [name for value in values if value for name in one_or_several(value)]
    return names + [name.rpartition(":")[0] for name in names]  # The file of FILE.py:NAME.
