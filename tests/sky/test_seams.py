"""A pack's faults are found and named, and good packs pass."""

from pathlib import Path

import numpy as np
import pytest

from nbsky import Sky
from nbsky.cli import main

SKIES = Path(__file__).parents[3] / "shared" / "skies"
FACES = Sky.daylight(size=512).faces()


def bordered(face, width=2):
    return np.pad(face[width:-width, width:-width], ((width, width), (width, width), (0, 0)))


def causes(faces, **options):
    return {seam.cause for seam in Sky.open(faces, "faces", **options).seams() if seam.bad}


def test_a_good_cube_has_twelve_quiet_edges():
    seams = Sky.open(FACES).seams()
    assert len({frozenset(seam.faces) for seam in seams}) == 12
    assert all(0 <= seam.error < 0.5 and not seam.cause for seam in seams)


@pytest.mark.parametrize("name", ["front", "left", "up"])
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda face: (face * 0.8 + 0.5).astype("uint8"), "is about 20% darker than its neighbours"),
        (lambda face: (face * [1, 1, 0.8]).astype("uint8"), "has another colour balance than its neighbours"),
        (bordered, "has a black border of 2 pixels"),
        (np.fliplr, "is mirrored left to right"),
        (np.flipud, "is mirrored top to bottom"),
        (np.rot90, "is turned a quarter anticlockwise"),
        (lambda face: np.full_like(face, (255, 0, 255)), "does not belong with the other faces"),
    ],
)
def test_a_spoilt_face_is_named_with_its_cause(name, spoil, cause):
    seams = [seam for seam in Sky.open(FACES | {name: spoil(FACES[name])}, "faces").seams() if seam.bad]
    assert {(seam.face, seam.cause) for seam in seams} == {(name, f"{name} {cause}")}
    assert all(name in seam.faces for seam in seams)


def test_faults_of_several_faces():
    assert causes({name: bordered(face) for name, face in FACES.items()}) == {
        "every face has a black border of 2 pixels"
    }
    swapped = FACES | {"left": FACES["right"], "right": FACES["left"]}
    assert causes(swapped) == {"right and left have changed places"}
    both = FACES | {"front": bordered(FACES["front"], 1), "back": np.fliplr(FACES["back"])}
    assert causes(both) == {"front has a black border of 1 pixel", "back is mirrored left to right"}


def test_hdr_is_judged_by_its_light():
    faces = Sky.daylight(size=512, hdr=True).faces()
    assert not causes(faces, hdr=True)
    assert causes(faces | {"back": faces["back"] * 1.3}, hdr=True) == {"back is about 30% brighter than its neighbours"}


def test_a_panorama_has_one_seam_and_a_part_has_none():
    pixels = Sky.daylight(size=512).equirect()
    assert [seam.bad for seam in Sky.open(pixels).seams()] == [False]
    drifting = (pixels * np.linspace(0.7, 1, 512)[:, None]).astype("uint8")
    assert [seam.cause for seam in Sky.open(drifting, "equirect").seams()] == ["the left and right ends do not meet"]
    assert Sky.open(pixels, span=90).seams() == []


@pytest.mark.parametrize("side", [1, 2, 9])
def test_tiny_and_flat_faces(side):
    assert not causes(dict.fromkeys(FACES, np.full((side, side, 3), 90, "uint8")))


def test_info_names_the_face(tmp_path, capsys):
    Sky.open(FACES | {"left": np.fliplr(FACES["left"])}, "faces").save(tmp_path / "pack", "faces")
    assert main(["info", str(tmp_path / "pack")]) == 0
    assert "seams:  left is mirrored left to right\n" in capsys.readouterr().out


@pytest.mark.parametrize(
    "name",
    [
        "openexr_envmaps/OrientationCube.exr",
        "pannellum/examplepanocube0.jpg",
        "polyhaven_hdr",
        "powerlines_quake",
        "psv_strip_net/cubemap-net.png",
        "ryfjallet_strip",
        "tropical_named",
    ],
)
def test_real_packs_pass(name):
    if not SKIES.is_dir():
        pytest.skip("The real skies are not beside this checkout.")
    assert not [seam for seam in Sky.open(SKIES / name).seams() if seam.bad]
