// What a pass's samplers read: buffers, pictures, skies and the keyboard.

import { Texture } from "../../gpu/texture.js";

const [KEYS, KEY_ROWS] = [256, 3];
const NO_KEYS = new Uint8Array(KEYS * KEY_ROWS);
/** A shader may zoom in on a sky as far as it likes, so it gets a sharp one. */
const SKY_FACE = 2048;

/** Turns the bindings of a description into uniforms' values. */
export class Channels {
  #assets = new Map();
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
    return [...this.#assets.values()].every((asset) => asset.settled);
  }

  #keyboard(keys, flip) {
    if (!this.#keyboards.has(flip)) this.#keyboards.set(flip, { texture: new Texture(this.gpu, KEYS, KEY_ROWS, { format: "r8" }) });
    const keyboard = this.#keyboards.get(flip);
    if (keyboard.keys !== keys) {
      keyboard.keys = keys;
      keyboard.texture.upload(flip ? keys.map((_, at) => keys[(KEY_ROWS - 1 - Math.floor(at / KEYS)) * KEYS + (at % KEYS)]) : keys);
    }
    return keyboard.texture;
  }

  #texture(binding, keys) {
    if (binding.kind === "buffer") return this.buffers.get(binding.ref)?.texture(binding.flip);
    if (binding.kind === "keyboard") return this.#keyboard(keys, binding.flip);
    return this.#assets.get(binding)?.texture;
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
  }
}
