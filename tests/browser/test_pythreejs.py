"""Every kind of pythreejs object draws as pythreejs's own renderer draws it, and follows changes."""

import numpy as np
import pytest

from tests.browser.hosts import until
from tests.browser.picture import READ, decode

SETUP = """
from pythreejs import *
from pathlib import Path  # pythreejs has one too.
from PIL import Image
f32 = lambda values: np.array(values, "float32")
TURN = (0.2, 0.3, 0.1, 0.9274)
CORNERS = [[-1, -1, 0], [1, -1, 0], [-1, 1, 0], [1, 0.5, 0]]
COLORS = [[1, 0.5, 0.2], [0.6, 0.9, 0.2], [0.6, 0.5, 0.5], [1, 0.9, 0.2]]
PIXELS = np.uint8([[[200, 0, 0], [0, 200, 0]], [[0, 0, 200], [200, 200, 0]]]).repeat(2, 1)
Image.fromarray(PIXELS.repeat(32, 0).repeat(16, 1)).save("pixels.png")
def solid(geometry=None, material=None, **options):
    geometry = geometry or BoxBufferGeometry(1.5, 1.5, 1.5)
    return Mesh(geometry, material or MeshNormalMaterial(side="DoubleSide"), **{"quaternion": TURN, **options})
def sheet(**options): return Mesh(PlaneBufferGeometry(3, 3), MeshBasicMaterial(**options))
def buffers(**more):
    arrays = {"position": f32(CORNERS), "color": f32(COLORS), **more}
    return BufferGeometry(attributes={name: BufferAttribute(a, normalized=False) for name, a in arrays.items()})
def painted(**options): return MeshBasicMaterial(vertexColors="VertexColors", side="DoubleSide", **options)
def lit(light, material=None):
    material = material or MeshPhongMaterial(specular="black")
    return Group(children=[Mesh(SphereBufferGeometry(1.3, 32, 24), material), light])
def sun(): return DirectionalLight(position=(1, 1, 2), intensity=0.9)
def helped(helper, thing): return Group(children=[thing, helper(thing)])
def moved(method, *arguments):
    thing = solid(position=(0.3, 0, 0))
    later.append(lambda: thing.exec_three_obj_method(method, *arguments))
    return thing
def skinned():
    bones = [Bone(), Bone(position=(0, 0.5, 0))]
    bones[0].add(bones[1])
    geometry = buffers(index=np.uint16([0, 1, 2, 1, 3, 2]), skinIndex=f32([[0] * 4] * 2 + [[1] * 4] * 2),
                       skinWeight=f32([[1, 0, 0, 0]] * 4))
    mesh = SkinnedMesh(geometry, painted(skinning=True), children=[bones[0]])
    mesh.skeleton = Skeleton(bones)
    later.append(lambda: setattr(bones[1], "position", (0.8, 0.5, 0)))
    return mesh
def morphed():
    geometry = buffers(index=np.uint16([0, 1, 2]))
    geometry.morphAttributes = {"position": [BufferAttribute(f32(CORNERS) * 2)]}
    mesh = Mesh(geometry, painted(morphTargets=True))
    later.append(lambda: setattr(mesh, "morphTargetInfluences", [0.5]))
    return mesh
def edited(thing, edit):
    later.append(lambda: edit(thing))
    return thing
VERTEX = "varying vec2 at; void main() { at = uv; gl_Position = vec4(position / 2., 1); }"
FRAGMENT = "varying vec2 at; uniform vec3 ink; uniform float k; void main() { gl_FragColor = vec4(ink * at.x * k, 1); }"
def shaded(): return ShaderMaterial(vertexShader=VERTEX, fragmentShader=FRAGMENT,
                                    uniforms={"ink": {"value": "#ff8040"}, "k": {"value": 1.0}})

later = []
box = nbsky.Skybox(np.zeros((4, 8, 3), "uint8"), fov=50, position=(0, 0, 4), width=96, height=96, controls=False)
theirs = Renderer(Scene(background="black"), PerspectiveCamera(position=(0, 0, 4)), width=96, height=96, antialias=True)
ipywidgets.HBox([box, theirs])
"""

SHAPES = ["Box(1, 2, 1.5)", "Circle(1.5, 7, 1, 4)", "Cone(1, 2, 9)", "Cylinder(0.5, 1, 2, 9)", "Plane(2, 1)"]
SHAPES += ["Lathe([(0.3, -1, 0), (1, 0, 0), (0.5, 1, 0)])", "Ring(0.5, 1.4)", "Sphere(1.3, 9, 7)", "Torus(1, 0.4)"]
SHAPES += ["TorusKnot(0.8, 0.2)"]
BUFFERED = [shape for shape in SHAPES if not shape.startswith("Cone")]

CASES = {
    "geometries": [
        *(f"solid({shape.replace('(', 'Geometry(', 1)})" for shape in SHAPES),
        *(f"solid({shape.replace('(', 'BufferGeometry(', 1)})" for shape in BUFFERED),
        *(f"solid({name}hedronGeometry(1.4), MeshNormalMaterial(flatShading=True))" for name in ("Dodeca", "Icosa")),
        *(f"solid({name}hedronGeometry(1.4, 1), MeshNormalMaterial(flatShading=True))" for name in ("Octa", "Tetra")),
        "solid(ParametricGeometry('function (u, v, out) { out.set(2 * u - 1, 2 * v - 1, u * v); }', 6, 6))",
        "Mesh(buffers(index=np.uint16([0, 1, 2, 1, 3, 2])), painted())",
        "Mesh(buffers(), painted(), drawMode='TriangleStripDrawMode')",
        "Mesh(Geometry(vertices=CORNERS, faces=[(0, 1, 2, None, 'red', None), (1, 3, 2, None, 'blue', None)]),"
        " MeshBasicMaterial(vertexColors='FaceColors'))",
        "LineSegments(EdgesGeometry(BoxBufferGeometry(2, 2, 2)), LineBasicMaterial(color='lime'), quaternion=TURN)",
        "LineSegments(WireframeGeometry(BoxBufferGeometry(2, 2, 2)), LineBasicMaterial(color='lime'))",
    ],
    "objects": [
        *(f"{kind}(buffers(), LineBasicMaterial(color='cyan'))" for kind in ("Line", "LineLoop", "LineSegments")),
        "Line(Geometry(vertices=CORNERS), LineBasicMaterial(color='cyan'))",
        "Line2(LineGeometry(positions=f32(CORNERS)), LineMaterial(linewidth=9, color='orange'))",
        "LineSegments2(LineSegmentsGeometry(positions=f32(CORNERS).reshape(2, 2, 3)), LineMaterial(linewidth=9))",
        "Points(buffers(), PointsMaterial(size=1, vertexColors='VertexColors'))",
        "Points(buffers(), PointsMaterial(size=12, sizeAttenuation=False))",
        "Sprite(SpriteMaterial(color='orange', rotation=0.5), scale=(2, 1, 1))",
        "Group(children=[solid(position=(1, 0, 0))], scale=(0.5, 1, 1), quaternion=TURN)",
        "CloneArray(solid(BoxBufferGeometry(0.7, 0.7, 0.7)), CORNERS, merge=False)",
        "skinned()",
        "morphed()",
    ],
    "helpers": [
        "AxesHelper(1.5, quaternion=TURN)",
        "GridHelper(3, 4, 'red', 'white', quaternion=TURN)",
        "PolarGridHelper(1.5, 4, 2, 32, 'red', 'white', quaternion=TURN)",
        "ArrowHelper((0.6, 0.8, 0), (-1, -1, 0), 2.5, 'yellow', 1, 0.8)",
        "Box3Helper(Box3((-1, -1, -1), (1, 1, 1)), 'yellow')",
    ],
    "materials": [
        "sheet(color='#c08040')",
        "sheet(map=ImageTexture('pixels.png'))",
        "sheet(map=DataTexture(PIXELS, format='RGBFormat'))",
        "sheet(map=DataTexture(f32(PIXELS / 255), format='RGBFormat', type='FloatType'))",
        "sheet(map=DataTexture(PIXELS, format='RGBFormat', repeat=(2, 1), wrapS='RepeatWrapping'))",
        "sheet(color='white', wireframe=True)",
        "sheet(color='white', transparent=True, opacity=0.4)",
        "sheet(color='white', clippingPlanes=[])",
        "solid(material=[MeshBasicMaterial(color=name) for name in 'red lime blue cyan white yellow'.split()])",
        "Mesh(PlaneBufferGeometry(3, 3), shaded())",
    ],
    "changes": [
        "edited(solid(), lambda it: setattr(it, 'position', (0.5, -0.5, 0)))",
        "edited(solid(), lambda it: setattr(it, 'geometry', SphereBufferGeometry()))",
        "edited(solid(), lambda it: setattr(it, 'material', MeshBasicMaterial(color='red')))",
        "edited(solid(), lambda it: it.add(solid(position=(1, 1, 0))))",
        "edited(sheet(), lambda it: setattr(it.material, 'color', 'teal'))",
        "edited(Mesh(buffers(index=np.uint16([0, 1, 2])), painted()),"
        " lambda it: setattr(it.geometry.attributes['position'], 'array', f32(CORNERS) * 1.5))",
        "edited(sheet(map=DataTexture(PIXELS, format='RGBFormat')),"
        " lambda it: setattr(it.material.map, 'data', PIXELS[::-1].copy()))",
        *(f"moved('rotate{axis}', 0.7)" for axis in "XYZ"),
        "moved('lookAt', 2, 1, 1)",
        "moved('translateX', -1)",
    ],
}

#: pythreejs lit sRGB values, and three.js now lights linear ones. So only which parts are lit, and how, can agree.
LIT = [
    "lit(DirectionalLight(color='red', position=(1, 0, 0)))",
    "lit(PointLight(color='lime', position=(0, 30, 0)))",
    "lit(SpotLight(color='blue', position=(0, 0, 5), angle=0.15))",
    "lit(AmbientLight(color='yellow'))",
    "lit(HemisphereLight('red', 'blue', position=(0, 1, 0)))",
    *(f"lit(sun(), Mesh{kind}Material(color='lime'))" for kind in ("Lambert", "Phong")),
    *(f"lit(sun(), Mesh{kind}Material(color='lime', metalness=0, roughness=1))" for kind in ("Standard", "Physical")),
]


def both_pictures(lab, case):
    """Ours, and a function that reads pythreejs's."""
    lab.run(f"box.remove(box.objects); box.add({case}); theirs.scene.children = [{case}]")
    lab.captured("box.capture()")
    lab.run("while later: later.pop()()")
    ours = lab.captured("box.capture()").astype(int)
    return ours, lambda: decode(lab.page.locator(".jupyter-threejs canvas").evaluate(READ))


def coarse(pixels):
    """Means of 8 x 8 blocks, which forgive other antialiasing."""
    return pixels.reshape(12, 8, 12, 8, 3).mean(axis=(1, 3))


def mismatch(ours, theirs):
    return np.abs(coarse(ours) - coarse(theirs)).sum() / max(coarse(theirs).sum(), 1)


@pytest.mark.parametrize(
    "group", [pytest.param(each, marks=[pytest.mark.slow] * (each in ("geometries", "objects"))) for each in CASES]
)
def test_it_draws_what_pythreejs_draws(lab, group):
    picture = lab.show(SETUP)
    for case in CASES[group]:
        ours, theirs = both_pictures(lab, case)
        assert picture.messages.inner_text() == "", case
        until(lambda: theirs().any() and mismatch(ours, theirs()) < 0.2, timeout=10, what=case)  # noqa: B023


@pytest.mark.slow
def test_lights_reach_what_they_reach_in_pythreejs(lab):
    lab.show(SETUP)
    for case in LIT:
        ours, theirs = both_pictures(lab, case)
        linear = 255 * (ours / 255) ** 2.2
        until(lambda: theirs().any() and mismatch(linear, theirs()) < 0.2, timeout=10, what=case)  # noqa: B023


def test_what_pythreejs_cannot_be_compared_on_still_draws(lab):
    picture = lab.show(SETUP)
    small = "solid(BoxBufferGeometry(0.5, 0.5, 0.5), MeshBasicMaterial(color='black'))"
    cases = [
        "Sprite(SpriteMaterial(map=TextTexture('Hi', color='white', size=60)), scale=(3, 3, 1))",
        "solid(material=MeshDepthMaterial(), position=(0, 0, 2))",
        "solid(material=MeshMatcapMaterial())",
        "lit(sun(), MeshToonMaterial())",
        "Line2(LineGeometry(positions=f32(CORNERS)))",
        "solid(PolyhedronGeometry([1, 0, 0, 0, 1, 0, 0, 0, 1], [0, 1, 2], 1.5))",
        "LineSegments(BoxLineGeometry(2, 2, 2), LineBasicMaterial())",
        "Line(buffers(lineDistance=f32([0, 2, 5, 7])), LineDashedMaterial(dashSize=0.3, gapSize=0.2))",
        *(f"helped({name}Helper, {small})" for name in ("Box", "VertexNormals", "FaceNormals")),
        *(f"helped({name}LightHelper, {name}Light(position=(0, 1, 0)))" for name in ("Directional", "Point", "Spot")),
        "helped(HemisphereLightHelper, HemisphereLight(position=(0, 1, 0)))",
        "helped(CameraHelper, PerspectiveCamera(far=2))",
        "helped(SkeletonHelper, Bone(children=[Bone(position=(1, 1, 0))]))",
        "PlaneHelper(Plane((0, 0, 1), 0), 2, 'yellow')",
    ]
    for case in cases:
        lab.run(f"box.remove(box.objects); box.add({case})")
        assert (lab.captured("box.capture()").max(axis=2) > 2).sum() > 8, case
        assert picture.messages.inner_text() == "", case
