"""The maps to run on: those of a corpus folder, or generated ones of the same kinds."""

import csv
import math
import random
import re
from functools import cached_property
from pathlib import Path

from benchmarks.processes import generate

EXAMPLE = Path(__file__).resolve().parent.parent / "domains" / "fellowship" / "example.txt"
SCENARIOS = ("brc202d", "maze512-1-0", "random512-10-0", "Berlin_0_1024")


class Workload:
    def __init__(self, corpus: Path | None, scratch: Path) -> None:
        self.corpus, self.scratch = corpus and corpus.resolve(), scratch

    def _tier(self, tier: str) -> list[Path]:
        assert self.corpus
        with (self.corpus / "expected.tsv").open() as file:
            return [
                self.corpus / row["file"]
                for row in csv.DictReader(file, delimiter="\t")
                if row["tier"] == tier
            ]

    def _fellowship(self, side: int, members: int) -> Path:
        path = self.scratch / f"size{side}-members{members}.txt"
        return generate(path, "fellowship", side, "--amount", f"members={members}")

    @cached_property
    def yardstick(self) -> Path:
        """The map on which Fast Downward's time is T."""
        return (
            self.corpus / "fellowship" / "size40-members10.txt" if self.corpus else self._fellowship(40, 10)
        )

    def hard(self) -> list[tuple[str, Path]]:
        if self.corpus:
            return [(path.parent.name, path) for path in self._tier("hard") if path != self.yardstick]
        quests = [("fellowship", self._fellowship(side, members)) for side, members in ((64, 16), (200, 40))]
        hunts = [
            generate(self.scratch / f"treasure-{seed}.txt", "treasure", 24, seed=seed) for seed in (1, 2)
        ]
        return quests + [("treasure", path) for path in hunts]

    def open(self) -> list[Path]:
        return self._tier("open") if self.corpus else [self._fellowship(200, 60)]

    def levels(self) -> list[Path]:
        """Sokoban levels, a file each."""
        if not self.corpus:
            return [
                generate(self.scratch / f"level-{seed}.txt", "sokoban", 9, seed=seed) for seed in range(1, 21)
            ]
        boards = re.findall(
            r"(?m)(?:^[ #.$*@+]*#[ #.$*@+]*\n?)+", (self.corpus / "sokoban" / "microban.txt").read_text()
        )
        paths = [self.scratch / f"level-{number}.txt" for number in range(1, len(boards) + 1)]
        for path, board in zip(paths, boards, strict=True):
            path.write_text(board)
        return paths

    def scenarios(self) -> list[Path]:
        if self.corpus:
            return [self.corpus / "octile" / f"{name}.map.scen" for name in SCENARIOS]
        side, dice = 512, random.Random(1)
        rows = ["".join("@" if dice.random() < 0.1 else "." for _ in range(side)) for _ in range(side)]
        (self.scratch / "random.map").write_text(
            f"type octile\nheight {side}\nwidth {side}\nmap\n" + "\n".join(rows)
        )
        # The middle of a free block of nine is all but sure to lie in the one large region.
        free = [
            (x, y)
            for y in range(1, side - 1, 3)
            for x in range(1, side - 1, 3)
            if all(row[x - 1 : x + 2] == "..." for row in rows[y - 1 : y + 2])
        ]
        ends = [dice.sample(free, 2) for _ in range(1500)]
        lines = [
            f"0 random.map {side} {side} {a[0]} {a[1]} {b[0]} {b[1]} {math.dist(a, b):.2f}" for a, b in ends
        ]
        (self.scratch / "random.map.scen").write_text("\n".join(["version 1", *lines]))
        return [self.scratch / "random.map.scen"]

    def forest(self, side: int) -> Path:
        return generate(self.scratch / f"forest-{side}.txt", "forest", side)
