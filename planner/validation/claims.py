"""What a text claims besides its moves: that there is no plan, or what the plan costs."""

import re

_PLAN = "(?:path|plan|solution|route|way)s?"
_NO_PLAN = re.compile(
    rf"\bno[ _-](?:\w+ )?{_PLAN}\b(?: (?:\w+ ){{0,2}}(?:found|exist|possible|available)| (?:to|from|for) |\W*$|[.!,])"
    rf"|\b{_PLAN} (?:(?:was |is )?not found|does(?: not|n't) exist)|\bimpossible\W*$|can be simplified to false"
    rf"|(?:not|n't|unable to|failed to) find (?:\w+ ){{0,2}}{_PLAN}|\A\s*(?:none|-1|failure)\s*\Z|^{_PLAN}: *none$"
    r"|\b(?:un|not )(?:solvable|reachable) *(?:$|[.!]|\"[,}\n])|cannot be (?:reached|solved)|(?:found|solvable): false",
    re.IGNORECASE | re.MULTILINE,
)
_GAVE_UP = re.compile(r"(?i)\b(?:time[d -]*out|limit(?!:)|out of (?:time|memory)|gave up|within|in time)\b")
_FILE_PATH = re.compile(r"(?i)\bpath (?:to|of) (?:\w+ ){0,2}(?:file|folder|directory)|\bfile path\b")
_COST = re.compile(
    r"(?<![a-z])(?<!search.)cost(?:[ _](?:of|the|to|path|plan|is|was))*"
    r"[\"' \t:=*]*(\d+(?:,\d{3})*)(?:[.,](\d+))?(?![\w,]?\d)",
    re.IGNORECASE,
)


def says_no_plan(text: str) -> bool:
    """A search that says it stopped at a limit claims nothing, and nor does a program that has missed a file."""
    return bool(_NO_PLAN.search(_FILE_PATH.sub("file", text))) and not _GAVE_UP.search(text)


def false_cost(text: str, cost: float) -> str | None:
    """A remark, if the text gives one cost and it is not this one, to as many decimals as are written."""
    claims = _COST.findall(text) if "cost" in text.lower() else []
    if len(claims) != 1:
        return None
    whole, decimals = claims[0]
    claimed = f"{whole.replace(',', '')}.{decimals}".removesuffix(".")
    unit = max(10 ** -len(decimals), 1e-6 * cost) if cost % 1 else 1e-9  # It may be rounded or cut short.
    is_true = -unit < float(claimed) - cost <= unit / 2
    return None if is_true else f"it claims a cost of {claimed}, but costs {cost}"
