"""A Shader on a model, and the tangents of any mesh."""

import numpy as np
import pytest
import pythreejs as three
from traitlets import TraitError

from nbsky import Exercise, Model, Shader, SkyError
from tests.models.specimens import quad_writer

SIZE = (41, 41)


def showing(value, geometry, **options):
    """A vertex's value at each pixel, and NaN where there is no mesh."""
    vertex = f"""varying vec3 v;
    void main() {{ v = {value}; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1); }}"""
    time = options.pop("time", 0)
    fragment = "varying vec3 v; void main() { gl_FragColor = vec4(v, 7); }"
    picture = Shader(fragment, vertex=vertex, geometry=geometry, **options).render(time, SIZE, "image")
    return np.where(picture[..., 3:] == 7, picture[..., :3], np.nan)


def two_quads():
    """One is moved far to the left. The other is mirrored, doubled and moved to the right by its parent."""
    writer = quad_writer()
    writer.document["nodes"] = [
        {"mesh": 0, "translation": [97, 0, 0]},
        {"translation": [102, 0, 0], "children": [2]},
        {"mesh": 0, "scale": [-2, 2, 2]},
    ]
    writer.document["scenes"] = [{"nodes": [0, 1]}]
    return writer.finish()


def test_every_mesh_of_a_file_is_in_its_place_and_in_view(tmp_path):
    (tmp_path / "quads.glb").write_bytes(two_quads())
    places = showing("position", str(tmp_path / "quads.glb"))
    assert np.nanmin(places, (0, 1)) == pytest.approx([96, -2, 0], abs=0.3)
    assert np.nanmax(places, (0, 1)) == pytest.approx([104, 2, 0], abs=0.3)
    assert np.isnan(places[[0, -1]]).all() and np.isnan(places[:, [0, -1]]).all()
    # In a mirror the tangent turns round, while the normal and the bitangent stay.
    for value, sides in {"normal": [(0, 0, 1)] * 2, "tangent.xyz": [(1, 0, 0), (-1, 0, 0)]}.items():
        assert np.allclose(showing(value, tmp_path / "quads.glb")[20, [9, 28]], sides)
    assert np.allclose(showing("bitangent", two_quads())[20, [9, 28]], (0, 1, 0))


def test_a_model_has_its_own_place_and_plays_its_clips():
    figure = Model.figure(position=(0, 10, 0), scale=2)
    assert np.nanmax(showing("position", figure)[..., 1]) == pytest.approx(13.4, abs=0.2)
    figure.play("Cheer")
    early, late = (np.isnan(showing("position", figure, time=time)) for time in (0, 0.4))
    assert (early != late).mean() > 0.005


def test_instances_and_morph_targets_are_worked_out():
    writer = quad_writer()
    instances = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": writer.accessor([[0, 0, 0], [3, 0, 0]])}}}
    writer.document["nodes"][0]["extensions"] = instances
    writer.document["extensionsUsed"] += list(instances)
    assert np.nanmax(showing("position", writer.finish()), (0, 1)) == pytest.approx([4, 1, 0], abs=0.25)
    writer = quad_writer()
    writer.document["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": writer.accessor([[0, 0, 1]] * 4)}]
    writer.document["meshes"][0]["weights"] = [0.5]
    assert showing("position", writer.finish())[20, 20] == pytest.approx([0, 0, 0.5], abs=1e-3)


def test_a_files_own_tangents_are_kept_and_v_rises_upwards():
    writer = quad_writer()
    attributes = writer.document["meshes"][0]["primitives"][0]["attributes"]
    attributes |= {"NORMAL": writer.accessor([[0, 0, 1]] * 4), "TANGENT": writer.accessor([[0, 1, 0, -1]] * 4)}
    model = Model(writer.finish())
    assert showing("vec3(tangent.y, tangent.w, bitangent.x)", model)[20, 20] == pytest.approx([1, -1, 1])
    top_left = showing("vec3(uv, 0)", model)[12, 12]
    assert top_left[0] < 0.2 and top_left[1] > 0.8


@pytest.mark.parametrize("shape", ["sphere", "box", "torus", three.IcosahedronGeometry(1, 2)])
def test_tangents_follow_the_texture_coordinates(shape):
    vertex = """varying vec3 p, t, b; varying vec2 st;
    void main() {
        p = position; t = tangent.xyz; b = bitangent; st = uv;
        gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1);
    }"""
    fragment = """varying vec3 p, t, b; varying vec2 st;
    void main() {
        mat2x3 along = mat2x3(dFdx(p), dFdy(p)) * inverse(mat2(dFdx(st), dFdy(st)));
        gl_FragColor = vec4(dot(t, normalize(along[0])), dot(b, normalize(along[1])), 0, 7);
    }"""
    picture = Shader(fragment, vertex=vertex, geometry=shape, yaw=30, pitch=-25).render(0, SIZE, "image")
    assert (picture[picture[..., 3] == 7][:, :2] > 0.9).mean() > 0.95


def test_a_missing_file_and_a_misspelt_shape_are_named():
    with pytest.raises((SkyError, FileNotFoundError), match=r"nowhere\.glb"):
        Shader("void main() {}", geometry="nowhere.glb")
    with pytest.raises(TraitError, match="a model's file or one of 'sphere'"):
        Shader("void main() {}", geometry="spere")


def test_a_sealed_exercise_carries_its_model(tmp_path):
    (tmp_path / "quads.glb").write_bytes(two_quads())
    solution = "varying vec2 vUv; void main() { gl_FragColor = vec4(vUv, 1, 1); }"
    exercise = Exercise("", solution.replace("(vUv,", "(0, 0,"), solution, geometry=tmp_path / "quads.glb")
    exercise.seal(tmp_path / "quads.nbsky")
    (tmp_path / "quads.glb").unlink()
    assert Exercise.open(tmp_path / "quads.nbsky", source=solution).grade() == 1
