"""Makes a puzzle by playing backwards from its solution, which leaves a plan that needs no search."""

from collections.abc import Iterator
from itertools import chain

from planner.generator.draft import Crowded, Draft
from planner.generator.recipe import Ingredient
from planner.generator.snapshots import snapshot
from planner.model.interpreter import Step
from planner.model.problem import Problem
from planner.model.state import State


def scrambled(draft: Draft, problem: Problem, moves: int) -> Draft:
    """The draft after a random walk over moves that can be undone. `problem` is the draft as it stands."""
    state = before = problem.initial
    labels, way_back = list(problem.moves), []
    for _ in range(moves):
        steps = _reversible(problem, state, draft.rng.shuffled(labels))
        step = next(steps, None)
        if step and step[0] == before:
            step = next(steps, step)
        if not step:
            break
        before, state = state, step[0]
        way_back.append(step[1])
    after = snapshot(draft, problem, state)
    after.plan = way_back[::-1] + draft.plan
    after.scrambled = True
    return after


def _reversible(problem: Problem, state: State, labels: Iterator[str]) -> Iterator[tuple[State, str]]:
    """Each other state that one of the moves leads to, with a move that leads back."""
    apply = problem.interpreter.apply
    for label in labels:
        if isinstance(step := apply(state, label), Step) and step.state != state:
            subject = problem.moves[label].arguments[:1]
            likely = [other for other, move in problem.moves.items() if move.arguments[:1] == subject]
            for other in chain(likely, problem.moves):
                if isinstance(back := apply(step.state, other), Step) and back.state == state:
                    yield step.state, other
                    break


def grow(draft: Draft, item: Ingredient, count: int) -> None:
    """Rewrites lines of cells until there are `count` of the character. Each rewrite is a move, undone."""
    assert item.rewrite
    old, new = item.rewrite
    for _ in range(count - draft.characters.count(item.subject)):
        lines = (
            line
            for cell in draft.rng.shuffled(range(len(draft.use)))
            for line in _lines(draft, cell, len(old))
        )
        line = next((line for line in lines if "".join(draft.characters[c] for c in line) == old), None)
        if line is None:
            raise Crowded(item.name)
        for cell, character in zip(line, new, strict=True):
            draft.put(cell, character)
        draft.rewrites.append(dict(zip(line, old, strict=True)))


def _lines(draft: Draft, cell: int, length: int) -> Iterator[list[int]]:
    row, column = divmod(cell, draft.columns)
    for down, across in draft.rng.shuffled(draft.domain.offsets):
        if (
            0 <= row + (length - 1) * down < draft.rows
            and 0 <= column + (length - 1) * across < draft.columns
        ):
            yield [cell + step * (down * draft.columns + across) for step in range(length)]


def has_known_plan(draft: Draft, problem: Problem) -> bool:
    """Whether the way that the draft was made gives a plan, and the interpreter accepts it."""
    plan = list(_undoing_rewrites(draft, problem)) if draft.rewrites else draft.plan
    if not plan or not problem.moves.keys() >= set(plan):
        return False
    end = problem.interpreter.replay(plan).state
    return end is not None and problem.interpreter.is_goal(end)


def _undoing_rewrites(draft: Draft, problem: Problem) -> Iterator[str]:
    state, characters = problem.initial, draft.characters[:]
    for rewrite in reversed(draft.rewrites):
        for cell, character in rewrite.items():
            characters[cell] = character
        for label, step in problem.interpreter.successors(state):
            if snapshot(draft, problem, step.state).characters == characters:
                state = step.state
                yield label
                break
        else:
            return
