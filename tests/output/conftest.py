import pytest

import nbsky
from tests.browser.conftest import lacking


@pytest.fixture(autouse=True)
def _browser(models):
    try:
        nbsky.Reveal().render(size=(1, 1))
    except nbsky.RenderError as error:
        lacking(str(error))
