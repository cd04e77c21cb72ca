"""GPUs that cannot filter floats, and GPUs that are reset."""

import numpy as np
from playwright.sync_api import expect

from nbsky import Buffer, Channel, Reveal, Shader
from tests.browser.hosts import until
from tests.browser.picture import activity, rest

NO_FLOAT_FILTERING = """{
  const { prototype } = WebGL2RenderingContext, { getExtension } = prototype;
  prototype.getExtension = function (name) {
    return name === "OES_texture_float_linear" ? null : getExtension.call(this, name);
  };
}"""
LOSE = "probes.drawing.getExtension('WEBGL_lose_context').loseContext()"
RUNNING = "void mainImage(out vec4 c, vec2 p) { c = vec4(0, 1, fract(iTime) / 300., 1); }"


def test_without_float_filtering_buffers_and_arrays_still_filter_and_keep_their_precision(exported):
    # Odd columns count up from 4096, where half floats have steps of 4.
    count = "c = vec4(int(p.x) % 2, iFrame == 0 ? 4096. : texelFetch(iChannel0, ivec2(p), 0).g + 1., 0, 0);"
    exact = "texelFetch(iChannel2, ivec2(0), 0).g - 4098.5"
    between = "texture(iChannel0, vec2(5, 5) / iResolution.xy).r, texture(iChannel1, vec2(0.5)).r"
    shader = Shader(
        f"void mainImage(out vec4 c, vec2 p) {{ c = vec4({between}, {exact}, 1); }}",
        channels=["A", np.float32([[0, 1]]), Channel("A", filter="nearest")],
        buffers={"A": Buffer(f"void mainImage(out vec4 c, vec2 p) {{ {count} }}", ["A"])},
        height=20,
        paused=True,
    )
    shader.step(3)
    exported(shader, script=NO_FLOAT_FILTERING).expect((128, 128, 128))


def test_without_float_filtering_a_trail_is_smooth(exported):
    reveal = Reveal(decay=1, show="trail", trail_size=8, brush_radius=0.5, width=200, height=200)
    reveal.stroke([(0.5, 0.5)])
    picture = exported(reveal, script=NO_FLOAT_FILTERING)
    until(lambda: len(set(picture.pixels()[100, :, 0])) > 30)


def test_after_a_reset_the_running_shader_stays_stopped_until_it_is_restarted_or_edited(lab):
    picture = lab.show(f"s = nbsky.Shader({RUNNING!r}, height=40); s", "r = nbsky.Reveal(base='red', height=40); r")

    def reset():
        until(lambda: activity(lab.page, 5)["draws"])
        lab.page.evaluate(LOSE)
        expect(picture.messages).to_contain_text("The GPU was reset")
        rest(lab.page)

    reset()
    lab.run("r.base = 'blue'")
    lab.picture(1).expect((0, 0, 255), 0)
    picture.widget.get_by_role("button", name="Run it again").click()
    expect(picture.messages).to_be_empty()
    reset()
    lab.run("s.source = s.source.replace('0, 1,', '1, 1,')")
    picture.expect((255, 255, 0))
    expect(picture.messages).to_be_empty()


def test_a_reveals_hidden_shader_is_stopped_too(exported):
    picture = exported(Reveal(RUNNING, show="hidden", height=40))
    picture.expect((0, 255, 0))
    picture.page.evaluate(LOSE)
    expect(picture.messages).to_contain_text("The GPU was reset")
    rest(picture.page)
