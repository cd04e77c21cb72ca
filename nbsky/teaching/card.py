"""What a teaching widget leaves in a saved notebook, where there is no GPU to draw it."""

import textwrap

from PIL import Image, ImageDraw

from nbsky.widgets.base import still


def card(title: str, text: str) -> Image.Image:
    picture = Image.new("RGB", still.SIZE, "#171a21")
    pen = ImageDraw.Draw(picture)
    lines = textwrap.wrap(text[:1000].replace("`", ""), 58, max_lines=5, placeholder=" ...")
    pen.text((24, 20), textwrap.shorten(title, 38, placeholder=" ..."), "#ffc233", font_size=20)
    pen.text((24, 58), "\n".join(lines), "#e8eaf0", font_size=15, spacing=6)
    pen.text((24, still.SIZE[1] - 34), "Run this cell to see it live.", "#9aa1b2", font_size=13)
    return picture
