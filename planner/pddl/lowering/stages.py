"""Cuts control-flow graphs into transitions.

Every path from one stage to the next is a transition. A stage stands at the head of each loop, and wherever
paths would grow too many, too long or too wide. A local that is live at a stage waits in a register.
"""

from collections import defaultdict
from graphlib import TopologicalSorter
from typing import NamedTuple

from planner.language.diagnostics import InputError, Span
from planner.language.domain import Action
from planner.language.tree import Local, Op, Variable, const
from planner.pddl.lowering import flow
from planner.pddl.lowering.constructors import less
from planner.pddl.lowering.cost_placement import CostPlacement
from planner.pddl.lowering.execution import executed
from planner.pddl.lowering.flow import Accumulator, Bind, Finish, FlowGraph, LoopCounter, Next, Node, Stage
from planner.pddl.lowering.path import Path
from planner.pddl.lowering.registers import loaded, new_register, spilled
from planner.pddl.lowering.terms import TermBuilder
from planner.pddl.lowering.transitions import READY, Guard, Transition
from planner.pddl.lowering.widths import is_too_wide

MAX_TRANSITIONS = 4000
MOST_PATHS = 48  # Through one node.
LONGEST = 48  # Guards and effects of one path.


class StageInfo(NamedTuple):
    name: str
    span: Span | None = None
    registers: tuple[Variable, ...] = ()  # Those that are in use there.


class Staging:
    """Collects the transitions, stages and registers of all of a domain's actions."""

    def __init__(self) -> None:
        self.transitions: list[Transition] = []
        self.stages = [StageInfo("ready"), StageInfo("done")]
        self.registers: list[Variable] = []
        self.register_of: dict[Local, Variable] = {}  # The last, if a local has one for each stage.
        self.induction: dict[Local, LoopCounter | Accumulator] = {}
        self.terms = TermBuilder()

    def add(self, action: Action, graph: FlowGraph, end: int) -> None:
        """Adds the transitions that lead through an action from `READY` to the stage `end`."""
        known = len(self.transitions)
        _Cutter(self, action, graph, end).run()
        self.induction |= graph.induction
        self.transitions[known:] = sorted(self.transitions[known:], key=lambda transition: transition.source)


class _Entry(NamedTuple):
    """A stage: the registers that are in use there, and whether the cost so far has been paid."""

    number: int
    registers: dict[Local, Variable]
    is_paid: bool


class _Walk(NamedTuple):
    source: _Entry
    path: Path


class _Cutter:
    def __init__(self, staging: Staging, action: Action, graph: FlowGraph, end: int) -> None:
        self._staging, self._action, self._graph = staging, action, graph
        self._end = _Entry(end, {}, is_paid=True)
        self._nodes = flow.reachable([graph.entry])
        self._live = flow.live_locals(graph)
        binds = [node for node in self._nodes if isinstance(node, Bind)]
        named = [local for node in self._nodes for e in flow.expressions(node) for local in e.free_locals()]
        self._locals = list(dict.fromkeys([*named, graph.cost]))  # In an order that is the same in each run.
        # With one register, the values of `x = x + 1` would seem to grow for ever.
        self._updated = {b.local for b in binds if b.local.type.numeric and b.local in b.value.free_locals()}
        self._updated -= set(graph.induction)
        self._placement = CostPlacement(graph)
        self._entries: dict[Node, _Entry] = {}
        self._arriving: defaultdict[Node, list[_Walk]] = defaultdict(list)
        self._fork: Node = Finish()  # The node that has added the most paths so far.
        self._most_added = 0

    def run(self) -> None:
        path = Path({}, {})
        for parameter in self._action.parameters:
            path = path.choosing(parameter)
        self._go(_Walk(_Entry(READY, {}, is_paid=False), path), self._graph.entry)
        order: TopologicalSorter[Node] = TopologicalSorter(dict.fromkeys(self._nodes, ()))
        for node in self._nodes:
            if isinstance(node, Stage):
                self._go(self._resumed(node), node.next)
            for other in flow.successors(node):
                if not isinstance(other, Stage):
                    order.add(other, node)
        for node in order.static_order():
            walks = self._arriving.pop(node, [])
            steps = self._steps(node, walks)
            if steps is None:
                for walk in walks:
                    self._emit(walk, node)
                steps = self._step(node, self._resumed(node))
            if len(steps) - len(walks) > self._most_added:
                self._most_added, self._fork = len(steps) - len(walks), node
            for walk, following in steps:
                self._go(walk, following)

    def _go(self, walk: _Walk, node: Next) -> None:
        if isinstance(node, Stage | Finish):
            self._emit(walk, node)
        elif node:
            self._arriving[node].append(walk)

    def _step(self, node: Node, walk: _Walk) -> list[tuple[_Walk, Node]]:
        assert not isinstance(node, Stage | Finish)
        ways = executed(node, walk.path, self._staging.terms)
        return [(_Walk(walk.source, self._without_dead(path, then)), then) for path, then in ways if then]

    def _without_dead(self, path: Path, node: Node) -> Path:
        live = self._live[node] | {self._graph.cost}
        return path._replace(locals={local: term for local, term in path.locals.items() if local in live})

    def _steps(self, node: Node, walks: list[_Walk]) -> list[tuple[_Walk, Node]] | None:
        """Where some walks go from a node, or None if a new stage should begin there."""
        steps = []
        for walk in walks:
            if len(walk.path.guards) + len(walk.path.effects) > LONGEST:
                return None
            try:
                ways = self._step(node, walk)
            except InputError:  # A term has outgrown the limits on an expression.
                return None
            steps += ways
            if any(is_too_wide(node, walk.path, way.path, walk.source.number != READY) for way, _ in ways):
                return None
        return None if len(steps) > max(MOST_PATHS, len(walks)) else steps

    def _entry(self, node: Node) -> _Entry:
        if isinstance(node, Finish):
            return self._end
        if node not in self._entries:
            stages, cost = self._staging.stages, self._graph.cost
            number, is_paid = len(stages), self._placement.is_settled(node)
            live = [x for x in self._locals if x in self._live[node] and not (x is cost and is_paid)]
            registers = {local: self._register(local) for local in live}
            name = f"{self._action.name}-stage{len(self._entries) + 1}"
            stages.append(StageInfo(name, self._span(node), tuple(registers.values())))
            self._entries[node] = _Entry(number, registers, is_paid)
        return self._entries[node]

    def _span(self, node: Node) -> Span:
        spans = [node.span] if isinstance(node, Stage) else [expr.span for expr in flow.expressions(node)]
        return next(filter(None, spans), self._action.span)

    def _register(self, local: Local) -> Variable:
        staging = self._staging
        if local in self._updated or local not in staging.register_of:
            staging.register_of[local] = new_register(local, self._action.span)
            staging.registers.append(staging.register_of[local])
        return staging.register_of[local]

    def _resumed(self, node: Node) -> _Walk:
        entry, cost = self._entry(node), self._graph.cost
        return _Walk(entry, Path({cost: const(0, cost.type)} | loaded(entry.registers), {}))

    def _emit(self, walk: _Walk, node: Node) -> None:
        source, target, cost = walk.source, self._entry(node), self._graph.cost
        for path in spilled(walk.path, source.registers, target.registers):
            due = path.locals[cost] if target.is_paid else const(0, cost.type)
            bounds = due.type.bounds
            is_sure = bool(bounds and bounds[0].op is Op.CONST and bounds[0].value >= 0)
            is_instalment = self._placement.in_instalments and not is_sure
            paid = path if is_sure or is_instalment else path.assuming(less(due, const(0, cost.type)), False)
            if paid:
                effects = tuple(e for e in paid.effects if e.value != e.variable.read(e.at))
                guards = tuple(Guard(*guard) for guard in paid.guards.items())
                parts = paid.parameters, guards, effects, due, source.number, target.number, is_instalment
                self._staging.transitions.append(Transition(self._action, *parts))
        if len(self._staging.transitions) > MAX_TRANSITIONS:
            label = f"they multiply here, and PDDL's limit is {MAX_TRANSITIONS:,} for all actions together"
            hint = "each `if` and `or` multiplies them; move tests that read only the map into a `def`"
            raise InputError(f"`{self._action.name}` has too many paths", self._span(self._fork), label, hint)
