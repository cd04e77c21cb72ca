"""Arrays as people pass them."""

import numpy as np
import pytest
from PIL import Image

from nbsky.sky import Sky, SkyError
from nbsky.sky.flat_picture import open_picture
from tests.sky.specimens import assert_shows_scene, difference, faces, landscape, panorama, patchwork


class Tensor:
    def __init__(self, values):
        self.values = values

    def __array__(self, dtype=None, copy=None):
        if self.values is None:
            raise RuntimeError("Can't call numpy() on Tensor that requires grad.")
        return self.values


def bicubic(values, size):
    planes = (Image.fromarray(plane.astype(np.float32)) for plane in np.moveaxis(values, -1, 0))
    return np.dstack([plane.resize(size, Image.Resampling.BICUBIC) for plane in planes])


@pytest.mark.parametrize("kind", [float, np.float32, np.float16, np.uint16, np.int32])
@pytest.mark.parametrize("picture", ["day", "night", "stars", "grey"])
def test_8_bit_levels_in_any_type(picture, kind):
    pixels = {
        "day": landscape(256),
        "night": landscape(256) // 8,
        "stars": (np.random.default_rng(0).random((128, 256, 1)) > 0.99).repeat(3, axis=2) * np.uint8(255),
        "grey": np.full((128, 256, 3), 128, np.uint8),
    }[picture]
    for hdr in (None, False):
        assert np.array_equal(Sky.open(pixels.astype(kind), hdr=hdr).equirect(), pixels)
    assert open_picture(pixels.astype(kind), as_data=False).pack().data == pixels.tobytes()


def test_16_bit_levels_as_floats():
    assert np.array_equal(Sky.open(panorama() * 257.0).equirect(), panorama())


@pytest.mark.parametrize("white", [1, 255, 65535])
def test_the_overshoot_of_a_sharp_resize_is_not_hdr(white):
    resized = bicubic(np.asarray(patchwork(120, 60))[30:].repeat(2, axis=0) / 255, (256, 128))
    assert resized.max() > 1.05
    sky = Sky.open(resized * white)
    assert not sky.is_hdr
    assert difference(sky.equirect(), resized.clip(0, 1) * 255).max() <= 0.51


def test_light_is_still_hdr():
    sunny, noise = np.ones((64, 128, 3)), np.random.default_rng(0).random((64, 128, 3))
    sunny[10, 10] = 200
    for light in (sunny, sunny * 0.3, sunny * 50, noise * 1.4, noise * 50, noise * 1e4, np.full((8, 16, 3), 1.2)):
        np.testing.assert_allclose(Sky.open(light).equirect(), light, rtol=1e-6)
    assert Sky.open(panorama().astype(float), hdr=True).equirect().max() == panorama().max()


def test_six_faces_share_one_scale():
    for scale, kind in ((1, float), (257, int)):
        cube = faces() | {"down": np.zeros((48, 48, 3), int) + 2}
        cube = {name: face.astype(kind) * (1 if name == "down" else scale) for name, face in cube.items()}
        assert Sky.open(cube).faces()["down"].max() == round(2 / scale)


def test_a_mask_of_whole_numbers_is_black_and_white():
    assert set(Sky.open(np.eye(8, 16, dtype=int)).equirect().ravel()) == {0, 255}


@pytest.mark.parametrize(
    ("array", "message"),
    [(panorama() / 127.5 - 1, "negative.*0 to 1"), (panorama().astype(np.uint16) * 4, "value of white")],
)
def test_a_scale_that_would_show_black_is_refused(array, message):
    with pytest.raises(SkyError, match=message):
        Sky.open(array)
    assert Sky.open(array, hdr=True).is_hdr


def test_channels_first_batches_and_tensors():
    first, cube = np.moveaxis(panorama(), -1, 0) / 255, np.stack(list(faces().values()))
    for source in (first, first[None], panorama()[None], np.moveaxis(cube, -1, 1), cube):
        assert_shows_scene(Sky.open(source))
        assert_shows_scene(Sky.open(Tensor(source)))
    assert_shows_scene(Sky.open([Tensor(np.moveaxis(face, -1, 0)) for face in cube]))
    assert np.array_equal(Sky.open(first[:1]).equirect()[..., 2], panorama()[..., 0])
    assert open_picture(Tensor(first)).size == (256, 128)
    with pytest.raises(SkyError, match=r"requires grad.*detach"):
        Sky.open(Tensor(None))
