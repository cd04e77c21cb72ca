"""A small skinned figure with three clips, made from formulas. It faces +Z, stands on y = 0 and is 1.7 tall."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from nbsky.sky.model.tone import to_linear

from .glb import Writer
from .opening import ModelFile

Point = tuple[float, float, float]
#: For each bone that moves: its turns about X, Y and Z in degrees. "lift" raises the hips.
Pose = dict[str, Point]

_SIDES = {"L": 1, "R": -1}
#: Each bone's parent, and its joint in the rest pose.
_BONES: dict[str, tuple[str, Point]] = {
    "Hips": ("", (0, 0.86, 0)),
    "Spine": ("Hips", (0, 1.02, 0)),
    "Head": ("Spine", (0, 1.38, 0)),
    **{
        f"{bone}.{side}": (parent if parent in ("Hips", "Spine") else f"{parent}.{side}", (sign * x, y, 0))
        for side, sign in _SIDES.items()
        for bone, parent, x, y in [
            ("UpperArm", "Spine", 0.215, 1.27),
            ("Forearm", "UpperArm", 0.255, 1.02),
            ("Thigh", "Hips", 0.095, 0.84),
            ("Shin", "Thigh", 0.1, 0.47),
            ("Foot", "Shin", 0.1, 0.09),
        ]
    },
}
_SUIT, _TRIM, _GLASS = (238, 236, 230), (240, 110, 30), (12, 20, 34)
_AROUND, _ALONG, _CAP = 32, 14, 9
_FRAMES = 24


def _limb(start: Point, end: Point, radii: tuple[float, float], squash: Point = (1, 1, 1)) -> np.ndarray:
    """A tube with round ends, as rings of points shaped (rings, _AROUND, 3)."""
    a, b = np.array(start), np.array(end)
    axis = (b - a) / np.linalg.norm(b - a)
    across = np.cross(axis, [1, 0, 0] if abs(axis[0]) < 0.9 else [0, 1, 0])
    across /= np.linalg.norm(across)
    turn = np.linspace(0, math.tau, _AROUND, endpoint=False)[:, None]
    ring = np.cos(turn) * across + np.sin(turn) * np.cross(axis, across)
    slope = np.r_[np.linspace(-1.57, 0, _CAP, endpoint=False), np.zeros(_ALONG), np.linspace(0, 1.57, _CAP + 1)[1:]]
    share = np.r_[np.zeros(_CAP), np.linspace(0, 1, _ALONG), np.ones(_CAP)][:, None, None]
    slope, radius = slope[:, None, None], radii[0] + share * (radii[1] - radii[0])
    return a + share * (b - a) + radius * (np.cos(slope) * ring + np.sin(slope) * axis) * squash


def _parts() -> list[tuple[np.ndarray, Sequence[int], list[str]]]:
    """Each part's points, its colour, and the bones that share it from the top down."""
    parts: list[tuple[np.ndarray, Sequence[int], list[str]]] = [
        (_limb((0, 0.92, 0), (0, 1.19, 0), (0.165, 0.19), (1, 0.9, 0.74)), _SUIT, ["Spine", "Hips"]),
        (_limb((0, 0.955, 0), (0, 0.985, 0), (0.177, 0.179), (1, 0.14, 0.76)), _TRIM, ["Spine", "Hips"]),
        (_limb((0, 1.08, -0.15), (0, 1.22, -0.15), (0.13, 0.13), (1, 0.7, 0.6)), _TRIM, ["Spine"]),
        (_limb((0, 1.52, 0), (0, 1.53, 0), (0.17, 0.17)), _SUIT, ["Head"]),
        (_limb((0, 1.525, 0.062), (0, 1.53, 0.062), (0.13, 0.13), (1.06, 0.85, 1)), _GLASS, ["Head"]),
    ]
    for side, x in _SIDES.items():
        upper, forearm, thigh, shin, foot = (bone for bone in _BONES if bone.endswith(f".{side}"))
        parts += [
            (_limb((0.215 * x, 1.27, 0), (0.29 * x, 0.82, 0), (0.068, 0.048)), _SUIT, [upper, forearm]),
            (_limb((0.293 * x, 0.8, 0), (0.298 * x, 0.76, 0), (0.058, 0.06)), _TRIM, [forearm]),
            (_limb((0.092 * x, 0.84, 0), (0.1 * x, 0.13, 0), (0.092, 0.06)), _SUIT, [thigh, shin]),
            (_limb((0.1 * x, 0.07, -0.01), (0.1 * x, 0.062, 0.1), (0.07, 0.062)), _TRIM, [foot]),
        ]
    return parts


def _walk(phase: float) -> Pose:
    pose: Pose = {"Spine": (4, 7 * math.sin(phase), 0), "lift": (0, 0.018 * math.cos(2 * phase) - 0.018, 0)}
    for side, sign in _SIDES.items():
        swing, passing = sign * math.sin(phase), max(0, sign * math.cos(phase + 0.5))
        pose[f"Thigh.{side}"] = (-26 * swing - 14 * passing, 0, 0)
        pose[f"Shin.{side}"] = (4 + 58 * passing**1.5, 0, 0)
        pose[f"Foot.{side}"] = (9 * swing - 12 * passing, 0, 0)
        pose[f"UpperArm.{side}"] = (26 * swing, 0, 0)
        pose[f"Forearm.{side}"] = (-22 + 14 * swing, 0, 0)
    return pose


def _wave(phase: float) -> Pose:
    arm = {"UpperArm.R": (0, 0, -112 + 5 * math.sin(phase)), "Forearm.R": (0, 0, -42 + 26 * math.sin(phase))}
    return {**arm, "Spine": (0, 0, -3), "Head": (0, 0, 7 + 2 * math.sin(phase))}


def _cheer(phase: float) -> Pose:
    crouch, jump = max(0, math.cos(phase)), max(0, -math.cos(phase))
    pose: Pose = {"lift": (0, 0.2 * jump - 0.115 * crouch**2, 0), "Head": (-12 * jump, 0, 0)}
    for side, sign in _SIDES.items():
        pose[f"UpperArm.{side}"] = (0, 0, sign * (105 - 35 * math.cos(phase)))
        pose[f"Forearm.{side}"] = (0, 0, sign * (40 + 28 * math.cos(phase)))
        for bone, degrees in {"Thigh": -32, "Shin": 64, "Foot": -32}.items():
            pose[f"{bone}.{side}"] = (degrees * crouch, 0, 0)
    return pose


def _quaternion(degrees: Point) -> list[float]:
    (sx, sy, sz), (cx, cy, cz) = np.sin(np.radians(degrees) / 2), np.cos(np.radians(degrees) / 2)
    x, y = sx * cy * cz + cx * sy * sz, cx * sy * cz - sx * cy * sz
    return [x, y, cx * cy * sz + sx * sy * cz, cx * cy * cz - sx * sy * sz]


def _add_clip(writer: Writer, name: str, seconds: float, pose_at: Callable[[float], Pose]) -> None:
    poses = [pose_at(phase) for phase in np.linspace(0, math.tau, _FRAMES + 1)]
    times = writer.accessor(np.linspace(0, seconds, _FRAMES + 1))
    tracks = [
        (0, "translation", [np.add(_BONES["Hips"][1], pose[bone]) for pose in poses])
        if bone == "lift"
        else (list(_BONES).index(bone), "rotation", [_quaternion(pose[bone]) for pose in poses])
        for bone in poses[0]
    ]
    samplers = [{"input": times, "output": writer.accessor(values)} for _, _, values in tracks]
    channels = [{"sampler": at, "target": {"node": node, "path": path}} for at, (node, path, _) in enumerate(tracks)]
    writer.add("animations", {"name": name, "samplers": samplers, "channels": channels})


def _primitive(writer: Writer, color: Sequence[int]) -> dict[str, object]:
    columns: dict[str, list[np.ndarray]] = {"POSITION": [], "NORMAL": [], "JOINTS_0": [], "WEIGHTS_0": []}
    corners, count = [], 0
    for rings, _, bones in (part for part in _parts() if part[1] == color):
        normals = np.cross(np.roll(rings, -1, axis=1) - np.roll(rings, 1, axis=1), np.gradient(rings, axis=0))
        points, grid = rings.reshape(-1, 3), count + np.arange(len(rings) * _AROUND).reshape(-1, _AROUND)
        a, b, c, d = grid[:-1], np.roll(grid, -1, axis=1)[:-1], np.roll(grid, -1, axis=1)[1:], grid[1:]
        corners.append(np.stack([a, b, c, a, c, d], axis=-1).ravel())
        count += len(points)
        # The weight passes smoothly from one bone to the next, around the joint between them.
        joint = _BONES[bones[0] if bones[0] == "Spine" else bones[-1]][1][1]
        lower = ((joint - points[:, 1]) / 0.16 + 0.5).clip(0, 1) * (len(bones) - 1)
        lower = lower * lower * (3 - 2 * lower)
        columns["POSITION"].append(points)
        columns["NORMAL"].append((normals / np.linalg.norm(normals, axis=-1, keepdims=True)).reshape(-1, 3))
        columns["JOINTS_0"].append(
            np.tile([*(list(_BONES).index(bones[at]) for at in (0, -1)), 0, 0], (len(points), 1))
        )
        columns["WEIGHTS_0"].append(np.stack([1 - lower, lower, 0 * lower, 0 * lower], axis=-1))
    is_glass = color == _GLASS
    shade = {"metallicFactor": 0.5 * is_glass, "roughnessFactor": 0.08 if is_glass else 0.45}
    pbr = shade | {"baseColorFactor": [*to_linear(np.array(color, np.uint8)).tolist(), 1]}
    return {
        "attributes": {
            key: writer.accessor(np.concatenate(values), "u1" if key == "JOINTS_0" else "<f4")
            for key, values in columns.items()
        },
        "indices": writer.accessor(np.concatenate(corners), "<u2"),
        "material": writer.add("materials", {"pbrMetallicRoughness": pbr}),
    }


@cache
def figure() -> ModelFile:
    writer, unbinds = Writer(), []
    for name, (parent, joint) in _BONES.items():
        offset = np.subtract(joint, _BONES[parent][1] if parent else 0).tolist()
        children = [index for index, (above, _) in enumerate(_BONES.values()) if above == name]
        writer.add("nodes", {"name": name, "translation": offset} | ({"children": children} if children else {}))
        unbinds.append([*np.eye(4)[:3].ravel(), *np.negative(joint), 1])
    mesh = writer.add("meshes", {"primitives": [_primitive(writer, color) for color in (_SUIT, _TRIM, _GLASS)]})
    skin = writer.add("skins", {"joints": list(range(len(_BONES))), "inverseBindMatrices": writer.accessor(unbinds)})
    writer.add("scenes", {"nodes": [0, writer.add("nodes", {"name": "Figure", "mesh": mesh, "skin": skin})]})
    for clip in (("Walk", 1.1, _walk), ("Wave", 0.8, _wave), ("Cheer", 0.9, _cheer)):
        _add_clip(writer, *clip)
    return ModelFile("figure", writer.finish(), writer.document)
