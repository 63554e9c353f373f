"""The agent for rules with a view. It plans on what it remembers."""

from collections import Counter, deque

from planner.model.state import State
from planner.play.explorer.belief import Belief
from planner.play.explorer.exploration import FreeExploration
from planner.play.explorer.frontier import Frontier
from planner.play.explorer.resources import Resources
from planner.play.explorer.spending import Appraiser
from planner.play.observations import LocalView, Observation, PriorKnowledge
from planner.play.searching import Searcher
from planner.search.scout import Reach, Scout, Tolls

# Effort is counted in states, never in seconds, so that games repeat.
_SURVEY_BUDGET = 2_000_000
_OPTIMAL_BUDGET = 50_000
_EARNED_PER_MOVE = 3_000  # Towards looking for a win while there is still something to see for free.
_QUICK_BUDGET = 1_000_000
_COMPILING_A_CELL = 40
_FEW_CELLS = 600  # On so small a map, every survey can afford to be fine.
_WIDTHS = (1, 8, 64)
_MOST_REPEATS = 20  # Of one surprise. After that, the rules evidently turn on something that it cannot see.


class Explorer:
    """Wins if it knows how. Else it fetches and looks around for free, else it spends, else it goes home."""

    def __init__(
        self, prior: PriorKnowledge, searcher: Searcher | None = None, *, spiral: bool = False
    ) -> None:
        self.replanned: list[int] = []
        self._searcher = searcher or Searcher()
        self.belief = belief = Belief(prior)
        self._frontier, self._resources = Frontier(belief), Resources(prior.domain)
        self._exploration = FreeExploration(belief, self._frontier, self._resources, spiral)
        self._plan: deque[str] = deque()
        self._winning = False
        self._turn = -1
        self._disappointed_on: int | None = None  # The belief's version when a seeming win was none.
        self._surprised_in: Counter[State] = Counter()  # Since the last new cell.
        self._credit = 0

    def act(self, observation: Observation) -> str | None:
        assert isinstance(observation, LocalView)
        belief, surprises = self.belief, self.belief.surprises
        fresh = belief.see(observation)
        self._frontier.update(fresh)
        self._turn += 1
        self._credit = min(self._credit + _EARNED_PER_MOVE, _QUICK_BUDGET)
        if fresh:
            self._surprised_in.clear()
        elif belief.surprises != surprises:
            self._surprised_in[belief.state] += 1
            if self._surprised_in[belief.state] > _MOST_REPEATS:
                return None
        if not self._plan or belief.surprises != surprises or (fresh and not self._winning):
            self._plan = deque(self._decide())
            self.replanned += [self._turn] if self._turn and self._plan else []
        if not self._plan:
            return None
        label = self._plan.popleft()
        belief.move(label)
        return label

    def _decide(self) -> list[str]:
        belief = self.belief
        self._winning = self._frontier.thorough = False
        eager = self._credit > 0 and self._disappointed_on is None
        if not eager and (plan := self._exploration.plan(Scout(belief.nearby, belief.state), nearby=True)):
            return plan
        if belief.at_goal():  # Yet the game goes on, so the goal must speak of cells not yet seen.
            self._disappointed_on = belief.version
        scout = Scout(belief.problem, belief.state)
        hopeful = self._disappointed_on != belief.version and not scout.hopeless
        tolls = self._resources.tolls(self._resources.scarce, self._exploration.waste)
        if eager:
            self._credit -= _COMPILING_A_CELL * len(belief.known_map.appearances)
            if hopeful:
                fine = len(belief.known_map.appearances) < _FEW_CELLS
                whole = scout.survey(tolls, goal=True, fine=fine, budget=_QUICK_BUDGET)
                self._credit -= whole.expanded
                if whole.goal:
                    return self._finish(scout, whole)
        if plan := self._exploration.plan(scout):
            return plan
        whole = self._survey_thoroughly(scout, tolls, hopeful)
        if whole.goal:
            return self._finish(scout, whole)
        venture = Appraiser(scout, belief, self._frontier, self._resources).best_plan(whole)
        return venture or self._last_resort(scout, whole, hopeful)

    def _survey_thoroughly(self, scout: Scout, tolls: Tolls, hopeful: bool) -> Reach:
        """Wider and wider, while that may still turn up a win or something to see."""
        viewpoints = self._frontier.viewpoints()
        whole = scout.survey(tolls, goal=hopeful, targets=viewpoints, budget=_SURVEY_BUDGET)
        for width in _WIDTHS:
            affordable = whole.finished and (width == 1 or 4 * whole.expanded < _SURVEY_BUDGET)
            if not (affordable and whole.crowded and (hopeful or (viewpoints and not whole.targets))):
                break
            wider = scout.survey(
                tolls, goal=hopeful, targets=viewpoints, width=width, fine=True, budget=_SURVEY_BUDGET
            )
            if not (wider.finished or wider.goal):
                break
            whole = wider
        return whole

    def _finish(self, scout: Scout, whole: Reach) -> list[str]:
        """The thrifty plan is the surest to be found, but with the end in sight there is nothing to save for."""
        assert whole.goal
        self._winning, problem, state = True, self.belief.problem, self.belief.state
        best, optimal = self._a_star()
        plans = [whole.plan(whole.goal), *filter(None, [best])]
        if not optimal:
            lavish = scout.survey(self._resources.no_tolls(), goal=True, fine=True, budget=_QUICK_BUDGET)
            plans += [lavish.plan(lavish.goal)] if lavish.goal else []
        return min(plans, key=lambda plan: problem.interpreter.replay(plan, state).cost)

    def _last_resort(self, scout: Scout, whole: Reach, hopeful: bool) -> list[str]:
        """Tries for a win that the surveys missed, looks past the map's seeming edge, and then goes home."""
        if hopeful and (whole.crowded or not whole.finished) and (plan := self._a_star()[0]):
            self._winning = True
            return plan
        self._frontier.thorough = True
        return self._exploration.plan(scout) or (
            whole.plan(whole.homecomings[0]) if whole.homecomings else []
        )

    def _a_star(self) -> tuple[list[str] | None, bool]:
        result = self._searcher.solve(self.belief.problem, self.belief.state, _OPTIMAL_BUDGET)
        return result.moves, result.optimal
