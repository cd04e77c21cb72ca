"""Data keeps its values in every format, and shows as what it is."""

import io
import warnings

import numpy as np
import OpenImageIO as oiio
import pytest
from PIL import Image

from nbsky import Layer, Sky, Skybox, SkyError
from nbsky.sky.model.directions import rotation
from tests.sky.specimens import encoded, gpano, panorama_directions, unit

Y, X = np.indices((64, 128))
DEPTH = (2 + np.sin(X / 128 * 2 * np.pi) + Y / 20).astype("float32")
IDS = (1 + X // 16 + 300 * (Y // 32)).astype("uint32")


def write(path, *parts):
    """Each part is a dict of planes by their names."""
    specs = []
    for number, planes in enumerate(parts):
        names = {"uint32": "uint", "int32": "int", "float32": "float", "float64": "double"}
        kinds = [oiio.TypeDesc(names.get(str(each.dtype), str(each.dtype))) for each in planes.values()]
        specs.append(oiio.ImageSpec(128, 64, len(planes), kinds[0]))
        specs[-1].channelnames, specs[-1].channelformats = (
            tuple(planes),
            tuple(kinds) if len(set(map(str, kinds))) > 1 else (),
        )
        specs[-1]["oiio:subimagename"] = f"part{number}"
    file = oiio.ImageOutput.create(str(path))
    for number, (spec, planes) in enumerate(zip(specs, parts, strict=True)):
        assert file.open(str(path), spec, "AppendSubimage") if number else file.open(str(path), tuple(specs))
        assert file.write_image(np.dstack(list(planes.values())))
    file.close()
    return path


@pytest.mark.parametrize(
    ("suffix", "values"),
    [
        ("exr", IDS + 2**31),
        ("tif", IDS + 2**31),
        ("tif", IDS.astype("int32") - 200),
        ("tif", IDS.astype("int16") - 200),
        ("tif", DEPTH + np.float64(1e9)),
        ("png", (DEPTH * 9000).astype("uint16")),
    ],
)
def test_numbers_of_any_width_keep_their_values(tmp_path, suffix, values):
    assert np.array_equal(Layer(write(tmp_path / f"a.{suffix}", {"Y": values})).equirect(), values)
    assert np.array_equal(Layer(write(tmp_path / f"b.{suffix}", dict.fromkeys("RGB", values))).equirect(), values)


def test_a_channel_is_chosen_by_any_name_that_fits_one(tmp_path):
    colors = {name: DEPTH / (at + 5) for at, name in enumerate("RGBA")}
    path = write(
        tmp_path / "a.exr",
        colors | {"Z": DEPTH},
        {"id": IDS + 2**30},
        {f"N.{axis}": -DEPTH * at for at, axis in enumerate("XYZ")},
    )
    with pytest.warns(UserWarning, match="also has part0.Z, part1.id"):
        Layer(path)
    for channel, expected in {"part0.z": DEPTH, "id": IDS + 2**30, "N.Y": -DEPTH, 1: DEPTH / 6}.items():
        assert np.array_equal(Layer(path, channel=channel).equirect(), expected)
    assert Layer(path, channel="N").equirect().shape == (64, 128, 3)
    for channel, words in {"Z": "fits several", "depth": "has no channel 'depth'. It has part0.R"}.items():
        with pytest.raises(SkyError, match=words):
            Layer(path, channel=channel)
    pixels = np.dstack([X, Y, X]).astype("uint8")
    assert np.array_equal(Layer(encoded(pixels, "png"), channel="g").equirect(), Y)


def test_files_of_plain_numbers(tmp_path):
    np.savez_compressed(two := io.BytesIO(), depth=DEPTH, ids=IDS)
    np.savez(tmp_path / "one.npz", DEPTH)
    (tmp_path / "a.PFM").write_bytes(b"Pf\n128 64\n-1.0\n" + DEPTH[::-1].tobytes())
    big_endian = b"Pf\r\n# made by hand\n128 64\n1\n" + DEPTH[::-1].astype(">f4").tobytes()
    for layer in (
        Layer(tmp_path / "one.npz"),
        Layer(tmp_path / "a.PFM"),
        Layer(big_endian),
        Layer(two, channel="depth"),
    ):
        assert np.array_equal(layer.equirect(), DEPTH)
    assert np.array_equal(Layer(b"P5 128 64 4095\n" + IDS.astype(">u2").tobytes()).equirect(), IDS)
    for source, words in ((two, "depth, ids. Choose one"), (big_endian[:-9], "truncated")):
        with pytest.raises(SkyError, match=words):
            Layer(source)
    with pytest.raises(SkyError, match="Layer"):
        Sky.open(tmp_path / "a.PFM")


def shown(*arguments, **options):
    return Layer(*arguments, **options)._shown()[0]


def test_depth_shows_as_depth_and_ids_as_labels():
    noise = np.random.default_rng(0).integers(0, 40, X.shape)
    depths = [DEPTH * 3000, DEPTH * 3000 + noise, np.where(noise > 30, DEPTH * 3000, 0)]
    for depth in [*(each.astype("uint16") for each in depths), (DEPTH * 40).astype("uint8"), (Y * 3).astype("uint8")]:
        assert shown(encoded(depth, "png"))["kind"] == "values"
    for ids in (IDS.astype("uint16"), (X // 8 + 16 * (Y // 8)).astype("uint8"), noise * 999):
        assert shown(ids)["kind"] == "labels"
    layer = Layer(IDS)
    layer.vmax = 300
    assert shown(IDS, vmin=0)["kind"] == layer._shown()[0]["kind"] == "values"


@pytest.mark.parametrize(
    ("scale", "dtype", "marker"), [(512, "u2", 65535), (9000, "u2", 65535), (1, "f4", 1e10), (1, "f4", -9999)]
)
@pytest.mark.parametrize("rows", [1, 40])
def test_a_marker_for_nothing_there_stays_out_of_the_range(scale, dtype, marker, rows):
    depth = (DEPTH * scale).astype(dtype)
    depth[:rows] = marker
    assert shown(depth)["extent"] == [depth[rows:].min(), depth[rows:].max()]
    assert shown(depth)["beyond"] == [marker < 0, marker > 0]


def test_a_peak_is_no_marker():
    heat = np.exp(-((X - 60.3) ** 2 + (Y - 30.1) ** 2) / 50)
    assert shown(heat)["extent"][1] == heat.max()


def colors_of(*arguments, **options):
    description = shown(*arguments, **options)
    return {label: description["colors"][8 * at : 8 * at + 8] for at, (label, _) in enumerate(description["labels"])}


@pytest.mark.parametrize("cmap", ["viridis", "tab10", "magma", ["red", "lime", "blue"]])
def test_a_labels_color_is_its_own(cmap):
    truth, guess = (colors_of(np.take(labels, X // 32), cmap=cmap) for labels in ([0, 1, 2, 26001], [-1, 2, 26001, 7]))
    assert (truth["2"], truth["26001"]) == (guess["2"], guess["26001"]) and truth["1"] != truth["2"]


def test_listed_colors_start_at_the_first_label_that_shows():
    red, blue = "ff0000ff", "0000ffff"
    assert list(colors_of(X // 50, cmap=["red", "blue"]).values()) == ["00000000", red, blue]
    assert list(colors_of(X // 64, cmap=["red", "blue"], labels=["road", "car"]).values()) == [red, blue]
    assert list(colors_of(X // 64 * 4 + 3, cmap=["red", "blue"], labels={3: "road", 7: "car"}).values()) == [red, blue]


def test_a_mask_in_color_has_a_legend():
    mask = np.uint8([[128, 64, 128], [0, 0, 142]])[X // 64]
    assert shown(mask, labels={(0, 0, 142): "car"})["labels"] == [["#00008e", "car"], ["#804080", ""]]
    assert colors_of(Image.fromarray(mask), labels=True) == {"#00008e": "00008eff", "#804080": "804080ff"}
    assert np.array_equal(Layer(mask, labels=True).equirect(), mask)


@pytest.mark.parametrize("crop", [(0, 0, 256, 128), (70, 20, 110, 80)])
def test_a_mask_from_a_tilted_file_lies_on_its_features(crop):
    left, top, width, height = crop
    spot = (panorama_directions(256) @ rotation(0, 25, 10).T @ unit(20, 30) > 0.99)[top:, left:][:height, :width]
    pose = gpano((256, 128), crop, PosePitchDegrees=25, PoseRollDegrees=10)
    box = Skybox(encoded(np.dstack([spot * np.uint8(255)] * 3), "jpeg", xmp=pose))
    levelled = box.sky.equirect(256)[..., 0] > 128
    with pytest.warns(UserWarning, match="made_from='file'"):
        box.layers = [Layer(levelled)]
    with warnings.catch_warnings(action="error"):
        box.layers = [Layer(spot, made_from="file"), Layer(levelled, made_from="sky")]
    for layer in box.layers:
        assert (layer.sample([20, 20], [30, 10]).tolist(), (layer.equirect(256) != levelled).sum() < 20) == (
            [1, 0],
            True,
        )
    assert not np.allclose(box._layers[0]["turn"], box._layers[1]["turn"])
    box.close()
