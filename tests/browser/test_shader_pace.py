"""A slow shader leaves the page usable, and a shader gives back what it took."""

import numpy as np
from playwright.sync_api import expect

from tests.browser.hosts import until
from tests.browser.picture import rest

#: Blue is 1 however many rounds it takes, which the compiler cannot know.
SLOW = """uniform int rounds; // 1 in [1, 100]
void mainImage(out vec4 c, in vec2 p) {
    vec2 z = p + iTime;
    for (int i = 0; i < rounds; i++) z = sin(z.yx * 1.1 + cos(z));
    c = vec4(p / iResolution.xy, min(1., 3. + z.x), 1);
}"""

#: Notes the share of the picture that each draw call covers, and whether earlier work was unfinished.
SPY = """() => {
  const gl = probes.drawing;
  const spy = (window.spy = { draws: [], last: null });
  gl.drawArrays = (...args) => {
    const rows = gl.isEnabled(gl.SCISSOR_TEST) ? gl.getParameter(gl.SCISSOR_BOX)[3] : Infinity;
    const queued = Boolean(spy.last) && gl.getSyncParameter(spy.last, gl.SYNC_STATUS) === gl.UNSIGNALED;
    spy.draws.push({ rows, queued });
    WebGL2RenderingContext.prototype.drawArrays.apply(gl, args);
    gl.deleteSync(spy.last);
    spy.last = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  };
}"""


def test_a_slow_frame_is_drawn_in_bands_and_pause_works_meanwhile(lab):
    picture = lab.show(f"s = nbsky.Shader({SLOW!r}, width=256, height=128); s")
    y, x = np.mgrid[127:-1:-1, :256] + 0.5
    expected = np.dstack([x / 256, y / 128, x * 0 + 1]) * 255
    picture.expect(expected)
    lab.page.evaluate(SPY)
    try:
        until(lambda: lab.page.evaluate("spy.draws.length > 10"))
        lab.run("s.uniforms.rounds = 6000")
        until(lambda: lab.page.evaluate("spy.draws.filter(({ rows }) => rows <= 16).length > 1"))
        picture.widget.get_by_role("button", name="Pause").click()
        expect(picture.widget.get_by_role("button", name="Play")).to_be_visible()
        rest(lab.page)
        assert lab.value("s.paused")
        assert not lab.page.evaluate("spy.draws.some(({ queued }) => queued)")
        assert np.abs(lab.captured("s.capture(size=(64, 32))")[..., 2] - 255).max() == 0
        picture.expect(expected)
    finally:
        lab.page.evaluate("delete probes.drawing.drawArrays")


def test_a_reveals_slow_hidden_shader_is_drawn_in_bands(lab):
    picture = lab.show("w = nbsky.Reveal(show='hidden', hidden=np.zeros((2, 2)), width=256, height=128); w")
    lab.page.evaluate(SPY)
    try:
        lab.run(f"w.hidden = {SLOW.replace('// 1 in', '// 3000 in')!r}")
        until(lambda: picture.pixels()[..., 2].min() == 255)
        assert lab.page.evaluate("spy.draws.filter(({ rows }) => rows <= 32).length") >= 4
        lab.run("w.close()")
    finally:
        lab.page.evaluate("delete probes.drawing.drawArrays")


def test_a_lagging_page_is_not_taken_for_a_slow_shader(lab):
    picture = lab.show(f"s = nbsky.Shader({SLOW!r}, width=512, height=256, paused=True); s")
    lab.page.evaluate("""() => {
      const gl = probes.drawing;
      const { getSyncParameter } = WebGL2RenderingContext.prototype;
      const late = (sync) => performance.now() > (sync.due ??= performance.now() + 200);
      gl.getSyncParameter = (sync, name) => (late(sync) ? getSyncParameter.call(gl, sync, name) : gl.UNSIGNALED);
    }""")
    try:
        before = lab.page.evaluate("probes.draws")
        lab.run("s.source = s.source.replace('p / iResolution.xy', '0, 0')")
        picture.expect([0, 0, 255])
        # Bands that thinned at each long wait would number 128.
        assert lab.page.evaluate("probes.draws") - before < 30
    finally:
        lab.page.evaluate("delete probes.drawing.getSyncParameter")


def test_edits_and_closing_free_every_gpu_object(lab):
    make = f"""
        s = nbsky.Shader({SLOW!r}, channels=["A", "keyboard", np.zeros((4, 4))], height=40, editor=True,
                         buffers={{"A": nbsky.Buffer({SLOW!r} + " ", [nbsky.Channel("A", flip=True)])}})
        s
    """
    live = "Object.values(probes.live).map((objects) => objects.size)"

    def use():
        picture = lab.show(make)
        picture.move(0.5, 0.5)
        expect(picture.widget.locator(".nbsky-readout")).to_contain_text("1.000")
        for edit in ("s.source.replace('1.1', '1.2')", "s.source + 'nope'"):
            lab.run(f"s.source = {edit}")
            lab.captured("s.capture()")
        lab.run("s.close()")
        rest(lab.page)
        return lab.page.evaluate(live)

    assert use() == use()
