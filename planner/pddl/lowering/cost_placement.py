"""When a move with stages pays its cost.

It pays once the cost can no longer change, and keeps it in a register until then. A cost that a loop adds up
has no limit that a register could hold, so such a move pays in instalments, as they arise.
"""

from planner.language.diagnostics import InputError
from planner.pddl.lowering import flow
from planner.pddl.lowering.flow import Bind, FlowGraph, Node


class CostPlacement:
    def __init__(self, graph: FlowGraph) -> None:
        nodes = flow.reachable([graph.entry])
        binds = [node for node in nodes if isinstance(node, Bind) and node.local is graph.cost]
        additions = [bind for bind in binds if graph.cost in bind.value.free_locals()]
        repeated = [bind for bind in additions if bind in flow.reachable([bind.next])]
        self.in_instalments = bool(repeated)
        self._repricing = set(binds).difference(additions if repeated else ())
        for addition in repeated:
            if not self.is_settled(addition):
                title = "the cost that a loop adds up is too large for PDDL"
                label = "a later `cost` may replace it, so it must be kept, and it has no limit"
                hint = "set the cost before the loop, not after it"
                raise InputError(title, addition.value.span, label, hint)

    def is_settled(self, node: Node) -> bool:
        """Whether the cost so far may be paid on reaching a node."""
        return not self._repricing or self._repricing.isdisjoint(flow.reachable([node]))
