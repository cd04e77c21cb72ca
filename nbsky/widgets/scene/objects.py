"""pythreejs's objects, lights, helpers and animations."""

import math
from typing import Any

import numpy as np
import pythreejs
from ipywidgets import Widget

from nbsky.widgets.scene import materials, methods
from nbsky.widgets.scene.reader import CannotDraw, Reader, Recipe, Use, entries, kind_of, linear, make, vector

#: Described only once they differ from pythreejs's defaults, since helpers and lights have defaults of their own.
_PLACING = "name position scale up visible castShadow receiveShadow frustumCulled renderOrder matrixAutoUpdate"
_LENS = "fov aspect near far zoom left right top bottom"
_DRAWN = ("Mesh", "SkinnedMesh", "Points", "Line", "LineLoop", "LineSegments", "Line2", "LineSegments2", "Sprite")
_LIGHTS = ("AmbientLight", "DirectionalLight", "HemisphereLight", "PointLight", "SpotLight")
#: Kinds that show nothing but their children.
_HOLDERS = ("Object3D", "Group", "Bone", "Blackbox", "Camera", "ArrayCamera", "CombinedCamera", "CubeCamera")
#: The traits that each of the others takes, in order.
_ARGUMENTS = {
    "ArrowHelper": "dir origin length color headLength headWidth",
    "AxesHelper": "size",
    "Box3Helper": "box color",
    "BoxHelper": "object color",
    "CameraHelper": "camera",
    "CloneArray": "original positions",
    "DirectionalLightHelper": "light size color",
    "FaceNormalsHelper": "object size color",
    "GridHelper": "size divisions colorCenterLine colorGrid",
    "HemisphereLightHelper": "light size color",
    "PlaneHelper": "plane size color",
    "PointLightHelper": "light sphereSize color",
    "PolarGridHelper": "radius radials circles divisions color1 color2",
    "SkeletonHelper": "root",
    "SpotLightHelper": "light color",
    "VertexNormalsHelper": "object size color",
}


def describe_object(reader: Reader, use: Use) -> Recipe:
    thing = use.thing
    recipe = _contents(reader, thing, kind_of(thing))
    if getattr(thing, "_is_steered", False):  # The frontend aims a skybox's camera from the skybox's traits.
        return make("PerspectiveCamera", children=reader.ref(thing.children))
    values = reader.traits(thing, _PLACING) | {"quaternion": reader.plain(methods.quaternion(thing))}
    defaults = {"position": [0, 0, 0], "quaternion": [0, 0, 0, 1], "scale": [1, 1, 1], "up": [0, 1, 0]}
    usual = {name: defaults.get(name, getattr(pythreejs.Object3D, name).default_value) for name in values}
    reader.touched |= {name for name in values if values[name] != usual[name]}
    properties = {name: value for name, value in values.items() if name in reader.touched}
    if not thing.matrixAutoUpdate:
        properties["matrix"] = reader.plain(thing.matrix)
    calls = [(name, [_argument(value) for value in values]) for name, values in methods.notes(thing).calls]
    return recipe | {
        "props": recipe["props"] | properties | {"children": reader.ref(thing.children or ())},
        "calls": calls,
    }


def _argument(value: Any) -> Any:
    if not isinstance(value, list | tuple):
        return value
    return make("Matrix4", *np.reshape(value, (4, 4)).T.ravel().tolist()) if len(value) == 16 else vector(value)


def _contents(reader: Reader, thing: Any, kind: str) -> Recipe:
    if hasattr(thing, "_recipe"):  # A Model.
        return thing._recipe(reader)
    if kind in _DRAWN:
        is_unbound = kind == "SkinnedMesh" and thing.skeleton is None
        return make("Mesh" if is_unbound else kind, **_surface(reader, thing))
    if kind in _LIGHTS:
        return make(kind, **_light(reader, thing))
    if kind in ("PerspectiveCamera", "OrthographicCamera"):
        return make(kind, **reader.traits(thing, _LENS))
    if kind == "Scene":
        return make(kind, **reader.traits(thing, "fog overrideMaterial"))
    if kind in _HOLDERS:
        return make("Bone" if kind == "Bone" else "Group")
    if kind not in _ARGUMENTS:
        raise CannotDraw(f"nbsky cannot draw a {kind}. docs/reference/objects.md lists what it can.")
    arguments = reader.traits(thing, _ARGUMENTS[kind])
    if kind == "ArrowHelper":
        head = thing.length / 5 if thing.headLength is None else thing.headLength
        arguments |= {"dir": vector(thing.dir / np.linalg.norm(thing.dir)), "origin": vector(thing.origin)}
        arguments |= {"headLength": head, "headWidth": head / 5 if thing.headWidth is None else thing.headWidth}
    elif kind == "CloneArray":
        arguments["positions"] = list(map(vector, thing.positions))
    if lacking := [name for name, value in arguments.items() if value is None and name != "color"]:
        raise CannotDraw(f"A {kind} needs its {lacking[0]}.")
    return make(kind, *(value for value in arguments.values() if value is not None))


def _surface(reader: Reader, thing: Any) -> dict[str, Any]:
    properties = reader.traits(thing, "center bindMode")
    # Either may be None, or pythreejs's stand-in for a default that its browser half would make.
    if isinstance(thing.material, Widget | tuple | list):
        properties["material"] = reader.ref(thing.material)
    if isinstance(getattr(thing, "geometry", None), Widget):
        mode = getattr(thing, "drawMode", "TrianglesDrawMode")
        properties["geometry"] = reader.ref(thing.geometry, not materials.has_own_code(thing.material), mode)
    if weights := getattr(thing, "morphTargetInfluences", None):
        properties["morphTargetInfluences"] = reader.plain(weights)
    if getattr(thing, "skeleton", None) is not None:
        bones = reader.ref(reader.watch(thing.skeleton).bones)
        properties["skin"] = entries({"bones": bones, "rest": methods.rest_pose(thing)})
    return properties


def _light(reader: Reader, light: Any) -> dict[str, Any]:
    properties = reader.traits(light, "color groundColor distance decay angle penumbra")
    power = getattr(light, "power", 4 * math.pi) / (4 * math.pi)
    # pythreejs's three.js multiplied every light by pi, so that 1 turned a white surface white. Today's does not.
    properties["intensity"] = math.pi * (power if light.intensity == 1 else light.intensity)
    if isinstance(getattr(light, "target", None), pythreejs.Object3D):
        properties["target"] = reader.ref(light.target)
    settings = {}
    if isinstance(getattr(light, "shadow", None), pythreejs.LightShadow):
        settings = reader.traits(reader.watch(light.shadow), "bias radius mapSize")
    usual = {"bias": 0, "radius": 1, "mapSize": [512, 512]}
    return properties | {"shadow": entries({name: value for name, value in settings.items() if value != usual[name]})}


def root_of(action: Any) -> Any:
    """The object that an action moves."""
    return action.localRoot or (action.mixer and action.mixer.rootObject)


def describe_action(reader: Reader, use: Use) -> Recipe:
    """The fields are those of ActionSettings in `frontend/scene/animations.ts`."""
    action, noted = use.thing, methods.notes(use.thing)
    if action.clip is None or action.mixer is None:
        raise CannotDraw("An AnimationAction needs its mixer and its clip.")
    clip, mixer = reader.watch(action.clip), reader.watch(action.mixer)
    options = reader.traits(action, "loop clampWhenFinished enabled zeroSlopeAtStart zeroSlopeAtEnd")
    options |= {"repetitions": reader.plain(action.repititions), "weight": action.weigth}  # As pythreejs spells them.
    return make(
        "Object",
        root=reader.ref(root_of(action)),
        clip=make("AnimationClip", clip.name or "", clip.duration, [_track(reader, track) for track in clip.tracks]),
        mixer=str(id(mixer)),
        speed=action.timeScale * mixer.timeScale,
        time=action.time,
        paused=noted.playback == "pause" or action.paused,
        plays=noted.plays,
        stops=noted.stops,
        options=entries(options),
    )


def _track(reader: Reader, track: Any) -> Recipe:
    kind, values = kind_of(reader.watch(track)), reader.data(track.values)
    if kind == "ColorKeyframeTrack":
        values = linear(values)
    elif track.name.endswith(".intensity"):
        values = values * math.pi
    is_numeric = kind not in ("BooleanKeyframeTrack", "StringKeyframeTrack")
    arguments = [track.name, reader.array(reader.data(track.times).astype(np.float32))]
    if is_numeric:
        arguments += [reader.array(values.astype(np.float32)), reader.trait(track, "interpolation")]
    else:
        arguments.append(np.ravel(values).tolist())
    return make("NumberKeyframeTrack" if kind == "KeyframeTrack" else kind, *arguments)
