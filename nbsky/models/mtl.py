"""An OBJ's material libraries, as glTF materials. It follows Wavefront's MTL description and its PBR extension."""

from __future__ import annotations

import re
import warnings
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from nbsky.sky import SkyError
from nbsky.sky.model.tone import to_linear

from .folders import Folder
from .glb import Document, Writer
from .textures import add_texture, as_file, for_browsers, pixels_of

#: One material's statements by their lower-case names, each with the rest of its line.
Statements = dict[str, str]

#: A map's option. -s, -o and -t take one to three numbers, and the file's name may be a number too.
_OPTION = re.compile(
    r"-(s|o|t|mm)((?: [-+.\d][-+.\deE]*(?= )){1,3}) |-(bm|boost|texres|clamp|blend[uv]|cc|imfchan|type) (\S+) "
)
_ALIASES = {"map_bump": "bump", "map_kn": "norm", "map_norm": "norm", "map_tr": "map_d", "map_opacity": "map_d"}
_CLAMP = 33071
#: A bump map's white stands this share of its width above its black.
_BUMP_HEIGHT = 0.01


def materials_in(text: str) -> dict[str, Statements]:
    """From tidy text, with single spaces."""
    found: dict[str, Statements] = {}
    statements: Statements = {}
    for line in text.replace("\\\n", " ").split("\n"):
        word, _, rest = line.partition(" ")
        if word.lower() == "newmtl":
            statements = found[rest] = {}
        else:
            statements[_ALIASES.get(word.lower(), word.lower())] = rest
    return found


class _Map(NamedTuple):
    file: bytes
    options: dict[str, str]

    def numbers(self, option: str, *defaults: float) -> list[float]:
        given = _numbers(self.options.get(option, ""))
        return [*given, *defaults[len(given) :]][: len(defaults)]

    def pixels(self, size: tuple[int, int] | None = None) -> np.ndarray:
        pixels, (base, gain) = pixels_of(self.file, size), self.numbers("mm", 0, 1)
        pixels[..., :3] = base + gain * pixels[..., :3]
        return pixels

    def scalar(self, size: tuple[int, int] | None = None, usual: str = "l") -> np.ndarray:
        """The channel that -imfchan names, where m is the matte and l the luminance."""
        pixels, channel = self.pixels(size), self.options.get("imfchan", usual)
        is_named = channel in ("r", "g", "b") or (channel == "m" and pixels[..., 3].min() < 1)
        return pixels[..., "rgbm".index(channel)] if is_named else pixels[..., :3].mean(axis=2)

    @property
    def color(self) -> bytes:
        return as_file(*np.moveaxis(self.pixels(), 2, 0)) if self.numbers("mm", 0, 1) != [0, 1] else self.file

    def texture(self, writer: Writer, file: bytes | None = None) -> Document:
        """Its colours, or a picture that was made from it, placed as its options say."""
        (across, up), (right, raised) = self.numbers("s", 1, 1), self.numbers("o", 0, 0)
        is_clamped = self.options.get("clamp") == "on"
        sampler = writer.add("samplers", {"wrapS": _CLAMP, "wrapT": _CLAMP}) if is_clamped else None
        made = add_texture(writer, file or self.color, sampler)
        if (across, up, right, raised) == (1, 1, 0, 0):
            return made
        moved = {"scale": [across, up], "offset": [right, 1 - up - raised]}  # glTF's v runs down.
        return made | {"extensions": {"KHR_texture_transform": moved}}


def _share(number: float) -> float:
    return min(max(number, 0), 1)


def _numbers(text: str) -> list[float]:
    found = []
    with suppress(ValueError):
        for word in text.replace(",", ".").split():
            found.append(float(word))
    return [number for number in found if np.isfinite(number)]


def roughness_of(exponent: np.ndarray | float) -> np.ndarray:
    """GGX's for a Blinn-Phong highlight of the same width. Files' extremes are rarely meant."""
    return np.clip((2 / (np.maximum(exponent, 0) + 2)) ** 0.25, 0.25, 0.9)


class Material:
    """`name` is the model's, for a warning."""

    def __init__(self, name: str, statements: Statements, folder: Folder) -> None:
        self._name, self._statements, self._folder = name, statements, folder

    def _number(self, word: str, default: float) -> float:
        return next(iter(_numbers(self._statements.get(word, "").removeprefix("-halo"))), default)

    def _color(self, word: str) -> list[float] | None:
        """In linear light. One number is a grey."""
        given = _numbers(self._statements.get(word, ""))
        levels = (np.clip((given * 3)[:3] if len(given) < 3 else given[:3], 0, 1) * 255 + 0.5).astype(np.uint8)
        return to_linear(levels).tolist() if given else None

    def _map(self, word: str) -> _Map | None:
        if not (rest := self._statements.get(word)):
            return None
        options = {}
        while option := _OPTION.match(rest):
            options[option[1] or option[3]], rest = (option[2] or option[4]).strip().lower(), rest[option.end() :]
        # Some exporters put -bm after the file.
        if after := re.search(r" -bm (\S+)$", rest):
            options["bm"], rest = after[1], rest[: after.start()]
        try:
            return _Map(for_browsers(rest, self._folder.read(rest.strip('"'))), options)
        except SkyError as error:
            warnings.warn(f"{self._name} is shown without a material or texture: {error}", stacklevel=2)
            return None

    def entry(self, writer: Writer, has_uv: bool, plain: Document) -> Document:
        """`plain` is the surface that it has where it says nothing."""
        words = ("map_kd", "map_d", "map_ke", "map_ks", "map_ns", "map_pr", "map_pm", "norm", "bump")
        maps = {word: found for word in words if has_uv and (found := self._map(word))}
        color, alpha_mode = self._base(writer, maps, plain["baseColorFactor"][:3])
        entry: Document = {
            "pbrMetallicRoughness": plain | color | self._finish(writer, maps, plain["roughnessFactor"]),
            "extensions": self._extensions(writer, maps),
        }
        if alpha_mode:
            entry["alphaMode"] = alpha_mode
        if glowing := maps.get("map_ke"):
            entry |= {"emissiveTexture": glowing.texture(writer), "emissiveFactor": [1, 1, 1]}
        if (glow := self._color("ke")) and any(glow):
            entry["emissiveFactor"] = glow
        if relief := maps.get("norm") or maps.get("bump"):
            entry["normalTexture"] = relief.texture(writer, _as_normals(relief)) | {"scale": relief.numbers("bm", 1)[0]}
        return entry

    def _base(self, writer: Writer, maps: dict[str, _Map], plain: list[float]) -> tuple[Document, str | None]:
        """The colour and the alpha mode."""
        # Exporters write 0 for "none given": for opacity, and for a colour that a map multiplies.
        opacity = _share(self._number("d", 1 - self._number("tr", 0))) or 1
        color = self._color("kd")
        if "map_kd" in maps and not any(color or ()):
            color = [1, 1, 1]
        base: Document = {"baseColorFactor": [*(color or plain), opacity]}
        mode = None
        if placed := maps.get("map_kd") or maps.get("map_d"):
            file, alpha = _with_opacity(maps.get("map_kd"), maps.get("map_d"))
            base["baseColorTexture"] = placed.texture(writer, file)
            if alpha.min() < 1:
                mode = "BLEND" if "map_d" in maps and np.mean(abs(alpha - 0.5) < 0.45) > 0.2 else "MASK"
        return base, "BLEND" if opacity < 1 else mode

    def _finish(self, writer: Writer, maps: dict[str, _Map], plain: float) -> Document:
        """The roughness and metalness. glTF keeps their maps in one picture."""
        exponent = self._number("ns", -1)
        factor = _share(self._number("pr", float(roughness_of(exponent)) if exponent >= 0 else plain))
        metalness = _share(self._number("pm", 0))
        rough, metal = maps.get("map_pr") or maps.get("map_ns"), maps.get("map_pm")
        if not (first := rough or metal):
            return {"roughnessFactor": factor, "metallicFactor": metalness}
        roughness = rough.scalar() if rough else factor
        if rough and "map_pr" not in maps:
            roughness = roughness_of(roughness * (exponent if exponent > 0 else 1000))
        file = as_file(1, roughness, metal.scalar(first.pixels().shape[1::-1]) if metal else metalness)
        return {"metallicRoughnessTexture": first.texture(writer, file), "roughnessFactor": 1, "metallicFactor": 1}

    def _extensions(self, writer: Writer, maps: dict[str, _Map]) -> Document:
        found: Document = {}
        model, shine = self._number("illum", 2), _numbers(self._statements.get("ks", ""))
        # Blender writes Ks 0.5 for an ordinary surface, which reflects 4%.
        tint = [2 * _share(each) for each in (shine * 3)[:3]]
        specular: Document = {"specularColorFactor": tint} if any(tint) and tint != [1, 1, 1] else {}
        if "map_ks" in maps:
            specular["specularColorTexture"] = maps["map_ks"].texture(writer)
        elif model == 1 or (shine and not any(shine)):
            specular = {"specularFactor": 0}
        if specular:
            found["specular"] = specular
        if 1 < (ior := self._number("ni", 1)) < 3:
            found["ior"] = {"ior": ior}
        if coat := self._number("pc", 0):
            found["clearcoat"] = {"clearcoatFactor": coat, "clearcoatRoughnessFactor": self._number("pcr", 0)}
        if self._number("ps", 0):
            found["sheen"] = {"sheenColorFactor": self._color("ps"), "sheenRoughnessFactor": 0.5}
        if model == 0:
            found["unlit"] = {}
        return {f"KHR_materials_{name}": each for name, each in found.items()}


def _with_opacity(color: _Map | None, opacity: _Map | None) -> tuple[bytes, np.ndarray]:
    """glTF keeps both in one picture. Returns that and its alpha."""
    if opacity is None:
        assert color
        return color.color, np.ones(1) if color.file.startswith(b"\xff") else color.pixels()[..., 3]
    sizes = [each.pixels().shape[1::-1] for each in (color, opacity) if each]
    alpha = opacity.scalar(max(sizes), "m")
    return as_file(*(np.moveaxis(color.pixels(max(sizes)), 2, 0)[:3] if color else (1, 1, 1)), alpha), alpha


def _as_normals(relief: _Map) -> bytes:
    """A bump map holds heights, in grey. Blender writes normal maps under that name too."""
    pixels = relief.pixels()
    if "imfchan" not in relief.options and np.ptp(pixels[..., :3].mean(axis=(0, 1))) > 0.1:
        return relief.file
    heights = relief.scalar() * _BUMP_HEIGHT * pixels.shape[1]
    down, right = ((np.roll(heights, -1, axis) - np.roll(heights, 1, axis)) / 2 for axis in (0, 1))
    length = 2 * np.sqrt(down**2 + right**2 + 1)
    return as_file(0.5 - right / length, 0.5 + down / length, 0.5 + 1 / length)
