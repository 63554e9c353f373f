"""The counted work of the tasks in `benchmarks/tasks`. It repeats exactly, so it needs no quiet machine."""

import argparse
import csv
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import planner
from planner.control.config import TECHNIQUES

TASKS = Path(__file__).resolve().parent / "tasks"
RECORD = TASKS / "work.tsv"
_MOST_EXPANDED = 2_000_000  # Without some techniques, some tasks would take hours.


class RecordedTask(NamedTuple):
    file: str
    domain: str  # Empty if the file has its own rules.
    cost: str
    work: int

    def solve(self, without: tuple[str, ...] = ()) -> planner.Result:
        problem = planner.load(TASKS / self.file, domain=self.domain or None)
        return planner.solve(problem, without=without, max_expanded=_MOST_EXPANDED)


def recorded_tasks() -> list[RecordedTask]:
    with RECORD.open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return [RecordedTask(row["file"], row["domain"], row["cost"], int(row["work"])) for row in rows]


def answer(result: planner.Result) -> str:
    return str(result.cost) if result.optimal else result.status


def record() -> None:
    """The costs are left alone, so that a wrong answer cannot be recorded."""
    rows = [task._replace(work=task.solve().work) for task in recorded_tasks()]
    lines = ["\t".join(map(str, row)) + "\n" for row in [RecordedTask._fields, *rows]]
    RECORD.write_text("".join(lines), encoding="utf-8")


def ablate(techniques: list[str]) -> None:
    tasks = recorded_tasks()
    default = {task: task.solve().work for task in tasks}
    print("| Without | Geometric mean | Least | Most | On |\n|---|---|---|---|---|")
    for technique in techniques:
        results = {task: task.solve((technique,)) for task in tasks}
        ratios = {task: result.work / default[task] for task, result in results.items()}
        worst = max(tasks, key=ratios.__getitem__)
        most = f"{ratios[worst]:.2f}" if results[worst].limit is None else f"over {ratios[worst]:.0f}"
        mean, least = geometric_mean(ratios.values()), min(ratios.values())
        name = Path(worst.file).stem if ratios[worst] > 1 else ""
        print(f"| {technique} | {mean:.2f} | {least:.2f} | {most} | {name} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.work", description=__doc__)
    parser.add_argument("--record", action="store_true", help="write today's work into work.tsv")
    parser.add_argument("techniques", nargs="*", help="switch these off in turn (default: all)")
    args = parser.parse_args()
    if args.record:
        record()
    else:
        ablate(args.techniques or list(TECHNIQUES))


if __name__ == "__main__":
    main()
