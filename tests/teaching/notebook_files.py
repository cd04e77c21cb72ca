"""Small notebooks for tests."""

import json


def write_notebook(path, *cells):
    """A cell is its source, which for Markdown starts with "!", or that and the rest of its JSON."""
    made = []
    for source, rest in ((each, {}) if isinstance(each, str) else each for each in cells):
        made.append(
            {"cell_type": "markdown" if source[0] == "!" else "code", "source": source.removeprefix("!")} | rest
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"cells": made, "metadata": {}, "nbformat": 4}))
    return path
