import pytest


@pytest.fixture(autouse=True)
def close_models(request):
    request.getfixturevalue("models")
