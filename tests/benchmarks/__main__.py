"""Every benchmark, as one table."""

from tests.benchmarks import browser, convert, firefox, grading, headless, inspector, opening
from tests.benchmarks.table import show

if __name__ == "__main__":
    show([row for part in (browser, opening, firefox, headless, inspector, grading, convert) for row in part.measure()])
