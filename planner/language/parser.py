"""Rules text to a syntax tree."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, cast

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken
from lark.lark import PostLex

from planner.language.diagnostics import InputError, Source, Span
from planner.language.grammars import DECLARING, build_parser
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
# The layout pass does not know its source, so its errors are given that afterwards.
_UNKNOWN = Source("", "")


class Indentation(PostLex):
    """Turns indentation into block tokens. Inside brackets, lines run on."""

    always_accept = ("_NL",)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        indents = [0]
        brackets: list[Token] = []
        for token in stream:
            if token.type != "_NL":
                if len(indents) > 1 and token in DECLARING:
                    token.type = "NAME"  # After a block, the lexer cannot tell that another is still open.
                if token in ("(", "["):
                    brackets.append(token)
                elif token in (")", "]") and brackets:
                    brackets.pop()
                if len(brackets) + len(indents) > MAX_DEPTH + 1:
                    raise too_deep(Span(_UNKNOWN, token.line or 1, token.column or 1))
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
                title = "this line does not line up with any line above it"
                raise InputError(title, Span(_UNKNOWN, line, column), hint=hint)
            yield Token.new_borrow_pos("_DEDENT", "", newline)


@cache
def _parser() -> Lark:
    return build_parser("rules", postlex=Indentation(), propagate_positions=True)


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
    return _parsed(source, ())


def parse_expression(source: Source) -> Node:
    """The syntax tree of one line that holds an expression. The parser is told that it is in a `goal`."""
    heading = [Token(kind, "") for kind in ("DOMAIN", "NAME", "_NL", "GOAL")]
    expression: Node = _parsed(source, heading).children[1].children[0]
    return expression


def _parsed(source: Source, heading: Iterable[Token]) -> Node:
    parser = _parser().parse_interactive(source.text + "\n")
    for token in heading:
        parser.feed_token(token)
    try:
        tree = cast(Node, parser.resume_parse())  # type: ignore[no-untyped-call]
    except InputError as error:
        raise error.amended(span=Span(source, error.line or 1, error.column or 1)) from None
    except UnexpectedCharacters as error:
        from planner.language.syntax_errors import bad_character

        raise bad_character(Span(source, error.line, error.column), error.char) from None
    except UnexpectedToken as error:
        from planner.language.syntax_errors import bad_token

        raise bad_token(_parser(), span_of(source, error.token), error) from None
    _refuse_deep_nesting(source, tree)
    return tree


def _refuse_deep_nesting(source: Source, tree: Node) -> None:
    """Every later pass recurses, so depth is measured here, without recursion."""
    pending = [(declaration, 0) for declaration in tree.children if isinstance(declaration, Node)]
    while pending:
        node, depth = pending.pop()
        if depth > MAX_DEPTH + 1:
            raise too_deep(span_of(source, node))
        if node.data in ("both", "either"):
            _flatten(node)
        step = int(node.data not in ("block", "binder"))
        for position, child in enumerate(node.children):
            if node.data == "branch":  # Each `elif` nests inside the test before it.
                step = min(position, len(node.children) - 2) // 2 + 1
            if isinstance(child, Node):
                pending.append((child, depth + step))


def _flatten(chain: Node) -> None:
    """Makes `a and b and c` one node, since a reader sees no nesting in it."""
    operands, left = [], chain
    while left.data == chain.data:
        left, right = left.children
        operands.append(right)
    chain.children = [left, *reversed(operands)]
