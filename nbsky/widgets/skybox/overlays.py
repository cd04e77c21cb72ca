"""Sends what a skybox draws over its sky: layers, and the seams that the guides show.

The other half is `frontend/widgets/skybox/layers/`.
"""

import warnings
from collections.abc import Iterable
from typing import Any

from traitlets import TraitError

from nbsky.sky import Sky
from nbsky.sky.model.cube import FACES
from nbsky.widgets.skybox.painting import Painting
from nbsky.widgets.skybox.part import Part
from nbsky.widgets.transport import opening
from nbsky.widgets.transport.assets import SkyAsset

MAX_LAYERS = 16
_FORM = ("kind", "shape", "size", "offset")


def as_layers(given: Any) -> tuple[Any, ...]:
    """What a skybox's `layers` was set to, checked."""
    if given is None or (isinstance(given, list | tuple) and not given):
        return ()
    from nbsky.widgets.layers.layer import Layer  # Its colour maps are slow to import.

    layers = tuple(given) if isinstance(given, Iterable) else (given,)
    if not all(isinstance(layer, Layer) for layer in layers):
        raise TraitError("layers must be a list of nbsky.Layer(source).")
    if len(layers) > MAX_LAYERS:
        raise TraitError(f"A skybox shows at most {MAX_LAYERS} layers, not {len(layers):,}.")
    for layer in layers:
        layer._shown()  # Whatever is wrong with it shows now, while the old ones are still in place.
    return tuple(dict.fromkeys(layers))


def _seams_of(sky: Sky) -> dict[str, Any]:
    bad = [seam for seam in sky.seams() if seam.bad]
    return {
        "turn": sky._atlas.turn.T.ravel().tolist(),
        "bad": [list(map(FACES.index, seam.faces)) for seam in bad],
        "causes": list(dict.fromkeys(seam.cause for seam in bad)),
    }


def _is_layers(slot: object) -> bool:
    return str(slot).startswith("layer ")


class Overlays(Part):
    def __init__(self, box: Any) -> None:
        super().__init__(box)
        self.painting = Painting(box)
        self._followed: tuple[Any, ...] = ()
        self._is_tuning = False

    def start(self) -> None:
        self._follow_layers()
        self._send_seams()
        self._box.observe(self._follow_layers, "layers")
        self._box.observe(self._follow_sky, "sky")
        self._box.observe(self._take_tuning, "_tuning")
        self._box.observe(self._send_seams, ["guides", "_sky", "_tour"])

    def _follow_layers(self, change: Any = None) -> None:
        self._unfollow()
        self._followed = self._box.layers
        for layer in self._followed:
            layer.observe(self._layer_changed)
            layer._boxes.add(self._box)
        self._send_layers()
        self._warn_of_tilt()
        opening.send_new_skies(self._box)

    def _follow_sky(self, change: Any) -> None:
        self._warn_of_tilt()
        if any(layer.made_from == "file" for layer in self._followed):
            self._send_layers(retune=False)

    def _warn_of_tilt(self) -> None:
        if any(layer._may_lie_off(self._box.sky) for layer in self._followed):
            warnings.warn(
                "This sky's file was tilted, and nbsky has levelled it. A layer that was computed from the file's own "
                "pixels needs Layer(..., made_from='file'), or it lies off its features. For one that was computed "
                "from the levelled sky, as by sky.equirect(), pass made_from='sky', which is how it shows now.",
                stacklevel=2,
            )

    def _unfollow(self) -> None:
        for layer in self._followed:
            layer.unobserve(self._layer_changed)
            layer._boxes.discard(self._box)
        self._followed = ()

    def _layer_changed(self, change: Any) -> None:
        is_tuned = change.name in change.owner._tuning()
        if change.name == "_repainted":
            self.painting.send(self._followed)
        if is_tuned and self._is_tuning:
            return
        if is_tuned:
            self._send_tuning()
        if change.name in ("vmin", "vmax", "_refilled") or (not is_tuned and not change.name.startswith("_")):
            self._send_layers(retune=False)
        if change.name == "_refilled":
            opening.send_new_skies(self._box)

    def _send_tuning(self) -> None:
        self._box._tuning = {layer._id: layer._tuning() for layer in self._followed}

    def _take_tuning(self, change: Any) -> None:
        """A page has moved one of a layer's controls."""
        if "_tuning" not in self._box._reported:
            return
        self._is_tuning = True
        try:
            for layer in self._followed:
                for name, value in change.new.get(layer._id, {}).items():
                    setattr(layer, name, value)
        finally:
            self._is_tuning = False
        self._send_tuning()  # An observer may have changed another trait.

    def _send_layers(self, retune: bool = True) -> None:
        box = self._box
        unused = set(filter(_is_layers, box._assets))
        described = []
        for layer in self._followed:
            description, content = layer._shown(box.sky)
            # Data is replaced in place only where the description still fits it.
            slot = f"layer {layer._id} {[description.get(name) for name in _FORM]}"
            unused.discard(slot)
            described.append(description | {"source": box._assets.hold(slot, content)})
        with box.hold_sync():
            box._layers = described
            if retune:
                self._send_tuning()
            self.painting.send(self._followed)
        for slot in unused:
            box._assets.hold(slot, None)
        box._playback.send()

    def seams(self) -> dict[str, Any]:
        """For each sky that the box may show."""
        own = (asset for slot, asset in self._box._assets.items() if not _is_layers(slot))
        skies = {asset.id: asset.content for asset in own if isinstance(asset, SkyAsset)}
        return {key: self._box._seams.get(key) or _seams_of(sky) for key, sky in skies.items()}

    def _send_seams(self, change: Any = None) -> None:
        if self._box.guides:
            self._box._seams = self.seams()

    def close(self) -> None:
        self._unfollow()
