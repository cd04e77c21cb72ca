"""Imports in nbsky/sky run one way."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import nbsky.sky

ROOT = Path(nbsky.sky.__file__).parent
LEVELS = [
    ["errors", "limits", "arguments"],
    ["model"],
    ["resample"],
    ["layout", "light", "procedural"],
    ["io"],
    ["sky", "flat_picture", "data", "pixels"],
]


def imports():
    """For each module, those that it imports anywhere, also inside a function or only for types."""
    files = {
        ".".join(["nbsky.sky", *file.relative_to(ROOT).with_suffix("").parts]): file for file in ROOT.rglob("*.py")
    }
    graph = {}
    for module, file in files.items():
        named = set()
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                source = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
                named |= {source, *(f"{source}.{alias.name}" for alias in node.names)}
        if file.stem != "__init__":
            graph[module] = named & set(files)
    return graph


def test_there_is_no_import_cycle():
    graph = imports()
    assert set(TopologicalSorter(graph).static_order()) == set(graph)


def test_a_folder_imports_only_those_below_it():
    level = {name: index for index, names in enumerate(LEVELS) for name in names}
    for module, others in imports().items():
        for other in others:
            assert level[other.split(".")[2]] <= level[module.split(".")[2]], f"{module} imports {other}"
