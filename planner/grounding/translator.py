"""Turns a problem into a ground task: finds the variables, then grounds the moves and the goal."""

from array import array
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

from planner.analysis.effects import variables_read
from planner.analysis.final_values import only_final_value
from planner.control._meter import Meter
from planner.control.config import SearchConfig
from planner.control.explanation import Explanation
from planner.grounding._diagrams import Diagrams
from planner.grounding.costs import cost_bounds
from planner.grounding.goal import ground_goal
from planner.grounding.kept import KeptSteps
from planner.grounding.relaxation import Relaxation, relax
from planner.grounding.rules import Bodies, Interlude, Reached, Rules, TooLarge
from planner.grounding.task import ArrayVariable, GroundTask
from planner.grounding.translation import Translation
from planner.language.tree import NONE, Expr, Variable
from planner.machine._variables import Layout, Variables
from planner.machine.assembler import first_index
from planner.maps.map import Table
from planner.model.family import PerFamily
from planner.model.problem import Problem
from planner.model.state import State


class Simplification(NamedTuple):
    """Changes that leave the moves' labels as they are, but not the states."""

    bodies: Bodies | None = None  # In place of the actions' own.
    goal: Expr | None = None  # In place of the domain's own.
    dropped: frozenset[Variable] = frozenset()  # Those bodies and that goal never mention these.
    anonymous: frozenset[str] = frozenset()  # Kinds of thing of which the first stands for all.
    ranges: Mapping[Variable, range] = {}  # Narrower than was declared.


SHARED_TRANSLATION = PerFamily[Translation]()


def translate(
    problem: Problem,
    start: State,
    meter: Meter,
    explanation: Explanation,
    config: SearchConfig,
    interlude: Interlude = None,
) -> Translation:
    """The problems of one family share a task if a single variable, with all of its values, is the state."""
    if shared := SHARED_TRANSLATION.get(problem.family):
        goal = ground_goal(
            problem, shared.goal, {shared.declarations[0]: 0}, shared.task.variables, meter, config
        )
        task = shared.task._replace(start=shared.pack(start), goal=goal)
        return Translation(problem, start, shared.bodies, shared.goal, shared.declarations, task)
    translation = KeptSteps(problem, start, meter, explanation, config).result(
        "translation",
        lambda: Translator(problem, start, meter, config, None, interlude).translation(explanation),
    )
    task = translation.task
    if task.is_route and len(task.arrays) == 1 and task.is_scalar(0):
        SHARED_TRANSLATION.put(problem.family, translation)
    return translation


def bodies_of(problem: Problem) -> Bodies:
    return {move.action.name: move.action.body for move in problem.moves.values()}


class Translator:
    def __init__(
        self,
        problem: Problem,
        start: State,
        meter: Meter,
        config: SearchConfig,
        simplification: Simplification | None = None,
        interlude: Interlude = None,
    ) -> None:
        domain = problem.domain
        self.problem, self.start, self.meter, self.config = problem, start, meter, config
        self.simplification = simplification = simplification or Simplification()
        self.goal = simplification.goal or domain.goal
        unused = {*simplification.dropped, *([] if domain.has_agent else [domain.here])}
        changing = [variable for variable in domain.tables if variable.changes and variable not in unused]
        changing.sort(
            key=lambda variable: 0 if variable.index is None else 1 + (variable.index.kind == "cell")
        )
        bodies = simplification.bodies or bodies_of(problem)
        self.rules = Rules(problem, bodies, changing, meter, config, interlude)
        self.arrays = self.rules.arrays
        self.variables = Variables([self._start_values(variable) for variable in changing])
        # By what the rules have forgotten: an action that reachability has found to be beyond diagrams.
        self._hopeless: dict[frozenset[Variable], str] = {}

    def translation(
        self, explanation: Explanation, as_bytecode: frozenset[str] = frozenset(), *, is_blind: bool = False
    ) -> Translation:
        """The actions named in `as_bytecode` get no diagrams, even if those would fit.

        For a short, blind search, nothing is explored beforehand: no reachability, and no diagrams.
        """
        rules, problem = self.rules, self.problem
        if is_blind or not self.config.uses("diagrams"):
            as_bytecode = frozenset(rules.bodies)
        with explanation.timing("variables"):
            self._find_variables(is_blind)
            layout = Layout(self.variables)
        with explanation.timing("moves"):
            diagrams, coded = self._ground_what_fits(as_bytecode)
            abstraction, forgotten = self._ground_relaxed(is_blind) if coded else (diagrams, frozenset())
            goal = ground_goal(problem, self.goal, self.arrays, self.variables, self.meter, self.config)
        costs = self._costs(diagrams, coded)
        arrays = {
            declaration: _array_variable(number, declaration) for declaration, number in self.arrays.items()
        }
        task = GroundTask(
            labels=tuple(problem.moves),
            rows=problem.rows,
            columns=problem.columns,
            offsets=problem.domain.offsets,
            arrays=tuple(arrays.values()),
            variables=self.variables,
            layout=layout,
            start=layout.pack(self.variables.start_indices()),
            goal=goal,
            diagrams=diagrams,
            bytecode=rules.program(coded) if coded else None,
            abstraction=abstraction,
            forgotten=frozenset(arrays[declaration] for declaration in forgotten),
            cost_unit=problem.domain.cost_unit,
            least_cost=min(costs, default=0),
            equal_costs=len(costs) <= 1,
            endless_loop=rules.endless_loop,
            config=self.config,
        )
        names = task.names(range(self.variables.count)) or "none"
        explanation.note("variables", f"{names}; {layout.width} bits a state")
        explanation.note("moves", self._describe_moves(diagrams, coded))
        if goal.rest_span:
            text = "ties several variables together, so it is tested as code and the heuristics cannot use it"
            explanation.note("goal", f"line {goal.rest_span.line} {text}")
        return Translation(problem, self.start, rules.bodies, self.goal, tuple(self.arrays), task)

    def _costs(self, diagrams: Diagrams, coded: Bodies) -> set[int]:
        """The least that a move may cost, and some other cost if they differ."""
        costs = (
            {diagrams.least_cost, diagrams.most_cost} if diagrams.least_cost <= diagrams.most_cost else set()
        )
        for action in self.problem.domain.actions:
            if action.name in coded:
                costs.update(cost_bounds(self.problem, action.parameters, coded[action.name]))
        return costs

    def _describe_moves(self, diagrams: Diagrams, coded: Bodies) -> str:
        actions = {move.action.name: move.action for move in self.rules.moves if move.action.name in coded}
        parts = []
        if len(coded) < len(self.rules.bodies):
            parts.append(f"decision diagrams of {diagrams.bytes:,} bytes")
        if actions:
            named = ", ".join(f"`{name}` (line {action.span.line})" for name, action in actions.items())
            parts.append(
                f"code that runs on each state for {named}, where a move depends on too much to tabulate"
            )
        return f"{len(self.rules.moves):,}, as {' and '.join(parts)}" if parts else "none"

    def _start_values(self, variable: Variable) -> tuple[Table, int, range]:
        """With the first index, and the range of the values."""
        table = self.problem.table_in(self.start, variable)
        if variable.type.kind == "thing" and variable.type.name in self.simplification.anonymous:
            table = array("q", [min(0, thing) for thing in table])
        return table, first_index(self.problem, variable), self._values(variable)

    def _values(self, variable: Variable) -> range:
        values = self.simplification.ranges.get(variable) or self.problem.extent(variable.type)
        return range(NONE, values.stop) if variable.type.optional else values

    def _wide_counters(self) -> list[Variable]:
        most = self.config.wide_counter
        return [v for v in self.arrays if v.type.numeric and len(self._values(v)) > most]

    def _relaxations(self) -> Iterator[Relaxation]:
        """Without the wide counters; then with only the movers and the cell fields, or the goal, or nothing else.

        A mover that selects no diagram and that the goal leaves alone, such as a monster, is forgotten too.
        """
        wide, in_goal = self._wide_counters(), variables_read(self.goal)
        kept = self.rules.anchors | in_goal.intersection(self.rules.movers)
        others = [variable for variable in self.arrays if variable not in kept]
        apart_from_fields = [v for v in others if not v.is_field]
        apart_from_goal = [v for v in others if v not in in_goal]
        tried: set[frozenset[Variable]] = {frozenset(), frozenset(self.arrays)}
        for forgotten in ([], apart_from_fields, apart_from_goal, others):
            if frozenset([*wide, *forgotten]) not in tried:
                relaxation = relax(self.rules.bodies, [*wide, *forgotten])
                if relaxation.forgotten not in tried:
                    tried.add(relaxation.forgotten)
                    yield relaxation

    def _find_variables(self, is_blind: bool) -> None:
        """Scalars get their whole range, unless they hold a cell. For the rest, reachability tells."""
        wide = {v for v in self.arrays if v.index is None and v.type.kind != "cell"}
        narrow = [variable for variable in self.arrays if variable not in wide]
        found = None
        may_tell = len(narrow) > 1 or any(variable.index for variable in narrow)
        if may_tell and self.config.uses("reachability") and not is_blind:
            relaxations = self._relaxations()
            found = self._reachable(Relaxation(self._without_wide_counters(wide), frozenset()), wide)
            while found is None and (relaxation := next(relaxations, None)):
                wide |= relaxation.forgotten
                found = self._reachable(relaxation, wide)
        by_array: dict[int, list[tuple[int, list[int] | None]]] = {}
        for number, position, values in found or ():
            by_array.setdefault(number, []).append((position, values))
        self._align_things(by_array)
        for variable, number in self.arrays.items():
            if found is None or variable in wide:
                self._add_without_reachability(variable, number)
            for position, values in by_array.get(number, ()):
                self.variables.add(number, position, values, self.config.most_listed_values)

    def _reachable(self, relaxation: Relaxation, wide: set[Variable]) -> list[Reached] | None:
        found = self.rules.reachable(relaxation.bodies, self.variables, wide)
        if not isinstance(found, TooLarge):
            return found
        if found.is_hopeless:
            self._hopeless[relaxation.forgotten] = found.action
        return None

    def _without_wide_counters(self, wide: set[Variable]) -> Bodies:
        """Trying each value of a counter that may have any tells next to nothing about the other variables."""
        relaxation = relax(self.rules.bodies, wide.intersection(self._wide_counters()))
        return (
            relaxation.bodies if relaxation.forgotten and relaxation.forgotten <= wide else self.rules.bodies
        )

    def _add_without_reachability(self, variable: Variable, number: int) -> None:
        value = (
            only_final_value(self.rules.bodies.values(), variable)
            if self.config.uses("reachability")
            else None
        )
        if value is None or value not in self._values(variable):
            self.variables.add_array(number)
        else:
            self.variables.add_changing_to(number, value)

    def _align_things(self, by_array: dict[int, list[tuple[int, list[int] | None]]]) -> None:
        """Gives interchangeable things the same values where these mostly agree, or symmetry could not sort them."""
        for variable, number in self.arrays.items():
            own = {thing: values for thing, values in by_array.get(number, ()) if values}
            if not variable.index or variable.index.kind != "thing" or not _may_align(own.values()):
                continue
            from planner.analysis.things import interchangeable

            bodies = list(self.rules.bodies.values())
            for things in interchangeable(self.problem, self.goal, bodies, variable.index):
                lists = [own[thing] for thing in things if thing in own]
                common = sorted(set().union(*lists))
                if len(common) <= 2 * min(map(len, lists), default=0):
                    for values in lists:
                        values[:] = common

    def _ground_what_fits(self, as_bytecode: frozenset[str]) -> tuple[Diagrams, Bodies]:
        """The diagrams, and the actions that have none."""
        bodies, attempts = self.rules.bodies, 0
        if action := self._hopeless.get(frozenset()):
            as_bytecode, attempts = as_bytecode | {action}, 1
        while True:
            grounded = {name: body for name, body in bodies.items() if name not in as_bytecode}
            diagrams = self.rules.ground(grounded, self.variables)
            if isinstance(diagrams, Diagrams):
                return diagrams, {name: body for name, body in bodies.items() if name in as_bytecode}
            attempts += 1
            as_bytecode |= {diagrams.action} if attempts < self.config.grounding_attempts else bodies.keys()

    def _ground_relaxed(self, is_blind: bool) -> tuple[Diagrams, frozenset[Variable]]:
        """Heuristics have little use for rules that have forgotten the goal, so those come last."""
        relaxations, in_goal = () if is_blind else self._relaxations(), variables_read(self.goal)
        for bodies, forgotten in sorted(relaxations, key=lambda rules: len(rules.forgotten & in_goal)):
            if forgotten in self._hopeless:
                continue
            if isinstance(diagrams := self.rules.ground(bodies, self.variables, forgotten), Diagrams):
                return diagrams, forgotten
        return Diagrams(self.variables), frozenset(self.arrays)


def _array_variable(number: int, declaration: Variable) -> ArrayVariable:
    type, index = declaration.type, declaration.index
    names = ("false", "true") if type.kind == "bool" else type.values
    return ArrayVariable(number, declaration.name, type.kind, index.kind if index else None, names)


def _may_align(lists: Iterable[list[int]]) -> bool:
    """Whether two of them differ, but have half of their values in common."""
    distinct = {frozenset(values) for values in lists}
    return any(2 * len(one & other) >= len(one | other) for one, other in combinations(distinct, 2))
