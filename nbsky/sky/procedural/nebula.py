"""A nebula."""

import numpy as np

SIZE = 4096


def panorama(width: int, seed: int) -> np.ndarray:
    """An equirectangular uint8 sRGB picture."""
    pitch = np.pi / 2 - (np.arange(width // 2)[:, None, None] + 0.5) * 2 * np.pi / width
    yaw = (np.arange(width)[None, :, None] + 0.5) * 2 * np.pi / width
    wave = np.cos(pitch) * np.sin(yaw + seed) * 0.5 + 0.5
    return (np.array([20, 30, 110]) + wave * np.array([110, 20, 80])).astype(np.uint8)
