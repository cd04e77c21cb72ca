"""Every benchmark, as one table."""

from tests.benchmarks import browser, convert, firefox, grading, headless
from tests.benchmarks.table import show

if __name__ == "__main__":
    show([*browser.measure(), *firefox.measure(), *headless.measure(), *grading.measure(), *convert.measure()])
