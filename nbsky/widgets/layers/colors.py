"""Colour maps and label colours, as rows of RGBA bytes."""

import colorsys
import hashlib
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from traitlets import TraitError

from nbsky.widgets.base.traits import hex_color

STEPS = 256
DEFAULT = "viridis"
#: A map with at most this many distinct colours is a set of categories, not a scale.
_MOST_CATEGORIES = 20
_GOLDEN = 0.618034


def scale(cmap: Any) -> np.ndarray:
    """From low to high, for a name, a list of colours, or a function such as a matplotlib colour map."""
    return _named_scale(cmap) if isinstance(cmap, str) else _scale(cmap)


def _scale(cmap: Any) -> np.ndarray:
    import cmap as library

    try:
        if isinstance(cmap, str):
            # By its full name, or the library logs a warning for one that two collections have.
            name, is_reversed = cmap.strip().removesuffix("_r"), cmap.strip().endswith("_r")
            cmap = library.Colormap(library.Catalog().resolve(name) + "_r" * is_reversed)
        elif not callable(cmap):
            cmap = library.Colormap([hex_color(color) or color for color in cmap])
        colors = np.asarray(cmap((np.arange(STEPS) + 0.5) / STEPS), float)
        colors = np.pad(colors, ((0, 0), (0, 4 - colors.shape[1])), constant_values=1)
    except (KeyError, ValueError, TypeError, IndexError):
        raise TraitError(
            f"cmap must be a name such as 'viridis', 'magma' or 'RdBu_r', a list of colours, or a matplotlib colour "
            f"map, not {cmap!r}."
        ) from None
    return (colors.clip(0, 1) * 255 + 0.5).astype(np.uint8)


#: A loop asks with each frame.
_named_scale = lru_cache(maxsize=16)(_scale)


def of_labels(cmap: Any, labels: Sequence[float], named: Sequence[int], palette: np.ndarray | None) -> np.ndarray:
    """A colour for each label. It never depends on which others are there, so a prediction and its truth agree.

    Colours that are given go to the `named` labels in order, if there are enough, and else to 1, 2, 3 and so on.
    """
    if isinstance(cmap, Mapping):
        colors = of_labels(DEFAULT, labels, named, palette)
        for index, label in enumerate(labels):
            if label in cmap:
                colors[index] = [*bytes.fromhex(str(hex_color(cmap[label]))[1:]), 255]
        return colors
    if isinstance(cmap, str) and cmap == DEFAULT:
        if palette is not None:
            return palette[list(map(int, labels))]
        usual = _categories()
        return np.array(
            [
                usual[int(each) - 1] if isinstance(each, int) and 0 <= each < len(usual) else _scattered(each)
                for each in labels
            ],
            np.uint8,
        ).reshape(-1, 4)
    if isinstance(cmap, list | tuple):
        listed = np.array([scale([color, color])[0] for color in cmap])
    else:
        colors = scale(cmap)
        listed = colors[np.r_[True, (colors[1:] != colors[:-1]).any(axis=1)]]
        if len(listed) > _MOST_CATEGORIES:  # A scale: each next label lies as far as it can from those before.
            shares = np.linspace(0, 1, len(named)) if len(named) > 1 else np.arange(STEPS) * _GOLDEN % 1
            listed = colors[(shares * (STEPS - 1)).round().astype(int)]
    places = {label: place for place, label in enumerate(sorted(named))} if len(named) <= len(listed) else {}
    first = 0 if 0 in named else 1
    return listed[[places.get(each, int(each) - first) % len(listed) for each in labels]]  # type: ignore[call-overload]


def _scattered(label: float) -> list[int]:
    """A bright colour for a number past the usual ones. Neighbours get very different ones."""
    hue, saturation, value = (byte / 255 for byte in hashlib.sha256(repr(label).encode()).digest()[:3])
    return [*(round(255 * part) for part in colorsys.hsv_to_rgb(hue, 0.45 + 0.5 * saturation, 0.6 + 0.4 * value)), 255]


def check(cmap: Any, is_labels: bool) -> None:
    if not isinstance(cmap, Mapping):
        scale(cmap)
    elif not is_labels or not all(map(hex_color, cmap.values())):
        raise TraitError(f"A dict as cmap gives labels their colours, as in {{1: 'red'}}, and {cmap!r} does not.")


@cache
def _categories() -> np.ndarray:
    """Tableau's ten, their pale versions, and then Glasbey's, which are made to be told apart."""
    tableau = scale("tab20")[(np.arange(20) * STEPS + STEPS // 2) // 20]
    return np.vstack([tableau[::2], tableau[1::2], scale("glasbey")[1:]])
