// The page's one WebGL2 context, and pythreejs's three.js renderer on top of it.
//
// three.js r97 has no sized texture formats, no mipmaps for odd sizes and no multisampled targets. So nbsky
// allocates textures and framebuffers itself, and three.js compiles, binds and draws.

import { Fence } from "./fence.js";

const LINEAR_ENCODING = 3000;
export const NO_WEBGL2 = "this browser has no WebGL2. Turn on hardware acceleration, or try another browser.";

/** @typedef {{x: number, y: number, width: number, height: number}} Rect In pixels, from the bottom left. */
/** @typedef {{framebuffer: WebGLFramebuffer | null, width: number, height: number}} Surface */
/** @typedef {{filter?: "nearest" | "linear" | "mipmap", wrap?: "clamp" | "repeat" | "around"}} Sampling */

/** A context and its renderer. After a context loss the page gets a new one. */
export class Gpu {
  /**
   * @param {object} three The three.js classes.
   * @param {() => void} onLost Called if the browser takes the context away.
   */
  constructor(three, onLost) {
    this.three = three;
    this.canvas = new OffscreenCanvas(1, 1);
    // Scenes that need depth or antialiasing bring their own target, so that plain pictures do not pay for them.
    const gl = this.canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false, stencil: false });
    if (!gl) throw new Error(NO_WEBGL2);
    this.gl = gl;
    this.canvas.addEventListener("webglcontextlost", onLost, { once: true });
    this.floatTargets = Boolean(gl.getExtension("EXT_color_buffer_float"));
    this.floatFiltering = Boolean(gl.getExtension("OES_texture_float_linear"));
    this.maxSize = Math.min(gl.getParameter(gl.MAX_TEXTURE_SIZE), gl.getParameter(gl.MAX_RENDERBUFFER_SIZE));

    // A stand-in for the canvas, so that three.js can be told each target's size without resizing the real one.
    const renderer = new three.WebGLRenderer({ canvas: new EventTarget(), context: gl });
    renderer.autoClear = false;
    renderer.shadowMap.enabled = true;
    this.renderer = renderer;
    for (const method of ["setTexture2D", "setTextureCube"]) {
      const stock = renderer[method];
      renderer[method] = (value, unit) => {
        gl.bindSampler(unit, value.sampler ?? null);
        if (value.sampler) this.bindTexture(value.texture, unit);
        else stock(value, unit);
      };
    }

    this.triangle = new three.BufferGeometry();
    this.triangle.addAttribute(
      "position",
      new three.BufferAttribute(new Float32Array([-1, -1, 0, 3, -1, 0, -1, 3, 0]), 3),
    );
    this.mesh = Object.assign(new three.Mesh(this.triangle), { frustumCulled: false });
    this.scene = new three.Scene().add(this.mesh);
    this.camera = new three.PerspectiveCamera();
  }

  #cache = new Map();
  #handles = new WeakMap();

  /**
   * Something that all widgets share for the life of this context, made on first use.
   * @template T
   * @param {string} key Its name.
   * @param {() => T} make Makes it.
   * @returns {T} The one instance.
   */
  shared(key, make) {
    if (!this.#cache.has(key)) this.#cache.set(key, make());
    return this.#cache.get(key);
  }

  /**
   * @param {Sampling} sampling "around" repeats sideways only, as a panorama does.
   * @returns {WebGLSampler} The sampler for these options.
   */
  sampler({ filter, wrap }) {
    return this.shared(`sampler ${filter} ${wrap}`, () => {
      const { gl } = this;
      const sampler = gl.createSampler();
      const magnify = filter === "nearest" ? gl.NEAREST : gl.LINEAR;
      gl.samplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, magnify);
      gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, filter === "mipmap" ? gl.LINEAR_MIPMAP_LINEAR : magnify);
      gl.samplerParameteri(sampler, gl.TEXTURE_WRAP_S, wrap === "clamp" ? gl.CLAMP_TO_EDGE : gl.REPEAT);
      gl.samplerParameteri(sampler, gl.TEXTURE_WRAP_T, wrap === "repeat" ? gl.REPEAT : gl.CLAMP_TO_EDGE);
      return sampler;
    });
  }

  /**
   * Bind through three.js, which caches bindings.
   * @param {{kind: number, handle: WebGLTexture}} texture What to bind.
   * @param {number} [unit] Where.
   */
  bindTexture(texture, unit = 0) {
    this.renderer.state.activeTexture(this.gl.TEXTURE0 + unit);
    this.renderer.state.bindTexture(texture.kind, texture.handle);
  }

  /**
   * The canvas, at a size, as something to draw on.
   * @param {number} width In device pixels.
   * @param {number} height In device pixels.
   * @returns {Surface} The screen.
   */
  screen(width, height) {
    if (this.canvas.width !== width) this.canvas.width = width;
    if (this.canvas.height !== height) this.canvas.height = height;
    return Object.assign(
      this.shared("screen", () => ({ framebuffer: null })),
      { width, height },
    );
  }

  /** Dress a surface as one of three.js's render targets. */
  #handle(surface, { scissor, viewport } = {}) {
    if (!this.#handles.has(surface)) {
      const made = { texture: { isTexture: true, encoding: LINEAR_ENCODING } };
      this.renderer.properties.get(made).__webglFramebuffer = surface.framebuffer;
      this.#handles.set(surface, made);
    }
    const vector = ({ x = 0, y = 0, width, height }) => ({ x, y, z: width, w: height });
    const clip = scissor ?? viewport;
    return Object.assign(this.#handles.get(surface), {
      viewport: vector(viewport ?? surface),
      scissor: vector(clip ?? surface),
      scissorTest: Boolean(clip),
    });
  }

  /**
   * @param {Surface} surface What later raw calls draw on and read from.
   * @param {{scissor?: Rect, viewport?: Rect}} [area] The part to use.
   */
  bind(surface, area) {
    this.renderer.setRenderTarget(this.#handle(surface, area));
  }

  /**
   * @param {object} scene A three.js scene.
   * @param {object} camera A three.js camera.
   * @param {Surface} surface Where to draw. It is not cleared.
   * @param {{scissor?: Rect, viewport?: Rect}} [area] The part to draw on.
   */
  render(scene, camera, surface, area) {
    const { width, height } = area?.viewport ?? surface;
    this.renderer.setSize(width, height, false); // Points are scaled by this height.
    this.renderer.render(scene, camera, this.#handle(surface, area));
  }

  /**
   * @param {Surface} surface What to clear, with its depth if it has any.
   * @param {number[]} [color] RGBA, 0 to 1.
   * @param {{scissor?: Rect, viewport?: Rect}} [area] The part to clear.
   */
  clear(surface, color = [0, 0, 0, 0], area) {
    this.bind(surface, area);
    this.renderer.state.buffers.color.setClear(...color, false);
    this.renderer.clear(true, true, false);
  }

  /**
   * Copy pixels without a draw call. Between multisampled and plain surfaces the rectangles must be equal.
   * @param {Surface} from The source.
   * @param {Surface} to The destination.
   * @param {{source?: Rect, destination?: Rect}} [rects] Each is the whole surface unless given.
   */
  blit(from, to, { source = from, destination = to } = {}) {
    const { gl } = this;
    const corners = ({ x = 0, y = 0, width, height }) => [x, y, x + width, y + height];
    this.bind(to);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, from.framebuffer);
    gl.blitFramebuffer(...corners(source), ...corners(destination), gl.COLOR_BUFFER_BIT, gl.NEAREST);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, to.framebuffer);
  }

  /** @returns {Fence} A mark after everything asked of the GPU so far. */
  fence() {
    return new Fence(this.gl);
  }
}
