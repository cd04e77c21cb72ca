"""`nbsky grade`: from what students have handed in to a gradebook."""

import argparse
import sys
from pathlib import Path

from nbsky import files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help="of hand-ins, notebooks, answers, folders and zips")
    add("--csv", type=Path, default=Path("marks.csv"), help="the marks to write (default: %(default)s)")
    add("--html", type=Path, help="the page of pictures to write (default: beside the CSV)")
    add(
        "--exercises",
        action="append",
        default=[],
        type=Path,
        metavar="SOURCE",
        help="your own notebook, .py file or folder of notebooks that makes exercises; it is run, and may be repeated",
    )
    add("--overwrite", action="store_true", help="replace files that exist")


def _warn(text: str) -> None:
    print(f"nbsky: {text}", file=sys.stderr)


def run(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    from nbsky.teaching.grading import report
    from nbsky.teaching.grading.collecting import collect
    from nbsky.teaching.grading.gradebook import mark_all
    from nbsky.teaching.grading.syllabus import Syllabus, exercises_in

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
        own = [each for source in args.exercises for each in exercises_in(source.expanduser(), folder, _warn)]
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
