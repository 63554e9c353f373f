"""Puts the parser's complaints in a newcomer's words. Imported only when there is one."""

import re
from contextlib import suppress

from lark import Lark, Token, UnexpectedInput, UnexpectedToken

from planner.language.diagnostics import InputError, Span, did_you_mean, listed
from planner.language.grammars import DECLARING

_STATEMENTS = (
    *("require", "move", "let", "var", "if", "elif", "else"),
    *("for", "while", "break", "together", "do", "cost", "lose"),
)
_DESCRIBED = {
    "NAME": "a name",
    "STRING": "text in double quotes",
    "_NL": "the end of the line",
    "$END": "the end of the file",
}
_RUN_ON = "to go on to the next line, put the expression in brackets"
_DO = "to run a procedure, start the line with `do`"
_CHARACTERS = {
    '"': 'close the text with a second " on the same line; write \\" for a quote and \\\\ for a backslash',
    **dict.fromkeys("'“”\N{LEFT SINGLE QUOTATION MARK}", 'text goes in plain double quotes, as in "#"'),
    "!": "write `not`, or `!=` for unequal",
    "{": "a block is the indented lines below; it needs no braces",
    ";": "put each statement on a line of its own",
    "\\": _RUN_ON,
}
# Habits from other languages. Each pattern is matched on the line, with `@` put where the parser stopped.
_HABITS = {
    r"@: *(#.*)?$": "leave out the colon; the indented lines below are the block",
    r"^ *else +@if\b": "write `elif`",
    r"^ *@(else|elif)\b": "line it up with its `if`, with nothing but the `if`'s block between them",
    r"^ *for +\w+ +@in\b": "write a colon before the range, as in `for c: cell` or `for n: 1..3`",
    r"^ *return\b": "there is no `return`; put the rest under an `if`, or refuse the move with `require false`",
    r"^ *(pass|fail)\b": "`require false` refuses the move, and `lose` ends the game",
    r"^ +continue *@": "there is no `continue`; put the rest of the round under an `if`",
    r"^ +(break|lose)\b.*@if\b": "write the `if` first, and indent the statement below it",
    r"^ +(together +@\w|for\b.* together +@|while\b.*@together\b)": (
        "`together` stands on a line of its own, or last in a `for`, after any `where`"
    ),
    r"^ +[\w.]+(\[[^]]*\])? *@,.*=": "assign one at a time; under `together`, `a = b` and `b = a` swap",
    r"^ *[\w.]+ *@[*/%]+=": "write it out, as in `n = n * 2`",
    r"^ +cost *@=": "write `cost VALUE`, with no `=`",
    r"^ +var +\w+ *@[,[]": "in a block, each `var` has a line of its own, and holds one value",
    r"^var +\w+\[[^]]*(@,|\] *@\[)": "a variable has one index; use a `cell` field, or an index such as `4 * i + j`",
    r"^var\b.*: *list +@of\b": "a list never changes; use a variable with an index, as in `var path[0..9]: cell?`",
    r"\blist +of +list +@of\b": "a list holds plain values; write its rows one after another",
    r"\*@\*|\w *@\^": "there are no powers; multiply, or look the value up in a `param` list",
    r"^ +let +\w+ *@:": "in a block, a `let` has no type; write `let NAME = VALUE`",
    r"^ +\w+\(.*\) *@(#.*)?$": _DO,
    r"^def\b[^=]*\) *@(:|->) *\w+ *=": "leave out the result's type; it follows from the value",
    r"^def\b[^=]*@(#.*)?$": "a `def` needs `= VALUE`; a block of statements is a `procedure`",
    r"\|[^=]*\w *@\?": "name it first, as in `type side = port | starboard`, and then write `side?`",
    r"^ *[\w.]+ *@==": "write `=` to assign; to insist on a condition, start the line with `require`",
    r"^ *[\w.]+[-+]?@[-+]+ *$": "write `+= 1` or `-= 1`",
    r"^ *var +\w+ *@(=|$)": "a variable needs a type, as in `var fuel: 0..9 = 9` or `var lit: bool`",
    r"^action\b[^)]*(: *\(\w+ *@,|@where\b)": "give the parameter a whole type, and narrow it with a `require`",
    r"^ *(action|def|procedure)\b[^)]*\w *@[,)]": "give each parameter a type, as in `(d: direction)`",
    r"^ *action\b.* as .*@,": "separate the labels by spaces",
    r"^ *action\b.* as .*@": 'a label that is not a word goes in double quotes, as in "^"',
    r'^ *".*" *@[=:]': 'write the meaning straight after the character, as in `"#" wall`',
    r"\b(all|any|first|the) +\w+ +@in\b": "write a colon before the range, as in `all c: cell: ...`",
    r"\b(all|any|first|the) +@\w+ *:": "put this quantifier in brackets",
    r"\b(all|any|for) +\w+ *(@,|:[^:]*@, *\w+ *:)": "go through one range at a time, and put one inside the other",
    r"\b(all|any|exists|forall|no|none) *@(\(|\w+ *:)": "write `any c: cell: CONDITION` or `all c: cell: CONDITION`",
    r"\b(count\( *|first +|the +)\w+ *:[^:]*@:": "put `where` before the condition, in place of this colon",
    r"\b(sum|min|max)\( *\w+ *:[^:]*@:": "put a comma before the value, in place of this colon",
    r"(\bin|:) *@\[": "values to choose from go in round brackets, as in `(east, west)`",
    r"= *if +@": "write `A if CONDITION else B`",
    r"@is\b": "write `==` or `!=`",
    r"@[|&] *\(?\d|<@<|>@>": "there are no operations on bits; use flags, as in `var has[0..9]: bool`",
    r"@&": "write `and`",
    r"@\|": "write `or`",
    r"(?<![\w(])\( *\w+ *@,": "a cell is written `cell(row, column)`",
    r"(==|!=|=) *@\"": "no value is text, and an enumeration's value is written without quotes",
    r"// *\w+ +@|@//": "a comment starts with `#`; `//` divides",
    r"^ *(goal|require|if|elif|while|check)\b.*@=(?!=)": "write `==` to compare; a single `=` assigns",
    r"[<>=] *[\w.]+ *@(<|>|==|!=)": "compare two values at a time, as in `a < b and b < c`",
    r"(\b(and|or|not)|^def\b.*=) *@$|^ +@(and|or)\b": _RUN_ON,
}


def bad_character(span: Span, character: str) -> InputError:
    title = f"the character {character!r} has no meaning here"
    hint = _CHARACTERS.get(character) or _habit(span)
    return InputError("this text is never closed" if character == '"' else title, span, hint=hint)


def bad_token(parser: Lark, span: Span, error: UnexpectedToken) -> InputError:
    token, source = error.token, span.source
    expected = set(error.accepts or error.expected)
    if "DOMAIN" in expected:
        hint = "write `domain NAME` first"
        return InputError("a rules file starts with its domain's name", span, hint=hint)
    if token.type == "_INDENT":
        hint = _habit(span) or "only the lines under `action`, `if`, `legend` and the like are indented"
        return InputError("this line is indented, but nothing above opens a block", span, hint=hint)
    if expected == {"_INDENT"}:
        span = Span(source, token.end_line or span.line) if token.type == "_DEDENT" else span
        return InputError("an indented block is missing here", span, hint="indent the block by four spaces")
    opened = _unclosed_bracket(parser, span, token)
    if opened and (token.type == "$END" or opened.line < span.line):
        return InputError("this bracket is never closed", opened, hint="add the closing bracket")

    spellings = _spellings(parser, expected)
    keywords = [word for word in spellings if word.isalpha()]
    found = _DESCRIBED[token.type] if token.type in ("_NL", "$END") else f"`{token[:40]}`"
    if "ACTION" in expected:
        hint = did_you_mean(token, keywords, f"a declaration starts with {listed(keywords)}")
        if token in _STATEMENTS or token.type == "STRING":
            hint = "indent this line to put it in the block above"
        return InputError(f"{found} does not start a declaration", span, hint=hint)
    before = source.line(span.line)[: span.column - 1]
    if before.strip().isidentifier() and "ASSIGN" in expected and not _habit(span):
        return _bad_statement(Span(source, span.line, len(before) - len(before.lstrip()) + 1), before.strip())
    hint = _habit(span) or (did_you_mean(token, keywords) if token.isidentifier() else "")
    if not before.strip() and expected - {"_DEDENT"} == {"STRING"}:
        hint = 'a character of the legend goes in double quotes, as in `"S" start`'
    label = "" if _habit(span) else _wanted(expected, spellings)
    return InputError(f"{found} was not expected here", span, label, hint)


def _bad_statement(span: Span, word: str) -> InputError:
    usage = f"a statement is `name = value`, or starts with {listed(_STATEMENTS)}"
    hint = did_you_mean(word, _STATEMENTS, usage)
    if word in DECLARING:
        hint = f"`{word}` starts a declaration, which stands outside any block and is not indented"
    elif re.search(rf"^procedure +{word}\b", span.source.text, re.MULTILINE):
        hint = _DO
    elif word in ("else", "elif"):
        hint = "line it up with its `if`, with nothing but the `if`'s block between them"
    return InputError(f"`{word}` does not start a statement", span._replace(length=len(word)), hint=hint)


def _habit(span: Span) -> str:
    line, at = span.source.line(span.line).replace("@", " ").replace("\t", " "), span.column - 1
    marked = f"{line[max(0, at - 200) : at]}@{line[at : at + 200]}"
    return next((hint for pattern, hint in _HABITS.items() if re.search(pattern, marked)), "")


def _spellings(parser: Lark, expected: set[str]) -> list[str]:
    patterns = (terminal.pattern for terminal in parser.terminals if terminal.name in expected)
    return sorted({pattern.value for pattern in patterns if pattern.type == "str"})


def _wanted(expected: set[str], spellings: list[str]) -> str:
    if {"TRUE", "NAME"} <= expected:
        return "expected a value"
    if "TIMES" in expected:  # After a value any operator may follow, and listing them would not help.
        spellings = [spelling for spelling in spellings if spelling in (")", "]", ":", "..")]
    wanted = [text for name, text in _DESCRIBED.items() if name in expected]
    wanted += [f"`{spelling}`" for spelling in spellings]
    return f"expected {' or '.join(wanted[:4])}" if wanted else ""


def _unclosed_bracket(parser: Lark, span: Span, failed: Token) -> Span | None:
    opened: list[Token] = []
    with suppress(UnexpectedInput):  # The same error again: the brackets before it are all that is wanted.
        for token in parser.parse_interactive(span.source.text + "\n").iter_parse():
            if failed.type != "$END" and token.start_pos == failed.start_pos:
                break
            if token in ("(", "["):
                opened.append(token)
            elif token in (")", "]") and opened:
                opened.pop()
    return Span(span.source, opened[-1].line or 1, opened[-1].column or 1) if opened else None
