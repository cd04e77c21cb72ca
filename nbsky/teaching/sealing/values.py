"""An exercise's arguments as JSON, and files for its pictures and arrays. Reading them runs no code."""

import io
from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any

import numpy as np
from PIL import Image

from nbsky.digests import digest
from nbsky.sky import Sky
from nbsky.sky.flat_picture import FlatPicture, open_picture
from nbsky.widgets.shader.buffers import Buffer
from nbsky.widgets.shader.channels import Channel
from nbsky.widgets.transport.assets import SAMPLED_SIDE

_RECORDS: dict[str, Any] = {"channel": Channel, "buffer": Buffer}


class Writer:
    """Anything but a plain value or a list becomes an object with one key, which says what it is."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}

    def _file(self, array: np.ndarray, is_picture: bool) -> str:
        name = f"arrays/{digest(array)[:16]}{'.png' if is_picture and array.dtype == np.uint8 else '.npy'}"
        if name not in self.files:
            file = io.BytesIO()
            if name.endswith(".png"):
                Image.fromarray(array).save(file, "png", compress_level=3)
            else:
                np.save(file, array, allow_pickle=False)
            self.files[name] = file.getvalue()
        return name

    def write(self, value: Any) -> Any:
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, list | tuple):
            return list(map(self.write, value))
        if isinstance(value, Mapping):
            return {"dict": {name: self.write(each) for name, each in value.items()}}
        if isinstance(value, np.ndarray | np.generic):
            return {"array": self._file(value, False)} if isinstance(value, np.ndarray) else value.item()
        if isinstance(value, FlatPicture):
            return {"picture": self._file(value.pixels(), True)}
        if isinstance(value, Sky):
            faces = value.faces(SAMPLED_SIDE if max(value.size) > 4 * SAMPLED_SIDE else None)
            return {"sky": {name: self._file(face, True) for name, face in faces.items()}}
        for kind, record in _RECORDS.items():
            if type(value) is record:
                return {kind: {each.name: self.write(getattr(value, each.name)) for each in fields(record)}}
        return self._geometry(value)

    def _geometry(self, value: Any) -> Any:
        import pythreejs

        from nbsky.widgets.scene.model import Model
        from nbsky.widgets.scene.reader import kind_of

        if isinstance(value, Model):
            return self._model(value)
        if not isinstance(value, pythreejs.ThreeWidget):
            raise ValueError(f"A sealed exercise cannot hold a {type(value).__name__}.")
        names = (name for name in value.trait_names(sync=True) if not name.startswith("_") and name != "type")
        traits = {name: self.write(getattr(value, name)) for name in names if not value.traits()[name].read_only}
        return {"three": [kind_of(value), traits]}

    def _model(self, model: Any) -> Any:
        from nbsky.widgets.scene.methods import quaternion

        if model.children or any(play["clip"] is not None for play in model._plays):
            raise ValueError("A sealed exercise's model stands still and has no children. Stop its clips first.")
        self.files[name := f"models/{model._file.key[:16]}.glb"] = model._file.content
        place = {"position": model.position, "quaternion": quaternion(model), "scale": model.scale, "up": model._axis}
        return {"model": [name, {trait: self.write(each) for trait, each in place.items()}]}


def read(value: Any, file: Callable[[str], bytes]) -> Any:
    """Undoes `Writer.write`."""
    if not isinstance(value, dict):
        return [read(each, file) for each in value] if isinstance(value, list) else value

    def array(name: str) -> np.ndarray:
        data = io.BytesIO(file(name))
        return np.asarray(Image.open(data, formats=["png"])) if name.endswith(".png") else np.load(data)

    def each_of(values: dict[str, Any]) -> dict[str, Any]:
        return {name: read(each, file) for name, each in values.items()}

    ((kind, content),) = value.items()
    if kind in ("array", "picture"):
        return array(content) if kind == "array" else open_picture(array(content))
    if kind == "sky":
        faces = {name: array(each) for name, each in content.items()}
        return Sky.open(faces, "faces", faces["front"].dtype != np.uint8)
    if kind == "model":
        from nbsky.widgets.scene.model import Model

        return Model(file(content[0]), **each_of(content[1]))
    if kind == "three":
        import pythreejs

        if not issubclass(made := getattr(pythreejs, content[0]), pythreejs.ThreeWidget):
            raise TypeError(content[0])
        return made(**each_of(content[1]))
    return each_of(content) if kind == "dict" else _RECORDS[kind](**each_of(content))
