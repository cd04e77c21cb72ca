"""What an array's numbers mean. Its type rarely says: `pixels.astype(float)` is still 0 to 255."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...errors import SkyError

# How far past white a sharp resize may take a few pixels; further if it shows its ringing by going below 0 too.
_OVERSHOOT, _RINGING = 1.15, 1.5
USE_LAYER = "To show data and keep its values, use nbsky.Layer(array)."


def stored_white(name: str, arrays: Sequence[np.ndarray]) -> float:
    """The value that stands for white, going by the type where that has one."""
    kind = arrays[0].dtype
    if kind.kind in "bf":
        return 1
    if kind.kind == "u" and kind.itemsize <= 2:
        return 256**kind.itemsize - 1
    # Wider integers are what numpy makes by default, so only the values tell their range.
    low, high = min(array.min() for array in arrays), max(array.max() for array in arrays)
    if low < 0 or high > 65535:
        raise SkyError(f"{name} has integers from {low} to {high}. Scale them to 0 to 255, or pass floats. {USE_LAYER}")
    return 255 if high <= 255 else 65535


def apparent_white(name: str, arrays: Sequence[np.ndarray], hdr: bool | None) -> float | None:
    """The value that stands for white in the arrays of one picture, which are of one kind; None for HDR light."""
    if arrays[0].dtype.kind == "f":
        return None if hdr else _float_white(name, arrays, hdr)
    white = stored_white(name, arrays)
    if hdr or arrays[0].dtype in (np.uint8, bool):
        return white
    high = max(array.max() for array in arrays)
    if high <= 255:
        return 1 if high == 1 and not all(array.all() for array in arrays) else 255
    if high < 4096:
        raise SkyError(
            f"{name} has integers up to {high}, too many for 8 bits and nearly black in 16. "
            f"Divide them by the value of white. {USE_LAYER}"
        )
    return white


def looks_like_data(arrays: Sequence[np.ndarray], is_hdr: bool) -> str:
    """What arrays of one channel seem to hold, if that is not a grey picture."""
    if any(np.squeeze(array).ndim != 2 for array in arrays):
        return ""
    values = np.concatenate([np.squeeze(array)[::3, ::3].ravel() for array in arrays])
    if values.dtype.kind == "f":
        return "depths or other measurements" if is_hdr or np.isnan(values).any() else ""
    # A drawing in a few greys would use brighter ones. 255 is a mask's usual "ignore".
    labels = np.unique(values[values != 255])
    # In any type but bytes, 0 and 1 alone open as black and white, which loses nothing.
    least, most = (1, 63) if values.dtype == np.uint8 else (2, 199)
    return "a mask of labels" if 1 < len(labels) <= 64 and least <= labels[-1] <= most else ""


def holds_levels(array: np.ndarray) -> bool:
    """Whether floats are exactly the levels of an 8-bit picture."""
    sample = array[::7, ::7]
    return bool((sample == sample.round()).all()) and _float_white("", [array], False) == 255


def _float_white(name: str, arrays: Sequence[np.ndarray], hdr: bool | None) -> float | None:
    colors = [array[..., : 3 if array.shape[2] >= 3 else 1] for array in arrays]
    peak = max(float(np.fmax.reduce(color, axis=None, initial=0)) for color in colors)
    steps = [max(1, side // 200) | 1 for side in colors[0].shape[:2]]  # odd, so as not to keep step with a pattern
    values = np.concatenate([color[:: steps[0], :: steps[1]].ravel() for color in colors])
    values = values[np.isfinite(values)].astype(float)
    if not len(values):
        return 1 if peak <= 1 or hdr is False else None
    if hdr is None and peak <= 4 and (values < -0.1).mean() > 0.2:
        raise SkyError(
            f"{name} has many negative values, from {values.min():.3g} to {peak:.3g}, which would show as black. "
            f"Scale them to 0 to 1, or pass hdr=True if they are light. {USE_LAYER}"
        )
    rings = values.min() < -0.01 * min(peak, 255)
    # The first margin allows for the rounding of sums that were meant to give 1.
    if peak <= 1.0001 or (peak <= _RINGING and (rings or (values - 1).clip(0).mean() < 0.01)):
        return 1

    margin = _RINGING if rings else _OVERSHOOT
    # As light, the tone map shows 2 as pale and 10 as white.
    typical, is_whole = np.median(values), bool((values % 1 == 0).all())
    if is_whole:
        if peak == 255 or (peak < 255 and (typical > 10 or len(np.unique(values)) >= 16)):
            return 255
        if 4096 <= peak <= 65535 and typical > 255:
            return 65535
    elif 128 < peak <= 255 * margin and (typical > 2 or (values > 10).mean() > 0.25):
        return 255
    elif 65535 / _OVERSHOOT < peak <= 65535 * margin and typical > 255:
        return 65535
    return 1 if hdr is False else None
