"""An action as a control-flow graph. A missing successor means that the move does not apply.

The expressions in its nodes are straight-line: each `and`, `or`, `if` and quantifier over what changes has
become nodes of its own.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from planner.language.diagnostics import Span
from planner.language.domain import Domain
from planner.language.tree import Expr, Local, Variable


@dataclass(eq=False)
class Branch:
    condition: Expr
    yes: Next
    no: Next
    undefined: Next


@dataclass(eq=False)
class Bind:
    """Gives a local a value. Unlike a `let`, it may do so again."""

    local: Local
    value: Expr
    next: Next
    undefined: Next = None


@dataclass(eq=False)
class Store:
    variable: Variable
    at: Expr | None
    value: Expr
    next: Next


@dataclass(eq=False)
class Choose:
    """Leaves a local's value to the planner: it becomes a parameter."""

    local: Local
    next: Next


@dataclass(eq=False)
class Stage:
    """A point where one STRIPS action ends and the next begins. Every cycle passes through one."""

    span: Span | None
    next: Next = None


@dataclass(eq=False)
class Finish:
    pass


Node: TypeAlias = Branch | Bind | Store | Choose | Stage | Finish
Next: TypeAlias = Node | None


class Counter(NamedTuple):
    """A local that counts up to a limit, which reads only other locals and the map."""

    limit: Expr


class Accumulator(NamedTuple):
    """A local that starts at 0, and gains a value of `addend`, or else 1, at most once for each item."""

    addend: Local | None
    cursor: Local


@dataclass
class Graph:
    domain: Domain
    cost: Local  # Holds the move's cost so far.
    entry: Next = None
    induction: dict[Local, Counter | Accumulator] = field(
        default_factory=dict
    )  # How the loops' numbers grow.
    rebound: set[Local] = field(default_factory=set)  # Those with several `Let`s: the anchors of pieces.

    def may_change(self, expr: Expr) -> bool:
        """Whether the body of a loop might change an expression's value."""
        return expr.dynamic or not self.rebound.isdisjoint(expr.free_locals())


def successors(node: Node) -> list[Node]:
    match node:
        case Branch():
            following = [node.yes, node.no, node.undefined]
        case Bind():
            following = [node.next, node.undefined]
        case Finish():
            following = []
        case _:
            following = [node.next]
    return [other for other in following if other]


def expressions(node: Node) -> list[Expr]:
    match node:
        case Branch():
            return [node.condition]
        case Bind():
            return [node.value]
        case Store():
            return [node.at, node.value] if node.at else [node.value]
    return []


def reachable(starts: Iterable[Next]) -> list[Node]:
    """The nodes that can follow from some, those included, in breadth-first order."""
    nodes = [node for node in starts if node]
    seen = set(nodes)
    for node in nodes:
        for other in successors(node):
            if other not in seen:
                seen.add(other)
                nodes.append(other)
    return nodes


def live_locals(graph: Graph) -> dict[Node, frozenset[Local]]:
    """For each node, the locals whose present values it or a later node may read."""
    nodes = reachable([graph.entry])
    reads = {node: frozenset(x for expr in expressions(node) for x in expr.free_locals()) for node in nodes}
    live = {node: frozenset([graph.cost]) if isinstance(node, Finish) else reads[node] for node in nodes}
    changed = True
    while changed:
        changed = False
        for node in reversed(nodes):
            needed = live[node]
            for other in successors(node):
                overwrites = isinstance(node, Choose) or (
                    isinstance(node, Bind) and other is not node.undefined
                )
                needed |= live[other] - {node.local} if overwrites else live[other]  # type: ignore[union-attr]
            changed |= needed != live[node]
            live[node] = needed
    return live
