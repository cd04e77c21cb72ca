"""A picture to match, marked on the student's GPU."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from types import MethodType
from typing import Any, ClassVar, Self

from ipywidgets import Layout, Widget
from PIL import Image
from traitlets import Bool, Dict, Float, Instance, List, TraitError, Tuple, Unicode, validate

from nbsky import files
from nbsky.digests import key_of
from nbsky.glsl import CompileError
from nbsky.glsl.includes import gather
from nbsky.output import copies
from nbsky.output.description import Detail
from nbsky.teaching import course, handin
from nbsky.teaching.card import card
from nbsky.teaching.marking import Markable, marks
from nbsky.teaching.prose import as_html
from nbsky.teaching.sealing.file import unpack
from nbsky.teaching.sealing.making import sealed_file
from nbsky.teaching.sealing.seal import Seal
from nbsky.teaching.task import Task, checked_terms, essence
from nbsky.widgets.base.capture import MAX_SIDE
from nbsky.widgets.base.traits import Data, Pixels
from nbsky.widgets.base.work import EditedWidget, origin
from nbsky.widgets.shader.buffers import as_buffers
from nbsky.widgets.shader.code import as_folders
from nbsky.widgets.shader.inspector import InspectedWidget
from nbsky.widgets.shader.mesh import DEFAULT_VERTEX, SHAPES, MeshWidget
from nbsky.widgets.shader.uniforms import Uniforms
from nbsky.widgets.transport import jupyter
from nbsky.widgets.transport.shared import bundle

_LATE = "Edits from before a kernel restart reach Python only after the queued cells end"


class _opens_file:
    """On the class, `open` is this method. On an exercise it is still ipywidgets' own, which opens its comm."""

    def __init__(self, method: Callable[..., "Exercise"]) -> None:
        self._method = method

    def __get__(self, exercise: Any, cls: type) -> Callable[..., "Exercise"]:
        return MethodType(self._method, cls) if exercise is None else MethodType(Widget.open, exercise)


class Exercise(MeshWidget, InspectedWidget, EditedWidget):
    """An editor under the student's picture, the target and their difference. docs/teaching/exercises.md has more.

    `starter` and `solution` are shaders as `Shader` takes them. `prompt` and `hints` are Markdown, with formulas
    between dollar signs. `name` is a heading. `common` is code that the student can call but does not see.
    `channels` are as for `Shader`, with "A" for the last frame, which is what iChannel0 holds unless they are given.
    `source` is the code to start from, in place of the starter and of any earlier edits. `width` and `height` are those
    of the three pictures together, and `controls` says whether the solution's uniforms get sliders.

    `mistakes` has known wrong code, each with what to tell a student whose picture is the same. `tolerance` is how far
    a colour may be off, from 0 to 1. `points` is its weight in a total. `buffers` are passes before the student's.

    On a `geometry`, give the stage that the student does not write, as `vertex` or as `fragment`. `yaw`, `pitch` and
    `zoom` are the first view that is marked. `inspector` and `include` are as for `Shader`.
    """

    height = Pixels(200, 16, MAX_SIDE, help="The pictures' height in CSS pixels.").tag(sync=True)
    source = Unicode(help="The student's code.").tag(sync=True)
    graded = Bool(False, read_only=True, help="Whether a browser has marked the present source.")
    score = Float(None, allow_none=True, read_only=True, help="0 for the starter, 1 for a pass, and None until graded.")
    passed = Bool(False, read_only=True, help="Whether the present source has been found to match.")
    feedback = Unicode(read_only=True, help="The result in words, as the student sees it.")
    errors = List(Instance(CompileError), read_only=True, help="The CompileErrors of the present source.")

    name = Unicode(read_only=True, help="Its heading.").tag(sync=True)
    prompt = Unicode(read_only=True, help="What the student is asked to do, in Markdown.")
    starter = Unicode(read_only=True, help="The code that the student starts from.").tag(sync=True)
    solution = Unicode(
        read_only=True, help="The code that draws the target. It is empty if the exercise is sealed."
    ).tag(sync=True)
    hints = Tuple(read_only=True, help="Advice that the student can ask for, one piece at a time.")
    mistakes = Dict(read_only=True, help="Known wrong code, with what to tell the student. Empty if it is sealed.")
    tolerance = Float(read_only=True, help="How far a colour may be off, from 0 to 1.")
    points = Float(read_only=True, help="Its weight in a student's total.")

    _kind = Unicode("Exercise").tag(sync=True)
    _eager = True
    _edited = Float(0, allow_none=True, help="When, by the browser's clock; None if Python set it.").tag(sync=True)
    _given = Unicode(help="'load' or 'reset', until a page has kept that as the student's edit.").tag(sync=True)
    _task = Dict().tag(sync=True)
    _mistakes: "List[dict[str, str]]" = List().tag(sync=True)
    _prose = Dict().tag(sync=True)
    _verdict = Data(help="The page's latest result, with its source.")
    _uniforms = Unicode(help="The id of the model of `uniforms`.").tag(sync=True)
    _editor = Dict(help="The editor's bundle.").tag(sync=True)
    #: The latest `source`, `_edited` and `_given` of each exercise in this kernel. A rerun has them before any page.
    _drafts: ClassVar[dict[str, tuple[str, float | None, str]]] = {}
    _displayed = False

    def __init__(
        self,
        prompt: str,
        starter: str,
        solution: str | Seal,
        hints: Iterable[str] | str | None = (),
        *,
        name: str = "",
        common: str = "",
        channels: Any = None,
        buffers: Any = None,
        mistakes: Mapping[str, str] | None = None,
        tolerance: float | None = None,
        points: float = 1,
        source: str | None = None,
        include: Any = (),
        vertex: str | None = None,
        fragment: str | None = None,
        geometry: Any = None,
        yaw: float = 25,
        pitch: float = -20,
        zoom: float = 1,
        inspector: bool | str | Mapping[str, Any] = False,
        width: int | None = None,
        height: int = 200,
        controls: bool = True,
        layout: Layout | dict[str, Any] | None = None,
    ) -> None:
        seal, code = (solution, "") if isinstance(solution, Seal) else (None, solution)
        texts = {"name": name, "prompt": prompt, "starter": starter, "solution": code}
        listed = tuple(hints) if isinstance(hints, Iterable) and not isinstance(hints, str) else (hints,)
        listed = () if hints is None else listed
        stages = {label: text for label, text in (("vertex", vertex), ("fragment", fragment)) if text is not None}
        if len(stages) > 1:
            raise TraitError("Give vertex or fragment, and not both. The other stage is the starter and the solution.")
        for label, text in (*(texts | stages).items(), ("common", common), *(("Each hint", hint) for hint in listed)):
            if not isinstance(text, str):
                raise TraitError(f"{label} must be text, not {text!r}.")
        terms = checked_terms(mistakes, tolerance, points)
        for label, value in {**texts, **terms, "hints": listed}.items():
            self.set_trait(label, value)
        geometry = "sphere" if stages and geometry is None else geometry
        given = {} if geometry is None else {"image": fragment} if fragment else {"vertex": vertex or DEFAULT_VERTEX}
        buffers, self._folders = as_buffers(buffers), as_folders(include)
        #: All the code that a student gets.
        self._public = [starter, common, *given.values(), *(each.source for each in buffers.values())]
        includes = seal.includes if seal else gather([*self._public, code, *self.mistakes], self._folders)
        try:
            self._rules = Task(solution, common, channels, buffers, given, includes)
        except ValueError as error:
            raise TraitError(str(error)) from None
        # Not the hints, nor a named exercise's prompt: better wording must not cost students their edits.
        self._key = seal.key if seal else key_of(name or prompt, starter, code)
        lines = [line.strip() for line in starter.splitlines() if any(map(str.isalnum, line))]
        made_from = origin("exercise", seal.code if seal else essence(starter, code))
        self._find_work(made_from | {"key": self._key, "name": name, "lines": lines})
        draft = self._drafts.get(self._key, (starter, 0, ""))
        source, self._edited, self._given = draft if source is None else (source, None, "")
        shown = {"geometry": geometry, "yaw": yaw, "pitch": pitch, "zoom": zoom, "inspector": inspector}
        shown |= {"width": width, "height": height}
        #: What its sealed copy is made with.
        self._arguments: dict[str, Any] = shown | stages
        self._arguments |= {"prompt": prompt, "starter": starter, "hints": listed, "name": name}
        self._arguments |= {"common": common, "channels": self._rules.channels, "buffers": self._rules.buffers}
        self._arguments |= {"tolerance": self.tolerance, "points": self.points}
        super().__init__(**shown, source=source, controls=controls, layout=layout)
        if not (isinstance(geometry, str) and geometry in SHAPES):  # A student does not have the teacher's file.
            self._arguments["geometry"] = self.geometry

    @classmethod
    def from_course(cls, number: str, **options: Any) -> Self:
        """An exercise of the course, such as "2.1", with any of the constructor's `options`.

        Its solution stays out of the notebook.
        """
        return cls(**course.exercise(number) | options)

    @_opens_file
    def open(cls: Any, path: str | os.PathLike[str], **options: Any) -> "Exercise":
        """An exercise that `seal` has written. `options` are `source`, `inspector`, `width`, `height` and `layout`."""
        if others := set(options) - {"source", "inspector", "width", "height", "layout"}:
            raise TypeError(f"A sealed exercise has its own {min(others)}. Leave that out.")
        arguments, seal = unpack(Path(path).expanduser())
        return cls(solution=seal, **arguments | options)

    def _twin(self, arguments: dict[str, Any], solution: str | Seal, **more: Any) -> "Exercise":
        return Exercise(**arguments, solution=solution, **more)

    @property
    def sealed(self) -> bool:
        """Whether it has pictures in place of a solution."""
        return self._rules.seal is not None

    def seal(self, path: str | os.PathLike[str], overwrite: bool = False) -> Path:
        """Write a file for students, with all but the solution and the mistakes' code. `Exercise.open` reads it."""
        self._check_open("seal")
        target = Path(path).expanduser()
        with files.staged([target], overwrite) as (temporary,):
            temporary.write_bytes(sealed_file(self))
        return target

    @property
    def uniforms(self) -> Uniforms:
        """The solution's uniforms, as the pictures on screen have them. Marking tries values of its own."""
        return self._values

    def reset(self) -> None:
        """Go back to the starter. On screen, the student's code can be brought back."""
        self._drafts.pop(self._key, None)
        self._give(self.starter, "reset")

    def grade(self) -> float:
        """Mark the present source now, with no page. Sets `score`, `passed` and `feedback`, and returns the score."""
        self._check_open("grade")
        if self._displayed and self._edited == 0 and not self.graded:
            warnings.warn(f"This marks the starter. {_LATE}: if there are any, grade again then.", stacklevel=2)
        source = self.source
        (mark,) = marks(self._markable(), [source])
        self._verdict = mark.verdict | {"source": source}
        return float(mark.verdict["score"])

    def _markable(self, detail: Detail = "none") -> Markable:
        """With the `detail` of a screen it holds its skies' tiles, and can go to another process."""
        snapshot = copies.snapshot(self, detail, source=self.solution)
        return Markable(self.name, self.prompt, self.starter, self._origin, snapshot, self.points, self.sealed)

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> Path:
        """Write the student's code and result to a GLSL file to hand in."""
        result = {"score": self.score, "passed": self.passed}
        facts: dict[str, Any] = {"name": self.name, "exercise": self._key, "code": self._origin["code"]}
        facts |= result if self.graded else dict.fromkeys(result)
        written = handin.write(path, self.source, facts, overwrite)
        if self._edited == 0 and not self.graded:
            warnings.warn(f"{written} holds the starter. {_LATE}: if there are any, save again then.", stacklevel=2)
        return written

    def load(self, path: str | os.PathLike[str]) -> None:
        """Take the code from a saved answer, a hand-in, a notebook or a GLSL file. It is marked afresh."""
        handed = handin.read(path)
        answer = handed.find(self._origin)
        if answer is None and len(handed.answers) != 1:
            raise ValueError(f"{path} has no answer to this exercise.")
        if answer is None:
            other = handed.answers[0].name or "another exercise"
            raise ValueError(f"{path} answers {other}, not this one. To try it all the same, assign it to `source`.")
        self._give(answer.source, "load")

    def _give(self, source: str, how: str) -> None:
        with self.hold_sync():
            self.source = source
            self._given = how
        self._remember()

    @validate("source")
    def _check_source(self, proposal: Any) -> str:
        try:
            self._rules.parse(proposal.value)
        except ValueError as error:
            raise TraitError(str(error)) from None
        return proposal.value

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "geometry" and self._is_built:
            raise TraitError("An exercise's geometry is a part of what is marked. Make a new Exercise.")
        if name != "source" or not self._is_built or name in self._reported:
            return super().__setattr__(name, value)
        with self.hold_sync():
            super().__setattr__(name, value)
            self._edited, self._given = None, ""
            # Even if it is the same code, or a page that is starting would put its own draft in its place.
            jupyter.send_even_if_unchanged(self, "source", "_edited", "_given")

    def _build(self) -> None:
        self._values = self._own(Uniforms(lambda channel: None))
        self._values._declare(self._rules.uniforms, [])
        view = {} if self.geometry is None else {"view": {"yaw": self.yaw, "pitch": self.pitch, "zoom": self.zoom}}
        self._uniforms, self._editor = self._values.model_id, bundle("editor")[1]
        self._task = self._rules.describe(self._assets.hold) | view | {"tolerance": self.tolerance}
        known = [("", words) for words in self._rules.seal.mistakes] if self._rules.seal else self.mistakes.items()
        self._mistakes = [{"code": code, "words": words} for code, words in known]
        prose = {"prompt": as_html(self.prompt), "hints": list(map(as_html, self.hints))}
        prose |= {"mistakes": [as_html(words) for _, words in known]}
        self._prose = prose | {"math": bundle("formulas")[1] if '<span class="math' in str(prose) else None}
        self._send_inspector()
        self._send_primitive()
        self.observe(self._remember, ["source", "_edited"])
        self.observe(self._judge, ["source", "_verdict"])

    def _needs_textbook(self) -> bool:
        """Never by the student's code, so that an answer is marked alike wherever it is."""
        programs = map(self._rules.parse, filter(None, (self.starter, self.solution)))
        return super()._needs_textbook() or any(each.is_desktop or each.has_block for each in programs)

    def _remember(self, change: Any = None) -> None:
        """What a teacher assigns, or loads into an exercise that is never shown, is no student's edit."""
        if (self._edited and self._reported) or (self._given and self._displayed):
            self._drafts[self._key] = (self.source, self._edited, self._given)

    def _live_output(self) -> tuple[dict[str, Any], dict[str, Any]]:
        self._displayed = True
        self._remember()
        return super()._live_output()

    def _judge(self, change: Any = None) -> None:
        """A verdict counts only for the very code that it was given for."""
        verdict = self._verdict or {}
        if verdict.get("source") != self.source:
            verdict = {"score": None, "passed": False, "feedback": "", "errors": []}
        graded = verdict["score"] is not None  # A page that cannot mark says why, and gives no score.
        errors = list(map(CompileError.from_page, verdict["errors"]))
        results = {name: verdict[name] for name in ("score", "passed", "feedback")}
        with self.hold_trait_notifications():
            for name, value in {**results, "errors": errors, "graded": graded}.items():
                self.set_trait(name, value)

    def _models(self) -> Iterable[Widget]:
        bundles = ["editor", "inspector", *["formulas"] * bool(self._prose["math"])]
        return [*super()._models(), self._values, *(bundle(name)[0] for name in bundles)]

    def _settable(self) -> Iterable[str]:
        return [*super()._settable(), *(f"uniforms.{name}" for name in self._values)]

    def _repr_keys(self) -> list[str]:
        """Not the solution: this text is saved with the notebook."""
        return ["name" if self.name else "prompt", "score", "passed"]

    def _still(self) -> Image.Image:
        return card(self.name or "Exercise", self.prompt)
