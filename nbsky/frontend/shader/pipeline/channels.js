// What a pass's samplers read: buffers, pictures, skies and the keyboard.

import { Pass } from "../../gpu/pass.js";
import { Texture } from "../../gpu/texture.js";
import scaleCube from "../../shaders/scale-cube.frag.glsl";

const [KEYS, KEY_ROWS] = [256, 3];
const NO_KEYS = new Uint8Array(KEYS * KEY_ROWS);
/** A shader may zoom in on a sky as far as it likes, so it gets a sharp one. */
const SKY_FACE = 2048;

/** A sky with a very bright sun is stored divided by a gain, which a user's shader knows nothing about. */
function withGain({ gpu, texture, gain }) {
  const cube = new Texture(gpu, texture.width, texture.height, { format: texture.format, cube: true, mipmaps: true });
  const pass = Pass.shared(gpu, "scale-cube", { fragment: scaleCube });
  pass.set({ source: texture.sampled({ filter: "nearest" }), gain }).fillCube(cube);
  return cube.mipmap();
}

/** Turns the bindings of a description into uniforms' values. */
export class Channels {
  #assets = new Map();
  /** Skies with their gain applied, by the texture that they were made from. */
  #scaled = new Map();
  /** The keyboard's texture and its last texels, upright and flipped. */
  #keyboards = new Map();

  /**
   * @param {import("../../gpu/gpu.js").Gpu} gpu The context.
   * @param {Map<string, import("./buffer.js").Buffer>} buffers The shader's buffers.
   */
  constructor(gpu, buffers) {
    Object.assign(this, { gpu, buffers });
  }

  /**
   * @param {object[]} bindings Those of every pass.
   * @param {Function} find A stage's `asset`.
   * @returns {boolean} Whether all have loaded or failed.
   */
  prepare(bindings, find) {
    this.#assets.clear();
    for (const binding of bindings.filter(({ kind, ref }) => ref && kind !== "buffer")) {
      const { kind, ref, flip } = binding;
      this.#assets.set(binding, kind === "sky" ? find(ref).need(SKY_FACE) : find(ref, { flip }));
    }
    for (const [original, scaled] of this.#scaled) {
      if ([...this.#assets.values()].some(({ texture }) => texture === original)) continue;
      scaled.dispose();
      this.#scaled.delete(original);
    }
    return [...this.#assets.values()].every((asset) => asset.settled);
  }

  /** @returns {number[]} The width of each picture and sky so far: 0, then a preview's, then its own. */
  get widths() {
    return [...this.#assets.values()].map(({ texture }) => texture?.width ?? 0);
  }

  #keyboard(keys, flip) {
    if (!this.#keyboards.has(flip))
      this.#keyboards.set(flip, { texture: new Texture(this.gpu, KEYS, KEY_ROWS, { format: "r8" }) });
    const keyboard = this.#keyboards.get(flip);
    if (keyboard.keys !== keys) {
      keyboard.keys = keys;
      keyboard.texture.upload(
        flip ? keys.map((_, at) => keys[(KEY_ROWS - 1 - Math.floor(at / KEYS)) * KEYS + (at % KEYS)]) : keys,
      );
    }
    return keyboard.texture;
  }

  #texture(binding, keys) {
    if (binding.kind === "buffer") return this.buffers.get(binding.ref)?.texture(binding.flip);
    if (binding.kind === "keyboard") return this.#keyboard(keys, binding.flip);
    const asset = this.#assets.get(binding);
    if (!(asset?.gain > 1)) return asset?.texture;
    if (!this.#scaled.has(asset.texture)) this.#scaled.set(asset.texture, withGain(asset));
    return this.#scaled.get(asset.texture);
  }

  /**
   * @param {Record<string, object>} samplers A pass's bindings, by sampler.
   * @param {Uint8Array} [keys] The keyboard's texels.
   * @returns {Record<string, unknown>} Each sampler's value, and its size under each dialect's name.
   */
  values(samplers, keys = NO_KEYS) {
    const values = {};
    for (const [name, binding] of Object.entries(samplers)) {
      const texture = this.#texture(binding, keys);
      if (!texture) continue;
      values[name] = texture.sampled(binding);
      values[`${name}Resolution`] = [texture.width, texture.height, 1];
    }
    const sizes = [0, 1, 2, 3].map((n) => values[`iChannel${n}Resolution`] ?? [0, 0, 0]);
    sizes.forEach((size, n) => {
      values[`iCh${n}`] = { sampler: values[`iChannel${n}`] ?? null, size, time: 0, loaded: size[2] };
    });
    return { ...values, iChannelResolution: sizes.flat() };
  }

  /** Free the GPU memory. */
  dispose() {
    this.#keyboards.forEach(({ texture }) => texture.dispose());
    this.#keyboards.clear();
    this.#scaled.forEach((texture) => texture.dispose());
    this.#scaled.clear();
  }
}
