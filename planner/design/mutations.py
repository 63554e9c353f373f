"""The small faults that can be put into a rules file.

Each is an edit of the text. So it is a fault that the author could have made, whatever the checker makes of the line.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from lark import Token

from planner.language.domain import Domain
from planner.language.parser import Node, parse

_RULES = ("action", "after", "procedure", "function", "goal", "cell", "var", "thing", "constant", "table")
_KEPT = ("let", "local", "branch")  # Later lines need the names, and a branch is left out by its condition.
_EFFECTS = ("assign", "move", "move_thing", "jump", "do")
# The other comparison at the same bound, and the way in which the bound moves instead.
_OFF_BY_ONE = {"<": ("<=", "-"), "<=": ("<", "+"), ">": (">=", "+"), ">=": (">", "-")}
_LOOKALIKES = {"distance": "chebyshev", "chebyshev": "distance", "all": "any"}
_QUOTED = 60  # Characters of the rules in a description.


class Mutation(NamedTuple):
    """`kind` is omission, branch, option, condition, bound, order, identity or word."""

    line: int
    kind: str
    change: str
    text: str  # The whole of the changed rules.


def mutations_of(domain: Domain) -> list[Mutation]:
    """By line. Some may not compile, as when one is added to a thing."""
    found = {mutation.text: mutation for mutation in _Mutator(domain).mutations()}
    return sorted(found.values(), key=lambda mutation: mutation.line)


def first_move_line(domain: Domain) -> int | None:
    """Of the statements that step the agent in a direction."""
    return min((node.meta.line for node in parse(domain.source).find_data("move")), default=None)


class _Mutator:
    def __init__(self, domain: Domain) -> None:
        self.domain, self.text = domain, domain.source.text + "\n"
        self.tree = parse(domain.source)
        self.declining = "declining"  # A name that the rules do not use.
        while self.declining in self.text:
            self.declining += "_"

    def mutations(self) -> Iterator[Mutation]:
        goals = [node for node in self.tree.children[1:] if node.data == "goal"]
        for goal in goals if len(goals) > 1 else ():
            yield self._edit(goal.children[0], "true", "omission", f"without `{self._quoted(goal)}`")
        for declaration in self.tree.children[1:]:
            if declaration.data in _RULES and not any(declaration.find_data("games_only")):
                yield from self._within(declaration)

    def _within(self, node: Node) -> Iterator[Mutation]:
        if mutate := getattr(self, f"_in_{node.data}", None):
            yield from mutate(node)
        for child in node.children:
            if isinstance(child, Node) and not self._only_declares(node, child):
                yield from self._within(child)

    def _only_declares(self, parent: Node, child: Node) -> bool:
        """Labels, and the ranges of what never changes, refuse no move."""
        if parent.data == "cell" and child.data == "interval":
            return not any(self.domain.fields[name].changes for name in parent.children[0].children)
        is_index = parent.data == "var" and child is parent.children[1]
        is_constant = parent.data in ("constant", "table") and child.data == "interval"
        return is_index or is_constant or child.data in ("spelling", "attributes", "parameters")

    def _in_action(self, node: Node) -> Iterator[Mutation]:
        block, change = node.children[-1], f"without the action `{node.children[0]}`"
        if block is None:
            yield self._edit(node, f"{self._source(node)}\n    require false", "omission", change)
        else:
            first = block.children[0]
            refusing = f"require false\n{self._margin(first)}{self._source(first)}"
            yield self._edit(first, refusing, "omission", change)._replace(line=node.meta.line)

    def _in_block(self, node: Node) -> Iterator[Mutation]:
        for statement in node.children:
            if statement.data not in _KEPT:
                yield self._left_out(statement, statement, "omission", f"without `{self._quoted(statement)}`")
        for one, other in pairwise(node.children):
            if one.data == other.data == "branch":
                swapped = f"{self._source(other)}\n{self._margin(one)}{self._source(one)}"
                change = f"`{self._quoted(one)}` comes after line {other.meta.line}"
                yield self._edit(one, swapped, "order", change, other)
                if not one.children[-1]:
                    change = f"`{self._quoted(other)}` becomes an `elif`"
                    yield self._edit(other, f"el{self._source(other)}", "order", change)

    def _in_branch(self, node: Node) -> Iterator[Mutation]:
        *arms, otherwise = node.children
        for test, block in zip(arms[::2], arms[1::2], strict=True):
            yield from (self._fixed(test, "false"), self._fixed(test, "true"))
            has_effect = any(part.data in _EFFECTS for part in block.iter_subtrees_topdown())
            if has_effect and not (otherwise and block is arms[-1]):
                yield self._optional(test)
        for block in [*arms[1::2], otherwise] if otherwise or len(arms) > 2 else ():
            if block and len(block.children) > 1:
                first, last = block.children[0], block.children[-1]
                change = f"without the branch that begins `{self._quoted(first)}`"
                yield self._left_out(first, last, "branch", change)
        for block in filter(None, [*arms[1::2], otherwise]):
            for statement in block.children:
                if statement.data == "require":
                    yield self._fixed(statement.children[0], "false")

    def _in_while_loop(self, node: Node) -> Iterator[Mutation]:
        yield self._optional(node.children[0])

    def _in_conditional(self, node: Node) -> Iterator[Mutation]:
        yield from (self._fixed(node.children[1], value) for value in ("false", "true"))

    def _in_binder(self, node: Node) -> Iterator[Mutation]:
        if where := node.children[2]:
            yield from (self._fixed(where, value) for value in ("false", "true"))

    def _in_both(self, node: Node) -> Iterator[Mutation]:
        yield from (self._fixed(operand, "true") for operand in node.children)

    def _in_either(self, node: Node) -> Iterator[Mutation]:
        yield from (self._fixed(operand, "false") for operand in node.children)

    def _in_compare(self, node: Node) -> Iterator[Mutation]:
        left, operator, bound = node.children
        if operator == "==" and bound.data != "literal":
            one, other = self._source(left), self._source(bound)
            for name in self._numbers_of(left):
                alike = f"{one} != none and {other} != none and {one}.{name} == {other}.{name}"
                change = f"`{self._quoted(node)}` compares only `{name}`"
                yield self._edit(node, f"({one} == {other} or {alike})", "identity", change)
        if operator in _OFF_BY_ONE:
            other, sign = _OFF_BY_ONE[operator]
            yield self._reworded(node, operator, other, "bound")
            yield self._reworded(node, bound, self._shifted(bound, sign), "bound")

    def _numbers_of(self, operand: Node) -> list[str]:
        """If it reads a variable that holds a thing, the numeric attributes that a program may keep in its place."""
        types = {variable.name: variable.type for variable in self.domain.tables}
        type = types.get(self._source(operand).rpartition(".")[2])
        attributes = self.domain.things[type.name].attributes if type and type.kind == "thing" else {}
        return [name for name, attribute in attributes.items() if attribute.type.numeric]

    def _in_interval(self, node: Node) -> Iterator[Mutation]:
        for bound in node.children:
            yield from (self._reworded(node, bound, self._shifted(bound, sign), "bound") for sign in "+-")

    def _in_var(self, node: Node) -> Iterator[Mutation]:
        names, _, type, initial = node.children
        for sign, word in (("+", "higher"), ("-", "lower")) if type.data == "interval" else ():
            change = f"`{self._quoted(names)}` starts one {word}"
            if initial:
                yield self._edit(initial, f"({self._source(initial)}) {sign} 1", "bound", change)
            elif sign == "+":
                start = self._shifted(type.children[0], sign)
                yield self._edit(type, f"{self._source(type)} = {start}", "bound", change)

    def _in_call(self, node: Node) -> Iterator[Mutation]:
        if (word := node.children[0]) in _LOOKALIKES:
            yield self._reworded(node, word, _LOOKALIKES[word], "word")

    _in_quantifier = _in_call

    def _fixed(self, condition: Node, value: str) -> Mutation:
        return self._edit(condition, value, "condition", f"`{self._quoted(condition)}` is always {value}")

    def _optional(self, condition: Node) -> Mutation:
        """Adds a last action, with which the player says for free whether to decline the step."""
        name, change = self.declining, f"the step on `{self._quoted(condition)}` is optional"
        mutation = self._edit(condition, f"({self._source(condition)}) and not {name}", "option", change)
        choice = f"\nvar {name}: bool\naction {name}_or_not\n    {name} = not {name}\n    cost 0\n"
        return mutation._replace(text=mutation.text + choice)

    def _left_out(self, first: Node, last: Node, kind: str, change: str) -> Mutation:
        """The statements stay under `if false`, so that what they assign is still a variable."""
        nested = re.sub(r"\n[ \t]*", r"\g<0> ", f"\n{self._margin(first)}{self._source(first, last)}")
        return self._edit(first, f"if false{nested}", kind, change, last)

    def _reworded(self, whole: Node, part: Node | Token, new: str, kind: str) -> Mutation:
        (start, end), (before, after) = self._extent(whole), self._extent(part)
        reworded = self.text[start:before] + new + self.text[after:end]
        return self._edit(whole, reworded, kind, f"`{self._quoted(whole)}` becomes `{_shortened(reworded)}`")

    def _shifted(self, bound: Node, sign: str) -> str:
        text = self._source(bound)
        if text.isdecimal():
            return str(int(text) + int(f"{sign}1"))
        return f"({text}) {sign} 1" if bound.data == "conditional" else f"{text} {sign} 1"

    def _edit(self, first: Node, new: str, kind: str, change: str, last: Node | None = None) -> Mutation:
        start, end = self._extent(first)[0], self._extent(last or first)[1]
        return Mutation(first.meta.line, kind, change, self.text[:start] + new + self.text[end:])

    def _extent(self, node: Node | Token) -> tuple[int, int]:
        """A statement's own extent runs on over the next line's margin, which is left out here."""
        at = node if isinstance(node, Token) else node.meta
        start = at.start_pos or 0
        return start, start + len(self.text[start : at.end_pos].rstrip())

    def _source(self, first: Node, last: Node | None = None) -> str:
        return self.text[self._extent(first)[0] : self._extent(last or first)[1]]

    def _margin(self, statement: Node) -> str:
        start = statement.meta.start_pos
        return self.text[self.text.rfind("\n", 0, start) + 1 : start]

    def _quoted(self, node: Node) -> str:
        return _shortened(self._source(node))


def _shortened(source: str) -> str:
    """The first line, without its reason or its comment."""
    line = re.split(r'\n|\s+else\s*"|\s+#', source)[0].strip()
    return line if len(line) <= _QUOTED else f"{line[: _QUOTED - 3]}..."
