"""Other people's rules, and the bundled ones in other words, with answers from other solvers."""

import pytest
from helpers.support import corpus_table

from planner import load, solve

pytestmark = pytest.mark.slow

WORDINGS = [
    (folder, row) for folder in ("refused", "reworded") for row in corpus_table(f"{folder}/expected.tsv")
]
LARGER = ("size50", "--level 143", "--level 83")  # The same rules are tried on smaller maps.
PUZZLES = [row for row in corpus_table("puzzles/expected.tsv") if row["tier"] == "easy"]
QUICK = {
    "visitall": ("problem05-full", "problem11-full"),
    "floortile": ("opt-p01-001", "opt-p02-003"),
    "termes": ("p01",),
    "grid": ("prob01",),
    "labyrinth": ("p01", "p02"),
    "pegsol": ("p01", "p10"),
}


def assert_proved(problem, cost):
    result = solve(problem)
    assert (result.status, result.cost, result.optimal) == ("solved", int(cost), True)


def keywords(arguments):
    flag, _, value = arguments.partition(" ")
    if flag == "--start":
        return {"start": tuple(map(int, value.split(",")))}
    return {"level": int(value)} if flag == "--level" else {}


@pytest.mark.parametrize(
    ("folder", "row"),
    [
        pytest.param(folder, row, id=f"{row['rules']} {row['map']} {row['arguments']}".strip())
        for folder, row in WORDINGS
        if not any(mark in row["map"] + row["arguments"] for mark in LARGER)
    ],
)
def test_the_wording_does_not_change_the_answer(corpus, folder, row):
    rules = corpus / folder / row["rules"] if row["rules"] else None
    assert_proved(load(corpus / row["map"], domain=rules, **keywords(row["arguments"])), row["cost"])


@pytest.mark.parametrize("row", PUZZLES, ids=lambda row: row["file"])
def test_the_easy_puzzles(corpus, row):
    assert_proved(load(corpus / "puzzles" / row["file"], domain=row["file"].split("/")[0]), row["cost"])


@pytest.mark.parametrize(
    "file", [f"{folder}/{name}.txt" for folder, names in QUICK.items() for name in names]
)
def test_the_quick_competition_tasks(corpus, file):
    costs = {row["file"]: row["cost"] for row in corpus_table("ipc/expected.tsv")}
    assert_proved(load(corpus / "ipc" / file), costs[file])
