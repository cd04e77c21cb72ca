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
from nbsky.teaching.marking import SIZE
from nbsky.teaching.notebooks import natural
from nbsky.widgets.transport.shared import static_file

#: What a spreadsheet would run as a formula, or turn into a number or a date that reads differently.
_NOT_TEXT = re.compile(r"\s*[-=+@\uff1d\uff0b\uff0d\uff20]|(?![1-9]\d{0,14}$)\d[-\d.,/:eE]*$")
_MAX_CODE = 20_000
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def _text(value: str) -> str:
    return f"'{value}" if _NOT_TEXT.match(value) else value


def as_csv(rows: Sequence[Row]) -> bytes:
    file = io.StringIO()
    file.write("student,exercise,score,passed,note\r\n")
    # Quoted, or a spreadsheet that splits at semicolons would find a formula after one.
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        exercise = row.exercise if re.fullmatch(r"\d+\.\d+", row.exercise) else _text(row.exercise)
        writer.writerow([_text(row.student), exercise, row.score, row.passed, _text(row.note)])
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


def as_page(rows: Sequence[Row], skipped: Sequence[str]) -> bytes:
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
    others = f"<p>Not answers, and left out: {escape(', '.join(skipped))}</p>" * bool(skipped)
    body = "\n".join([f"<nav tabindex='0'><table>{''.join(table)}</table></nav>", others, *sections])
    style = static_file("gradebook.css").decode()
    head = f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n<style>{style}</style>'
    return html.document("nbsky grade", "Marks", head, f"<h1>Marks</h1>\n{body}")
