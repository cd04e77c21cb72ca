"""Files from the wild."""

from itertools import permutations

import numpy as np
import pytest
from PIL import Image, ImageFilter, ImageOps

from nbsky.sky import Sky, SkyError
from nbsky.sky.layout.table import LAYOUTS
from tests.sky.specimens import SHARED, difference, encoded, needs_shared, without_record

pytestmark = needs_shared


@pytest.mark.parametrize(
    ("source", "layout", "sun"),
    [
        ("openexr_envmaps/OrientationCube.exr", "openexr", None),
        ("pannellum/examplepano.jpg", "equirect", None),
        ("pannellum/examplepanocube4.jpg", "numbered", None),
        ("polyhaven_bridge_jpg", "equirect", (32, 20)),
        ("polyhaven_hdr", "equirect", (36.0, 3.3)),  # these two are the brightest pixels
        ("polyhaven_sunrise_hdr", "equirect", (35.7, 7.9)),
        ("powerlines_quake", "quake", None),
        ("psv_strip_net/cubemap-net.png", "cross", None),
        ("ryfjallet_strip", "gl-column", None),
        ("tropical_named", "unity", None),
        ("yokohama_posx", "gl", None),
    ],
)
def test_layout_and_sun(source, layout, sun):
    sky = Sky.open(SHARED / source)
    assert sky.layout == layout
    assert sky.sun() is None if sun is None else sky.sun()[:2] == pytest.approx(sun, abs=0.7)


def test_openexrs_cube_and_panorama_agree():
    cube, flat = (Sky.open(SHARED / f"openexr_envmaps/Orientation{kind}.exr") for kind in ("Cube", "LatLong"))
    error = difference(cube.equirect(256), flat.equirect(256)).mean()
    assert error < difference(cube.mirrored().equirect(256), flat.equirect(256)).mean() / 2


def test_the_labelled_strip_with_its_layout_matches_the_cross():
    with pytest.raises(SkyError, match="layout='psv-strip'"):
        Sky.open(SHARED / "psv_strip_net/cubemap-stripe.png")
    strip = Sky.open(SHARED / "psv_strip_net/cubemap-stripe.png", "psv-strip").faces()
    for name, face in Sky.open(SHARED / "psv_strip_net/cubemap-net.png").faces().items():
        assert difference(np.median(face, axis=(0, 1)), np.median(strip[name], axis=(0, 1))).max() <= 2


@pytest.mark.parametrize("source", ["tropical_named", "powerlines_quake"])
def test_smooth_and_dark_photographs_are_detected_in_every_layout(tmp_path, source):
    sky = Sky.open(SHARED / source).preview()
    for name, layout in LAYOUTS.items():
        if layout.is_cube and not layout.suffix:
            files = sky.save(tmp_path / name / "a.jpg", name, 100)
            without_record(files)
            assert Sky.open(files[0]).layout == name


@pytest.mark.parametrize("size", [128, 256, 512])
def test_tropical_haze_is_no_sun_at_any_size(size):
    assert Sky.open(Sky.open(SHARED / "tropical_named").faces(size)).sun() is None


@pytest.mark.parametrize("source", ["pannellum/examplepano.jpg", "polyhaven_sunrise_hdr", "tropical_named"])
def test_what_cameras_make_of_real_scenes_is_told_apart(source):
    sky = Sky.open(SHARED / source).preview().tonemapped()
    whole = sky.equirect(800)
    inside = np.hypot(*np.mgrid[-149.5:150, -149.5:150])[..., None] <= 150
    discs = np.hstack([sky.view(yaw, 0, 196, (300, 300), projection="fisheye") * inside for yaw in (0, 180)])
    pictures = {
        "equirect": whole,
        "band": whole[120:280],
        "cylinder": whole[140:260, 100:600],
        "stereo": np.hstack([whole, np.roll(whole, 4, axis=1)]),
        "dual-fisheye": discs,
    }
    skies = {layout: Sky.open(encoded(picture, "jpeg", quality=90)) for layout, picture in pictures.items()}
    assert [sky.layout for sky in skies.values()] == list(pictures)
    assert difference(skies["dual-fisheye"].equirect(200), sky.equirect(200)).mean() < 3
    with pytest.raises(SkyError, match="ordinary photo"):
        Sky.open(sky.view(40, 5, 50, (600, 300)))


@pytest.mark.parametrize("source", ["pannellum/examplepano.jpg", "polyhaven_bridge_jpg", "yokohama_posx"])
@pytest.mark.parametrize("turns", [(0, 0), (1, -1), (-1, 1), (1, 1)])
def test_a_videos_discs_may_lie_on_their_sides(source, turns):
    sky = Sky.open(SHARED / source)
    inside = np.hypot(*np.ogrid[-199.5:200, -199.5:200])[..., None] < 200
    discs = [
        np.rot90(sky.view(yaw, 0, 194, (400, 400), projection="fisheye") * inside, turn)
        for yaw, turn in zip((0, 180), turns, strict=True)
    ]
    frame = encoded(np.pad(np.hstack(discs), ((0, 50), (0, 0), (0, 0))), "jpeg", quality=90)
    assert difference(Sky.open(frame).equirect(200), sky.equirect(200)).mean() < 4


@pytest.mark.parametrize("radius", [3, 8, 20])
@pytest.mark.parametrize("source", ["pannellum/examplepano.jpg", "polyhaven_bridge_jpg"])
def test_a_panorama_opens_after_a_filter_that_knows_nothing_of_its_ends(source, radius):
    blurred = Image.fromarray(Sky.open(SHARED / source).equirect(1024)).filter(ImageFilter.GaussianBlur(radius))
    assert Sky.open(blurred).layout == "equirect"


def test_two_faults_in_a_pack_change_neither_its_layout_nor_their_diagnosis(tmp_path):
    faces = {file.name: Image.open(file).resize((256, 256)) for file in (SHARED / "tropical_named").glob("*.jpg")}
    for mirrored, brighter in permutations(faces, 2):
        faulty = {
            mirrored: ImageOps.mirror(faces[mirrored]),
            brighter: faces[brighter].point(lambda level: level * 1.2),
        }
        for name, face in (faces | faulty).items():
            face.save(tmp_path / name, quality=95)
        sky = Sky.open(tmp_path)
        causes = " ".join({seam.cause for seam in sky.seams() if seam.bad})
        assert sky.layout == "unity" and f"{mirrored}) is mirrored" in causes and f"{brighter}) is about" in causes
