"""Judges a text in one spelling of the moves."""

import re

from planner.validation.cells import in_cells
from planner.validation.extraction import RUN, Passage, PlanText
from planner.validation.judge import Judge, Verdict, progress
from planner.validation.readings import cells_in, move_readings, steps_of, stray_among_cells
from planner.validation.replay import why_unknown
from planner.validation.tokens import PlanToken

_NAME = re.compile("[A-Z][a-z]{2,}")
_SEVERAL = "it holds more than one plan, or a plan with other text inside it"
_STRAY = "this is not a cell of the list"
_NOT_PAIRS = "its numbers are not pairs; `--plan-notation action-numbers` reads them as moves, from 0"
_NUMBERS_HINT = "write counts as in `3R2D`, and number a list with `1.`, `2.` at the start of each line"


def in_labels(judge: Judge, text: str) -> Verdict | None:
    """Labels and separators alone. Such a plan may be very long, so only one that fails is cut into tokens."""
    spelling = judge.spelling
    words = spelling.word.findall(text)
    labels = {word: spelling.labels(word) for word in set(words)}
    if not all(labels.values()):
        return None
    moves = [label for word in words for label in labels[word]]
    if validation := judge.replay(moves):
        return Verdict(moves, validation)
    if re.match(r"\s*\(?[a-z]\) +[^\s(]", text) or (judge.source.text.strip() and not text.strip()):
        return None  # `d)` may name an exercise's part, and `#1 right` may be meant as a move.
    first = words[0] if spelling.joined and len(words) > 1 else ""
    if _NAME.fullmatch(first) and labels[first] != list(first):
        return judge.unreadable(f"the plan fails as it was read, but `{first}` may be a name and not moves")
    choices = {word: tuple((label,) for label in labels[word]) for word in labels}
    tokens = (PlanToken("moves", *word.span(), choices[word[0]]) for word in spelling.word.finditer(text))
    return judge.judged(steps_of(tokens))


def in_text(judge: Judge, text: str) -> Verdict:
    parts = PlanText(judge.source, text, judge.spelling)
    verdicts = [_in_passage(judge, passage, parts.text) for passage in parts.passages]
    if not verdicts:
        return judge.unreadable("it holds no moves" if text.strip() else "it holds no moves, only comments")
    verdict = next((each for each in verdicts if each.validation.status == "unreadable"), verdicts[0])
    for passage, other in zip(parts.passages, verdicts, strict=True):
        if other.validation != verdict.validation and verdict.validation.status != "unreadable":
            verdict = judge.unreadable(_SEVERAL, passage.tokens[0])
    if verdict.validation.status == "invalid" and (doubt := parts.doubt):
        word = parts.text[doubt.start : doubt.end][:40]
        verdict = judge.unreadable(f"the plan fails as it was read, but `{word}` may be part of it", doubt)
    notes = (f"skipping the line {line[:60]!r}" for line in parts.skipped)
    return verdict._replace(notes=(*notes, *verdict.notes))


def _in_passage(judge: Judge, passage: Passage, text: str) -> Verdict:
    tokens, spelling = passage.tokens, judge.spelling
    moves = [token for token in tokens if token.kind == "moves"]
    if any(token.kind == "unknown" for token in tokens):
        return _with_unknown(judge, tokens)
    if not moves and spelling.notation == "labels" and (cells := cells_in(tokens, text)):
        verdict, stray = in_cells(judge, cells), stray_among_cells(tokens, text)
        if cells[1:] and cells[-1] not in tokens and in_cells(judge, cells[:-1]).validation:
            stray = cells[-1]  # Two bare numbers after the goal may be a cost and a count of nodes.
        return judge.unreadable(_STRAY, stray) if stray and not verdict.validation else verdict
    if not moves or (spelling.numbered and any(token.numbers for token in tokens)):
        return judge.unreadable(_NOT_PAIRS, tokens[0])
    chance = spelling.notation != "labels" and _may_fit_by_chance(judge, tokens, moves)
    read = [(judge.judged(steps), guess) for steps, guess in move_readings(tokens, text, len(passage.items))]
    if sure := [verdict for verdict, guess in read if verdict.validation or not (guess or chance)]:
        return max(sure, key=progress)
    number = next((token for token in tokens if token.kind == "number"), None)
    return judge.unreadable(f"it is not clear what this number means; {_NUMBERS_HINT}", number)


def _may_fit_by_chance(judge: Judge, tokens: list[PlanToken], moves: list[PlanToken]) -> bool:
    """A word such as `news` may, as may `4U` taken for a count, or numbers in a table or with their total."""
    written = judge.source.text[moves[0].start : moves[-1].end]
    if judge.spelling.numbered and (breaks := written.count("\n")):
        return breaks < len(moves) - 1 or str(len(moves) - 1) in (written.split()[0], written.split()[-1])
    is_word = len(moves) == 1 and len(written) <= RUN and not written.isupper()
    return is_word or (judge.problem.domain.moves_depend_on_map and any(token.numbers for token in tokens))


def _with_unknown(judge: Judge, tokens: list[PlanToken]) -> Verdict:
    """One strange word among plain moves is a slip, and the replay names it. More is another notation."""
    spelling, text = judge.spelling, judge.source.text
    first, *others = (token for token in tokens if token.kind == "unknown")
    depends_on_map = judge.problem.domain.moves_depend_on_map  # Such puzzles have many notations.
    whole = spelling.word.match(text, first.start) if depends_on_map else None
    word = whole[0] if whole else text[first.start : first.end]
    refused = judge.unreadable(why_unknown(judge.problem, word), first)
    is_run = len({c for c in word if not spelling.label(c)}) == 1 and (word.isupper() or word.islower())
    is_slip = word.isalpha() and (is_run or not spelling.joined)
    is_plain = spelling.notation == "labels" and not any(token.numbers for token in tokens)
    if depends_on_map or others or not (is_slip and is_plain):
        return refused
    slip = tuple((spelling.label(part) or part,) for part in (word if spelling.joined else [word]))
    steps = steps_of(token._replace(moves=slip) if token is first else token for token in tokens)
    return judge.judged(steps)._replace(slip=refused.validation)
