"""`--explain` names the lines of the rules that take the most work."""

import re
from itertools import count

from helpers.worlds import World, native

from planner import solve
from planner.model import instance

RULES = """\
    domain lamps
    cell lit: bool
    cell far: int = max(c: cell, distance(c, this))
    legend
        "."
        "@" start
    def glare = sum(c: cell, distance(c, here) if c.lit else 1)
    action step(d: direction)
        move d
        here.lit = true
        require glare > 0
    goal here == cell(3, 3)
    """
ROOM = native(["@" + "." * 11, *["." * 12] * 11])


def line_about(topic, result):
    return next((line for line in result.explanation if line.startswith(f"{topic}:")), None)


def test_the_work_in_a_function_counts_for_its_line():
    problem = World(RULES, ROOM).problem()
    first, second = (line_about("rules", solve(problem, search="ucs", without="diagrams")) for _ in range(2))
    assert re.fullmatch(r"rules: about [\d,]+ instructions run; line 7 takes (9\d|100)%.*", first)
    earlier, later = (int(line.split()[2].replace(",", "")) for line in (first, second))
    assert later <= earlier  # An earlier solve's work is not counted again.


def test_loading_is_counted_by_the_declaration(monkeypatch):
    ticks, slow = count(), instance._from_rules

    def from_rules(problem, variable, *others):
        for _ in range(1000 if variable.name == "far" else 0):
            next(ticks)
        return slow(problem, variable, *others)

    monkeypatch.setattr(instance, "thread_time", lambda: next(ticks) / 1000)
    monkeypatch.setattr(instance, "_from_rules", from_rules)
    assert re.match(
        r"loading: line 3 takes (99|100)% \(1\.0", line_about("loading", solve(World(RULES, ROOM).problem()))
    )


def test_little_work_gets_no_line():
    rules = RULES.replace("cell(3, 3)", "cell(0, 1)")
    assert line_about("rules", solve(World(rules, "@.").problem())) is None
