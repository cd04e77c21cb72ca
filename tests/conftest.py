import ipywidgets
import pytest
from playwright.sync_api import sync_playwright

from nbsky.widgets.transport.shared import bundle
from tests.environments import repository, wheel  # noqa: F401


@pytest.fixture(scope="session")
def playwright():
    """A thread can run only one."""
    with sync_playwright() as running:
        yield running


@pytest.fixture
def models():
    """`models()` is the set of widget models opened since the test began. All are closed after it."""
    for name in ("engine", "editor", "inspector", "textbook"):
        bundle(name)  # These stay for the life of a kernel.
    registry = getattr(ipywidgets.widgets.widget, "_instances", None) or ipywidgets.Widget.widgets  # In ipywidgets 7.
    before = set(registry)
    yield lambda: set(registry) - before
    for key in reversed(list(registry)):
        if key not in before and key in registry:
            registry[key].close()
