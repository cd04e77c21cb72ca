"""Every benchmark, as one table."""

from tests.benchmarks import browser, convert, firefox, grading, headless, inspector, light, motion, opening
from tests.benchmarks.table import show

if __name__ == "__main__":
    parts = (browser, opening, motion, firefox, headless, inspector, grading, convert, light)
    show(row for part in parts for row in part.measure())
