"""A layer's conversions keep the data's type and values, in every layout."""

import io
import warnings

import numpy as np
import pytest
from PIL import Image
from traitlets import TraitError

from nbsky import Layer, Sky, SkyError, direction_to_pixel, pixel_to_direction
from nbsky.sky.layout.table import LAYOUTS

YAW, PITCH = pixel_to_direction(np.arange(256), np.arange(128)[:, None], (256, 128))
MASK = np.where(PITCH > 20, 1, np.where(YAW > 0, 7, 20)).astype("int16")
DEPTH = 20 + 10 * np.sin(np.radians(YAW)) * np.cos(np.radians(PITCH)) + 9 * np.sin(np.radians(PITCH))


def conversions(layer):
    yield layer.view(30, 20, 100, (64, 48))
    yield layer.view(size=(32, 32), fov=180, projection="fisheye")
    yield layer.equirect(100)
    yield from layer.faces(21).values()
    yield layer.sample(np.linspace(-200, 200, 99), 20.1)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "uint32", "int64", ">u2"])
def test_labels_are_never_mixed(dtype):
    layer = Layer(MASK.astype(dtype))
    for result in conversions(layer):
        assert result.dtype == np.dtype(dtype).newbyteorder("=") and set(np.unique(result)) <= {1, 7, 20}
    assert np.array_equal(layer.equirect(), MASK)
    assert layer.sample([10, -10, 0], [0, 0, 90]).tolist() == [7, 20, 1]
    assert len(np.unique(Layer(MASK, labels=False).view(size=(200, 200)))) > 3


def test_large_labels_and_booleans_survive():
    big = MASK.astype("int64") + 2**60
    assert set(np.unique(Layer(big).view())) == set(np.unique(big))
    assert Layer(MASK == 7).view(45).dtype == bool
    assert set(np.unique(Layer(MASK.astype(float), labels=True).view())) == {1, 7, 20}


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_floats_keep_their_values_and_their_holes(dtype):
    holed = np.where(PITCH > 40, np.nan, DEPTH).astype(dtype)
    layer = Layer(holed)
    assert all(result.dtype == dtype for result in conversions(layer))
    seen = layer.view(0, 40, 60, (90, 60))
    yaw, pitch = pixel_to_direction(np.arange(90), np.arange(60)[:, None], (90, 60), {"pitch": 40, "fov": 60})
    assert np.array_equal(np.isnan(seen), pitch > 90 - 36 * 180 / 128)
    truth = 20 + 10 * np.sin(np.radians(yaw)) * np.cos(np.radians(pitch)) + 9 * np.sin(np.radians(pitch))
    assert np.nanmax(np.abs(seen - truth)) < 0.15
    assert np.array_equal(layer.equirect(), holed, equal_nan=True)


@pytest.mark.parametrize("name", [name for name in LAYOUTS if name not in ("dds", "ktx2", "photosphere", "band")])
def test_a_mask_opens_in_every_layout_as_its_sky_does(name, tmp_path):
    suffix = LAYOUTS[name].suffix or ".png"
    sky = Sky.open(np.dstack([MASK * 10] * 3).astype("uint8"), "equirect")
    files = sky.save(tmp_path / ("pack" if LAYOUTS[name].names else f"mask{suffix}"), name)
    source = files[0].parent if LAYOUTS[name].names else files[0]
    expected = Sky.open(source).view(20, 10, 60, (40, 30))[..., 0]
    for file in files if suffix == ".png" else ():
        metadata = Image.open(file).info
        Image.open(file).getchannel(0).save(file, xmp=metadata.get("xmp"))
    span = Sky.open(sky.save(tmp_path / "again.png", name)[0]).span if name == "cylinder" else None
    seen = Layer(source, layout=name, span=span).view(20, 10, 60, (40, 30))
    assert seen.shape == expected.shape and np.isclose(seen, expected, rtol=0.02).mean() > 0.8


def test_cubes_are_found_and_cut_exactly():
    faces = Layer(DEPTH).faces(32)
    blank = np.full((32, 32), np.nan)
    rows = [[blank, faces["up"], blank, blank], [faces[name] for name in ("left", "front", "right", "back")]]
    for source in (faces, np.stack(list(faces.values())), np.block([*rows, [blank, faces["down"], blank, blank]])):
        layer = Layer(source)
        assert all(np.array_equal(face, faces[name]) for name, face in layer.faces().items())
        assert np.abs(layer.equirect(256) - DEPTH).max() < 0.15


def test_files_keep_their_numbers(tmp_path):
    millimetres = (DEPTH * 1000).astype("uint16")
    Image.fromarray(millimetres).save(tmp_path / "depth.png")
    Image.fromarray(DEPTH.astype("float32")).save(tmp_path / "depth.tif")
    Sky.open(np.dstack([DEPTH] * 3), hdr=True).save(tmp_path / "depth.exr")
    np.save(tmp_path / "depth.npy", DEPTH)
    assert np.array_equal(Layer(tmp_path / "depth.png", labels=False).equirect(), millimetres)
    for suffix in ("tif", "exr", "npy"):
        assert np.allclose(Layer(tmp_path / f"depth.{suffix}").equirect(), DEPTH, rtol=1e-6)
    indexed, file = Image.fromarray(MASK.astype("uint8")), io.BytesIO()
    indexed.putpalette(range(3 * 21))
    indexed.save(file, "png")
    assert np.array_equal(Layer(file).equirect(), MASK)


def test_a_photo_lies_where_its_camera_looked():
    pose = {"yaw": 170, "pitch": 30, "roll": 15, "fov": 40}
    photo = Layer(DEPTH).view(size=(80, 60), **pose)
    layer = Layer(photo, **pose)
    assert np.allclose(layer.view(size=(80, 60), **pose), photo)
    assert np.isnan(layer.sample([-10, 100], [-30, 30])).all()
    layer.yaw = 100
    assert np.isfinite(layer.sample(100, 30))


def test_parts_channels_and_skies():
    part = Layer(MASK[32:96, :64], span=(0, 90, 45, -45))
    assert part.sample([45, -45], 0).tolist() == [20, 0]
    normals = np.dstack([YAW, PITCH, -DEPTH]).astype("float32")
    assert np.allclose(Layer(normals).sample(YAW[5, 9], PITCH[5, 9]), normals[5, 9])
    sky = Sky.grid().preview()
    assert np.array_equal(Layer(sky).view(), sky.view())


def test_a_layer_has_its_own_copy():
    array = MASK.copy()
    layer = Layer(array)
    array[:] = layer.equirect()[:] = 0
    assert np.array_equal(layer.equirect(), MASK)


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: Layer(DEPTH[:100, :140]), SkyError, "fov="),
        (lambda: Layer("no.npy"), FileNotFoundError, "no.npy"),
        (lambda: Layer(DEPTH, cmap="virids"), TraitError, "cmap must be"),
        (lambda: Layer(DEPTH, opacity=60), TraitError, "0 to 1"),
        (lambda: Layer(MASK, labels={"road": 1}), TraitError, "labels must be"),
        (lambda: Layer(Sky.grid(), yaw=3), TypeError, "rotated"),
        (lambda: setattr(Layer(MASK), "opactiy", 1), AttributeError, "Did you mean opacity"),
        (lambda: Layer(MASK).stroke([(0, 0)]), ValueError, "reveal=True"),
    ],
)
def test_mistakes_are_named(make, error, words):
    with pytest.raises(error, match=words):
        make()


def test_sky_points_to_layer_for_data_alone():
    for data in (DEPTH, MASK, MASK.astype("uint8")):
        with pytest.warns(UserWarning, match="nbsky.Layer"):
            Sky.open(data)
    with pytest.raises(SkyError, match=r"nbsky\.Layer"):
        Sky.open((DEPTH * 100).astype("uint16"))
    with warnings.catch_warnings(action="error"):
        Sky.open(DEPTH, hdr=True)
        Sky.open(DEPTH / 50)
        Sky.open(np.eye(8, 16, dtype=int))
        Sky.open((DEPTH * 5).astype("uint8"))


@pytest.mark.parametrize("projection", ["perspective", "fisheye", "planet", "equirect", None])
def test_pixels_and_directions_are_inverses(projection):
    view = projection and {"yaw": 140, "pitch": -20, "roll": 10, "fov": 80, "projection": projection}
    x, y = np.meshgrid(np.arange(60), np.arange(40))
    yaw, pitch = pixel_to_direction(x, y, (60, 40), view)
    assert np.allclose(direction_to_pixel(yaw, pitch, (60, 40), view), (x, y))
    if view:
        assert np.allclose(Layer(DEPTH).sample(yaw, pitch), Layer(DEPTH).view(size=(60, 40), **view))


def test_pixels_have_their_centres_at_whole_numbers():
    assert pixel_to_direction(0, 0, (4, 2)) == (-135, 45)
    assert direction_to_pixel(0, 0, (4, 2)) == (1.5, 0.5)
    assert np.isnan(direction_to_pixel(180, 0, (4, 2), {})).all()


def test_a_mask_is_round_at_a_pole_and_crosses_the_wrap():
    layer = Layer(Sky.grid(), reveal=True, softness=0)
    layer.stroke([(0, 90)])
    layer.stroke([(170, 0), (-170, 0)])
    mask = layer.mask(360)
    assert (mask[:10] == 1).all() and not mask[11:75].any()
    assert (mask[90, :19] == 1).all() and (mask[90, -19:] == 1).all() and not mask[90, 22:-22].any()
    layer.clear()
    assert not layer.mask().any()
