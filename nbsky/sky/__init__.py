"""Skies as pixels: reading, converting, sampling and lighting. Nothing here needs a browser or a widget."""

from .errors import SkyError
from .sky import Sky

__all__ = ["Sky", "SkyError"]
