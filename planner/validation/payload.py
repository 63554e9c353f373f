"""Finds the plan in JSON, such as `planner solve --json` prints, or in a printed Python dictionary."""

import json
import re
from ast import literal_eval
from contextlib import suppress
from typing import Any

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
    try:
        fields = _printed_dictionary(text[opening.end() - 1 :])
        if fields is None:
            fields, end = json.JSONDecoder().raw_decode(source.text, opening.end() - 1)
            if another := _OPENING.search(text, end):
                raise json.JSONDecodeError("another begins here", text, another.end() - 1)
    except json.JSONDecodeError as error:
        raise InputError(
            "this plan is not one JSON object", span_at(source, error.pos), error.msg.lower()
        ) from None
    except (RecursionError, ValueError):
        raise InputError("this JSON is too deeply nested or too large to read", file=source.name) from None
    by_word = {str(key).lower(): value for key, value in fields.items()}
    plan = next((by_word[word] for word in PLAN_WORDS if isinstance(by_word.get(word), str | list)), None)
    if not plan and says_no_plan(text):
        return "no plan exists"
    if plan is None:
        hint = "`moves` must be a list of labels, as `planner solve --json` prints when it finds a plan"
        raise InputError("this JSON holds no plan", hint=hint, file=source.name)
    return plan if isinstance(plan, str) else " ".join(map(str, plan))


def _printed_dictionary(text: str) -> dict[Any, Any] | None:
    if text.startswith("{'"):
        with suppress(SyntaxError, ValueError, TypeError, MemoryError):
            fields = literal_eval(text[: text.rfind("}") + 1])
            return fields if isinstance(fields, dict) else None
    return None
