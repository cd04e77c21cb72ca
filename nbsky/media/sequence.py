"""The Sequence class."""

from __future__ import annotations

import operator
import os
import threading
import uuid
import warnings
from collections import OrderedDict, abc
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, overload

from nbsky.media import listing
from nbsky.media.animation import Animation
from nbsky.media.files import MediaFile, as_file, as_picture
from nbsky.media.reel import MAX_FRAMES, Timing
from nbsky.media.spherical import SphericalVideo
from nbsky.media.video import Video
from nbsky.sky import Sky, SkyError
from nbsky.sky.arguments import extent, number
from nbsky.sky.errors import MissingFileError

#: Open skies that are kept: the one on show and its neighbours.
_KEPT = 3
#: A folder holds several skies if two of so many first files open. Only their pixels tell skies from photos.
_FEW = 8


class Sequence:
    """Skies, masks or other frames in order, each opened when it is needed. docs/motion.md has the details.

    Parameters
    ----------
    source
        A folder, a zip, a pattern such as "shots/*.exr", a video, or a list of anything that `Sky.open` takes.
    fps
        Frames a second. A video has its own. Without any, frames change only when they are told to.
    layout, hdr, span
        As for `Sky.open`, for every frame. A video's layout may also be "eac", which is YouTube's.
    """

    def __init__(
        self,
        source: Any,
        fps: float | None = None,
        *,
        layout: str = "auto",
        hdr: bool | None = None,
        span: float | abc.Sequence[float] | None = None,
    ) -> None:
        self._options: dict[str, Any] = {"layout": layout, "hdr": hdr, "span": span}
        self._fingerprint = uuid.uuid4().hex
        self._open: OrderedDict[int, Sky] = OrderedDict()
        self._lock = threading.RLock()
        self._video: Video | None = None
        #: The video that `_video` is a part of.
        self._whole: Video | None = None
        self._faults: list[str] = []
        self._is_one_pack = False
        self._title = os.fspath(source) if isinstance(source, str | os.PathLike) else "The sequence"
        self._name: Callable[[int], str] = str
        self._source: Callable[[int], Any]
        self._timing = self._find(source, any_shape=layout != "auto" or span is not None)
        if fps is not None and self._video:
            raise TypeError(f"{self._title} is a video, which has its own {self.fps:g} frames a second. Leave fps out.")
        if fps is not None:
            self._timing = Timing(len(self), number("fps", fps, 0.001, 1000))
        if len(self) > MAX_FRAMES:
            raise SkyError(f"{self._title} has {len(self):,} frames, over the limit of {MAX_FRAMES:,}.")
        if not len(self):
            advice = "Check the path or the pattern. A video is opened by its own name." * isinstance(
                source, str | Path
            )
            raise SkyError(" ".join([f"{self._title} has no frames.", *(self._faults[:3] or [advice])]).strip())
        self._warn()

    def _warn(self) -> None:
        if self._faults:
            more = [f"and {len(self._faults) - 10} more"] * (len(self._faults) > 10)
            warnings.warn("\n".join(["These are skipped:", *self._faults[:10], *more]), stacklevel=3)

    def _find(self, source: Any, any_shape: bool) -> Timing:
        path = os.path.expanduser(source) if isinstance(source, str | os.PathLike) else None  # noqa: PTH111
        if path is not None and os.path.isdir(path):  # noqa: PTH112
            return self._take(listing.of_folder(Path(path), any_shape))
        if path is not None and listing.is_pattern(path):
            return self._take(listing.of_pattern(path, any_shape))
        if file := as_file(source):
            return self._take_file(file, as_picture(source, file), any_shape)
        if path is not None:
            raise MissingFileError(f"{path} was not found: no such file or folder in {Path.cwd()}. Check the path.")
        if isinstance(source, abc.Mapping):
            names, source = list(map(str, source)), list(source.values())
            self._name = names.__getitem__
        elif not isinstance(source, abc.Iterable):
            raise SkyError(f"A sequence is a folder, a zip, a pattern, a video or a list, not {type(source).__name__}.")
        else:
            source = source if hasattr(source, "shape") or isinstance(source, Sequence) else list(source)
            self._name = _namer(source)
        self._source = source.__getitem__
        return Timing(len(source), None)

    def _take(self, found: listing.Listing) -> Timing:
        self._source, self._name, self._faults = found.source, found.name, found.faults
        self._is_one_pack = found.is_one_pack
        return Timing(len(found.files), None)

    def _take_file(self, file: MediaFile, still: Any, any_shape: bool) -> Timing:
        self._title = file.name
        if file.kind == "zip":
            return self._take(listing.of_zip(file, any_shape))
        if file.kind == "container":
            self._video = self._whole = Video(file)
            self._source = self._video.pixels
            return self._video.timing
        if file.kind == "animation" and (animation := Animation.open(file)):
            self._source = animation.pixels
            return animation.timing
        self._source, self._name = [still].__getitem__, [Path(file.name).name].__getitem__
        return Timing(1, None)

    @cached_property
    def _spherical(self) -> SphericalVideo:
        assert self._video and self._whole
        return SphericalVideo(self._video, self._whole, self._options["layout"], extent(self._options["span"]))

    @property
    def fps(self) -> float | None:
        """Frames a second: on average, if they are not evenly spaced."""
        return self._timing.fps

    @property
    def names(self) -> list[str]:
        """Each frame's file within the folder, or else its number."""
        return list(map(self._name, range(len(self))))

    def __len__(self) -> int:
        return self._timing.length

    @overload
    def __getitem__(self, index: int) -> Sky: ...

    @overload
    def __getitem__(self, index: slice) -> Sequence: ...

    def __getitem__(self, index: int | slice) -> Sky | Sequence:
        """A frame as a Sky. One that cannot be read raises SkyError."""
        if isinstance(index, slice):
            return self._part(index)
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"There is no frame {index}: the sequence has {len(self):,}, from 0.")
        index = operator.index(index) % len(self)
        if self._video:
            return Sky(self._spherical.atlas(index))
        with self._lock:
            sky = self._open.pop(index, None) or self._sky_of(self._source(index))
            self._open[index] = sky
            if len(self._open) > _KEPT:
                self._open.popitem(last=False)
            return sky

    def _sky_of(self, source: Any) -> Sky:
        return source if isinstance(source, Sky) else Sky.open(source, **self._options)

    def _part(self, part: slice) -> Sequence:
        frames = range(len(self))[part]
        result = Sequence(frames, **self._options)
        result._source, result._name = lambda at: self._source(frames[at]), lambda at: self._name(frames[at])
        result._title, result._timing = self._title, self._timing.part(frames)
        if self._video:
            result._video, result._whole = self._video.clip(part), self._whole
            result._timing = result._video.timing
        return result

    def __iter__(self) -> Iterator[Sky]:
        """One that cannot be read is named in a warning, and skipped."""
        return self._skies(len(self))

    def _skies(self, count: int) -> Iterator[Sky]:
        for index in range(count):
            try:
                sky = self[index]
            except SkyError as error:
                warnings.warn(f"This is skipped: {error}", stacklevel=2)
            else:
                yield sky

    def __repr__(self) -> str:
        return f"<Sequence of {len(self):,} frames{f' at {self.fps:g} a second' if self.fps else ''}>"


def _namer(sources: Any) -> Callable[[int], str]:
    if isinstance(sources, Sequence):
        return sources._name
    is_listed = isinstance(sources, list)
    return lambda at: Path(sources[at]).name if is_listed and isinstance(sources[at], str | os.PathLike) else str(at)


def open_skies(source: Any, layout: str = "auto", span: Any = None) -> Sky | Sequence:
    """A Sequence for a video, a pattern, a list of Skies, or a folder or zip of several skies. Otherwise one Sky."""
    if isinstance(source, Sequence):
        if layout != "auto" or span is not None:
            raise TypeError("layout and span apply to files, and this is already a Sequence. Pass them to that.")
        return source
    path = os.path.expanduser(source) if isinstance(source, str | os.PathLike) else ""  # noqa: PTH111
    file = as_file(source)
    is_listed = isinstance(source, list | tuple) and source and all(isinstance(each, Sky) for each in source)
    if is_listed or listing.is_pattern(path) or (file and file.kind == "container"):
        return Sequence(file or source, layout=layout, span=span)
    if os.path.isdir(path) or (file and file.kind == "zip"):  # noqa: PTH112
        several = None
        with suppress(SkyError), warnings.catch_warnings(action="ignore"):
            found = Sequence(file or source, layout=layout, span=span)
            several = found if not found._is_one_pack and _has_two(found) else None
        if several:
            several._warn()
            return several
    return Sky.open(as_picture(source, file), layout, span=span)


def _has_two(sequence: Sequence) -> bool:
    return len(sequence) > 1 and len(list(islice(sequence._skies(min(len(sequence), _FEW)), 2))) == 2
