"""Real maps, whose answers were computed by other people's solvers."""

from itertools import islice

import pytest
from helpers.support import corpus_table

from planner import levels, load, solve

pytestmark = pytest.mark.slow

KNOWN = [row for row in corpus_table("expected.tsv") if row["tier"] != "open"]
DESIGNERS = [row for row in KNOWN if "test" in row["file"] and row["file"].startswith("fellowship/")]
SCENARIOS = ["arena", "AR0011SR", "brc202d", "maze512-1-0", "random512-10-0", "Berlin_0_1024"]


@pytest.mark.parametrize("row", KNOWN, ids=lambda row: row["file"])
def test_the_default_search_proves_the_known_answer(corpus, row):
    result = solve(load(corpus / row["file"]))
    if row["cost"] == "unsolvable":
        assert result.status == "unsolvable"
    else:
        assert (result.status, result.cost, result.optimal) == ("solved", int(row["cost"]), True)


@pytest.mark.parametrize("search", ["bfs", "ucs", "ids", "idastar"])
def test_every_optimal_search_solves_the_designers_maps(corpus, search):
    assert len(DESIGNERS) == 12
    for row in DESIGNERS:
        result = solve(load(corpus / row["file"]), search=search, max_expanded=2_000_000)
        assert (result.cost, result.optimal) == (int(row["cost"]), True), row["file"]


@pytest.mark.parametrize("name", ["microban.txt", "microban-crlf.txt"])
def test_the_first_eighty_microban_levels(corpus, name):
    known = [int(row["moves"]) for row in corpus_table("sokoban/microban-optimal.tsv")[:80]]
    results = [solve(level) for level in islice(levels(corpus / "sokoban" / name), 80)]
    assert [result.cost for result in results] == known
    assert all(result.optimal for result in results)


@pytest.mark.parametrize("name", SCENARIOS)
def test_sampled_queries_have_their_published_lengths(corpus, name):
    path = corpus / "octile" / f"{name}.map.scen"
    published = [float(line.split()[-1]) for line in path.read_text().splitlines()[1:] if line.strip()]
    stride = len(published) // 40
    for problem, length in zip(islice(levels(path), 0, None, stride), published[::stride], strict=True):
        result = solve(problem)
        assert result.optimal
        assert result.cost == pytest.approx(length, abs=0.0051)
