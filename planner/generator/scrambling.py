"""Makes a puzzle by playing backwards from its solution, which leaves a plan that needs no search."""

from collections.abc import Iterator
from itertools import chain

from planner.generator.draft import Crowded, MapDraft
from planner.generator.recipe import Ingredient
from planner.generator.snapshots import snapshot
from planner.model.interpreter import Step
from planner.model.problem import Problem
from planner.model.state import State


def scrambled(draft: MapDraft, problem: Problem, moves: int) -> MapDraft:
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


def grow(draft: MapDraft, item: Ingredient) -> None:
    """Rewrites lines of cells, each time for one more of the character. Each rewrite is a move, undone."""
    assert item.rewrite
    old, new = item.rewrite
    for _ in range(item.left):
        matches = (x for x in _lines(draft, len(old)) if "".join(draft.characters[c] for c in x) == old)
        if (line := next(matches, None)) is None:
            raise Crowded(item.name)
        for cell, character in zip(line, new, strict=True):
            draft.put(cell, character)
        draft.rewrites.append(dict(zip(line, old, strict=True)))


def _lines(draft: MapDraft, length: int) -> Iterator[list[int]]:
    """In random order. Those that run off the map are cut short."""
    for cell in draft.rng.shuffled(range(len(draft.use))):
        for down, across in draft.rng.shuffled(draft.domain.offsets):
            yield draft.cells_at(cell, [(step * down, step * across) for step in range(length)])


def has_known_plan(draft: MapDraft, problem: Problem) -> bool:
    """Whether the way that the draft was made gives a plan, and the interpreter accepts it."""
    plan = list(_undoing_rewrites(draft, problem)) if draft.rewrites else draft.plan
    if not plan or not problem.moves.keys() >= set(plan):
        return False
    end = problem.interpreter.replay(plan).state
    return end is not None and problem.interpreter.is_goal(end)


def _undoing_rewrites(draft: MapDraft, problem: Problem) -> Iterator[str]:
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
