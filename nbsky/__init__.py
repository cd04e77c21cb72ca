"""Skyboxes, a reveal canvas and live shaders as Jupyter widgets.

Names load on first use, so that `Sky` and the command line import no widget library.
"""

import sys
from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "Sky": "sky",
    "SkyError": "sky",
    "Skybox": "widgets.skybox.skybox",
    "Marker": "widgets.skybox.markers",
    "Stop": "widgets.skybox.tour",
    "link_cameras": "widgets.skybox.links",
    "Reveal": "widgets.reveal",
    "Upload": "widgets.upload",
    "Shader": "widgets.shader.shader",
    "Buffer": "widgets.shader.channels",
    "Channel": "widgets.shader.channels",
    "Exercise": "teaching",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'nbsky' has no attribute {name!r}")
    return getattr(import_module(f"nbsky.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def load_ipython_extension(shell: Any) -> None:
    """Add the %%shader magic. Inside IPython, importing nbsky does this too."""
    import_module("nbsky.widgets.shader.magic").register(shell)


if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    load_ipython_extension(_shell)
