"""From anything that a channel takes to what it is."""

from __future__ import annotations

from typing import Any

from nbsky.media.animation import Animation
from nbsky.media.decoding import picture_stream
from nbsky.media.files import as_file, as_picture
from nbsky.media.reel import Reel
from nbsky.media.sound import Sound
from nbsky.media.video import Video
from nbsky.media.volume import Volume, is_volume
from nbsky.sky.flat_picture import FlatPicture, open_picture


def open_media(source: Any, as_data: bool = True) -> FlatPicture | Reel | Volume:
    """A file is told by its first bytes, whatever its name. `as_data` is as for `open_picture`."""
    if isinstance(source, FlatPicture | Reel | Volume):
        return source
    if is_volume(source):
        return Volume(source)
    file = as_file(source)
    if file and file.kind == "container":
        with file.reading(), file.container() as container:
            has_pictures = picture_stream(container) is not None
        return Video(file) if has_pictures else Sound(file)
    if file and file.kind == "volume":
        return Volume.open(file)
    animation = Animation.open(file) if file and file.kind == "animation" else None
    return animation or open_picture(as_picture(source, file), as_data)
