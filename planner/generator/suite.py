"""A few small maps that kill the mutants of the rules, and so catch faulty programs.

Maps are drawn at random, and each is tried on the mutants that few have killed so far. One that nearly kills a mutant
is a lead, and is edited by hill climbing. A greedy cover then picks from the killers. Effort is counted, never timed.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from planner.design.level_graph import LevelGraph, config_for
from planner.design.mutants import Mutant, mutants_of
from planner.generator.attempts import Candidate
from planner.generator.draft import Crowded, MapDraft
from planner.generator.edits import crowded, shared_cells, stacked, traded, varied
from planner.generator.generator import MapGenerator
from planner.generator.rng import Rng
from planner.language.diagnostics import InputError
from planner.maps.values import require_whole
from planner.model.problem import Problem
from planner.system.limits import current

MOST_MAPS = 20
_KILLS = 3  # Wanted for each mutant, since a student's fault is seldom just the mutant's.
_SIDES = range(2, 9)
_EASES = (0, 0, 0, 2, 4)
_MOST_STATES = 20_000  # Before the goal. A student's blind search must be able to solve each map.
# Effort is in states.
_EFFORT = 200_000  # For each mutant, and for at least `_FEWEST_SHARES`.
_FEWEST_SHARES = 50
_EFFORT_WITHOUT_LEAD, _EFFORT_WITH_LEAD = 600_000, 3_000_000
_DRAFT, _GRAPH = 500, 1500  # What writing and reading a map, and compiling it, are counted as.
_FIRST_MAPS = 100  # These are drawn freely, so that the easy kills differ from each other.
_TRIALS = 20  # On average, at most, for a map whose plan does nothing new.
_EDITS = 2  # Of each lead, for each map that is drawn.
_FADING = 0.97  # Of a lead with each edit, so that one which goes nowhere gives way.
_TRIES_FOR_NO_PLAN = 600  # Maps.


class SuiteMap(NamedTuple):
    problem: Problem
    cost: int | float | None  # None if it has no plan.
    kills: list[Mutant]


class Suite(NamedTuple):
    maps: list[SuiteMap]
    mutants: tuple[Mutant, ...]


@dataclass(eq=False)
class _Entry:
    candidate: Candidate
    level: LevelGraph
    scores: dict[Mutant, tuple[float, ...]] = field(default_factory=dict)  # Of its trials.


class _Tally:
    """How many maps of a set kill each mutant, for each way in which it may break ties."""

    def __init__(self) -> None:
        self._kills: dict[Mutant, list[int]] = {}

    def least(self, mutant: Mutant) -> int:
        return min(self._kills.get(mutant, [0]))

    def add(self, mutant: Mutant, scores: Sequence[float]) -> None:
        kills = self._kills.setdefault(mutant, [0] * len(scores))
        for way, score in enumerate(scores):
            if score == 1:
                kills[way] += 1

    def lacking(self, mutant: Mutant, scores: Sequence[float]) -> list[float]:
        """The scores for the ways that have the fewest kills."""
        kills, least = self._kills.get(mutant, [0] * len(scores)), self.least(mutant)
        return [score for score, count in zip(scores, kills, strict=True) if count == least]


def make_suite(
    generator_for: Callable[[int, int], MapGenerator], rows: int | None, cols: int | None, seed: int
) -> Suite:
    """`generator_for` takes a size. A side that is None varies from map to map."""
    heights, widths = (_SIDES if side is None else [side] for side in (rows, cols))
    generators, refusals = [], []
    for size in ((height, width) for height in heights for width in widths):
        try:
            generators.append(generator_for(*size))
        except InputError as error:
            refusals.append(error)
    if not generators:
        raise refusals[-1]
    hunt = _Hunt(generators, Rng(require_whole("seed", seed, 0)))
    hunt.run()
    maps = [
        SuiteMap(entry.level.problem, entry.level.cost, [m for m in hunt.mutants if entry.scores[m][0] == 1])
        for entry in hunt.cover()
    ]
    return Suite(sorted(maps, key=lambda map: (map.cost is None, map.cost or 0)), hunt.mutants)


class _Hunt:
    def __init__(self, generators: list[MapGenerator], rng: Rng) -> None:
        self._generators, self._rng, self._writer = generators, rng, generators[0].writer
        self.mutants = mutants_of(generators[0].domain)
        self._killers: dict[Mutant, list[_Entry]] = {mutant: [] for mutant in self.mutants}
        self._tally = _Tally()
        self._leads: dict[Mutant, tuple[float, _Entry]] = {}  # The map that came nearest to a kill of late.
        self._sharing: dict[tuple[str, str], _Entry] = {}  # By the two names that have one cell on it.
        self._unsolvable: _Entry | None = None
        self._latest: _Entry | None = None  # That has a plan.
        self._kinds: Counter[object] = Counter()  # Of the moves in the plans of the maps that were judged.
        self._seen: set[str] = set()
        self._effort, self._tried = 0, 0
        self._spent: Counter[Mutant] = Counter()
        self._failure = InputError(
            "each was won at the start, had no plan, or was too hard for a blind search"
        )

    def run(self) -> None:
        while self._wanted() or self._lacks_unsolvable():
            killed = sum(map(bool, self._killers.values()))
            current().status = f"{killed} of {len(self.mutants)} mutants killed, {self._tried:,} maps tried"
            wanted, before = self._wanted(), self._effort
            entry = self._entry(self._draft)
            self._spent.update(dict.fromkeys(wanted, (self._effort - before) // max(1, len(wanted))))
            if entry:
                self._try(entry)
            for mutant in wanted * _EDITS if self._tried > _FIRST_MAPS else ():
                if mutant in self._leads and self._is_wanted(mutant):
                    self._pursue(mutant)
        if not self._latest:
            title = f"found no small map for a test suite: {self._failure.diagnostic.title}"
            raise InputError(title, hint="ask for another size with `--rows` and `--cols`")

    def _wanted(self) -> list[Mutant]:
        if self._effort >= _EFFORT * max(_FEWEST_SHARES, len(self.mutants)):
            return []
        return list(filter(self._is_wanted, self.mutants))

    def _is_wanted(self, mutant: Mutant) -> bool:
        allowance = _EFFORT_WITH_LEAD if mutant in self._leads else _EFFORT_WITHOUT_LEAD
        return self._tally.least(mutant) < _KILLS and self._spent[mutant] < allowance

    def _lacks_unsolvable(self) -> bool:
        return not self._unsolvable and self._tried < _TRIES_FOR_NO_PLAN

    def _entry(self, make: Callable[[], MapDraft]) -> _Entry | None:
        self._tried += 1
        self._effort += _DRAFT
        with suppress(Crowded):
            try:
                draft = make()
                problem = self._writer.checked(draft)
            except InputError as error:
                self._failure = error
                return None
            if problem.map.source.text not in self._seen:
                self._seen.add(problem.map.source.text)
                level = LevelGraph(problem, config_for(problem))
                is_settled = level.settles_within(_MOST_STATES)
                self._effort += _GRAPH + level.effort
                if is_settled and level.graph.ends() != [0]:
                    return _Entry(Candidate(draft, problem), level)
        return None

    def _draft(self) -> MapDraft:
        rng = self._rng
        if self._latest and rng.below(4) == 0:
            return self._edited(self._latest)
        draft = rng.pick(self._generators).draft(rng, rng.pick(_EASES), vary=True)
        return rng.pick((stacked, stacked, crowded))(draft) if rng.below(3) else draft

    def _edited(self, entry: _Entry) -> MapDraft:
        match self._rng.below(5):
            case 0:
                return stacked(entry.candidate.draft)
            case 1:
                return traded(entry.candidate.draft)
            case 2:
                return crowded(entry.candidate.draft)
        return varied(entry.candidate, next(entry.level.plans()), ())

    def _pursue(self, mutant: Mutant) -> None:
        """Tries a neighbour of the mutant's lead on that mutant alone."""
        before, (nearness, lead) = self._effort, self._leads[mutant]
        self._leads[mutant] = nearness * _FADING, lead
        entry = self._entry(lambda: self._edited(lead))
        self._spent[mutant] += self._effort - before
        if entry and entry.level.graph.ends():
            self._judge(entry, [mutant])

    def _try(self, entry: _Entry) -> None:
        if not entry.level.graph.ends():  # The more states it has, the more faults can find a way through.
            self._unsolvable = max(self._unsolvable or entry, entry, key=lambda e: e.level.graph.size)
            return
        self._latest = entry
        for pair in sorted(shared_cells(entry.candidate.draft)):
            self._sharing.setdefault(pair, entry)
        wanted, kinds = self._wanted(), entry.level.kinds_of_move()
        is_novel = any(self._kinds[kind] < _KILLS for kind in kinds)
        if is_novel or self._rng.below(len(wanted)) < _TRIALS:
            self._kinds.update(kinds)
            self._judge(entry, wanted)

    def _judge(self, entry: _Entry, mutants: Iterable[Mutant]) -> None:
        most = min(_MOST_STATES, 1000 + 20 * entry.level.graph.size)
        for mutant in mutants:
            if mutant in entry.scores:
                continue
            scores, effort = mutant.trial(entry.level, most)
            entry.scores[mutant] = scores
            self._effort += effort
            self._spent[mutant] += effort
            lacking = self._tally.lacking(mutant, scores)
            if 1 in lacking:
                self._killers[mutant].append(entry)
                self._tally.add(mutant, scores)
                self._leads[mutant] = 0, entry  # Its neighbours must now prove themselves on what is left.
            # A lead counts for less if its trial is dear, since fewer of its neighbours can be tried.
            elif (nearness := fmean(lacking) / sqrt(effort)) > self._leads.get(mutant, (0,))[0]:
                self._leads[mutant] = nearness, entry

    def cover(self) -> list[_Entry]:
        """The map with no plan, a killer for each mutant, and then, given room, shared cells and more killers."""
        chosen: list[_Entry] = []
        tally = _Tally()

        def choose(entry: _Entry) -> None:
            if entry not in chosen and len(chosen) < MOST_MAPS:
                current().status = f"choosing map {len(chosen) + 1}"
                chosen.append(entry)
                self._judge(entry, self.mutants)
                for mutant, scores in entry.scores.items():
                    tally.add(mutant, scores)

        def gain(entry: _Entry, mutant: Mutant, wanted: int) -> float:
            if entry in chosen or tally.least(mutant) >= wanted:
                return 0
            lacking = tally.lacking(mutant, entry.scores[mutant])
            return lacking.count(1) / len(lacking)

        if self._unsolvable:
            choose(self._unsolvable)
        hardest_first = sorted(self.mutants, key=lambda mutant: -self._spent[mutant])
        for wanted in range(1, _KILLS + 1):
            for mutant in hardest_first:
                while len(chosen) < MOST_MAPS and (
                    useful := [entry for entry in self._killers[mutant] if gain(entry, mutant, wanted)]
                ):
                    choose(max(useful, key=lambda entry: sum(gain(entry, m, wanted) for m in entry.scores)))
                if mutant in self._leads and not self._killers[mutant]:
                    choose(self._leads[mutant][1])  # It catches the fault unless a tie falls well.
            for pair, entry in self._sharing.items() if wanted == 1 else ():
                if not any(
                    pair in shared_cells(e.candidate.draft) for e in chosen if e is not self._unsolvable
                ):
                    choose(entry)
        return chosen
