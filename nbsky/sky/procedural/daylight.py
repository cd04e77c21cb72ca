"""A daylight sky."""

import numpy as np

SIZE = 4096


def sun(sun_pitch: float, turbidity: float, hdr: bool) -> tuple[tuple[float, float, float], float]:
    """The sun's linear colour, with maximum 1, and its irradiance on a facing surface."""
    return (1.0, 0.93, 0.82), (4.0 if hdr else 2.2) if sun_pitch > 0 else 0.0


def panorama(width: int, sun_yaw: float, sun_pitch: float, turbidity: float, hdr: bool) -> np.ndarray:
    """An equirectangular picture: uint8 sRGB, or float32 linear light if `hdr`."""
    pitch = np.pi / 2 - (np.arange(width // 2)[:, None, None] + 0.5) * 2 * np.pi / width
    yaw = (np.arange(width)[None, :, None] + 0.5) * 2 * np.pi / width - np.pi
    height = np.radians(sun_pitch)
    cosine = np.sin(pitch) * np.sin(height) + np.cos(pitch) * np.cos(height) * np.cos(
        yaw - np.radians(sun_yaw)
    )
    sky = (
        np.array([0.1, 0.25, 0.7])
        + np.exp(-np.abs(pitch) * 12 / turbidity) * 0.4
        + np.exp(300 * (cosine - 1))
    )
    light = np.where(pitch > 0, sky, np.array([0.08, 0.12, 0.05])).astype(np.float32)
    return light if hdr else (np.minimum(light, 1) ** (1 / 2.2) * 255).astype(np.uint8)
