"""A video as short MP4 files that a browser joins with Media Source Extensions. They hold pictures and nothing else.

Where the browser can decode the video, a segment is the file's own packets. Otherwise it is encoded again.
"""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain, dropwhile, islice
from typing import Any, NamedTuple

import av
import numpy as np
from av.bitstream import BitStreamFilterContext
from av.video.reformatter import ColorRange, Colorspace

from nbsky.media.decoding import Index, is_hdr, picture_stream
from nbsky.media.files import MediaFile
from nbsky.media.reel import Timing
from nbsky.sky.io.formats.signatures import damaged

#: The shortest that a segment is, but for the last, and the most bytes in one of the file's own.
_SECONDS, _MAX_BYTES = 1.0, 64e6
#: Most hardware decodes H.264 up to this many pixels on a side.
_MAX_SIDE = 4096
#: With negative offsets the first frame shows at time 0, though frames come out of order.
_FRAGMENTED = {"movflags": "empty_moov+default_base_moof+frag_custom+skip_trailer+negative_cts_offsets"}
_TICK = Fraction(1, 90_000)
#: FFmpeg's numbers for BT.709's matrix and primaries with sRGB's curve. Untagged, each player guesses for itself.
SRGB = {"colorspace": 1, "color_primaries": 1, "color_trc": 13, "color_range": 1}


class Matrix(NamedTuple):
    number: int
    #: In VP9's filter.
    name: str


#: By FFmpeg's numbers. A file that names none has BT.601, as in `decoding.py`.
_MATRICES = {1: Matrix(1, "bt709"), **dict.fromkeys((2, 5, 6), Matrix(6, "bt601"))}


class Own(NamedTuple):
    """How to pass a codec's packets on."""

    #: As RFC 6381 writes it, for 8 bits at 4:2:0.
    codecs: str
    #: Filters that drop the units in which cameras put their position, and that name the colours. A browser takes no
    #: notice of a matrix unless the primaries and the curve are named too.
    filters: str


_VUI = "matrix_coefficients={colorspace}:colour_primaries={color_primaries}:transfer_characteristics={color_trc}"
_OWN = {
    "h264": Own("avc1.640033", f"filter_units=remove_types=6,h264_metadata={_VUI}"),
    "hevc": Own("hev1.1.6.L153.B0", f"filter_units=remove_types=39|40,hevc_metadata={_VUI}"),
    "vp9": Own("vp09.00.51.08", "vp9_metadata=color_space={name}"),
    "av1": Own("av01.0.13M.08", f"filter_units=remove_types=5,av1_metadata={_VUI.replace('colour', 'color')}"),
}
#: In the order that they are tried. Some builds of Chromium and Firefox lack H.264.
_ENCODERS = {
    "h264": ("libx264", {"crf": "18", "preset": "superfast", "bf": "0"}),
    "vp9": ("libvpx-vp9", {"crf": "22", "b": "0", "deadline": "realtime", "cpu-used": "8", "lag-in-frames": "0"}),
}


class Rendition(NamedTuple):
    """One way to send a video. `cuts` are the frames that its segments start with."""

    name: str
    codec: str
    cuts: list[int]

    def info(self) -> dict[str, Any]:
        return {"name": self.name, "type": f'video/mp4; codecs="{_OWN[self.codec].codecs}"', "cuts": self.cuts}


def _spaced(frames: Iterable[int], timing: Timing) -> list[int]:
    cuts = [0]
    for frame in frames:
        if timing.start(frame) >= timing.start(cuts[-1]) + 0.99 * _SECONDS:
            cuts.append(frame)
    return cuts


def own_rendition(stream: Any, index: Index) -> Rendition | None:
    """None if no browser would show these packets as Python does."""
    context = stream.codec_context
    codec, cuts = context.codec.canonical_name, _spaced(index.cuts.tolist(), index.timing)
    is_plain = context.pix_fmt in ("yuv420p", "yuvj420p") and context.colorspace in _MATRICES and not is_hdr(stream)
    # Without extradata in this form, H.264 and HEVC are as in a broadcast, and not as in MP4.
    is_boxed = codec in ("vp9", "av1") or (context.extradata or b"")[:1] == b"\x01"
    can_cut = 0 in index.cuts[:1] and np.add.reduceat(index.sizes, cuts).max() <= _MAX_BYTES
    return Rendition("own", codec, cuts) if codec in _OWN and is_plain and is_boxed and can_cut else None


def converted_renditions(timing: Timing) -> list[Rendition]:
    cuts = list(range(0, timing.length, max(1, round(_SECONDS * (timing.fps or 1)))))
    return [Rendition(codec, codec, cuts) for codec in _ENCODERS]


def _ticks(timing: Timing, frames: range) -> list[int]:
    """When each frame starts, and when the last ends."""
    return [round((timing.start(frame) - timing.start(frames[0])) / _TICK) for frame in (*frames, frames.stop)]


def repackaged(file: MediaFile, index: Index, frames: range) -> bytes:
    """The file's own packets for some frames, the first of which is a cut."""
    stamps, ticks, result = index.stamps[frames.start : frames.stop], _ticks(index.timing, frames), io.BytesIO()
    with file.reading(), file.container() as source, av.open(result, "w", "mp4", _FRAGMENTED) as target:
        stream = picture_stream(source)
        context, copy = stream.codec_context, target.add_stream_from_template(stream, opaque=True)
        matrix = _MATRICES[context.colorspace]
        colors = SRGB | {"colorspace": matrix.number, "color_range": context.color_range or 1}
        filters = _OWN[context.codec.canonical_name].filters.format(name=matrix.name, **colors)
        bare = BitStreamFilterContext(filters, stream, copy)
        for name, value in colors.items():
            setattr(copy.codec_context, name, value)
        if frames.start:
            source.seek(int(stamps[0]), stream=stream)
        following = (packet for packet in source.demux(stream) if packet.size)
        packets = list(islice(dropwhile(lambda packet: packet.pts != stamps[0], following), len(frames)))
        if len(packets) < len(frames):
            raise damaged(file.name, f"frame {frames.start} cannot be found")
        places = np.searchsorted(stamps, [packet.pts for packet in packets]).clip(0, len(frames) - 1).tolist()
        # A frame is decoded no later than it shows, though frames come out of order.
        delay = max(ticks[order] - ticks[place] for order, place in enumerate(places))
        for order, (packet, place) in enumerate(zip(packets, places, strict=True)):
            for each in bare.filter(packet):
                each.stream, each.time_base = copy, _TICK
                each.pts, each.dts, each.duration = ticks[place] + delay, ticks[order], ticks[order + 1] - ticks[order]
                target.mux(each)
    return result.getvalue()


def converted(pictures: Iterator[np.ndarray], codec: str, timing: Timing, frames: range) -> bytes:
    """Some frames' pixels as H.264 or VP9."""
    first, ticks, result = next(pictures), _ticks(timing, frames), io.BytesIO()
    scale = min(1, _MAX_SIDE / max(first.shape[:2]))
    height, width = (2 * max(1, round(side * scale / 2)) for side in first.shape[:2])
    encoder, options = _ENCODERS[codec]
    with av.open(result, "w", "mp4", _FRAGMENTED) as target:
        stream: Any = target.add_stream(encoder, max(1, round(timing.fps or 1)), options)
        for name, value in (
            {"width": width, "height": height, "pix_fmt": "yuv420p", "time_base": _TICK} | SRGB
        ).items():
            setattr(stream.codec_context, name, value)
        packets = []
        for tick, pixels in zip(ticks, chain([first], pictures), strict=False):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels[..., :3]), "rgb24")
            frame = frame.reformat(
                width, height, "yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
            )
            frame.pts, frame.time_base = tick, _TICK
            packets += stream.encode(frame)
        for packet, start, end in zip(packets + stream.encode(None), ticks, ticks[1:], strict=False):
            packet.duration = round((end - start) * _TICK / packet.time_base)
            target.mux(packet)
    return result.getvalue()
