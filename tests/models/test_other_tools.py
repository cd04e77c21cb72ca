"""PLY, MTL and glTF as scanners and other tools write them, and nothing in a model that drawing does not need."""

import io
import json
import random
import struct
import tracemalloc
import warnings
import zipfile

import numpy as np
import pytest
import trimesh
from PIL import Image

from nbsky import Layer, Model, Skybox, SkyError
from nbsky.models import glb
from nbsky.models.opening import open_model
from nbsky.sky.model.tone import to_srgb
from tests.models.specimens import OBJ, png, quad, quad_writer, unpacked, write

pytestmark = pytest.mark.usefixtures("models")
CORNERS = [(2, 0, 0), (2, 1, 0), (1, 1, 0), (1, 2, 0), (0, 2, 0), (0, 0, 0), (np.nan, 0, 0), (3, 0, 0)]
CODES = {"float": "f", "double": "d", "uchar": "B", "ushort": "H", "uint": "I", "int": "i"}
FORMATS = {"ascii": "", "binary_little_endian": "<", "binary_big_endian": ">"}


def ply(format, columns=(), faces=(), head=""):
    """`columns` are a type, a name and every vertex's value. A face is lists: of corners, then of coordinates."""

    def row(*pairs):
        if format == "ascii":
            return " ".join(str(value) for _, value in pairs).encode() + b"\r\n"
        return struct.pack(FORMATS[format] + "".join(CODES[kind] for kind, _ in pairs), *(value for _, value in pairs))

    head = f"ply\nformat {format} 1.0\n{head}element vertex {len(CORNERS)}\n"
    head += "".join(f"property {kind} {name}\n" for kind, name, *_ in [*(("float", axis) for axis in "xyz"), *columns])
    head += f"element face {len(faces)}\nproperty list uchar int vertex_index\n"
    head += "property list uchar float texcoord\n" * bool(faces and len(faces[0]) > 1)
    rows = [
        row(*(("float", part) for part in corner), *((kind, value) for kind, _, value in columns)) for corner in CORNERS
    ]
    for face in faces:
        lists = zip(("int", "float"), face, strict=False)
        rows.append(row(*(pair for kind, each in lists for pair in [("uchar", len(each)), *((kind, v) for v in each)])))
    return f"{head}end_header\n".encode() + b"".join(rows)


def attribute(file, name):
    document, binary = unpacked(file.content)
    accessor = document["accessors"][document["meshes"][0]["primitives"][0]["attributes"][name]]
    view = document["bufferViews"][accessor["bufferView"]]
    return np.frombuffer(binary, "<f4", view["byteLength"] // 4, view["byteOffset"]).reshape(accessor["count"], -1)


def texture(file, slot):
    document, binary = unpacked(file.content)
    view = document["bufferViews"][document["images"][document["textures"][slot["index"]]["source"]]["bufferView"]]
    return np.asarray(Image.open(io.BytesIO(binary[view["byteOffset"] :][: view["byteLength"]])).convert("RGBA"))


ORANGE = np.array([230, 60, 20])


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    ("kind", "names", "values"),
    [
        ("uchar", "Red Green Blue", ORANGE),
        ("uchar", "diffuse_red diffuse_green diffuse_blue", ORANGE),
        ("ushort", "red green blue", ORANGE * 257),
        ("float", "r g b", ORANGE / 255),
        ("double", "red green blue", ORANGE * 1.0),
        ("uint", "rgba", [0xFFE63C14]),
        ("float", "f_dc_0 f_dc_1 f_dc_2 opacity", [*(ORANGE / 255 - 0.5) / 0.28209479, 3]),
    ],
)
def test_a_scans_points_have_their_color_in_any_spelling(format, kind, names, values):
    file = open_model(ply(format, [(kind, *pair) for pair in zip(names.split(), values, strict=True)]))
    assert np.array_equal(to_srgb(attribute(file, "COLOR_0")), [ORANGE] * 7)


@pytest.mark.parametrize("format", FORMATS)
def test_mixed_and_concave_polygons_with_a_texture(tmp_path, format):
    faces = [(corners, [0.25, 0.75] * len(corners)) for corners in ([0, 7, 1], [0, 1, 2, 3, 4, 5], [0, 1, 6])]
    file = open_model(
        write(tmp_path, {"a.ply": ply(format, (), faces, "comment TextureFile My Map.png\n"), "my map.png": png("red")})
    )
    assert trimesh.load_mesh(io.BytesIO(file.content), "glb").area == pytest.approx(3.5)
    assert np.allclose(attribute(file, "TEXCOORD_0"), 0.25)
    assert texture(file, file.document["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"])[0, 0, 0] == 255


def test_an_array_is_a_cloud_of_points():
    rows = np.column_stack([CORNERS, [ORANGE] * 8])
    assert np.array_equal(to_srgb(attribute(Skybox().add(rows)._file, "COLOR_0")), [ORANGE] * 7)
    assert np.ptp(attribute(open_model(rows[:, :3]), "POSITION"), axis=0).tolist() == [3, 2, 0]
    with pytest.raises(SkyError, match=r"x, y, z.*\(6, 8\)"):
        Model(rows.T)


def test_all_that_a_material_library_says(tmp_path):
    library = """newmtl m
        Kd 1 1 1
        Tr 0.25
        Ke 0 1 0
        Ni 1.3
        Pm 1
        map_Kd -o 0.25 0.5 -s 4 2 1 -clamp on blue one.png
        map_d half.png
        map_Pr -imfchan b blue one.png
        MAP_BUMP -bm 0.5 half.png
    """
    files = {
        "a.obj": OBJ.replace(b"quad.mtl", b"other.mtl quad.mtl"),
        "other.mtl": b"newmtl x",
        "quad.mtl": library.encode(),
    }
    file = open_model(write(tmp_path, files | {"blue one.png": png("blue"), "half.png": png("white", "black")}))
    (material,) = file.document["materials"]
    pbr = material["pbrMetallicRoughness"]
    base = pbr["baseColorTexture"]
    assert (pbr["baseColorFactor"], material["emissiveFactor"], material["alphaMode"]) == (
        [1, 1, 1, 0.75],
        [0, 1, 0],
        "BLEND",
    )
    assert base["extensions"]["KHR_texture_transform"] == {"scale": [4, 2], "offset": [0.25, -1.5]}
    assert file.document["samplers"][0]["wrapS"] == 33071 and material["extensions"] == {
        "KHR_materials_ior": {"ior": 1.3}
    }
    assert texture(file, base)[[0, 7], 0].tolist() == [[0, 0, 255, 255], [0, 0, 255, 0]]
    assert texture(file, pbr["metallicRoughnessTexture"])[0, 0, 1:3].tolist() == [255, 255]
    # The white half stands higher, so the step faces down the picture.
    assert texture(file, material["normalTexture"])[[1, 4], 0, 1].tolist() == [128, 122]
    assert material["normalTexture"]["scale"] == 0.5


def test_only_what_is_drawn_is_kept(tmp_path):
    exif = Image.Exif()
    exif[0x010E] = "Zq9"
    Image.new("RGB", (8, 8), "red").save(tmp_path / "a.jpg", exif=exif)
    document, binary = quad("a.jpg")
    document["buffers"] = [{"uri": "a.bin", "byteLength": len(binary) + 3}, {"uri": "notes.txt", "byteLength": 3}]
    document["bufferViews"].append({"buffer": 1, "byteLength": 3})
    document["images"] += [{"uri": "notes.txt"}]
    document["nodes"] += [{"name": "Zq9"}]
    document["asset"]["generator"] = document["materials"][0]["name"] = document["nodes"][0]["note"] = "Zq9"
    document["extras"] = document["meshes"][0]["extras"] = document["extensions"] = {"KHR_xmp_json_ld": {"name": "Zq9"}}
    file = open_model(
        write(tmp_path, {"a.gltf": json.dumps(document).encode(), "a.bin": binary + b"Zq9", "notes.txt": b"Zq9"})
    )
    assert b"Zq9" not in file.content and texture(file, {"index": 0})[0, 0, 0] > 250
    assert trimesh.load_mesh(io.BytesIO(file.content), "glb").area == 4


def test_a_buffer_that_is_named_often_is_read_once():
    document, binary = quad()
    size, archive = 20_000_000, io.BytesIO()
    document["buffers"] = [{"uri": "./" * at + "a.bin", "byteLength": size} for at in range(30)]
    for at, view in enumerate(document["bufferViews"]):
        view["buffer"] = at
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("a.gltf", json.dumps(document))
        packed.writestr("a.bin", binary.ljust(size, b"\0"))
    tracemalloc.start()
    assert len(open_model(archive).content) < 2000
    assert tracemalloc.get_traced_memory()[1] < 3 * size
    tracemalloc.stop()


def test_ktx2_is_named_unless_there_is_a_plain_picture_beside_it():
    writer = quad_writer(png("red"))
    basis = {"extensions": {"KHR_texture_basisu": {"source": writer.add("images", {"uri": "absent.ktx2"})}}}
    writer.document["textures"][0] |= basis
    assert texture(open_model(writer.finish()), {"index": 0})[0, 0, 0] == 255
    writer.document["textures"][0] = basis
    with pytest.raises(SkyError, match="KTX2"):
        open_model(writer.finish())


@pytest.mark.parametrize("name", ["a.obj", "quad.mtl", "a.ply", "a.gltf"])
def test_any_damage_is_a_sky_error(tmp_path, name):
    document, binary = quad("a.png")
    document["buffers"][0]["uri"] = "a.bin"
    files = {"a.obj": OBJ, "quad.mtl": b"newmtl m\nKd 1 0 0\nd 0.5\nNs 9\nmap_Kd -s 2 2 1 a.png\n", "a.png": png("red")}
    files |= {"a.ply": ply("ascii", (), [[[0, 1, 2, 3]]]), "a.gltf": json.dumps(document).encode(), "a.bin": binary}
    write(tmp_path, files)
    chance, refused = random.Random(1), 0
    for _ in range(200):
        at = chance.randrange(len(files[name]))
        damage = chance.choice([b"", b"9", b"-", b" ", b"\n", b"x"])
        (tmp_path / name).write_bytes(files[name][:at] + damage + files[name][at + chance.randint(1, 3) :])
        try:
            with warnings.catch_warnings(action="ignore"):
                assert glb.split(open_model(tmp_path / name.replace("quad.mtl", "a.obj")).content)
        except SkyError:
            refused += 1
    assert refused or name == "quad.mtl"


def test_a_name_that_cannot_be_set_raises():
    box, model = Skybox(), Model.figure()
    for owner, name, words in (
        (model, "postion", "Did you mean position"),
        (model, "play", r"play\(\) is a method"),
        (box, "blur", r"blur\(\) is a method"),
        (Layer(np.zeros((2, 4))), "mask", r"mask\(\) is a method"),
    ):
        with pytest.raises(AttributeError, match=words):
            setattr(owner, name, 0.8)
    with pytest.raises(ValueError, match="up must be"):
        model.up = "north"
