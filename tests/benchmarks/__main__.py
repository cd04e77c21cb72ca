"""Every benchmark, as one table."""

from tests.benchmarks import browser, convert, firefox, headless, inspector
from tests.benchmarks.table import show

if __name__ == "__main__":
    show([*browser.measure(), *firefox.measure(), *headless.measure(), *inspector.measure(), *convert.measure()])
