"""Models open as people have them, read only their own folder, and say what is wrong."""

import base64
import io
import json
import zipfile

import numpy as np
import pytest
import trimesh
from PIL import Image

from nbsky import Model, Skybox, SkyError, Upload
from nbsky.models import glb
from nbsky.models.figure import figure
from nbsky.models.opening import open_model
from tests.models.specimens import OBJ, png, quad, quad_writer, unpacked, write

pytestmark = pytest.mark.usefixtures("models")
FIGURE = figure().content


def texture_of(file):
    document, binary = unpacked(file.content)
    view = document["bufferViews"][document["images"][0]["bufferView"]]
    return Image.open(io.BytesIO(binary[view["byteOffset"] :][: view["byteLength"]])).convert("RGB").getpixel((0, 0))


def corners_of(file):
    return trimesh.load_scene(io.BytesIO(file.content), "glb").bounds


@pytest.mark.parametrize(
    ("named", "stored"),
    [("maps/red%20one.png", "maps/red one.png"), ("Maps\\RED.PNG", "maps/red.png"), ("C:/me/red.png", "red.png")],
)
def test_a_gltf_takes_its_files_along(tmp_path, named, stored):
    document, binary = quad(image=named)
    document["buffers"][0]["uri"] = "quad.bin"
    files = {"Quad.GLTF": b"\xef\xbb\xbf" + json.dumps(document).encode(), "quad.bin": binary, stored: png("red")}
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        for name, content in files.items():
            packed.writestr(f"pack/{name}", content)
    for source in (write(tmp_path, files), tmp_path, archive):
        file = open_model(source)
        assert texture_of(file) == (255, 0, 0) and b'"uri"' not in file.content


@pytest.mark.parametrize(
    ("named", "words"),
    [
        ("../outside.png", "outside the model's folder"),
        ("%2e%2e/outside.png", "outside the model's folder|not found"),
        ("{root}/outside.png", "outside the model's folder"),
        ("link.png", "link to outside"),
        ("https://example.invalid/a.png", "nothing is fetched"),
        ("gone.png", "gone.png was not found"),
    ],
)
def test_nothing_is_read_from_elsewhere(tmp_path, named, words):
    document, binary = quad(image=named.format(root=tmp_path.as_posix()))
    document["buffers"][0]["uri"] = "data:;base64," + base64.b64encode(binary).decode()
    path = write(tmp_path, {"own/quad.gltf": json.dumps(document).encode(), "outside.png": png("red")})
    (tmp_path / "own/link.png").symlink_to(tmp_path / "outside.png")
    with pytest.raises(SkyError, match=words):
        Model(path)


def test_an_obj_keeps_its_texture_and_survives_without(tmp_path):
    material = "# caf\xe9\r\nnewmtl m\r\nKd 0.5 0.5 0.5\r\nmap_Kd -s 1 1 1 Blue.png\r\n".encode("latin-1")
    path = write(tmp_path, {"own/quad.obj": OBJ, "own/quad.mtl": material, "own/blue.png": png("blue")})
    assert texture_of(open_model(path)) == (0, 0, 255)
    write(tmp_path, {"own/quad.mtl": b"newmtl m\nmap_Kd ../red.png\n", "red.png": png("red")})
    with pytest.warns(UserWarning, match="outside the model's folder"):
        assert "images" not in unpacked(open_model(path).content)[0]


@pytest.mark.parametrize("face", ["1 2 3 4 5 6", "3 4 5 6 1 2 # an L", "-1 -2 -3 -4 -5 -6"])
def test_a_concave_polygon_covers_only_itself_and_keeps_its_side(face):
    corners = [(2, 0), (2, 1), (1, 1), (1, 2), (0, 2), (0, 0)]
    text = "".join(f"v {x} 5 {z}\n" for x, z in corners) + f"f {face}\n"
    mesh = trimesh.load_mesh(io.BytesIO(open_model(text.encode()).content), "glb")
    assert mesh.area == pytest.approx(3)
    assert np.allclose(mesh.face_normals, (0, 1 if face.startswith("-") else -1, 0))


@pytest.mark.parametrize("format", ["obj", "stl", "stl_ascii", "ply", "glb"])
def test_each_format_opens_whatever_its_name(format):
    box = trimesh.creation.box(bounds=[[10, 0, 0], [12, 3, 4]])
    content = box.export(file_type=format)
    for source in (box, content if isinstance(content, bytes) else content.encode()):
        assert np.allclose(corners_of(open_model(source)), box.bounds)


def spoilt(change):
    document, binary = quad()
    change(document)
    writer = glb.Writer(document)
    writer.append(binary)
    return writer.finish()


BOX = trimesh.creation.box()


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.glb", FIGURE[:5000], "cut short, with 5,000 of"),
        ("a.glb", FIGURE[:20] + b"[" + FIGURE[21:], "JSON cannot be read"),
        ("a.glb", b"", "empty"),
        ("a.glb", b"nonsense" * 9, "does not start with 'glTF'"),
        ("a.glb", b"version https://git-lfs.github.com/spec/v1", "Git LFS"),
        ("a.fbx", b"Kaydara FBX Binary", "Convert it to GLB"),
        ("a.gltf", b'{"asset": {"version": "1.0"}}', "only glTF 2"),
        ("a.gltf", b'{"asset": {"version": "2.0"}}', "no mesh"),
        ("a.glb", spoilt(lambda it: it["nodes"][0].update(mesh=4)), r"nodes\[0\].mesh is 4"),
        ("a.glb", spoilt(lambda it: it["nodes"][0].update(children=[0])), "inside itself"),
        ("a.glb", spoilt(lambda it: it["accessors"][0].update(count=99)), "runs past the end"),
        ("a.glb", spoilt(lambda it: it["accessors"][0].update(count=3)), "names vertex 3"),
        ("a.glb", spoilt(lambda it: it.update(extensionsRequired=["X_new"])), "X_new"),
        ("a.glb", quad_writer(b"no picture").finish(), "texture image 0 is damaged"),
        ("a.glb", quad_writer(b"\xabKTX 20\xbb").finish(), "texture image 0 is KTX2"),
        ("a.stl", BOX.export(file_type="stl")[:-30], "cut short"),
        ("a.stl", BOX.export(file_type="stl_ascii")[:-300].encode(), "cut short"),
        ("a.ply", BOX.export(file_type="ply", encoding="ascii")[:-30], "cut short"),
        ("a.ply", BOX.export(file_type="ply")[:-30], "length"),
        ("a.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n", "names a vertex"),
        ("a.obj", b"hello", "no faces or points"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_model_names_its_cause(tmp_path, name, content, words):
    box = Skybox()
    with pytest.raises(SkyError, match=f"{name}.*{words}"):
        box.add(write(tmp_path, {name: content}))
    assert not box.objects


def test_clips_and_bones_go_by_the_files_names():
    model = Skybox().add(FIGURE)
    assert model.clips == ["Walk", "Wave", "Cheer"] and "UpperArm.L" in model.bones
    with pytest.raises(ValueError, match="Did you mean 'Walk'"):
        model.play("walk")
    with pytest.raises(ValueError, match=r"Did you mean 'UpperArm\.L'"):
        model.play("Walk", bones=["UpperArmL"])
    with pytest.raises(FileNotFoundError):
        Model("nowhere.glb")


def test_copies_share_their_bytes_and_a_closed_box_frees_them():
    box, model = Skybox(), Model(FIGURE, scale=2)
    box.add(model, model.copy(position=(1, 0, 0)), Model(FIGURE))
    (blob,) = {blob for blob in box._models() if getattr(blob, "value", b"")[:4] == b"glTF"}
    assert box.objects[1].scale == (2, 2, 2)
    box.close()
    assert blob.comm is None


def test_upload_takes_a_model_with_its_files():
    upload = Upload()

    def send(files):
        message = {"id": upload._reception["id"] + 1, "names": list(files), "sizes": list(map(len, files.values()))}
        upload._on_chunk(message | {"offset": 0}, [memoryview(b"".join(files.values()))])

    send({"quad.obj": OBJ, "quad.mtl": b"newmtl m\nmap_Kd maps/red.png\n", "red.png": png("red")})
    assert texture_of(upload.model._file) == (255, 0, 0) and upload.sky is None
    send({"figure.glb": FIGURE})
    send({"cut.glb": FIGURE[:99]})
    assert "cut short" in upload.status and upload._reception["failed"] and upload.model.clips
