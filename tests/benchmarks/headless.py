"""`render` beside moderngl, and `record` beside bare WebGL2 in the same headless browser."""

import contextlib
import io
import tempfile
import time
from pathlib import Path

import moderngl
import numpy as np

from nbsky import Shader
from nbsky.output.browser import outcome, shared
from nbsky.output.encoders import encode
from tests.benchmarks.browser import BARE_SHADER, SHADER, interleaved
from tests.benchmarks.table import Row, show

SIZE = (1280, 720)
FRAMES = 300
LIGHT = "#define ROUNDS 2\n"
BARE = """([fragment, width, height]) => {
  const gl = new OffscreenCanvas(width, height).getContext("webgl2", { antialias: false, depth: false });
  const vertex = "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }";
  const program = gl.createProgram();
  for (const [kind, code] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, "#version 300 es\\n" + code);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.uniform3f(gl.getUniformLocation(program, "iResolution"), width, height, 1);
  const pixels = new Uint8Array(4 * width * height);
  globalThis.bare = (count) => {
    for (let frame = 0; frame < count; frame++) {
      gl.uniform1f(gl.getUniformLocation(program, "iTime"), frame / 30);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    }
    if (!pixels[3]) throw new Error("nothing was drawn");
    return pixels;
  };
}"""


def in_page(script, argument=None):
    with shared.use() as browser:
        return outcome(browser._submit(browser._page.evaluate(script, argument)))


def timed(work, times=1):
    began = time.perf_counter()
    for _ in range(times):
        work()
    return 1000 * (time.perf_counter() - began) / times


def with_moderngl():
    """A function that draws the same shader with no browser, and returns the same array as `render`."""
    context = moderngl.create_context(standalone=True, backend="egl")
    vertex = "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }"
    program = context.program(*(f"#version 300 es\n{code}" for code in (vertex, LIGHT + BARE_SHADER)))
    program["iResolution"], program["iTime"] = (*SIZE, 1), 1
    triangle, target = context.vertex_array(program, []), context.simple_framebuffer(SIZE)

    def draw():
        target.use()
        triangle.render(vertices=3)
        return np.frombuffer(target.read(), "uint8").reshape(SIZE[1], SIZE[0], 3)[::-1].copy()

    return draw


def warm_render(shader):
    peer = with_moderngl()
    assert np.abs(shader.render(1, SIZE) - peer().astype(int)).mean() < 1
    ours, theirs = interleaved(lambda: timed(lambda: shader.render(1, SIZE), 10), lambda: timed(peer, 10))
    return Row("Warm render", ours, theirs, "ms", "moderngl", 3)


def measure():
    shader = Shader(LIGHT + SHADER)
    yield warm_render(shader)

    in_page(BARE, [LIGHT + BARE_SHADER, *SIZE])
    frames = [shader.render(number / 30, SIZE) for number in range(FRAMES)]
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stderr(io.StringIO()):
        file = Path(folder, "film.mp4")
        ours, drawing, encoding = interleaved(
            lambda: timed(lambda: shader.record(file, FRAMES / 30, 30, SIZE, overwrite=True)),
            lambda: timed(lambda: in_page(f"void bare({FRAMES})")),
            lambda: timed(lambda: encode(frames, file, 30)),
        )
    yield Row(f"MP4 of {FRAMES} frames", ours, drawing + encoding, "ms", "bare frames plus the encoder", 1.5)


if __name__ == "__main__":
    show(measure())
