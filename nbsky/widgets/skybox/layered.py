"""What a skybox draws over its sky: layers, their paint, and the guides. The other half is `frontend/layers/`."""

from collections.abc import Iterable
from typing import Any

from ipywidgets import Widget
from traitlets import Bool, Dict, List, TraitError, validate

from nbsky.sky import Sky
from nbsky.sky.model.cube import FACES
from nbsky.widgets.base.commands import Command
from nbsky.widgets.base.sharing import Blob, bundle
from nbsky.widgets.base.traits import Data, Source, drawn
from nbsky.widgets.skybox.lit import LitScene

MAX_LAYERS = 16


def _seams_of(sky: Sky) -> dict[str, Any]:
    bad = [seam for seam in sky.seams() if seam.bad]
    return {
        "turn": sky._atlas.turn.T.ravel().tolist(),
        "bad": [list(map(FACES.index, seam.faces)) for seam in bad],
        "causes": list(dict.fromkeys(seam.cause for seam in bad)),
    }


class Layered(LitScene):
    """A stroke is a record, `_stroke_<layer>_<number>`, so that any page can paint it again at any time."""

    layers = Source((), help="A sequence of Layer, the lowest first.")
    guides = drawn(Bool(False, help="Show the cube's edges, its faces' names and the horizon. Bad seams are red."))

    _layers = drawn(List(Dict()))
    _tuning = drawn(Dict(help="For each layer, the traits that its controls change."))
    _painted = drawn(Dict(help="For each layer, the number of its first stroke and of its next."))
    _seams = Dict(help="For each sky.").tag(sync=True)
    _overlays = Data(help="The bundle that draws them, once it is needed.")
    _followed: tuple[Any, ...] = ()
    _overlay_code: Blob | None = None
    _is_tuning = False

    def __init__(self, **traits: Any) -> None:
        self._data: dict[bytes, Blob] = {}
        self._stroke_keys: set[str] = set()
        super().__init__(**traits)

    @validate("layers")
    def _check_layers(self, proposal: Any) -> tuple[Any, ...]:
        given = () if proposal.value is None else proposal.value
        if isinstance(given, list | tuple) and not given:
            return ()
        from nbsky.widgets.layers.layer import Layer

        layers = tuple(given) if isinstance(given, Iterable) else (given,)
        if not all(isinstance(layer, Layer) for layer in layers):
            raise TraitError("layers must be a list of nbsky.Layer(source).")
        if len(layers) > MAX_LAYERS:
            raise TraitError(f"A skybox shows at most {MAX_LAYERS} layers, not {len(layers):,}.")
        for layer in layers:
            layer._shown()  # Whatever is wrong with it shows now, while the old ones are still in place.
        return tuple(dict.fromkeys(layers))

    def _build(self) -> None:
        super()._build()
        self._follow_layers()
        self.observe(self._follow_layers, "layers")
        self.observe(self._tuned, "_tuning")
        self.observe(self._send_seams, ["guides", "_sky", "_tour"])

    def _need_overlays(self) -> dict[str, str]:
        if self._overlay_code is None:
            self._overlay_code, self._overlays = bundle("overlays")
        return self._overlays

    def _follow_layers(self, change: Any = None) -> None:
        self._unfollow()
        self._followed = self.layers
        for layer in self.layers:
            layer.observe(self._layer_changed)
            layer._boxes.add(self)
        self._send_layers()

    def _unfollow(self) -> None:
        for layer in self._followed:
            layer.unobserve(self._layer_changed)
            layer._boxes.discard(self)
        self._followed = ()

    def _layer_changed(self, change: Any) -> None:
        from nbsky.widgets.layers.layer import TUNED

        if change.name in ("_next_stroke", "_wiped", "decay"):
            self._send_strokes()
        if change.name in TUNED and self._is_tuning:
            return
        if change.name in TUNED:
            self._tuning = self._tuning_now()
        if change.name in ("vmin", "vmax") or (change.name not in TUNED and not change.name.startswith("_")):
            self._send_layers(retune=False)

    def _tuning_now(self) -> dict[str, Any]:
        if not self.layers:
            return {}
        from nbsky.widgets.layers.layer import TUNED

        return {layer._id: {name: getattr(layer, name) for name in TUNED} for layer in self.layers}

    def _tuned(self, change: Any) -> None:
        if "_tuning" not in self._reported:
            return
        self._is_tuning = True
        try:
            for layer in self.layers:
                for name, value in change.new.get(layer._id, {}).items():
                    setattr(layer, name, value)
        finally:
            self._is_tuning = False
        self._tuning = self._tuning_now()  # An observer may have changed another trait.

    def _send_layers(self, retune: bool = True) -> None:
        if self.layers:
            self._need_overlays()
        slots = {slot for slot in self._holdings if str(slot).startswith("layer ")}
        described, contents = [], []
        for layer in self.layers:
            description, content = layer._shown()
            if isinstance(content, bytes):
                self._data[content] = self._data.get(content) or Blob.of(content)
                contents.append(content)
                source = self._data[content].id
            else:
                slots.discard(f"layer {layer._id}")
                source = str(self._holdings.hold(f"layer {layer._id}", content))
            described.append(description | {"source": source})
        with self.hold_sync():
            self._layers = described
            if retune:
                self._tuning = self._tuning_now()
            self._send_strokes()
        for slot in slots:
            self._holdings.hold(slot, None)
        if not self._captures:  # One that is waiting may have pinned an earlier layer.
            for content in set(self._data) - set(contents):
                self._data.pop(content).release()

    def _send_strokes(self) -> None:
        strokes = {
            f"_stroke_{layer._id}_{number}": stroke
            for layer in self.layers
            for number, stroke in layer._strokes.items()
        }
        gone = set() if self._captures else self._stroke_keys - set(strokes)
        new = {key: vars(stroke) for key, stroke in strokes.items() if key not in self._stroke_keys}
        self._stroke_keys = (self._stroke_keys | set(new)) - gone
        if new or gone:
            self._publish(new | dict.fromkeys(gone))
        self._painted = {layer._id: [layer._wiped, layer._next_stroke] for layer in self.layers}

    def _on_paint(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        from nbsky.widgets.layers.strokes import Stroke

        for layer in self.layers:
            if layer._id == content["layer"] and content["wiped"] == layer._wiped:
                layer._add(Stroke(content["points"], content["radius"], content["softness"], by_hand=True))

    def _on_wipe(self, content: dict[str, Any], buffers: list[memoryview]) -> None:
        for layer in self.layers:
            if layer.reveal:
                layer.clear()

    def _all_seams(self) -> dict[str, Any]:
        skies = {asset.id: asset.source for slot, asset in self._holdings.items() if not str(slot).startswith("layer ")}
        return {key: self._seams.get(key) or _seams_of(sky) for key, sky in skies.items() if isinstance(sky, Sky)}

    def _send_seams(self, change: Any = None) -> None:
        if self.guides:
            self._need_overlays()
            self._seams = self._all_seams()

    @property
    def _buffers(self) -> tuple[str, ...]:
        return ("trail",) if any(layer.reveal for layer in self.layers) else ()

    def _fresh_copy(self) -> tuple[dict[str, Any], list[Command]]:
        start, commands = super()._fresh_copy()
        return start | self._switchable(), commands

    def _switchable(self) -> dict[str, Any]:
        """What the switch for the guides needs, on a page with no kernel to ask."""
        return {"_overlays": self._need_overlays(), "_seams": self._all_seams()} if self.controls else {}

    def _models(self) -> Iterable[Widget]:
        yield from super()._models()
        yield from self._data.values()
        yield from [self._overlay_code] if self._overlay_code else []

    def _release(self) -> None:
        self._unfollow()
        while self._data:
            self._data.popitem()[1].release()
        super()._release()
