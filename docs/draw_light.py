"""Draw the picture of light.md: `python docs/draw_light.py`."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from nbsky import Sky

WIDTH, GAP = 400, 6


def main() -> None:
    sky = Sky.daylight(hdr=True, size=2048)
    panels = {
        "sky": sky,
        "blurred(0.2)": sky.blurred(0.2),
        "blurred(0.5)": sky.blurred(0.5),
        "without_sun()": sky.without_sun(),
        "irradiance()": sky.irradiance(),
        "without_sun().irradiance()": sky.without_sun().irradiance(),
    }
    picture = Image.new("RGB", (3 * WIDTH + 2 * GAP, WIDTH + GAP), "white")
    for index, (name, panel) in enumerate(panels.items()):
        x, y = index % 3 * (WIDTH + GAP), index // 3 * (WIDTH // 2 + GAP)
        picture.paste(Image.fromarray(panel.tonemapped().equirect(WIDTH)), (x, y))
        ImageDraw.Draw(picture).text((x + 8, y + WIDTH // 2 - 8), name, "white", ImageFont.load_default(16), "ls")
    picture.save(Path(__file__).parent / "images" / "light.jpg", quality=90)


if __name__ == "__main__":
    main()
