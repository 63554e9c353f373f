"""Checks the `game` block."""

from lark import Token

from planner.language.diagnostics import did_you_mean, listed
from planner.language.domain import GameSettings
from planner.language.parser import Node
from planner.language.scope import Scope
from planner.language.tree import Variable

_USAGE = {
    "view": "view 2, or view 2 turning",
    "hidden": "hidden FIELD, where FIELD is a true-or-false cell field",
    "retreat": "retreat 1",
    "penalty": "penalty 1",
    "opponent": "opponent PLACE",
    "scarce": "scarce VARIABLE, VARIABLE",
    "limit": "limit 10000",
}
_MOST = {"view": 100, "retreat": 10**6, "penalty": 10**6, "limit": 10**9}


def check_game(scope: Scope, lines: list[Node]) -> None:
    for line in lines:
        word, *words = line.children
        if word not in _USAGE:
            hint = did_you_mean(word, _USAGE, f"it takes {listed(_USAGE, 'and')}")
            raise scope.error(f"`game` has no setting called `{word}`", word, hint=hint)
        game = _with_setting(scope, word, words) if words else None
        if game is None:
            raise scope.error(f"`{word}` is not written like this", line, hint=f"write: {_USAGE[word]}")
        scope.domain.game = game


def _with_setting(scope: Scope, word: Token, words: list[Token]) -> GameSettings | None:
    domain, game = scope.domain, scope.domain.game
    if word in _MOST:
        number, *rest = words
        if number.type != "INT" or len(number) > 10 or int(number) > _MOST[word]:
            return None
        if word == "view" and rest == ["turning"]:
            return game._replace(view=int(number), heading=_heading(scope, rest[0]))
        return None if rest else game._replace(**{str(word): int(number)})  # type: ignore[arg-type]
    named = [scope.resolve(name) for name in words]
    variables = tuple(meaning for meaning in named if isinstance(meaning, Variable))
    if word == "opponent":
        fits = len(words) == 1 and words[0] in domain.places and words[0] != "start"
        return game._replace(opponent=domain.places[words[0]]) if fits else None
    if len(variables) != len(named):
        return None
    if word == "hidden":
        fits = all(v.name in domain.fields and v.type.kind == "bool" and not v.derived for v in variables)
        return game._replace(hidden=game.hidden + variables) if fits else None
    fits = all(v.name in domain.variables and v.type.kind in ("bool", "int") for v in variables)
    return game._replace(scarce=game.scarce + variables) if fits else None


def _heading(scope: Scope, word: Token) -> Variable:
    headings = [v for v in scope.domain.scalars if v.type.kind == "direction" and not v.type.optional]
    if len(headings) != 1 or len(scope.domain.offsets) != 4:
        hint = "it needs `directions 4` and exactly one variable such as `var facing: direction`"
        raise scope.error("the view has no heading to turn with", word, hint=hint)
    return headings[0]
