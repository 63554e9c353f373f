"""An action as a control-flow graph. A missing successor means that the move does not apply.

The expressions in its nodes are straight-line: each `and`, `or`, `if` and quantifier over what changes has
become nodes of its own.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from planner.language.diagnostics import Span
from planner.language.domain import Domain
from planner.language.tree import INT, NUMBER, Expr, Local, Variable


@dataclass(eq=False)
class Branch:
    condition: Expr
    yes: Next
    no: Next
    undefined: Next = None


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


class LoopCounter(NamedTuple):
    """A local that counts up to a limit, which reads only other locals and the map."""

    limit: Expr


class Accumulator(NamedTuple):
    """A local that starts at 0, and gains a value of `addend`, or else 1, at most once for each item."""

    addend: Local | None
    cursor: Local


class FlowGraph:
    def __init__(self, domain: Domain, rebound: set[Local]) -> None:
        self.domain = domain
        self.entry: Next = None
        self.rebound = rebound  # The locals with several `Let`s: the anchors of pieces.
        self.cost = Local("cost", INT if domain.cost_unit == 1 else NUMBER)  # The move's, so far.
        self.induction: dict[Local, LoopCounter | Accumulator] = {}  # How the loops' numbers grow.
        self.working: list[Variable] = []  # The flags of its recursive functions.

    def may_change(self, expr: Expr) -> bool:
        """Whether the body of a loop might change an expression's value."""
        return expr.dynamic or not self.rebound.isdisjoint(expr.free_locals())


def successors(node: Node) -> list[Node]:
    return [part for part in vars(node).values() if isinstance(part, Node)]


def expressions(node: Node) -> list[Expr]:
    return [part for part in vars(node).values() if isinstance(part, Expr)]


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


def live_locals(graph: FlowGraph) -> dict[Node, frozenset[Local]]:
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
                if isinstance(node, Choose) or (isinstance(node, Bind) and other is not node.undefined):
                    needed |= live[other] - {node.local}
                else:
                    needed |= live[other]
            changed |= needed != live[node]
            live[node] = needed
    return live
