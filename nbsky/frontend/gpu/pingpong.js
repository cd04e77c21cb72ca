import { Target } from "./texture.js";

/** Two targets that take turns, because a pass cannot read the texture it is drawing into. */
export class PingPong {
  /**
   * @param {import("./gpu.js").Gpu} gpu The context.
   * @param {number} width In pixels.
   * @param {number} height In pixels.
   * @param {{format?: string, mipmaps?: boolean}} [options] As for a Texture.
   */
  constructor(gpu, width, height, options) {
    Object.assign(this, { gpu, width, height, options });
    /** The latest picture. */
    this.read = new Target(gpu, width, height, options);
    /** Where the next one goes. */
    this.write = new Target(gpu, width, height, options);
  }

  /** Call after drawing into `write`. */
  swap() {
    [this.read, this.write] = [this.write, this.read];
  }

  /**
   * Change size and keep the latest picture.
   * @param {number} width In pixels.
   * @param {number} height In pixels.
   * @param {{stretch?: boolean}} [how] Stretch it to fit; otherwise every texel keeps its coordinates.
   */
  resize(width, height, { stretch = false } = {}) {
    if (width === this.width && height === this.height) return;
    const next = new PingPong(this.gpu, width, height, this.options);
    const common = { width: Math.min(width, this.width), height: Math.min(height, this.height) };
    this.gpu.blit(this.read, next.read, stretch ? {} : { source: common, destination: common });
    this.dispose();
    Object.assign(this, next);
  }

  /** Set both to zero. */
  clear() {
    this.gpu.clear(this.read);
    this.gpu.clear(this.write);
  }

  /** Free both. */
  dispose() {
    this.read.dispose();
    this.write.dispose();
  }
}
