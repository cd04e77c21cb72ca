import pytest

from nbsky.glsl import Program, includes
from nbsky.glsl.includes import gather


@pytest.fixture
def folder(tmp_path):
    for name, text in {
        "own/a.glsl": '#include "deep/b.GLSL"',
        "own/deep/b.GLSL": '#include "../a.glsl"\r\n#include "lib/c.glsl"\r\nuniform float b; // 2',
        "own/passwords.txt": "secret",
        "lib/c.glsl": "uniform float c; // 3",
        "outside.glsl": "secret",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode("utf-8-sig"))
    return tmp_path.resolve()


def test_files_come_from_beside_their_includer_and_from_named_folders(folder):
    source = '#include "a.glsl"\n// #include "no.glsl"\n#include <lib\\c.glsl>'
    found = gather([source], [folder / "own", folder / "lib"])
    assert set(found.files) == {"a.glsl", "deep/b.GLSL", "lib/c.glsl"} and str(folder) not in repr(found)
    assert {name: each.default for name, each in Program(source, includes=found).uniforms.items()} == {"b": 2, "c": 3}


@pytest.mark.parametrize("path", ["../outside.glsl", "outside.glsl", "{}/outside.glsl", "link.glsl", "passwords.txt"])
def test_nothing_else_is_read(folder, path):
    (folder / "own/link.glsl").symlink_to(folder / "outside.glsl")
    found = gather([f'#include "{path.format(folder)}"'], [folder / "own"])
    assert not found.files and "error" in found.links[""][path.format(folder)]


def test_two_files_of_one_name_stay_apart(folder):
    (folder / "lib/a.glsl").write_text("other")
    (folder / "lib/c.glsl").write_text('#include "a.glsl"')
    found = gather(['#include "a.glsl"\n#include "c.glsl"'], [folder / "own", folder / "lib"])
    assert found.files[found.named("c.glsl", "a.glsl")] == "other" != found.files[found.named("image", "a.glsl")]


def test_too_much_is_refused(folder, monkeypatch):
    monkeypatch.setattr(includes, "MAX_BYTES", 10)
    assert "over 10 bytes" in gather(['#include "a.glsl"'], [folder / "own"]).links[""]["a.glsl"]["error"]


def test_macros_that_double_for_ever_are_cut_short():
    doubling = "".join(f"#define M{at} M{at + 1} + M{at + 1}\n" for at in range(60))
    assert list(Program(f"uniform float x;\n{doubling}#if M0\n#endif").uniforms) == ["x"]
