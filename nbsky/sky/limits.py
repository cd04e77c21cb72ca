"""How much input is accepted. Each limit is checked on a header, before the work that it guards."""

from .errors import SkyError

MAX_PIXELS = 32_768 * 16_384  # in one sky, however many files it has
MAX_BYTES = 2 * 2**30  # in a file, a download, or the pictures of a zip once unpacked
MAX_ENTRIES = 20_000  # in a folder or a zip
TIMEOUT = 20  # seconds that a server may stay silent
MAX_DOWNLOAD_TIME = 1800  # seconds


def check_pixels(name: str, size: tuple[int, int], parts: int = 1) -> None:
    """Refuse a picture that is empty, or too large as one of `parts` such pictures in a sky."""
    width, height = size
    if width < 1 or height < 1:
        raise SkyError(f"{name} is empty: it has {width} x {height} pixels.")
    if width * height * parts > MAX_PIXELS:
        raise SkyError(
            f"{name} is too large: {width:,} x {height:,} pixels, where the limit is "
            f"{MAX_PIXELS // parts:,} pixels (32,768 x 16,384 for a whole sky). Use a smaller size."
        )


def check_bytes(name: str, count: int) -> None:
    if count > MAX_BYTES:
        raise SkyError(
            f"{name} is too large: {count:,} bytes, where the limit is {MAX_BYTES / 2**30:g} GiB. "
            "Use a smaller version of the sky."
        )


def check_entries(name: str, count: int) -> None:
    if count > MAX_ENTRIES:
        raise SkyError(f"{name} holds more than the limit of {MAX_ENTRIES:,} files. Pass the sky's own file or folder.")
