// Which stage uses which sky or picture. Each is on the GPU once, until its last user lets go.

import { PictureAsset } from "./picture.js";
import { SkyAsset } from "./sky.js";

/** One stage's hold on assets: it keeps those that it asked for in its latest frame. */
export class AssetUser {
  #held = new Map();
  #asked = new Set();

  /** @param {import("../stage/stage.js").Stage} stage The user. */
  constructor(stage) {
    this.stage = stage;
  }

  /**
   * @param {string} ref An Asset model's reference.
   * @param {{flip?: boolean, panorama?: boolean}} [options] As for a stage's `asset`.
   * @returns {import("./asset.js").Asset} The shared asset.
   */
  use(ref, { flip = false, panorama = false } = {}) {
    const { stage } = this;
    const key = `${ref} ${flip}`;
    if (!this.#held.has(key)) {
      const all = stage.gpu.shared("assets", () => new Map());
      if (!all.has(key)) {
        const Kind = ref.endsWith(SKY_SUFFIX) ? SkyAsset : PictureAsset;
        all.set(key, new Kind(stage.gpu, stage.find(ref), { flip, onDispose: () => all.delete(key) }));
      }
      this.#held.set(key, all.get(key).retain(stage));
    }
    this.#asked.add(key);
    const asset = this.#held.get(key);
    if (!panorama) asset.finishCube?.();
    return asset;
  }

  /** @returns {boolean} Whether everything asked for is at its final quality, or has failed. */
  get settled() {
    return [...this.#asked].every((key) => this.#held.get(key).settled);
  }

  /** Start noting what is asked for. */
  beginFrame() {
    this.#asked.clear();
  }

  /** Let go of the rest, and say what could not be loaded. */
  endFrame() {
    for (const [key, asset] of this.#held) {
      if (this.#asked.has(key)) continue;
      asset.release(this.stage);
      this.#held.delete(key);
    }
    const failed = [...this.#held.values()].find((asset) => asset.error);
    this.stage.notify("assets", failed && `nbsky cannot show this picture: ${failed.error}`);
  }

  /** Let go of everything. */
  release() {
    this.beginFrame();
    this.endFrame();
  }
}

/** A sky's model id ends in this, so that its kind is known before the model arrives. */
const SKY_SUFFIX = "-sky";
