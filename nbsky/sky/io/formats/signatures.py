"""Tell a file's format from its first bytes, whatever its name says."""

from __future__ import annotations

import re
import struct

from ...errors import SkyError

HEAD = 64  # bytes that `identify` needs
READABLE = "JPEG, PNG, WebP, AVIF, TGA, BMP, GIF, TIFF, Radiance .hdr, OpenEXR, DDS and KTX2"
KTX2 = b"\xabKTX 20\xbb\r\n\x1a\n"
WITHOUT_PILLOW = ("hdr", "exr", "dds", "ktx2")  # the formats whose size `stated_size` gives

_READ = {
    "jpeg": rb"\xff\xd8\xff",
    "png": rb"\x89PNG",
    "webp": rb"RIFF....WEBP",
    "avif": rb"....ftyp(.{4}){0,10}avi[fs]",
    "bmp": rb"BM",
    "gif": rb"GIF8",
    "tiff": rb"II[*+]\0|MM\0[*+]",
    "hdr": rb"#\?",
    "exr": rb"v/1\x01",
    "dds": rb"DDS ",
    "ktx2": rb"\xabKTX 20",
    "zip": rb"PK(\x03\x04|\x05\x06)",
    # TGA has no signature: this is a palette flag, an image type and, further on, a pixel depth.
    "tga": rb".[\0\x01][\x01-\x03\x09-\x0b].{13}[\x01\x08\x0f\x10\x18\x20]",
}

_CONVERT = "Convert it to PNG, JPEG or OpenEXR first."
_REFUSE = {
    rb"\Z": "is empty. Save or download it again.",
    rb"\xabKTX": "is a KTX 1 texture, which is not supported. Convert it to KTX2 with Khronos's `ktx2ktx2`.",
    rb"\x93NUMPY|P[56fF]\s": "holds plain numbers, not a sky. Pass it to nbsky.Layer() to show them over a sky.",
    rb"VTF\0": "is a Valve texture, which is not supported. Export the faces as TGA or PNG with VTFEdit.",
    rb"....ftyp(hei|hev|mif1|msf1)": f"is a HEIC picture, which is not supported. {_CONVERT}",
    rb"\xff\x0a|....JXL ": f"is a JPEG XL picture, which is not supported. {_CONVERT}",
    rb"8BPS": f"is a Photoshop document, which is not supported. {_CONVERT}",
    rb"....ftyp|\x1aE\xdf\xa3": "is a video. Open it with nbsky.Sequence(), for a Skybox, a Layer or its frames.",
    rb"Rar!|7z\xbc\xaf|\x1f\x8b|\xfd7zXZ": "is an archive other than zip. Unpack it and open the folder.",
    rb"version https://git-lfs": "is a Git LFS pointer, not the picture. Fetch it with `git lfs pull`.",
    rb"(?i)\s*<(!doctype html|html)": "is a web page. Use the address of the picture file itself.",
}


def identify(name: str, head: bytes) -> str:
    """The format's name, or a SkyError that says what the file is instead."""
    for format, signature in _READ.items():
        if re.match(signature, head, re.DOTALL):
            return format
    for signature, problem in _REFUSE.items():
        if re.match(signature, head, re.DOTALL):
            raise SkyError(f"{name} {problem}")
    raise SkyError(f"{name} is not a picture in a supported format. Those are {READABLE}.")


def stated_size(format: str, head: bytes) -> tuple[int, int] | None:
    """The size in a Radiance, OpenEXR, DDS or KTX2 header. OpenImageIO gives it only for a whole file on disk.

    A cube counts as a column of six faces, which is how it is decoded.
    """
    if format == "hdr" and (match := re.search(rb"\n[-+]Y +(\d{1,9}) +[-+]X +(\d{1,9})", head)):
        return int(match[2]), int(match[1])
    if format == "exr" and (match := re.search(rb"displayWindow\0box2i\0.{4}(.{16})", head, re.DOTALL)):
        left, top, right, bottom = struct.unpack("<4i", match[1])
        return right - left + 1, bottom - top + 1
    if format == "dds" and len(head) >= 128:
        height, width = struct.unpack_from("<II", head, 12)
        # DDSCAPS2_CUBEMAP, or the same in the newer header.
        is_cube = head[113] & 2 or (head[84:88] == b"DX10" and int.from_bytes(head[136:140], "little") & 4)
        return width, height * (6 if is_cube else 1)
    if format == "ktx2" and len(head) >= 40:
        width, height, faces = struct.unpack_from("<2I8xI", head, 20)
        return width, height * (6 if faces == 6 else 1)
    return None


def damaged(name: str, cause: object) -> SkyError:
    return SkyError(
        f"{name} is truncated or damaged, or a variant of its format that is not supported "
        f"({str(cause).strip()}). Download or export it again."
    )
