"""A sealed exercise's file: a zip of `exercise.json`, its pictures and its arrays. docs/teaching/formats.md has it."""

import io
import json
import zipfile
import zlib
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from nbsky.glsl.includes import Includes
from nbsky.sky.model.wire import Picture
from nbsky.teaching.sealing import values
from nbsky.teaching.sealing.seal import Seal

VERSION = 1
#: Unpacked. An HDR sky at its largest is a third of this.
MAX_BYTES = 1_000_000_000
_INDEX = "exercise.json"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, AttributeError, json.JSONDecodeError)


def as_stored(arguments: dict[str, Any]) -> dict[str, Any]:
    """As they will come out of a file. A sky is resampled on the way."""
    writer = values.Writer()
    return dict(values.read(writer.write(arguments), writer.files.__getitem__))


def pack(arguments: dict[str, Any], seal: Seal) -> bytes:
    writer, pictures = values.Writer(), []
    index = {"version": VERSION, "arguments": writer.write(arguments)}
    for number, picture in enumerate(seal.pictures):
        writer.files[name := f"pictures/{number}.{picture.format}"] = picture.data
        pictures.append([name, picture.width, picture.height])
    index["seal"] = asdict(replace(seal, pictures=[])) | {"pictures": pictures}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in ({_INDEX: json.dumps(index).encode()} | writer.files).items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def unpack(path: Path) -> tuple[dict[str, Any], Seal]:
    """Raises ValueError, which names the file."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError(f"{path} unpacks to over {MAX_BYTES // 10**6:,} MB, too large for an exercise.")
            index = json.loads(archive.read(_INDEX))
            if index["version"] > VERSION:
                raise ValueError(f"{path} is in format {index['version']}, from a later nbsky. Upgrade nbsky.")
            seal = index["seal"]
            pictures = [Picture(archive.read(name), name.split(".")[-1], *size) for name, *size in seal["pictures"]]
            seal |= {"pictures": pictures, "includes": Includes(**seal["includes"])}
            return values.read(index["arguments"], archive.read), Seal(**seal)
    except _DAMAGE:
        raise ValueError(f"{path} is damaged, or is no sealed exercise. Get it again from your teacher.") from None
