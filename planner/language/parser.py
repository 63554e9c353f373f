"""Rules text to a syntax tree, with syntax errors put in a newcomer's words."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, cast

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken
from lark.lark import PostLex

from planner.language.diagnostics import InputError, Source, Span, did_you_mean, listed
from planner.language.grammars import build_parser
from planner.language.tree import MAX_DEPTH, too_deep

if TYPE_CHECKING:

    class Node(Tree[Any]):
        """The grammar fixes each child's kind by its position, which lark's types cannot say."""

        children: list[Any]

        def iter_subtrees_topdown(self) -> Iterator["Node"]: ...
        def find_data(self, data: str) -> Iterator["Node"]: ...
else:
    Node = Tree

MAX_RULES_LENGTH = 200_000
_TAB_WIDTH = 4
_DESCRIBED = {
    "NAME": "a name",
    "INT": "a whole number",
    "STRING": "text in double quotes",
    "_NL": "the end of the line",
    "$END": "the end of the file",
}


class _Misplaced(Exception):
    """An error found by the layout pass, which does not know the source."""

    def __init__(self, title: str, line: int, column: int, hint: str) -> None:
        self.title, self.line, self.column, self.hint = title, line, column, hint


class Layout(PostLex):
    """Turns indentation into block tokens. Inside brackets, lines run on."""

    always_accept = ("_NL",)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        indents = [0]
        brackets: list[Token] = []
        for token in stream:
            if token.type != "_NL":
                if token in ("(", "["):
                    brackets.append(token)
                elif token in (")", "]") and brackets:
                    brackets.pop()
                if len(brackets) + len(indents) > MAX_DEPTH + 1:
                    deep = too_deep(None).diagnostic
                    raise _Misplaced(deep.title, token.line or 1, token.column or 1, deep.hint)
                yield token
            elif not brackets:
                yield token
                yield from self._blocks(token, indents)

    @staticmethod
    def _blocks(newline: Token, indents: list[int]) -> Iterator[Token]:
        margin = newline[newline.rindex("\n") + 1 :]
        width = len(margin.expandtabs(_TAB_WIDTH))
        line, column = newline.end_line or 1, len(margin) + 1
        if width > indents[-1]:
            indents.append(width)
            yield Token("_INDENT", "", newline.end_pos, line, column, line, column, newline.end_pos)
        while width < indents[-1]:
            indents.pop()
            if width > indents[-1]:
                hint = "indent the lines of one block by the same amount"
                raise _Misplaced("this line does not line up with any line above it", line, column, hint)
            yield Token.new_borrow_pos("_DEDENT", "", newline)


@cache
def _parser() -> Lark:
    return build_parser("rules", postlex=Layout(), propagate_positions=True)


def span_of(source: Source, node: Node | Token) -> Span:
    """Where a node stands; for one of several lines, the rest of its first."""
    at = node if isinstance(node, Token) else node.meta
    line, column = getattr(at, "line", None) or 1, getattr(at, "column", None) or 1
    if getattr(at, "end_line", None) == line:
        return Span(source, line, column, (at.end_column or column) - column)
    return Span(source, line, column, MAX_RULES_LENGTH)


def text_of(token: Token) -> str:
    """The contents of a quoted string."""
    return "\\".join(part.replace('\\"', '"') for part in token[1:-1].split("\\\\"))


def parse(source: Source) -> Node:
    """The syntax tree of a rules file."""
    if len(source.text) > MAX_RULES_LENGTH:
        title = f"the rules are longer than {MAX_RULES_LENGTH:,} characters"
        raise InputError(title, Span(source, 1), hint="keep a world's layout in a map, not in its rules")
    try:
        tree = cast(Node, _parser().parse(source.text + "\n"))
    except _Misplaced as error:
        raise InputError(error.title, Span(source, error.line, error.column), hint=error.hint) from None
    except UnexpectedCharacters as error:
        raise _bad_character(Span(source, error.line, error.column), error.char) from None
    except UnexpectedToken as error:
        raise _bad_token(source, error) from None
    _refuse_deep_nesting(source, tree)
    return tree


def _refuse_deep_nesting(source: Source, tree: Node) -> None:
    """Every later pass recurses, so depth is measured here, without recursion."""
    pending = [(declaration, 0) for declaration in tree.children if isinstance(declaration, Node)]
    while pending:
        node, depth = pending.pop()
        if depth > MAX_DEPTH + 2:
            raise too_deep(span_of(source, node))
        for position, child in enumerate(node.children):
            if isinstance(child, Node):
                # Each `elif` nests inside the test before it.
                step = position // 2 + 1 if node.data == "branch" else int(node.data != "block")
                pending.append((child, depth + step))


def _bad_character(span: Span, character: str) -> InputError:
    hints = {
        '"': 'close the text with a second " on the same line; write \\" for a quote and \\\\ for a backslash',
        "'": 'text goes in double quotes, as in "#"',
        "&": "write `and`",
        "!": "write `not`, or `!=` for unequal",
        "{": "a block is the indented lines below; it needs no braces",
        ";": "put each statement on a line of its own",
    }
    hint = hints.get(character, 'text goes in plain double quotes, as in "#"' * (character in "“”"))
    return InputError(f"the character {character!r} has no meaning here", span, hint=hint)


def _bad_token(source: Source, error: UnexpectedToken) -> InputError:
    token = error.token
    expected = set(error.accepts or error.expected)
    span = span_of(source, token)
    before = source.line(span.line)[: span.column - 1]
    if "DOMAIN" in expected:
        return InputError(
            "a rules file starts with its domain's name", span, hint="write `domain NAME` first"
        )
    if token.type == "_INDENT":
        hint = "only the lines under `action`, `if`, `legend` and the like are indented"
        return InputError("this line is indented, but nothing above opens a block", span, hint=hint)
    if expected == {"_INDENT"}:
        span = Span(source, token.end_line or span.line) if token.type == "_DEDENT" else span
        return InputError("an indented block is missing here", span, hint="indent the block by four spaces")
    opened = _unclosed_bracket(source, token)
    if opened and (token.type == "$END" or opened.line < span.line):
        return InputError("this bracket is never closed", opened, hint="add the closing bracket")

    keywords = _keywords(expected)
    found = _DESCRIBED[token.type] if token.type in ("_NL", "$END") else f"`{token[:40]}`"
    if "ACTION" in expected:
        hint = did_you_mean(token, keywords, f"a declaration starts with {listed(keywords)}")
        if token in ("require", "move", "if", "cost", "lose") or token.type == "STRING":
            hint = "indent this line to put it in the block above"
        return InputError(f"{found} does not start a declaration", span, hint=hint)
    words = before.split()
    if len(words) == 1 and words[0].isidentifier() and "ASSIGN" in expected:
        statements = ["require", "move", "let", "if", "elif", "else", "cost", "lose"]
        hint = did_you_mean(
            words[0], statements, f"a statement is `name = value`, or starts with {listed(statements)}"
        )
        span = Span(source, span.line, before.index(words[0]) + 1, len(words[0]))
        return InputError(f"`{words[0]}` does not start a statement", span, hint=hint)
    return InputError(f"{found} was not expected here", span, _wanted(expected), _advice(token, expected))


def _advice(token: Token, expected: set[str]) -> str:
    if token == "=" and "COMPARE" in expected:
        return "write `==` to compare; a single `=` assigns"
    if token == "==" and expected & {"ASSIGN", "EQUAL"}:
        return "write `=` to assign; to insist on a condition, start the line with `require`"
    if token == ":" and "_NL" in expected:
        return "leave out the colon; the indented lines below are the block"
    if token == "|" and "OR" in expected:
        return "write `or`"
    if token.type == "COMPARE" and "AND" in expected:
        return "compare two values at a time, as in `a < b and b < c`"
    if token in ("all", "any", "first", "the"):
        return "put this quantifier in brackets"
    return did_you_mean(token, _keywords(expected)) if token.isidentifier() else ""


def _keywords(expected: set[str]) -> list[str]:
    return [word for word in _spellings(expected) if word.isalpha()]


def _spellings(expected: set[str]) -> list[str]:
    terminals = _parser().terminals
    return sorted({t.pattern.value for t in terminals if t.name in expected and t.pattern.type == "str"})


def _wanted(expected: set[str]) -> str:
    if {"TRUE", "NAME"} <= expected:
        return "expected a value"
    if "TIMES" in expected:
        expected &= {"_NL", "RPAR", "RSQB", "COLON", "ASSIGN", "__ANON_0"}
    wanted = [text for name, text in _DESCRIBED.items() if name in expected]
    wanted += [f"`{spelling}`" for spelling in _spellings(expected)]
    return f"expected {' or '.join(wanted[:5])}" if wanted else ""


def _unclosed_bracket(source: Source, failed: Token) -> Span | None:
    opened: list[Token] = []
    try:
        for token in _parser().parse_interactive(source.text + "\n").iter_parse():
            if failed.type != "$END" and token.start_pos == failed.start_pos:
                break
            if token in ("(", "["):
                opened.append(token)
            elif token in (")", "]") and opened:
                opened.pop()
    except UnexpectedToken:
        pass  # The same error again: the brackets before it are all that is wanted.
    return span_of(source, opened[-1]) if opened else None
