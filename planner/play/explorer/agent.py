"""The explorer's order of preference."""

from collections import Counter, deque

from planner.language.diagnostics import InputError
from planner.language.domain import Domain
from planner.model.state import State
from planner.play.explorer.belief import Belief
from planner.play.explorer.exploration import FreeExploration
from planner.play.explorer.frontier import MapEdges, ViewFrontier
from planner.play.explorer.lookahead import Lookahead, Outcomes
from planner.play.explorer.spending import Guesses
from planner.play.explorer.supplies import Supplies
from planner.play.observations import LocalView, Observation, PriorKnowledge
from planner.play.searching import Searcher
from planner.search.trees import Surcharges

# Effort is counted in states, never in seconds, so that games repeat.
_WIDE_BUDGET = 2_000_000
_QUICK_BUDGET = 1_000_000
_OPTIMAL_BUDGET = 50_000
_BUDGET_PER_MOVE = 3_000  # States for seeking a win while there is still something to see for free.
_COMPILING_A_CELL = 40
_FEW_CELLS = 600  # On so small a map, every search can afford to be fine.
_WIDTHS = (1, 8, 64)
_MOST_REPEATS = 20  # Of one surprise. After that, the rules evidently turn on something that it cannot see.


class Explorer:
    """Wins if it knows how. Else it fetches and looks around for free, else it spends, else it goes home."""

    def __init__(
        self, prior: PriorKnowledge, searcher: Searcher | None = None, *, spiral: bool = False
    ) -> None:
        _require_explorable(prior.domain)
        self.replanned: list[int] = []
        self.belief = belief = Belief(prior)
        self._searcher = searcher or Searcher()
        self._frontier, self._supplies = ViewFrontier(belief), Supplies(prior.domain)
        self._exploration = FreeExploration(belief, self._frontier, self._supplies, spiral)
        self._plan: deque[str] = deque()
        self._winning = self._guessing = False
        self._turn = -1
        self._disappointed_on: int | None = None  # The belief's version when a seeming win was none.
        self._surprised_in: Counter[State] = Counter()  # Since the last new cell.
        self._budget = 0

    def act(self, observation: Observation) -> str | None:
        assert isinstance(observation, LocalView)
        belief, surprises = self.belief, self.belief.surprises
        fresh = belief.see(observation)
        self._frontier.update(fresh)
        self._turn += 1
        self._budget = min(self._budget + _BUDGET_PER_MOVE, _QUICK_BUDGET)
        if fresh:
            self._surprised_in.clear()
        elif belief.surprises != surprises:
            self._surprised_in[belief.state] += 1
            if self._surprised_in[belief.state] > _MOST_REPEATS:
                return None
        # A guess is dear to make, and has already taken the map to end where it seemed to.
        has_news = any(map(belief.known_map.appearances.get, fresh)) if self._guessing else bool(fresh)
        if not self._plan or belief.surprises != surprises or (has_news and not self._winning):
            self._plan = deque(self._decide())
            if self._turn and self._plan:
                self.replanned.append(self._turn)
        if not self._plan:
            return None
        label = self._plan.popleft()
        belief.move(label)
        return label

    def _decide(self) -> list[str]:
        belief, supplies = self.belief, self._supplies
        self._winning = self._guessing = False
        eager = self._budget > 0 and self._disappointed_on is None
        if not eager:
            nearby = Lookahead(belief.nearby, belief.state, supplies)
            if plan := self._exploration.plan(nearby, nearby=True):
                return plan
        if belief.at_goal():  # Yet the game goes on, so the goal must speak of cells not yet seen.
            self._disappointed_on = belief.version
        lookahead = Lookahead(belief.problem, belief.state, supplies)
        hopeful = self._disappointed_on != belief.version and lookahead.may_win
        if eager:
            self._budget -= _COMPILING_A_CELL * len(belief.known_map.appearances)
            if hopeful and (plan := self._quick_win(lookahead)):
                return plan
        return self._exploration.plan(lookahead) or self._spend(lookahead, hopeful)

    def _quick_win(self, lookahead: Lookahead) -> list[str]:
        fine = len(self.belief.known_map.appearances) < _FEW_CELLS
        outcomes = lookahead.search(self._thrifty(), _QUICK_BUDGET, fine=fine, to_goal=True)
        self._budget -= outcomes.tree.expanded
        return self._finish(lookahead, outcomes) if outcomes.tree.goal else []

    def _spend(self, lookahead: Lookahead, hopeful: bool) -> list[str]:
        """Nothing is left to see for free, as far as the map seems to go."""
        frontier = self._frontier
        frontier.edges = MapEdges.TRUSTED
        everything = self._search_widely(lookahead, hopeful)
        if everything.tree.goal:
            return self._finish(lookahead, everything)
        # Before anything is spent, it makes sure that the map really ends where it seems to.
        can_guess = bool(everything.on(frontier.viewpoints()))
        frontier.edges = MapEdges.CHECKED if can_guess else MapEdges.IGNORED
        if plan := self._exploration.plan(lookahead):
            return plan
        if can_guess:
            frontier.edges = MapEdges.TRUSTED
            if plan := self._guess(lookahead, everything):
                return plan
            frontier.edges = MapEdges.IGNORED
            if plan := self._exploration.plan(lookahead):
                return plan
        return self._last_resort(lookahead, everything, hopeful)

    def _last_resort(self, lookahead: Lookahead, everything: Outcomes, hopeful: bool) -> list[str]:
        """Tries for a win that the searches missed, spends to look past the map's seeming edge, or goes home."""
        tree = everything.tree
        if hopeful and (tree.pruned or not tree.exhausted) and (plan := self._solve()[0]):
            self._winning = True
            return plan
        if plan := self._guess(lookahead, everything):
            return plan
        return tree.plan(everything.returns[0]) if everything.returns else []

    def _guess(self, lookahead: Lookahead, everything: Outcomes) -> list[str]:
        plan = Guesses(lookahead, everything, self.belief, self._frontier, self._supplies).best()
        self._guessing = bool(plan)
        return plan

    def _search_widely(self, lookahead: Lookahead, hopeful: bool) -> Outcomes:
        """Wider and wider, while that may still turn up a win or something to see."""
        viewpoints = self._frontier.viewpoints()
        widest = lookahead.search(self._thrifty(), _WIDE_BUDGET, to_goal=hopeful)
        for width in _WIDTHS:
            tree = widest.tree
            affordable = tree.exhausted and (width == 1 or 4 * tree.expanded < _WIDE_BUDGET)
            if not (affordable and tree.pruned and (hopeful or (viewpoints and not widest.on(viewpoints)))):
                break
            wider = lookahead.search(self._thrifty(), _WIDE_BUDGET, width=width, fine=True, to_goal=hopeful)
            if not (wider.tree.exhausted or wider.tree.goal):
                break
            widest = wider
        return widest

    def _finish(self, lookahead: Lookahead, found: Outcomes) -> list[str]:
        """`found` wins while spending least. Nothing need be saved any more, so a shorter plan is preferred."""
        assert found.tree.goal
        self._winning = True
        solved, optimal = self._solve()
        if solved and self._searcher.chosen:
            return solved
        plans = [found.tree.plan(found.tree.goal), *filter(None, [solved])]
        if not optimal:
            lavish = lookahead.search(Surcharges({}, {}, {}), _QUICK_BUDGET, fine=True, to_goal=True).tree
            plans += [lavish.plan(lavish.goal)] if lavish.goal else []
        return min(plans, key=lambda plan: lookahead.problem.interpreter.replay(plan, lookahead.state).cost)

    def _thrifty(self) -> Surcharges:
        return self._supplies.surcharges(self._supplies.scarce, self._exploration.waste)

    def _solve(self) -> tuple[list[str] | None, bool]:
        result = self._searcher.solve(self.belief.problem, self.belief.state, _OPTIMAL_BUDGET)
        return result.moves, result.optimal


def _require_explorable(domain: Domain) -> None:
    """A view tells neither what a thing or a cell is called, nor which cells make up one piece."""
    names_things = any(p.type.kind in ("thing", "cell") for a in domain.actions for p in a.parameters)
    if names_things or any(thing.piece and thing.piece.joined for thing in domain.things.values()):
        what = "moves that name things or cells" if names_things else "pieces of several cells"
        hint = "take `view` out of the rules, or play with `--agent human` or an agent of your own"
        raise InputError(f"the explorer cannot play rules with {what}", hint=hint)
