"""Rules past a limit are refused clearly, and rules just inside it work from end to end."""

import pytest
from helpers.search_support import Compiled
from helpers.worlds import World, cheapest

from planner import solve
from planner.language.diagnostics import InputError

pytestmark = pytest.mark.slow

MAP = "map\nsize 1, 3\nstart = (0, 0)\n"


def rules(declarations="", body="", goal="here.column == 2"):
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    head = "domain big\nvar n: 0..3\nvar flag: bool\nvar has[direction]: bool\nvar next[0..3]: 0..3\n"
    return f"{head}{declarations}\naction step(d: direction)\n    move d\n{lines}goal {goal}\n"


def worked(text):
    problem = World(text, MAP).problem()
    assert Compiled(problem).task.labels
    return cheapest(problem)


def nest(template, core, depth):
    for level in range(depth):
        core = template.replace("#", str(level)).format(core)
    return core


def stairs(head, depth, last):
    return "".join(f"{' ' * level}{head}\n" for level in range(depth)) + " " * depth + last


def numbered(template, count, separator="\n"):
    return separator.join(template.format(n, n + 1) for n in range(count))


NESTED = {
    "brackets": lambda k: rules(body="require " + nest("({})", "true", k)),
    "not": lambda k: rules(body="require flag == " + f"({nest('not {}', 'flag', k)})"),
    "sum": lambda k: rules(body="cost " + nest("{} + n", "1", k)),
    "calls": lambda k: rules(body="cost " + nest("max(n, {})", "1", k)),
    "steps": lambda k: rules(body="let far = " + nest("{} + d", "here", k)),
    "indices": lambda k: rules(body="n = " + nest("next[{}]", "n", k)),
    "conditionals": lambda k: rules(body="cost " + nest("0 if flag else {}", "1", k)),
    "mixed logic": lambda k: rules(body="require " + nest("(flag or not flag and {})", "true", k // 2)),
    "tabled": lambda k: rules(body="require " + nest("any x#: 0..0: {}", "not flag", k)),
    "unrolled": lambda k: rules(body="require " + nest("all x#: 0..0: {}", "next[x0] == 0", k)),
    "goal": lambda k: rules(goal=nest("all x#: 0..0: {}", "here.column == 2", k)),
    "if": lambda k: rules(body=stairs("if not flag", k, "cost 1")),
    "else": lambda k: rules(
        body="".join(f"{' ' * i}if flag\n{' ' * i} lose\n{' ' * i}else\n" for i in range(k))
        + " " * k
        + "cost 1"
    ),
    "elif": lambda k: rules(body="if flag\n lose\n" + numbered("elif here.row == {1}\n lose", k)),
    "functions": lambda k: rules("def f0 = 1\n" + numbered("def f{1} = f{0}", k), f"cost f{k}"),
    "inlined in ifs": lambda k: rules(
        "def deep = " + nest("max(n, {})", "1", 96), stairs("if not flag", k, "require deep == deep\n")
    ),
}


@pytest.mark.parametrize("shape", NESTED)
def test_nesting_just_under_the_limit_works(shape):
    assert worked(NESTED[shape](96)) == 2


@pytest.mark.parametrize("depth", [106, 250])
@pytest.mark.parametrize("shape", NESTED)
def test_nesting_over_the_limit_is_refused(shape, depth):
    with pytest.raises(InputError, match="nested more than 100 deep") as caught:
        worked(NESTED[shape](depth))
    assert caught.value.line


@pytest.mark.parametrize("template", ["({})", "not {}"])
def test_the_limit_is_exactly_a_hundred(template):
    assert worked(rules(goal=nest(template, "true", 100))) == 0
    with pytest.raises(InputError, match="nested more than 100 deep"):
        worked(rules(goal=nest(template, "true", 101)))


LONG = {
    "and": rules(body="require " + " and ".join(["not flag"] * 2000)),
    "or": rules(goal=numbered("here.row == {1}", 2000, " or ") + " or here.column == 2"),
    "options": rules(goal=f"here.column in ({numbered('n + 2 + {0}', 1000, ', ')})"),
    "goals": rules(goal="here.column == 2" + "\ngoal not flag" * 2000),
    "lets": rules(body=numbered("let x{0} = n", 1500)),
    "parameters": rules(
        f"def f({numbered('x{0}: int', 1500, ', ')}) = 1", f"cost f({', '.join('n' * 1500)})"
    ),
    "fields in a chain": rules(
        "cell c0: int = 1\n" + numbered("cell c{1}: int = c{0}", 1500) + "\nlet last = start.c1500",
        "cost last",
    ),
}


@pytest.mark.parametrize("shape", LONG)
def test_what_is_long_is_not_deep(shape):
    assert worked(LONG[shape]) == 2


FLAGS = numbered("var f{0}: bool", 40)
DOUBLING = "def f0 = n\n" + numbered("def f{1} = f{0} + f{0}", 11)
MANY_PATHS = {
    "ifs": rules(FLAGS, numbered("if f{0}\n n = 1", 40)),
    "one test": rules(FLAGS, "require " + numbered("(f{0} or here.row < {1} + 1)", 39, " and ")),
    "a count": rules("var on[1..60]: bool", "on[1] = true\ncost count(i: 1..60 where on[i])"),
    "aliases": rules("cell mark: bool", numbered("cell(n, {0} % 3).mark = true", 60)),
    "a long path": rules(body=numbered("require here.row != {1} + 9", 1500)),
    "assignments": rules(body="n = max(n, 0)\n" * 250),
    "doubling lets": rules(body="let x0 = n\n" + numbered("let x{1} = x{0} + x{0}", 60)),
}


@pytest.mark.parametrize("case", MANY_PATHS)
def test_no_number_of_paths_stops_the_search(case):
    problem = World(MANY_PATHS[case], MAP).problem()
    assert solve(problem).cost == cheapest(problem) == 2


REFUSED = {
    "counter": (rules("var wide: 0..1000001"), "the range of `wide` is too wide"),
    "counter from the map": (rules("var wide: 0..columns * 1000000000"), "the range of `wide` is too wide"),
    "index": (rules("var wide[0..1000000000]: bool"), "the range of `wide` is too wide"),
    "quantifier": (rules(goal="any i: 0..1000000000: false"), "this range is too wide"),
    "moves": (rules("action many(a: 1..1000000000, b: 1..1000000000)"), "more than 100,000 moves"),
    "doubling functions": (
        rules("def f0 = n\n" + numbered("def f{1} = f{0} + f{0}", 60)),
        "over 20,000 parts",
    ),
    "copied functions": (rules(DOUBLING, "cost f11\n" * 500), "over 100,000 parts"),
    "names": (rules(numbered("var v{0}: bool", 3000)), "more than 2,000 names"),
    "forward references": (rules(numbered("let k{0} = k{1}", 30) + "\nlet k30 = 1"), "wait for each other"),
    "length": (rules("# padding\n" * 30_000), "longer than 200,000 characters"),
    "literal": (rules(body="cost " + "9" * 5000), "this number is too large"),
    "legend": (rules('legend\n    "!".."\U0010fffd"'), "more than 250 characters"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_what_would_blow_up_is_refused(case):
    text, message = REFUSED[case]
    with pytest.raises(InputError, match=message) as caught:
        worked(text)
    assert caught.value.line


def test_the_widest_counter_is_accepted():
    assert worked(rules("var wide: 0..1000000")) == 2
