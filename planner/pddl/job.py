"""What the worker is asked to do, and the files in its folder through which it is asked and answers."""

from typing import NamedTuple

from planner.pddl.strips import Ground, Task

JOB = "job.pickle"
ANSWERS = "answers.jsonl"


class Job(NamedTuple):
    task: Task
    engine: str | None
    plan: list[Ground] | None  # To validate.
