"""Benchmarks on rules that the planner was not built round: other wordings, competition tasks and puzzles."""

import csv
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from benchmarks.peers import best_on_pddl
from benchmarks.processes import PLANNER, Run, solve, timed
from benchmarks.suite import Row, Suite, against, is_proved, spent

LIMIT = 30  # Seconds for one of our runs.


class Case(NamedTuple):
    name: str
    map: Path
    flags: list[object]
    cost: str  # As the corpus gives it.


class UntunedSuite(Suite):
    def _table(self, name: str) -> list[dict[str, str]]:
        if self.workload.corpus is None:
            return []
        with (self.workload.corpus / name).open() as file:
            return list(csv.DictReader(file, delimiter="\t"))

    def _path(self, *parts: str) -> Path:
        assert self.workload.corpus
        return self.workload.corpus.joinpath(*parts)

    def _cases_with_rules(self, folder: str) -> Iterator[Case]:
        for row in self._table(f"{folder}/expected.tsv"):
            rules = ["--domain", self._path(folder, row["rules"])] if row["rules"] else []
            name = " ".join(filter(None, [Path(row["rules"]).stem, Path(row["map"]).stem, row["arguments"]]))
            yield Case(name, self._path(row["map"]), [*row["arguments"].split(), *rules], row["cost"])

    def _solved(self, case: Case, runs: int = 1) -> Run:
        ours = solve(case.map, *case.flags, "--time-limit", LIMIT, runs=runs)
        (result,) = ours.rows
        answer = "unsolvable" if result["status"] == "unsolvable" else str(result["cost"])
        if is_proved(ours) and case.cost not in (answer, "unknown"):
            sys.exit(f"{case.name}: our answer is {answer}, but the corpus says {case.cost}")
        return ours

    def _ucs(self, case: Case, ours: Run) -> Run | None:
        """`ucs` gets only as long as we took, since all that matters is whether it is faster."""
        blind = solve(case.map, *case.flags, "--search", "ucs", "--time-limit", ours.seconds)
        return blind if is_proved(blind) else None

    def _row(self, case: Case) -> Row:
        ours = self._solved(case)
        blind = self._ucs(case, ours)
        theirs = f"`ucs`: {spent(blind) if blind else 'slower'}"
        return Row(f"{case.name}, {case.cost}", spent(ours), theirs, against(ours, blind, ours.seconds))

    def long_actions(self) -> Iterator[Row]:
        """Rules with thousands of paths through an action, or much that reads only the map."""
        return map(self._row, self._cases_with_rules("refused"))

    def puzzles(self) -> Iterator[Row]:
        for row in self._table("puzzles/expected.tsv"):
            domain, _ = row["file"].split("/")
            name = f"{row['file'].removesuffix('.txt')} ({row['tier']})"
            yield self._row(Case(name, self._path("puzzles", row["file"]), ["--domain", domain], row["cost"]))

    def reworded(self) -> Iterator[Row]:
        """Against the bundled rules on the same map."""
        bundled: dict[tuple[object, ...], Run] = {}
        for case in self._cases_with_rules("reworded"):
            ours, key = self._solved(case), (case.map, *case.flags[:-2])
            plain = bundled[key] = bundled.get(key) or solve(case.map, *case.flags[:-2])
            yield Row(case.name, spent(ours), f"bundled rules: {spent(plain)}", against(ours, plain, 0))

    def competition(self) -> Iterator[Row]:
        """Against Fast Downward on the original PDDL. If it does not finish, its limit stands for its time."""
        limit, ratios = self.limit, []
        for case in self._competition_cases(known=True) if limit else ():
            ours = self._solved(case)
            peer = best_on_pddl(case.map.with_name("domain.pddl"), case.map.with_suffix(".pddl"), limit)
            ratios.append((peer.run.seconds if peer else limit) / ours.seconds)
            theirs = f"{peer.run.seconds:.2f} s ({peer.search})" if peer else f"not within {limit:.0f} s"
            ratio = against(ours, peer.run if peer else None, limit)
            yield Row(f"{case.name}, {case.cost}", spent(ours), theirs, ratio)
        if ratios:
            yield Row(f"those {len(ratios)} tasks", "", "", f"{geometric_mean(ratios):.1f} or more")

    def unknown(self) -> Iterator[Row]:
        """Competition tasks whose optimum the corpus does not know."""
        for case in self._competition_cases(known=False):
            ours = self._solved(case)
            found = f"cost {ours.rows[0]['cost']}, bound {ours.rows[0]['lower_bound']}"
            yield Row(
                case.name, f"{found}; {spent(ours)}", "not run", "proved" if is_proved(ours) else "open"
            )

    def _competition_cases(self, known: bool) -> Iterator[Case]:
        for row in self._table("ipc/expected.tsv"):
            if (row["cost"] != "unknown") == known:
                yield Case(row["file"].removesuffix(".txt"), self._path("ipc", row["file"]), [], row["cost"])

    def korf(self) -> Iterator[Row]:
        """Korf's 100 instances of the 15-puzzle, as one batch with one job."""
        if known := [int(row["moves"]) for row in self._table("puzzles/tiles/korf100.tsv")]:
            ours = timed(
                PLANNER, "batch", self._path("puzzles/tiles/korf100.txt"), "--domain", "tiles", "--jobs", 1
            )
            proved = [row for row in ours.rows if row.get("optimal")]
            if any(row["cost"] != known[row["level"] - 1] for row in proved):
                sys.exit("a cost of Korf's 100 differs from the published one")
            yield Row("Korf's 100", f"{len(proved)} proved; {spent(ours)}", "not run", "")
