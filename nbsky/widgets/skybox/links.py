"""Skyboxes that look the same way."""

from typing import Any

from nbsky.sky.model.projections import MAX_FOV
from nbsky.widgets.skybox.camera import ANGLES
from nbsky.widgets.skybox.skybox import Skybox


class CameraLink:
    """The link that `link_cameras` returns. Each page copies the angles itself; this keeps Python's traits in step."""

    def __init__(self, boxes: tuple[Skybox, ...]) -> None:
        self.boxes = boxes
        self._ids = {box: box.model_id for box in boxes}
        self._copying = False
        self._copy(boxes[0], ANGLES)
        for box in boxes:
            box._peers = [*box._peers, *self._others(box)]
            box.observe(self._changed, list(ANGLES))

    def unlink(self) -> None:
        """Let each camera go its own way."""
        for box in self.boxes:
            if box.comm is not None:
                peers = list(box._peers)
                for other in self._others(box):
                    peers.remove(other)  # Once: another link may join the same two.
                box._peers = peers
                box.unobserve(self._changed, list(ANGLES))
        self.boxes = ()

    def _others(self, box: Skybox) -> list[str]:
        return [self._ids[other] for other in self.boxes if other is not box]

    def _changed(self, change: Any) -> None:
        if not self._copying:
            self._copy(change.owner, ANGLES if change.name in change.owner._reported else (change.name,))

    def _copy(self, leader: Skybox, names: tuple[str, ...]) -> None:
        self._copying = True
        try:
            for box in self.boxes:
                if box is leader or box.comm is None:
                    continue
                values = {name: getattr(leader, name) for name in names}
                if "fov" in values:
                    values["fov"] = min(values["fov"], MAX_FOV[box.projection])
                if not set(names) & set(leader._reported):
                    for name, value in values.items():
                        setattr(box, name, value)
                elif values != box.get_state(names):
                    # As that page's own report: coming from Python, it would tug at a drag that has moved on.
                    box.set_state(
                        values | {"_stamp": {**leader._stamp, "count": -leader._stamp.get("count", 0), "seen": {}}}
                    )
        finally:
            self._copying = False


def link_cameras(*boxes: Skybox) -> CameraLink:
    """Keep the yaw, pitch, roll and fov of several skyboxes equal, starting from the first one's."""
    unique = tuple(dict.fromkeys(box for box in boxes if isinstance(box, Skybox) and box.comm is not None))
    if len(unique) != len(boxes) or len(boxes) < 2:
        raise TypeError("link_cameras takes two or more different, open skyboxes: link_cameras(a, b).")
    return CameraLink(unique)
