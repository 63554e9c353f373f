"""Checks the declarations that say how maps are written: `legend`, `notation`, `numbers` and `format`."""

import re
from collections.abc import Iterator

from lark import Token

from planner.language.diagnostics import InputError, did_you_mean, listed
from planner.language.domain import Glyph, Notation, NumbersItem
from planner.language.expressions import Expressions
from planner.language.parser import Node, text_of
from planner.language.scope import Scope
from planner.language.tree import INT, Expr, Given, Op, Symbol, Type, Variable, const
from planner.language.typing_rules import converted

FORMATS = (
    *("ragged", "collection", "square", "by_line", "fractions"),
    *("sepia", "movingai", "katomic", "by_name", "action_numbers"),
)
MAX_GLYPHS = 250
_ARROWS = {"north": "^↑", "east": ">→", "south": "vV↓", "west": "<←"}


def check_formats(scope: Scope, names: Node) -> None:
    for name in names.children:
        if name not in FORMATS:
            hint = did_you_mean(name, FORMATS, f"the formats are {listed(FORMATS, 'and')}")
            raise scope.error(f"there is no map format called `{name}`", name, hint=hint)
    scope.domain.formats += tuple(map(str, names.children))


def check_legend(expressions: Expressions, lines: list[Node]) -> None:
    scope = expressions.scope
    legend, outside = scope.domain.legend, scope.domain.outside
    for characters, *marks in (line.children for line in lines):
        for character, position, node in _characters(scope, characters.children):
            if character in legend or character in outside:
                related = ((outside.get(character) or legend[character].span, "first given here"),)
                hint = "put all that one character means on one line"
                title = f'"{character}" is in the legend twice'
                raise InputError(title, scope.span(node), hint=hint, related=related)
            if len(legend) + len(outside) == MAX_GLYPHS:
                raise scope.error(
                    f"the legend has more than {MAX_GLYPHS} characters", node, hint="use a layer"
                )
            if [mark.children for mark in marks] == [["outside", None]] and scope.find("outside") is None:
                outside[character] = scope.span(node)
                continue
            glyph = legend[character] = Glyph({}, (), {}, {}, scope.span(node))
            for name, value in (mark.children for mark in marks):
                if value:
                    store, symbol = _target(scope, glyph, name)
                    store[symbol.name] = _value(expressions, value, symbol.type, character, position)
                else:
                    glyph = legend[character] = _marked(scope, glyph, name)


def check_notation(scope: Scope, node: Node) -> Notation:
    domain, notation = scope.domain, Notation({}, {})
    for entry in node.children:
        left, right = entry.children
        written, meant = _texts(scope, left), _texts(scope, right or left)
        for character in meant:
            if character not in domain.legend and character not in domain.outside:
                hint = "write `... as` and one of the legend's characters"
                raise scope.error(f'"{character}" is not in the legend', right or left, hint=hint)
        if entry.data == "shapes":
            store, meant = notation.shapes, ["".join(meant)] * len(written)
        else:
            store, meant = notation.cells, meant * len(written) if len(meant) == 1 else meant
        if len(meant) != len(written):
            label = f"{len(written)} on the left, and {len(meant)} on the right"
            raise scope.error("these do not pair up", entry, label, "give one character, or one for each")
        for text, meaning in zip(written, meant, strict=True):
            if not (text.strip("/") if entry.data == "shapes" else text):
                raise scope.error("this has no cells", left)
            if text in notation.cells or text in notation.shapes:
                raise scope.error(f'"{text}" is in this notation twice', left, hint="keep one of them")
            store[text] = meaning
    return notation


def _texts(scope: Scope, characters: Node) -> list[str]:
    """Unlike the legend's, these may be longer than a character, and a range may be one of numbers."""
    texts: list[str] = []
    for node in characters.children:
        if isinstance(node, Token):
            texts.append(text_of(node))
            continue
        first, last = map(text_of, node.children)
        if re.fullmatch(r"[0-9]{1,3} [0-9]{2,3}", f"{first} {last}") and int(first) <= int(last):
            texts += map(str, range(int(first), int(last) + 1))
        else:
            texts += [character for character, _, _ in _characters(scope, [node])]
    return texts


def check_letters(scope: Scope) -> None:
    """`car("A")` must name a character that draws a car."""
    for given in scope.domain.givens.values():
        kind = given.type.name
        if given.role == "letter" and given.letter not in (characters := scope.domain.characters_of(kind)):
            hint = f"its characters are {listed(characters[:26], 'and')}" if characters else "add it there"
            raise InputError(f'the legend draws no {kind} as "{given.letter}"', given.span, hint=hint)


def _characters(scope: Scope, nodes: list[Node | Token]) -> Iterator[tuple[str, int, Node | Token]]:
    """Each character with its position in its range, from 1."""
    for node in nodes:
        ends = [node, node] if isinstance(node, Token) else node.children
        first, last = map(text_of, ends)
        if len(first) != 1 or len(last) != 1:
            raise scope.error("a cell is one character", node, hint='list several like this: "a" "b" "c"')
        if first > last:
            raise scope.error("this range is empty", node, hint="write the earlier character first")
        for code in range(ord(first), ord(last) + 1):
            yield chr(code), code - ord(first) + 1, node


def _marked(scope: Scope, glyph: Glyph, name: Token) -> Glyph:
    """A bare word: a place, a thing, a true-or-false field, or a value of some field's enumeration."""
    domain = scope.domain
    meaning = scope.resolve(name, f"declare it first, as `cell {name}: bool` or `place {name}`")
    if name in domain.places:
        return glyph._replace(places=(*glyph.places, str(name)))
    if name in domain.things and domain.things[name].position:
        glyph.things[str(name)] = {}
        return glyph
    settable = [field for field in domain.fields.values() if not field.derived]
    if isinstance(meaning, Variable) and meaning in settable and meaning.type.kind == "bool":
        glyph.fields[str(name)] = 1
        return glyph
    if isinstance(meaning, Expr):
        fields = [field for field in settable if field.type.name == meaning.type.name]
        if len(fields) == 1:
            glyph.fields[fields[0].name] = meaning.value
            return glyph
        raise scope.error(f"it is not clear what is `{name}`", name, hint=f"write `NAME = {name}`")
    _target(scope, glyph, name)
    raise scope.error(f"`{name}` needs a value", name, hint=f"write `{name} = ...`")


def _target(scope: Scope, glyph: Glyph, name: Token) -> tuple[dict[str, int], Symbol]:
    domain = scope.domain
    for thing, attributes in glyph.things.items():
        if name in domain.things[thing].attributes:
            return attributes, domain.things[thing].attributes[name]
    meaning = scope.resolve(name)
    if isinstance(meaning, Variable) and name in domain.fields and not meaning.derived:
        return glyph.fields, meaning
    if isinstance(meaning, Variable) and meaning in domain.scalars[1:]:
        return glyph.values, meaning
    if isinstance(meaning, Given) and meaning.role == "param" and not meaning.is_list:
        return glyph.values, meaning
    hint = "the legend sets places, things, parameters, variables, and cell fields that have a type"
    if name == "here":
        hint = "the agent's first cell is `start`"
    elif name in domain.things:
        hint = f"a {name} has no cell to be drawn on: declare it as `thing {name}(at: cell)`"
    raise scope.error(f"the legend cannot set `{name}`", name, hint=hint)


def _value(expressions: Expressions, node: Node, type: Type, character: str, position: int) -> int:
    scope = expressions.scope
    if node.data == "offset":
        base, sign, amount = node.children
        first, second = (_value(expressions, part, INT, character, position) for part in (base, amount))
        total = first + second if sign == "+" else first - second
        return converted(const(total, INT, scope.span(node)), type).value
    word = node.children[0] if node.data == "name" else None
    if word == "digit":
        if not character.isdecimal():
            raise scope.error(f'"{character}" is not a digit', node, hint='`digit` goes with "0".."9"')
        value = const(int(character), INT, scope.span(node))
    elif word == "arrow" and type.kind == "direction":
        way = next((name for name in type.values if character in _ARROWS.get(name, "")), None)
        if way is None:
            hint = '`arrow` goes with "^" ">" "v" "<"'
            raise scope.error(f'"{character}" points in no direction of this grid', node, hint=hint)
        return type.values.index(way)
    elif word == "letter" and type.values:
        if position > len(type.values):
            raise scope.error(f"there are more characters than values of {type.name}", node)
        return position - 1
    else:
        value = const(position, INT, scope.span(node)) if word == "letter" else expressions.check(node)
    value = converted(value, type)
    if value.op is not Op.CONST:
        raise scope.error("the legend takes only fixed values", node, hint="write a number or a value's name")
    return value.value


def check_numbers(scope: Scope, node: Node) -> None:
    """A file of bare numbers. A line of attributes stands once for each thing."""
    domain = scope.domain
    lines: list[tuple[NumbersItem, ...]] = []
    seen: set[NumbersItem] = set()
    for line in node.children:
        items = tuple(_numbers_item(scope, item) for item in line.children)
        for item, written in zip(items, line.children, strict=True):
            if item in seen:
                raise scope.error("this is in the layout twice", written)
            if item.kind == "attribute" and NumbersItem("count", item.name) not in seen:
                raise scope.error(
                    "the count must come first", written, hint=f"add `count({item.name})` above"
                )
            seen.add(item)
        if len({item.name if item.kind == "attribute" else None for item in items}) > 1:
            raise scope.error(
                "a line of attributes is about one kind of thing only", line, hint="split the line"
            )
        lines.append(items)
    if not {NumbersItem("value", "rows"), NumbersItem("value", "columns")} <= seen:
        raise scope.error("the layout must give `rows` and `columns`", node)
    domain.numbers = tuple(lines)


def _numbers_item(scope: Scope, node: Node) -> NumbersItem:
    domain = scope.domain
    if node.data == "numbers_value":
        (name,) = node.children
        given = scope.resolve(name)
        if not isinstance(given, Given) or given.role == "let" or given.is_list:
            raise scope.error(
                f"a map cannot give `{name}`", name, hint="name a place, a parameter or the size"
            )
        item, type = NumbersItem("value", str(name)), given.type
    else:
        word, name = node.children if node.data == "numbers_count" else reversed(node.children)
        if name not in domain.things:
            raise scope.error(
                f"there is no thing called `{name}`", name, hint=did_you_mean(name, domain.things)
            )
        known = ["count"] if node.data == "numbers_count" else list(domain.things[name].attributes)
        if word not in known:
            raise scope.error(f"`{word}` is not known here", word, hint=f"write {listed(known)}")
        if node.data == "numbers_count":
            return NumbersItem("count", str(name))
        item, type = NumbersItem("attribute", str(name), str(word)), domain.things[name].attributes[word].type
    if type.kind not in ("int", "cell"):
        raise scope.error("a file of numbers holds only whole numbers and cells", node)
    return item
