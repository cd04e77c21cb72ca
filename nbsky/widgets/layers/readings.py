"""What a layer's numbers seem to be, where nobody has said: labels or measurements, and over what range."""

import numpy as np

#: The most texels that are looked at.
_SAMPLE = 1 << 19
#: With fewer different values, a picture of whole numbers is a mask.
_FEWEST_LEVELS = 64
#: What files write for "nothing there", where that may lie close to real values.
_MARKERS = (65535, 65504, 32767, -32768, -9999, 4294967295, 2147483647)


def are_measured(values: np.ndarray) -> bool:
    """Whether whole numbers, shaped (height, width), change by small steps as depth does. Labels jump."""
    step = values.size // _SAMPLE + 1
    lines = [values[::step], values.T[::step]]
    levels = np.unique(np.concatenate([each.ravel() for each in lines]))
    if len(levels) < _FEWEST_LEVELS or levels[len(levels) // 2] >= 2**32:  # Only ids need over 32 bits.
        return False
    ranks = [np.searchsorted(levels, each) for each in lines]
    # Sensors write 0 where they have no reading.
    steps = np.concatenate(
        [
            np.abs(np.diff(rank))[(line[:, 1:] != 0) & (line[:, :-1] != 0)]
            for rank, line in zip(ranks, lines, strict=True)
        ]
    )
    changes = steps[steps > 0]
    if len(changes) > len(steps) / 4:
        return len(levels) > 1000 or bool(np.median(changes) <= 1 + len(levels) / 50)
    # Wide bands, each next to the last. In a wide type, those are more likely ids that were given in order.
    return not len(steps) or (values.dtype.itemsize <= 2 and bool(np.mean(changes == 1) > 0.8))


def _last_near(levels: np.ndarray) -> int:
    """The place of the last of some rising values before a gap that is much wider than all below it."""
    spans, gaps = levels[:-1] - levels[0], np.diff(levels)
    is_far = (gaps > 2 * spans) | (np.isin(levels[1:], (*_MARKERS, *np.negative(_MARKERS))) & (gaps > spans / 10))
    is_far[: max(2, len(levels) // 2 - 1)] = False
    return int(is_far.argmax()) if is_far.any() else len(levels) - 1


def usual_range(values: np.ndarray) -> tuple[list[float], list[bool]]:
    """The least and greatest value, but for markers far from the rest, and whether there are such below and above."""
    known = values[np.isfinite(values)]
    if not known.size:
        return [0.0, 1.0], [False, False]
    least, most = known.min(), known.max()
    levels = np.unique(np.r_[known[:: known.size // _SAMPLE * 2 + 1], least, most]).astype(float)
    with np.errstate(over="ignore"):
        top = _last_near(levels)
        bottom = top - _last_near(-levels[top::-1])
    beyond = [bottom > 0, top < len(levels) - 1]
    # The sample may have missed the very last values before each gap.
    low = known.min(where=known > (levels[bottom - 1] / 2 + levels[bottom] / 2), initial=most) if beyond[0] else least
    high = known.max(where=known < (levels[top] / 2 + levels[top + 1] / 2), initial=least) if beyond[1] else most
    return [float(low), float(high)], beyond
