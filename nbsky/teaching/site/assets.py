"""The files that a site's pages share, each named by its content."""

import base64

from nbsky.digests import digest

FOLDER = "nbsky-files"


class Assets(dict[str, bytes]):
    """By address."""

    def add(self, data: bytes, suffix: str) -> str:
        address = f"{FOLDER}/{digest(data)[:20]}{suffix}"
        self[address] = data
        return address

    def add_named(self, data: bytes, name: str) -> str:
        """In a folder of its own, so that it downloads under its name."""
        return self.add(data, f"/{name}")

    def add_bytes(self, data: bytes) -> str:
        """As a script, since a page on a disk may fetch nothing else. `frontend/site/host.ts` reads it."""
        return self.add(b'document.currentScript.bytes="' + base64.b64encode(data) + b'"\n', ".js")
