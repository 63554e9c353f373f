"""Grows a perimeter round the goal. With A*, that is a bidirectional search."""

from planner.containers.costs import shown
from planner.control.budget import Steps
from planner.grounding.goal import Goal
from planner.grounding.operators import Operator, only_index
from planner.invariants._mutexes import Pairs
from planner.invariants._symmetries import ImageTable, LeastImage, Symmetries
from planner.invariants.board_symmetries import Permutation, fits_image_table
from planner.machine._variables import Layout
from planner.search.heuristics._dead_ends import DeadEnds
from planner.search.heuristics._perimeter import BackwardSearch
from planner.search.heuristics._stored_distances import Projector
from planner.search.heuristics.builder import Builder
from planner.search.heuristics.tokens.backward_walks import search_over_tokens
from planner.successors._predecessors import Achievers, Predecessors
from planner.successors.macro_moves import MacroMoves


class PerimeterBuilder(Builder):
    """Searches backwards over the mover and its tokens if it has any, or else over whole states."""

    topic = "perimeter"
    refines = extends_tables = True

    def steps(self) -> Steps[None]:
        if over_tokens := (yield from search_over_tokens(self.resources)):
            yield from self._grow(*over_tokens, (yield from self.resources.macro_moves()))
        elif over_states := (yield from self._search_over_states()):
            yield from self._grow(*over_states, None)

    def _grow(self, search: BackwardSearch, states: str, macro_moves: MacroMoves | None) -> Steps[None]:
        """The first candidate comes after the first step, and another whenever the radius has grown."""
        radius: int | None = -1
        while radius is not None and search.size < self.config.most_perimeter_states:
            yield 0
            if search.radius is not None:
                search.advance(self.config.perimeter_step)
            self.states = search.size
            if search.radius != radius:
                radius, self.heuristic, self.macro_moves = search.radius, search.heuristic(), macro_moves
                reach = (
                    "that can reach" if radius is None else f"within {shown(radius, self.task.cost_unit)} of"
                )
                self.description = f"{search.size:,} {states}, with all those {reach} the goal"

    def _search_over_states(self) -> Steps[tuple[BackwardSearch, str] | None]:
        """The search, and what to call its states. None unless the goal is nearly a whole state."""
        known, goal = self.analysis.known, (yield from self.resources.goal())
        if not goal.facts or 3 * len(goal.facts) < len(known):
            return None
        operators, table = (yield from self.resources.operators()), (yield from self.resources.table())
        mutexes = yield from self.resources.mutexes()
        goals = self._goal_states(goal, mutexes and mutexes.pairs)
        if operators is None or table is None or goals is None:
            return None
        layout = Layout(self.task.variables, known)
        predecessors = Predecessors(Achievers(table, layout, self._groups(operators)), self.meter)
        least_cost = min((operator.cost for operator in operators), default=0)
        is_dead = mutexes and DeadEnds(mutexes.pairs, layout, known, self.meter)
        symmetries, states = None, "states"
        if permutations := (yield from self._symmetries(mutexes and mutexes.pairs)):
            symmetries = LeastImage(ImageTable(layout, permutations, self.meter), Symmetries(), self.meter)
            states += f" up to {len(permutations) + 1} rotations and reflections"
        search = BackwardSearch(
            predecessors, Projector(layout, 3), map(layout.pack, goals), least_cost, symmetries, is_dead
        )
        return search, states

    def _symmetries(self, pairs: Pairs | None) -> Steps[list[Permutation]]:
        """Mutexes depend on the start, so the image of a state on a plan may have one. Such symmetries are left out."""
        if not self.config.uses("symmetric perimeter") or not fits_image_table(self.analysis):
            return []
        found = yield from self.resources.board_symmetries()
        return [p for p in found if pairs is None or pairs.is_kept_by(p, self.meter)]

    def _goal_states(self, goal: Goal, pairs: Pairs | None) -> list[list[int]] | None:
        """None if there are too many."""
        variables = self.task.variables
        options = {v: sorted(goal.facts.get(v, variables.value_indices(v))) for v in self.analysis.known}
        states: list[dict[int, int]] = [{}]
        for variable in sorted(options, key=lambda variable: len(options[variable])):
            if len(states) * len(options[variable]) > 4 * self.config.most_goal_states:
                return None
            self.meter.spend(len(states) * len(options[variable]) * (10 + 3 * len(options)))
            states = [
                {**state, variable: value_index}
                for state in states
                for value_index in options[variable]
                if not pairs or all(pairs.allows(variable, value_index, *fact) for fact in state.items())
            ]
            if len(states) > self.config.most_goal_states:
                return None
        return [[state.get(variable, 0) for variable in range(variables.count)] for state in states]

    def _groups(self, operators: list[Operator]) -> dict[int, list[list[int]]]:
        """Files each operator under the widest variable whose value index it fixes, which rules out the most."""
        sizes = self.analysis.sizes
        groups: dict[int, list[list[int]]] = {}
        self.meter.spend(80 * len(operators))
        for number, operator in enumerate(operators):
            if operator.effects:
                fixed = {
                    v: value_index
                    for v, bits in operator.conditions.items()
                    if (value_index := only_index(bits)) is not None
                }
                fixed |= operator.effects
                variable = max(fixed, key=sizes.__getitem__)
                if variable not in groups:
                    groups[variable] = [[] for _ in range(sizes[variable])]
                groups[variable][fixed[variable]].append(number)
        return groups
