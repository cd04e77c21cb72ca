"""Skyboxes, a reveal canvas and live shaders as Jupyter widgets.

Names load on first use, so that `Sky` and the command line import no widget library.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from wrapt import register_post_import_hook

__version__ = "0.3.0.dev0"
__all__ = [
    "Buffer",
    "Channel",
    "Exercise",
    "Layer",
    "Marker",
    "Model",
    "RenderError",
    "Reveal",
    "Sequence",
    "Shader",
    "ShaderError",
    "Sky",
    "SkyError",
    "Skybox",
    "Stop",
    "Upload",
    "direction_to_pixel",
    "link_cameras",
    "pixel_to_direction",
]

if TYPE_CHECKING:
    from nbsky.media.sequence import Sequence
    from nbsky.output.errors import RenderError, ShaderError
    from nbsky.sky import Sky, SkyError
    from nbsky.sky.pixels import direction_to_pixel, pixel_to_direction
    from nbsky.teaching import Exercise
    from nbsky.widgets.layers.layer import Layer
    from nbsky.widgets.reveal.reveal import Reveal
    from nbsky.widgets.scene.model import Model
    from nbsky.widgets.shader.buffers import Buffer
    from nbsky.widgets.shader.channels import Channel
    from nbsky.widgets.shader.shader import Shader
    from nbsky.widgets.skybox.links import link_cameras
    from nbsky.widgets.skybox.markers import Marker
    from nbsky.widgets.skybox.skybox import Skybox
    from nbsky.widgets.skybox.tour import Stop
    from nbsky.widgets.upload import Upload
else:
    _HOMES = {
        "Buffer": "widgets.shader.buffers",
        "Channel": "widgets.shader.channels",
        "Exercise": "teaching",
        "Layer": "widgets.layers.layer",
        "Marker": "widgets.skybox.markers",
        "Model": "widgets.scene.model",
        "RenderError": "output.errors",
        "Reveal": "widgets.reveal.reveal",
        "Sequence": "media.sequence",
        "Shader": "widgets.shader.shader",
        "ShaderError": "output.errors",
        "Sky": "sky",
        "SkyError": "sky",
        "Skybox": "widgets.skybox.skybox",
        "Stop": "widgets.skybox.tour",
        "Upload": "widgets.upload",
        "direction_to_pixel": "sky.pixels",
        "link_cameras": "widgets.skybox.links",
        "pixel_to_direction": "sky.pixels",
    }

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'nbsky' has no attribute {name!r}")
        return getattr(import_module(f"nbsky.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def load_ipython_extension(shell: Any) -> None:
    """Add the %%shader magic. Inside IPython, importing nbsky does this too."""
    import_module("nbsky.widgets.shader.magic").register(shell)


# `mesh.rotateX(1)` may come before any widget is made, and importing pythreejs here would triple the start-up time.
register_post_import_hook("nbsky.widgets.scene.methods:install", "pythreejs")

if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    load_ipython_extension(_shell)
