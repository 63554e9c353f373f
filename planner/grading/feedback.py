"""A web page for each student, with each failure drawn. It shows no other student's work."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from planner.grading.marks import Mark, Row
from planner.language.diagnostics import counted, number_text
from planner.loading.inputs import level_name
from planner.system.files import unused_name
from planner.validation.replay import excess_text

_HEAD = '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<meta name="generator" content="planner grade">\n'
SIGNATURE = re.escape(_HEAD.encode())
_STYLE = """<meta name="viewport" content="width=device-width">
<style>
body { font: 16px/1.5 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem; color: #222 }
table { border-collapse: collapse }
th, td { text-align: left; vertical-align: top; padding: .2rem 1.5rem .2rem 0; border-bottom: 1px solid #ddd }
svg { max-width: 100%; height: auto }
pre { background: #f4f4f4; padding: .7rem; white-space: pre-wrap; overflow-wrap: anywhere }
section { break-inside: avoid }
</style>"""


def page_names(students: Iterable[str]) -> Iterator[str]:
    """They differ even on disks that ignore case."""
    taken: set[str] = set()
    for student in students:
        yield unused_name(re.sub(r"[^\w.-]+", "-", student).strip("-.")[:60] or "student", ".html", taken)


def page(totals: Row, marks: Sequence[Mark]) -> bytes:
    title = escape(f"Feedback for {totals['student']}")
    summary = f"{totals['valid']} of {counted(totals['maps'], 'map')} valid"
    if totals["optimal"] or totals["excess"]:
        summary += f", {totals['optimal']} optimal"
    lines = [f"{_HEAD}<title>{title}</title>", _STYLE, f"<h1>{title}</h1>", f"<p>{summary}.</p>"]
    lines += ["<table>", "<tr><th>Map<th>Result<th>Details"]
    for row, *_ in marks:
        lines.append(f"<tr><td>{escape(_subject(row))}<td>{row['status']}<td>{escape(_for_student(row))}")
    lines.append("</table>")
    for row, picture, evidence in marks:
        if picture or evidence:
            lines += ["<section>", f"<h2>{escape(_subject(row))}</h2>", f"<p>{escape(_for_student(row))}</p>"]
            lines += [picture, f"<pre>{escape(evidence)}</pre>" if evidence else "", "</section>"]
    return "\n".join([*lines, "</html>\n"]).encode(errors="replace")


def verdict(row: Row) -> str:
    """What a row says besides its status."""
    if row["status"] != "valid":
        text = f"step {row['step']}: {row['reason']}" if row["step"] else row["reason"]
    elif row["admissible"]:
        text = "admissible and consistent"
    elif row["cost"] is None:
        text = ""
    elif row["excess"] is None:
        text = f"cost {number_text(row['cost'])}; the optimal cost is not known"
    else:
        text = f"cost {number_text(row['cost'])}, {excess_text(row['excess'], row['optimal_cost'])}"
    return "; ".join(filter(None, (text, row["remark"])))


def _for_student(row: Row) -> str:
    """Why a file fits no map may name the student whose map it answers."""
    return verdict(row) if row["map"] else verdict(row).partition(", and this one is")[0]


def _subject(row: Row) -> str:
    return level_name(os.path.basename(row["map"] or row["plan"] or ""), row["level"])
