// The page's one WebGL2 context, and the three.js renderer on top of it.

import type { Camera, Object3D } from "three";
import { Color, FloatType, LinearSRGBColorSpace, Vector4, WebGLRenderer, WebGLRenderTarget } from "three";
import { createContext } from "./context";
import { Guard } from "./guard";
import { FALSE_READ_BACK, gpuReadsBack } from "./read-back";

export interface Size {
  width: number;
  height: number;
}

/** In pixels, from the bottom left. */
export interface Rect extends Size {
  x: number;
  y: number;
}

/** A target, or the size that `screen` returned. */
export type Surface = WebGLRenderTarget | Size;

/** The part of a surface to use. A cube's face is 0 to 5, in GL's order. */
export interface Area {
  viewport?: Rect;
  scissor?: Rect;
  face?: number;
}

/** Milliseconds. No system resets a GPU sooner than Windows, which waits two seconds. */
const SHORTEST_HANG = 1500;

const corners = ({ x = 0, y = 0, width, height }: Partial<Rect> & Size) => new Vector4(x, y, width, height);

/** Counts the times that a GPU has caught up. While it grows, a slow shader is not an endless one. */
export const waits = { ended: 0 };

let losses = 0;

export class Gpu {
  readonly canvas: OffscreenCanvas | HTMLCanvasElement;
  readonly gl: WebGL2RenderingContext;
  readonly renderer: WebGLRenderer;
  readonly guard = new Guard(() => this.idle());
  readonly maxSize: number;
  /** Many phones cannot filter 32-bit floats. */
  readonly filtersFloats: boolean;
  /** Aborts when the browser takes the context away, and with it all that is on the GPU. */
  readonly lost: AbortSignal;
  /** The share of the usual memory that a sky's cube may take. A lack of memory is one way to lose a context. */
  readonly trust = 2 ** -Math.min(losses, 2);
  #shared = new Map<string, unknown>();
  #readsBack = false;
  /** How many draws it has been given, and since when it has had some to do and finished none. */
  #draws = 0;
  #busySince = Infinity;
  #lostAt?: number;

  constructor(readonly alpha: boolean) {
    const { canvas, gl } = createContext(alpha);
    const loss = new AbortController();
    this.canvas = canvas;
    this.gl = gl;
    this.lost = loss.signal;
    this.canvas.addEventListener("webglcontextlost", (event) => {
      event.stopImmediatePropagation(); // three.js would ask to have it restored. A new one comes sooner.
      losses++;
      this.#lostAt = performance.now();
      loss.abort();
    });
    this.renderer = new WebGLRenderer({ canvas: this.canvas, context: gl, depth: false });
    this.renderer.autoClear = false;
    this.renderer.localClippingEnabled = true;
    this.renderer.shadowMap.enabled = true;
    // As for a target, so that one program serves both. nbsky's passes write screen values themselves.
    this.renderer.outputColorSpace = LinearSRGBColorSpace;
    this.renderer.debug.onShaderError = () => {}; // See `compileFailure`.
    this.maxSize = Math.min(gl.getParameter(gl.MAX_TEXTURE_SIZE), gl.getParameter(gl.MAX_RENDERBUFFER_SIZE));
    this.filtersFloats = this.renderer.extensions.has("OES_texture_float_linear");
  }

  /** For a context that has been lost: whether it had been at one piece of work for long enough to be reset for it. */
  get wasStuck() {
    return (this.#lostAt ?? performance.now()) - this.#busySince > SHORTEST_HANG;
  }

  /** What draws, in the browser's words: a GPU, or a program that stands in for one. */
  get name(): string {
    const { gl } = this;
    return gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
  }

  /** Something that all widgets share for the life of this context, made on first use. */
  shared<Thing>(name: string, make: () => Thing): Thing {
    if (!this.#shared.has(name)) this.#shared.set(name, make());
    return this.#shared.get(name) as Thing;
  }

  /** A size, shrunk if this GPU cannot draw it. */
  fit({ width, height }: Size): Size {
    const scale = Math.min(1, this.maxSize / Math.max(width, height));
    return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
  }

  /** Whether there was memory for what `make` puts on the GPU. */
  allocates(make: () => void) {
    const { gl } = this;
    make();
    // Other kinds of error may be left over from a user's shader.
    let error;
    do error = gl.getError();
    while (error && error !== gl.OUT_OF_MEMORY && error !== gl.INVALID_VALUE);
    return !error;
  }

  checkSize({ width, height }: Size) {
    if (Math.max(width, height) > this.maxSize)
      throw new Error(`this GPU draws at most ${this.maxSize} pixels a side.`);
  }

  /** The canvas, at a size, as something to draw on. */
  screen(size: Size): Surface {
    if (size.width !== this.canvas.width || size.height !== this.canvas.height) {
      this.renderer.setSize(size.width, size.height, false);
    }
    return size;
  }

  #bind(surface: Surface, { viewport, scissor = viewport, face }: Area) {
    const { renderer } = this;
    renderer.setViewport(corners(viewport ?? surface)); // Thick lines measure their width by it, on a target too.
    if (surface instanceof WebGLRenderTarget) {
      surface.viewport.copy(corners(viewport ?? surface));
      surface.scissor.copy(corners(scissor ?? surface));
      surface.scissorTest = Boolean(scissor);
      renderer.setRenderTarget(surface, face);
    } else {
      renderer.setScissor(corners(scissor ?? surface));
      renderer.setScissorTest(Boolean(scissor));
      renderer.setRenderTarget(null);
    }
  }

  /** Draw over what is there. */
  render(object: Object3D, camera: Camera, surface: Surface, area: Area = {}) {
    this.#draws++;
    this.#busySince = Math.min(this.#busySince, performance.now());
    this.#bind(surface, area);
    this.renderer.render(object, camera);
  }

  /** Draw a pass that has one texture, and ignore that texture's mipmaps. Where they are not needed, they only cost. */
  withoutMipmaps(draw: () => void, filter: "LINEAR" | "NEAREST" = "LINEAR") {
    const { gl } = this;
    const sampler = this.shared("sampler", () => gl.createSampler());
    for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.samplerParameteri(sampler, name, gl[filter]);
    gl.bindSampler(0, sampler);
    draw();
    gl.bindSampler(0, null);
  }

  /** Fill with a colour, and clear the depth if there is any. */
  clear(surface: Surface, [red, green, blue, alpha]: number[] = [0, 0, 0, 0], area: Area = {}) {
    this.#bind(surface, area);
    this.renderer.setClearColor(new Color(red, green, blue), alpha);
    this.renderer.state.buffers.color.setMask(true); // A mask that a material left would hold for the clear too.
    this.renderer.clear();
  }

  /** Throws unless what is read is what was drawn. A failure is not remembered: the reader may yet give permission. */
  checkReadBack() {
    if (this.#readsBack) return;
    this.#readsBack = gpuReadsBack(this);
    this.#busySince = Infinity; // Reading waits for all that went before.
    this.#throwIfLost();
    if (!this.#readsBack) throw new DOMException(FALSE_READ_BACK, "SecurityError");
  }

  /** RGBA pixels, bottom row first. The page does not wait for the drawing. */
  async read(target: WebGLRenderTarget, { x, y, width, height }: Rect = { x: 0, y: 0, ...sizeOf(target) }) {
    const pixels = new (target.texture.type === FloatType ? Float32Array : Uint8Array)(4 * width * height);
    await this.idle(); // three.js's own asynchronous read can stall for seconds in Chromium.
    this.checkReadBack();
    this.renderer.readRenderTargetPixels(target, x, y, width, height, pixels);
    this.#throwIfLost(); // A lost context reads as zeros.
    return pixels;
  }

  /** Wait until the GPU has done all that it has been given. WebGL updates a fence only between tasks. */
  async idle() {
    const { gl, lost } = this;
    const draws = this.#draws;
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)!;
    gl.flush();
    do await new Promise((resolve) => setTimeout(resolve, 2));
    while (!gl.isContextLost() && gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED);
    // Whoever waits is still at work when the loss is announced, and so can be blamed for it.
    if (gl.isContextLost() && !lost.aborted) await new Promise((wake) => lost.addEventListener("abort", wake));
    this.#throwIfLost();
    gl.deleteSync(fence);
    this.#busySince = draws === this.#draws ? Infinity : performance.now();
    waits.ended++;
  }

  #throwIfLost() {
    if (this.gl.isContextLost()) throw new DOMException("the WebGL context was lost.", "AbortError");
  }
}

export const sizeOf = ({ width, height }: Size): Size => ({ width, height });
export const sameSize = (a: Size | undefined, b: Size) => a?.width === b.width && a.height === b.height;

const current = new Map<boolean, Gpu>();

/**
 * The page's context. Throws if the browser refuses one.
 * Transparent pictures get a second, since in the first a shader's alpha must count for nothing.
 */
export function currentGpu(alpha = false) {
  if (current.get(alpha)?.lost.aborted ?? true) current.set(alpha, new Gpu(alpha));
  return current.get(alpha)!;
}
