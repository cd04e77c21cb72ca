import { PingPong } from "../../gpu/pingpong.js";
import { Target } from "../../gpu/texture.js";

const FORMAT = "rgba32f";

/** One of a shader's buffers: a pair of 32-bit float targets, zero at first. */
export class Buffer {
  /** How many times the two have swapped since they were zero. */
  swaps = 0;
  #pair = null;
  #upsideDown = null;

  /** @param {import("../../gpu/gpu.js").Gpu} gpu The context. */
  constructor(gpu) {
    this.gpu = gpu;
  }

  /** @returns {Target} The latest picture. */
  get latest() {
    return this.#pair.read;
  }

  /** @returns {Target} The one before it, which the next frame draws over. */
  get spare() {
    return this.#pair.write;
  }

  /**
   * Every texel keeps its coordinates, as on Shadertoy, because shaders keep their variables in the corner.
   * @param {number} width In pixels.
   * @param {number} height In pixels.
   * @param {boolean} mipmaps Whether some channel reads it through mipmaps.
   */
  reshape(width, height, mipmaps) {
    const old = this.#pair;
    if (old?.width === width && old.height === height && old.options.mipmaps === mipmaps) return;
    const pair = new PingPong(this.gpu, width, height, { format: FORMAT, mipmaps });
    if (old) {
      const kept = { width: Math.min(width, old.width), height: Math.min(height, old.height) };
      for (const side of ["read", "write"]) this.gpu.blit(old[side], pair[side], { source: kept, destination: kept });
    }
    this.dispose();
    this.#pair = pair;
    this.changed();
  }

  /** Call after drawing into `spare`. */
  swap() {
    this.#pair.swap();
    this.swaps++;
    this.changed();
  }

  /** Call after drawing into `latest`. */
  changed() {
    this.latest.texture.mipmap();
    if (this.#upsideDown) this.#flip();
  }

  /**
   * @param {boolean} flip Whether its top row is to be at v = 0.
   * @returns {import("../../gpu/texture.js").Texture} The latest picture.
   */
  texture(flip) {
    if (flip && !this.#upsideDown) {
      this.#upsideDown = new Target(this.gpu, this.#pair.width, this.#pair.height, this.#pair.options);
      this.#flip();
    }
    return (flip ? this.#upsideDown : this.latest).texture;
  }

  #flip() {
    const { width, height } = this.#pair;
    this.gpu.blit(this.latest, this.#upsideDown, { source: { y: height, width, height: -height } });
    this.#upsideDown.texture.mipmap();
  }

  /** Back to zero. */
  clear() {
    this.#pair?.clear();
    this.swaps = 0;
    if (this.#pair) this.changed();
  }

  /** Free the GPU memory. */
  dispose() {
    this.#pair?.dispose();
    this.#upsideDown?.dispose();
    this.#pair = this.#upsideDown = null;
  }
}
