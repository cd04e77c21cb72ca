// The stopwatch and the peers. They run in the same JupyterLab page as nbsky, at the same size.
/* global probes, pannellum, Marzipano, psv, three */

const [WIDTH, HEIGHT] = [1280, 720];
const nextFrame = () => new Promise(requestAnimationFrame);
const PATCH = 48;
const sampler = new OffscreenCanvas(WIDTH, HEIGHT).getContext("2d", { willReadFrequently: true });

/** Returns only when the GPU has finished what the canvas shows, with the fine detail in 15 patches all over it. */
function finish(canvas) {
  sampler.drawImage(canvas, 0, 0);
  return Array.from({ length: 15 }, (_, at) => {
    const [x, y] = [((at % 5) * (WIDTH - PATCH)) / 4, (Math.floor(at / 5) * (HEIGHT - PATCH)) / 2];
    const { data } = sampler.getImageData(x, y, PATCH, PATCH);
    return data.subarray(4 * PATCH).reduce((sum, below, i) => sum + Math.abs(below - data[i]), 0);
  });
}

/**
 * From an action to nbsky's first finished picture, and to the first with 95% of the last one's detail everywhere.
 * Reading a picture stalls the page and so delays the later ones. With `skipsFirst`, the first counts as blurred unread.
 */
async function untilSharp(action, patience, skipsFirst = false) {
  const { prototype } = ImageBitmapRenderingContext;
  const show = prototype.transferFromImageBitmap;
  const shown = [];
  prototype.transferFromImageBitmap = function (bitmap) {
    show.call(this, bitmap);
    if (bitmap)
      shown.push({ detail: skipsFirst && !shown.length ? [0] : finish(this.canvas), time: performance.now() });
  };
  const start = performance.now();
  await action();
  // Until neither a picture nor a message has come for a while.
  for (let before; !shown.length || before !== shown.length + probes.receivedBytes;) {
    before = shown.length + probes.receivedBytes;
    await new Promise((resolve) => setTimeout(resolve, patience));
  }
  prototype.transferFromImageBitmap = show;
  const isSharp = ({ detail }) => detail.every((each, at) => each >= 0.95 * shown.at(-1).detail[at]);
  return [shown[0], shown.find(isSharp)].map(({ time }) => time - start);
}

for (const name of ["drawArrays", "drawElements"]) {
  const original = WebGLRenderingContext.prototype[name];
  WebGLRenderingContext.prototype[name] = function (...args) {
    probes.draws++;
    original.apply(this, args);
  };
}

/** Milliseconds for each frame drawn, composited and finished, while `drive(seconds)` keeps a picture moving. */
async function timeFrames(canvas, drive, { warmUp = 0.7, seconds = 2 } = {}) {
  const origin = performance.now();
  // nbsky may draw a slow frame in parts, so only the frames that it hands to the page count.
  const progress = () => (canvas === ours() ? probes.shown : probes.draws);
  const run = async (until) => {
    let count = 0;
    while (performance.now() - origin < until * 1000) {
      const before = progress();
      drive((performance.now() - origin) / 1000);
      await nextFrame();
      if (progress() > before) count++;
    }
    finish(canvas);
    return count;
  };
  await run(warmUp);
  const start = performance.now();
  const count = await run(warmUp + seconds);
  return (performance.now() - start) / count;
}

/** The same for a video that plays. Only frames that take a new picture from it count. */
async function timeVideo(canvas) {
  const { prototype } = WebGL2RenderingContext;
  const upload = prototype.texImage2D;
  const count = async (seconds) => {
    const [start, times] = [performance.now(), new Set()];
    prototype.texImage2D = function (...args) {
      if (args.at(-1) instanceof HTMLVideoElement) times.add(args.at(-1).currentTime);
      upload.apply(this, args);
    };
    await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
    finish(canvas);
    prototype.texImage2D = upload;
    return (performance.now() - start) / times.size;
  };
  await count(2);
  return count(5);
}

async function onPage(tag, use) {
  const node = document.body.appendChild(document.createElement(tag));
  node.style.cssText = `position: fixed; left: 127px; top: 140px; width: ${WIDTH}px; height: ${HEIGHT}px; z-index: 99`;
  try {
    return await use(node);
  } finally {
    node.remove();
  }
}

function withPannellum(url, use) {
  return onPage("div", async (node) => {
    // The same view as nbsky's default: 75 degrees tall.
    const hfov = (2 * Math.atan((Math.tan((37.5 * Math.PI) / 180) * WIDTH) / HEIGHT) * 180) / Math.PI;
    const start = performance.now();
    const viewer = pannellum.viewer(node, { panorama: url, autoLoad: true, showControls: false, hfov });
    await new Promise((resolve, reject) => viewer.on("load", resolve).on("error", reject));
    const canvas = node.querySelector("canvas");
    viewer.getRenderer().render(0, 0, (hfov * Math.PI) / 180, {});
    finish(canvas);
    try {
      return await use(viewer, canvas, performance.now() - start);
    } finally {
      viewer.destroy();
    }
  });
}

function withBareGl(use) {
  return onPage("canvas", async (canvas) => {
    Object.assign(canvas, { width: WIDTH, height: HEIGHT });
    const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
    gl.getExtension("EXT_color_buffer_float");
    gl.getExtension("OES_texture_float_linear");
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
    gl.enableVertexAttribArray(0);
    const compile = (vertex, fragment) => {
      const program = gl.createProgram();
      for (const [kind, source] of [
        [gl.VERTEX_SHADER, vertex],
        [gl.FRAGMENT_SHADER, fragment],
      ]) {
        const shader = gl.createShader(kind);
        gl.shaderSource(shader, source);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
      }
      gl.linkProgram(program);
      if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
      return (uniforms) => {
        gl.useProgram(program);
        for (const [key, value] of Object.entries(uniforms)) {
          const [type, name] = key.split(" ");
          gl[`uniform${type}v`](gl.getUniformLocation(program, name), [value].flat());
        }
        gl.drawArrays(gl.TRIANGLES, 0, 3);
      };
    };
    try {
      return await use(gl, compile, canvas);
    } finally {
      gl.getExtension("WEBGL_lose_context").loseContext();
    }
  });
}

/** An ordinary stroke: a wave to and fro over the middle half of the canvas, about 500 pixels a second. */
const strokeAt = (seconds) => [0.5 - 0.3 * Math.cos(seconds * 1.5), 0.5 + 0.17 * Math.sin(seconds * 3.7)];
const STROKE = { warmUp: 1, seconds: 4 };
const ours = () => document.querySelector(".nbsky-drawn > canvas");

window.bench = {
  drawn: () => Boolean(ours()),

  /** For a widget that moves by itself. */
  frame: () => timeFrames(ours(), () => {}),

  videoFrame: () => timeVideo(ours()),

  psvFrame: (source) =>
    onPage("div", async (container) => {
      const viewer = new psv.Viewer({
        ...{ container, navbar: false, minFov: 75, maxFov: 76, defaultZoomLvl: 100, panorama: { source } },
        adapter: psv.EquirectangularVideoAdapter.withConfig({ autoplay: true, muted: true }),
        plugins: [psv.VideoPlugin.withConfig({ progressbar: false, bigbutton: false })],
      });
      await new Promise((resolve) => viewer.addEventListener("ready", resolve));
      const time = await timeVideo(container.querySelector("canvas"));
      viewer.destroy();
      return time;
    }),

  step: () => untilSharp(() => document.querySelector("[aria-label='Next frame']").click(), 1500),

  revealFrame() {
    const box = ours().getBoundingClientRect();
    const move = (seconds) => {
      const [x, y] = strokeAt(seconds);
      ours().dispatchEvent(
        new PointerEvent("pointermove", { clientX: box.x + x * WIDTH, clientY: box.y + (1 - y) * HEIGHT }),
      );
    };
    return timeFrames(ours(), move, STROKE);
  },

  open: (skipsFirst) => untilSharp(() => window.jupyterapp.commands.execute("notebook:run-cell"), 1500, skipsFirst),

  zoom(fov) {
    const field = document.querySelector("[aria-label='fov value']");
    field.value = fov;
    return untilSharp(() => ["input", "change"].forEach((type) => field.dispatchEvent(new Event(type))), 1500);
  },

  /** Milliseconds until every tile in view is drawn, and then again after a zoom. */
  marzipano: ([url, sizes, zoomed]) =>
    onPage("div", async (node) => {
      let start = performance.now();
      const viewer = new Marzipano.Viewer(node);
      const levels = sizes.map((size, level) => ({ size, tileSize: Math.min(size, 512), fallbackOnly: !level }));
      const view = new Marzipano.RectilinearView({ fov: (75 * Math.PI) / 180 });
      const [source, geometry] = [Marzipano.ImageUrlSource.fromString(url), new Marzipano.CubeGeometry(levels)];
      const stable = async () => {
        await new Promise((resolve) => viewer.stage().addEventListener("renderComplete", (is) => is && resolve()));
        finish(node.querySelector("canvas"));
        return performance.now() - start;
      };
      viewer.createScene({ source, geometry, view }).switchTo({ transitionDuration: 0 });
      const opened = await stable();
      await new Promise((resolve) => setTimeout(resolve, 500));
      start = performance.now();
      view.setFov((zoomed * Math.PI) / 180);
      const times = [opened, await stable()];
      viewer.destroy();
      return times;
    }),

  /** As three.js's own examples show a Radiance file. */
  hdrOpen: (url) =>
    onPage("canvas", async (canvas) => {
      const start = performance.now();
      const renderer = new three.WebGLRenderer({ canvas });
      renderer.setSize(WIDTH, HEIGHT);
      renderer.toneMapping = three.ACESFilmicToneMapping;
      const scene = new three.Scene();
      scene.background = await new three.HDRLoader().loadAsync(url);
      scene.background.mapping = three.EquirectangularReflectionMapping;
      renderer.render(scene, new three.PerspectiveCamera(75, WIDTH / HEIGHT));
      finish(canvas);
      const time = performance.now() - start;
      renderer.forceContextLoss();
      return time;
    }),

  /** Milliseconds to pass a finished frame from an OffscreenCanvas to a canvas in the page. */
  handOver: () =>
    onPage("canvas", async (canvas) => {
      const source = new OffscreenCanvas(WIDTH, HEIGHT);
      const gl = source.getContext("webgl2", { alpha: false, antialias: false, depth: false });
      const page = canvas.getContext("bitmaprenderer", { alpha: false });
      let total = 0;
      for (let frame = 0; frame < 60; frame++) {
        await nextFrame();
        gl.clear(gl.COLOR_BUFFER_BIT);
        gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
        const start = performance.now();
        page.transferFromImageBitmap(source.transferToImageBitmap());
        total += performance.now() - start;
      }
      gl.getExtension("WEBGL_lose_context").loseContext();
      return total / 60;
    }),

  pannellumOpen: (url) => withPannellum(url, (viewer, canvas, time) => time),

  pannellumFrame: (url) =>
    withPannellum(url, (viewer, canvas) => (viewer.startAutoRotate(-30), timeFrames(canvas, () => {}))),

  /** One bilinear lookup in a cube of 1024 faces, without mipmaps. */
  bareSkyFrame: () =>
    withBareGl((gl, compile, canvas) => {
      const texels = new Uint8Array(1024 * 1024 * 4).map((_, i) => i % 251);
      gl.bindTexture(gl.TEXTURE_CUBE_MAP, gl.createTexture());
      gl.texParameteri(gl.TEXTURE_CUBE_MAP, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
      for (let face = 0; face < 6; face++) {
        gl.texImage2D(
          gl.TEXTURE_CUBE_MAP_POSITIVE_X + face,
          0,
          gl.RGBA8,
          1024,
          1024,
          0,
          gl.RGBA,
          gl.UNSIGNED_BYTE,
          texels,
        );
      }
      const draw = compile(
        `#version 300 es
        in vec2 position; uniform float yaw; out vec3 ray;
        void main() {
          ray = vec3(position * vec2(1.364, 0.767), 1.0);
          ray.xz *= mat2(cos(yaw), sin(yaw), -sin(yaw), cos(yaw));
          gl_Position = vec4(position, 0.0, 1.0);
        }`,
        `#version 300 es
        precision highp float; uniform samplerCube sky; in vec3 ray; out vec4 color;
        void main() { color = texture(sky, ray); }`,
      );
      return timeFrames(canvas, (seconds) => draw({ "1f yaw": seconds / 2 }));
    }),

  bareShaderFrame: ([vertex, fragment]) =>
    withBareGl((gl, compile, canvas) => {
      const draw = compile(vertex, fragment);
      return timeFrames(canvas, (seconds) => draw({ "1f iTime": seconds, "3f iResolution": [WIDTH, HEIGHT, 1] }));
    }),

  /** Both of the reveal's passes on every pixel. */
  bareRevealFrame: ([vertex, trailSource, displaySource]) =>
    withBareGl((gl, compile, canvas) => {
      const [paint, display] = [trailSource, displaySource].map((fragment) => compile(vertex, fragment));
      const targets = [0, 1].map(() => {
        const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.texStorage2D(gl.TEXTURE_2D, 1, gl.R32F, 1024, 1024);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
        gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
        gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
        return { texture, framebuffer };
      });
      let before = 0;
      const draw = (seconds) => {
        const aspect = { "1f aspect": WIDTH / HEIGHT };
        const pass = (source, framebuffer, width, height) => {
          gl.bindTexture(gl.TEXTURE_2D, source.texture);
          gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
          gl.viewport(0, 0, width, height);
        };
        pass(targets[0], targets[1].framebuffer, 1024, 1024);
        const brush = { "1f radius": 0.12, "1f softness": 0.6, "1f keep": 0.98 ** (60 * (seconds - before)) };
        paint({ ...aspect, ...brush, "1i count": 1, "4f segments": [...strokeAt(before), ...strokeAt(seconds)] });
        pass(targets.reverse()[0], null, WIDTH, HEIGHT);
        display({ ...aspect, "1f time": seconds, "1f halo": 0.3, "1f grain": 0.2, "3f baseColor": [0.96, 0.96, 0.94] });
        before = seconds;
      };
      return timeFrames(canvas, draw, STROKE);
    }),
};
