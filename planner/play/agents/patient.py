"""The default agent where the whole map is in sight. It weighs waiting for the opponent against a detour."""

from planner.model.state import State
from planner.play.agents.replanners import Replanner
from planner.play.agents.route import Route
from planner.play.searching import Searcher

# Turns of standing still after which an opponent that bars the only way is invited to follow.
_LURE_AFTER = 8


class Patient(Replanner):
    """Keeps to the direct route until that has wasted as much as the detour adds.

    This is the rule for renting or buying: whenever the opponent leaves, the total stays within about twice
    what foresight would have paid. The waste is never reset, so the agent cannot be made to wait twice.
    """

    def __init__(self, searcher: Searcher) -> None:
        super().__init__(searcher)
        self._on_detour = False
        self._wasted = 0
        self._stubbornness = 0  # What a new route must save for the agent to leave a detour.
        self._trail: list[int] = []
        self._luring = False

    def revise(self, state: State) -> None:
        router, opponent = self.router, self.opponent
        if self._trail[-1:] != [state.here]:
            self._trail.append(state.here)
        direct = router.direct(state, opponent)
        best = direct if not direct or router.is_clear(direct, opponent) else router.around(state, opponent)
        if router.is_clear(self.route, opponent):
            margin = self._stubbornness if self._on_detour else 0
            if not best or self.route[0].to_go <= best[0].to_go + margin:
                best = self.route
            elif self._on_detour:  # Each change of mind makes the next harder, so none goes on for ever.
                self._stubbornness = 2 * self._stubbornness + router.problem.domain.cost_unit
        elif not best:
            self._luring = self._luring and self.standstill in (0, _LURE_AFTER + 1)  # It reacts a turn late.
            best = direct if router.is_clear(direct[:1], opponent) and not self._luring else ()
            self._switch(best)
            return
        self._luring = False
        extra = best[0].to_go - direct[0].to_go if direct else 0
        if extra > 0 and not self._on_detour and self._wasted + (waste := self._waste(direct, best)) <= extra:
            self._wasted += waste
            self._switch(direct)
        else:
            self._on_detour = extra > 0
            self._switch(best)

    def follow(self, state: State) -> str:
        if self.router.is_clear(self.route[:1], self.opponent):
            return self.route[0].label
        return self.router.wait(state, self.opponent)

    def bide(self, state: State) -> str:
        self._luring = self._luring or self.standstill == _LURE_AFTER
        retreats = self._luring and len(self._trail) > 1
        if retreats and (back := self.router.step_to(state, self.opponent, self._trail[-2])):
            self._trail.pop()
            return back
        return super().bide(state)

    def _waste(self, direct: Route, detour: Route) -> int:
        """What one more turn on the direct route will have cost if the opponent never moves."""
        if not self.router.is_clear(direct[:1], self.opponent):
            return self.router.problem.domain.cost_unit
        later = self.router.around(direct[0].after, self.opponent)
        step = direct[0].to_go - (direct[1].to_go if direct[1:] else 0)
        return step + later[0].to_go - detour[0].to_go if later else detour[0].to_go

    def _switch(self, route: Route) -> None:
        if route and route != self.route:
            self.adopt(route)
        self.route = route
