"""Runs `nbsky grade`."""

import argparse
import sys
from pathlib import Path

from tqdm import tqdm

from nbsky import files
from nbsky.output import notebooks
from nbsky.teaching.exercise import Exercise
from nbsky.teaching.grading import report
from nbsky.teaching.grading.collecting import collect
from nbsky.teaching.grading.gradebook import Syllabus, mark_all


def _exercises_in(source: Path, handed_in: Path) -> list[Exercise]:
    found: list[Exercise] = []
    for path in notebooks.notebooks_in(source):
        if path.resolve().is_relative_to(handed_in.resolve()):
            raise ValueError(f"{path} is among the students' files, which are never run. Keep your own elsewhere.")
        cells = notebooks.read(path)
        with notebooks.running(path) as run_cell:
            for number, cell in enumerate(cells, 1):
                result = run_cell(cell) if cell.kind == "code" else notebooks.Result()
                found += [each for each in result.widgets if isinstance(each, Exercise) and each.comm]
                if result.error:
                    print(f"nbsky: cell {number} of {path} failed: {result.error}", file=sys.stderr)
    if not found:
        raise ValueError(f"{source} makes no Exercise.")
    return found


def run(args: argparse.Namespace) -> int:
    folder, table = args.folder.expanduser(), args.csv.expanduser()
    page = args.html.expanduser() if args.html else table.with_suffix(".html")
    if not folder.exists():
        raise FileNotFoundError(f"There is no {folder}.")
    if page == table:
        raise ValueError(f"The CSV and the page would both be {page}. Name the CSV marks.csv.")
    students, strays = collect(folder)
    skipped = [str(file) for file in strays if (folder / str(file)).resolve() not in (table.resolve(), page.resolve())]
    if not students:
        raise ValueError(f"There are no hand-ins, notebooks, answer files or zips in {folder}.")

    # A file that is in the way is found now, and not after the marking.
    with files.staged([table, page], args.overwrite) as (new_table, new_page):
        own = [each for source in args.exercises for each in _exercises_in(source.expanduser(), folder)]
        with tqdm(unit="answer", disable=None) as bar:

            def progress(done: int, total: int) -> None:
                bar.total = total
                bar.update()

            rows = mark_all(students, Syllabus(own), progress)
        new_table.write_bytes(report.as_csv(rows))
        new_page.write_bytes(report.as_page(rows, skipped))

    notes = [f"{row.student}: {row.note}" for row in rows if row.score is None]
    for note in (*notes, *(f"{name} is no answer, and was left out." for name in skipped)):
        print("".join(each if each.isprintable() else " " for each in note), file=sys.stderr)
    print(f"Marked {len(rows) - len(notes)} answers of {len(students)} students.", table, page, sep="\n")
    return 0
