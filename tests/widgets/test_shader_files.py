import json

import numpy as np
import pytest
from PIL import Image

from nbsky import Shader, Sky

CODE = "// Größe\nuniform float x; // 2\nvoid main() {}\n"


@pytest.fixture
def opened():
    shaders = []
    yield lambda *args, **options: shaders.append(Shader.from_file(*args, **options)) or shaders[-1]
    for shader in shaders:
        shader.close()


def export(name, *inputs):
    entries = [{"type": kind, "filepath": path, "channel": number} for number, (kind, path) in enumerate(inputs)]
    return {"info": {"name": name}, "renderpass": [{"type": "image", "code": f"// {name}", "inputs": entries}]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_a_file_opens_as_editors_save_it(opened, tmp_path, encoding):
    (tmp_path / "a.FRAG").write_bytes(CODE.replace("\n", "\r\n").encode(encoding))
    shader = opened(tmp_path / "a.FRAG", paused=True)
    assert shader.source.startswith("// Gr") and shader.source.endswith(CODE[8:])
    assert (shader.uniforms.x, shader.paused, shader.missing) == (2, True, [])


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [("a.glsl", CODE.encode("utf-16"), "save it as UTF-8"), ("a.json", b"{", "a.json.*JSON")],
)
def test_other_files_are_refused(opened, tmp_path, name, content, words):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=words):
        opened(tmp_path / name)


def test_an_export_says_what_it_lacks_and_takes_stand_ins(opened, tmp_path):
    inputs = [
        ("texture", "/media/a/wood.png"),
        ("cubemap", "/media/a/forest.jpg"),
        ("video", "/a.webm"),
        ("keyboard", ""),
    ]
    file = tmp_path / "a.json"
    file.write_text(json.dumps(export("One", *inputs)), encoding="utf-8-sig")
    with pytest.warns(UserWarning, match="iChannel2: video"):
        assert opened(file).missing == [
            "Image, iChannel0: picture /media/a/wood.png",
            "Image, iChannel1: cube map /media/a/forest.jpg",
            "Image, iChannel2: video /a.webm",
        ]
    Image.new("RGB", (3, 2)).save(tmp_path / "wood.png")
    shader = opened(file, media={"forest.jpg": Sky.grid(), "/a.webm": np.zeros((5, 5))})
    assert [channel.kind for channel in shader.channels] == ["picture", "sky", "picture", "keyboard"]
    assert (shader.missing, shader.channels[0].source.size) == ([], (3, 2))


def test_shadertoys_cube_map_is_found_beside_an_export(opened, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(export("One", ("cubemap", "/media/a/forest.png"))))
    for number in range(6):
        Image.new("L", (4, 4), 40 * number).save(tmp_path / f"forest{f'_{number}' * bool(number)}.png")
    shader = opened(tmp_path / "a.json")
    assert shader.missing == []
    assert shader.channels[0].source.sample([90, -90, 0], 0)[:, 0].tolist() == [0, 40, 160]


def test_an_export_of_several_shaders(opened, tmp_path):
    file = tmp_path / "all.json"
    file.write_text(json.dumps([export("One"), export("Two")]))
    assert opened(file, name="two").source == "// Two"
    with pytest.warns(UserWarning, match="'One', 'Two'"):
        assert opened(file).source == "// One"
    with pytest.raises(ValueError, match="no shader called 'Three'"):
        opened(file, name="Three")


def test_glslcanvas_comments_load_pictures_from_the_shaders_folder_only(opened, tmp_path):
    (tmp_path / "in").mkdir()
    for path in ("in/near.png", "private.png"):
        Image.new("RGB", (3, 2)).save(tmp_path / path)
    names = {"a": "near.png", "b": "../private.png", "c": "https://example.invalid/far.jpg"}
    lines = [f"uniform sampler2D {name}; // {file}\n" for name, file in names.items()]
    (tmp_path / "in/a.frag").write_text("".join(lines) + CODE, encoding="utf-8")
    with pytest.warns(UserWarning):
        shader = opened(tmp_path / "in/a.frag")
    assert [bool(shader.uniforms[name]) for name in names] == [True, False, False]
    assert [text[0] for text in shader.missing] == ["b", "c"]


def test_an_export_carries_what_it_includes_and_a_vertex_shader_may_be_a_file(opened, tmp_path):
    (tmp_path / "part.glsl").write_text("float carried;")
    (tmp_path / "a.vert").write_text("void main() { gl_Position = vec4(position, 1); }")
    (tmp_path / "a.frag").write_text('#include "part.glsl"\nvoid main() {}')
    shader = opened(tmp_path / "a.frag", vertex=tmp_path / "a.vert")
    page = shader.to_html(tmp_path / "a.html").read_text()
    assert "float carried;" in page and "vec4(position, 1)" in page and str(tmp_path) not in page
