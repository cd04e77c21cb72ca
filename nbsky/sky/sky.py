"""The Sky class."""

from __future__ import annotations

import io
import os
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image

from .arguments import count, extent, number, orientation, width_of
from .io.tiles import Tiles
from .light import prefilter, sunless
from .light.lighting import Lighting, Sun, measure
from .limits import check_pixels
from .model.atlas import Atlas
from .model.cube import FACES
from .model.directions import direction, rotation
from .model.once import Once
from .model.projections import camera_rotation, check_lens
from .model.span import FULL_SPAN
from .model.tone import tonemap
from .resample import rendering
from .resample.conversions import to_crop, to_equirect, to_faces
from .resample.surfaces import Surface, surface_of

if TYPE_CHECKING:
    from pathlib import Path

    from numpy.typing import ArrayLike

    from .layout.seams import Seam


class Sky:
    """An immutable picture of all directions. Make one with `open`, `daylight`, `nebula` or `grid`.

    Angles are degrees: +yaw turns right and +pitch looks up. Arrays are (height, width, 3), top row
    first: uint8 sRGB, or float32 linear light for HDR.
    """

    def __init__(
        self, atlas: Atlas, surface: Once[Surface] | None = None, known_sun: tuple[Sun | None] | None = None
    ) -> None:
        if not isinstance(atlas, Atlas):
            raise TypeError("Open a sky with Sky.open(source).")
        self._atlas = atlas
        self._known_sun = known_sun
        # None of these refers back to self, so a sky's memory goes with its last reference.
        self._surface = surface = surface or Once(partial(surface_of, atlas))
        self._small = small = Once(partial(_preview, atlas, known_sun))
        self._light = Once(
            lambda: measure(
                atlas,
                atlas if (sky := small()) is None else sky._atlas,
                known_sun[0] if known_sun else None,
                search=known_sun is None,
            )
        )
        self._tiles = [Once(partial(Tiles, atlas, surface, exact)) for exact in (False, True)]

    @classmethod
    def open(
        cls, source: Any, layout: str = "auto", hdr: bool | None = None, span: float | Sequence[float] | None = None
    ) -> Sky:
        """Open a sky, or raise SkyError.

        `source` is a file, one face of a set, a folder, a zip, a URL, bytes, a file object, a PIL image,
        an array, a list of six (front, right, back, left, up, down), or a dict with those keys.
        `layout` overrides detection. `hdr` overrides the rule that float files, and float arrays that
        hold light and not screen values, are HDR. `span` is what a picture covers: degrees across,
        (across, down), or (left, right, top, bottom). For two fisheye discs it is one lens's degrees.
        """
        if isinstance(source, Sky):
            if layout != "auto" or span is not None or hdr not in (None, source.is_hdr):
                raise TypeError("layout, hdr and span apply to files and arrays, and this is already a Sky.")
            return source
        from .io.opening import open_atlas

        return cls(open_atlas(source, layout, hdr, extent(span)))

    @staticmethod
    def from_shader(
        source: str | os.PathLike[str],
        size: int = 1024,
        hdr: bool = False,
        time: float = 0.0,
        uniforms: Mapping[str, Any] | None = None,
    ) -> Sky:
        """Draw a sky with Shadertoy's `mainCubemap`, given as GLSL or a file. It needs a browser, as `render` does.

        Rays are in GL's orientation: +Z is the front, +X the right and +Y up. `size` is a face's side. The colours are
        screen values, or with `hdr` linear light, which may pass 1.
        """
        from nbsky.output.cubemap import draw_faces

        side = count("size", size, least=2)
        check_pixels("The sky", (6 * side, side))
        return Sky.open(draw_faces(source, side, bool(hdr), time, uniforms or {}), hdr=bool(hdr))

    @staticmethod
    def daylight(
        sun_yaw: float = 30,
        sun_pitch: float = 25,
        turbidity: float = 3,
        hdr: bool = False,
        size: int | tuple[int, int] = 4096,
    ) -> Sky:
        """A daytime sky. `turbidity` runs from 1, very clear, to 10, hazy. `size` is its panorama's width."""
        width = count("size", width_of(size, (2, 1), "A panorama"), least=2)
        check_pixels("The sky", (width, width // 2))
        return _daylight(
            (number("sun_yaw", sun_yaw) + 180) % 360 - 180,
            number("sun_pitch", sun_pitch, -90, 90),
            number("turbidity", turbidity, 1, 10),
            bool(hdr),
            width,
        )

    @staticmethod
    def nebula(seed: int = 0) -> Sky:
        """Stars and glowing gas. Each seed gives another."""
        return _nebula(count("seed", seed, least=0))

    @staticmethod
    def grid() -> Sky:
        """Labelled faces and lines, for finding out which way is which."""
        return _grid()

    @property
    def layout(self) -> str:
        """The name of the layout that the sky was read from."""
        return self._atlas.layout

    @property
    def is_hdr(self) -> bool:
        """Whether it holds linear light, which may be brighter than white, and not 8-bit screen colours."""
        return self._atlas.is_hdr

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of the stored panorama, or of the largest face."""
        width, height = max(tile.box[2:] for tile in self._atlas.tiles)
        return (max(width, height),) * 2 if self._atlas.is_cube else (width, height)

    @property
    def span(self) -> tuple[float, float, float, float]:
        """What the picture covers: yaw at its left and right, pitch at its top and bottom.

        Left is from -180 up to 180, and right is larger. A tilted picture gives the smallest span that holds it.
        """
        return self._atlas.covered

    def faces(self, size: int | None = None) -> dict[str, np.ndarray]:
        """A dict of six arrays, the cube's faces, as seen from inside. By default they have the sky's own detail."""
        size = None if size is None else count("size", size)
        return dict(zip(FACES, to_faces(self._atlas, self._surface(), size), strict=True))

    def equirect(self, width: int | None = None) -> np.ndarray:
        """The whole sphere as a 2:1 panorama; by default at the sky's own detail."""
        width = None if width is None else count("width", width)
        pixels = to_equirect(self._atlas, self._surface(), width)
        return pixels.copy() if pixels is self._surface().pixels else pixels

    def view(
        self,
        yaw: float = 0,
        pitch: float = 0,
        fov: float = 75,
        size: tuple[int, int] = (640, 360),
        roll: float = 0,
        projection: str = "perspective",
    ) -> np.ndarray:
        """What a camera sees, as an array. `fov` is vertical, and +roll turns the picture anticlockwise."""
        check_lens(number("fov", fov), projection)
        if np.shape(size) != (2,):
            raise ValueError(f"size must be (width, height), not {size!r}.")
        width, height = count("The width", size[0]), count("The height", size[1])
        check_pixels("The view", (width, height))
        camera = self._atlas.turn @ camera_rotation(*orientation(yaw, pitch, roll), projection)
        lens = rendering.lens(camera, float(fov), width / height, projection)
        return rendering.render(self._surface(), lens, (width, height))

    def sample(self, yaw: ArrayLike, pitch: ArrayLike) -> np.ndarray:
        """The colour in a direction. For arrays of yaw and pitch, the result has their shape and a last axis of 3."""
        if not (np.isfinite(yaw).all() and np.isfinite(pitch).all()):
            raise ValueError("yaw and pitch must be finite.")
        return rendering.sample(self._surface(), direction(yaw, pitch) @ self._atlas.turn.T)

    def rotated(self, yaw: float = 0, pitch: float = 0, roll: float = 0) -> Sky:
        """The sky whose default view is this one's `view(yaw, pitch, roll=roll)`."""
        return self._turned(rotation(*orientation(yaw, pitch, roll)))

    def mirrored(self) -> Sky:
        """The sky with left and right exchanged: yaw becomes -yaw."""
        return self._turned(np.diag([-1.0, 1, 1]))

    def _turned(self, matrix: np.ndarray) -> Sky:
        return Sky(self._atlas._replace(turn=self._atlas.turn @ matrix), self._surface, self._known_sun)

    def tonemapped(self, exposure: float = 0) -> Sky:
        """The 8-bit sky that the screen shows at this exposure, in stops."""
        exposure = number("exposure", exposure)
        if not self.is_hdr and exposure == 0:
            return self
        tone = partial(tonemap, exposure=exposure)
        rasters = tuple(raster.mapped(tone, False, f"exposure {exposure}") for raster in self._atlas.rasters)
        return Sky(self._atlas._replace(rasters=rasters))

    def save(
        self,
        path: str | os.PathLike[str],
        layout: str | None = None,
        size: int | tuple[int, int] | None = None,
        overwrite: bool = False,
        quality: int | None = None,
        prefiltered: bool = False,
    ) -> list[Path]:
        """Write the sky, in the format of the path's suffix, and return the files written.

        `layout` is "equirect" by default, or "photosphere" for a narrow part of a sky. `size` is a panorama's
        width or a face's side. `quality`, from 1 to 100, is for JPEG, WebP and AVIF. Radiance, OpenEXR, TIFF,
        DDS and KTX2 keep HDR; other formats get it tone-mapped. For a layout of six files, `path` is a folder, a
        zip, or a name to add the faces to.

        A .ktx2 or .dds file is a cube map with mipmaps. With `prefiltered`, level i is `blurred(i / (levels - 1))`
        as linear light, and `size` is 256 by default.
        """
        from .io.saving import save

        return save(self._atlas, self._surface, path, layout, size, overwrite, quality, bool(prefiltered))

    def seams(self) -> list[Seam]:
        """A cube's 12 edges, each with its `faces`, an `error` from 0 to 1 and, if it is `bad`, the likely `cause`.

        A panorama has one, where its ends meet. Faces are named as they are stored, before any rotation.
        """
        from .layout.seams import find_seams

        return find_seams(self._atlas)

    def sun(self) -> Sun | None:
        """The sun's yaw, pitch, color and irradiance; None for a sky without one."""
        return self.lighting().sun

    def harmonics(self) -> np.ndarray:
        """Linear radiance as (9, 3) real spherical harmonics: 1; y, z, x; xy, yz, 3z²-1, xz, x²-y²."""
        return self._light().harmonics.copy()

    def lighting(self) -> Lighting:
        """The sun, and the harmonics of everything else."""
        return self._light().lighting

    def irradiance(self) -> Sky:
        """In each direction, the radiance of a white matte surface that faces that way: the irradiance over pi."""
        return self.blurred(1)

    def blurred(self, roughness: float) -> Sky:
        """What a metal of this roughness, from 0 to 1, reflects in each direction.

        This is the split sum's GGX prefilter, with the view along the normal and alpha = roughness².
        """
        roughness = number("roughness", roughness, 0, 1)
        return Sky(prefilter.blurred(self._atlas, roughness)) if roughness else self

    def without_sun(self) -> Sky:
        """The sky with the light of `sun()` taken out, and its disc filled with the colour around it."""
        disc = self._light().disc
        return self if disc is None else Sky(sunless.without(self._atlas, self._surface(), disc), known_sun=(None,))

    def _prefiltered(self, size: int = prefilter.USUAL_SIDE, levels: int | None = None) -> list[np.ndarray]:
        """The mipmaps of `prefilter.chain`, with faces in the order of `faces`."""
        return prefilter.chain(self._atlas, size, levels or prefilter.level_count(size))

    def preview(self) -> Sky:
        """The same sky with a picture about 1024 pixels wide, made without decoding all of a JPEG."""
        return self._small() or self

    def tiles(self, exact: bool = False) -> Tiles:
        """The sky for the browser."""
        return self._tiles[exact]()

    @property
    def fingerprint(self) -> str:
        """Equal for skies with the same content."""
        return self._atlas.key()

    def __repr__(self) -> str:
        width, height = self.size
        shape = f"6 x {width} x {height}" if self._atlas.is_cube else f"{width} x {height}"
        return f"<Sky {self.layout}, {shape}, {'HDR' if self.is_hdr else '8-bit'}>"

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        Image.fromarray(tonemap(self.preview().equirect(512))).save(file, "png")
        return file.getvalue()

    def __deepcopy__(self, memo: object) -> Sky:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickled as plain arrays, so that a pickle does not depend on how a sky is held.
        if self._atlas.is_cube:
            return Sky.open, (self.faces(), "faces", self.is_hdr)
        pixels = to_crop(self._atlas, self._surface(), self.span)
        return Sky.open, (pixels, "equirect" if self.span == FULL_SPAN else "photosphere", self.is_hdr, self.span)


def _preview(atlas: Atlas, known_sun: tuple[Sun | None] | None) -> Sky | None:
    small = atlas.preview()
    return None if small is atlas else Sky(small, known_sun=known_sun)


@lru_cache(maxsize=4)
def _daylight(sun_yaw: float, sun_pitch: float, turbidity: float, hdr: bool, width: int) -> Sky:
    from .procedural import daylight
    from .procedural.atlases import daylight_atlas

    (red, green, blue), irradiance = daylight.sun(sun_pitch, turbidity, hdr)
    sun = Sun(sun_yaw, sun_pitch, (float(red), float(green), float(blue)), float(irradiance))
    return Sky(daylight_atlas(sun_yaw, sun_pitch, turbidity, hdr, width), known_sun=(sun if sun_pitch >= 0 else None,))


@lru_cache(maxsize=2)
def _nebula(seed: int) -> Sky:
    from .procedural.atlases import nebula_atlas

    return Sky(nebula_atlas(seed), known_sun=(None,))


@lru_cache(maxsize=1)
def _grid() -> Sky:
    from .procedural.atlases import grid_atlas

    return Sky(grid_atlas(), known_sun=(None,))
