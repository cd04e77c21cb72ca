"""What works in a browser's Python, which has no threads, sockets, OpenImageIO or ImageCms."""

import subprocess
import sys

import numpy as np
from PIL import Image, ImageCms

from nbsky.sky import Sky
from tests.sky.specimens import assert_shows_scene, panorama, swapped_profile, write_deep

SCRIPT = """
import socket, sys, threading, warnings

def refuse(*arguments, **options):
    raise RuntimeError("can't start new thread")

threading.Thread.start = socket.socket.__init__ = refuse
sys.modules.update(dict.fromkeys(["OpenImageIO", "PIL.ImageCms", "PIL._imagingcms", "_multiprocessing", "ssl"]))
warnings.simplefilter("error")

from nbsky import Sky, SkyError
from nbsky.cli import main
from nbsky.sky.flat_picture import open_picture

names = ["srgb.jpg", "other.jpg", "plain.png"]
for sky in [Sky.daylight(size=1024), Sky.nebula().preview(), Sky.grid().preview(), *map(Sky.open, names)]:
    for tiles in (sky.tiles(), sky.rotated(10).tiles()):
        tiles.pictures(tiles.whole(0))
    sky.lighting(), sky.view(), sky.faces()
open_picture("other.jpg").pack()
assert main(["convert", *names, "out", "--layout", "gl", "--size", "64"]) == 0
assert Sky.open(Sky.daylight(hdr=True, size=64).save("a.dds", "dds")[0]).is_hdr
for needy in (lambda: Sky.open("a.exr"), lambda: sky.save("b.hdr"), lambda: Sky.open("tables.jpg")):
    try:
        needy()
    except SkyError as error:
        print("Refused:", error)
"""


def test_everyday_skies_need_none_of_them_and_the_rest_say_what_they_need(tmp_path):
    pixels = Image.fromarray(panorama()).resize((2048, 1024))
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    pixels.save(tmp_path / "srgb.jpg", icc_profile=srgb)
    pixels.save(tmp_path / "tables.jpg", icc_profile=srgb.replace(b"chrm", b"A2B0", 1))
    Image.merge("RGB", pixels.split()[::-1]).save(tmp_path / "other.jpg", icc_profile=swapped_profile())
    Image.fromarray(panorama()).save(tmp_path / "plain.png")
    write_deep(tmp_path / "a.exr", np.ones((4, 8, 3), np.float32), "float")

    result = subprocess.run([sys.executable, "-c", SCRIPT], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    for name in ("srgb", "other", "plain"):
        assert_shows_scene(Sky.open(tmp_path / "out" / name))
    read, write, profile = (line for line in result.stdout.splitlines() if line.startswith("Refused:"))
    assert "a.exr needs OpenImageIO" in read
    assert ".hdr needs OpenImageIO" in write
    assert "tables.jpg has a colour profile that needs PIL.ImageCms" in profile
    assert not (tmp_path / "b.hdr").exists()
