"""The agent for rules with a view. It plans on what it remembers."""

from collections import deque

from planner.limits import LimitReached
from planner.play.frontier import Frontier
from planner.play.memory import Memory
from planner.play.observations import Briefing, Observation, View
from planner.play.thrift import Thrift
from planner.play.ventures import Appraiser
from planner.search import solve
from planner.search.scout import Arrival, Reach, Scout

# Effort is counted in states, never in seconds, so that games repeat.
_FLOOD_BUDGET = 400_000
_SURVEY_BUDGET = 1_000_000
_APPRAISAL_BUDGET = 150_000
_OPTIMAL_BUDGET = 50_000
_EARNED_PER_MOVE = 4_000  # Towards looking for a win while there is still something to see for free.
_WIDTHS = (1, 8, 64)

_FIRST_WASTE = 96  # The toll halves each time that it has to be paid: such things are evidently plentiful.
_SLACK = 10
_SETTING_OUT = 2  # Added to each walk, so that a lookout is not chosen only for being next door.
_FETCH_PROMISE = 60


class Explorer:
    """Wins if it knows how. Else it fetches and looks around for free, else it spends, else it goes home."""

    def __init__(self, briefing: Briefing, *, spiral: bool = False) -> None:
        self.replanned: list[int] = []
        self.memory = Memory(briefing)
        self._frontier, self._thrift, self._spiral = Frontier(self.memory), Thrift(briefing.domain), spiral
        self._plan: deque[str] = deque()
        self._winning = False
        self._turn = -1
        self._planned_on = -1  # The memory's version.
        self._disappointed_on: int | None = None
        self._credit = 0
        self._waste = _FIRST_WASTE

    def act(self, observation: Observation) -> str | None:
        assert isinstance(observation, View)
        memory = self.memory
        self._frontier.update(memory.see(observation))
        self._turn += 1
        self._credit = min(self._credit + _EARNED_PER_MOVE, _SURVEY_BUDGET)
        if memory.at_goal():  # Yet the game goes on, so the goal must speak of cells not yet seen.
            self._disappointed_on, self._winning = memory.version, False
        if not self._plan or (memory.version != self._planned_on and not self._still_wins()):
            self._plan, self._planned_on = deque(self._decide()), memory.version
            self.replanned += [self._turn] if self._turn and self._plan else []
        if not self._plan:
            return None
        label = self._plan.popleft()
        memory.move(label)
        return label

    def _still_wins(self) -> bool:
        if not self._winning:
            return False
        self._planned_on, interpreter = self.memory.version, self.memory.problem.interpreter
        end = interpreter.replay(self._plan, self.memory.state).state
        return end is not None and interpreter.is_goal(end)

    def _decide(self) -> list[str]:
        scout, thrift = Scout(self.memory.problem, self.memory.state), self._thrift
        self._winning = self._frontier.thorough = False
        hopeful = (
            self._disappointed_on != self.memory.version and not scout.hopeless and not self.memory.at_goal()
        )
        tolls = thrift.tolls(thrift.scarce, self._waste)
        if hopeful and self._disappointed_on is None and self._credit > 0:
            whole = scout.survey(tolls, goal=True, budget=_SURVEY_BUDGET)
            self._credit -= whole.expanded
            if whole.goal:
                return self._finish(scout, whole)
        if plan := self._free_plan(scout):
            return plan
        lookouts = self._frontier.lookouts()
        for width in _WIDTHS:
            whole = scout.survey(tolls, goal=hopeful, targets=lookouts, width=width, budget=_SURVEY_BUDGET)
            if whole.goal:
                return self._finish(scout, whole)
            if not (whole.crowded and whole.finished and (hopeful or not whole.targets)):
                break
        if plan := self._appraiser(scout).best_plan(whole):
            return plan
        return self._last_resort(scout, whole)

    def _appraiser(self, scout: Scout) -> Appraiser:
        return Appraiser(scout, self.memory, self._frontier, self._thrift, _APPRAISAL_BUDGET)

    def _free_plan(self, scout: Scout) -> list[str]:
        """A flood fill with what the agent holds, then the way to the best thing to fetch or see."""
        frontier, spot = self._frontier, self.memory.spot
        tolls = self._thrift.tolls((), self._waste)
        slack = None if self._spiral else _SLACK
        reach = scout.survey(tolls, targets=frontier.lookouts(), slack=slack, budget=_FLOOD_BUDGET)
        in_reach = {spot(arrival.cell) for arrival in reach.targets}
        options = [
            (_FETCH_PROMISE, arrival) for arrival in reach.holdings[1:] if self._is_gain(reach, arrival)
        ]
        if self._spiral and reach.targets and not options:
            options = [(1, min(reach.targets, key=lambda arrival: frontier.spiral_order(spot(arrival.cell))))]
        elif not self._spiral:
            options += [(frontier.promise([spot(a.cell)], in_reach), a) for a in reach.targets]
        if not options:
            return []
        _, best = max(options, key=lambda option: option[0] / (option[1].cost + _SETTING_OUT) ** 2)
        plan = reach.plan(best)
        if best.cost >= len(plan) + self._waste:
            self._waste //= 2
        return plan

    def _is_gain(self, reach: Reach, arrival: Arrival) -> bool:
        pairs = zip(reach.load(reach.holdings[0]), reach.load(arrival), strict=True)
        return any(variable in self._thrift.wanted and later > held for (variable, held), (_, later) in pairs)

    def _finish(self, scout: Scout, whole: Reach) -> list[str]:
        """The thrifty plan is the surest to be found, but with the end in sight there is nothing to save for."""
        assert whole.goal
        self._winning = True
        result = solve(self.memory.problem, start=self.memory.state, max_expanded=_OPTIMAL_BUDGET)
        if result.limit in ("time", "memory"):
            raise LimitReached(result.limit)
        plans = [whole.plan(whole.goal), *filter(None, [result.moves])]
        if not result.optimal:
            lavish = scout.survey(self._thrift.no_tolls(), goal=True, width=2, budget=_SURVEY_BUDGET)
            plans += [lavish.plan(lavish.goal)] if lavish.goal else []
        return min(
            plans, key=lambda plan: self.memory.problem.interpreter.replay(plan, self.memory.state).cost
        )

    def _last_resort(self, scout: Scout, whole: Reach) -> list[str]:
        """Looks past the seeming edge, in case the map is not a rectangle, and after that goes home."""
        self._frontier.thorough = True
        if plan := self._free_plan(scout):
            return plan
        return whole.plan(whole.homecomings[0]) if whole.homecomings else []
