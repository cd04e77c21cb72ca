"""Brute-force integrals over a sky's texels. They share no code with nbsky."""

import numpy as np

from tests.sky.specimens import face_directions, unit


def normalised(rays):
    return rays / np.linalg.norm(rays, axis=-1, keepdims=True)


def panorama_texels(width, height, span=(-180, 180, 90, -90)):
    """Directions shaped (height, width, 3), and solid angles shaped (height, width)."""
    left, right, top, bottom = span
    yaw, pitch = np.linspace(left, right, 2 * width + 1)[1::2], np.linspace(top, bottom, 2 * height + 1)
    rings = -np.diff(np.sin(np.radians(pitch[::2]))) * np.radians(right - left) / width
    return unit(*np.meshgrid(yaw, pitch[1::2])), np.repeat(rings[:, None], width, axis=1)


def cube_texels(side):
    """Directions shaped (6, side, side, 3), and solid angles shaped (6, side, side)."""
    rays = normalised(np.stack(list(face_directions(side).values())))
    areas = np.abs(rays).max(axis=-1) ** 3
    return rays, areas * (4 * np.pi / areas.sum())


def ggx(cosines, roughness):
    """D(h) (n.l), with n = v, as in Karis's PrefilterEnvMap."""
    alpha = roughness**2
    n_dot_h_squared = (1 + cosines) / 2
    return alpha**2 / (np.pi * (n_dot_h_squared * (alpha**2 - 1) + 1) ** 2) * np.maximum(cosines, 0)


def reflected(light, rays, areas, normals, roughness):
    """The prefiltered radiance around each normal. A roughness of None gives the irradiance over pi."""
    rays, flux = rays.reshape(-1, 3), (light * areas[..., None]).reshape(-1, 3)
    if roughness is None:
        return np.array([np.maximum(rays @ normal, 0) @ flux for normal in normals]) / np.pi
    angles = (np.arange(200_000) + 0.5) * (np.pi / 2 / 200_000)
    total = (ggx(np.cos(angles), roughness) * np.sin(angles)).mean() * np.pi**2
    return np.array([ggx(rays @ normal, roughness) @ flux for normal in normals]) / total


def around(centre, count, seed=0):
    """Directions at all distances from one: many near it, and many where it sinks below their horizon."""
    random = np.random.default_rng(seed)
    third = count // 3
    angles = np.concatenate(
        [np.geomspace(1e-3, 1.5, third), np.pi / 2 + np.linspace(-0.05, 0.05, third), random.uniform(0, np.pi, third)]
    )[:, None]
    sideways = normalised(np.cross(centre, random.normal(size=(len(angles), 3))))
    return centre * np.cos(angles) + sideways * np.sin(angles)


def sampled(sky, directions):
    x, y, z = np.moveaxis(directions, -1, 0)
    return sky.sample(np.degrees(np.arctan2(x, -z)), np.degrees(np.arctan2(y, np.hypot(x, z))))
