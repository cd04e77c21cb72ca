"""What a skybox shows."""

import numpy as np
import pytest
from PIL import Image, ImageCms

from nbsky import Sky
from tests.browser.hosts import until
from tests.browser.picture import activity, difference, rest

SMALL = "width=320, height=200, controls=False"


def agrees(lab, picture, tolerance=2.0):
    """The screen matches what Python works out with no browser."""
    return picture.expect(lab.value("np.asarray(w.snapshot())"), tolerance)


def test_the_default_sky_is_daylight_in_one_draw_call(lab):
    picture = lab.show(f"w = nbsky.Skybox({SMALL}); w")
    pixels = agrees(lab, picture, 3.5)
    red, _, blue = pixels[:30, :100].mean(axis=(0, 1))
    assert blue > red + 20
    lab.captured("w.capture()")
    rest(lab.page)
    before = lab.page.evaluate("probes.draws")
    lab.run("w.yaw = 100")
    agrees(lab, picture, 3.5)
    rest(lab.page)
    assert lab.page.evaluate("probes.draws") == before + 1


def test_every_direction_and_projection_agrees_with_python(lab):
    picture = lab.show(f"w = nbsky.Skybox(Sky.grid(), {SMALL}); w")
    views = [(0, 0, 0, 75), (135, 35, 0, 60), (-180, 0, 20, 90), (-90, -90, 0, 100), (45, 90, -140, 40)]
    for projection in ("perspective", "fisheye", "planet", "equirect"):
        for yaw, pitch, roll, fov in views if projection == "perspective" else [(0, 0, 0, 180), (50, -20, 30, 75)]:
            lab.run(f"w.projection = {projection!r}; w.yaw, w.pitch, w.roll, w.fov = {yaw, pitch, roll, fov}")
            agrees(lab, picture, 2)


def test_faces_are_where_they_belong_and_not_mirrored(lab):
    picture = lab.show("""
        faces = {}
        for i, name in enumerate(["front", "right", "back", "left", "up", "down"]):
            faces[name] = np.full((64, 64, 3), (40 * i, 250 - 40 * i, 90), "uint8")
            faces[name][12:52, 16:22] = faces[name][12:18, 16:48] = faces[name][28:34, 16:40] = 255  # a letter F
        w = nbsky.Skybox(faces, fov=90, width=64, height=64, controls=False); w
    """)
    for name, view in {"front": (0, 0), "right": (90, 0), "back": (180, 0), "left": (-90, 0)}.items():
        lab.run(f"w.yaw, w.pitch = {view}")
        picture.expect(lab.value(f"faces[{name!r}]"), 0.5)
    for name, pitch in {"up": 90, "down": -90}.items():
        lab.run(f"w.yaw, w.pitch = 0, {pitch}")
        picture.expect(lab.value(f"faces[{name!r}]"), 0.5)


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
def test_real_skies_agree_with_python(lab, skies, source):
    picture = lab.show(f"w = nbsky.Skybox(SKIES / {source!r}, yaw=130, pitch=30, fov=90, {SMALL}); w")
    agrees(lab, picture, 4)
    lab.run("w.yaw, w.pitch = -40, -50")
    agrees(lab, picture, 4)


def test_no_seam_at_the_wrap_the_poles_or_the_edges(lab):
    picture = lab.show(f"""
        wrap = np.zeros((128, 256, 3), "uint8"); wrap[:, 64:192] = 255
        w = nbsky.Skybox(wrap, yaw=180, fov=60, {SMALL}); w
    """)
    assert picture.expect((0, 0, 0), 0).max() == 0

    lab.run("""
        pole = np.full((128, 256, 3), (0, 0, 255), "uint8"); pole[-4:] = (255, 0, 0)
        w.sky, w.pitch, w.fov = pole, -90, 30
    """)
    picture.expect((255, 0, 0), 0, at=(0.5, 0.5))
    y, x = np.mgrid[:200, :320] + 0.5
    away = np.degrees(np.arctan(np.hypot(x - 160, y - 100) / 100 * np.tan(np.radians(15))))
    red = picture.pixels()[..., 0]
    assert red[away < 4.6].min() > 250
    assert red[away > 6.7].max() < 5

    lab.run("""
        side = np.zeros((64, 64, 3), "uint8"); side[:32] = 255
        w.sky = [side] * 4 + [np.full_like(side, 255), np.zeros_like(side)]
        w.yaw, w.pitch, w.fov = 45, 40, 50
    """)
    assert picture.expect((255, 255, 255), 0).min() == 255


def test_colours_are_unchanged_whatever_the_camera_planes_and_position(lab):
    picture = lab.show(f"w = nbsky.Skybox(np.full((8, 16, 3), 128, 'uint8'), {SMALL}); w")
    assert (picture.screenshot()[2:-2, 2:-2] == 128).all()
    lab.run("w.camera.near, w.camera.far, w.position = 500, 501, (1e4, 0, 0); w.sky = Sky.grid()")
    agrees(lab, picture, 3)


def test_zoomed_out_detail_does_not_shimmer(lab):
    picture = lab.show(f"""
        noise = np.random.default_rng(0).integers(0, 2, (1024, 2048, 1), "uint8").repeat(3, 2) * 255
        w = nbsky.Skybox(noise, fov=120, {SMALL}); w
    """)
    first = lab.captured("w.capture()")[60:140, 120:200]
    lab.run("w.yaw = 0.05")
    second = lab.captured("w.capture()")[60:140, 120:200]
    assert first.std() < 25, "point sampling gives about 70"
    assert difference(first, second) < 3
    until(lambda: difference(picture.pixels()[60:140, 120:200], second) == 0)


def test_zooming_in_brings_the_files_full_detail(lab, tmp_path):
    stripes = np.zeros((1024, 2048, 3), "uint8")
    stripes[:, np.arange(2048) % 4 < 2] = 255
    Image.fromarray(stripes).resize((4096, 2048), Image.Resampling.NEAREST).save(tmp_path / "fine.jpg", quality=90)
    picture = lab.show(f"w = nbsky.Skybox({str(tmp_path / 'fine.jpg')!r}, {SMALL}); w")
    lab.run("w.fov = 5")
    until(lambda: picture.pixels().std() > 100)


def test_hdr_stays_float_and_shares_pythons_tone_map(lab):
    picture = lab.show("""
        light = np.geomspace(1e-3, 200, 256, dtype="float32")[None, :, None] * np.float32([1, 0.7, 0.4])
        light = light.repeat(128, 0)
        light[60:64, 126:130] = 222208
        light[20, 100], light[22, 104], light[24, 108] = np.nan, np.inf, -5
        w = nbsky.Skybox(light, fov=100, width=320, height=200); w
    """)
    for exposure in (0, -5, 4):
        lab.run(f"w.exposure = {exposure}")
        pixels = agrees(lab, picture, 1.2)
        assert (pixels[93:98, 158:162] == 255).all(), "the sun is white"
    lab.run("w.sky = np.full((8, 16, 3), 100, 'uint8'); w.exposure = 1")
    picture.expect((138, 138, 138), 0)
    picture.slide("exposure", 0.1)
    until(lambda: picture.at(0.5, 0.5).max() < 20)


def test_turned_partial_and_profiled_jpegs_look_as_python_reads_them(lab, tmp_path):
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

    picture = lab.show(f"w = nbsky.Skybox(Sky.grid(), pitch=10, fov=100, {SMALL}); w")
    for name, yaw in {"turned": 20, "band": 170, "part": 0, "profiled": -60, "cross": 150}.items():
        lab.run(f"w.sky = {str(tmp_path / f'{name}.jpg')!r}; w.yaw = {yaw}")
        agrees(lab, picture, 2.5)


def test_a_sky_wider_than_the_gpu_allows_is_shown(lab, tmp_path):
    limit = lab.page.evaluate("new OffscreenCanvas(1, 1).getContext('webgl2').getParameter(0x0D33)")
    band = np.zeros((400, limit + 2000, 3), "uint8")
    band[:, : band.shape[1] // 2], band[:, band.shape[1] // 2 :] = (200, 30, 30), (30, 30, 200)
    Image.fromarray(band).save(tmp_path / "wide.png")
    lab.show(f"w = nbsky.Skybox({str(tmp_path / 'wide.png')!r}, fov=8, {SMALL}); w")
    pixels = lab.captured("w.capture()")
    assert tuple(pixels[100, 150]) == (200, 30, 30)
    assert tuple(pixels[100, 170]) == (30, 30, 200)


def test_a_bad_file_leaves_the_picture_as_it_was(lab, tmp_path):
    (tmp_path / "bad.jpg").write_bytes(b"not a picture")
    picture = lab.show(f"w = nbsky.Skybox(Sky.grid(), {SMALL}); w")
    before = lab.captured("w.capture()")
    rest(lab.page)
    with pytest.raises(Exception, match="SkyError"):
        lab.run(f"w.sky = {str(tmp_path / 'bad.jpg')!r}")
    assert activity(lab.page)["draws"] == 0
    picture.expect(before, 0)
