"""Why a picture could not be made."""

from collections.abc import Iterable

from nbsky import glsl


class RenderError(RuntimeError):
    """There is no browser to draw with, or it failed."""


class NoBrowserError(RenderError):
    """No browser could be started at all."""


class OverworkedError(RenderError):
    """The browser was given its time, and did not finish. The work is at fault, and not the computer."""


class StarvedError(RenderError):
    """The browser was given next to no time. The computer is at fault, and not the work."""


class ShaderError(ValueError):
    """A shader does not compile. `errors` has each fault's `stage`, `line`, `message` and `text`."""

    def __init__(self, errors: Iterable[glsl.CompileError]) -> None:
        self.errors = list(errors)
        super().__init__(self.errors)

    def __str__(self) -> str:
        lines = [f"{error}\n    {error.text.strip()}".rstrip() for error in self.errors[:5]]
        return "\n".join(["The shader does not compile.", *lines])
