import pytest
from ipywidgets.widgets import widget


@pytest.fixture(autouse=True)
def models():
    """The open widget models, all closed after the test."""
    yield widget._instances
    for model in reversed(list(widget._instances.values())):
        model.close()
