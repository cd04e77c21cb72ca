"""Errors and warnings as the command line words them."""

import sys

from nbsky.sky.errors import ExistingFileError, SkyError


def warn(text: str) -> None:
    """Above any progress bar."""
    from tqdm import tqdm

    tqdm.write(f"nbsky: {text}", file=sys.stderr)


def complaint(error: Exception) -> str:
    """The error, with its way out as options and not as Python's arguments."""
    text = "\n".join([f"nbsky: {error}", *getattr(error, "__notes__", ())]).replace("overwrite=True", "--overwrite")
    if not isinstance(error, SkyError) or isinstance(error, ExistingFileError):
        return text
    text = text.replace("Flip through them with nbsky.Skybox(), or open one", "Name one or more")
    text = text.replace("layout=", "--from-layout ")
    return text.replace("span= ", "--span ").replace("span=", "--span ")
