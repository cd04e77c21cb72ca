"""Keeps the paint of a skybox's layers and of its pages the same. The other half is `layers/deeds.ts`.

A stroke is a record, `_stroke_<layer>_<number>`, so that any page can paint it again at any time.
"""

from collections.abc import Sequence
from typing import Any

from nbsky.widgets.skybox.part import Part


class Painting(Part):
    def __init__(self, box: Any) -> None:
        super().__init__(box)
        #: For each layer, the revision of its paint that was sent, and the numbers of those strokes.
        self._sent: dict[str, tuple[int, range]] = {}
        self._unwanted: set[str] = set()
        #: For each page, the count of its last message.
        self._heard: dict[str, int] = {}
        self._is_hearing = False

    def send(self, layers: Sequence[Any]) -> None:
        """Only what has changed, so that a stroke costs the same however many came before."""
        if self._is_hearing:
            return
        before, self._sent = self._sent, {}
        records: dict[str, Any] = {}
        for layer in layers:
            paint = layer._paint
            revision, sent = before.get(layer._id, (None, range(0)))
            if revision == paint.revision:
                del before[layer._id]
            fresh = range(sent.stop if revision == paint.revision else paint.first, paint.end)
            records |= {f"_stroke_{layer._id}_{number}": vars(paint.strokes[number]) for number in fresh}
            self._sent[layer._id] = paint.revision, range(paint.first, paint.end)
        self._unwanted.update(f"_stroke_{id}_{number}" for id, (_, sent) in before.items() for number in sent)
        self._unwanted.difference_update(records)
        while self._unwanted and not self._box._captures:  # One that is waiting may have pinned them.
            records[self._unwanted.pop()] = None
        if records:
            self._box._publish(records)
        self._box._painted = {layer._id: layer._paint.describe() | {"heard": dict(self._heard)} for layer in layers}

    def afresh(self) -> dict[str, Any]:
        """`_painted` for a copy. Under a decay, it draws a program's strokes again, and they fade again."""
        painted = self._box._painted
        return {each._id: painted[each._id] | {"heard": {}, "replays": each.decay < 1} for each in self._box.layers}

    def hear(self, message: dict[str, Any]) -> None:
        """What a page has done to some layers, or how far their paint has faded there."""
        from nbsky.widgets.layers.strokes import Stroke

        layers = [layer for layer in self._box.layers if layer._id in message["layers"]]
        action, page = message["action"], message["page"]
        gesture = page, message.get("gesture")
        if action == "undo":
            steps = {layer: layer._paint.steps[-1] for layer in layers if layer._paint.steps}
            latest = max(steps.values(), default=None)
            layers = [layer for layer, step in steps.items() if latest and step.gesture == latest.gesture]
        self._heard[page] = message["count"]
        self._is_hearing = True
        try:
            for layer in layers:
                if action == "undo":
                    layer.undo()
                elif action == "clear":
                    layer._paint.clear(gesture)
                elif action == "stroke":
                    layer._paint.add(Stroke(**message["stroke"], page=page), gesture)
                elif message["revision"] == layer._paint.revision:
                    layer._paint.fade(message["faded"])
                layer._repainted += 1
        finally:
            self._is_hearing = False
        self.send(self._box.layers)
