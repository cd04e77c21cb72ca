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
    add("--by", choices=("folder", "file"), help="whether each folder or zip is one student, or each file")
    add("--overwrite", action="store_true", help="replace files that exist")


def _warn(text: str) -> None:
    print(f"nbsky: {text}", file=sys.stderr)


def _printable(text: str) -> str:
    """Students' names and files' names must not steer the terminal."""
    return "".join(each if each.isprintable() else " " for each in text)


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

    # A file that is in the way is found now, and not after the marking.
    with files.staged([table, page], args.overwrite) as (new_table, new_page):
        own = [each for source in args.exercises for each in exercises_in(source.expanduser(), folder, _warn)]
        syllabus = Syllabus(own)
        collected = collect(folder, args.by, syllabus.identify, [table, page])
        if not collected.students:
            raise ValueError(f"There are no hand-ins, notebooks, answer files or zips in {folder}.")
        print(collected.summary, flush=True)
        with tqdm(unit="answer", disable=None) as bar:

            def progress(done: int, total: int) -> None:
                bar.total = total
                bar.update()

            rows = mark_all(collected.students, syllabus, progress)
        notes = [*collected.notes(), *(f"{file} is no answer, and was left out." for file in collected.left_out)]
        new_table.write_bytes(report.as_csv(rows))
        new_page.write_bytes(report.as_page(rows, collected.summary, notes))

    unmarked = [f"{row.student}: {row.note}" for row in rows if row.score is None]
    for note in (*notes, *unmarked):
        print(_printable(note), file=sys.stderr)
    print(f"Marked {len(rows) - len(unmarked)} answers of {len(collected.students)} students.", table, page, sep="\n")
    return 0
