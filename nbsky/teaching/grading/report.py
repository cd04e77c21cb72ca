"""The gradebook as a CSV file and as a page. All that a student wrote stays text in both."""

import base64
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from html import escape

from nbsky.files import natural
from nbsky.output import html
from nbsky.teaching.grading.gradebook import Row
from nbsky.teaching.grading.patterns import commonest
from nbsky.teaching.grading.spreadsheets import as_table, as_text
from nbsky.teaching.grading.totals import Total
from nbsky.teaching.marking import SIZE
from nbsky.widgets.transport.shared import static_file

_MAX_CODE = 20_000
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def as_csv(rows: Sequence[Row]) -> bytes:
    table: list[list[object]] = [["student", "exercise", "score", "passed", "note"]]
    for row in rows:
        exercise = row.exercise if re.fullmatch(r"[1-9]\d?\.[1-9]", row.exercise) else as_text(row.exercise)
        table.append([as_text(row.student), exercise, row.score, row.passed, as_text(row.note)])
    return as_table(table)


def _state(row: Row) -> str:
    return "unmarked" if row.score is None else "passed" if row.passed else "partly" if row.score else "failed"


def _score(row: Row) -> str:
    return "not marked" if row.score is None else f"{row.score:g}"


def _note(text: str) -> str:
    return "<p>" + re.sub("`([^`]+)`", r"<code>\1</code>", escape(text)) + "</p>"


def _figure(row: Row) -> str:
    address = f"data:image/jpeg;base64,{base64.b64encode(row.picture).decode()}"
    return (
        f'<figure><img loading="lazy" width="{SIZE[0]}" height="{SIZE[1]}" src="{address}" alt="Three pictures">'
        "<figcaption><span>Answer</span><span>Target</span><span>Difference</span></figcaption></figure>"
    )


def _to_go_over(rows: Sequence[Row]) -> list[str]:
    anchors = {id(row): at for at, row in enumerate(rows)}
    parts = []
    for exercise, groups in sorted(commonest(rows).items(), key=lambda pair: natural(pair[0])):
        own = [row for row in rows if row.exercise == exercise]
        passed, broken = sum(bool(row.passed) for row in own), sum(not row.picture for row in own)
        counts = f"{passed} of {len(own)} passed" + f", and {broken} drew nothing" * bool(broken)
        parts.append(f'<article class="common"><h3>{escape(exercise)}<small>{counts}</small></h3>')
        for group in groups:
            note = Counter(row.note for row in group).most_common(1)[0][0]
            names = ", ".join(f'<a href="#a{anchors[id(row)]}">{escape(row.student)}</a>' for row in group)
            count = f"{len(group)} student{'s' * (len(group) > 1)}"
            who = f"<details><summary>{count}</summary>{names}</details>"  # The page may be on the projector.
            parts.append(f"<div>{who}{_figure(group[0])}{_note(note)}</div>")
        parts.append("</article>")
    return ["<h2>The commonest wrong pictures</h2>", *parts] * bool(parts)


def _answer(anchor: int, row: Row) -> str:
    picture = _figure(row) if row.picture else ""
    clipped = row.source[:_MAX_CODE] + "\n..." * (len(row.source) > _MAX_CODE)
    code = f'<pre tabindex="0">{escape(clipped)}</pre>' if row.source else ""
    return (
        f'<article id="a{anchor}"><h3>{escape(row.exercise)} <span class="{_state(row)}">{_score(row)}</span>'
        f"<small>{escape(row.file)}</small></h3><div>{picture}{_note(row.note)}</div>{code}</article>"
    )


def as_page(rows: Sequence[Row], summary: str, notes: Sequence[str], totals: Sequence[Total] = ()) -> bytes:
    """`summary` and `notes` say whose files were taken for whose."""
    exercises = sorted({row.exercise for row in rows if row.exercise}, key=natural)
    students: dict[str, list[tuple[int, Row]]] = defaultdict(list)
    for anchor, row in enumerate(rows):
        students[row.student].append((anchor, row))
    table = ["<tr><th></th><th>Total</th>", *(f"<th>{escape(name)}</th>" for name in exercises), "<th></th></tr>"]
    sections, sums = [], {each.student.name: f"{each.points:.2f}" for each in totals if each.is_marked}
    for student, own in students.items():
        cells = {row.exercise: f'<td class="{_state(row)}"><a href="#a{at}">{_score(row)}</a></td>' for at, row in own}
        total = sums.get(student, "")
        table += [f'<tr><th><a href="#a{own[0][0]}">{escape(student)}</a></th><td><b>{total}</b></td>']
        table += [*(cells.get(name, "<td></td>") for name in [*exercises, ""]), "</tr>"]
        sections += [f"<h2>{escape(student)}</h2>", *(_answer(*each) for each in own)]
    listed = "".join(f"<li>{escape(note)}</li>" for note in notes)
    others = f"<details><summary>Notes on files and students</summary><ul>{listed}</ul></details>" * bool(notes)
    body = "\n".join(
        [f"<nav tabindex='0'><table>{''.join(table)}</table></nav>", others, *_to_go_over(rows), *sections]
    )
    style = static_file("gradebook.css").decode()
    head = f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n<style>{style}</style>'
    return html.document("nbsky grade", "Marks", head, f"<h1>Marks</h1>\n<p>{escape(summary)}</p>\n{body}")
