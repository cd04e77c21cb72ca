"""Skies with known right answers, and their files, built without the code under test."""

import io
import struct
import zlib
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
import pytest
from PIL import Image, ImageCms

from nbsky.sky import Sky

SHARED = Path(__file__).parents[3] / "shared" / "skies"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the folder of real skies is absent")
WORDS = ["front", "right", "back", "left", "up", "down"]


def unit(yaw, pitch):
    yaw, pitch = np.broadcast_arrays(np.radians(yaw), np.radians(pitch))
    return np.stack([np.sin(yaw) * np.cos(pitch), np.sin(pitch), -np.cos(yaw) * np.cos(pitch)], axis=-1)


def scene(directions, seed=0):
    """Smooth colours from 0 to 1 with no symmetry, so that any wrong order, turn or mirror shows."""
    random = np.random.default_rng(seed)
    directions = directions / np.linalg.norm(directions, axis=-1, keepdims=True)
    waves = np.sin(directions @ random.normal(0, 1.6, (3, 9)) + random.uniform(0, 6, 9))
    return 0.5 + 0.25 * directions + 0.08 * waves.reshape(*directions.shape, 3).sum(axis=-1)


def eight_bit(values):
    return np.rint(values * 255).astype(np.uint8)


def panorama_directions(width):
    across, down = (np.arange(width) + 0.5) / width, (np.arange(width // 2) + 0.5) / (width // 2)
    return unit(across * 360 - 180, 90 - down[:, None] * 180)


def face_directions(size):
    steps = (np.arange(size) + 0.5) / size * 2 - 1
    x, y = np.meshgrid(steps, -steps)
    one = np.ones_like(x)
    axes = [(x, y, -one), (one, y, x), (-x, y, one), (-one, y, -x), (x, one, y), (x, -one, -y)]
    return {name: np.stack(axis, axis=-1) for name, axis in zip(WORDS, axes, strict=True)}


@cache
def panorama(width=256, seed=0):
    pixels = eight_bit(scene(panorama_directions(width), seed))
    pixels.flags.writeable = False
    return pixels


def faces(size=48, seed=0):
    return {name: eight_bit(scene(rays, seed)) for name, rays in face_directions(size).items()}


def tiles(letters, cube=None):
    """Stored tiles for text such as "F R U@180 .", where a dot is black."""
    cube = {name[0].upper(): face for name, face in (cube or faces()).items()}
    cube["."] = np.zeros_like(cube["F"])
    return [np.rot90(cube[cell[0]], -int(cell[2:] or 0) // 90) for cell in letters.split()]


def sheet(rows, cube=None):
    return np.vstack([np.hstack(tiles(row, cube)) for row in rows.split("/")])


def photo(size, seed=0):
    """An ordinary photo: a narrow view with grain."""
    x, y = np.meshgrid(np.linspace(-1, 1, size[0]), np.linspace(1, -1, size[1]) * size[1] / size[0])
    grain = np.random.default_rng(seed).normal(0, 0.01, (*x.shape, 3))
    return eight_bit(np.clip(scene(np.stack([x, y, -np.ones_like(x)], axis=-1), seed) + grain, 0, 1))


def encoded(picture, format="png", **options):
    file = io.BytesIO()
    image = picture if isinstance(picture, Image.Image) else Image.fromarray(picture)
    image.save(file, format, **options)
    return file.getvalue()


def write_faces(folder, names, letters="F R B L U D", cube=None):
    paths = [folder / name for name in names]
    for path, tile in zip(paths, tiles(letters, cube), strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(tile).save(path)
    return paths


def write_deep(path, array, kind, channels=None, **attributes):
    spec = oiio.ImageSpec(array.shape[1], array.shape[0], array.shape[2], kind)
    if channels:
        spec.channelnames = channels
    for name, value in attributes.items():
        if isinstance(value, str):
            spec[name] = value
        elif isinstance(value, bytes):
            spec.attribute(name, f"uint8[{len(value)}]", np.frombuffer(value, np.uint8))
        else:
            spec.attribute(name, f"float[{len(value)}]", value)
    file = oiio.ImageOutput.create(str(path))
    assert file.open(str(path), spec) and file.write_image(np.ascontiguousarray(array)) and file.close()
    return path


def png_header(width, height):
    """A PNG that claims a size and holds no pixels."""

    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT" + zlib.compress(bytes(9))) + chunk(b"IEND")


def gpano(full, crop, element=False, **others):
    names = ["FullPanoWidth", "FullPanoHeight", "CroppedAreaLeft", "CroppedAreaTop"]
    fields = zip([*names, "CroppedAreaImageWidth", "CroppedAreaImageHeight"], (*full, *crop), strict=True)
    form = "<GPano:{0}>{1}</GPano:{0}>" if element else 'GPano:{0}="{1}"'
    body = " ".join(form.format(*field) for field in [*((f"{name}Pixels", v) for name, v in fields), *others.items()])
    return (f"<rdf:Description>{body}</rdf:Description>" if element else f"<rdf:Description {body}/>").encode()


def difference(a, b):
    assert np.shape(a) == np.shape(b)
    return np.abs(np.asarray(a, float) - np.asarray(b, float))


def assert_shows_scene(sky: Sky, tolerance=2.0, seed=0):
    """No region of the sphere is more than a few levels from the scene."""
    error = difference(sky.equirect(128), panorama(128, seed))
    assert error.reshape(8, 8, 16, 8, 3).mean(axis=(1, 3, 4)).max() < tolerance


def decoded(picture):
    """A tile's pixels, as a browser would read them."""
    if picture.format != "halves":
        return np.asarray(Image.open(io.BytesIO(picture.data), formats=[picture.format]))
    data = np.frombuffer(zlib.decompress(picture.data), np.uint8).astype(int)
    low, high = data[1:].reshape(2, 3, -1)
    folded = low + 256 * high
    green, red, blue = np.cumsum(folded >> 1 ^ -(folded & 1), axis=1)
    bits = np.stack([green + red, green, green + blue], axis=-1) << data[0]
    return bits.astype(np.uint16).view(np.float16).astype(np.float32).reshape(picture.height, picture.width, 3)


def received(sky, level=-1, exact=False):
    """The sky as a browser would rebuild it from the tiles of one level."""
    tiles = sky.tiles(exact)
    places = sorted(tiles.whole(level % len(tiles.sides)))
    parts = [decoded(each)[1:-1, 1:-1] for each in tiles.pictures(places)]
    count = places[-1].row + 1
    columns = [np.vstack(parts[start : start + count]) for start in range(0, len(parts), count)]
    cube = [np.hstack(columns[start : start + count]) for start in range(0, len(columns), count)]
    cube = [face * np.float32(tiles.gain) if sky.is_hdr else face for face in cube]
    return Sky.open(dict(zip(("right", "left", "up", "down", "front", "back"), cube, strict=True)), "faces", sky.is_hdr)


def energy(sky):
    """The light from all directions together."""
    _, areas, colours = sky._surface().texels()
    return areas @ colours.mean(axis=1, dtype=float)


def patchwork(width, height):
    """Squares of strong colours, 6 degrees across, with a chequer of single pixels in a strip above the horizon."""
    colours = np.random.default_rng(0).integers(0, 256, (30, 60, 3), "uint8")
    pixels = np.array(Image.fromarray(colours).resize((width, height), Image.Resampling.NEAREST))
    pixels[height // 4 : height // 3] = 255 * (np.indices((height // 3 - height // 4, width, 1)).sum(0) % 2)
    return Image.fromarray(pixels)


def contents(folder):
    """Every file below a folder, hidden ones too."""
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@contextmanager
def disk_that_holds(count):
    """A write that would take a file past this many bytes falls short, and the next one fails, as on a full disk."""
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (count, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def without_record(files):
    """As another program would have saved them."""
    for file in files:
        if file.suffix in (".png", ".jpg"):
            Image.fromarray(np.asarray(Image.open(file))).save(file, quality=95, subsampling=0)


def textured(directions):
    """The scene with the light and shade of a photograph: detail at every scale."""
    random = np.random.default_rng(5)
    directions = directions / np.linalg.norm(directions, axis=-1, keepdims=True)
    frequencies = np.geomspace(3, 90, 40)
    waves = np.sin((directions @ (random.normal(0, 0.6, (3, 40)) * frequencies)).astype(np.float32) + frequencies)
    return eight_bit(np.clip(0.8 * scene(directions) + (waves @ (0.07 / np.sqrt(frequencies)))[..., None] + 0.1, 0, 1))


@cache
def landscape(width=512):
    return textured(panorama_directions(width))


def cylinder_directions(size, across, top=None):
    """`top` is the first row's distance from the horizon in pixels, downwards; by default the horizon is central."""
    width, height = size
    rows = np.arange(height)[:, None] + 0.5 + (-height / 2 if top is None else top)
    pitch = np.degrees(np.arctan(-rows * np.radians(across) / width))
    return unit(((np.arange(width) + 0.5) / width - 0.5) * across, pitch)


def fisheyes(degrees, side=256, margin=0, colors=textured):
    """Two equidistant discs on black, front then back."""
    x, y = np.meshgrid(*[(np.arange(side) + 0.5) / side * 2 - 1] * 2)
    radius = np.hypot(x, y)
    angle = radius * np.radians(degrees / 2)
    front = np.stack([x / radius * np.sin(angle), -y / radius * np.sin(angle), -np.cos(angle)], axis=-1)
    discs = (colors(rays) * (radius <= 1)[..., None] for rays in (front, front * [-1, 1, -1]))
    return np.hstack([np.pad(disc, ((margin, margin), (margin, margin), (0, 0))) for disc in discs])


def swapped_profile():
    """sRGB with its red and blue primaries exchanged."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return profile.replace(b"rXYZ", b"tXYZ").replace(b"bXYZ", b"rXYZ").replace(b"tXYZ", b"bXYZ")
