"""Pictures, films and sounds for a site's pages, without what a camera or phone recorded of where it was."""

import base64
import io
import re
from urllib.parse import unquote_to_bytes

from nbsky.sky.io.formats.sharing import UNREADABLE, bare_picture

#: By suffix, FFmpeg's name for each container that browsers play.
_CONTAINERS = {
    **dict.fromkeys((".mp4", ".m4v", ".m4a", ".mov"), "mp4"),
    **dict.fromkeys((".ogg", ".oga", ".ogv", ".opus"), "ogg"),
    **{f".{name}": name for name in ("webm", "mp3", "wav", "flac")},
}
_TYPES = {"mpeg": ".mp3", "x-wav": ".wav", "quicktime": ".mov", "svg+xml": ".svg"}
#: What drawing programs keep in an SVG file, such as its author and its path on their disk.
_EDITORS = re.compile(
    rb'<!--.*?-->|<metadata\b[^>]*(?<!/)>.*?</metadata>|\s(?:inkscape|sodipodi):[\w-]+="[^"]*"', re.DOTALL
)
_EMBEDDED = re.compile(rb"data:image/(?!svg)[\w.+-]+;base64,([^\"')]*)")


def is_media(suffix: str) -> bool:
    """Whether `bare` keeps all that such a file is for. An HDR sky or a TIFF of data would lose its numbers."""
    return suffix in (*_CONTAINERS, ".svg", ".jpg", ".jpeg", ".png", ".gif", ".webp", ".avif")


def suffix_of(media_type: str) -> str:
    kind = media_type.partition("/")[2].partition(";")[0].lower()
    return _TYPES.get(kind, f".{kind}")


def from_data_address(address: str) -> tuple[bytes, str]:
    """The bytes of a data: address, and the suffix for their type."""
    head, _, body = address.partition(",")
    data = unquote_to_bytes(body)
    return base64.b64decode(data + b"==") if head.endswith(";base64") else data, suffix_of(head)


def _drawing(data: bytes) -> bytes:
    def embedded(match: re.Match[bytes]) -> bytes:
        picture, kind = bare_picture(base64.b64decode(re.sub(rb"&#\w+;", b"", match[1]) + b"=="))
        return f"data:{kind};base64,".encode() + base64.b64encode(picture)

    return _EMBEDDED.sub(embedded, _EDITORS.sub(b"", data))


def _film(data: bytes, container: str) -> bytes:
    """Its pictures and sound, copied as they are into a new file."""
    import av

    file = io.BytesIO()
    try:
        with av.open(io.BytesIO(data), "r") as source, av.open(file, "w", container) as copy:
            kept = [each for each in source.streams.video if not each.disposition & each.disposition.attached_pic]
            streams = {
                each: copy.add_stream_from_template(each, opaque=True) for each in (*kept, *source.streams.audio)
            }
            for packet in source.demux(*streams):
                if packet.size:
                    packet.stream = streams[packet.stream]
                    copy.mux(packet)
    except av.FFmpegError as error:
        raise ValueError(error.strerror) from error
    return file.getvalue()


def bare(data: bytes, suffix: str) -> tuple[bytes, str]:
    """A file with only what shows or sounds, and its suffix. Raises ValueError if it cannot be read."""
    try:
        if suffix == ".svg":
            return _drawing(data), suffix
        if container := _CONTAINERS.get(suffix):
            return _film(data, container), f".{container}"
        picture, kind = bare_picture(data)
    except ImportError:
        raise ValueError("needs PyAV, which is not installed") from None
    except UNREADABLE:
        raise ValueError("is damaged, or is no picture, film or sound") from None
    return picture, suffix_of(kind)
