// From the marks of shaders/teaching/compare.frag.glsl to a result. No GPU here.

const [FORGIVEN, WRONG, NOT_A_NUMBER] = [1, 2, 3];
/** Corners are not edges, so other smoothing leaves a few of their pixels wrong: this many, and a share of the rest. */
const [STRAYS, STRAY_SHARE] = [4, 0.02];

/**
 * @param {Uint8Array} pixels Each is the target's colour and a mark.
 * @returns {{passed: boolean, share: number, nan: boolean}} `share` is how much of the picture is right. Plain
 *   background earns nothing, or a blank answer would do well against a small shape.
 */
export function tally(pixels) {
  const marks = [0, 0, 0, 0];
  const [colors, rightColors] = [new Uint32Array(4096), new Uint32Array(4096)];
  for (let at = 0; at < pixels.length; at += 4) {
    const color = ((pixels[at] >> 4) << 8) | (pixels[at + 1] & 0xf0) | (pixels[at + 2] >> 4);
    marks[pixels[at + 3]]++;
    colors[color]++;
    if (pixels[at + 3] < WRONG) rightColors[color]++;
  }
  const wrong = marks[WRONG] + marks[NOT_A_NUMBER];
  const passed = wrong <= STRAYS + STRAY_SHARE * marks[FORGIVEN];
  const right = pixels.length / 4 - wrong - rightColors[colors.indexOf(Math.max(...colors))];
  return { passed, share: passed ? 1 : right / (right + wrong), nan: marks[NOT_A_NUMBER] > STRAYS };
}
