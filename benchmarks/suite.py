"""The benchmarks. Each yields rows of a table, and stops the run if two planners' costs differ."""

import sys
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from benchmarks.peers import FAST_DOWNWARD, PeerRun, best_of, run_peers
from benchmarks.processes import PLANNER, Run, solve, timed
from benchmarks.workload import EXAMPLE, Workload

LEVEL_SECONDS = 10
OPEN_SECONDS = 60


class Row(NamedTuple):
    work: str
    ours: str
    peers: str
    ratio: str


def spent(run: Run) -> str:
    return f"{run.seconds:.2f} s, {run.megabytes:.0f} MB"


def is_proved(run: Run) -> bool:
    return bool(run.rows) and (run.rows[0].get("optimal") or run.rows[0]["status"] == "unsolvable")


def against(ours: Run, peer: Run | None, limit: float) -> str:
    """Our speed as a multiple of the peer's. A peer that did not finish would have needed more than its limit."""
    if not is_proved(ours):
        return "not proved"
    if peer is None:
        return f"over {limit / ours.seconds:.1f}" if limit else ""
    return f"{peer.seconds / ours.seconds:.2f}"


def _agree(work: object, ours: Run, peers: list[PeerRun]) -> None:
    (result,) = ours.rows
    for peer in peers:
        if result["optimal"] and peer.cost != result["cost"]:
            sys.exit(
                f"{work}: our cost is {result['cost']}, but {peer.search} on the {peer.model} says {peer.cost}"
            )


def _beside(peers: list[PeerRun], limit: float) -> str:
    best = {"Fast Downward": best_of(peers, FAST_DOWNWARD), "SymK": best_of(peers, ["symk"])}
    if not limit:
        return "not run"
    if not peers:
        return f"none within {limit:.1f} s"
    return "; ".join(f"{name} {run or f'not within {limit:.1f} s'}" for name, run in best.items())


class Suite:
    def __init__(self, workload: Workload, peer_limit: float | None, thorough: bool) -> None:
        self.workload, self.peer_limit, self.thorough = workload, peer_limit, thorough

    @cached_property
    def _yardstick(self) -> list[PeerRun]:
        blind = run_peers("fellowship", self.workload.yardstick, 600, ["blind"])
        others = run_peers("fellowship", self.workload.yardstick, blind[0].run.seconds, ["ipdb", "symk"])
        return sorted(blind + others, key=lambda peer: peer.run.seconds)

    @property
    def limit(self) -> float:
        """Seconds for a peer. By default, Fast Downward's best time on the yardstick."""
        if self.peer_limit is not None:
            return self.peer_limit
        return next(peer.run.seconds for peer in self._yardstick if peer.search in FAST_DOWNWARD)

    def _proof(self, map: Path, peers: list[PeerRun], limit: float, runs: int = 1) -> Row:
        ours = solve(map, "--time-limit", 600, runs=runs)
        _agree(map.name, ours, peers)
        ratio = against(ours, peers[0].run if peers else None, limit)
        return Row(f"{map.stem}, cost {ours.rows[0]['cost']}", spent(ours), _beside(peers, limit), ratio)

    def yardstick(self) -> Iterator[Row]:
        """A map that the peers can just solve, with A* and with uniform-cost search."""
        map, blind = self.workload.yardstick, [peer for peer in self._yardstick if peer.search == "blind"]
        yield self._proof(map, self._yardstick, blind[0].run.seconds, runs=3)
        ours = solve(map, "--search", "ucs", "--threads", 1, runs=3)
        _agree(map.name, ours, blind)
        rate, theirs = (
            ours.rows[0]["expanded"] / ours.rows[0]["seconds"],
            max(p.states_per_second for p in blind),
        )
        memory = min(peer.run.megabytes for peer in blind)
        yield Row(
            f"{map.stem}, `ucs` on one thread",
            f"{rate / 1e6:.2f} million states/s, {ours.megabytes:.0f} MB",
            f"Fast Downward, blind: {theirs / 1e6:.2f} million states/s, {memory:.0f} MB",
            f"{rate / theirs:.1f} times the rate, {ours.megabytes / memory:.2f} of the memory",
        )

    def hard(self) -> Iterator[Row]:
        """Maps that need derived heuristics."""
        limit = self.limit
        for domain, map in self.workload.hard():
            yield self._proof(map, run_peers(domain, map, limit) if limit else [], limit)

    def levels(self) -> Iterator[Row]:
        """Sokoban levels proved within a fixed time each."""
        levels, missed, theirs = self.workload.levels(), [], 0
        for number, level in enumerate(levels, 1):
            ours = solve(level, "--time-limit", LEVEL_SECONDS)
            searches = [] if self.peer_limit == 0 else ["blind"]
            peers = run_peers("sokoban", level, LEVEL_SECONDS, searches, with_export=False)
            if self.thorough and not peers:
                peers = run_peers("sokoban", level, LEVEL_SECONDS)
            _agree(level.name, ours, peers)
            missed += [] if ours.rows[0]["optimal"] else [str(number)]
            theirs += bool(peers)
        proved = f"{len(levels) - len(missed)} proved" + f" (not {', '.join(missed)})" * bool(missed)
        peer = "any peer" if self.thorough else "Fast Downward, blind on the model"
        ratio = f"{len(levels) - len(missed) - theirs} more"
        beside = ("not run", "") if self.peer_limit == 0 else (f"{peer}: {theirs}", ratio)
        yield Row(f"{len(levels)} Sokoban levels, {LEVEL_SECONDS} s each", proved, *beside)

    def queries(self) -> Iterator[Row]:
        """Many paths on one map: `planner batch` with one job, whole process, against w9-pathfinding."""
        for scenario in self.workload.scenarios():
            script, runs, searches = Path(__file__).with_name("w9_queries.py"), [], []
            for _ in range(3):  # In turns, so that a slow spell of the machine does not fall on one side.
                runs.append(timed(PLANNER, "batch", scenario, "--jobs", 1))
                searches += timed(sys.executable, "-P", script, scenario, scenario.with_suffix("")).rows
            ours = min(runs, key=lambda run: run.seconds)
            peer, rows = min(searches, key=lambda search: search["seconds"]), ours.rows
            for row, length in zip(rows[:: peer["stride"]], peer["lengths"], strict=True):
                if not row["optimal"] or abs(row["cost"] - length) > 1e-3:
                    sys.exit(f"{scenario.name}, query {row['level']}: {row['cost']} against {length}")
            each = ours.seconds / len(rows)
            yield Row(
                f"{scenario.name.split('.')[0]}, {len(rows):,} queries",
                f"{each * 1e3:.2f} ms a query, {ours.megabytes:.0f} MB",
                f"w9-pathfinding: {peer['seconds'] * 1e3:.2f} ms ({peer['search']})",
                f"{peer['seconds'] / each:.1f}",
            )

    def startup(self) -> Iterator[Row]:
        """The smallest real job, which is all start-up."""
        yield self._proof(EXAMPLE, run_peers("fellowship", EXAMPLE, 10), 10, runs=20)

    def scaling(self) -> Iterator[Row]:
        """Ten times the cells."""
        small, large = (solve(self.workload.forest(side), runs=3) for side in (316, 1000))
        time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
        ratio = f"{time:.1f} times the time, {memory:.1f} times the memory"
        yield Row("forest, 1000x1000", spent(large), f"ourselves at 316x316: {spent(small)}", ratio)

    def open(self) -> Iterator[Row]:
        """Maps whose optimum is not known: the best plan and bound within a time limit."""
        for map in self.workload.open():
            ours = solve(map, "--time-limit", OPEN_SECONDS)
            cost, bound = ours.rows[0]["cost"], ours.rows[0]["lower_bound"]
            gap = (
                "no plan"
                if cost is None
                else "proved"
                if cost == bound
                else f"gap {(cost - bound) / cost:.1%}"
            )
            yield Row(
                f"{map.stem}, {OPEN_SECONDS} s", f"cost {cost}, bound {bound}; {spent(ours)}", "not run", gap
            )
