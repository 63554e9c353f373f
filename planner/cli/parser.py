"""An argument parser whose errors are ours, and that never lets one value silently replace another."""

from argparse import Action, ArgumentError, ArgumentParser, Namespace
from typing import Any, NoReturn

from planner.cli import output
from planner.language.diagnostics import InputError


class CommandParser(ArgumentParser):
    def __init__(self, prog: str, description: str) -> None:
        # An abbreviation that works today would break when a later release adds a flag.
        super().__init__(prog, description=description, allow_abbrev=False)
        self.register("action", None, _StoreOnce)
        self.register("action", "assign", _Assign)

    def error(self, message: str) -> NoReturn:
        raise InputError(message, hint=f"see `{self.prog} --help`")

    def print_help(self, file: object = None) -> None:
        output.write(self.format_help(), end="")  # argparse would hide a failed write.


class _StoreOnce(Action):
    _is_given = False

    def __call__(self, parser: ArgumentParser, args: Namespace, value: Any, flag: str | None = None) -> None:
        if flag and self._is_given and (earlier := getattr(args, self.dest)) != value:
            raise ArgumentError(self, f"it takes one value, but is given `{earlier}` and `{value}`")
        self._is_given = True
        setattr(args, self.dest, value)


class _Assign(Action):
    """Gathers the pairs of a flag that takes NAME=VALUE, into a dictionary."""

    def __call__(self, parser: ArgumentParser, args: Namespace, pair: Any, flag: str | None = None) -> None:
        (name, value), earlier = pair, dict(getattr(args, self.dest))
        if earlier.setdefault(name, value) != value:
            raise ArgumentError(
                self, f"`{name}` takes one value, but is given `{earlier[name]}` and `{value}`"
            )
        setattr(args, self.dest, earlier)
