import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbsky.glsl import Program

CASES = json.loads(Path(__file__).with_name("uniforms.json").read_text())
MAIN = "\nvoid mainImage(out vec4 c, in vec2 p) { c = vec4(1); }"


def uniforms(code, **options):
    return Program(code + MAIN, **options).uniforms


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["code"][:50])
def test_the_cases_that_the_frontend_reads_too(case):
    found = uniforms(case["code"], common=case.get("common", ""), buffers={"A": case.get("A", "") + MAIN})
    assert set(found) == set(case["uniforms"])
    for name, expected in case["uniforms"].items():
        assert json.loads(json.dumps({key: getattr(found[name], key) for key in expected})) == expected


def test_a_default_has_its_uniforms_type():
    found = uniforms("uniform float a; // 1\nuniform int b; // 1.0\nuniform bvec2 c; // 1")
    assert repr([each.default for each in found.values()]) == "[1.0, 1, (True, True)]"


finite = st.floats(-1e30, 1e30)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(finite, finite, finite)
def test_numbers_survive_the_comment(default, a, b):
    uniform = uniforms(f"uniform float x; // {default!r} in [{a!r}, {b!r}]")["x"]
    assert uniform.default == default
    assert abs(a - b) < 1e-30 or [uniform.low, uniform.high] == sorted((a, b))
