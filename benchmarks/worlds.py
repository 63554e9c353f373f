"""A user's own rules against the script that they would write instead."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

from benchmarks.processes import Run, solve, timed
from benchmarks.suite import Row, against, is_proved, spent
from benchmarks.untuned import LIMIT, Case, UntunedSuite

_SLOW_SCRIPT = 0.3  # Seconds. A faster script is mostly Python starting.
_LONG_SEARCH = 2.0  # Seconds.


class WorldSuite(UntunedSuite):
    def worlds(self) -> Iterator[Row]:
        """Each world has rules, maps, a `script.py` and perhaps a `script.cpp`."""
        limit, ratios = self.limit, []
        for case, tier in self._world_cases() if limit else ():
            map, ours = case.map, self._solved(case)
            script = self._script(case, ours, sys.executable, map.with_name("script.py"))
            yield self._beside_script(case, ours, "Python", script)
            seconds = script.seconds if script else limit
            if tier == "plain" and seconds >= _SLOW_SCRIPT:
                ratios.append(seconds / ours.seconds)
            if map.stem == "large" and (source := map.with_name("script.cpp")).exists():
                yield self._beside_script(case, ours, "C++", self._compiled(case, ours, source))
            if blind := self._ucs(case, ours):
                yield self._beside_script(case, ours, "`ucs`", blind)
        if ratios:
            work = f"the {len(ratios)} plain maps where Python takes {_SLOW_SCRIPT} s or more"
            yield Row(work, "", "", f"{geometric_mean(ratios):.1f} or more")

    def threads(self) -> Iterator[Row]:
        """Two threads against one, on each search that takes one thread some seconds."""
        blind = Case(f"{self.workload.yardstick.stem}, `ucs`", self.workload.yardstick, ["--search=ucs"], "")
        worlds = [case for case, tier in self._world_cases() if tier != "open"]
        ratios = []
        for case in (blind, *self._competition_cases(known=True), *worlds):
            flags = *case.flags, "--time-limit", LIMIT, "--threads"
            one = solve(case.map, *flags, 1)
            if one.seconds < _LONG_SEARCH or not is_proved(one):
                continue
            two = solve(case.map, *flags, 2)
            if one.rows[0]["moves"] != two.rows[0]["moves"]:
                sys.exit(f"{case.name}: two threads find another plan")
            ratios.append(one.seconds / two.seconds)
            yield Row(case.name, spent(two), f"one thread: {spent(one)}", against(two, one, LIMIT))
        if ratios:
            yield Row(f"those {len(ratios)} searches", "", "", f"{geometric_mean(ratios):.2f}")

    def _world_cases(self) -> Iterator[tuple[Case, str]]:
        """Each with its tier."""
        for row in self._table("worlds/expected.tsv"):
            map, rules = self._path("worlds", row["map"]), self._path("worlds", row["rules"])
            name = f"{row['map'].removesuffix('.txt')} ({row['tier']})"
            yield Case(name, map, ["--domain", rules], row["cost"]), row["tier"]

    def _script(self, case: Case, ours: Run, *command: object) -> Run | None:
        """None if it does not finish within the limit."""
        script = timed(*command, case.map, limit=self.limit)
        if script.code:
            return None
        cost = ours.rows[0]["cost"]
        if is_proved(ours) and script.output.split()[0] != ("none" if cost is None else str(cost)):
            sys.exit(f"{case.name}: our cost is {cost}, but the script says {script.output}")
        return script

    def _compiled(self, case: Case, ours: Run, source: Path) -> Run | None:
        with tempfile.TemporaryDirectory() as folder:
            program = Path(folder, "script")
            subprocess.run(["c++", "-O2", "-std=c++20", source, "-o", program], check=True)
            return self._script(case, ours, program)

    def _beside_script(self, case: Case, ours: Run, peer: str, run: Run | None) -> Row:
        (result,) = ours.rows
        found = result["cost"] if is_proved(ours) else f"bound {result['lower_bound']}"
        theirs = spent(run) if run else f"not within {self.limit:.0f} s"
        return Row(f"{case.name}, {found}", spent(ours), f"{peer}: {theirs}", against(ours, run, self.limit))
