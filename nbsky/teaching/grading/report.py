"""The gradebook as a CSV file and as a page. All that a student wrote stays text in both."""

import base64
import csv
import io
import re
from collections import defaultdict
from collections.abc import Sequence
from html import escape

from nbsky.output import html
from nbsky.teaching.grading.gradebook import Row
from nbsky.teaching.grading.spreadsheets import as_text
from nbsky.teaching.marking import SIZE
from nbsky.teaching.notebooks import natural
from nbsky.widgets.transport.shared import static_file

_MAX_CODE = 20_000
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def as_csv(rows: Sequence[Row]) -> bytes:
    file = io.StringIO()
    file.write("student,exercise,score,passed,note\r\n")
    # Quoted, or a spreadsheet that splits at semicolons would find a formula after one.
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        exercise = row.exercise if re.fullmatch(r"[1-9]\d?\.[1-9]", row.exercise) else as_text(row.exercise)
        writer.writerow([as_text(row.student), exercise, row.score, row.passed, as_text(row.note)])
    text = file.getvalue()
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", "replace")  # Excel knows UTF-8 only by its mark.


def _state(row: Row) -> str:
    return "unmarked" if row.score is None else "passed" if row.passed else "partly" if row.score else "failed"


def _score(row: Row) -> str:
    return "not marked" if row.score is None else f"{row.score:g}"


def _answer(anchor: int, row: Row) -> str:
    picture = ""
    if row.picture:
        address = f"data:image/jpeg;base64,{base64.b64encode(row.picture).decode()}"
        picture = (
            f'<figure><img loading="lazy" width="{SIZE[0]}" height="{SIZE[1]}" src="{address}" alt="Three pictures">'
            "<figcaption><span>Answer</span><span>Target</span><span>Difference</span></figcaption></figure>"
        )
    clipped = row.source[:_MAX_CODE] + "\n..." * (len(row.source) > _MAX_CODE)
    code = f'<pre tabindex="0">{escape(clipped)}</pre>' if row.source else ""
    return (
        f'<article id="a{anchor}"><h3>{escape(row.exercise)} <span class="{_state(row)}">{_score(row)}</span>'
        f"<small>{escape(row.file)}</small></h3><div>{picture}<p>{escape(row.note)}</p></div>{code}</article>"
    )


def as_page(rows: Sequence[Row], summary: str, notes: Sequence[str]) -> bytes:
    """`summary` and `notes` say whose files were taken for whose."""
    exercises = sorted({row.exercise for row in rows if row.exercise}, key=natural)
    students: dict[str, list[tuple[int, Row]]] = defaultdict(list)
    for anchor, row in enumerate(rows):
        students[row.student].append((anchor, row))
    table = ["<tr><th></th><th>Total</th>", *(f"<th>{escape(name)}</th>" for name in exercises), "<th></th></tr>"]
    sections = []
    for student, own in students.items():
        cells = {row.exercise: f'<td class="{_state(row)}"><a href="#a{at}">{_score(row)}</a></td>' for at, row in own}
        scores = [row.score for _, row in own if row.score is not None]
        total = f"{sum(scores):.2f}" if scores else ""
        table += [f'<tr><th><a href="#a{own[0][0]}">{escape(student)}</a></th><td><b>{total}</b></td>']
        table += [*(cells.get(name, "<td></td>") for name in [*exercises, ""]), "</tr>"]
        sections += [f"<h2>{escape(student)}</h2>", *(_answer(*each) for each in own)]
    listed = "".join(f"<li>{escape(note)}</li>" for note in notes)
    others = f"<details><summary>Files that were joined or left out</summary><ul>{listed}</ul></details>" * bool(notes)
    body = "\n".join([f"<nav tabindex='0'><table>{''.join(table)}</table></nav>", others, *sections])
    style = static_file("gradebook.css").decode()
    head = f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n<style>{style}</style>'
    return html.document("nbsky grade", "Marks", head, f"<h1>Marks</h1>\n<p>{escape(summary)}</p>\n{body}")
