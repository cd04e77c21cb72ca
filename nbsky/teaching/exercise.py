"""A picture to match, marked on the student's GPU."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar, Self

from ipywidgets import Layout, Widget
from PIL import Image
from traitlets import Bool, Dict, Float, Instance, List, TraitError, Tuple, Unicode, validate

from nbsky.glsl import ShaderError
from nbsky.teaching import course, handin
from nbsky.teaching.card import card
from nbsky.teaching.task import Task, digest
from nbsky.widgets.base.capture import MAX_SIDE
from nbsky.widgets.base.picture import PictureWidget
from nbsky.widgets.base.sharing import bundle
from nbsky.widgets.base.traits import Data, Pixels
from nbsky.widgets.shader.uniforms import Uniforms


def _notebook() -> str:
    """Tells this user's notebook from others in one browser. Only Jupyter Server says which notebook it is."""
    path = os.environ.get("JPY_SESSION_NAME")
    return digest(path, str(Path.home()), os.environ.get("JUPYTERHUB_USER")) if path else ""


class Exercise(PictureWidget):
    """An editor under the student's picture, the target and their difference. docs/teaching.md has the details.

    `starter` and `solution` are shaders as `Shader` takes them. `prompt` and `hints` are plain text, in which
    backticks mark code. `name` is a heading. `common` is code that the student can call but does not see.
    `channels` are as for `Shader`, with "A" for the last frame, which is what iChannel0 holds unless they are given.
    `source` is the code to start from, in place of the starter and of any earlier edits. `width` and `height` are those
    of the three pictures together, and `controls` says whether the solution's uniforms get sliders.
    """

    height = Pixels(200, 16, MAX_SIDE, help="CSS pixels.").tag(sync=True)
    source = Unicode(help="The student's code.").tag(sync=True)
    graded = Bool(False, read_only=True, help="Whether a browser has marked the present source.")
    score = Float(0, read_only=True, help="From 0 to 1. It is 1 only for a pass, and 0 until graded.")
    passed = Bool(False, read_only=True, help="Whether the present source has been found to match.")
    feedback = Unicode(read_only=True, help="The result in words, as the student sees it.")
    errors = List(Instance(ShaderError), read_only=True, help="The ShaderErrors of the present source.")

    name = Unicode(read_only=True).tag(sync=True)
    prompt = Unicode(read_only=True).tag(sync=True)
    starter = Unicode(read_only=True).tag(sync=True)
    solution = Unicode(read_only=True).tag(sync=True)
    hints = Tuple(read_only=True).tag(sync=True)

    _kind = Unicode("Exercise").tag(sync=True)
    _eager = True
    _key = Unicode(help="Tells this exercise from others.").tag(sync=True)
    _notebook = Unicode().tag(sync=True)
    _edited = Float(0, allow_none=True, help="When, by the browser's clock; None if Python set it.").tag(sync=True)
    _task = Dict().tag(sync=True)
    _verdict = Data(help="The page's latest result, with its source.")
    _uniforms = Unicode(help="The id of the model of `uniforms`.").tag(sync=True)
    _editor = Dict(help="The editor's bundle.").tag(sync=True)
    #: The latest edits of each exercise in this kernel, and their time. A rerun has them before any page replies.
    _drafts: ClassVar[dict[str, tuple[str, float]]] = {}

    def __init__(
        self,
        prompt: str,
        starter: str,
        solution: str,
        hints: Iterable[str] | str | None = (),
        *,
        name: str = "",
        common: str = "",
        channels: Any = None,
        source: str | None = None,
        width: int | None = None,
        height: int = 200,
        controls: bool = True,
        layout: Layout | dict[str, Any] | None = None,
    ) -> None:
        texts = {"name": name, "prompt": prompt, "starter": starter, "solution": solution}
        listed = tuple(hints) if isinstance(hints, Iterable) and not isinstance(hints, str) else (hints,)
        listed = () if hints is None else listed
        for label, text in (*texts.items(), ("common", common), *(("Each hint", hint) for hint in listed)):
            if not isinstance(text, str):
                raise TraitError(f"{label} must be text, not {text!r}.")
        for label, value in {**texts, "hints": listed}.items():
            self.set_trait(label, value)
        try:
            self._rules = Task(solution, common, channels)
        except ValueError as error:
            raise TraitError(str(error)) from None
        # Not the hints, nor a named exercise's prompt: better wording must not cost students their edits.
        self._key, self._notebook = digest(name or prompt, starter, solution), _notebook()
        source, self._edited = self._drafts.get(self._key, (starter, 0)) if source is None else (source, None)
        super().__init__(source=source, width=width, height=height, controls=controls, layout=layout)

    @classmethod
    def from_course(cls, number: str, **options: Any) -> Self:
        """An exercise of the course, such as "2.1", with any of the constructor's `options`.

        Its solution stays out of the notebook.
        """
        return cls(**course.exercise(number) | options)

    @property
    def uniforms(self) -> Uniforms:
        """The solution's uniforms, as the pictures on screen have them. Marking tries values of its own."""
        return self._values

    def reset(self) -> None:
        """Go back to the starter, and forget the student's edits."""
        self._drafts.pop(self._key, None)
        self.source, self._edited = self.starter, None

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> Path:
        """Write the student's code and result to a GLSL file to hand in."""
        result = {"score": self.score, "passed": self.passed}
        facts = {"name": self.name, "exercise": self._key, **(result if self.graded else dict.fromkeys(result))}
        written = handin.write(path, self.source, facts, overwrite)
        if self._edited == 0 and not self.graded:
            warnings.warn(
                f"{written} holds the starter. Edits from before a kernel restart reach Python only after the "
                "queued cells end: if there are any, save again then.",
                stacklevel=2,
            )
        return written

    def load(self, path: str | os.PathLike[str]) -> None:
        """Take the code from a saved answer or a GLSL file. It is marked afresh, whatever the file claims."""
        source, facts = handin.read(path)
        if facts.get("exercise", self._key) != self._key and not (self.name and facts.get("name") == self.name):
            other = facts.get("name") or "another exercise"
            raise ValueError(f"{path} answers {other}, not this one. To try it all the same, assign it to `source`.")
        self.source = source

    @validate("source")
    def _check_source(self, proposal: Any) -> str:
        try:
            self._rules.parse(proposal.value)
        except ValueError as error:
            raise TraitError(str(error)) from None
        return proposal.value

    def _build(self) -> None:
        self._values = self._own(Uniforms(lambda channel: None))
        self._values._declare(self._rules.uniforms, [])
        self._rules.bind(self._holdings.hold)
        self._uniforms, self._task, self._editor = self._values.model_id, self._rules.describe(), bundle("editor")[1]
        self.observe(self._take_source, "source")
        self.observe(self._judge, "_verdict")

    def _take_source(self, change: Any) -> None:
        if "source" not in self._reported:
            self._edited = None
        if self.source == self.starter:
            self._drafts.pop(self._key, None)
        elif "source" in self._reported:
            self._drafts[self._key] = (self.source, self._edited or 0)
        self._judge()

    def _judge(self, change: Any = None) -> None:
        """A verdict counts only for the very code that it was given for."""
        verdict = self._verdict or {}
        graded = verdict.get("source") == self.source
        verdict = verdict if graded else {"score": 0, "passed": False, "feedback": "", "errors": []}
        errors = list(map(ShaderError.from_page, verdict["errors"]))
        results = {name: verdict[name] for name in ("score", "passed", "feedback")}
        with self.hold_trait_notifications():
            for name, value in {**results, "errors": errors, "graded": graded}.items():
                self.set_trait(name, value)

    def _models(self) -> Iterable[Widget]:
        return [*super()._models(), self._values, bundle("editor")[0]]

    def _settable(self) -> Iterable[str]:
        return [*super()._settable(), *(f"uniforms.{name}" for name in self._values)]

    def _repr_keys(self) -> list[str]:
        """Not the solution: this text is saved with the notebook."""
        return ["name" if self.name else "prompt", "score", "passed"]

    def _still(self) -> Image.Image:
        return card(self.name or "Exercise", self.prompt)
