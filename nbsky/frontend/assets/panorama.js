// A panorama on its way into a cube, which filters better but takes a slow GPU many frames to fill.

import { Pass } from "../gpu/pass.js";
import toCube from "../shaders/to-cube.frag.glsl";

/** @typedef {import("../gpu/texture.js").Texture} Texture */

/** Texels of the cube to fill in one go: about a frame's work for a software renderer. */
const BAND = 2 ** 20;

/** An uploaded panorama. It can be drawn as it is, with `uniforms`, until its cube is whole. */
export class Panorama {
  /** @type {Texture | null} */
  cube = null;
  #face = 0;
  #row = 0;

  /**
   * @param {Texture} source The picture, which this takes over.
   * @param {number[]} span Its left and right yaw and its top and bottom pitch, in degrees.
   * @param {() => Texture} makeCube Makes the empty cube.
   */
  constructor(source, span, makeCube) {
    Object.assign(this, { source, makeCube });
    /** For panorama.glsl. */
    this.uniforms = {
      source: source.sampled({ wrap: span[1] - span[0] >= 360 ? "around" : "clamp" }),
      span: span.map((degrees) => degrees / 360),
    };
  }

  /** @returns {boolean} Whether the cube is whole, after filling one more band of it. */
  fillBand() {
    const { gpu } = this.source;
    const { width } = (this.cube ??= this.makeCube());
    const height = Math.ceil(width / Math.ceil(width ** 2 / BAND));
    Pass.shared(gpu, "to-cube", { fragment: toCube }, { PANORAMA: true })
      .set(this.uniforms)
      .drawInto(this.cube, { face: this.#face, scissor: { y: this.#row, width, height } });
    this.#row += height;
    if (this.#row >= width) [this.#face, this.#row] = [this.#face + 1, 0];
    return this.#face === 6;
  }

  /** Free the picture, and a cube that is not whole. */
  dispose() {
    this.source.dispose();
    if (this.#face < 6) this.cube?.dispose();
  }
}
