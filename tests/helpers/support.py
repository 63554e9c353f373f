"""What tests of every part share."""

import csv
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CORPUS = Path(os.environ.get("PLANNER_CORPUS", ROOT.parent / "shared" / "corpus"))
COMMAND = [sys.executable, "-m", "planner"]


def corpus_table(name):
    """The rows of one of the corpus's tables, or none without the corpus."""
    if not CORPUS.is_dir():
        return []
    with open(CORPUS / name, encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def run_planner(*arguments, **options):
    """Runs the command in a process of its own."""
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=300, **options
    )
