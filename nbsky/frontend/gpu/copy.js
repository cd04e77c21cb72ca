import fragment from "../shaders/copy.frag.glsl";
import { Pass } from "./pass.js";

/**
 * @param {import("./texture.js").Texture} texture Any 2D texture.
 * @param {{filter?: string, flip?: boolean}} [how] How to sample it, and whether upside down.
 * @returns {Pass} A pass that draws it, to use at once.
 */
export function copyOf(texture, { filter = "nearest", flip = false } = {}) {
  return Pass.shared(texture.gpu, "copy", { fragment }).set({ source: texture.sampled({ filter }), flip });
}
