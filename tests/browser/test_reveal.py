"""The reveal canvas."""

import numpy as np
import pytest

from tests.browser.hosts import until
from tests.browser.picture import activity, frames, rest

PAPER = (0xF5, 0xF4, 0xEF)
SIZE = "width=400, height=200"
#: White paint on black, so that a pixel is the trail.
CHALK = f"hidden=np.full((2, 4, 3), 255, 'uint8'), base='black', softness=0, halo=0, grain=0, {SIZE}"


def chalk(lab, options="decay=1"):
    return lab.show(f"w = nbsky.Reveal({CHALK}, {options}); w")


def painted(picture):
    return picture.pixels()[..., 0] > 127


def test_it_rests_on_the_exact_base_until_a_move_uncovers_a_moving_nebula(lab):
    picture = lab.show(f"w = nbsky.Reveal(decay=1, grain=0, brush_radius=0.3, {SIZE}); w")
    rest(lab.page)
    assert (picture.screenshot()[1:-1, 1:-1] == PAPER).all()
    picture.move(0.2, 0.5)
    picture.move(0.8, 0.5)
    until(lambda: picture.at(0.75, 0.5)[1] < 200)
    first = picture.pixels()
    red, green, blue = first[85:115, 80:320].mean(axis=(0, 1))
    assert blue > red > green * 0.6 and blue > green + 40
    assert (first[:35] == PAPER).all()
    until(lambda: np.abs(picture.pixels() - first)[85:115, 80:320].mean() > 1, what="the nebula stands still")


#: Runs the page's frames by hand, `step` ms apart, and gives the centre's brightness after each.
FADE = """async ([canvas, step, count]) => {
  await new Promise(requestAnimationFrame);
  const real = window.requestAnimationFrame;
  const levels = [];
  let now = performance.now(), waiting = [];
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  const box = canvas.getBoundingClientRect();
  const centre = {clientX: box.x + box.width / 2, clientY: box.y + box.height / 2};
  canvas.dispatchEvent(new PointerEvent("pointermove", centre));
  const copy = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
  for (let i = 0; i <= count; i++) {
    const draws = probes.draws;
    for (let tries = 0; probes.draws === draws && waiting.length && tries < 500; tries++) {
      waiting.splice(0).forEach((callback) => callback(now + i * step));
      await new Promise((resolve) => setTimeout(resolve));
    }
    copy.drawImage(canvas, -canvas.width / 2, -canvas.height / 2);
    levels.push(copy.getImageData(0, 0, 1, 1).data[0]);
  }
  window.requestAnimationFrame = real;
  waiting.forEach((callback) => real(callback));
  return levels;
}"""


@pytest.mark.parametrize(
    ("decay", "rate", "seconds"), [(0.98, 144, 1), (0.98, 20, 1), (0.98, 5, 6), (0.999, 240, 0.5), (0.999, 0.5, 110)]
)
def test_the_trail_fades_at_one_speed_at_any_frame_rate(lab, decay, rate, seconds):
    picture = chalk(lab, f"decay={decay}, trail_size=64")
    rest(lab.page)
    levels = lab.page.evaluate(FADE, [picture.canvas.element_handle(), 1000 / rate, round(rate * seconds)])
    assert levels[0] == 255, "paint shows on the next frame"
    assert levels == pytest.approx(255 * decay ** (60 * np.arange(len(levels)) / rate), abs=1)
    if seconds > 5:
        assert picture.pixels().max() == 0
        rest(lab.page)


def test_by_default_the_trail_fades_back_to_exactly_the_base_and_drawing_stops(lab):
    picture = lab.show(f"w = nbsky.Reveal(decay=1, {SIZE}); w")
    lab.run("w.stroke([(0.1, 0.2), (0.9, 0.8)])")
    until(lambda: picture.pixels().min() < 235)
    lab.run("w.decay = 0.9")  # Only now: on a busy computer, it could fade between two looks.
    rest(lab.page)
    assert (picture.pixels() == PAPER).all()


def test_a_fast_stroke_has_no_gaps_and_nothing_joins_strokes(lab):
    picture = chalk(lab, "decay=1, brush_radius=0.05")
    picture.move(0.05, 0.2)
    picture.move(0.95, 0.2)
    picture.move(0.95, 1.3)
    picture.move(0.1, 0.8)
    until(lambda: painted(picture)[160, 40])
    y, x = np.mgrid[:200, :400] + 0.5
    away = np.minimum(np.hypot(x - np.clip(x, 20, 380), y - 40), np.hypot(x - 40, y - 160))
    assert painted(picture)[away < 8.5].all()
    assert not painted(picture)[away > 11].any()


def test_a_fast_curve_stays_curved(lab):
    picture = chalk(lab, "decay=1, brush_radius=0.02")
    turns = np.radians(np.arange(-45, 361, 45))
    points = [picture.point(0.5 + 0.225 * np.cos(turn), 0.5 + 0.45 * np.sin(turn)) for turn in turns]
    picture.canvas.evaluate(
        """(canvas, points) => points.forEach(([clientX, clientY]) =>
             canvas.dispatchEvent(new PointerEvent("pointermove", {clientX, clientY})))""",
        points,
    )
    until(lambda: painted(picture).any())
    around = np.radians(np.arange(360))  # Straight chords would stray 7 pixels, and the brush reaches 4.
    assert painted(picture)[(100 + 90 * np.sin(around)).astype(int), (200 + 90 * np.cos(around)).astype(int)].all()


@pytest.mark.parametrize("size", [(800, 100), (120, 400)])
def test_the_brush_is_round_and_ends_at_its_radius(lab, size):
    picture = chalk(lab, f"decay=1, brush_radius={40 / size[1]}")
    lab.run(f"w.width, w.height = {size}")
    until(lambda: picture.pixels().shape[1::-1] == size)
    lab.run("w.stroke([(0.5, 0.5)])")
    until(lambda: painted(picture).any())
    assert painted(picture).any(axis=0).sum() == pytest.approx(80, abs=2)
    assert painted(picture).any(axis=1).sum() == pytest.approx(80, abs=2)


def test_softness_halo_and_grain(lab):
    grey = "hidden=np.full((2, 4, 3), 200, 'uint8'), base='#c8c8c8'"
    picture = lab.show(f"w = nbsky.Reveal({grey}, decay=1, brush_radius=0.4, halo=0, grain=0, {SIZE}); w")
    lab.run("w.stroke([(0.5, 0.5)])")
    trail = lab.captured("w.capture('trail')")[100, 200:, 0]
    assert trail[:31] == pytest.approx(1) and (trail[81:] == 0).all() and (np.diff(trail[34:77]) < 0).all()
    picture.expect((200, 200, 200), 0)
    lab.run("w.halo = 1")
    until(lambda: picture.pixels()[100, 256, 0] < 160)
    assert picture.pixels()[100, [200, 290], 0].tolist() == [200, 200]
    lab.run("w.halo, w.grain = 0, 1")
    until(lambda: picture.pixels()[85:115, 185:215].std() > 10 and picture.pixels()[100, 250:262].mean() > 185)
    assert picture.pixels()[85:115, 185:215].mean() == pytest.approx(200, abs=3)
    assert (picture.pixels()[:, :118] == 200).all()


@pytest.mark.parametrize("kind", ["touch", "pen"])
def test_touch_and_pen_paint(lab, kind):
    picture = chalk(lab)
    session = lab.page.context.new_cdp_session(lab.page)
    for step, x in enumerate([0.2, 0.5, 0.8]):
        place = dict(zip("xy", picture.point(x, 0.5), strict=True))
        if kind == "pen":
            session.send("Input.dispatchMouseEvent", {"type": "mouseMoved", "pointerType": "pen", **place})
        else:
            phase = "touchMove" if step else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": phase, "touchPoints": [place]})
    until(lambda: painted(picture)[100, 80:320].all())
    if kind == "touch":
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_painting_and_sliders_need_no_kernel(lab):
    picture = chalk(lab, "decay=1, brush_radius=0.03")
    rest(lab.page)
    with lab.busy():
        sent = lab.page.evaluate("probes.sent.length")
        picture.move(0.1, 0.5)
        picture.move(0.3, 0.5, steps=5)
        until(lambda: painted(picture)[100, 40:120].all())
        assert lab.page.evaluate("probes.sent.length") == sent
        picture.move(0.3, 1.05)
        picture.slide("brush radius", 0.6)
        picture.move(0.75, 0.5)
        until(lambda: painted(picture)[50:150, 300].all())
    lab.wait("abs(w.brush_radius - 0.3) < 0.02")


def test_every_slider_and_the_switch_reach_python(lab):
    picture = lab.show(f"w = nbsky.Reveal(hidden=np.full((2, 4, 3), (9, 99, 199), 'uint8'), {SIZE}); w")
    for label, expected in {"decay": 0.95, "softness": 0.5, "halo": 0.5, "grain": 0.5}.items():
        picture.slide(label, 0.5)
        lab.wait(f"abs(w.{label} - {expected}) < 0.015")
    for show, color in {"hidden": (9, 99, 199), "trail": (0, 0, 0), "final": PAPER}.items():
        picture.control("show").get_by_role("button", name=show).click()
        picture.expect(color, 0)
        lab.wait(f"w.show == {show!r}")


def test_pictures_and_skies_as_layers(lab):
    picture = lab.show(f"""
        under, over = np.random.default_rng(0).integers(0, 256, (2, 200, 400, 3), "uint8")
        w = nbsky.Reveal(under, over, decay=1, brush_radius=2, softness=0, halo=0, grain=0, {SIZE}); w
    """)
    picture.expect(lab.value("over"), 0.1)
    lab.run("w.stroke([(0.5, 0.5)])")
    picture.expect(lab.value("under"), 0.1)
    rest(lab.page)
    lab.run("w.hidden = Sky.grid()")
    picture.expect(lab.value("Sky.grid().view(size=(400, 200))"), 3)
    lab.run("w.clear(); w.base = 'teal'")
    picture.expect((0, 128, 128), 0)


def test_a_users_shader_is_revealed_and_a_broken_one_is_reported(lab):
    source = "void mainImage(out vec4 c, in vec2 p) {\n  c = vec4(p / iResolution.xy, 1, 0);\n}"
    picture = lab.show(f"w = nbsky.Reveal({source!r}, decay=1, softness=0, grain=0, {SIZE}); w")
    picture.expect(PAPER, 0)
    picture.move(0.75, 0.25)
    picture.expect((191, 191, 255), 1, at=(0.75, 0.25))
    picture.expect(PAPER, 0, at=(0.25, 0.75))
    rest(lab.page)
    lab.run("w.hidden = w.hidden.replace('iResolution', 'missing')")
    picture.widget.get_by_text("hidden, line 2").wait_for()
    picture.expect((191, 191, 255), 1, at=(0.75, 0.25))
    lab.run("w.hidden = 'uniform float u_time; void main() { gl_FragColor = vec4(0, step(0.3, u_time), 0, 1); }'")
    picture.expect((0, 255, 0), 0, at=(0.75, 0.25))


def test_commands_given_before_it_is_shown_apply_in_order_with_their_own_brush(lab):
    picture = lab.show(f"""
        w = nbsky.Reveal({CHALK}, decay=1)
        w.stroke([(0.1, 0.1), (0.9, 0.1)]); w.clear()
        w.brush_radius = 0.05; w.stroke([(0.25, 0.5)])
        first = w.capture()
        w.brush_radius = 0.25; w.stroke([(0.75, 0.5)] * 70 + [(0.76, 0.5)])
        w
    """)
    until(lambda: painted(picture)[100, 300])
    assert painted(picture)[:, [100, 200, 300]].sum(axis=0) == pytest.approx([20, 0, 100], abs=2)
    lab.wait("first.done() and not w._queue.waiting")
    assert lab.value("first.result()[100, [100, 300], 0].tolist()") == [255, 0]


def test_edits_to_the_materials_recompile_and_a_bad_one_leaves_the_last_running(lab):
    picture = chalk(lab)
    lab.run("""
        stock = w.material.fragmentShader
        w.material.fragmentShader = stock.replace("return baseColor;", "return vec3(1, 0, 0);")
    """)
    picture.expect((255, 0, 0), 0)
    lab.run("w.material.fragmentShader = stock + '<b>oops</b>'")
    picture.widget.get_by_text("material.fragmentShader, line").wait_for()
    lab.run("""
        source = w.trail_material.fragmentShader
        w.trail_material.fragmentShader = source.replace("max(trail, paint)", "step(0.5, uv.x)")
    """)
    picture.expect((255, 255, 255), 0, at=(0.9, 0.5))
    picture.expect((255, 0, 0), 0, at=(0.1, 0.5))


def test_a_trail_survives_scrolling_away_and_nothing_is_drawn_meanwhile(lab):
    spacer = "ipywidgets.HTML('<div style=\"height: 2500px\"></div>')"
    picture = lab.show(f"w = nbsky.Reveal(decay=1, {SIZE}); w.stroke([(0.5, 0.5)]); w", spacer, spacer, "pass")
    until(lambda: activity(lab.page, 5)["draws"] > 0)
    lab.scroll_to(3)
    rest(lab.page)
    assert lab.captured("w.capture()")[100, 200, 1] < 200
    lab.scroll_to(0)
    frames(lab.page, 5)
    until(lambda: activity(lab.page, 5)["draws"] > 0)
    assert picture.at(0.5, 0.5)[1] < 200
