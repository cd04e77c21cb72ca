"""GPUs that cannot filter floats, and GPUs that are reset."""

import numpy as np
from playwright.sync_api import expect

from nbsky import Buffer, Channel, Reveal, Shader
from tests.browser.hosts import new_page, until
from tests.browser.picture import Picture, activity, rest

NO_FLOAT_FILTERING = """{
  const { prototype } = WebGL2RenderingContext, { getExtension } = prototype;
  prototype.getExtension = function (name) {
    return name === "OES_texture_float_linear" ? null : getExtension.call(this, name);
  };
}"""
RUNNING = "void mainImage(out vec4 c, vec2 p) { for (int i = 0; i < 2; i++) c = vec4(0, 1, fract(iTime) / 300., 1); }"
CLOCK = "void mainImage(out vec4 c, vec2 p) { for (int i = 0; i < 2; i++) c = vec4(fract(iTime), 1, 0, 1); }"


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
    until(lambda: lab.drawn() == 2)  # Until then, the first picture may be the reveal's.

    def reset():
        until(lambda: activity(lab.page, 5)["draws"])
        lab.page.evaluate("probes.hang()")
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
    picture.page.evaluate("probes.hang()")
    expect(picture.messages).to_contain_text("The GPU was reset")
    rest(picture.page)


def keeps_moving(picture):
    before = picture.at(0.5, 0.5)
    until(lambda: (now := picture.at(0.5, 0.5))[1] == 255 and now[0] != before[0])
    assert not picture.messages.text_content()


def test_code_with_no_loop_is_never_blamed_for_a_reset(exported):
    picture = exported(Shader(CLOCK.replace("for (int i = 0; i < 2; i++)", "/* for */"), height=40))
    picture.page.evaluate("probes.hang()")
    picture.page.wait_for_function("probes.contexts.length > 1")
    keeps_moving(picture)


def test_the_first_of_many_frames_is_evicted_and_comes_back_by_itself(browser, tmp_path, models):
    Shader(CLOCK, width=60, height=30, controls=False).to_html(tmp_path / "one.html", fill=True)
    (tmp_path / "many.html").write_text('<iframe src="one.html" width="60" height="30"></iframe>' * 18)
    page = new_page(browser)
    page.goto((tmp_path / "many.html").as_uri())
    frames = page.frames[1:]
    evicted = until(lambda: [each for each in frames if each.evaluate("probes.contexts[0]?.isContextLost()")], 60)
    for frame in {frames[0], evicted[0]}:
        keeps_moving(Picture(page, within=frame))
    assert not any(frame.locator(".nbsky-messages").text_content() for frame in frames)
    page.context.close()
