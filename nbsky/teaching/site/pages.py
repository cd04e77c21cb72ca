"""The frame around each lesson, and the index."""

import json
import re
import textwrap
from collections.abc import Mapping
from html import escape
from typing import Any
from urllib.parse import quote

from nbsky import __version__
from nbsky.digests import key_of
from nbsky.output import html
from nbsky.teaching.checkup.answers import known_answers
from nbsky.teaching.site.assets import Assets
from nbsky.teaching.site.lesson import Lesson
from nbsky.widgets.transport.shared import static_file

INDEX = "index.html"
GENERATOR = "nbsky site 1"
_HAND_IN = '<section id="hand-in"><h2>Hand in all your work</h2></section>'
_BODY = """<header>
{home}
<span id="progress"></span>
<button id="theme" type="button" aria-label="Dark mode" title="Dark mode">&#9680;</button>
</header>
<main>
{no_scripts}
{body}
</main>"""


def _card(address: str, lesson: Lesson) -> str:
    summary = textwrap.shorten(lesson.summary.removeprefix("Aim: "), 150, placeholder=" ...")
    summary = summary.partition(". ")[0].rstrip(".")
    summary = "" if "$" in summary or "\\" in summary else summary  # The index draws no formulas.
    chips = "".join(
        f'<a class="chip" data-exercise="{each["key"]}" href="{quote(address)}#exercise-{number}">'
        f"{escape(each['name'].removeprefix('Exercise ') or f'Exercise {number}')}</a>"
        for number, each in enumerate(lesson.exercises, 1)
    )
    return (
        f'<li><h2><a href="{quote(address)}">{escape(lesson.title)}</a></h2>'
        f"<p>{escape(summary[:1].upper() + summary[1:])}</p><div>{chips}</div></li>"
    )


class Site:
    """`lessons` are by address, and one called index.html opens the index. `name` is that of its folder."""

    def __init__(self, id: str, title: str, name: str, lessons: Mapping[str, Lesson]) -> None:
        self.id, self.title, self.name, self.lessons = id, title, name, lessons
        self.assets = Assets({address: data for each in lessons.values() for address, data in each.assets.items()})
        #: Every page has them all, so that each hands in the same file. The index marks with a lesson's widgets.
        self._exercises = [
            exercise | {"widgets": self.assets.add_bytes(json.dumps(lesson.data).encode())}
            for lesson in lessons.values()
            for exercise in lesson.exercises
        ]

    def pages(self) -> dict[str, bytes]:
        listed = [address for address in self.lessons if address != INDEX]
        pages = {INDEX: self._index(listed)}
        for before, address, after in zip([None, *listed], listed, [*listed[1:], None], strict=False):
            lesson = self.lessons[address]
            ways = "".join(
                f'<a rel="{way}" href="{quote(other)}">{escape(self.lessons[other].title)}</a>'
                for way, other in (("prev", before), ("next", after))
                if other
            )
            body = f"{lesson.body}\n{_HAND_IN * bool(lesson.exercises)}\n<nav>{ways}</nav>"
            pages[address] = self._page(address, lesson.title, body, lesson.data)
        return pages

    def scorm_pages(self) -> dict[str, bytes]:
        """Each stands alone: only the platform may go to another, or one lesson's work would be taken for another's."""
        return {
            address: self._page(address, each.title, f"{each.body}\n{_HAND_IN * bool(each.exercises)}", each.data, True)
            for address, each in self.lessons.items()
        }

    def _index(self, listed: list[str]) -> bytes:
        opening = self.lessons.get(INDEX)
        body = [
            opening.body if opening else f"<h1>{escape(self.title)}</h1>",
            f'<ol class="lessons">{"".join(_card(address, self.lessons[address]) for address in listed)}</ol>',
            _HAND_IN * bool(self._exercises),
            '<section id="checkup" aria-label="Check this computer"></section>',
        ]
        checkup = {
            "version": __version__,
            "engine": self.assets.add_bytes(static_file("engine.js.gz")),
            "answers": self.assets.add_bytes(known_answers()),
        }
        data = opening.data if opening else {"models": {}, "files": {}, "links": []}
        return self._page(INDEX, self.title, "\n".join(body), data | {"checkup": checkup})

    def _page(self, address: str, title: str, body: str, data: dict[str, Any], is_scorm: bool = False) -> bytes:
        # Any page with a shader keeps edits, which the index may have to forget.
        keeping = [INDEX, *(name for name, lesson in self.lessons.items() if lesson.data["models"] and name != INDEX)]
        shared = {
            "site": {"id": self.id, "name": self.name, "title": self.title},
            "engine": self.assets.add_bytes(static_file("engine.js.gz")),
            "exercises": self._exercises,
            "pages": [quote(name) for name in keeping if name != address],
        }
        home = f'<a href="index.html">{escape(self.title)}</a>'
        if is_scorm:
            own = [each for each in self._exercises if each["id"] in data["models"]]
            shared |= {"scorm": key_of(address), "exercises": own, "pages": []}
            home = f"<b>{escape(self.title)}</b>"
        if re.search('class="math[ "]', body):
            shared["formulas"] = self.assets.add_bytes(static_file("formulas.js.gz"))
        head = [
            f'<link rel="stylesheet" href="{self.assets.add(static_file("site.css"), ".css")}">',
            html.data_script("nbsky-site", shared | data),
            f'<script src="{self.assets.add(static_file("site.js"), ".js")}"></script>',
        ]
        framed = _BODY.format(home=home, no_scripts=html.NO_SCRIPTS, body=body)
        return html.document(GENERATOR, title, "\n".join(head), framed)
