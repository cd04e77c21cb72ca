"""Videos and sounds, read with no browser."""

import io
import json

import numpy as np
import psutil
import pytest

from nbsky import Channel, Layer, Sequence, Sky, SkyError
from nbsky.media.opening import open_media
from tests.browser.picture import difference
from tests.media import specimens
from tests.media.specimens import RATE, number_in, numbered, read_video, spherical, tone, write_sound, write_video

KINDS = {
    "h264.mp4": {"g": 12, "bf": 3, "sc_threshold": 0},
    "open-gop.MOV": {"x264-params": "keyint=12:bframes=3:open-gop=1:scenecut=0:b-adapt=0"},
    "hevc.mp4": {"codec": "libx265", "x265-params": "keyint=12:log-level=none"},
    "vp9.webm": {"codec": "libvpx-vp9", "g": 12},
    "vp8.webm": {"codec": "libvpx", "b": "1M"},
    "444.mp4": {"pixels": "yuv444p"},
    "x264.avi": {"g": 12, "bf": 3},
    "mjpeg.avi": {"codec": "mjpeg", "pixels": "yuvj420p"},
}


@pytest.fixture(scope="module")
def sky():
    return Sky.open(Sky.daylight(size=512).equirect(512))


@pytest.mark.parametrize("name", KINDS)
def test_every_frame_is_found_and_every_rendition_holds_them_all(tmp_path, name):
    path = write_video(tmp_path / name, numbered(50), fps=24, **KINDS[name])
    frames, video = Sequence(path), open_media(path.read_bytes())
    assert (len(frames), frames.fps) == (50, 24)
    order = [49, 0, 13, 12, 11, 35, 36, -2]
    assert [number_in(frames[at].sample(0, 0)) for at in order] == [at % 50 for at in order]
    renditions = video.info()["renditions"]
    assert (renditions[0]["name"] == "own") == (name[:3] not in ("vp8", "444", "mjp", "x26"))
    for each in renditions:
        segments = [video.part(f"{each['name']} {at}").data for at in range(len(each["cuts"]))]
        seen = [frame for segment in segments for frame in read_video(io.BytesIO(segment))]
        assert [number_in(frame[32, 64]) for frame in seen] == list(range(50))


def test_a_slice_is_a_shorter_video_with_its_sound(tmp_path):
    sound = np.concatenate([tone(300, 2), tone(900, 2)])
    frames = Sequence(write_video(tmp_path / "a.mp4", numbered(40), fps=10, sound=sound))
    clip = frames[10:][10:]
    assert (len(clip), clip.fps, number_in(clip[3].sample(0, 0))) == (20, 10, 23)
    video = Channel(clip).source
    assert [number_in(frame[32, 64]) for frame in read_video(io.BytesIO(video.part("h264 1").data))] == [*range(30, 40)]
    assert specimens.pitch_of(*specimens.read_sound(io.BytesIO(video.part("sound 0").data))) == pytest.approx(
        900, abs=2
    )
    assert [number_in(each.sample(0, 0)) for each in frames[::-13]] == [39, 26, 13, 0]
    assert number_in(Layer(clip)._frames[1].field.values[5, 5]) == 21


def test_uneven_frames_keep_their_times(tmp_path):
    video = open_media(write_video(tmp_path / "a.mp4", numbered(4), stamps=[0, 40, 500, 540], bf=0))
    assert np.frombuffer(video.part("starts").data).tolist() == pytest.approx([0, 0.04, 0.5, 0.54])


def test_a_page_gets_only_pictures_and_sound(tmp_path):
    path = write_video(
        tmp_path / "a.mp4",
        numbered(5),
        sound=tone(440, 1),
        metadata={"location": "+48.8577+002.2950/", "title": "Kestrel"},
    )
    assert all(
        secret in path.read_bytes() for secret in (b"loci", b"Kestrel", b"x264 - core")
    )  # The last is in a frame.
    video = open_media(path)
    sent = b"".join(video.part(name).data for name in video.parts_from(0)) + json.dumps(video.info()).encode()
    assert not any(secret in sent for secret in (b"loci", b"48.8577", b"Kestrel", b"x264 - core"))


def test_spherical_metadata_says_the_pose_the_eye_and_the_part(tmp_path, sky):
    def opened(pixels, **tags):
        return Sequence(spherical(write_video(tmp_path / "a.mp4", [pixels], crf=5), **tags))[0]

    pixels = sky.equirect(512)
    assert (
        difference(opened(sky.rotated(40, 20, 10).equirect(512), pose=(40, 20, 10)).equirect(256), sky.equirect(256))
        < 3
    )
    for stereo, join in ((1, np.vstack), (2, np.hstack)):
        assert difference(opened(join([pixels, 255 - pixels]), stereo=stereo).equirect(512), pixels) < 2.5
    assert opened(pixels[32:, 128:384], crop=(0.125, 0, 0.25, 0.25)).span == (-90, 90, 67.5, -90)
    assert opened(pixels[:, :400]).layout == "equirect"
    for caps in ("000000", "002200"):  # As FFmpeg writes the sheet, and as the specification has it.
        sheet = specimens.through_filter(pixels, "v360", f"e:c3x2:out_frot={caps}:w=384:h=256")
        assert difference(opened(sheet, cube=True).equirect(256), sky.equirect(256)) < 3


def test_youtubes_sheet_is_told_by_its_edges_and_an_ordinary_video_is_refused(tmp_path, sky):
    sheet = specimens.through_filter(sky.equirect(1024), "v360", "e:eac:w=640:h=360")
    frames = Sequence(write_video(tmp_path / "a.mp4", [0 * sheet, sheet], crf=5))
    assert frames[1].layout == "eac" and difference(frames[1].equirect(256), sky.equirect(256)) < 3
    flat = write_video(tmp_path / "b.mp4", [sky.view(size=(640, 360))])
    with pytest.raises(SkyError, match=r"ordinary video.*layout='equirect'"):
        Sequence(flat)[0]
    assert Sequence(flat, span=(100, 70))[0].span == (-50, 50, 35, -35)


def test_a_phones_upright_video_is_upright_in_every_way(tmp_path):
    pixels = np.zeros((32, 64, 3), np.uint8)
    pixels[:, :32] = 255
    video = open_media(specimens.held_upright(write_video(tmp_path / "a.mp4", [pixels])))
    for seen in (video.pixels(0), read_video(io.BytesIO(video.part(video.parts_at(0)[0]).data))[0]):
        assert difference(seen, np.rot90(pixels, -1)) < 2


@pytest.mark.parametrize(("curve", "paper"), [("arib-std-b67", 0.75), ("smpte2084", 0.58)])
def test_broadcast_hdr_shows_paper_as_nearly_white(tmp_path, curve, paper):
    grey = [np.full((16, 32, 3), round(255 * paper), np.uint8)]
    video = open_media(write_video(tmp_path / "a.mp4", grey, **{"x264-params": f"transfer={curve}"}))
    assert video.pixels(0)[8, 8].tolist() == pytest.approx([236] * 3, abs=4)
    assert video.parts_at(0) == ["h264 0"]


@pytest.mark.parametrize("suffix", [".wav", ".MP3", ".flac", ".m4a", ".ogg"])
def test_pieces_of_sound_are_the_same_in_any_order(tmp_path, suffix):
    seconds = np.arange(5 * RATE) / RATE
    sweep = 0.5 * np.sin(2 * np.pi * (100 + 20 * seconds) * seconds)
    sound = open_media(write_sound(tmp_path / f"a{suffix}", sweep))
    pieces = {at: specimens.read_sound(io.BytesIO(sound.part(f"sound {at}").data))[0] for at in (2, 0, 1)}
    joined = np.concatenate([pieces[at] for at in range(3)])
    assert sound.timing.duration == pytest.approx(5, abs=0.06) and len(joined) == 6 * RATE
    assert np.abs(joined[: 5 * RATE] - sweep).mean() < 0.02 and not joined[round(5.1 * RATE) :].any()


def test_no_file_is_held_open(tmp_path):
    frames = Sequence(write_video(tmp_path / "a.mp4", numbered(30)))
    assert number_in(frames[3].sample(0, 0)) == 3
    assert not [each for each in psutil.Process().open_files() if each.path.endswith("a.mp4")]


def test_bad_files_are_named(tmp_path):
    path = write_video(tmp_path / "a.mp4", numbered(3))
    frames, whole = Sequence(path), path.read_bytes()
    last = frames[2]
    path.write_bytes(whole[: len(whole) // 2])
    with pytest.raises(SkyError, match=r"a\.mp4 has changed"):
        last.sample(0, 0)
    with pytest.raises(SkyError, match=r"a\.mp4 is truncated"):
        Sequence(path)
    with pytest.raises(SkyError, match="no video"):
        Sequence(write_sound(tmp_path / "a.m4a", tone(440, 0.1)))
    (tmp_path / "list.mp4").write_text(f"ffconcat version 1.0\nfile {tmp_path / 'a.m4a'}\n")
    with pytest.raises(SkyError, match="not a picture"):
        open_media(tmp_path / "list.mp4")
    with pytest.raises(SkyError, match="3D texture of 5000"):
        open_media(np.zeros((5, 5, 5000), np.uint8))


def test_damage_anywhere_is_a_sky_error_or_nothing(tmp_path):
    random = np.random.default_rng(0)
    for name, options in (("a.mp4", {}), ("a.webm", {"codec": "libvpx-vp9"})):
        whole = np.frombuffer(
            write_video(tmp_path / name, numbered(6, (32, 16)), sound=tone(440, 0.2), **options).read_bytes(), "u1"
        )
        for _ in range(40):
            data = whole.copy()
            data[random.integers(12, len(data), 6)] = random.integers(0, 256, 6)
            try:
                reel = open_media(data.tobytes())
                for part in [*list(dict.fromkeys(reel.parts_from(0)))[:4], "frame 0"]:
                    reel.part(part)
            except SkyError:
                pass
