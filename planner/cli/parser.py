"""An argument parser whose errors are ours, and that never lets one value silently replace another."""

from argparse import Action, ArgumentError, ArgumentParser, Namespace, _ActionsContainer
from collections.abc import Callable
from typing import Any, NoReturn, TypeAlias

from planner.cli import output
from planner.language.diagnostics import InputError

Options: TypeAlias = _ActionsContainer  # A parser, or a group of its options.
_Reader: TypeAlias = Callable[[str], Any]


class CommandParser(ArgumentParser):
    def __init__(self, prog: str, description: str, example: str) -> None:
        # An abbreviation that works today would break when a later release adds a flag.
        super().__init__(prog, description=description, allow_abbrev=False)
        self.example = example
        self.register("action", None, _StoreOnce)

    def error(self, message: str) -> NoReturn:
        raise InputError(message, hint=f"see `{self.prog} --help`")

    def print_help(self, file: object = None) -> None:
        """argparse would hide a failed write, and would wrap an example in the epilog."""
        output.write(f"{self.format_help()}\nexample:\n  {self.example}")


def option(group: Options, usage: str, help: str, read: _Reader = str, **settings: Any) -> None:
    """Adds a flag as the help shows it: `--seed N` takes a value, and `--watch` is a switch."""
    flag, _, metavar = usage.partition(" ")
    kind = {"metavar": metavar, "type": read} if metavar else {"action": "store_true"}
    group.add_argument(flag, help=help, **kind | settings)


def repeatable(group: Options, usage: str, help: str, read: _Reader = str, **settings: Any) -> None:
    """Its values make a list, or a dictionary if it takes NAME=VALUE."""
    kind = {"action": _Assign, "default": {}} if "=" in usage else {"action": "append", "default": []}
    option(group, usage, f"{help}; may be repeated", read, **kind | settings)


class _StoreOnce(Action):
    _is_given = False

    def __call__(self, parser: ArgumentParser, args: Namespace, value: Any, flag: str | None = None) -> None:
        if flag and self._is_given and (earlier := getattr(args, self.dest)) != value:
            raise ArgumentError(self, f"it takes one value, but is given `{earlier}` and `{value}`")
        self._is_given = True
        setattr(args, self.dest, value)


class _Assign(Action):
    def __call__(self, parser: ArgumentParser, args: Namespace, pair: Any, flag: str | None = None) -> None:
        (name, value), earlier = pair, dict(getattr(args, self.dest))
        if earlier.setdefault(name, value) != value:
            raise ArgumentError(
                self, f"`{name}` takes one value, but is given `{earlier[name]}` and `{value}`"
            )
        setattr(args, self.dest, earlier)
