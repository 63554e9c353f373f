"""Runs one student's program, heuristic or agent on one map. Each run has a scratch copy of the student's folder."""

import os
import re
import shlex
import shutil
import signal
import sys
from collections.abc import Callable
from contextlib import chdir
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from planner.grading.marks import Exercise, Mark
from planner.grading.projects import Project
from planner.language.diagnostics import InputError, listed
from planner.maps.text import clean_source
from planner.model.view import state_text
from planner.play.observations import UnusableAgent
from planner.play.session import play_game
from planner.render.compose import compose
from planner.render.story import Story, game_story, plan_story
from planner.render.svg import to_svg
from planner.search.audit import MOST_STATES, Audit, audit_heuristic
from planner.search.heuristics.user import read_heuristic
from planner.system.files import writing
from planner.system.limits import MEGABYTE, LimitReached, Limits
from planner.system.processes import Connection, Worker
from planner.system.programs import MOST_OUTPUT, children_cpu_seconds, end_descendants, run_program
from planner.system.streams import silence
from planner.validation.replay import Validation, graded

_MAP = "{map}"
_SHOWN_OUTPUT = 2000


@dataclass
class Examiner:
    """`timeout` bounds a program's run, one call of a heuristic, or one move of an agent."""

    written: str  # The command, or FILE.py:NAME.
    timeout: float
    megabytes: float
    time_limit: float | None
    max_expanded: int | None
    opponent: str | None

    def wanted(self) -> list[str]:
        """The names of the files that it may run."""
        file, _, name = self.written.rpartition(":")
        if not (file and name.isidentifier()) or os.path.isabs(file):
            hint = "write FILE.py:NAME, with the name that the file has in each student's folder"
            raise InputError(f"`{self.written}` does not say what to take from each student", hint=hint)
        return [Path(file).as_posix()]

    def check(self, exercise: Exercise) -> None:
        """Raises `InputError` for what no student could be blamed for."""

    def __call__(self, job: tuple[Exercise, Project]) -> Mark:
        exercise, project = job
        if project.is_empty:
            return Mark(exercise.row(status="missing", reason="the folder is empty"))
        if project.fault:
            return exercise.failure("unreadable", project.fault)
        before = children_cpu_seconds()
        with TemporaryDirectory(ignore_cleanup_errors=True) as made:
            scratch = os.path.realpath(made)
            try:
                copy = shutil.copytree(project.folder, Path(scratch, "work"), copy_function=shutil.copy)
            except OSError:
                return exercise.failure("unreadable", "the folder is too large to copy, or the disk is full")
            home = os.path.normpath(os.path.join(copy, project.home))
            mark = self.examine(exercise, home, scratch)
            end_descendants()
        after = children_cpu_seconds()

        def tidy(text: str) -> str:
            return text.replace(home + os.sep, "").replace(scratch + os.sep, "")

        return mark._replace(evidence=tidy(mark.evidence)).with_fields(
            reason=mark.row["reason"] and tidy(mark.row["reason"]),
            cpu_seconds=None if before is None or after is None else round(after - before, 3),
        )

    def examine(self, exercise: Exercise, home: str, scratch: str) -> Mark:
        raise NotImplementedError

    def _reference(self, home: str) -> str:
        """Of several files that fit a pattern, it takes the one that defines the name."""
        pattern, _, name = self.written.rpartition(":")
        files = sorted(Path(home).glob(pattern))
        if len(files) > 1:
            definition = re.compile(rb"(?m)^(?:(?:def|class) +%b\b|%b *=)" % (name.encode(), name.encode()))
            texts = {file.read_bytes(): file for file in files if file.is_file()}
            files = [file for text, file in texts.items() if definition.search(text)] or files[:1]
        if len(files) > 1:
            raise InputError(f"{listed((file.name for file in files), 'and')} each define `{name}`")
        if not files:
            raise InputError(f"there is no `{pattern}`")
        return f"{files[0].relative_to(home)}:{name}"


class ProgramExaminer(Examiner):
    def wanted(self) -> list[str]:
        program, *arguments = words = self._words()
        if not any(_MAP in word for word in words):
            hint = f'write {_MAP} where its path goes, as in "python3 bfs.py {_MAP}"'
            raise InputError("the command does not pass the map to the program", hint=hint)
        if operators := {"<", ">", ">>", "|", "&&", "||", ";", "2>&1"}.intersection(words):
            hint = f"""ask for one, as in "sh -c 'make -s && ./bfs < {_MAP}'\""""
            raise InputError(
                f"the command is run with no shell, so {listed(operators)} means nothing", hint=hint
            )
        is_students = bool(os.path.dirname(program)) and not os.path.isabs(program)
        if not (is_students or shutil.which(program)):
            hint = f"for a file in each student's folder, write `./{os.path.basename(program)}`"
            raise InputError(f"there is no program called `{program}`", hint=hint)
        names = [part for word in (words if is_students else arguments) for part in {word, *word.split()}]
        return [Path(name).as_posix() for name in names if Path(name).name and not os.path.isabs(name)]

    def check(self, exercise: Exercise) -> None:
        _map_file(exercise)

    def examine(self, exercise: Exercise, home: str, scratch: str) -> Mark:
        name, content = _map_file(exercise)
        map = Path(scratch, "map", name)  # A copy, so that no program can spoil it for the next.
        with writing("the temporary folder"):
            map.parent.mkdir()
            if os.path.isfile(rules := exercise.problem.domain.source.name):
                shutil.copyfile(rules, map.with_name(os.path.basename(rules)))  # The map may name them.
            map.write_bytes(content)
        command = [word.replace(_MAP, str(map)) for word in self._words()]
        try:
            run = run_program(command, home, scratch, self.timeout, self.megabytes)
        except OSError as error:
            return exercise.failure("crashed", f"`{command[0]}` cannot be started: {error.strerror}")
        if run.limit == "time":
            return exercise.failure("timeout", f"it did not finish within {self.timeout:g} s", run.errors)
        if run.limit:
            printed, held = f"printed more than {MOST_OUTPUT // MEGABYTE} MB", f"{self.megabytes:,.0f} MB"
            reason = printed if run.limit == "output" else f"took more than {held} of memory"
            return exercise.failure("crashed", f"it {reason}", run.errors)
        output = clean_source(run.output, "<output>")
        # Many programs, the planner too, exit with 1 after saying that there is no plan.
        may_deny = run.code > 0 and "Traceback" not in run.errors
        # Reading a long output takes seconds, and nothing in it could excuse a plain crash.
        mark = exercise.mark([output]) if run.code == 0 or may_deny else None
        if mark is None or (run.code and (mark.row["length"] != 0 or mark.row["cost"] == 0)):
            last_words = "".join(f": {line[:200]}" for line in run.errors.strip().splitlines()[-1:])
            return exercise.failure("crashed", f"it ended with {run.ending}{last_words}", run.errors)
        return mark._replace(evidence=output.text[:_SHOWN_OUTPUT]) if mark.row["status"] != "valid" else mark

    def _words(self) -> list[str]:
        try:
            return shlex.split(self.written.replace("\\", "/") if os.name == "nt" else self.written) or [""]
        except ValueError as error:
            raise InputError(f"the command cannot be read: {str(error).lower()}") from None


def _map_file(exercise: Exercise) -> tuple[str, bytes]:
    """A level of a collection gets a file of its own."""
    level = exercise.level
    path = Path(level.file)
    if len(level.levels) == 1 and path.suffix != ".scen":
        return path.name, path.read_bytes()
    if path.suffix == ".scen":
        raise InputError("a program needs each map in one file, and a query is not", file=level.file)
    return f"{path.stem}-{level.number}.txt", level.levels.texts(level.number)[-1].encode() + b"\n"


class HeuristicExaminer(Examiner):
    def examine(self, exercise: Exercise, home: str, scratch: str) -> Mark:
        silence(1, 2)  # What a whole class prints would bury the marks.
        seconds = self.time_limit and 2 * self.time_limit + self.timeout  # The audit keeps its own limit.
        try:
            with chdir(home), Worker(self._audit, exercise, self._reference(home), fork=True) as worker:
                answer = worker.receive(Limits(seconds, 2 * self.megabytes))
        except InputError as error:
            answer = error.message, ""
        except LimitReached as reached:
            return exercise.failure(*_ran_out(reached.limit))
        except ChildProcessError as error:
            if sys.platform != "win32" and worker.close() == -signal.SIGALRM:
                return exercise.failure("timeout", f"the heuristic gave no answer within {self.timeout:g} s")
            answer = f"the heuristic's process ended: {error}", ""
        return answer if isinstance(answer, Mark) else exercise.failure("crashed", *answer)

    def _audit(self, connection: Connection, exercise: Exercise, reference: str) -> None:
        try:
            function = self._in_time(read_heuristic, exercise.problem.domain, reference)
            limits, most = Limits(self.time_limit, self.megabytes), self.max_expanded
            audit = audit_heuristic(
                exercise.problem,
                lambda state: self._in_time(function, state),
                limits,
                MOST_STATES if most is None else most,
            )
        except InputError as error:
            connection.send((error.message, getattr(error, "traceback", "")))
        else:
            connection.send(_audit_mark(exercise, audit))

    def _in_time(self, function: Callable[..., Any], *arguments: object) -> Any:
        """The alarm ends this process, whatever the function is doing."""
        if sys.platform == "win32":
            return function(*arguments)
        signal.setitimer(signal.ITIMER_REAL, self.timeout)
        try:
            return function(*arguments)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)


def _audit_mark(exercise: Exercise, audit: Audit) -> Mark:
    row = exercise.row(admissible=audit.admissible, consistent=audit.consistent, expanded=audit.expanded)
    problem, example = exercise.problem, audit.counterexample
    if example:
        row |= {"status": "invalid", "reason": f"{example.place(problem)}, {example.fault(problem)}"}
        story = plan_story(problem, example.shown_moves, example.state)._replace(caption=example.caption)
        return Mark(row, _drawn(exercise, story._replace(status=None)), state_text(problem, example.state))
    if audit.admissible and audit.consistent:
        return Mark(row | {"status": "valid"})
    # If the planner's own search kept within the same limits, the map is not to blame.
    if not (audit.states or exercise.best.limit) and audit.limit in ("time", "memory"):
        status, reason = _ran_out(audit.limit)
        return Mark(row | {"status": status, "reason": f"{reason} on the first state"})
    reason = f"no fault in the {audit.states:,} states that were checked before the {audit.limit} limit"
    return Mark(row | {"status": "undecided", "reason": reason})


class AgentExaminer(Examiner):
    def check(self, exercise: Exercise) -> None:
        play_game(exercise.problem, agent=_Resigner, opponent=self.opponent)

    def examine(self, exercise: Exercise, home: str, scratch: str) -> Mark:
        silence(1, 2)  # What a whole class prints would bury the marks.
        opponent = self.opponent
        if opponent and os.path.exists(opponent):
            opponent = os.path.abspath(opponent)
        try:
            reference = self._reference(home)
        except InputError as error:
            return exercise.failure("crashed", error.message)
        play = partial(play_game, exercise.problem, agent=reference, opponent=opponent, timeout=self.timeout)
        try:
            with chdir(home):
                game = play(time_limit=self.time_limit, memory_limit=self.megabytes)
        except UnusableAgent as error:
            return exercise.failure("crashed", error.message)
        if game.status == "won":
            won = Validation(status="valid", length=game.turns, cost=game.cost)
            return Mark(exercise.row(**graded(exercise.problem, won, exercise.best).to_json()))
        if game.status == "stuck" and exercise.best.status == "unsolvable":
            return Mark(
                exercise.row(status="valid", length=game.turns, remark="it gave up, and no plan exists")
            )
        if game.limit:
            status, reason = _ran_out(game.limit)
        else:
            status, reason = game._failure or "invalid", game.reason or _ENDINGS[game.status]
        picture = _drawn(exercise, game_story(exercise.problem, game._record)) if exercise.draws else ""
        return Mark(exercise.row(status=status, reason=reason, length=game.turns), picture, game.traceback)


_ENDINGS = {
    "stuck": "the agent gave up",
    "move-limit": "the agent ran out of moves",
    "lost": "the agent lost",
}


class _Resigner:
    def act(self, observation: object) -> None:
        return None


def _ran_out(limit: str) -> tuple[str, str]:
    """The status and the reason of a run that reached a limit."""
    return "timeout" if limit == "time" else "crashed", f"it ran out of {limit}"


def _drawn(exercise: Exercise, story: Story) -> str:
    return to_svg(compose(story)) if exercise.draws else ""
