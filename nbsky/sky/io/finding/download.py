"""Fetch a URL, within the limits and with a progress bar."""

from __future__ import annotations

import http.client
import io
import time
import urllib.error
import urllib.parse
import urllib.request

from tqdm import tqdm  # not tqdm.auto, which imports ipywidgets

from ... import limits
from ...errors import SkyError
from ..formats.signatures import HEAD, identify

_QUIET_SECONDS = 0.5  # quicker downloads show no bar


def download(url: str) -> tuple[str, bytes]:
    """A name for messages, without the password or token that a URL may hold, and the content."""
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
            return name, _receive(name, response)
    except SkyError:
        raise
    except (OSError, ValueError, http.client.HTTPException) as error:
        cause = error if isinstance(error, urllib.error.HTTPError) else getattr(error, "reason", error)
        if isinstance(cause, TimeoutError):
            cause = f"timed out, as the server was silent for {limits.TIMEOUT} seconds"
        raise SkyError(
            f"{name} could not be downloaded: {cause}. Check the address, or download the file and open that."
        ) from None


def _receive(name: str, response: http.client.HTTPResponse) -> bytes:
    declared = response.headers.get("Content-Length", "")
    expected = int(declared) if declared.isdecimal() else None
    limits.check_bytes(name, expected or 0)
    deadline = time.monotonic() + limits.MAX_DOWNLOAD_TIME
    content = io.BytesIO()
    label = urllib.parse.unquote(name.rpartition("/")[2])
    with tqdm(total=expected, desc=label, unit="B", unit_scale=True, delay=_QUIET_SECONDS) as bar:
        while chunk := response.read1(2**20):
            before = content.tell()
            bar.update(content.write(chunk))
            if before < HEAD <= content.tell():
                identify(name, content.getvalue()[:HEAD])
            limits.check_bytes(name, content.tell())
            if time.monotonic() > deadline:
                raise OSError(f"it took longer than the limit of {limits.MAX_DOWNLOAD_TIME // 60} minutes")
    if expected and content.tell() < expected:
        raise OSError(f"it was truncated after {content.tell():,} of {expected:,} bytes")
    return content.getvalue()
