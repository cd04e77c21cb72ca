"""What stands for a shader that no page has drawn, as after `nbconvert --execute`: its code."""

import re

from PIL import Image, ImageDraw, ImageFont

from nbsky.glsl.text import without_comments
from nbsky.widgets.base import still

_BACKGROUND, _TEXT, _HEADING = "#1b1e27", "#c9cfdd", "#6cb8ff"
_MARGIN, _LINE = 18, 17


def code_card(source: str) -> Image.Image:
    """The code from its entry point on."""
    code = without_comments(source)
    entry = re.search(r"^.*\bmain(?:Image)?\s*\(", code, re.MULTILINE)
    lines = [line.rstrip().expandtabs(4)[:100] for line in code[entry.start() if entry else 0 :].split("\n")]
    card = Image.new("RGB", still.SIZE, _BACKGROUND)
    draw, font = ImageDraw.Draw(card), ImageFont.load_default(13)
    draw.text((_MARGIN, 14), "A live shader. Run the cell to see it.", _HEADING, font)
    rows = range(14 + 2 * _LINE, still.SIZE[1] - _LINE, _LINE)
    for y, line in zip(rows, filter(None, lines), strict=False):
        indent = len(line) - len(line.lstrip())
        draw.text((_MARGIN + 6 * indent, y), line.lstrip(), _TEXT, font)
    return card
