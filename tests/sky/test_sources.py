"""Paths, folders, zips, URLs and objects in memory."""

import gzip
import http.server
import io
import threading
import zipfile
import zlib

import numpy as np
import pytest
from PIL import Image

from nbsky.sky import Sky, SkyError, limits
from tests.sky.specimens import (
    WORDS,
    assert_shows_scene,
    cylinder_directions,
    encoded,
    face_directions,
    faces,
    gpano,
    panorama,
    photo,
    png_header,
    sheet,
    textured,
    tiles,
    write_faces,
)

FILES = [f"{name}.png" for name in WORDS]
GL = "R L U D F B"
RING = "F R B L U D"


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def face_members(prefix, seed=0):
    return {f"{prefix}{name}.png": encoded(face) for name, face in faces(seed=seed).items()}


@pytest.mark.parametrize(
    ("pattern", "words", "letters"),
    [
        ("{}.png", "px nx py ny pz nz", GL),
        ("Sky{}.PNG", "PosX NegX PosY NegY PosZ NegZ", GL),
        ("my sky - {}.bmp", "pos-x neg-x pos-y neg-y pos-z neg-z", GL),
        ("dark-s_{}_2k.tga", "xpos xneg ypos yneg zpos zneg", GL),
        ("cube.{}.tif", "positive_x negative_x positive_y negative_y positive_z negative_z", GL),
        ("sky_{}.png", "+X -X +Y -Y +Z -Z", GL),
        ("sky-{}.png", "x+ x- y+ y- z+ z-", GL),
        ("Tycho_{}.png", "px mx py my pz mz", GL),
        ("rooftop_left_bank_{}.png", "front right back left top bottom", RING),
        ("Sunny{}Tex.png", "Front Right Back Left Up Down", RING),
        ("space_{}.png", "right1 left2 top3 bottom4 front5 back6", GL),
        ("Dusk_Cam_{}.png", "0_Front+Z 2_Left+X 1_Back-Z 3_Right-X 4_Up+Y 5_Down-Y", RING),
        ("DESERT{}.TGA", "RT FT LF BK UP DN", RING),
        ("pano_{}.png", "f r b l u d", RING),
        ("{}.png", "north east south west up down", RING),
        ("panorama_{}.png", "0 1 2 3 4 5", RING),
        ("sky2_{}.png", "0001 0002 0003 0004 0005 0006", RING),
        ("94284d43be78f00e{}.png", " _1 _2 _3 _4 _5", GL),
        ("día ({}).png", "1 2 3 4 5 6", RING),
    ],
)
def test_face_names_as_people_write_them(tmp_path, pattern, words, letters):
    paths = write_faces(tmp_path, [pattern.format(word) for word in words.split(" ")], letters)
    for source in (tmp_path, paths[0], str(paths[3])):
        sky = Sky.open(source)
        assert sky.layout != "custom"
        assert_shows_scene(sky)


def test_clutter_around_a_sky_is_ignored(tmp_path):
    members = face_members("pack/textures/sky_") | {
        "pack/readme.txt": b"hello",
        "pack/Preview.jpg": encoded(panorama(), "jpeg"),
        "pack/sky.jpg": encoded(photo((400, 300)), "jpeg"),
        "pack/title.png": encoded(photo((300, 60))),
        "pack/textures/sky_up.jpg": encoded(faces()["up"], "jpeg"),
        "pack/textures/._sky_up.png": b"\0\5\x16\7",
        "__MACOSX/pack/textures/sky_up.png": b"\0\5\x16\7",
    }
    (tmp_path / "pack.zip").write_bytes(zipped(members))
    zipfile.ZipFile(tmp_path / "pack.zip").extractall(tmp_path / "unpacked")
    windows = zipped({name.replace("/", "\\"): content for name, content in members.items()})
    for source in (tmp_path / "pack.zip", tmp_path / "unpacked", windows, io.BytesIO(windows)):
        assert np.array_equal(Sky.open(source).faces()["up"], faces()["up"])


@pytest.mark.parametrize("picture", [panorama(), sheet(". U . . / L F R B / . D . .")])
def test_a_folder_with_one_sky_among_photos(tmp_path, picture):
    Image.fromarray(picture).save(tmp_path / "a.png")
    Image.fromarray(photo((400, 300))).save(tmp_path / "b.png")
    assert_shows_scene(Sky.open(tmp_path))


def test_several_skies_are_listed_and_each_line_opens(tmp_path):
    members = face_members("day/") | face_members("night_", 1) | {"wide.png": encoded(panorama(256, 2))}
    (tmp_path / "all.zip").write_bytes(zipped(members))
    zipfile.ZipFile(tmp_path / "all.zip").extractall(tmp_path / "all")
    for source in (tmp_path / "all.zip", tmp_path / "all"):
        with pytest.raises(SkyError, match="several skies") as caught:
            Sky.open(source)
        lines = sorted(str(caught.value).splitlines()[1:])
        assert len(lines) == 3
        for seed, line in enumerate(lines):
            assert_shows_scene(Sky.open(line.strip().removesuffix(" (six faces)")), seed=seed)
        assert_shows_scene(Sky.open(source / "day"))


@pytest.mark.parametrize(("count", "stereo"), [(6, False), (4, True), (6, True)])
def test_numbered_panoramas_are_not_faces(tmp_path, count, stereo):
    for seed in range(count):
        Image.fromarray(np.vstack([panorama(256, seed)] * (1 + stereo))).save(tmp_path / f"trip_{seed}.png")
    assert_shows_scene(Sky.open(tmp_path / "trip_2.png"), seed=2)
    with pytest.raises(SkyError, match="several skies"):
        Sky.open(tmp_path)


def test_shadertoys_cube_maps_need_no_edges_and_leave_other_sets_alone(tmp_path):
    colors = {name: np.full((16, 16, 3), 40 * index, np.uint8) for index, name in enumerate(WORDS)}
    paths = write_faces(tmp_path, [f"a{suffix}.jpg" for suffix in ("", "_1", "_2", "_3", "_4", "_5")], GL, colors)
    for source in (paths[0], paths[4], tmp_path, zipped({path.name: path.read_bytes() for path in paths})):
        sky = Sky.open(source)
        assert (sky.layout, [face[8, 8, 0] for face in sky.faces().values()]) == (
            "shadertoy",
            [0, 40, 80, 120, 160, 200],
        )
    paths[2].unlink()
    with pytest.raises(SkyError, match="No '2' face"):
        Sky.open(paths[0])
    for first in (0, 1):
        write_faces(tmp_path / str(first), [f"b_{first + number}.png" for number in range(6)])
        Image.fromarray(photo((48, 48))).save(tmp_path / str(first) / "b.png")
        assert_shows_scene(Sky.open(tmp_path / str(first)))


@pytest.mark.parametrize(
    "name", ["Northumberland.png", "Thumb_Butte.png", "iconic.png", "Logos Island.png", "previewing/hall.png"]
)
def test_a_sky_is_no_preview_for_a_word_in_its_name(name):
    with pytest.raises(SkyError, match="several skies"):
        Sky.open(zipped({name: encoded(panorama(256, 1)), "lake.png": encoded(panorama())}))


@pytest.mark.parametrize(
    ("name", "width"),
    [("lake_thumb.png", 256), ("LakePreview2.png", 256), ("thumbnails/a.png", 256), ("my new screenshot.png", 64)],
)
def test_previews_are_passed_over(name, width):
    assert_shows_scene(Sky.open(zipped({name: encoded(panorama(width, 1)), "lake.png": encoded(panorama())})))


@pytest.mark.parametrize("kind", ["band", "sweep", "photosphere", "unclear strip"])
def test_every_kind_of_sky_counts_in_a_folder(kind):
    other = {
        "band": lambda: encoded(panorama()[32:96]),
        "sweep": lambda: encoded(textured(cylinder_directions((400, 120), 180))),
        "photosphere": lambda: encoded(panorama()[:90, :150], "jpeg", xmp=gpano((256, 128), (0, 0, 150, 90))),
        "unclear strip": lambda: encoded(np.arange(0, 240, 40, np.uint8).repeat(16)[None].repeat(16, axis=0)),
    }[kind]()
    for members in ({"lake.png": encoded(panorama())}, face_members("lake_")):
        with pytest.raises(SkyError, match="several skies"):
            Sky.open(zipped(members | {"hills.jpg": other}))


def test_a_two_to_one_photo_beside_a_sky_does_not():
    view = textured(face_directions(400)["right"][100:300])
    assert_shows_scene(Sky.open(zipped({"lake.png": encoded(panorama()), "us.png": encoded(view)})))


def test_a_glob_of_faces_that_show_no_order_goes_by_their_names(tmp_path):
    colors = {name: np.full((16, 16, 3), 40 * index, np.uint8) for index, name in enumerate(WORDS)}
    paths = write_faces(tmp_path, FILES, cube=colors)
    assert Sky.open(sorted(paths)).sample([0, 90, 0], [0, 0, 90])[:, 0].tolist() == [0, 40, 160]
    paths[1], paths[3] = paths[3], paths[1]
    assert Sky.open(paths).sample(90, 0)[0] == 120


def test_a_missing_face_is_named(tmp_path):
    paths = write_faces(tmp_path, FILES)
    paths[4].unlink()
    Image.fromarray(panorama()).save(tmp_path / "preview.png")
    five = {name: face for name, face in faces().items() if name != "up"}
    for source in (tmp_path, paths[0], five):
        with pytest.raises(SkyError, match=r"No 'up' face .* found .*front"):
            Sky.open(source)


def test_objects_in_memory():
    data = encoded(panorama())
    written = io.BytesIO()
    written.write(data)
    image = Image.open(io.BytesIO(data))
    for source in (data, memoryview(data), io.BytesIO(data), written, image, panorama(), Sky.open(data)):
        assert np.array_equal(Sky.open(source).equirect(), panorama())


def test_six_faces_of_any_kind(tmp_path):
    front, right, back, left, up, down = tiles(RING)
    mixed = [
        front,
        encoded(right),
        Image.fromarray(back),
        io.BytesIO(encoded(left)),
        up / 255,
        tmp_path / "d.png",
    ]
    Image.fromarray(down).save(mixed[5])
    named = dict(zip(["Front", "RIGHT", "back", "left", "top", "bottom"], tiles(RING), strict=True))
    for source in (mixed, named, np.stack(tiles(RING)), dict(reversed(faces().items()))):
        assert_shows_scene(Sky.open(source))


def test_a_sorted_list_of_named_files_is_put_in_order(tmp_path):
    assert_shows_scene(Sky.open(sorted(write_faces(tmp_path, FILES))))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("nowhere/sky.jpg", "not found"),
        ("", "path is empty"),
        ("ftp://localhost/sky.jpg", "not supported"),
        (None, "NoneType"),
        ([1, 2], "needs six"),
        (io.StringIO("x"), "'rb'"),
        (zipped({"readme.txt": "x"}), "no pictures"),
        (zipped({"a.png": encoded(photo((40, 30))), "b.png": encoded(photo((40, 30)))}), "No sky in"),
        (zipped(face_members(""))[:-30], "truncated or damaged"),
        (faces() | {"side": None}, "more than the six"),
    ],
    ids=lambda value: value if isinstance(value, str) else type(value).__name__,
)
def test_bad_sources(source, message):
    with pytest.raises(SkyError, match=message):
        Sky.open(source)


def test_limits_are_checked_before_decoding(tmp_path, monkeypatch):
    radiance = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 30000 +X 60000\n"
    huge = np.broadcast_to(np.uint8(0), (30000, 60000, 3))
    for source in (png_header(60000, 30000), radiance, huge, [png_header(12000, 12000)] * 6):
        with pytest.raises(SkyError, match=r"too large.*limit"):
            Sky.open(source)
    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    monkeypatch.setattr(limits, "MAX_ENTRIES", 5)
    (tmp_path / "big.png").write_bytes(bytes(10_001).join([b"\x89PNG", b""]))
    for source in (zipped({"sky.png": bytes(10_001)}), tmp_path / "big.png", io.BytesIO(bytes(10_001))):
        with pytest.raises(SkyError, match=r"too large.*limit"):
            Sky.open(source)
    with pytest.raises(SkyError, match="limit of 5 files"):
        Sky.open(zipped(dict.fromkeys(FILES, b"")))


@pytest.fixture(scope="module")
def server():
    released = threading.Event()
    picture = encoded(panorama())

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path == "/silent":
                released.wait()
                return
            bodies = {
                "/my%20sky?v=1": picture,
                "/zip": zipped(face_members("a/")),
                "/page": b"<!DOCTYPE html>" * 9,
                "/gzip": gzip.compress(picture[:999]) + gzip.compress(picture[999:]),
                "/deflate": zlib.compress(picture),
                "/cut/gzip": gzip.compress(picture)[:-99],
                "/bomb/gzip": gzip.compress(picture + bytes(10**7)),
            }
            body = bodies.get(self.path, picture)
            self.send_response({"/moved": 302, "/gone?token=secret": 404}.get(self.path, 200))
            self.send_header("Location", "/zip")
            if self.path.endswith(("gzip", "deflate", "br")):
                self.send_header("Content-Encoding", self.path.rpartition("/")[2])
            if self.path != "/endless":
                self.send_header("Content-Length", {"/huge": 10**11, "/cut": 10**6}.get(self.path, len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as httpd:
        threading.Thread(target=httpd.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{httpd.server_port}"
        released.set()
        httpd.shutdown()


@pytest.mark.parametrize("path", ["/my sky?v=1", "/zip", "/moved", "/endless", "/gzip", "/deflate"])
def test_urls(server, path):
    assert_shows_scene(Sky.open(server + path))


def test_a_slow_download_shows_a_progress_bar(server, monkeypatch, capsys):
    monkeypatch.setattr("nbsky.sky.io.finding.download._QUIET_SECONDS", 0)
    Sky.open(server + "/sky.png")
    assert "sky.png: 100%" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("/gone?token=secret", "404"),
        ("/huge", "too large"),
        ("/cut", "truncated"),
        ("/cut/gzip", "truncated"),
        ("/br", "br encoding"),
        ("/page", "web page"),
        ("/silent", "timed out"),
    ],
)
def test_bad_urls(server, monkeypatch, path, message):
    if path == "/silent":
        monkeypatch.setattr(limits, "TIMEOUT", 0.1)
    with pytest.raises(SkyError, match=message) as caught:
        Sky.open(server + path)
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize(("path", "limit"), [("/endless", 1000), ("/bomb/gzip", 10**6)])
def test_a_download_of_unknown_length_stops_at_the_limit(server, monkeypatch, path, limit):
    monkeypatch.setattr(limits, "MAX_BYTES", limit)
    with pytest.raises(SkyError, match="too large"):
        Sky.open(server + path)
