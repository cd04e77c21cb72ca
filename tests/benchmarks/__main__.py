"""Every benchmark, as one table."""

from tests.benchmarks import browser, convert, firefox, headless, opening
from tests.benchmarks.table import show

if __name__ == "__main__":
    show([*browser.measure(), *opening.measure(), *firefox.measure(), *headless.measure(), *convert.measure()])
