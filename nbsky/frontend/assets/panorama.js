// A panorama on its way into a cube, which filters better but takes a slow GPU many frames to fill.

import { Pass } from "../gpu/pass.js";
import { Texture } from "../gpu/texture.js";
import toCube from "../shaders/to-cube.frag.glsl";

/** Texels of the cube to fill in one go: about a frame's work for a software renderer. */
const BAND = 2 ** 20;

/** An uploaded panorama. It can be drawn as it is, with `defines` and `uniforms`, until its cube is whole. */
export class Panorama {
  /** @type {Texture | null} */
  cube = null;
  #face = 0;
  #row = 0;

  /**
   * @param {import("../gpu/gpu.js").Gpu} gpu The context.
   * @param {import("./decode.js").Decoded[]} planes The picture; or its Y, Cb and Cr.
   * @param {number[]} span Its left and right yaw and its top and bottom pitch, in degrees.
   * @param {() => Texture} makeCube Makes the empty cube.
   */
  constructor(gpu, planes, span, makeCube) {
    Object.assign(this, { gpu, makeCube, textures: planes.map((plane) => Texture.of(gpu, plane)) });
    const wrap = span[1] - span[0] >= 360 ? "around" : "clamp";
    const [source, blueness, redness] = this.textures.map((texture) => texture.sampled({ wrap }));
    /** For panorama.glsl. */
    this.defines = { PANORAMA: true, PLANAR: planes.length > 1 };
    this.uniforms = { source, blueness, redness, span: span.map((degrees) => degrees / 360) };
  }

  /** @returns {boolean} Whether the cube is whole, after filling one more band of it. */
  fillBand() {
    const { width } = (this.cube ??= this.makeCube());
    const height = Math.ceil(width / Math.ceil(width ** 2 / BAND));
    Pass.shared(this.gpu, "to-cube", { fragment: toCube }, this.defines)
      .set(this.uniforms)
      .drawInto(this.cube, { face: this.#face, scissor: { y: this.#row, width, height } });
    this.#row += height;
    if (this.#row >= width) [this.#face, this.#row] = [this.#face + 1, 0];
    return this.#face === 6;
  }

  /** Free the picture, and a cube that is not whole. */
  dispose() {
    this.textures.forEach((texture) => texture.dispose());
    if (this.#face < 6) this.cube?.dispose();
  }
}
