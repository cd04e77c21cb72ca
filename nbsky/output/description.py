"""A widget as plain data, for a page with no kernel. `frontend/hosts/page.ts` reads it."""

import math
from typing import Any, Literal

from nbsky.output.progress import progress
from nbsky.sky.io.tiles import Place
from nbsky.widgets.base.picture import PictureWidget
from nbsky.widgets.transport import commands
from nbsky.widgets.transport.assets import PictureAsset, SkyAsset
from nbsky.widgets.transport.reels import ReelAsset
from nbsky.widgets.transport.shared import Asset, Blob
from nbsky.widgets.transport.viewport import Viewport

#: How much of each sky a description holds.
Detail = Literal["none", "screen", "full"]
FULL_SCREEN = 1920, 1200
#: Of each video, sound or sequence in a page. A browser reads the page as one text, which may have 500 MB.
MAX_REEL_BYTES = 100e6

#: What only means something in the notebook.
_UNTIED: dict[str, Any] = {
    "_peers": [],
    "_listening": [],
    "_halted": "",
    "_heard": {},
    "_stamp": {},
    "_compiled": None,
    "_kept": None,
    "_all_kept": None,
    "_keeps_still": False,
}


def describe(
    widget: PictureWidget, start: dict[str, Any], script: list[commands.Command], detail: Detail = "screen"
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """A copy of a widget that starts with other traits and commands, and its bytes by their ids.

    It has the models that it reads, and no others of the kernel's.
    """
    present = {key: value for key, value in widget.get_state().items() if not key.startswith("_command")}
    state = present | {name: value for name, value in _UNTIED.items() if name in present} | start
    if "_reception" in state:  # It names a file of the author's.
        state["_reception"] = state["_reception"] | {"id": 0, "text": ""}
    others = dict.fromkeys(widget._models())
    models = {each.model_id: each.get_state() for each in others if not isinstance(each, Blob | Asset)}
    blobs = {each.id: bytes(each.value) for each in others if isinstance(each, Blob)}
    viewport = widget._viewport()
    viewports = [viewport._replace(**{name: start[name] for name in viewport._fields if name in start})]
    for stop in (present.get("_tour") or {}).get("stops", ()):
        viewports.append(
            viewports[-1]._replace(yaw=stop["yaw"], pitch=stop["pitch"], fov=stop["fov"] or viewports[-1].fov)
        )
    for asset in others:
        if isinstance(asset, SkyAsset):
            described = asset.described([] if detail == "none" else _places(asset, viewports, detail == "full"))
        elif isinstance(asset, ReelAsset):
            described = asset.described() if detail == "none" else _whole(asset)
        elif isinstance(asset, PictureAsset):
            described = asset.described()
        else:
            continue
        models[asset.id] = described[0]
        blobs |= described[1]
    description = {"widget": widget.model_id, "models": models | {widget.model_id: state | commands.records(script)}}
    return description, blobs


def _whole(asset: ReelAsset) -> tuple[dict[str, Any], dict[str, bytes]]:
    """It may have to be converted, which takes a while."""
    names = list(dict.fromkeys(asset.reel.parts_from(0)))
    with progress(names, asset.info["name"], len(names), "part", delay=1) as parts:
        return asset.described(parts, MAX_REEL_BYTES)


def _places(sky: SkyAsset, viewports: list[Viewport], is_full: bool) -> list[Place]:
    """What the first viewport needs all round and each has in view, at the widget's size and at full screen.

    The levels below go too, so that a small picture need not hold a large cube.
    """
    tiles = sky.tiles
    screens = [viewport._replace(width=FULL_SCREEN[0], height=FULL_SCREEN[1]) for viewport in viewports]
    places = sky.all_round(viewports[0]) + sky.all_round(screens[0])
    places += [place for viewport in viewports + screens for place in sky.in_view(viewport)]
    places += [place for level in range(screens[0].level(tiles)) for place in tiles.whole(level)]
    places += tiles.finer(0, math.inf) if is_full else []
    return list(dict.fromkeys(places))
