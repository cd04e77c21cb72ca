"""`nbsky render`: a shader's file as a picture or a film."""

import argparse
import json
import re
from pathlib import Path
from typing import Any

from nbsky import files

PICTURES = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}


def _size(text: str) -> tuple[int, int]:
    if match := re.fullmatch(r"\s*(\d+)\s*[xX\N{MULTIPLICATION SIGN},]\s*(\d+)\s*", text):
        return int(match[1]), int(match[2])
    raise argparse.ArgumentTypeError(f"expected pixels, such as 1280x720, not {text!r}")


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = map(str.strip, text.partition("="))
    if not equals:
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, such as speed=2 or tint=1,0.5,0, not {text!r}")
    try:
        numbers = [json.loads(part) if part in ("true", "false") else float(part) for part in value.lower().split(",")]
    except ValueError:
        return name, value  # A colour, or a picture for a sampler.
    return name, numbers if len(numbers) > 1 else numbers[0]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("shader", metavar="SHADER", help="a .glsl or .frag file, or Shadertoy's JSON")
    add("out", metavar="OUT", help="a picture (.png, .jpg), a film (.mp4, .webm, .gif, .webp) or a folder for PNGs")
    add("--size", type=_size, default=(1280, 720), metavar="WxH", help="in pixels (default: 1280x720)")
    add("--time", type=float, metavar="SECONDS", help="of a picture (default: 0); with it, a .webp is a picture too")
    add("--seconds", type=float, help="a film's length (default: 4)")
    add("--fps", type=float, help="a film's frames a second (default: 30)")
    add("--set", type=_setting, action="append", default=[], metavar="NAME=VALUE", help="a uniform; may be repeated")
    add("--include", action="append", default=[], metavar="FOLDER", help="for #include; may be repeated")
    add("--overwrite", action="store_true", help="replace files that exist")


def run(args: argparse.Namespace) -> int:
    from traitlets import TraitError

    try:
        print(_render(args))
    except TraitError as error:
        raise ValueError(str(error)) from None
    return 0


def _render(args: argparse.Namespace) -> Path:
    from PIL import Image

    from nbsky.widgets.shader.shader import Shader

    out = Path(args.out).expanduser()
    suffix = out.suffix.lower()
    is_picture = suffix in PICTURES and (suffix != ".webp" or args.time is not None)
    filming = {name: value for name in ("seconds", "fps") if (value := getattr(args, name)) is not None}
    if is_picture and filming:
        raise ValueError(f"{out.name} is one picture. For a film name an .mp4, .webm, .gif or .webp, or a folder.")
    if not is_picture and args.time is not None:
        raise ValueError("--time is for a picture, such as a .png. A film starts at 0.")
    shader = Shader.from_file(args.shader, include=args.include)
    shader.uniforms = dict(args.set)
    if not is_picture:
        return shader.record(out, size=args.size, overwrite=args.overwrite, **filming)
    with files.staged([out], args.overwrite) as (temporary,):
        Image.fromarray(shader.render(args.time or 0, args.size)).save(temporary, PICTURES[suffix], quality=92)
    return out
