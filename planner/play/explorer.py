"""The agent for rules with a view. It plans on what it remembers."""

from collections import Counter, deque

from planner.limits import LimitReached
from planner.model.state import State
from planner.play.frontier import Frontier
from planner.play.memory import Memory
from planner.play.observations import Briefing, Observation, View
from planner.play.roaming import Roamer
from planner.play.thrift import Thrift
from planner.play.ventures import Appraiser
from planner.search import solve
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

    def __init__(self, briefing: Briefing, *, spiral: bool = False) -> None:
        self.replanned: list[int] = []
        self.memory = memory = Memory(briefing)
        self._frontier, self._thrift = Frontier(memory), Thrift(briefing.domain)
        self._roamer = Roamer(memory, self._frontier, self._thrift, spiral)
        self._plan: deque[str] = deque()
        self._winning = False
        self._turn = -1
        self._disappointed_on: int | None = None  # The memory's version when a seeming win was none.
        self._surprised_in: Counter[State] = Counter()  # Since the last new cell.
        self._credit = 0

    def act(self, observation: Observation) -> str | None:
        assert isinstance(observation, View)
        memory, surprises = self.memory, self.memory.surprises
        fresh = memory.see(observation)
        self._frontier.update(fresh)
        self._turn += 1
        self._credit = min(self._credit + _EARNED_PER_MOVE, _QUICK_BUDGET)
        if fresh:
            self._surprised_in.clear()
        elif memory.surprises != surprises:
            self._surprised_in[memory.state] += 1
            if self._surprised_in[memory.state] > _MOST_REPEATS:
                return None
        if not self._plan or memory.surprises != surprises or (fresh and not self._winning):
            self._plan = deque(self._decide())
            self.replanned += [self._turn] if self._turn and self._plan else []
        if not self._plan:
            return None
        label = self._plan.popleft()
        memory.move(label)
        return label

    def _decide(self) -> list[str]:
        memory = self.memory
        self._winning = self._frontier.thorough = False
        eager = self._credit > 0 and self._disappointed_on is None
        if not eager and (plan := self._roamer.plan(Scout(memory.nearby, memory.state), nearby=True)):
            return plan
        if memory.at_goal():  # Yet the game goes on, so the goal must speak of cells not yet seen.
            self._disappointed_on = memory.version
        scout = Scout(memory.problem, memory.state)
        hopeful = self._disappointed_on != memory.version and not scout.hopeless
        tolls = self._thrift.tolls(self._thrift.scarce, self._roamer.waste)
        if eager:
            self._credit -= _COMPILING_A_CELL * len(memory.chart.sights)
            if hopeful:
                fine = len(memory.chart.sights) < _FEW_CELLS
                whole = scout.survey(tolls, goal=True, fine=fine, budget=_QUICK_BUDGET)
                self._credit -= whole.expanded
                if whole.goal:
                    return self._finish(scout, whole)
        if plan := self._roamer.plan(scout):
            return plan
        whole = self._survey_thoroughly(scout, tolls, hopeful)
        if whole.goal:
            return self._finish(scout, whole)
        venture = Appraiser(scout, memory, self._frontier, self._thrift).best_plan(whole)
        return venture or self._last_resort(scout, whole, hopeful)

    def _survey_thoroughly(self, scout: Scout, tolls: Tolls, hopeful: bool) -> Reach:
        """Wider and wider, while that may still turn up a win or something to see."""
        lookouts = self._frontier.lookouts()
        whole = scout.survey(tolls, goal=hopeful, targets=lookouts, budget=_SURVEY_BUDGET)
        for width in _WIDTHS:
            affordable = whole.finished and (width == 1 or 4 * whole.expanded < _SURVEY_BUDGET)
            if not (affordable and whole.crowded and (hopeful or (lookouts and not whole.targets))):
                break
            wider = scout.survey(
                tolls, goal=hopeful, targets=lookouts, width=width, fine=True, budget=_SURVEY_BUDGET
            )
            if not (wider.finished or wider.goal):
                break
            whole = wider
        return whole

    def _finish(self, scout: Scout, whole: Reach) -> list[str]:
        """The thrifty plan is the surest to be found, but with the end in sight there is nothing to save for."""
        assert whole.goal
        self._winning, problem, state = True, self.memory.problem, self.memory.state
        best, optimal = self._a_star()
        plans = [whole.plan(whole.goal), *filter(None, [best])]
        if not optimal:
            lavish = scout.survey(self._thrift.no_tolls(), goal=True, fine=True, budget=_QUICK_BUDGET)
            plans += [lavish.plan(lavish.goal)] if lavish.goal else []
        return min(plans, key=lambda plan: problem.interpreter.replay(plan, state).cost)

    def _last_resort(self, scout: Scout, whole: Reach, hopeful: bool) -> list[str]:
        """Tries for a win that the surveys missed, looks past the map's seeming edge, and then goes home."""
        if hopeful and (whole.crowded or not whole.finished) and (plan := self._a_star()[0]):
            self._winning = True
            return plan
        self._frontier.thorough = True
        return self._roamer.plan(scout) or (whole.plan(whole.homecomings[0]) if whole.homecomings else [])

    def _a_star(self) -> tuple[list[str] | None, bool]:
        result = solve(self.memory.problem, start=self.memory.state, max_expanded=_OPTIMAL_BUDGET)
        if result.limit in ("time", "memory"):
            raise LimitReached(result.limit)
        return result.moves, result.optimal
