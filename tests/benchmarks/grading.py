"""`nbsky grade`: a class with every exercise, and the cost of an answer in a class ten times as large."""

import csv
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from nbsky import Exercise
from nbsky.teaching import course
from tests.benchmarks.table import Row, show


def graded(students, numbers):
    """The seconds that the command takes. No two answers are the same program, and one in three is wrong."""
    exercises = [Exercise.from_course(number) for number in numbers]
    with tempfile.TemporaryDirectory() as folder:
        handed, marks = Path(folder, "class"), Path(folder, "marks.csv")
        handed.mkdir()
        for student in range(students):
            own = f"\nuniform float student{student};"
            answers = {
                each._key: {"name": each.name, "source": (each.solution if student % 3 else each.starter) + own}
                for each in exercises
            }
            (handed / f"s{student}.json").write_text(json.dumps({"nbsky": {"version": 1, "answers": answers}}))
        began = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "nbsky", "grade", handed, "--csv", marks], check=True, capture_output=True
        )
        took = time.perf_counter() - began
        rows = list(csv.DictReader(marks.read_text().splitlines()))
    assert len(rows) == students * len(numbers)
    assert all(float(row["score"]) == bool(int(row["student"][1:]) % 3) for row in rows)
    return took


def measure():
    start = graded(1, ["2.1"])
    small, large = (1000 * (graded(count + 1, ["2.1"]) - start) / count for count in (30, 300))
    yield Row("An answer to 2.1 among 300", large, small, "ms", "among 30", 1.25)


if __name__ == "__main__":
    show(measure())
    print(f"\n30 students with {len(course.numbers())} exercises: {graded(30, course.numbers()):.0f} s")
