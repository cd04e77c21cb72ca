"""pyproject.toml holds the packages in order. This finds cycles within them, even through a function's imports."""

import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import grimp


def test_no_module_imports_itself_round_a_ring():
    settings = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())
    exceptions = settings["tool"]["importlinter"]["contracts"][0]["ignored_imports"]
    graph = grimp.build_graph("nbsky", exclude_type_checking_imports=True, cache_dir=None)
    imports = {
        module: [
            each for each in graph.find_modules_directly_imported_by(module) if f"{module} -> {each}" not in exceptions
        ]
        for module in graph.modules - {"nbsky"}
    }
    assert len(list(TopologicalSorter(imports).static_order())) > 100  # It raises CycleError, with the ring.
