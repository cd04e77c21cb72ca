// The values of `show`: "image", a buffer's name such as "A", or "A pair" for both of its targets.

import { copyOf } from "../gpu/copy.js";

const PAIR = " pair";
/** The space around each target of a pair, as a share of the picture's width, and its colour. */
const MARGIN = 0.015;
const BACKDROP = [0.13, 0.14, 0.16, 1];

/**
 * @param {string} show A value of the trait.
 * @returns {{name: string, pair: boolean}} The buffer's name or "image", and whether both targets show.
 */
export function parseShow(show) {
  return { name: show.replace(PAIR, ""), pair: show.endsWith(PAIR) };
}

/**
 * @param {string} name A buffer.
 * @returns {string} The value that shows both of its targets.
 */
export const pairOf = (name) => name + PAIR;

/** Where the two targets of a pair go, as shares of the picture. They keep its proportions. */
export const PAIR_BOXES = [MARGIN, 0.5 + MARGIN / 2].map((x) => {
  const side = 0.5 - 1.5 * MARGIN;
  return { x, y: (1 - side) / 2, side };
});

/**
 * @param {import("./pipeline/buffer.js").Buffer} buffer A buffer.
 * @returns {import("../gpu/texture.js").Target[]} The target that its latest frame read, and the one it wrote.
 */
export const pairTargets = (buffer) => [buffer.spare, buffer.latest];

/**
 * @param {import("./pipeline/buffer.js").Buffer} buffer What to draw both targets of.
 * @param {import("../gpu/gpu.js").Surface} surface Where.
 */
export function drawPair(buffer, surface) {
  const { width, height } = surface;
  buffer.gpu.clear(surface, BACKDROP);
  pairTargets(buffer).forEach((target, index) => {
    const { x, y, side } = PAIR_BOXES[index];
    const [left, bottom, across, up] = [x * width, y * height, side * width, side * height].map(Math.round);
    copyOf(target.texture, { filter: "linear" }).draw(surface, {
      viewport: { x: left, y: bottom, width: across, height: up },
    });
  });
}
