"""Folders, zips, patterns and lists as sequences."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from nbsky import Layer, Sequence, Sky, Skybox, SkyError
from nbsky.media.sequence import open_skies
from nbsky.sky.io.finding.entries import Entry
from tests.media.specimens import number_in, numbered

pytestmark = pytest.mark.usefixtures("models")
NAMES = ["Dawn.PNG", "shot2.jpg", "shot10.png", "west/1.tga"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "skies/west").mkdir(parents=True)
    for name, pixels in zip(NAMES, numbered(4), strict=True):
        Image.fromarray(pixels).save(tmp_path / "skies" / name)
    for name in ("._shot2.jpg", "readme.txt"):
        (tmp_path / "skies" / name).write_text("litter")
    Image.new("RGB", (80, 45)).save(tmp_path / "skies/photo.png")
    Image.new("RGB", (32, 16)).save(tmp_path / "skies/preview.png")
    return tmp_path / "skies"


def numbers(sequence):
    return [number_in(sky.sample(0, 0)) for sky in sequence]


def test_a_folder_a_zip_and_a_pattern_are_in_natural_order(folder, monkeypatch):
    archive = Path(shutil.make_archive(str(folder), "zip", folder))
    for source in (folder, archive, archive.read_bytes(), f"{folder}/**/*"):
        skies = open_skies(source)
        assert (skies.names, numbers(skies), skies.fps) == (NAMES, [0, 1, 2, 3], None)
    monkeypatch.chdir(folder)
    later = Sequence("shot%d.*", fps=2)
    monkeypatch.chdir("..")
    assert (numbers(later), numbers(skies[::-2]), skies[1:3].names) == ([1, 2], [3, 1], NAMES[1:3])
    assert numbers(Sequence(np.stack(numbered(3)))) == numbers(Sequence(iter(numbered(3)))) == [0, 1, 2]
    assert Sequence({"noon": Sky.grid()}).names == ["noon"]


def test_six_faces_are_one_frame_and_one_sky_stays_a_sky(folder, tmp_path):
    pack = tmp_path / "pack"
    Sky.grid().save(pack / "grid.png", "gl", 64)
    Image.new("RGB", (32, 16)).save(pack / "look.png")
    assert open_skies(pack).layout == "gl"
    shutil.copytree(pack, folder, dirs_exist_ok=True)
    skies = Sequence(folder)
    assert skies.names[:3] == ["Dawn.PNG", "grid", "look.png"] and skies[1].layout == "gl"


def test_a_bad_file_is_named_and_skipped(folder):
    (folder / "empty.hdr").touch()
    (folder / "shot10.png").write_bytes((folder / "shot10.png").read_bytes()[:60])
    with pytest.warns(UserWarning, match=r"empty\.hdr is empty"):
        box = Skybox(folder, frame=1)
    with pytest.warns(UserWarning, match=r"shot10\.png is truncated") as caught:
        box.frame += 1
        assert (box.frame, number_in(box.sky.sample(0, 0))) == (3, 3)
        box.frame -= 1
        assert (box.frame, numbers(box.sequence)) == (1, [0, 1, 3])
    assert len(caught) == 3
    with pytest.raises(SkyError, match=r"shot10\.png"):
        box.sequence[2]


def test_ten_thousand_frames_read_as_few_files_as_ten(tmp_path, monkeypatch):
    Image.fromarray(numbered(1)[0]).save(tmp_path / "f0.png")
    for number in range(1, 10_000):
        (tmp_path / f"f{number}.png").hardlink_to(tmp_path / "f0.png")
    read, real = set(), Entry.open
    monkeypatch.setattr(Entry, "open", lambda entry: read.add(entry.path.name) or real(entry))
    box = Skybox(tmp_path, frame=-1)
    assert (box.frame, box.sequence.names[9_999]) == (9_999, "f9999.png") and len(read) <= 4


def test_frame_is_checked_and_a_sky_ends_the_sequence(folder):
    box = Skybox(folder, yaw=10, playing=True)
    for wrong in (4, 1.5, "1", True):
        with pytest.raises(Exception, match="from 0 to 3"):
            box.frame = wrong
    box.frame = np.int64(2)
    box.sky = None
    assert (box.frame, len(box.sequence)) == (2, 4)
    box.sky = box.sequence[1]
    assert (box.frame, box.playing, box.sequence, box.yaw, box._reel) == (0, False, None, 10, None)
    with pytest.raises(SkyError, match="has no frames"):
        Sequence(f"{folder}/*.exr")


def test_a_layer_keeps_its_range_and_colours(tmp_path):
    ramp = np.linspace(1, 2, 32).reshape(4, 8)
    for number in range(3):
        np.save(tmp_path / f"depth{number}.npy", ramp * (number + 1))
    assert Layer(Sequence(tmp_path))._shown()[0]["extent"] == [1, 6]
    layer = Layer(ramp, "magma", opacity=0.3)
    before = layer._shown()[0]
    layer.data = 5 * ramp
    assert layer._shown()[0] == before and layer.opacity == 0.3 and (layer.data == 5 * ramp).all()
    with pytest.raises(SkyError):
        layer.data = np.zeros(7)
    assert (layer.data == 5 * ramp).all()

    mask = Layer(np.eye(4, 8, dtype=int) * 5)
    colors = mask._shown()[0]["colors"]
    mask.data = np.eye(4, 8, dtype=int) * 2
    assert mask._shown()[0]["labels"] == [["0", ""], ["5", ""], ["2", ""]] and mask._shown()[0]["colors"].startswith(
        colors
    )


def test_an_export_refuses_a_sequence_past_its_limit(folder, tmp_path, monkeypatch):
    monkeypatch.setattr("nbsky.output.description.MAX_REEL_BYTES", 100)
    with pytest.raises(SkyError, match="too large for a page"):
        Skybox(folder).to_html(tmp_path / "a.html")
    assert not (tmp_path / "a.html").exists()
