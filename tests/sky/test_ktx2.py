"""KTX2 files as other tools write them, and nbsky's own cube maps byte by byte."""

import struct
import sys
import zlib

import numpy as np
import pytest

from nbsky import Layer
from nbsky.cli import main
from nbsky.sky import Sky, SkyError
from nbsky.sky.io.formats.decoding import Loaded, flat_raster
from nbsky.sky.model.tone import to_linear
from tests.sky.integrals import cube_texels, reflected
from tests.sky.specimens import WORDS, faces, panorama, scene, tiles

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

IDENTIFIER = bytes.fromhex("AB4B5458203230BB0D0A1A0A")
GL_ORDER = [WORDS.index(word) for word in ("right", "left", "up", "down", "front", "back")]
BYTES = np.stack(tiles("R L U D F B", faces(8)))
LIGHT = BYTES.astype(np.float32) / 8
PACK = {0: bytes, 2: zstd.compress, 3: zlib.compress}


def ktx2(texels, format, scheme=0, transfer=1, primaries=1, keys=None, **header):
    """A file of one level, shaped (faces, height, width, ...). Its descriptor has no samples."""
    fields = {"width": texels.shape[2], "height": texels.shape[1], "depth": 0, "layers": 0, "faces": len(texels)}
    descriptor = struct.pack("<2I2H4B12x", 28, 0, 2, 24, 1, primaries, transfer, 0)
    pairs = [f"{key}\0{value}\0".encode() for key, value in (keys or {}).items()]
    block = b"".join(struct.pack("<I", len(pair)) + pair + bytes(-len(pair) % 4) for pair in pairs)
    level = PACK.get(scheme, bytes)(texels.tobytes())
    head = struct.pack("<13I16x", format, 1, *(fields | header).values(), 1, scheme, 104, 28, 132, len(block))
    index = struct.pack("<3Q", 132 + len(block), len(level), texels.nbytes)
    return IDENTIFIER + head + index + descriptor + block + level


def rgba(pixels, kind):
    return np.concatenate([pixels, np.ones_like(pixels[..., :1])], axis=-1).astype(kind)


def stored(source, **options):
    return np.stack(list(Sky.open(source, **options).faces().values()))[GL_ORDER]


def levels_of(path):
    """Each level of a half-float cube, with its faces in nbsky's order."""
    data, order = path.read_bytes(), np.argsort(GL_ORDER)
    if path.suffix == ".dds":
        side, count = struct.unpack_from("<I12xI", data, 12)
        ends = np.cumsum([(side >> level) ** 2 for level in range(count)])
        parts = np.split(np.frombuffer(data, "<f2", offset=128).reshape(6, ends[-1], 4), ends[:-1], axis=1)
    else:
        side, count = struct.unpack_from("<I16xI", data, 20)
        index = [struct.unpack_from("<2Q", data, 80 + 24 * level) for level in range(count)]
        parts = [np.frombuffer(data, "<f2", length // 2, offset) for offset, length in index]
    return [part.reshape(6, side >> i, side >> i, 4)[order, ..., :3].astype(float) for i, part in enumerate(parts)]


def flux(cube):
    return np.einsum("fyxc,fyx->c", cube, cube_texels(cube.shape[1])[1])


@pytest.mark.parametrize("scheme", PACK)
@pytest.mark.parametrize(
    ("format", "texels", "expected"),
    [
        (29, BYTES, BYTES),
        (36, BYTES[..., ::-1], BYTES),
        (43, rgba(BYTES, "u1"), BYTES),
        (50, rgba(BYTES[..., ::-1], "u1"), BYTES),
        (15, BYTES[..., :1], BYTES[..., [0, 0, 0]]),
        (90, LIGHT.astype("<f2"), LIGHT),
        (97, rgba(LIGHT, "<f2"), LIGHT),
        (106, LIGHT, LIGHT),
        (109, rgba(LIGHT, "<f4"), LIGHT),
        # An exponent of 21 makes a step of 2 ** (21 - 15 - 9).
        (123, (BYTES @ [1, 2**9, 2**18] + (21 << 27)).astype("<u4"), LIGHT),
    ],
    ids=lambda value: value if isinstance(value, int) else "",
)
def test_formats(format, texels, expected, scheme):
    found = stored(ktx2(texels, format, scheme))
    assert found.dtype == expected.dtype
    assert np.array_equal(found, expected)


def test_floats_of_11_and_10_bits():
    # By hand: 1.5 is exponent 15 and half the mantissa, 65024 the largest, and 2 ** -19 the smallest of 10 bits.
    word = (15 << 6 | 32) | (30 << 6 | 63) << 11 | 1 << 22
    assert stored(ktx2(np.full((6, 2, 2), word, "<u4"), 122))[0, 0, 0].tolist() == [1.5, 65024, 2**-19]


def test_the_descriptor_says_what_integers_mean():
    grey = np.full((6, 2, 2, 4), 55, np.uint8)
    assert (stored(ktx2(grey, 37)) == 128).all()
    assert (stored(ktx2(grey, 37, transfer=2)) == 55).all()
    np.testing.assert_allclose(stored(ktx2(grey, 37), hdr=True), 55 / 255, rtol=1e-6)
    np.testing.assert_allclose(stored(ktx2(grey.astype("<u2") * 257, 91), hdr=True), 55 / 255, rtol=1e-6)
    # A shader's texture may be a normal map, so it keeps its numbers.
    assert (flat_raster(Loaded("a", ktx2(grey[:1], 37))).pixels() == 55).all()


def test_other_primaries_are_converted():
    # BT.2087 gives BT.709's red in BT.2020.
    red = np.broadcast_to(np.float32([0.6274, 0.0691, 0.0164]), (6, 2, 2, 3))
    np.testing.assert_allclose(stored(ktx2(red, 106, primaries=4))[0, 0, 0], [1, 0, 0], atol=1e-3)


@pytest.mark.parametrize(
    ("keys", "change"),
    [
        ({}, np.s_[:]),
        ({"KTXorientation": "ru", "KTXwriter": "toktx"}, np.s_[::-1]),
        ({"A": "b", "KTXorientation": "ld"}, np.s_[:, ::-1]),
        ({"KTXswizzle": "bgr1"}, np.s_[..., ::-1]),
    ],
)
def test_a_flat_panorama_and_its_metadata(keys, change):
    sky = Sky.open(ktx2(panorama(64)[change][None], 29, keys=keys))
    assert sky.layout == "equirect"
    assert np.array_equal(sky.equirect(), panorama(64))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (ktx2(BYTES, 0, scheme=1), "Basis Universal.*ktx transcode"),
        (ktx2(BYTES, 0, scheme=2), "Basis Universal"),
        (ktx2(BYTES, 143), "compressed as BC.*ktx extract"),
        (ktx2(BYTES, 157), "compressed as ASTC"),
        (ktx2(BYTES, 13), "Vulkan's format 13"),
        (ktx2(BYTES, 29, scheme=0x10000), "scheme 65536"),
        (ktx2(BYTES, 23, transfer=15), "transfer function 15"),
        (ktx2(BYTES, 29, layers=3), "array of 3 layers"),
        (ktx2(BYTES, 29, depth=4, faces=1), "volume of 4 slices"),
        (ktx2(BYTES, 29, faces=5), "5 faces"),
        (ktx2(BYTES, 29, height=4), "6 faces of 8 x 4"),
        (ktx2(BYTES, 29, height=0), "empty"),
        (ktx2(BYTES, 29, width=2**31, height=2**31), "too large"),
        (ktx2(BYTES, 109, scheme=2, width=9000, height=9000), "unpacked, is too large"),
        (ktx2(BYTES, 29, scheme=2, width=4, height=4), "288 bytes"),
        (ktx2(BYTES, 29, scheme=3, width=16, height=16), "4,608 bytes"),
        (ktx2(BYTES, 29, scheme=2).replace(b"\x28\xb5\x2f\xfd", b"oops"), "damaged"),
        (ktx2(BYTES, 29, scheme=3)[:-4] + bytes(4), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_read_is_named(source, message):
    with pytest.raises(SkyError, match=message):
        Sky.open(source)


@pytest.mark.parametrize("scheme", PACK)
def test_a_file_cut_anywhere_is_refused(scheme):
    data = ktx2(BYTES[:, :2, :2], 29, scheme, keys={"KTXorientation": "rd"})
    for length in range(8, len(data), 3):
        with pytest.raises(SkyError, match="truncated"):
            Sky.open(data[:length])


def test_without_zstandard_the_error_says_what_to_do(monkeypatch):
    data = ktx2(BYTES, 29, scheme=2)
    monkeypatch.setitem(sys.modules, zstd.__name__.partition(".")[0], None)
    with pytest.raises(SkyError, match=r"needs Python 3\.14 or"):
        Sky.open(data)


def test_folders_and_layers_take_it(tmp_path):
    (file,) = Sky.open(faces(8)).save(tmp_path / "sky.ktx2")
    assert Sky.open(tmp_path).layout == "ktx2"
    assert isinstance(Layer(file).data, Sky)


#: The descriptors of R8G8B8A8_SRGB and R16G16B16A16_SFLOAT, by the Khronos Data Format Specification.
SRGB_DESCRIPTOR = """5c 0 580002 20101 0 4 0  70000 0 0 ff  1070008 0 0 ff  2070010 0 0 ff  1f070018 0 0 ff"""
HALF_DESCRIPTOR = """5c 0 580002 10101 0 8 0  c00f0000 0 bf800000 3f800000  c10f0010 0 bf800000 3f800000
    c20f0020 0 bf800000 3f800000  cf0f0030 0 bf800000 3f800000"""


@pytest.mark.parametrize(
    ("pixels", "format", "kind", "descriptor"),
    [(BYTES, 43, "u1", SRGB_DESCRIPTOR), (LIGHT, 97, "<f2", HALF_DESCRIPTOR)],
)
def test_a_written_file_follows_the_specification(tmp_path, pixels, format, kind, descriptor):
    sky = Sky.open(dict(zip(WORDS, pixels[np.argsort(GL_ORDER)], strict=True)))
    data, size = sky.save(tmp_path / "a.ktx2")[0].read_bytes(), np.dtype(kind).itemsize
    assert data[:12] == IDENTIFIER
    *header, keys_length = struct.unpack_from("<13I", data, 12)
    assert header == [format, size, 8, 8, 0, 0, 6, 4, 0, 176, 92, 268]
    assert data[64:80] == bytes(16)
    assert struct.unpack_from("<23I", data, 176) == tuple(int(word, 16) for word in descriptor.split())
    assert data[268 : 268 + keys_length] == b"\x12\0\0\0KTXorientation\0rd\0\0\0\x10\0\0\0KTXwriter\0nbsky\0"
    end = 268 + keys_length + -(268 + keys_length) % (4 * size)
    for level in (3, 2, 1, 0):
        length = 6 * (8 >> level) ** 2 * 4 * size
        assert struct.unpack_from("<3Q", data, 80 + 24 * level) == (end, length, length)
        end += length
    assert end == len(data)
    assert np.array_equal(np.frombuffer(data[-length:], kind).reshape(6, 8, 8, 4)[..., :3], pixels)


def test_8_bit_mipmaps_are_mixed_as_light(tmp_path):
    checks = np.zeros((6, 2, 2, 3), np.uint8)
    checks[:, [0, 1], [0, 1]] = 255
    data = Sky.open(checks, "faces").save(tmp_path / "a.ktx2")[0].read_bytes()
    assert list(data[-120:-96]) == [188, 188, 188, 255] * 6


@pytest.mark.parametrize("suffix", [".ktx2", ".dds"])
def test_each_prefiltered_level_has_its_roughness(tmp_path, suffix):
    rays, areas = cube_texels(64)
    light = scene(rays).astype(np.float32)
    light[1, 10, 63] = 2000
    Sky.open(dict(zip(WORDS, light, strict=True))).save(tmp_path / "in.exr", "gl-strip")
    assert main(["convert", str(tmp_path / "in.exr"), str(tmp_path / f"a{suffix}"), "--prefiltered", "--size=64"]) == 0
    levels = levels_of(tmp_path / f"a{suffix}")
    assert [level.shape[1] for level in levels] == [64, 32, 16, 8, 4]
    np.testing.assert_allclose(levels[0], light, rtol=0.002)
    for index, level in list(enumerate(levels))[1:]:
        chosen = np.argsort(level[..., 0], axis=None)[:: -(level.size // 60)]
        expected = reflected(light, rays, areas, cube_texels(64 >> index)[0].reshape(-1, 3)[chosen], index / 4)
        np.testing.assert_allclose(level.reshape(-1, 3)[chosen], expected, rtol=0.04)


def test_a_folder_of_8_bit_skies_is_prefiltered_as_light(tmp_path, capsys):
    for name, value in (("a", 50), ("b", 200)):
        Sky.open(np.full((8, 16, 3), value, np.uint8)).save(tmp_path / f"{name}.png")
    sources = [str(tmp_path / name) for name in ("a.png", "b.png")]
    assert main(["convert", *sources, str(tmp_path / "out"), "--prefiltered", "--size=8"]) == 0
    for level in levels_of(tmp_path / "out" / "b.ktx2"):
        np.testing.assert_allclose(level, to_linear(np.uint8(200)), rtol=0.001)
    assert main(["convert", *sources, str(tmp_path / "out"), "--format=dds"]) == 0
    assert Sky.open(tmp_path / "out" / "a.dds").layout == "dds"
    assert main(["convert", sources[0], str(tmp_path / "c.png"), "--prefiltered"]) == 1
    assert "End the name in .ktx2 or .dds" in capsys.readouterr().err


def test_suns_too_bright_for_half_floats_keep_their_light_and_places(tmp_path):
    light = np.full((6, 32, 32, 3), 0.5, np.float32)
    light[0, 0, 0], light[0, 20, 25] = (9e5, 5e5, 10), 4e5
    sky = Sky.open(dict(zip(WORDS, light, strict=True)))
    (top, *_) = levels_of(sky.save(tmp_path / "a.ktx2")[0])
    for half in (np.arange(32)[:, None, None] < 12, np.arange(32)[:, None, None] >= 12):
        np.testing.assert_allclose(flux(top * half), flux(light * half), rtol=0.003)


def test_a_sky_beyond_half_floats_is_written_as_whole_floats(tmp_path):
    sky = Sky.open(dict(zip(WORDS, LIGHT * 1e6, strict=True)))
    (file,) = sky.save(tmp_path / "a.ktx2", size=8, prefiltered=True)
    assert struct.unpack_from("<2I", file.read_bytes(), 12) == (109, 4)
    assert np.array_equal(Sky.open(file).faces()["up"], sky.faces()["up"])
    with pytest.raises(SkyError, match=r"too bright.*\.ktx2"):
        sky.save(tmp_path / "a.dds", size=8, prefiltered=True)
