"""Colour maps and label colours, as rows of RGBA bytes."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from traitlets import TraitError

from nbsky.widgets.base.traits import hex_color

STEPS = 256
DEFAULT = "viridis"
#: A map with at most this many distinct colours is a set of categories, not a scale.
_MOST_CATEGORIES = 20


def scale(cmap: Any) -> np.ndarray:
    """From low to high, for a name, a list of colours, or a function such as a matplotlib colour map."""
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


def of_labels(cmap: Any, labels: Sequence[int], palette: np.ndarray | None) -> np.ndarray:
    """A colour for each label. By default a label's colour depends on its number alone, so two masks agree."""
    if isinstance(cmap, Mapping):
        colors = of_labels(DEFAULT, labels, palette)
        for index, label in enumerate(labels):
            if label in cmap:
                colors[index] = [*bytes.fromhex(str(hex_color(cmap[label]))[1:]), 255]
        return colors
    if isinstance(cmap, str) and cmap == DEFAULT:
        if palette is not None:
            return palette[list(labels)]
        usual = _categories()
        is_within = min(labels, default=0) >= 0 and max(labels, default=0) < len(usual)
        return usual[np.array(labels, int) - 1 if is_within else np.arange(len(labels)) % len(usual)]
    if isinstance(cmap, list | tuple):
        listed = np.array([scale([color, color])[0] for color in cmap])
        return listed[np.arange(len(labels)) % len(listed)]
    colors = scale(cmap)
    distinct = colors[np.r_[True, (colors[1:] != colors[:-1]).any(axis=1)]]
    if len(distinct) <= _MOST_CATEGORIES:
        return distinct[np.arange(len(labels)) % len(distinct)]
    return colors[np.linspace(0, STEPS - 1, len(labels)).round().astype(int)]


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
