"""Skies as pixels: reading, converting, sampling and lighting. Nothing here needs a browser or a widget.

    file, array ──io──> rasters ──layout──> atlas ──resample──> views, faces, panoramas ──io──> file, browser
                                 procedural ──^ └──light──> sun, harmonics

`model` holds what these pass to each other. Imports run one way: the modules in this folder, then `io`, then
`layout`, `light` and `procedural`, then `resample`, then `model`.
"""

from .errors import SkyError
from .sky import Sky

__all__ = ["Sky", "SkyError"]
