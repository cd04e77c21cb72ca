"""What a skybox draws, beside what Python works out with no browser."""

import numpy as np
import pytest
from PIL import Image, ImageCms

from nbsky import Sky, Skybox
from tests.browser.conftest import skies  # noqa: F401
from tests.browser.picture import difference

SMALL = {"width": 320, "height": 200}


def error_of(sky, **view):
    box = Skybox(sky, **view, **SMALL)
    return difference(box.render(), box.snapshot())


def test_every_direction_and_projection_agrees_with_python():
    views = [(0, 0, 0, 75), (135, 35, 0, 60), (-180, 0, 20, 90), (-90, -90, 0, 100), (45, 90, -140, 40)]
    grid = Sky.grid()
    for projection in ("perspective", "fisheye", "planet", "equirect"):
        for yaw, pitch, roll, fov in views if projection == "perspective" else [(0, 0, 0, 180), (50, -20, 30, 75)]:
            assert error_of(grid, projection=projection, yaw=yaw, pitch=pitch, roll=roll, fov=fov) <= 2


def test_faces_are_where_they_belong_and_not_mirrored():
    views = {"front": (0, 0), "right": (90, 0), "back": (180, 0), "left": (-90, 0), "up": (0, 90), "down": (0, -90)}
    faces = {}
    for i, name in enumerate(views):
        faces[name] = np.full((64, 64, 3), (40 * i, 250 - 40 * i, 90), "uint8")
        faces[name][12:52, 16:22] = faces[name][12:18, 16:48] = faces[name][28:34, 16:40] = 255  # a letter F
    box = Skybox(faces, fov=90, width=64, height=64)
    for name, (box.yaw, box.pitch) in views.items():
        assert difference(box.render(), faces[name]) <= 0.5


@pytest.mark.parametrize(
    "source",
    [
        "pannellum/examplepano.jpg",
        "pannellum/examplepanocube0.jpg",
        "yokohama_posx",
        "tropical_named",
        "powerlines_quake",
        "ryfjallet_strip/Ryfjallet_cubemap.png",
        "polyhaven_sunrise_hdr/sunrise.hdr",
        "openexr_envmaps/OrientationCube.exr",
    ],
)
def test_real_skies_agree_with_python(skies, source):  # noqa: F811
    sky = Sky.open(skies / source)
    assert error_of(sky, yaw=130, pitch=30, fov=90) <= 4
    assert error_of(sky, yaw=-40, pitch=-50, fov=90) <= 4


def test_no_seam_at_the_wrap_the_poles_or_the_edges():
    wrap = np.zeros((128, 256, 3), "uint8")
    wrap[:, 64:192] = 255
    assert Skybox(wrap, yaw=180, fov=60, **SMALL).render().max() == 0

    pole = np.full((128, 256, 3), (0, 0, 255), "uint8")
    pole[-4:] = (255, 0, 0)
    pixels = Skybox(pole, yaw=180, pitch=-90, fov=30, **SMALL).render()
    y, x = np.mgrid[:200, :320] + 0.5
    away = np.degrees(np.arctan(np.hypot(x - 160, y - 100) / 100 * np.tan(np.radians(15))))
    assert tuple(pixels[100, 160]) == (255, 0, 0)
    assert pixels[away < 4.6, 0].min() > 250
    assert pixels[away > 6.7, 0].max() < 5

    side = np.zeros((64, 64, 3), "uint8")
    side[:32] = 255
    faces = [side] * 4 + [np.full_like(side, 255), np.zeros_like(side)]
    assert Skybox(faces, yaw=45, pitch=40, fov=50, **SMALL).render().min() == 255


def test_turned_partial_and_profiled_jpegs_look_as_python_reads_them(tmp_path):
    panorama = Image.fromarray(Sky.daylight().preview().equirect(512))
    turned = Image.Exif()
    turned[0x0112] = 6
    panorama.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "turned.jpg", exif=turned, quality=95)
    panorama.crop((0, 64, 512, 192)).save(tmp_path / "band.jpg", quality=95)
    fields = {"FullPanoWidthPixels": 512, "FullPanoHeightPixels": 256, "CroppedAreaLeftPixels": 200}
    fields |= {"CroppedAreaTopPixels": 80, "CroppedAreaImageWidthPixels": 150, "CroppedAreaImageHeightPixels": 90}
    xmp = " ".join(f'GPano:{name}="{value}"' for name, value in fields.items())
    panorama.crop((200, 80, 350, 170)).save(tmp_path / "part.jpg", xmp=f"<rdf:Description {xmp}/>".encode())
    # sRGB's own profile with red and green exchanged: a viewer that ignored it would be far off.
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"????").replace(b"gXYZ", b"rXYZ").replace(b"????", b"gXYZ")
    panorama.save(tmp_path / "profiled.jpg", icc_profile=swapped, quality=95)
    Sky.daylight().preview().save(tmp_path / "cross.jpg", layout="vertical-cross", size=128)
    for name, yaw in {"turned": 20, "band": 170, "part": 0, "profiled": -60, "cross": 150}.items():
        assert error_of(tmp_path / f"{name}.jpg", yaw=yaw, pitch=10, fov=100) <= 2.5
