"""How a sky reaches a page: what comes unasked, what a page asks for, and what it costs the link and the GPU."""

import numpy as np
import pytest

from nbsky import Sky, Skybox
from nbsky.output import description
from tests.browser.hosts import until
from tests.browser.picture import difference, rest
from tests.sky.specimens import patchwork

SIZE = "width=320, height=200, controls=False"
WAITING = "Sharper when Python is free"

#: Counts the bytes of each texture, and fails any that would take them past `window.limit`.
MEMORY = """{
  const { prototype } = WebGL2RenderingContext, { texImage2D, texStorage2D, deleteTexture } = prototype;
  const sizes = new Map();
  window.gpuBytes = () => [...sizes.values()].reduce((sum, each) => sum + each, 0);
  const note = (gl, target, format, width, height) => {
    const isFlat = target === gl.TEXTURE_2D;
    const texture = gl.getParameter(isFlat ? gl.TEXTURE_BINDING_2D : gl.TEXTURE_BINDING_CUBE_MAP);
    const bytes = (width * height * (format === gl.RGBA16F ? 8 : 4) * (isFlat ? 1 : 6) * 4) / 3;
    sizes.delete(texture);
    if (gpuBytes() + bytes > window.limit) return -1;
    sizes.set(texture, bytes);
    window.peakBytes = Math.max(window.peakBytes ?? 0, gpuBytes());
    return width;
  };
  prototype.texImage2D = function (target, level, format, width, height, ...rest) {
    texImage2D.call(this, target, level, format, note(this, target, format, width, height), height, ...rest);
  };
  prototype.texStorage2D = function (target, levels, format, width, height) {
    texStorage2D.call(this, target, levels, format, note(this, target, format, width, height), height);
  };
  prototype.deleteTexture = function (texture) {
    sizes.delete(texture);
    deleteTexture.call(this, texture);
  };
}"""


@pytest.fixture(scope="module")
def patches(tmp_path_factory):
    """Its cubes have sides of 256, 652 and 1,304."""
    path = tmp_path_factory.mktemp("skies") / "patches.jpg"
    patchwork(4096, 2048).save(path, quality=95)
    return str(path)


def levels(lab):
    """How many tiles of each level the kernel has sent."""
    return np.bincount([int(name[0]) for name in lab.value("list(w._assets['sky'].sent)")]).tolist()


def zoom(picture, fov):
    field = picture.widget.get_by_label("fov value", exact=True)
    field.fill(str(fov))
    field.press("Enter")


def test_a_page_gets_what_its_size_needs_and_asks_for_more_as_it_zooms(lab, patches):
    sky = Sky.open(patches)
    picture = lab.show(f"w = nbsky.Skybox({patches!r}, yaw=175, pitch=10, width=320, height=200); w")
    picture.expect(sky.view(175, 10, 75, (320, 200)), 4)
    rest(lab.page)
    assert levels(lab) == [6, 24]
    before = lab.captured("w.capture()")
    assert np.median(np.abs(before - sky.view(175, 10, 75, (320, 200)).astype(int))) <= 1, "no colour is shifted"
    zoom(picture, 10)
    picture.expect(sky.view(175, 10, 10, (320, 200)), 1.5)
    until(lambda: levels(lab) == [6, 24, 96], what="while Python is free, the page fetches this zoom all round")
    zoom(picture, 75)
    picture.expect(before, 0)


def test_turning_is_sharp_while_a_cell_runs(lab, patches):
    picture = lab.show(f"w = nbsky.Skybox({patches!r}, width=320, height=200); w")
    with lab.busy(f"w.sky = Sky.open({patches!r}).mirrored(); w.yaw = 1"):
        until(lambda: picture.readout("yaw") == 1)
        picture.slide("yaw", 0.9)
        picture.slide("pitch", 0.4)
        view = picture.readout("yaw"), picture.readout("pitch"), 75, (320, 200)
        picture.expect(Sky.open(patches).mirrored().view(*view), 4)


def test_after_a_zoom_and_a_wait_turning_is_sharp_while_a_cell_runs(lab, patches):
    picture = lab.show(f"w = nbsky.Skybox({patches!r}, width=320, height=200); w")
    zoom(picture, 10)
    until(lambda: levels(lab) == [6, 24, 96])
    with lab.busy():
        picture.slide("yaw", 0.9)
        picture.expect(Sky.open(patches).view(picture.readout("yaw"), 0, 10, (320, 200)), 1.5)
        assert WAITING not in picture.widget.aria_snapshot()


def test_detail_that_must_wait_for_a_cell_says_so_and_then_comes(lab, patches):
    picture = lab.show(f"w = nbsky.Skybox(Sky.open({patches!r}).rotated(yaw=7), width=320, height=200); w")
    rest(lab.page)
    with lab.busy():
        zoom(picture, 10)
        until(lambda: WAITING in picture.widget.aria_snapshot())
    picture.expect(lab.value("w.sky.view(0, 0, 10, (320, 200))"), 1.5)
    until(lambda: WAITING not in picture.widget.aria_snapshot())


def test_a_callback_can_replace_the_sky(lab, patches):
    lab.show(f"""
        w, menu = nbsky.Skybox(Sky.grid().preview(), {SIZE}), ipywidgets.Button(description="Next")
        def skip(button):
            w.sky = {patches!r}
            w.sky = np.full((8, 16, 3), 33, "uint8")
        menu.on_click(skip)
        display(w, menu)
    """)
    lab.page.get_by_role("button", name="Next").click()
    lab.picture().expect((33, 33, 33), 0)
    assert not lab.page.errors


def test_no_message_passes_a_megabyte_and_a_large_picture_arrives_exactly(lab):
    lab.page.evaluate("probes.largest = 0")
    lab.show("""
        data = np.random.default_rng(0).random((300, 400, 4), "float32")
        faces = np.random.default_rng(0).lognormal(size=(6, 500, 500, 3)).astype("float16").astype("float32")
        sky = Sky.open(dict(zip(("front", "right", "back", "left", "up", "down"), faces)), "faces", hdr=True)
        code = '''void mainImage(out vec4 c, vec2 p) {
            c = texture(iChannel1, vec3(p.x / 250. - 1., .002, 1));
            if (p.y < 1.) c = texelFetch(iChannel0, ivec2(p.x, 299), 0);
        }'''
        channels = [nbsky.Channel(data, flip=False), nbsky.Channel(sky, filter="nearest")]
        buffers = {"A": nbsky.Buffer(code, channels)}
        white = "void main() { gl_FragColor = vec4(1); }"
        s = nbsky.Shader(white, buffers=buffers, width=400, height=16, paused=True); s
    """)
    seen = lab.captured("s.capture('A')")
    assert np.array_equal(seen[-1], lab.value("data[299]"))
    assert np.array_equal(seen[0, :, :3], lab.value("faces[0, 249, :400]"))
    assert lab.page.evaluate("probes.largest") < 1e6


@pytest.mark.parametrize(
    "view",
    [
        {"yaw": 45, "pitch": 35.3, "fov": 12, "roll": 30},
        {"yaw": 10, "pitch": -90, "fov": 25},
        {"yaw": 135, "pitch": 20, "fov": 20, "projection": "fisheye"},
        {"yaw": -45, "pitch": 35, "fov": 20, "projection": "equirect"},
        {"fov": 4, "projection": "planet"},
    ],
)
def test_tiles_meet_without_seams_or_holes(view, models):
    pitch, yaw = np.radians(np.mgrid[90:-90:1024j, -180:180:2048j])
    waves = 128 + 100 * np.sin(150 * np.cos(pitch) * np.sin(yaw)) * np.sin(150 * np.cos(pitch) * np.cos(yaw))
    sky = Sky.open(waves.astype("uint8").repeat(2, 0).repeat(2, 1))
    drawn = Skybox(sky, **view).render(size=(480, 300)).astype(int)
    assert np.abs(drawn - sky.view(size=(480, 300), **view)).max() < 20


def test_a_render_equals_a_capture_whatever_was_drawn_before(lab, patches):
    lab.show(f"w = nbsky.Skybox({patches!r}, yaw=40, fov=15, {SIZE}); w")
    first = lab.captured("w.capture()")
    lab.captured("w.capture(size=(900, 600))")
    assert np.array_equal(lab.captured("w.capture()"), first)
    box = Skybox(patches, yaw=40, fov=15, width=320, height=200)
    box.render(size=(900, 600))
    assert np.array_equal(box.render(), first)
    box.close()


def test_an_export_zooms_as_far_as_a_full_screen_needs_or_to_the_full_detail(exported, tmp_path):
    stripes = np.tile(np.arange(1000) % 4 // 2 * 255, (500, 1)).astype("uint8")
    # As fine as a panorama that is 36,000 pixels round.
    box = Skybox(stripes, span=(-5, 5, 2.5, -2.5), yaw=0, pitch=0, fov=75, width=320, height=200)
    sharpness = []
    for full_detail in (False, True):
        picture = exported(box.to_html(tmp_path / f"{full_detail}.html", full_detail=full_detail))
        zoom(picture, 1)
        rest(picture.page)
        sharpness.append(until(lambda: picture.pixels().std() > 90) if full_detail else picture.pixels().std())  # noqa: B023
    assert sharpness[0] < 60


def test_detail_fades_out_where_an_export_has_no_more(exported, monkeypatch):
    monkeypatch.setattr(description, "FULL_SCREEN", (320, 200))
    stripes = np.tile(np.arange(2048)[:, None] % 4 // 2 * 255, (1, 4096)).astype("uint8")
    picture = exported(Skybox(stripes, fov=12, width=320, height=200))
    field = picture.widget.get_by_label("yaw value", exact=True)
    field.fill("22")
    field.press("Enter")

    def fading_columns():
        contrast = picture.pixels()[..., 0].std(axis=0)
        sharp, blurred = contrast[5], contrast[-5]
        assert sharp > blurred + 40
        return (np.abs(contrast - (sharp + blurred) / 2) < 0.3 * (sharp - blurred)).sum()

    until(lambda: fading_columns() > 40)


def test_a_failed_allocation_lowers_the_detail(exported, patches):
    box = Skybox(patches, fov=40, width=320, height=200)
    expected = box.sky.view(fov=40, size=(320, 200))
    # The cube takes 14 MB, the preview 2.1 and a tile 0.6. Without the cube, the tiles in view still fit.
    exported(box, script=f"{MEMORY}; window.limit = 12e6").expect(expected, 1.5)
    picture = exported(box, script=f"{MEMORY}; window.limit = 2.6e6")
    rest(picture.page)
    assert difference(picture.expect(expected, 6), expected) > 1.5


def test_a_still_sky_is_drawn_once(lab):
    lab.run("faces = [np.full((8, 8, 3), 77, 'uint8')] * 6; earlier = nbsky.Skybox(faces)")
    rest(lab.page)
    before = lab.page.evaluate("probes.shown")
    lab.show(f"w = nbsky.Skybox(faces, {SIZE}); w").expect((77, 77, 77), 0)
    rest(lab.page)
    assert lab.page.evaluate("probes.shown") == before + 1


def test_a_bad_file_leaves_nothing_in_the_page_or_the_kernel(lab, tmp_path):
    lab.show(f"nbsky.Skybox(Sky.grid().preview(), {SIZE})")
    rest(lab.page)
    before = lab.resources()
    with pytest.raises(Exception, match="not found"):
        lab.run(f"nbsky.Skybox({str(tmp_path / 'absent.jpg')!r})")
    rest(lab.page)
    assert lab.resources() == before
    assert not lab.page.errors


def test_a_reloaded_page_gets_its_skies_in_small_messages_and_ends_with_them_all(open_lab):
    lab = open_lab("reloaded.ipynb")
    lab.run("grain = lambda seed: np.random.default_rng(seed).integers(0, 256, (1024, 2048, 3), 'uint8')")
    lab.show(f"w = nbsky.Skybox(grain(0), {SIZE}); w", f"unseen = nbsky.Skybox(grain(1), {SIZE})")
    before = lab.captured("w.capture()")
    sizes = lab.value("{blob.id: len(blob.value) for blob in unseen._assets['sky'].blobs}")
    assert sum(sizes.values()) > 1e6
    lab.reload()
    lab.picture().expect(before, 0)
    held = """async (ids) => {
      const { rendermime } = jupyterapp.shell.currentWidget.content;
      const manager = await rendermime.createRenderer("application/vnd.jupyter.widget-view+json")._manager.promise;
      return Promise.all(ids.map(async (id) => (await manager.get_model(id)).get("value").byteLength));
    }"""
    until(lambda: lab.page.evaluate(held, list(sizes)) == list(sizes.values()), what="Save Widget State lacks them")
    assert lab.page.evaluate("probes.largest") < 1e6


def test_stripes_finer_than_the_pixels_ahead_are_a_plain_grey(models):
    stripes = np.tile(np.arange(2048) % 2 * 255, (1024, 1)).astype("uint8")
    ahead = Skybox(stripes).render(size=(320, 200))[100, 107:213]
    assert abs(ahead.mean() - 127.5) < 2 and ahead.std() < 6


def test_the_sphere_has_gone_by_the_line_after_the_output_whatever_the_cell_does(lab, patches):
    count = "print(len(w._assets['sky'].sent))"
    lab.page.evaluate("probes.latency = 300")  # The page cannot have asked for anything.
    lab.show(f"w = nbsky.Skybox(Sky.open({patches!r}).rotated(yaw=9), {SIZE}); {count}; display(w); {count}")
    assert " ".join(output.get("text", "") for output in lab.outputs()).split() == ["6", str(6 + 24)]
