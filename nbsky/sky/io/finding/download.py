"""Fetch a URL, within the limits and with a progress bar."""

from __future__ import annotations

import http.client
import io
import time
import urllib.error
import urllib.parse
import urllib.request
import zlib
from collections.abc import Callable, Iterator

from tqdm import tqdm  # not tqdm.auto, which imports ipywidgets

from ... import limits
from ...errors import SkyError
from ..formats.signatures import HEAD, identify

_QUIET_SECONDS = 0.5  # quicker downloads show no bar
_CHUNK = 2**20
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS


def download(url: str, is_wanted: Callable[[bytes], bool] = lambda head: False) -> tuple[str, bytes]:
    """A name for messages, without the password or token that a URL may hold, and the content.

    What is no picture is refused by its first bytes, unless `is_wanted` takes those.
    """
    name = "The URL"
    try:
        parts = urllib.parse.urlsplit(url)
        name = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
        if "@" in parts.netloc:
            raise SkyError(f"{name} needs a login. Download the file yourself and open that.")
        # People paste addresses with spaces and accents, as their browser shows them.
        path, query = (urllib.parse.quote(part, safe="%/:=&?~+!$,;'@()*[]") for part in parts[2:4])
        address = parts._replace(path=path, query=query).geturl()
        # Many hosts turn away urllib's default agent.
        request = urllib.request.Request(address, headers={"User-Agent": "nbsky"})
        with urllib.request.urlopen(request, timeout=limits.TIMEOUT) as response:
            return name, _receive(name, response, is_wanted)
    except SkyError:
        raise
    except (OSError, ValueError, zlib.error, http.client.HTTPException) as error:
        cause = error if isinstance(error, urllib.error.HTTPError) else getattr(error, "reason", error)
        if isinstance(cause, TimeoutError):
            cause = f"timed out, as the server was silent for {limits.TIMEOUT} seconds"
        raise SkyError(
            f"{name} could not be downloaded: {cause}. Check the address, or download the file and open that."
        ) from None


def _receive(name: str, response: http.client.HTTPResponse, is_wanted: Callable[[bytes], bool]) -> bytes:
    declared = response.headers.get("Content-Length", "")
    expected = int(declared) if declared.isdecimal() else None
    limits.check_bytes(name, expected or 0)
    content = io.BytesIO()
    for chunk in _decoded(_chunks(name, response, expected), response.headers.get("Content-Encoding", "")):
        before = content.tell()
        content.write(chunk)
        if before < HEAD <= content.tell() and not is_wanted(content.getvalue()[:HEAD]):
            identify(name, content.getvalue()[:HEAD])
        limits.check_bytes(name, content.tell())
    return content.getvalue()


def _chunks(name: str, response: http.client.HTTPResponse, expected: int | None) -> Iterator[bytes]:
    deadline, received = time.monotonic() + limits.MAX_DOWNLOAD_TIME, 0
    label = urllib.parse.unquote(name.rpartition("/")[2])
    with tqdm(total=expected, desc=label, unit="B", unit_scale=True, delay=_QUIET_SECONDS) as bar:
        while chunk := response.read1(_CHUNK):
            received += len(chunk)
            bar.update(len(chunk))
            yield chunk
            if time.monotonic() > deadline:
                raise OSError(f"it took longer than the limit of {limits.MAX_DOWNLOAD_TIME // 60} minutes")
    if expected and received < expected:
        raise OSError(f"it was truncated after {received:,} of {expected:,} bytes")


def _decoded(chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    """Undo the compression that some servers use unasked, a chunk at a time so that the limit holds."""
    encoding = encoding.strip().lower()
    if encoding in ("br", "zstd", "compress"):
        raise OSError(f"the server sent it in the {encoding} encoding, which is not supported")
    if encoding not in ("gzip", "x-gzip", "deflate"):  # Misconfigured hosts put all sorts here, such as "utf-8".
        yield from chunks
        return
    stream = zlib.decompressobj(_GZIP_OR_ZLIB)
    for chunk in chunks:
        while chunk:
            if stream.eof:  # A gzip file may have several members.
                stream = zlib.decompressobj(_GZIP_OR_ZLIB)
            yield stream.decompress(chunk, _CHUNK)
            chunk = stream.unused_data or stream.unconsumed_tail
    yield stream.flush()
    if not stream.eof:
        raise OSError("it was truncated")
