"""What an upload says. tests/browser/test_upload.py has the button."""

import io
import re

import numpy as np
import pytest
from PIL import Image

from nbsky import Upload


def png(width, height):
    file = io.BytesIO()
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (height, width, 3), "uint8")).save(file, "PNG")
    return file.getvalue()


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"photo.png": png(47, 30)}, 'ordinary photo.*"read as"'),
        ({"square.png": png(30, 30)}, 'is square.*"read as"'),
        ({f"{name}.png": png(8, 8) for name in ("front", "back", "left", "right", "up")}, "No 'down' face"),
        ({"robot.FBX": b"Kaydara FBX Binary  \0"}, "FBX format. nbsky reads glTF, GLB"),
        ({"robot.dae": b"<xml>", "skin.png": png(8, 8)}, "DAE format"),
        ({"depth.pfm": b"Pf 1 1 -1 0000"}, "holds plain numbers, not a sky.$"),
    ],
)
def test_an_error_names_the_cause_and_nothing_that_only_code_can_do(files, words):
    upload = Upload()
    message = {"id": 1, "offset": 0, "names": list(files), "sizes": list(map(len, files.values()))}
    upload._handle_custom_msg({"type": "chunk", **message}, [memoryview(b"".join(files.values()))])
    assert upload.sky is None and re.search(words, upload.status)
    assert not re.search(r"=|\b[Pp]ass\b", upload.status)
