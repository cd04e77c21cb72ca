"""The HTML that a notebook may put on a page. As in Jupyter, none of it can bring a script."""

import re
from collections.abc import Callable
from html import escape, unescape

import nh3

_SHAPES = {
    *("svg", "g", "defs", "symbol", "use", "path", "rect", "circle", "ellipse", "line", "polyline", "polygon", "text"),
    *("tspan", "marker", "clipPath", "mask", "pattern", "linearGradient", "radialGradient", "stop", "image", "title"),
}
_OF_SHAPES = """
    viewBox preserveAspectRatio width height x y dx dy x1 y1 x2 y2 cx cy r rx ry d points transform href offset opacity
    fill fill-opacity fill-rule stroke stroke-width stroke-opacity stroke-dasharray stroke-linecap stroke-linejoin mask
    font-family font-size font-style font-weight text-anchor dominant-baseline clip-path marker-start marker-end
    markerWidth markerHeight refX refY orient stop-color stop-opacity gradientUnits gradientTransform patternUnits
"""
_TAGS = nh3.ALLOWED_TAGS | _SHAPES | {"video", "audio", "source", "tfoot", "font", "big", "section", "input", "label"}
_ATTRIBUTES = nh3.ALLOWED_ATTRIBUTES | {
    "*": {"class", "id", "style", "title", "align"},
    "a": {"href", "name"},
    "video": {"src", "poster", "controls", "loop", "muted", "width", "height"},
    "audio": {"src", "controls"},
    "source": {"src", "type"},
    "font": {"color", "size", "face"},
    "details": {"open"},
    "input": {"type", "checked", "disabled"},
    **{shape: set(_OF_SHAPES.split()) for shape in _SHAPES},
}
_FRAME = re.compile(
    r"""<(?:iframe|embed|object)\b[^>]*?\s(?:src|data)\s*=\s*(["']?)([^"'\s>]+)\1[^>]*>(?:\s*</(?:iframe|object)>)?""",
    re.I,
)
_ACTIVE = re.compile(r"<(?:script|canvas|iframe|object|embed)\b", re.I)
NEEDS_SCRIPT = "Something here needs a script, which this site does not run. Open the notebook to see it."


def note(text: str) -> str:
    return f'<span class="note omitted">{escape(text)}</span>'


def with_links_for_frames(html: str) -> tuple[str, bool]:
    """An embedded page becomes a link to it. Also says whether something is left that needs a script."""

    def link(frame: re.Match[str]) -> str:
        address = escape(re.sub("^//", "https://", unescape(frame[2])))
        return f'<span class="note omitted">Embedded in the notebook: <a href="{address}">{address}</a></span>'

    linked = _FRAME.sub(lambda frame: frame[0] if frame[2].startswith(("data:", "about:")) else link(frame), html)
    return linked, bool(_ACTIVE.search(linked))


def clean(html: str, link: Callable[[str], str | None], media: Callable[[str], str | None]) -> str:
    """`link` and `media` give the address that the page is to have, or None for none."""

    def rewrite(tag: str, name: str, value: str) -> str | None:
        is_media = name in ("src", "poster") or (tag, name) == ("image", "href")
        return media(value) if is_media else link(value) if name == "href" else value

    schemes = {"http", "https", "mailto", "data", "attachment"}
    return nh3.clean(html, tags=_TAGS, attributes=_ATTRIBUTES, attribute_filter=rewrite, url_schemes=schemes)
