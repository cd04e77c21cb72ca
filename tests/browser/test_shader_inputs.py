"""Shadertoy's buffers, uniforms and channels, read back as floats."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.hosts import until
from tests.browser.picture import rest


def image(expression):
    return f"void mainImage(out vec4 c, in vec2 p) {{ vec2 uv = p / iResolution.xy; c = {expression}; }}"


def read(channel):
    return f"texelFetch(iChannel{channel}, ivec2(p), 0)"


COUNTER = image(f"{read(0)} + vec4(1, -1e6, 1e-3, 0)")


def floats(lab, expression, setup=""):
    """What `s` draws for an expression."""
    lab.run(f"{setup}\ns.source = {image(expression)!r}")
    return lab.captured("s.capture('image')")


def test_buffers_run_in_order_from_zero_and_outlast_resizes_and_scrolling(lab):
    sees_all = image(f"vec4({read(0)}.r + 1., {read(1)}.r, {read(2)}.r, p.y)")
    picture = lab.show(
        f"""
        buffers = {{
            "D": nbsky.Buffer({image(f"vec4({read(0)}.r * 10.)")!r}, ["C"]),
            "C": nbsky.Buffer({sees_all!r}, ["C", "A", "D"]),
            "A": nbsky.Buffer({COUNTER!r}, ["A"]),
        }}
        s = nbsky.Shader({image(f"vec4({read(0)}.r / 255., 0, 1, 0)")!r}, channels=["D"], buffers=buffers,
                         width=48, height=32, paused=True)
        first = s.capture("C"); s.step(3); fourth = s.capture("C"); s
        """,
        *["ipywidgets.HTML('<div style=\"height: 900px\"></div>')"] * 3,
    )
    lab.wait("fourth.done()")
    first, fourth = lab.value("first.result(), fourth.result()")
    assert (first.dtype, first.shape) == (np.float32, (32, 48, 4))
    assert first[0, 0].tolist() == [1, 1, 0, 31.5]
    assert fourth[-1, 0].tolist() == [4, 4, 30, 0.5]
    assert lab.captured("s.capture('A')")[0, 0] == pytest.approx([4, -4e6, 4e-3, 0], rel=1e-6)
    picture.expect([40, 0, 255])
    assert lab.captured("s.capture('image')")[0, 0, 3] == 1

    lab.run("s.width = 64")
    expect(picture.canvas).to_have_attribute("width", "64")
    picture.expect([0, 0, 255], at=(0.95, 0.5))
    lab.scroll_to(3)
    rest(lab.page)
    lab.run("s.step()")
    grown = lab.captured("s.capture('A')")[..., 0]
    assert grown.shape == (32, 64)
    assert (grown[:, :48] == 5).all() and (grown[:, 48:] == 1).all()
    lab.run("s.source = s.source.replace('0, 1, 0', '1, 1, 0')")
    lab.scroll_to(0)
    picture.expect([50, 255, 255], at=(0.1, 0.5))
    lab.run("s.reset()")
    picture.expect([10, 255, 255])


def test_opening_the_editor_crops_no_buffer_for_good(lab):
    picture = lab.show(f"""
        buffers = {{"A": nbsky.Buffer({COUNTER!r}, ["A"])}}
        s = nbsky.Shader({image(f"{read(0)} / 8.")!r}, channels=["A"], buffers=buffers, height=40, paused=True)
        s.step(3); s
    """)
    picture.expect([128, 0, 0])
    width = picture.pixels().shape[1]
    for is_open in (True, False):
        picture.widget.get_by_role("button", name="Edit the code").click()
        until(lambda: (picture.pixels().shape[1] < width) == is_open)  # noqa: B023
    picture.expect([128, 0, 0])


def test_under_run_all_a_shader_out_of_sight_steps_at_its_real_size(lab):
    code = f"""
        buffers = {{"A": nbsky.Buffer({COUNTER!r}, ["A"])}}
        s = nbsky.Shader({image(f"{read(0)} / 8.")!r}, channels=["A"], buffers=buffers, height=40, paused=True)
        s.step(3); shot = s.capture(); s
    """
    spacers = ["ipywidgets.HTML('<div style=\"height: 1500px\"></div>')"] * 3
    lab.set_cells(*spacers, code, *spacers)
    lab.run_all()
    lab.wait("shot.done()")
    until(lambda: lab.scroll_to(3) or lab.drawn())  # JupyterLab first scrolls by estimated heights.
    pixels = lab.picture().expect([128, 0, 0])
    assert lab.value("shot.result().shape") == pytest.approx(pixels.shape, abs=2)


def test_built_in_uniforms_and_channels(lab):
    lab.show(f"s = nbsky.Shader({image('vec4(0)')!r}, width=32, height=16, paused=True); s.step(30); s")
    assert floats(lab, "vec4(iResolution, 0)")[0, 0, :3].tolist() == [32, 16, 1]
    assert floats(lab, "vec4(iTime, iTimeDelta, iFrame, 0)")[0, 0, :3] == pytest.approx([0.5, 1 / 60, 30])
    rates = floats(lab, "vec4(iFrameRate, iSampleRate, HW_PERFORMANCE, 0) + iChannelTime[3]")
    assert rates[0, 0, :3] == pytest.approx([60, 44100, 1])
    now = "((d) => [d.getFullYear(), d.getMonth(), d.getDate()])(new Date())"
    assert floats(lab, "iDate")[0, 0, :3].tolist() == lab.page.evaluate(now)
    assert floats(lab, "vec4(iTime, iFrame, 0, 0)", "s.seek(7.5)")[0, 0, :2].tolist() == [7.5, 450]
    assert lab.captured("s.capture('image', size=(5, 3))").shape == (3, 5, 4)

    # Two rows, the top one holding 1 and 2, and the bottom one -3 and 400.
    data = "data = np.array([[1, 2], [-3, 400]], 'float32')"
    samples = "vec4(texture(iChannel1, vec2(.25, .75)).r, texture(iChannel1, vec2(.4, .75)).r,"
    samples += " texture(iChannel1, vec2(1.25, .75)).r, 0)"
    for options, expected in {
        "": [1, 1.3, 1],
        "filter='nearest', wrap='clamp'": [1, 1, 2],
        "filter='Nearest', flip=False": [-3, -3, -3],
    }.items():
        seen = floats(lab, samples, f"{data}; s.channels = [None, nbsky.Channel(data, {options})]")
        assert seen[0, 0, :3] == pytest.approx(expected, abs=0.01), options
    assert floats(lab, "textureLod(iChannel1, uv, 1.)", "s.channels = {1: data}")[0, 0, 0] == 100
    assert floats(lab, "vec4(iChannelResolution[1].xy, iChannelResolution[0].x, 0)")[0, 0, :3].tolist() == [2, 2, 0]

    ramp = f"s.buffers = {{'A': {image('vec4(p.y)')!r}}}\n"
    flipped = floats(lab, read(0), ramp + "s.channels = [nbsky.Channel('A', flip=True)]")
    assert flipped[[0, -1], 0, 0].tolist() == [0.5, 15.5]
    mean = floats(lab, "textureLod(iChannel0, uv, 9.)", "s.channels = [nbsky.Channel('A', filter='mipmap')]")
    assert mean[0, 0, 0] == pytest.approx(8)


def test_a_sky_is_a_cube_in_gl_orientation(lab):
    # Each face holds its number in red, and its column and row in green and blue.
    lab.show(f"""
        y, x = np.mgrid[:16, :16] * 17
        faces = [np.dstack([x * 0 + 40 * n, x, y]).astype("uint8") for n in range(6)]
        sky = Sky.open(dict(zip(("right", "left", "up", "down", "front", "back"), faces)))
        s = nbsky.Shader({image("vec4(0)")!r}, channels=[sky], width=32, height=16, paused=True); s
    """)
    # The table of cube faces in the OpenGL ES specification, at s = 0.75 and t = 0.25.
    rays = ["1,.5,-.5", "-1,.5,.5", ".5,1,-.5", ".5,-1,.5", ".5,.5,1", "-.5,.5,-1"]
    lookup = f"textureLod(iChannel0, vec3[]({', '.join(f'vec3({ray})' for ray in rays)})[int(p.x) % 6], 0.)"
    expected = [[40 * n, 11.5 * 17, 3.5 * 17] for n in range(6)]
    assert np.abs(floats(lab, lookup)[0, :6, :3] * 255 - expected).max() < 2
    flipped = floats(lab, lookup, "s.channels = [nbsky.Channel(sky, flip=True)]")[0, :6, :3] * 255
    assert np.abs(flipped[:, 0] - [0, 40, 120, 80, 160, 200]).max() < 3
    assert flipped[4, 1:] == pytest.approx([11.5 * 17, 11.5 * 17], abs=4)

    # A sun too bright for half floats must not dim the rest.
    sunny = "light = [face.astype('float32') for face in faces]; light[0][0, 0] = 1e6"
    lab.run(f"{sunny}; s.channels = [Sky.open(dict(zip(('right', 'left', 'up', 'down', 'front', 'back'), light)))]")
    assert np.abs(floats(lab, lookup)[0, :6, :3] - expected).max() < 2


def test_mouse_and_keyboard(lab):
    keys = ", ".join(f"texelFetch(iChannel0, ivec2(65, {row}), 0).r" for row in range(3))
    presses = image(f"{read(0)} + vec4(iMouse.w > 0., texelFetch(iChannel1, ivec2(65, 1), 0).r, 1, 0)")
    texels = image(f"vec4({keys}, iChannelResolution[0].x + iChannelResolution[0].y)")
    picture = lab.show(f"""
        buffers = dict(A=nbsky.Buffer({image("iMouse")!r}), C=nbsky.Buffer({presses!r}, ["C", "keyboard"]),
                       B=nbsky.Buffer({texels!r}, ["keyboard"]))
        s = nbsky.Shader({image("vec4(0)")!r}, buffers=buffers, width=200, height=100, paused=True); s
    """)
    mouse, keyboard = lab.page.mouse, lab.page.keyboard

    def stepped(buffer):
        return lab.captured(f"s.step() or s.capture({buffer!r})")[0, 0]

    picture.move(0.1, 0.1)
    assert stepped("A").tolist() == [0, 0, 0, 0]
    mouse.down()
    assert stepped("A") == pytest.approx([20, 90, 20, 90], abs=1)
    picture.move(0.75, 0.5)
    assert stepped("A") == pytest.approx([150, 50, 20, -90], abs=1)
    mouse.up()
    picture.move(0.3, 0.3)
    assert stepped("A") == pytest.approx([150, 50, -20, -90], abs=1)

    keyboard.down("a")
    assert stepped("B").tolist() == [1, 1, 1, 259]
    keyboard.down("a")  # Auto-repeat.
    assert stepped("B")[:3].tolist() == [1, 0, 1]
    keyboard.up("a")
    assert stepped("B")[:3].tolist() == [0, 0, 1]

    # While playing, even the briefest press counts once.
    lab.run("s.paused = False; s.reset()")
    lab.captured("s.capture()")
    picture.click(0.5, 0.5)
    keyboard.press("a")
    lab.run("s.step(3)")
    assert lab.captured("s.capture('C')")[0, 0, :2].tolist() == [1, 1]
    assert stepped("B")[:3].tolist() == [0, 0, 0]
    assert lab.page.locator(".jp-Cell").count() == 1  # In the notebook, "a" adds a cell.


def test_a_shadertoy_export_runs_and_says_what_it_lacks(lab):
    def entry(kind, channel, id="x"):
        return {
            "type": kind,
            "channel": channel,
            "id": id,
            "filepath": f"/media/a/{kind}.bin",
            "sampler": {"vflip": "true"},
        }

    lacking = "texture(iChannel1, vec3(1)) + texture(iChannel2, vec3(1)) + texture(iChannel3, uv)"
    inputs = [entry("buffer", 0, "XsXGR8"), entry("cubemap", 1), entry("volume", 2), entry("music", 3)]
    passes = [
        {"type": "image", "code": image(f"{read(0)} + {lacking}"), "inputs": inputs},
        {"type": "common", "code": "#define HALF 0.5"},
        {"type": "buffer", "code": image("vec4(HALF, uv.y > .5, 0, 0)"), "outputs": [{"id": "XsXGR8"}]},
    ]
    (lab.server.folder / "export.json").write_text(json.dumps([{"renderpass": passes}]))
    picture = lab.show("nbsky.Shader.from_file('export.json', height=40)")
    picture.expect([128, 255, 0], at=(0.5, 0.1))
    assert "Image, iChannel3: sound" in picture.widget.inner_text()
