"""A labelled test sky: six coloured faces with lines of equal yaw and pitch."""

import math
from functools import partial

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..model.bands import fill_bands

SIZE = 1024

# name: (world axis, colour, yaw at the face's centre or None for a pole)
_FACES: dict[str, tuple[str, tuple[int, int, int], int | None]] = {
    "front": ("-Z", (44, 104, 176), 0),
    "right": ("+X", (186, 72, 66), 90),
    "back": ("+Z", (112, 78, 164), 180),
    "left": ("-X", (184, 122, 36), -90),
    "up": ("+Y", (38, 138, 112), None),
    "down": ("-Y", (72, 80, 96), None),
}
_STEP = 15  # Degrees between lines. It divides 90, so the four side faces share one pattern.
_LINE_WIDTH = 0.16  # degrees
_MAIN_LINE_WIDTH = 0.4


def face(name: str, factor: int = 1) -> np.ndarray:
    """One face as seen from inside, `factor` times smaller than `SIZE`."""
    size, (axis, color, yaw) = SIZE // factor, _FACES[name]
    ink = Image.fromarray(fill_bands(np.empty((size, size), np.uint8), partial(_lines, size, yaw is None), size))
    _label(ink, name.upper(), 0, -0.1, 0.15)
    _label(ink, axis, 0, 0.165, 0.12)
    if yaw is None:
        _label_pole(ink, 1 if name == "up" else -1)
    else:
        _label_side(ink, yaw)
    picture = Image.new("RGB", (size, size), color)
    picture.paste((255, 255, 255), mask=ink)
    return np.array(picture)


def _lines(size: int, pole: bool, rows: slice) -> np.ndarray:
    """Line coverage. Widths are angles, so a line keeps its width from one face to the next."""
    u = ((np.arange(size, dtype=np.float32) + 0.5) * 2 / size - 1)[None, :]
    v = u.T[rows]
    radius = np.sqrt(1 + u * u + v * v)
    yaw = np.degrees(np.arctan2(u, v) if pole else np.arctan(u))
    pitch = np.degrees(np.arcsin(np.minimum((1 if pole else v) / radius, 1)))
    texel = math.degrees(2 / size) / radius**1.5
    narrowing = np.cos(np.radians(pitch))

    def coverage(distance: np.ndarray, width: float) -> np.ndarray:
        return np.clip((width / 2 - distance) / texel + 0.5, 0, np.minimum(1, width / texel))

    def to_nearest(angle: np.ndarray, step: float) -> np.ndarray:
        return np.abs(angle - step * np.rint(angle / step))

    # Meridians stop at the last parallel, where they would crowd the pole's name.
    open_sky = pitch < 90 - _STEP
    thin = np.maximum(
        coverage(to_nearest(yaw, _STEP) * narrowing, _LINE_WIDTH) * open_sky,
        coverage(to_nearest(pitch, _STEP), _LINE_WIDTH),
    )
    meridians = coverage(to_nearest(yaw, 90) * narrowing, _MAIN_LINE_WIDTH) * open_sky
    horizon = coverage(np.abs(pitch), _MAIN_LINE_WIDTH)
    ink = np.maximum(0.36 * thin, np.maximum(0.36 * meridians, 0.75 * horizon))
    return (ink * 255 + 0.5).astype(np.uint8)


def _label_side(ink: Image.Image, centre_yaw: int) -> None:
    for angle in range(-30, 31, _STEP):
        offset = math.tan(math.radians(angle))
        yaw = 180 - (180 - centre_yaw - angle) % 360
        _label(ink, f"{yaw}°", offset + 0.014, 0.042, 0.056, anchor="lm")
        if angle:
            _label(ink, f"pitch {angle:+}°", 0.014, -offset - math.copysign(0.04, angle), 0.056, anchor="lm")


def _label_pole(ink: Image.Image, sign: int) -> None:
    """Label `up` (sign 1), whose bottom edge touches the front face, or `down` (sign -1)."""
    for yaw in range(-135, 181, 45):
        x, y = math.sin(math.radians(yaw)), sign * math.cos(math.radians(yaw))
        _label(ink, f"{yaw}°", 0.8 * x + 0.02, 0.8 * y + (0.042 if yaw % 90 == 0 else 0), 0.056, anchor="lm")
    for pitch in (60, 75):
        y = -math.tan(math.radians(90 - pitch)) - 0.036
        _label(ink, f"pitch {sign * pitch:+}°", 0.014, y, 0.056, anchor="lm")


def _label(ink: Image.Image, text: str, x: float, y: float, height: float, anchor: str = "mm") -> None:
    """Write at (x, y) on a face that runs from -1 to 1, with y downwards."""
    half = ink.width / 2
    # FreeType refuses sizes below half a pixel.
    font = ImageFont.load_default(max(height * half, 1))
    ImageDraw.Draw(ink).text(((x + 1) * half, (y + 1) * half), text, fill=255, font=font, anchor=anchor)
