"""Strokes of the reveal brush on the sphere, and the mask that they make. `layers/paint.frag.glsl` draws the same."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count, pairwise
from typing import Any

import numpy as np

from nbsky.sky.model.directions import angles, direction
from nbsky.sky.model.projections import rays
from nbsky.sky.resample.surfaces import centres

MAX_POINTS = 100_000
#: In radians. Over this, the chord between two points is as good as their arc.
_LONGEST = 0.15
#: In radians: even a hard brush needs a texel or two to look smooth.
_LEAST_EDGE = 0.003


@dataclass(frozen=True)
class Stroke:
    points: list[list[float]]  # unit vectors
    radius: float  # radians
    softness: float
    duration: float = 0
    erases: bool = False
    #: The page that it was made in by hand, if it was.
    page: str = ""
    id: int = field(default_factory=count(1).__next__)


def brush_angle(share: float, fov: float, projection: str) -> float:
    """The radians that a share of a picture's height covers, from its centre."""
    ahead = -rays(0, 2 * share, fov, projection)[2]
    return math.pi if np.isnan(ahead) else math.acos(min(max(ahead, -1), 1))


def path_through(points: Any) -> list[list[float]]:
    """Unit vectors along the great circles through (yaw, pitch) pairs."""
    try:
        pairs = np.atleast_2d(np.asarray(points if hasattr(points, "__len__") else list(points), float))
    except (TypeError, ValueError):
        pairs = np.empty((1, 1))
    if pairs.size == 0:
        return []
    if pairs.ndim != 2 or pairs.shape[1] != 2 or not np.isfinite(pairs).all() or np.abs(pairs[:, 1]).max() > 90:
        raise ValueError("points must be (yaw, pitch) pairs in degrees, such as [(-20, 0), (20, 10)].")
    if len(pairs) > MAX_POINTS:
        raise ValueError(f"A stroke takes at most {MAX_POINTS:,} points, not {len(pairs):,}. Thin it out.")
    path = [direction(*pairs[0])]
    for before, after in pairwise(pairs):
        start, end = path[-1], direction(*after)
        arc = math.acos(min(max(start @ end, -1), 1))
        # Opposite points have many great circles. Take the one through the middle of their angles.
        towards = direction(*(before + after) / 2) if arc > math.pi - 1e-6 else end
        side = towards - (towards @ start) * start
        side /= np.linalg.norm(side) or 1
        steps = np.linspace(0, arc, math.ceil(arc / _LONGEST) + 1)[1:]
        path += [start * math.cos(step) + side * math.sin(step) for step in steps]
    return np.round(path, 6).tolist()


def mask_of(strokes: Iterable[tuple[Stroke, float]], width: int) -> np.ndarray:
    """Strokes at some strengths as a panorama, from 0 to 1."""
    mask = np.zeros((max(1, width // 2), width), np.float32)
    yaws, pitches = 180 * centres(width), -90 * centres(len(mask))
    for stroke, strength in strokes:
        points = np.array(stroke.points)
        for start, end in pairwise(points if len(points) > 1 else points[[0, 0]]):
            along = end - start
            reach = math.degrees(stroke.radius + 1.1 * np.linalg.norm(along))
            yaw, pitch = angles(start)
            rows = np.flatnonzero(np.abs(pitches - pitch) <= reach)
            sideways = 180 if abs(pitch) + reach >= 90 else reach / math.cos(math.radians(abs(pitch) + reach))
            columns = np.flatnonzero(np.abs((yaws - yaw + 180) % 360 - 180) <= sideways)

            here = direction(yaws[columns], pitches[rows, None])
            closest = start + ((here - start) @ along / max(along @ along, 1e-12)).clip(0, 1)[..., None] * along
            away = np.arccos(((here * closest).sum(axis=-1) / np.linalg.norm(closest, axis=-1)).clip(-1, 1))
            depth = ((stroke.radius - away) / max(stroke.radius * stroke.softness, _LEAST_EDGE)).clip(0, 1)
            window = np.ix_(rows, columns)
            paint, old = depth * depth * (3 - 2 * depth), mask[window]
            mask[window] = (
                np.minimum(old, strength * (1 - paint)) if stroke.erases else np.maximum(old, strength * paint)
            )
    return mask
