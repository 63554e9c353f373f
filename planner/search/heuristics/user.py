"""Reads a user's heuristic, fits it to a task, and says what went wrong with it."""

import math
import os
import re
import sys
import traceback
from contextlib import redirect_stdout, suppress
from functools import lru_cache, partial
from typing import Any, NoReturn, TypeAlias

from planner.containers.costs import MAX_COST
from planner.control._meter import Meter
from planner.grounding.translation import Translation
from planner.language.diagnostics import InputError, Source, Span, did_you_mean
from planner.language.domain import Domain
from planner.language.queries import check_expression
from planner.language.tree import SCALE, Expr
from planner.language.typing_rules import numeric
from planner.machine._machine import Machine
from planner.machine.assembler import Assembler
from planner.machine.bytecode import Label
from planner.machine.statements import compiler_for
from planner.model.frames import Undefined
from planner.model.overflow import refuse_overflow
from planner.model.state import State
from planner.model.view import StateView, state_text
from planner.search.heuristics._user import ExpressionHeuristic, FunctionHeuristic, UserHeuristic
from planner.search.result import HEURISTICS, HeuristicFunction
from planner.system.user_code import load_name, split_reference, summary

Written: TypeAlias = Expr | HeuristicFunction
FINE_UNIT = 10**6  # Where costs are whole and estimates need not be, both are counted in millionths.
_REFERENCE = re.compile(r".+\.py(:[^:]*)?", re.IGNORECASE)
_MOST_FRAMES = 12


class HeuristicError(InputError):
    """A function from a file has raised an exception."""

    traceback = ""

    def __str__(self) -> str:
        return f"{self.traceback}{super().__str__()}"


def file_of(heuristic: str) -> str | None:
    """The file that `FILE.py:FUNCTION` names, which must exist."""
    return split_reference(heuristic.strip())[0] if _REFERENCE.fullmatch(heuristic.strip()) else None


def read_heuristic(domain: Domain, heuristic: str | HeuristicFunction) -> Written:
    """A batch asks once for each row, so a text is checked once, and a file is run again only if it has changed."""
    if callable(heuristic):
        return heuristic
    if file_of(heuristic):
        return _function(heuristic.strip())
    return _expression(domain, heuristic)


def fitted(written: Written, translation: Translation, meter: Meter) -> tuple[UserHeuristic, int]:
    """The core's heuristic, and what an estimate of 1 is held as."""
    is_whole = isinstance(written, Expr) and written.type.kind == "int"
    unit = max(translation.problem.domain.cost_unit, 1 if is_whole else FINE_UNIT)
    if not isinstance(written, Expr):
        return FunctionHeuristic(
            translation.task.layout, partial(_estimate, written, translation, meter, unit), meter
        ), unit
    refuse_overflow(translation.problem, [], [written])
    assembler, undefined = Assembler(translation.problem, is_concrete=True), Label()
    compiler = compiler_for(assembler, {variable: n for n, variable in enumerate(translation.declarations)})
    assembler.add_entry(0, assembler.address, ())
    assembler.emit("accept", left=compiler.value(written, undefined))
    assembler.place(undefined)
    assembler.emit("refuse")
    machine = Machine(compiler.program(), translation.task.variables, meter)
    factor, divisor = (unit, 1) if is_whole else (1, SCALE // unit)
    explain = partial(_undefined, written, translation)
    return ExpressionHeuristic(translation.task.layout, machine, factor, divisor, explain), unit


@lru_cache(maxsize=32)
def _expression(domain: Domain, text: str) -> Expr:
    source = Source("heuristic", " ".join(text.splitlines()))
    word = text.strip()
    if not word or (word.isidentifier() and word not in domain.names):
        usage = "write `auto`, `zero`, `distance`, an expression of the rules, or FILE.py:FUNCTION"
        hint = did_you_mean(word, [*HEURISTICS, *domain.names], usage)
        raise InputError(f"there is no heuristic called `{word}`", hint=hint)
    return numeric(check_expression(domain, source))


def _function(reference: str) -> HeuristicFunction:
    """What it prints goes to standard error, so that it cannot spoil a result."""
    path, name = split_reference(reference)
    with redirect_stdout(sys.stderr):
        function = load_name(reference)
    if not callable(function):
        raise InputError(f"`{name}` is not a function", hint=f"write `def {name}(state):`", file=path)

    def estimate(state: StateView) -> Any:
        try:
            with redirect_stdout(sys.stderr):
                return function(state)
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            raise _raised(error, path, state) from error

    return estimate


def _raised(error: BaseException, path: str, state: StateView) -> HeuristicError:
    """Shows the user's frames, and none of the planner's."""
    package = os.path.dirname(sys.modules["planner"].__file__ or "") + os.sep
    frames = [f for f in traceback.extract_tb(error.__traceback__) if not f.filename.startswith(package)]
    lines = [frame.lineno for frame in frames if frame.filename == os.path.abspath(path)]
    span = None
    if lines and lines[-1]:
        import linecache

        source = Source(path, "".join(linecache.getlines(os.path.abspath(path))))
        line = source.line(lines[-1])
        span = Span(source, lines[-1], len(line) - len(line.lstrip()) + 1, len(line))
    title = f"the heuristic raised {summary(error)}, in {state!r}"
    shown = HeuristicError(
        title, span, hint="" if frames else "it must take one argument, the state", file=path
    )
    if frames:
        stack = "".join(traceback.format_list(frames[-_MOST_FRAMES:]))
        shown.traceback = f"Traceback (most recent call last):\n{stack}{summary(error)}\n\n"
    return shown


def _estimate(
    function: HeuristicFunction, translation: Translation, meter: Meter, unit: int, packed: bytes
) -> int:
    state = translation.unpack(packed)
    try:
        value = meter.limits.call_user_code(function, StateView(translation.problem, state))
    except Exception as error:
        error.add_note(f"The heuristic was called {_in(translation, state)}")
        raise
    with suppress(TypeError, ValueError):
        if isinstance(value, int):
            return max(-1, min(value * unit, MAX_COST))
        if not math.isnan(value):
            return round(max(-1, min(float(value) * unit, MAX_COST)))
    hint = "does every path through the function end in `return`?" if value is None else ""
    title = f"the heuristic gave {value!r:.60} instead of a number, {_in(translation, state)}"
    raise InputError(title, hint=hint or "return an int, a float, or `math.inf` for a dead end")


def _undefined(expr: Expr, translation: Translation, packed: bytes) -> NoReturn:
    state = translation.unpack(packed)
    try:
        translation.problem.evaluator.value(expr, state)
    except Undefined as error:
        title = f"the heuristic has no value {_in(translation, state)}"
        hint = "test for that case first, as in `0 if ... == none else ...`"
        raise InputError(title, error.expr.span or expr.span, error.why, hint) from None
    raise RuntimeError("the core and the rules disagree on the value of a heuristic")


def _in(translation: Translation, state: State) -> str:
    return f"in <state: {state_text(translation.problem, state)}>"
