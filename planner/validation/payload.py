"""Finds the plan in JSON, such as `planner solve --json` prints, or in a printed Python dictionary."""

import json
import re
from ast import literal_eval

from planner.language.diagnostics import InputError, Source
from planner.maps.syntax import span_at
from planner.validation.claims import says_no_plan
from planner.validation.extraction import PLAN_WORDS

_OPENING = re.compile(r"^[ \t]*\{", re.MULTILINE)


def plan_in_json(source: Source, text: str) -> str | None:
    """The plan, as a text that is still to be read. None if `text`, which has no comments, is no JSON."""
    opening = _OPENING.search(text)
    if not opening:
        return None
    start = opening.end() - 1
    try:
        if text.startswith("{'", start):
            fields = dict(literal_eval(text[start : text.rfind("}") + 1]))
        else:
            fields, end = json.JSONDecoder().raw_decode(source.text, start)
            if another := _OPENING.search(text, end):
                raise json.JSONDecodeError("another begins here", text, another.end() - 1)
    except json.JSONDecodeError as error:
        place = span_at(source, error.pos)
        raise InputError("this plan is not one JSON object", place, error.msg.lower()) from None
    except (RecursionError, SyntaxError, ValueError, TypeError, MemoryError):
        raise InputError("this dictionary is broken, or too large", span_at(source, start)) from None
    by_word = {str(key).lower(): value for key, value in fields.items()}
    plan = next((by_word[word] for word in PLAN_WORDS if isinstance(by_word.get(word), str | list)), None)
    if not plan and says_no_plan(text):
        return "no plan exists"
    if plan is None:
        hint = "`moves` must be a list of labels, as `planner solve --json` prints when it finds a plan"
        raise InputError("this JSON holds no plan", hint=hint, file=source.name)
    return plan if isinstance(plan, str) else " ".join(map(str, plan))
