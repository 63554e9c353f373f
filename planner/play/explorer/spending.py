"""Chooses what to spend, once nothing more can be seen for free."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from planner.play.explorer.belief import Belief
from planner.play.explorer.completions import completions
from planner.play.explorer.frontier import ViewFrontier
from planner.play.explorer.lookahead import Lookahead, Outcomes
from planner.play.explorer.sequels import two_step_score
from planner.play.explorer.supplies import SPENDING, Supplies
from planner.play.explorer.trials import CompletionTrial
from planner.play.observations import Position
from planner.search.trees import Node

_SHORTLIST = 8
_BUDGET = 200_000  # States, for a search of the known map.
_WORK = 3_000_000  # States, for all the trials of one choice.
_FEWEST_TRIALS, _MOST_TRIALS = 10, 48
_FINALISTS = 6
_STANDARD_ERRORS = 1.5
_INDIFFERENCE = 0.01  # Mean scores that differ by less are as good as equal.
_SETTING_OUT = 75  # Added to each walk, so that what a guess shows counts for more than how far off it is.


class Guess(NamedTuple):
    """A way to a viewpoint that spends something."""

    plan: tuple[str, ...]
    gain: float  # The cells that it is sure to show, for each move.


class Guesses:
    """Races the guesses (Maron and Moore 1994) on the completions of the map that can be won."""

    def __init__(
        self, lookahead: Lookahead, now: Outcomes, belief: Belief, frontier: ViewFrontier, supplies: Supplies
    ) -> None:
        """`now` is the widest search of all that the agent can do."""
        self._lookahead, self._now, self._belief = lookahead, now, belief
        self._frontier, self._supplies = frontier, supplies
        self._position = belief.known_map.position
        self._viewpoints = frontier.viewpoints()
        self._guesses: dict[Hashable, Guess] = {}
        self._proposed: set[tuple[str, ...]] = set()

    def best(self) -> list[str]:
        """Empty if there is nothing to try, or if each guess would strand the agent for no win in sight."""
        now = self._now
        for node in [*now.inventories_on(self._viewpoints)[:_SHORTLIST], *self._widest_openings()]:
            way = (self._position(now.cell(step)) for step in now.tree.path(node))
            self._propose(zip(now.tree.plan(node), way, strict=True))
        if not self._guesses:
            return []
        if winner := self._race():
            return list(winner.plan)
        by_gain = sorted(self._guesses.values(), key=lambda guess: -guess.gain)
        return next((list(guess.plan) for guess in by_gain if not now.returns or self._gets_home(guess)), [])

    def _race(self) -> Guess | None:
        trials: list[CompletionTrial] = []
        scores: dict[Guess, list[float]] = {}
        leader, wasted = None, 0
        for completion in completions(self._belief, self._frontier):
            trial = CompletionTrial(self._belief, completion, self._supplies)
            if win := trial.win():
                trials.append(trial)
                self._propose(win)
                leader = self._run(trials, scores, leader)
                rivals = (guess for guess in scores if guess != leader)
                is_decided = not any(_may_overtake(scores[guess], scores[leader]) for guess in rivals)
                if len(trials) == _MOST_TRIALS or (is_decided and len(trials) >= _FEWEST_TRIALS):
                    break
            else:
                wasted += trial.work
            if wasted + sum(trial.work for trial in trials) > _WORK:
                break
        return _final(trials, scores) if trials else None

    def _run(
        self, trials: list[CompletionTrial], scores: dict[Guess, list[float]], leader: Guess | None
    ) -> Guess:
        """Brings the scores of the guesses that are still in the race up to date, and gives the new leader."""
        for guess in sorted(self._guesses.values(), key=lambda guess: guess != leader):
            own = scores.setdefault(guess, [])
            while len(own) < len(trials) and (leader in (None, guess) or _may_overtake(own, scores[leader])):
                own.append(trials[len(own)].score(guess.plan))
        running = (guess for guess, own in scores.items() if len(own) == len(trials))
        return max(running, key=lambda guess: (sum(scores[guess]), guess.gain))

    def _widest_openings(self) -> list[Node]:
        """The nearest viewpoint behind each of the spendings that show most."""
        opened: dict[Node, dict[Position, Node]] = {}
        for cell, node in self._now.on(self._viewpoints).items():
            opened.setdefault(self._now.last_spending(node), {})[self._position(cell)] = node
        groups = sorted(opened.values(), key=lambda group: -self._frontier.gain(group, group))
        return [next(iter(group.values())) for group in groups[:_SHORTLIST]]

    def _propose(self, moves: Iterable[tuple[str, Position]]) -> None:
        """Makes a guess of some moves as far as their first viewpoint, where the agent will think again."""
        plan: tuple[str, ...] = ()
        for label, position in moves:
            plan += (label,)
            if self._frontier.unseen_from(position):
                break
        else:
            return
        if plan in self._proposed or not (start := self._lookahead.after(plan)):
            return
        self._proposed.add(plan)
        free = self._lookahead.search(self._supplies.surcharges((), 0), _BUDGET, start=start)
        opened = frozenset(map(self._position, free.on(self._viewpoints)))
        end = self._lookahead.problem.interpreter.replay(plan, self._lookahead.state).state
        assert end
        # Guesses that end a free walk apart are the same guess.
        effect = opened, frozenset(end.changes.items()), tuple(self._belief.inventory(end))
        gain = self._frontier.gain(opened, opened) / (_SETTING_OUT + len(plan))
        self._guesses.setdefault(effect, Guess(plan, gain))

    def _gets_home(self, guess: Guess) -> bool:
        surcharges = self._supplies.surcharges(self._supplies.scarce, SPENDING)
        start = self._lookahead.after(guess.plan)
        return bool(self._lookahead.search(surcharges, _BUDGET, start=start, fine=True).returns)


def _final(trials: Sequence[CompletionTrial], scores: Mapping[Guess, Sequence[float]]) -> Guess:
    """Scores the race's best again, with the guess that must follow. That can only lower a score."""
    means: dict[Guess, float] = {}
    for guess in sorted(scores, key=lambda guess: -fmean(scores[guess]))[:_FINALISTS]:
        if fmean(scores[guess]) < max(means.values(), default=0) - _INDIFFERENCE:
            break
        means[guess] = two_step_score(guess.plan, trials)
    # The trials cannot tell these apart, and what a guess shows is certain.
    close = (guess for guess, mean in means.items() if mean > max(means.values()) - _INDIFFERENCE)
    return max(close, key=lambda guess: guess.gain)


def _may_overtake(scores: Sequence[float], leading: Sequence[float]) -> bool:
    """Judged on the trials that both have had. The variance allows for one outright difference not yet met."""
    if len(scores) < _FEWEST_TRIALS:
        return True
    differences = [own - other for own, other in zip(scores, leading, strict=False)]
    mean = fmean(differences)
    squares = sum((difference - mean) ** 2 for difference in differences) + 1
    return mean + _STANDARD_ERRORS * sqrt(squares) / len(differences) > _INDIFFERENCE
