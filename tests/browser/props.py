"""Plain skies and objects, for tests here and for their kernels."""

import numpy as np
import pythreejs as three

FACES = {
    "front": (220, 40, 40),
    "right": (40, 200, 40),
    "back": (40, 40, 220),
    "left": (220, 220, 40),
    "up": (40, 220, 220),
    "down": (220, 40, 220),
}
faces = {name: np.full((16, 16, 3), color, "uint8") for name, color in FACES.items()}


def flat(level):
    return np.full((16, 32, 3), level, "uint8" if isinstance(level, int) else "float32")


def sunny(yaw, pitch, color=(1, 1, 1)):
    light = np.full((128, 256, 3), 0.1, "float32")
    light[int((90 - pitch) / 180 * 128), int((yaw + 180) / 360 * 256)] = np.array(color) * 5000
    return light


def ball(material=None, radius=1, **options):
    material = material or three.MeshStandardMaterial(color="white", metalness=0, roughness=1)
    return three.Mesh(three.SphereBufferGeometry(radius, 32, 24), material, **options)


def metal(roughness=0):
    return three.MeshStandardMaterial(color="white", metalness=1, roughness=roughness)


def block(color, geometry=None, **options):
    geometry = geometry or three.BoxBufferGeometry(0.4, 0.4, 0.4)
    return three.Mesh(geometry, three.MeshBasicMaterial(color=color), **options)
