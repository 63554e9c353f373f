"""Builds lark parsers from the bundled grammars."""

import io
import os
from typing import TYPE_CHECKING, Any

from planner.language.cache import cached, package_folder

if TYPE_CHECKING:
    from lark import Lark

# Words that start a declaration of the rules, and are ordinary names inside a block.
DECLARING = frozenset(
    {"directions", "format", "numbers", "type", "place", "thing", "cell", "param", "def", "legend", "tick"}
    | {"action", "after", "goal", "check", "game", "style", "generate", "piece", "token", "walls", "notation"}
    | {"procedure", "simultaneous"}
)


def grammar_text(name: str) -> str:
    with open(os.path.join(package_folder("planner.grammar"), f"{name}.lark"), encoding="utf-8") as file:
        return file.read()


def build_parser(name: str, **options: Any) -> "Lark":
    """An LALR parser for `grammar/NAME.lark`."""
    import lark

    def tables() -> bytes:
        saved = io.BytesIO()
        lark.Lark(grammar_text(name), parser="lalr", **options).save(saved)
        return saved.getvalue()

    key = (name, lark.__version__, *options, *options.get("start", ()))
    return lark.Lark.load(io.BytesIO(cached(f"{name}-parser", key, tables)))
