import os
import re
import shlex

import pytest
from helpers.command_line import run
from helpers.manual import blocks, page
from helpers.map_samples import contents, field
from helpers.support import ROOT, run_planner

import planner

WALKERS = ("fellowship", "forest", "maze", "octile", "sokoban", "treasure")
STEP = "action step(d: direction) as U R D L\n    move d\n    require not here.wall\n"


def text_of(domain, **options):
    return planner.generate(domain, **{"rows": 9, "cols": 14, "seed": 1} | options).map.source.text


def rules_file(folder, text):
    (folder / "world.rules").write_text(f"domain world\n{text}")
    return folder / "world.rules"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("domain", "variant"), [*((name, None) for name in WALKERS), ("forest", "random_costs")]
)
def test_maps_differ_are_recognised_and_solve(domain, variant):
    """Set PLANNER_MAPS for a longer run."""
    count = int(os.environ.get("PLANNER_MAPS", 4))
    texts = {text_of(domain, seed=seed, variant=variant) for seed in range(count)}
    assert len(texts) == count
    for text in sorted(texts):
        problem = planner.loads(text)
        result = planner.solve(problem)
        assert (problem.domain.name, problem.rows, problem.columns) == (domain, 9, 14)
        assert (result.status, result.optimal) == ("solved", True)
        assert result.length > 0


@pytest.mark.slow
@pytest.mark.parametrize("domain", WALKERS)
@pytest.mark.parametrize(("rows", "cols"), [(1, 12), (12, 1), (2, 9), (2, 3), (4, 5)])
def test_any_rectangle(domain, rows, cols):
    problem = planner.loads(text_of(domain, rows=rows, cols=cols))
    assert (problem.rows, problem.columns, planner.solve(problem).status) == (rows, cols, "solved")


@pytest.mark.slow
@pytest.mark.parametrize("domain", ["treasure"])
def test_the_same_seed_gives_the_same_bytes_in_another_process(domain):
    arguments = ("generate", domain, "--rows", 9, "--cols", 14, "--seed", 1)
    assert run_planner(*arguments, env=os.environ | {"PYTHONHASHSEED": "77"}).stdout == text_of(domain)


def test_the_usual_formats():
    assert re.fullmatch(r"9 14\n[\d \n]+", text_of("fellowship"))
    rows = text_of("forest").splitlines()
    assert (rows[-1][0], rows[0][-1], len(rows)) == ("S", "T", 9)
    rows = text_of("treasure").splitlines()
    assert set(rows[0] + rows[-1] + "".join(row[0] + row[-1] for row in rows)) == {"~"}


def test_random_costs_are_written_into_the_map():
    problem = planner.loads(text_of("forest", rows=30, cols=30, variant="random_costs"))
    tolls = {}
    for character, toll in zip("".join(problem.map.grid.rows), field(problem, "toll"), strict=True):
        tolls.setdefault(character, set()).add(toll)
    assert tolls == {".": {1, 2, 3}, "-": {2, 3, 4}, "A": {1, 2, 3, 4}, "|": {1}, "S": {1}, "T": {1}}


def test_counts_and_densities_are_exact():
    text = text_of("forest", rows=10, cols=20, counts={"walls": 7, "A": 0}, densities={"obstacles": 0.25})
    assert [text.count(character) for character in "|A-"] == [7, 0, 50]
    text = text_of("treasure", counts={"doors": 0, "walls": 9, "treasures": 2})
    assert [text.count(character) for character in "-*$"] == [0, 9, 2]
    assert "E" not in text_of("maze", counts={"enemy": 0})


@pytest.mark.parametrize(
    ("domain", "name", "value", "stored"),
    [("forest", "start", (2, 3), 31), ("treasure", "facing", "east", 1)],
)
def test_a_value_that_is_set_replaces_the_recipes(domain, name, value, stored):
    assert planner.loads(text_of(domain, parameters={name: value})).map.values[name] == stored


@pytest.mark.slow
def test_a_treasure_takes_a_tool():
    for seed in range(10):
        problem = planner.generate("treasure", rows=12, cols=20, seed=seed)
        without_tools = problem.map.source.text.translate(str.maketrans("akod", "    "))
        assert planner.solve(planner.loads(without_tools)).status == "unsolvable"


def neighbours(rows, character):
    (row, column), *_ = [(r, line.index(character)) for r, line in enumerate(rows) if character in line]
    return {rows[row + r][column + c] for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c}


def test_every_ring_is_whole():
    for seed in range(12):
        rows = planner.generate("treasure", rows=9, cols=10, seed=seed, solvable=False).map.grid.rows
        for centre, ring in {"a": "*~- ", "k": "*~T ", "$": "*~T-"}.items():
            assert neighbours(rows, centre) <= set(ring)


def test_fixed_rings_share_only_what_suits_both(tmp_path):
    legend = "".join(f'    "{c}" kind = {n}\n' for n, c in enumerate(".ab#~+"))
    block = '    "a": at cell(1, 1), ring "#+"\n    "b": at cell(1, 3), ring "~+"\n'
    world = f"cell wall: bool\ncell kind: 0..5\nlegend\n{legend}{STEP}goal here.row == 7\ngenerate\n{block}"
    rows = planner.generate(rules_file(tmp_path, world), rows=8, cols=8, seed=1).map.grid.rows
    assert neighbours(rows, "a") <= set("#+") and neighbours(rows, "b") <= set("~+")


def test_what_a_block_requires_holds_of_generated_maps_alone(tmp_path):
    blocks = 'generate\n    require exit.row == 0\ngenerate far\n    require start.row > 2  else "too near"\n'
    rules = rules_file(tmp_path, f"place exit\ncell wall: bool\n{STEP}goal here == exit\n{blocks}")
    for seed in range(4):
        problem = planner.generate(rules, rows=4, cols=4, seed=seed, variant="far")
        assert problem.map.values["exit"] < 4 and problem.start >= 12
    with pytest.raises(planner.InputError, match="accept no world map of 1 by 4 that was tried: too near"):
        planner.generate(rules, rows=1, cols=4, variant="far")
    assert planner.solve(planner.loads("map\nsize 2, 1\nstart = 0, 0\nexit = 1, 0\n", domain=rules)).cost == 1


def test_many_zones_are_kept_apart():
    problem = planner.generate("fellowship", rows=60, cols=60, counts={"members": 12}, solvable=False)
    orcs = [(*divmod(orc.attributes["at"], 60), orc.attributes["rank"]) for orc in problem.map.things["orc"]]
    assert (len(orcs), len(problem.map.things["member"]), {orc[2] for orc in orcs}) == (126, 12, {1, 2})
    assert all(abs(a[0] - b[0]) + abs(a[1] - b[1]) > a[2] + b[2] for a in orcs for b in orcs if a < b)


def test_only_the_proof_rules_out_unsolvable_maps():
    options = {"rows": 6, "cols": 6, "densities": {"walls": 0.4}}
    for solvable, statuses in ((True, {"solved"}), (False, {"solved", "unsolvable"})):
        problems = [planner.generate("forest", seed=seed, solvable=solvable, **options) for seed in range(25)]
        assert {planner.solve(problem).status for problem in problems} == statuses


@pytest.mark.parametrize(
    "rules", sorted((ROOT / "docs/examples").glob("*.rules")), ids=lambda path: path.stem
)
def test_the_example_worlds_get_a_generator(rules):
    assert planner.solve(planner.loads(text_of(rules, rows=6, cols=8), domain=rules)).status == "solved"


@pytest.mark.parametrize("domain", WALKERS)
def test_rules_with_no_block(tmp_path, domain):
    rules = tmp_path / "bare.rules"
    rules.write_text((ROOT / f"domains/{domain}/{domain}.rules").read_text().partition("\ngenerate\n")[0])
    assert planner.solve(planner.loads(text_of(rules, rows=6, cols=7), domain=rules)).length > 0


def test_rules_with_no_legend_use_the_own_syntax(tmp_path):
    rules = rules_file(
        tmp_path,
        "place exit\nparam pace: number\nthing flag(at: cell, colour: red | green, next: flag?)\n"
        f"cell wall: bool\ncell depth: 1..9\ncell link: cell?\nvar dog: cell\n{STEP}goal here == exit\n",
    )
    made = planner.generate(rules, rows=6, cols=7, counts={"flag": 3}, parameters={"pace": 0.125})
    (tmp_path / "map.txt").write_text(made.map.source.text)
    problem = planner.load(tmp_path / "map.txt")
    assert contents(problem) == contents(made)
    assert "pace = 0.125\n" in made.map.source.text
    assert (len(problem.map.things["flag"]), set(field(problem, "wall"))) == (3, {0, 1})


def test_a_map_for_an_edited_copy_of_bundled_rules_names_the_copy(tmp_path):
    rules = tmp_path / "forest.rules"
    rules.write_text((ROOT / "domains/forest/forest.rules").read_text() + "param mine = 1\n")
    (tmp_path / "map.txt").write_text(text_of(rules, variant="random_costs"))
    assert "mine" in planner.load(tmp_path / "map.txt").domain.givens
    assert text_of("forest", variant="random_costs").startswith("map forest\n")


def test_a_things_cell_can_be_fixed(tmp_path):
    block = "generate\n    flag: at cell(1, 2)\n"
    rules = rules_file(tmp_path, f"thing flag(at: cell)\ncell wall: bool\n{STEP}goal here.row == 0\n{block}")
    assert "flag at = (1, 2)\n" in text_of(rules)


def test_rows_of_spaces_survive(tmp_path):
    legend = 'format ragged, collection\nplace exit\ncell wall: bool\nlegend\n    " "\n    "S" start\n    "X" exit\n'
    rules = rules_file(tmp_path, f"{legend}{STEP}goal here == exit\n")
    problem = planner.loads(text_of(rules), domain=rules)
    assert (problem.rows, problem.columns, problem.map.present) == (9, 14, None)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("domain", "options", "cause"),
    [
        ("forest", {"rows": 0}, "from 1 up"),
        ("forest", {"seed": -1}, "from 0 up"),
        ("forest", {"rows": 5000, "cols": 5000}, "4096x4096"),
        ("forest", {"rows": 1, "cols": 1}, "no room"),
        ("forest", {"variant": "random"}, "random_costs"),
        ("forest", {"counts": {"wals": 1}}, "did you mean `walls`"),
        ("forest", {"counts": {"walls": 500}}, "no room for `walls`"),
        ("forest", {"counts": {"walls": 1}, "densities": {"walls": 0.1}}, "two amounts"),
        ("forest", {"counts": {"walls": 1, "|": 5}}, "two amounts"),
        ("forest", {"densities": {"walls": 1.5}}, "between 0 and 1"),
        ("forest", {"rows": 1, "cols": 5, "counts": {"walls": 1}}, "no solvable"),
        ("fellowship", {"rows": 4, "cols": 4, "counts": {"orcs": 9}}, "no room for `orcs`"),
        ("sokoban", {"counts": {"boxes": 3}}, "differ in number"),
        ("maze", {"counts": {"enemy": 2}}, "at most one"),
    ],
)
def test_requests_that_cannot_be_met(domain, options, cause):
    with pytest.raises(planner.InputError, match=cause):
        text_of(domain, **options)


def test_many_maps_go_to_a_folder(tmp_path):
    arguments = ("generate", "maze", "--rows", 9, "--cols", 14, "--seed", 4, "--count", 2)
    files = run(*arguments, "--out", tmp_path / "new", "--json").json["files"]
    assert files == [str(tmp_path / "new" / f"maze-000{seed}.txt") for seed in (4, 5)]
    assert (tmp_path / "new/maze-0005.txt").read_text() == text_of("maze", seed=5)
    assert run(*arguments).code == 2


def test_an_edited_map_is_not_overwritten(tmp_path):
    arguments = ("generate", "forest", "--rows", 9, "--cols", 14, "--seed", 1, "--out", tmp_path)
    assert (run(*arguments).code, run(*arguments).code) == (0, 0)
    edited = text_of("forest").replace(".", "|", 1)
    (tmp_path / "forest-0001.txt").write_text(edited)
    refused = run(*arguments)
    assert (refused.code, (tmp_path / "forest-0001.txt").read_text()) == (2, edited)
    assert "--force" in refused.err
    assert (run(*arguments, "--force").code, (tmp_path / "forest-0001.txt").read_text()) == (
        0,
        text_of("forest"),
    )


def test_a_map_from_a_users_rules_solves_from_anywhere(tmp_path, monkeypatch):
    (tmp_path / "kit").mkdir()
    (tmp_path / "kit/my rules.txt").write_text((ROOT / "docs/examples/keys.rules").read_text())
    monkeypatch.chdir(tmp_path / "kit")
    arguments = ("generate", "my rules.txt", "--rows", 6, "--cols", 7)
    printed, name = run(*arguments).out, run(*arguments, "--out", "maps").out.strip()
    monkeypatch.chdir(tmp_path)
    assert run("solve", "-", "--json", stdin=printed).json["domain"] == "keys"
    (tmp_path / "kit").rename(tmp_path / "handout")
    assert run("solve", f"handout/{name}", "--json").json["domain"] == "keys"


def test_rules_with_no_file_travel_with_their_map():
    domain = planner.loads(
        f"domain a\nplace exit\ncell wall: bool\n{STEP}goal here == exit\nmap\nsize 1, 2\nstart = 0, 0\nexit = 0, 1\n"
    ).domain
    assert planner.solve(planner.loads(text_of(domain))).length > 0


@pytest.mark.slow
def test_the_manuals_commands_and_block_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("planner.generator.suite._EFFORT", 2000)
    for command in re.findall(r"^planner (.*)", page("generate.md"), re.M):
        assert run(*shlex.split(command)).code == 0
    rules = rules_file(
        tmp_path,
        "place exit\nthing guard(at: cell, reach: int)\ncell wall, key, door: bool\ncell toll: 0..9 = 1\nlegend\n"
        f'    "."\n    "#" wall\n    "k" key\n    "D" door\n{STEP}goal here == exit\n'
        + next(block for block in blocks("generate.md") if block.startswith("generate\n")),
    )
    problem = planner.generate(rules, rows=9, cols=14, variant="muddy")
    assert (problem.start, len(problem.map.things["guard"])) == (7 * 14 + 1, 2)
    assert set(field(problem, "toll")) == {1, 2, 3, 7, 8, 9}
