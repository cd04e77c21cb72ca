"""Finding out that a source is a video, a sound or the like, and opening it with PyAV."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

from nbsky.digests import digest
from nbsky.sky import SkyError
from nbsky.sky.io.finding.sources import NamedBytes, load_picture
from nbsky.sky.io.formats.signatures import HEAD, damaged

#: Neither AVIF nor HEIC, which are pictures in the same box.
_SIGNATURES = {
    "container": rb"....(ftyp(?!(.{4}){0,10}avi[fs]|hei|hev|mif1|msf1)|moov|mdat|wide)|\x1aE\xdf\xa3|OggS|fLaC|ID3"
    rb"|RIFF....(AVI |WAVE)|FORM....AIF|\xff[\xe2-\xfd]",
    "animation": rb"GIF8|RIFF....WEBPVP8X|\x89PNG.*acTL",
    "volume": rb"BIN[\n\0]",
    "zip": rb"PK\x03\x04",
}
_BLOCK = 2**18
_ADDRESS = re.compile(r"\s*https?://", re.IGNORECASE)
#: FFmpeg also reads playlists, which would have it open whatever files or addresses they name.
_FORMATS = "mov,matroska,avi,ogg,flac,mp3,aac,wav,aiff"


class MediaFile:
    """A file that is read a little at a time, or its bytes."""

    def __init__(self, name: str, content: Path | bytes) -> None:
        self.name, self._content = name, content
        self.path = content if isinstance(content, Path) else None
        self.fingerprint = self._identify()
        with self.open() as file:
            head = file.read(HEAD)
        #: A key of `_SIGNATURES`, or "".
        self.kind = next((kind for kind, start in _SIGNATURES.items() if re.match(start, head, re.DOTALL)), "")

    def _identify(self) -> str:
        if isinstance(self._content, bytes):
            return digest(self._content)
        status = self._content.stat()
        return digest(str(self._content), status.st_size, status.st_mtime_ns)

    def open(self) -> IO[bytes]:
        if isinstance(self._content, bytes):
            return NamedBytes(self._content, self.name)
        return io.BufferedReader(_Visitor(self, self._content), _BLOCK)

    def check(self) -> None:
        """What is known of a file's frames holds only for that very file."""
        if isinstance(self._content, Path) and not (self._content.is_file() and self._identify() == self.fingerprint):
            raise SkyError(f"{self.name} has changed or gone since it was opened. Open it again.")

    def container(self) -> Any:
        """PyAV's, to be closed by the caller. Use it inside `reading`."""
        import av

        return av.open(self.open(), "r", container_options={"format_whitelist": _FORMATS}, metadata_errors="ignore")

    @contextmanager
    def reading(self) -> Iterator[None]:
        if not find_spec("av"):
            raise SkyError(
                f"Reading {self.name} needs PyAV, which has no wheel for this platform, so it was not installed. "
                "Get it with `conda install -c conda-forge av`."
            )
        import av

        try:
            yield
        except av.FFmpegError as error:
            raise damaged(self.name, error.strerror) from error


class _Visitor(io.RawIOBase):
    """It has a file open only while it reads. Windows cannot replace an open one, as recording a film again does."""

    def __init__(self, file: MediaFile, path: Path) -> None:
        self._file, self._path, self._at, self.name = file, path, 0, file.name
        file.check()
        self._size = path.stat().st_size

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._at = max(0, offset + (0, self._at, self._size)[whence])
        return self._at

    def readinto(self, buffer: Any) -> int:
        self._file.check()
        try:
            with self._path.open("rb", buffering=0) as stream:
                stream.seek(min(self._at, self._size))
                count = stream.readinto(buffer) or 0
        except OSError as error:
            raise SkyError(f"{self.name} cannot be read: {error.strerror}.") from error
        self._at += count
        return count

    def readall(self) -> bytes:
        rest = bytearray(max(0, self._size - self._at))
        return bytes(memoryview(rest)[: self.readinto(rest)])


def as_file(source: Any) -> MediaFile | None:
    """None for an array, a folder or anything else that is no one file. A stream or an address is read to its end."""
    if isinstance(source, MediaFile):
        return source
    if isinstance(source, str) and _ADDRESS.match(source):
        from nbsky.sky.io.finding.download import download

        return MediaFile(*download(source.strip(), _is_media))
    if isinstance(source, str | os.PathLike):
        path = os.path.expanduser(source)  # noqa: PTH111 - unlike Path's, these two raise nothing for a strange name
        return MediaFile(os.fspath(source), Path(path).resolve()) if os.path.isfile(path) else None  # noqa: PTH113
    if isinstance(source, bytes | bytearray | memoryview) or hasattr(source, "read"):
        name, content = load_picture(source)
        return MediaFile(name, content) if isinstance(content, bytes) else None
    return None


def as_picture(source: Any, file: MediaFile | None) -> Any:
    """What to open as a still after all, since `as_file` may have used the source up."""
    return source if file is None or file.path else file.open()


def _is_media(head: bytes) -> bool:
    return any(re.match(start, head, re.DOTALL) for start in _SIGNATURES.values())
