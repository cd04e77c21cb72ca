"""Draw the pictures of layouts.md from the table of layouts: `python docs/draw_layouts.py`."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from nbsky import Sky
from nbsky.sky.io.finding.sources import load_picture
from nbsky.sky.io.formats.decoding import flat_raster
from nbsky.sky.layout.table import LAYOUTS, Layout
from nbsky.sky.model.tone import to_srgb

SIDE = 64
COLORS = {
    "front": "#2f6fbd",
    "right": "#c4473d",
    "back": "#7a52ad",
    "left": "#b87817",
    "up": "#22906f",
    "down": "#565d6d",
}


def labelled_sky() -> Sky:
    faces = {}
    for name, color in COLORS.items():
        face = Image.new("RGB", (4 * SIDE, 4 * SIDE), color)
        middle = (2 * SIDE, 2 * SIDE)
        ImageDraw.Draw(face).text(middle, name.title(), font=ImageFont.load_default(SIDE * 1.1), anchor="mm")
        faces[name] = face
    return Sky.open(faces)


def files(sky: Sky, layout: Layout, folder: Path) -> Image.Image:
    """The six files as `save` writes them, each above its name."""
    step = SIDE + 8
    picture = Image.new("RGBA", (6 * step - 8, SIDE + 20))
    pen = ImageDraw.Draw(picture)
    for index, (name, file) in enumerate(zip(layout.names, sky.save(folder, layout.name, SIDE), strict=True)):
        pen.rectangle((index * step, 0, index * step + SIDE - 1, SIDE + 20), "#e8e8ec")
        picture.paste(Image.open(file), (index * step, 0))
        pen.text(
            (index * step + SIDE / 2, SIDE + 14),
            file.stem if "" in layout.names else name,
            "#222",
            ImageFont.load_default(13),
            "ms",
        )
    return picture


def sheet(sky: Sky, layout: Layout, folder: Path) -> Image.Image:
    """The file as `save` writes it, with unused cells made clear."""
    side = SIDE * 3 // 4 if layout.shape == (1, 6) else SIDE
    if layout.name == "cylinder":
        sky = Sky.open(sky.equirect()[SIDE * 8 // 3 : SIDE * 16 // 3, SIDE * 2 : SIDE * 14], span=(270, 60))
    size = side if layout.is_cube else 4 * SIDE
    (file,) = sky.save(folder / f"sheet{layout.suffix or '.png'}", layout.name, size)
    pixels = flat_raster(load_picture(file)).pixels()[..., :3]
    pixels = pixels if pixels.dtype == np.uint8 else to_srgb(pixels)
    return Image.fromarray(np.dstack([pixels, pixels.any(axis=-1) * np.uint8(255)]))


def panorama(sky: Sky, layout: Layout) -> Image.Image:
    """What the file holds, with the rest of the sphere faint."""
    pixels = np.dstack([sky.equirect(4 * SIDE), np.full((2 * SIDE, 4 * SIDE), 50, np.uint8)])
    held = {"photosphere": np.s_[24:88, 72:232], "band": np.s_[36:92]}.get(layout.name, np.s_[:])
    pixels[held][..., 3] = 255
    return Image.fromarray(np.tile(pixels, (layout.shape[1], 1, 1)))


def main() -> None:
    sky = labelled_sky()
    images = Path(__file__).parent / "images"
    images.mkdir(exist_ok=True)
    for layout in LAYOUTS.values():
        with tempfile.TemporaryDirectory() as folder:
            draw = files if layout.names else sheet
            is_whole = layout.is_cube or layout.name in ("cylinder", "dual-fisheye")
            picture = draw(sky, layout, Path(folder)) if is_whole else panorama(sky, layout)
        picture.quantize(128).save(images / f"layout-{layout.name}.png", optimize=True)


if __name__ == "__main__":
    main()
