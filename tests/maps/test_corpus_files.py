"""Other people's files, in the forms that they keep them."""

import shlex

import pytest
from helpers.command_line import run
from helpers.support import corpus_table

from planner.loading import open_levels


@pytest.mark.slow
def test_each_file_gives_its_cost_or_names_its_doubtful_line(corpus, monkeypatch):
    monkeypatch.chdir(corpus / "files")
    for row in corpus_table("files/expected.tsv"):
        answer = run("solve", row["file"], *shlex.split(row["arguments"]), "--json").json
        if row["cost"].endswith("or refused"):
            assert answer["line"] > 1, row
        else:
            assert (answer.get("cost"), row) == (pytest.approx(float(row["cost"]), abs=1e-6), row)


@pytest.mark.slow
def test_a_collection_of_tile_puzzles(corpus):
    found = open_levels(corpus / "puzzles/tiles/korf100.txt", domain="tiles")
    assert [found.title(level) for level in range(1, len(found) + 1)] == [str(n) for n in range(1, 101)]
    assert {(found.problem(level).rows, found.problem(level).columns) for level in range(1, 101)} == {(4, 4)}


@pytest.mark.slow
def test_each_puzzle_as_its_community_writes_it(corpus, monkeypatch):
    monkeypatch.chdir(corpus / "community")
    for row in corpus_table("community/expected.tsv"):
        outcome = run("solve", row["file"], *shlex.split(row["arguments"]), "--json")
        if outcome.code == 2 and row["cost"].endswith("refused"):
            assert "legend" not in str(outcome.json), row
        else:
            assert (outcome.json.get("cost"), row) == (pytest.approx(float(row["cost"].split()[0])), row)
