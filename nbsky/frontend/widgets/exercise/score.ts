// From the marks of shaders/teaching/compare.frag.glsl to a verdict. No GPU here.

import type { ShaderError } from "../../glsl/errors";

export interface Verdict {
  score: number;
  passed: boolean;
  feedback: string;
  errors: ShaderError[];
}

const [FORGIVEN, WRONG, NOT_A_NUMBER] = [1, 2, 3];
/** Corners are not edges, so other smoothing leaves a few of their pixels wrong: this many, and a share of the rest. */
const [STRAYS, STRAY_SHARE] = [4, 0.02];

export const failed = (feedback: string, errors: ShaderError[] = []) => ({ score: 0, passed: false, feedback, errors });
const NAN_ADVICE = "Some pixels are not a number. Look for 0.0 / 0.0, or sqrt, pow or log of a negative number.";

/**
 * Each pixel is the target's colour and a mark. `share` is how much of the picture is right. Plain background earns
 * nothing, or a blank answer would do well against a small shape.
 */
export function countMarks(pixels: ArrayLike<number>) {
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

export function verdictOf(results: (ReturnType<typeof countMarks> & { unless?: string })[]): Verdict {
  const miss = results.find(({ passed }) => !passed);
  if (!miss) return { score: 1, passed: true, feedback: "Your picture matches the target.", errors: [] };
  const mean = results.reduce((sum, { share }) => sum + share, 0) / results.length;
  const later = miss.unless && `It matches at first, but not ${miss.unless}.`;
  const feedback = miss.nan ? NAN_ADVICE : (later ?? "The third picture lights up where yours differs.");
  return { ...failed(feedback), score: Math.min(0.99, Math.floor(100 * mean) / 100) };
}
