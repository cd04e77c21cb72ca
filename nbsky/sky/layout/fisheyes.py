"""Read fisheye discs: the one of an all-sky camera, or the two of a 360° camera, with their angle and their turn."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from ..errors import SkyError
from ..model.atlas import Atlas
from ..model.raster import Raster
from ..model.span import Span
from ..resample.unwrapping import Disc, from_dome, from_fisheyes, through_disc
from .discs import filling_discs, find_discs
from .photographs import is_photograph
from .record import read_record
from .shapes import is_two_to_one
from .stereo import halves_match

USUAL_DEGREES = 190.0  # of each of two lenses; also what `save` writes
DOME_DEGREES = 180.0  # the same for one

_LENSES = np.arange(180, 220.1, 0.5)
_QUARTER = math.pi / 2


def may_hold_two(size: tuple[int, int]) -> bool:
    """From a video's 16:9 to a little over 2:1."""
    return 1.7 < size[0] / size[1] < 2.1 and size[1] >= 2


def _is_own(raster: Raster, layout: str) -> bool:
    return bool((record := read_record(raster)) and record.layout.name == layout)


def read_dome(raster: Raster, small: np.ndarray, span: Span | float | None) -> Atlas:
    """One lens that points straight up. The front is at the bottom of the picture, as in a planetarium's."""
    if isinstance(span, tuple):
        raise SkyError(f"{raster} cannot be a fisheye with span={span}. Pass the lens's degrees.")
    degrees = span or DOME_DEGREES
    (disc,) = (not _is_own(raster, "fisheye") and find_discs(small, 1)) or filling_discs(raster.size, 1)
    # The rim is pi diameters long, and has most of the pixels.
    width = 6 * disc.radius * raster.size[1]
    size = max(2, round(width)), max(1, round(width * min(degrees, DOME_DEGREES) / 720))
    unwrap = partial(from_dome, disc=disc, shape=(size[0] / raster.size[1], size[1] / raster.size[1]))
    return Atlas.of([raster.redrawn(unwrap, f"dome {disc} {size}", size)], "fisheye", (-180, 180, 90, 90 - degrees / 2))


def read_pair(raster: Raster, small: np.ndarray, span: Span | float | None) -> Atlas:
    if isinstance(span, tuple) or (span or 180) < 180:
        raise SkyError(f"{raster} cannot be two fisheyes with span={span}. Pass one lens's degrees, 180 or more.")
    if not may_hold_two(raster.size):
        raise SkyError(f"{raster} is not 2:1, the shape of two fisheyes side by side. Crop it to the two discs.")
    discs, degrees = filling_discs(raster.size), span or USUAL_DEGREES
    if not _is_own(raster, "dual-fisheye"):
        small = np.ascontiguousarray(small)
        discs = find_discs(small) or discs
        found = _matching_rims(small, discs, np.array([span]) if span else _LENSES)
        if not found and not span and halves_match(small, True) and is_photograph(small):
            raise SkyError(
                f"{raster} holds two fisheye discs, but their rims do not meet as those of a front and a back lens "
                f"would. If that is what they are, pass span= with one lens's degrees, such as span={USUAL_DEGREES:g}."
            )
        degrees, twist = found or (degrees, 0.0)
        discs = _upright(small, [discs[0], discs[1]._replace(turn=twist)], degrees)
    unwrap = partial(from_fisheyes, discs=discs, lens_degrees=degrees)
    return Atlas.of([raster.redrawn(unwrap, f"fisheyes {discs} {degrees}")], "dual-fisheye")


def _matching_rims(small: np.ndarray, discs: Sequence[Disc], lenses: np.ndarray) -> tuple[float, float] | None:
    """The lenses' angle, and the back one's turn, at which both show the same where they meet, if any stands out."""
    bearings = np.linspace(0, math.tau, 720, endpoint=False)

    def ring(disc: Disc, degrees: float, mirror: int) -> np.ndarray:
        """For each lens angle, the detail at this many degrees from the lens's axis, whatever its exposure."""
        radii = 2 * degrees / lenses[:, None]
        across, up = (mirror * radii * np.cos(bearings)).ravel(), (radii * np.sin(bearings)).ravel()
        colors = through_disc(small, disc, across, up).reshape(3, len(lenses), -1)
        waves = np.fft.rfft(np.log(colors + 16))[..., :120]
        waves *= np.minimum(np.arange(120), 8)  # Long waves are the vignette's and the flare's as much as the scene's.
        return waves / (np.sqrt((np.abs(waves) ** 2).sum(axis=(0, 2), keepdims=True)) + 3)

    def likeness(degrees: float) -> np.ndarray:
        """On one circle, for each lens angle and each turn of the back lens."""
        product = ring(discs[0], degrees, 1) * ring(discs[1], 180 - degrees, -1).conj()
        return np.fft.irfft(product.sum(axis=0), len(bearings)) * len(bearings) / 2

    # The circles to each side count too, or a scene that is its own mirror image would match at any angle.
    on_seam = likeness(90)
    match = (likeness(88.5) + 4 * on_seam + likeness(91.5)) / 6
    # Lenses are mounted within a few degrees of straight, or both lie the same way round on their sides.
    turns = np.r_[0, 1:7, -6:0, 354:367]
    scores = match[:, turns] - 0.01 * (turns != 0) - 0.15 * (turns > 6)
    lens, turn = np.unravel_index(scores.argmax(), scores.shape)
    return (float(lenses[lens]), float(bearings[turns[turn]])) if scores.max() > 0.35 else None


def _upright(small: np.ndarray, discs: Sequence[Disc], degrees: float) -> list[Disc]:
    """Discs that lie on their sides still meet, so only the scene can tell: its edges run level and upright."""

    def rolled(angle: float) -> list[Disc]:
        return [disc._replace(turn=disc.turn + sign * angle) for disc, sign in zip(discs, (1, -1), strict=True)]

    if len(small) < 64:
        return list(discs)
    tiny = np.ascontiguousarray(small[:: len(small) // 256 + 1, :: len(small) // 256 + 1])
    panoramas = [from_fisheyes(tiny, rolled(angle), degrees) for angle in (0, _QUARTER)]
    straight, sideways = (np.log(each + 16.0) for each in panoramas)
    is_twisted = abs(math.remainder(discs[1].turn, math.tau)) > _QUARTER
    # It is in a video's frames that they mostly do. A drawing may have its lines any way it likes.
    margin = 0 if not is_two_to_one((small.shape[1], len(small))) else 0.25 if is_photograph(panoramas[0]) else 0.6
    if not is_twisted and _levelness(sideways) < _levelness(straight) + margin:
        return list(discs)
    return rolled(_QUARTER if _skyness(sideways) > _skyness(sideways[::-1]) else -_QUARTER)


def _levelness(panorama: np.ndarray) -> float:
    """The share of its light and shade that goes by height alone, and how well its edges follow the grid."""
    weights = np.sin(np.linspace(0, math.pi, len(panorama)))[:, None, None]
    mean = (panorama * weights).mean(axis=(0, 1)) / weights.mean()
    zonal = ((panorama.mean(axis=1, keepdims=True) - mean) ** 2 * weights).mean() / (
        ((panorama - mean) ** 2 * weights).mean() + 1e-9
    )
    down, across = np.gradient(panorama.mean(axis=2)[len(panorama) // 5 : -len(panorama) // 5])
    slopes = across / weights[len(panorama) // 5 : -len(panorama) // 5, 0] + 1j * down
    return float(zonal + 2 * (slopes**4 / (np.abs(slopes) ** 3 + 1e-9)).real.sum() / (np.abs(slopes).sum() + 1e-9))


def _skyness(panorama: np.ndarray) -> float:
    """How like a sky or a ceiling its upper half is: bright, blue and plain, with things standing up along its foot."""
    eighth = len(panorama) // 8
    high, low = panorama[eighth : 7 * eighth // 2], panorama[3 * eighth : 31 * eighth // 8]
    across, down = (np.abs(np.diff(low, axis=axis)).mean() + 1e-4 for axis in (1, 0))
    plainness = -np.log(np.median(np.abs(np.diff(high, axis=0))) + 0.004)
    standing = 0.5 * np.log(low.std(axis=1).mean() + 1e-4) + 0.7 * np.log(across / down)
    return float(high[..., 2].mean() + 0.3 * (high[..., 2] - high[..., 0]).mean() + 0.3 * plainness + standing)
