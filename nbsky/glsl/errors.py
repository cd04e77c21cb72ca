"""What the browser's compiler found. `frontend/glsl/errors.ts` reads its log."""

from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True)
class CompileError:
    """One compile error.

    `stage` is "image", "common" or a buffer's name. `line` counts from 1 in the user's own text, and `text`
    is that line. A fault of the program as a whole, such as a missing `mainImage`, is on line 1.
    """

    stage: str
    line: int
    message: str
    text: str = ""

    @classmethod
    def from_page(cls, error: dict[str, Any]) -> Self:
        return cls(error["stage"], error["line"], error["message"], error["text"])

    def __str__(self) -> str:
        return f"{self.stage}, line {self.line}: {self.message}"
