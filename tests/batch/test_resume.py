import json
import os
import resource
import signal
import sys
from dataclasses import replace
from hashlib import sha256
from importlib import import_module

import psutil
import pytest
from helpers.command_line import (
    DETOUR,
    ENDLESS,
    LEVELS,
    eventually,
    finished,
    run,
    run_apart,
    started,
    written,
)

import planner

pytestmark = pytest.mark.slow


@pytest.fixture
def out(tmp_path):
    return tmp_path / "rows.jsonl"


@pytest.fixture
def levels(tmp_path):
    return written(tmp_path, "levels.txt", LEVELS)


def batch(out, *arguments, **options):
    """The outcome, and the file's lines afterwards. A row that was solved again differs in its time."""
    command = run_apart if options else run
    return command("batch", *arguments, "--out", out, **options), out.read_text().splitlines()


def set_aside(out):
    return out.with_name("rows.replaced.jsonl").read_text().splitlines()


def field(lines, name):
    return [json.loads(line)[name] for line in lines]


def test_a_finished_run_is_not_repeated(out, levels):
    first, before = batch(out, levels)
    second, after = batch(out, levels)
    assert (first.out, field(before, "level")) == ("", [1, 2, 3])
    assert after == before
    assert "3 kept from an earlier run" in second.err


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_run_resumes(tmp_path, out, levels, number):
    slow = written(tmp_path, "slow.txt", ENDLESS)
    arguments = (slow, levels, "--search", "ids", "--jobs", 2)  # It would never run out of memory either.
    with started("batch", *arguments, "--out", out) as process:
        eventually(lambda: out.exists() and out.read_text().count("\n") == 3)
        assert "another batch is writing" in run_apart("batch", levels, "--out", out).err
        process.send_signal(number)
        finished(process)
    early = out.read_text().splitlines()
    outcome, lines = batch(out, *arguments, "--max-expanded", 100)
    assert outcome.code == 3
    assert field(lines, "status")[0] == "gave-up"
    assert lines[1:] == early
    assert {path.name for path in tmp_path.iterdir()} == {"slow.txt", "levels.txt", "rows.jsonl"}


def test_a_torn_last_row_is_made_again(out, levels):
    _, before = batch(out, levels)
    out.write_text(f"{before[1]}\n{before[2][:30]}")
    _, after = batch(out, levels)
    assert (field(after, "level"), after[1]) == ([1, 2, 3], before[1])


@pytest.mark.parametrize(("old", "new"), [(b"\n", b"\r"), (b"\n", b","), (b'"solved"', b'"Solved"')])
def test_a_damaged_file_is_refused_whole(out, levels, old, new):
    batch(out, levels)
    out.write_bytes(damaged := out.read_bytes().replace(old, new))
    outcome, _ = batch(out, levels)
    assert (outcome.code, out.read_bytes()) == (2, damaged)
    assert "line 1 is not a row" in outcome.err


def test_force_never_empties_a_file_with_rows_in_it(out, levels):
    batch(out, levels)
    out.write_text(text := f"# My results\n{out.read_text()}")
    assert ("line 1 is not a row" in batch(out, levels, "--force")[0].err, out.read_text()) == (True, text)


def test_a_whole_last_row_needs_no_line_end(out, levels):
    _, before = batch(out, levels)
    out.write_text(before[0])
    _, after = batch(out, levels)
    assert (field(after, "level"), after[0]) == ([1, 2, 3], before[0])


def test_only_a_changed_level_is_redone_and_its_old_answer_is_set_aside(out, levels):
    _, before = batch(out, levels)
    levels.write_text(LEVELS.replace("#@ $.#", "# @$.#"))
    _, after = batch(out, levels)
    assert (field(after, "cost"), after[::2]) == ([1, 1, None], before[::2])
    assert set_aside(out) == [before[1]]


def test_the_row_of_a_removed_level_goes_only_on_request(out, levels):
    batch(out, levels)
    levels.write_text(LEVELS[LEVELS.index("; second") :])
    for _ in range(2):
        _, lines = batch(out, levels)
        assert (field(lines, "title"), field(lines, "level")) == (["first", "second", "stuck"], [None, 1, 2])
    assert batch(out, levels, "--prune")[1] == lines[1:]
    assert set_aside(out) == lines[:1]


@pytest.mark.parametrize("mistake", ["map.tx", "map.txt --search ucs --max-expanded 0"])
def test_pruning_deletes_no_answer(tmp_path, out, monkeypatch, mistake):
    monkeypatch.chdir(tmp_path)
    _, before = batch(out, written(tmp_path, "map.txt", DETOUR))
    outcome, after = batch(out, *mistake.split(), "--prune")
    assert (len(after), set_aside(out)) == (1, before)
    assert "moved 1 replaced result" in outcome.err


@pytest.mark.parametrize("kept", [3, 30, None], ids=["barely begun", "torn", "no line end"])
def test_the_last_line_of_the_replaced_file_is_mended(out, levels, kept):
    _, before = batch(out, levels)
    out.with_name("rows.replaced.jsonl").write_text(before[0][:kept])
    batch(out, levels, "--level", 3, "--prune")
    assert set_aside(out) == ([] if kept else before[:1]) + before[:2]


def test_a_replaced_file_that_is_not_a_batchs_is_refused_before_the_work(tmp_path, out, levels):
    notes = written(tmp_path, "rows.replaced.jsonl", "my notes")
    assert (run("batch", levels, "--out", out).code, notes.read_text(), out.exists()) == (
        2,
        "my notes",
        False,
    )


@pytest.mark.parametrize("mistake", [("--set", "typo=1"), ("--domain", "fellowship"), ("--start", "99,99")])
@pytest.mark.parametrize("flags", [(), ("--prune",)])
def test_an_error_never_replaces_a_result(out, levels, mistake, flags):
    _, before = batch(out, levels)
    outcome, after = batch(out, levels, *mistake, *flags)
    assert (outcome.code, after) == (2, before)
    assert "its earlier result is kept" in outcome.err


def test_giving_up_never_replaces_an_answer(tmp_path, out):
    map = written(tmp_path, "map.txt", DETOUR)
    batch(out, map)
    for most in (0, 1):
        _, lines = batch(out, map, "--search", "ucs", "--max-expanded", most)
        assert field(lines, "status") == ["solved", "gave-up"]


def test_results_follow_a_renamed_folder(tmp_path, out):
    old, new = written(tmp_path, "old/levels.txt", LEVELS).parent, tmp_path / "new"
    _, before = batch(out, old)
    old.rename(new)
    outcome, lines = batch(out, old, "--prune")
    assert (outcome.code, lines[:3]) == (2, before)
    assert batch(out, new)[1] == [
        json.dumps(json.loads(line) | {"file": str(new / "levels.txt")}) for line in before
    ]


def test_results_are_reused_from_another_folder(tmp_path, out, monkeypatch):
    written(tmp_path, "maps/levels.txt", LEVELS)
    monkeypatch.chdir(tmp_path)
    _, before = batch(out, "maps")
    monkeypatch.chdir("maps")
    _, after = batch(out, "levels.txt")
    assert (field(after, "seconds"), field(after, "file")) == (field(before, "seconds"), ["levels.txt"] * 3)


def test_results_are_reused_after_a_level_is_inserted(out, levels):
    _, before = batch(out, levels)
    levels.write_text("; new\n#######\n#@  $.#\n#######\n\n" + LEVELS)
    _, after = batch(out, levels)
    assert (field(after, "level"), field(after, "cost")) == ([1, 2, 3, 4], [3, 1, 2, None])
    assert field(after, "seconds")[1:] == field(before, "seconds")


def test_a_copy_of_a_file_shares_its_results_and_leaves_its_rows(tmp_path, out, levels):
    _, before = batch(out, levels)
    _, after = batch(out, written(tmp_path, "copy.txt", LEVELS))
    assert (after[:3], field(after[3:], "seconds")) == (before, field(before, "seconds"))


def test_a_mended_level_loses_its_error_row(out, levels):
    levels.write_text(LEVELS.replace("#@ $.#", "#@@$.#"))
    assert field(batch(out, levels)[1], "status") == ["solved", "error", "unsolvable"]
    levels.write_text(LEVELS)
    assert field(batch(out, levels)[1], "status") == ["solved", "solved", "unsolvable"]


def test_a_sorted_file_keeps_its_permissions_and_is_closed_before_it_is_replaced(out, levels, monkeypatch):
    def as_on_windows(draft, target, rename=os.replace):
        assert target not in [file.path for file in psutil.Process().open_files()]
        rename(draft, target)

    _, before = batch(out, levels)
    out.write_text("\n".join(reversed(before)))
    out.chmod(0o640)
    monkeypatch.setattr(os, "replace", as_on_windows)
    assert (batch(out, levels)[1], out.stat().st_mode & 0o777) == (before, 0o640)


def test_a_file_that_a_windows_editor_saved(out, levels):
    _, before = batch(out, levels)
    out.write_text("\n".join(before[1:]) + "\n\n", encoding="utf-8-sig", newline="\r\n")
    _, after = batch(out, levels)
    assert (field(after, "level"), after[1:]) == ([1, 2, 3], before[1:])


def test_a_renamed_level_gets_its_new_title(out, levels):
    batch(out, levels)
    levels.write_text(LEVELS.replace("second", "renamed"))
    assert field(batch(out, levels)[1], "title") == ["first", "renamed", "stuck"]


def test_changed_rules_or_options_redo_a_row(tmp_path, out):
    forest = run("domains", "forest").out
    rules, map = written(tmp_path, "mine.rules", forest), written(tmp_path, "map.txt", DETOUR)
    arguments = (map, "--domain", rules)
    assert field(batch(out, *arguments)[1], "cost") == [5]
    assert field(batch(out, *arguments, "--search", "bfs")[1], "cost") == [7]
    assert field(batch(out, *arguments, "--start", "1,3")[1], "cost") == [1]
    rules.write_text(forest.replace("cost here.toll", "cost 2 * here.toll"))
    assert field(batch(out, *arguments, "--start", "1,3")[1], "cost") == [2]


def test_another_heuristic_or_an_edited_one_redoes_a_row(tmp_path, out, monkeypatch):
    def solve(problem, heuristic="auto", **options):
        return replace(planner.solve(problem, **options), expanded=len(heuristic))

    monkeypatch.setattr("planner.batch.solver.solve", solve)
    map, code = written(tmp_path, "map.txt", DETOUR), written(tmp_path, "mine.py", "def h(state): return 0")
    batch(out, map)
    mine = f"{code}:h"
    _, before = batch(out, map, "--heuristic", mine)
    assert (field(before, "expanded"), field(before, "options")[0]["heuristic"]) == ([len(mine)], mine)
    assert batch(out, map, "--heuristic", mine)[1] == before
    code.write_text("def h(state): return 1")
    assert "kept from" not in batch(out, map, "--heuristic", mine)[0].err
    code.unlink()
    assert "mine.py" in batch(out, map, "--heuristic", mine)[0].err


@pytest.mark.parametrize(
    ("code", "module"),
    [
        ("from weights import W\ndef h(state): return W", "weights.py"),
        ("def h(state):\n    import middle\n    return middle.W", "weights.py"),
        ("from kit.weights import W\ndef h(state): return W", "kit/weights.py"),
        ("W = __import__('wei' + 'ghts').W\ndef h(state): return W", "weights.py"),
        (
            "import sys\nsys.path.append('lib')\nimport weights\ndef h(state): return weights.W",
            "lib/weights.py",
        ),
    ],
    ids=["beside", "inside a function", "package", "by name", "elsewhere"],
)
def test_an_edited_module_of_the_heuristic_redoes_a_row(tmp_path, out, monkeypatch, code, module):
    monkeypatch.chdir(tmp_path)
    written(tmp_path, "mine.py", code)
    written(tmp_path, "middle.py", "from weights import W")
    command = (written(tmp_path, "map.txt", DETOUR), "--heuristic", "mine.py:h")
    for weight, is_reused in [(0, False), (0, True), (1, False)]:
        written(tmp_path, module, f"W = {weight}")
        outcome, _ = batch(out, *command)
        assert (outcome.code, "kept from" in outcome.err) == (0, is_reused)


READS = "import pathlib\nW = int(pathlib.Path('weights.txt').read_text())\n"
ESTIMATES = "def h(state): return W * state.here[0]"


@pytest.mark.parametrize(
    "code",
    [
        READS,
        "from model import W\n",
        "import numpy\nW = numpy.loadtxt('weights.txt')\n",
        f"import time\nprint(time.time(), file=open('log.txt', 'a'))\n{READS}",
        f"import os\nif not os.path.exists('table'): open('table', 'w').write('1')\nelse: open('table')\n{READS}",
    ],
    ids=["directly", "in a module", "through a library", "with a log", "with a cache"],
)
def test_changed_data_of_the_heuristic_redoes_a_row(tmp_path, out, monkeypatch, code):
    monkeypatch.chdir(tmp_path)
    written(tmp_path, "mine.py", code + ESTIMATES)
    written(tmp_path, "model.py", READS)
    command = (written(tmp_path, "map.txt", DETOUR), "--heuristic", "mine.py:h")
    for weight, is_reused in [(0, False), (0, True), (1, False)]:
        written(tmp_path, "weights.txt", str(weight))
        outcome, _ = batch(out, *command)
        assert (outcome.code, "kept from" in outcome.err) == (0, is_reused)


def test_so_does_the_data_of_a_module_that_the_caller_has_imported(tmp_path, out, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    written(tmp_path, "mine.py", f"from trained import W\n{ESTIMATES}")
    written(tmp_path, "trained.py", READS)
    written(tmp_path, "weights.txt", "0")
    monkeypatch.setitem(sys.modules, "trained", import_module("trained"))
    command = (written(tmp_path, "map.txt", DETOUR), "--heuristic", "mine.py:h")
    batch(out, *command)
    written(tmp_path, "weights.txt", "nonsense")
    assert "ValueError" in batch(out, *command)[0].err


def test_a_heuristic_with_no_data_is_hashed_by_its_code_alone(tmp_path, out):
    map, helper = written(tmp_path, "map.txt", DETOUR), written(tmp_path, "helper.py", "W = 0")
    start = f"import numpy, planner, psutil\nplanner.loads({DETOUR!r})\npsutil.virtual_memory()\n"
    code = written(tmp_path, "mine.py", f"{start}from helper import W\n{ESTIMATES}")
    (options,) = field(batch(out, map, "--heuristic", f"{code}:h")[1], "options")
    expected = sha256(code.read_bytes() + b"\0" + helper.read_bytes()).hexdigest()[:16]
    assert options["heuristic_hash"] == expected


def test_a_row_that_gave_up_is_redone_only_under_other_limits(tmp_path, out):
    arguments = (written(tmp_path, "map.txt", DETOUR), "--search", "ucs", "--max-expanded")
    _, before = batch(out, *arguments, 1)
    again, after = batch(out, *arguments, 1)
    assert (again.code, after) == (3, before)
    assert field(batch(out, *arguments, 1000)[1], "status") == ["solved"]


def test_a_tighter_limit_does_not_lose_the_row_of_a_huge_map(tmp_path, out):
    huge = written(tmp_path, "huge.txt", "ST" + "." * 1098 + ("\n" + "." * 1100) * 1099)
    _, before = batch(out, huge)
    assert (field(before, "cost"), batch(out, huge, "--time-limit", 0.001)[1]) == ([1], before)


def test_the_rows_of_other_inputs_are_left_alone(tmp_path, out, levels):
    _, before = batch(out, levels)
    _, after = batch(out, written(tmp_path, "map.txt", DETOUR))
    assert (after[:3], len(after)) == (before, 4)


def test_a_file_that_is_not_a_batchs_is_not_touched(tmp_path, levels):
    notes = written(tmp_path, "notes.txt", "my notes")
    other = written(tmp_path, "other.json", '{"file": "mine"}')
    for target, text in [(notes, "my notes"), (other, '{"file": "mine"}'), (levels, LEVELS)]:
        assert run("batch", levels, "--out", target).code == 2
        assert target.read_text() == text


def test_a_full_disk_leaves_whole_rows(out, levels):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600, 600))

    outcome, lines = batch(out, levels, "--jobs", 1, preexec_fn=small_disk)
    assert outcome.code == 2
    assert "cannot write the file" in outcome.err
    assert field(lines, "level") == [1]
    assert field(batch(out, levels)[1], "level") == [1, 2, 3]
