"""`nbsky grade`: from what students have handed in to a gradebook."""

import argparse
import sys
from pathlib import Path

from nbsky import files
from nbsky.cli.errors import warn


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
    add("--totals", type=Path, help="also write a row for each student (default with --roster: totals.csv)")
    add("--roster", type=Path, help="Moodle's grading worksheet or Canvas's gradebook export, to fill in as the totals")
    add("--column", help="the roster's column to fill, if it has several")
    add("--overwrite", action="store_true", help="replace files that exist")


def _printable(text: str) -> str:
    """Students' names and files' names must not steer the terminal."""
    return "".join(each if each.isprintable() else " " for each in text)


def _outputs(args: argparse.Namespace) -> list[Path]:
    """The marks, their page, and perhaps the totals."""
    table = args.csv.expanduser()
    paths = [table, args.html.expanduser() if args.html else table.with_suffix(".html")]
    if args.totals or args.roster:
        paths.append(args.totals.expanduser() if args.totals else table.with_name("totals.csv"))
    named = [path.resolve() for path in (*paths, *([args.roster.expanduser()] if args.roster else []))]
    if twice := next((path for path in named if named.count(path) > 1), None):
        raise ValueError(f"Two of the files would both be {twice}. Give --csv, --html and --totals names of their own.")
    if args.column and not args.roster:
        raise ValueError("--column names a column of --roster. Give that too.")
    return paths


def run(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    from nbsky.teaching.grading import report, totals
    from nbsky.teaching.grading.collecting import collect
    from nbsky.teaching.grading.gradebook import mark_all
    from nbsky.teaching.grading.roster import Roster
    from nbsky.teaching.grading.syllabus import Syllabus, exercises_in

    folder, paths = args.folder.expanduser(), _outputs(args)
    if not folder.exists():
        raise FileNotFoundError(f"There is no {folder}.")
    lists = [args.roster.expanduser()] if args.roster else []
    roster = Roster(lists[0], args.column) if lists else None

    # A file that is in the way is found now, and not after the marking.
    with files.staged(paths, args.overwrite) as (new_table, new_page, *new_totals):
        own = [each for source in args.exercises for each in exercises_in(source.expanduser(), folder, warn)]
        syllabus = Syllabus(own)
        for exercise in syllabus.sealed:
            warn(f"{exercise.title} is sealed, so it gets only the checks that students saw. Give its source instead.")
        collected = collect(folder, args.by, syllabus.identify, [*paths, *lists])
        if not collected.students:
            raise ValueError(f"There are no hand-ins, notebooks, answer files or zips in {folder}.")
        if roster:
            roster.check(collected.students)
        print(collected.summary, flush=True)
        with tqdm(unit="answer", disable=None) as bar:

            def progress(done: int, total: int) -> None:
                bar.total = total
                bar.update()

            rows = mark_all(collected.students, syllabus, progress)
        answered = {row.exercise for row in rows if row.exercise}
        points = syllabus.points(answered)
        each_total, most = totals.totals_of(collected.students, rows, points), sum(points.values())
        counted = f"Totals are out of {most:g}, for {', '.join(points) or 'no exercise'}."
        if others := sorted(answered - set(points)):
            counted += f" Not among your --exercises, and so not counted: {', '.join(others)}."
        notes = [*collected.notes(), *(f"{file} is no answer, and was left out." for file in collected.left_out)]
        if roster and not most:
            raise ValueError(f"There are no points to scale to {lists[0]}. Name your exercises with --exercises.")
        for new in new_totals:
            content, unmatched = roster.filled(each_total, most) if roster else (totals.as_csv(each_total, points), [])
            new.write_bytes(content)
            notes += unmatched
        new_table.write_bytes(report.as_csv(rows))
        new_page.write_bytes(report.as_page(rows, f"{collected.summary} {counted}", notes, each_total))

    unmarked = [f"{row.student}: {row.note}" for row in rows if row.score is None]
    for note in (*notes, *unmarked):
        print(_printable(note), file=sys.stderr)
    answers, students = len(rows) - len(unmarked), len(collected.students)
    summary = f"Marked {answers} answer{'s' * (answers != 1)} of {students} student{'s' * (students != 1)}."
    print(summary, _printable(counted))
    print(*paths, sep="\n")
    return 0
