"""What bad files raise."""


class SkyError(ValueError):
    """A picture cannot be read or written as asked. The message names the cause and the way out."""


class MissingFileError(SkyError, FileNotFoundError):
    """Nothing is at the path."""


class ExistingFileError(SkyError, FileExistsError):
    """Saving would replace a file."""


class NotASkyError(SkyError):
    """A picture is readable, but looks like no sky."""
