import json

import pytest

from nbsky.glsl.shadertoy import Input, read_exports

SAMPLER = {"filter": "nearest", "wrap": "repeat", "vflip": "true"}


def shader(kind, path, first, second, names=("", "")):
    """Buffer B, listed first, reads Buffer A. `kind` and `path` are what this flavour calls those fields."""
    reads = [{kind: "buffer", "id": first, "channel": 2, "sampler": SAMPLER}]
    media = [{kind: "texture", path: "/media/a/1.png", "id": 5, "channel": 0, "sampler": {"vflip": False}}]
    passes = [
        {"type": "image", "code": "i", "inputs": media, "outputs": [{"id": 37}]},
        {"type": "buffer", "code": "b", "name": names[1], "inputs": reads, "outputs": [{"id": second}]},
        {"type": "buffer", "code": "a", "name": names[0], "inputs": [], "outputs": [{"id": first}]},
        {"type": "common", "code": "c"},
        {"type": "sound", "code": "s"},
        {"type": "hologram", "code": "h"},
    ]
    return {"info": {"name": "Test"}, "renderpass": passes}


@pytest.mark.parametrize(
    "document",
    [
        {"Shader": shader("ctype", "src", 257, 258)},
        shader("type", "filepath", "4dXGR8", "XsXGR8"),
        [shader("type", "filepath", "other", "ids", ("Buffer A", "Buf B"))],
        {"userName": "someone", "shaders": [shader("type", "filepath", "4dXGR8", "XsXGR8")]},
    ],
)
def test_every_flavour_reads_alike(document):
    [export] = read_exports(json.dumps(document))
    assert (export.name, export.skipped) == ("Test", ["the hologram pass"])
    assert export.sources == {"image": "i", "A": "a", "B": "b", "common": "c", "sound": "s"}
    assert export.inputs["B"] == {2: Input("buffer", "A", "nearest", "repeat", None)}
    assert export.inputs["image"] == {0: Input("texture", "/media/a/1.png", flip=False)}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('{"Shader": ', "not valid JSON"),
        ('{"Error": "Shader not found"}', "Shader not found"),
        ('{"cells": []}', "lacks the field 'renderpass'"),
        ("[]", "no shader"),
        ("[1]", "not laid out"),
        ('{"renderpass": [{"type": "sound", "code": ""}]}', "no Image pass"),
        ('{"renderpass": [{"type": "image", "code": null}]}', "not text"),
        (json.dumps({"renderpass": [{"type": "buffer", "code": ""}] * 5}), "more than four buffers"),
    ],
)
def test_other_json_is_refused_with_the_reason(text, reason):
    with pytest.raises(ValueError, match=reason):
        read_exports(text)
