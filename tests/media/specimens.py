"""Videos and sounds whose every frame and sample is known. They are written with PyAV, and none of nbsky."""

import struct
from fractions import Fraction

import av
import numpy as np
from PIL import Image

RATE = 44_100
SHOW = "void mainImage(out vec4 c, in vec2 p) { c = texture(iChannel0, p / iResolution.xy); }"


def color_of(number):
    """Neighbours differ by 32 levels, so a number survives any codec."""
    return np.array([16 + 32 * (number >> shift & 7) for shift in (0, 3, 6)], np.uint8)


def number_in(pixel):
    return sum((int(level) // 32) << shift for level, shift in zip(pixel[:3], (0, 3, 6), strict=True))


def numbered(count, size=(128, 64)):
    return [np.broadcast_to(color_of(number), (size[1], size[0], 3)).copy() for number in range(count)]


def tone(hertz, seconds, level=0.5):
    return level * np.sin(2 * np.pi * hertz * np.arange(round(seconds * RATE)) / RATE)


def write_video(path, frames, codec="libx264", fps=30, *, sound=None, stamps=None, pixels="yuv420p", **options):
    """`stamps` are milliseconds, for frames that are not evenly spaced."""
    metadata = options.pop("metadata", {})
    with av.open(str(path), "w") as container:
        container.metadata.update(metadata)
        stream = container.add_stream(codec, fps, {name: str(value) for name, value in options.items()})
        context = stream.codec_context
        context.height, context.width, context.pix_fmt = *frames[0].shape[:2], pixels
        context.time_base = Fraction(1, 1000) if stamps else 1 / Fraction(fps)
        track = None if sound is None else _track(container, "libopus" if path.suffix == ".webm" else "aac")
        for number, array in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(array), "rgb24")
            frame.pts, frame.time_base = stamps[number] if stamps else number, context.time_base
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
        if track:
            _write_samples(container, track, sound)
    return path


def _track(container, codec):
    return container.add_stream(codec, 48_000 if codec == "libopus" else RATE, layout="mono")


def _write_samples(container, track, samples):
    frame = av.AudioFrame.from_ndarray(np.asarray(samples, np.float32)[None], "flt", "mono")
    frame.sample_rate, frame.pts = RATE, 0
    container.mux([*track.encode(frame), *track.encode(None)])


def write_sound(path, samples):
    codecs = {".wav": "pcm_s16le", ".mp3": "libmp3lame", ".flac": "flac", ".ogg": "libopus", ".m4a": "aac"}
    with av.open(str(path), "w") as container:
        _write_samples(container, _track(container, codecs[path.suffix.lower()]), samples)
    return path


def write_gif(path, count, milliseconds):
    first, *others = map(Image.fromarray, numbered(count, (8, 8)))
    first.save(path, save_all=True, append_images=others, duration=milliseconds, loop=0)
    return path


def read_video(path):
    with av.open(path if hasattr(path, "read") else str(path)) as container:
        return [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]


def read_sound(path):
    """The left channel, and its samples a second."""
    with av.open(path if hasattr(path, "read") else str(path)) as container:
        resampler = av.AudioResampler("fltp", "stereo")
        frames = [each for frame in container.decode(audio=0) for each in resampler.resample(frame)]
        return np.concatenate([frame.to_ndarray()[0] for frame in frames]), frames[0].sample_rate


def pitch_of(samples, rate=RATE):
    return np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples)


def through_filter(pixels, name, arguments):
    """A picture through one of FFmpeg's filters."""
    frame, graph = av.VideoFrame.from_ndarray(pixels, "rgb24"), av.filter.Graph()
    source = graph.add_buffer(None, frame.width, frame.height, frame.format, time_base=Fraction(1))
    graph.link_nodes(source, graph.add(name, arguments), graph.add("buffersink")).configure()
    graph.push(frame)
    return graph.pull().to_ndarray(format="rgb24")


def _box(kind, *contents):
    body = b"".join(contents)
    return struct.pack(">I", 8 + len(body)) + kind + body


def spherical(path, pose=(0, 0, 0), stereo=0, crop=(0, 0, 0, 0), cube=False):
    """Add the boxes of Spherical Video V2 to an MP4. `crop` is the top, bottom, left and right shares."""
    full = bytes(4)
    shape = (
        _box(b"cbmp", full, bytes(8))
        if cube
        else _box(b"equi", full, struct.pack(">4I", *(int(each * 2**32) for each in crop)))
    )
    header = _box(b"prhd", full, struct.pack(">3i", *(round(angle * 2**16) for angle in pose)))
    added = _box(b"st3d", full, bytes([stereo])) + _box(
        b"sv3d", _box(b"svhd", full, b"test\0"), _box(b"proj", header, shape)
    )
    data = bytearray(path.read_bytes())
    at = data.rindex(b"moov")  # It is last, so nothing that it points to moves.
    for kind in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", b"avc1"):
        at = data.index(kind, at)
        (size,) = struct.unpack_from(">I", data, at - 4)
        struct.pack_into(">I", data, at - 4, size + len(added))
    path.write_bytes(data[: at - 4 + size] + added + data[at - 4 + size :])
    return path


def held_upright(path):
    """Have an MP4 say that it shows turned a quarter clockwise, as a phone's does."""
    data = bytearray(path.read_bytes())
    struct.pack_into(">9i", data, data.rindex(b"tkhd") + 44, 0, 2**16, 0, -(2**16), 0, 0, 0, 0, 2**30)
    path.write_bytes(data)
    return path
