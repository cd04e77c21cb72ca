// From the marks of shaders/teaching/compare.frag.glsl to a verdict. No GPU here.

import type { ShaderError } from "../../glsl/errors";
import { noteOn, type UndefinedCase } from "../../glsl/undefined-cases";
import type { Trial } from "./trials";

/** A trial, after some frames. */
export interface Check {
  trial: Trial;
  frames: number;
}

export interface Verdict {
  /** Null if this computer cannot mark. */
  score: number | null;
  passed: boolean;
  feedback: string;
  errors: ShaderError[];
  /** The first comparison that failed, or for a pass the last of the first trial. */
  check?: Check;
  /** Whether the code cannot be run to its end. */
  hangs?: boolean;
}

export type Result = ReturnType<typeof countMarks> & Check;

const [FORGIVEN, NEAR, WRONG, NOT_A_NUMBER] = [1, 2, 3, 4];
/** Corners are not edges, so other smoothing leaves a few of their pixels wrong: this many, and a share of the rest. */
const [STRAYS, STRAY_SHARE] = [4, 0.02];
/** Levels in 255 by which a colour is wrong, though it looks right. */
const FAINT = 12;

/** The best score that is no pass. */
const NEARLY = 0.99;

const ADVICE = {
  nan: "Some pixels are not a number. Look for a value that grows without end, or a division by 0.",
  near: "An edge is a pixel or two out of place. Is a number rounded? 0.33 is not quite 1.0 / 3.0.",
  faint: "The colour differs slightly. Check the digits of your numbers.",
  differs: "The third picture lights up where yours differs.",
};

export function failed(feedback: string, errors: ShaderError[] = []): Verdict {
  return { score: 0, passed: false, feedback, errors };
}

/** `distance` is the mean difference in colour, less that of edges which are only smoothed otherwise. */
export function countMarks(pixels: ArrayLike<number>) {
  const marks = [0, 0, 0, 0, 0];
  let [sum, widest, answerVaries, targetVaries] = [0, 0, 0, 0];
  for (let at = 0; at < pixels.length; at += 4) {
    const mark = pixels[at + 3];
    marks[mark]++;
    answerVaries |= pixels[at + 1];
    targetVaries |= pixels[at + 2];
    if (mark !== FORGIVEN) sum += pixels[at];
    if (mark >= NEAR) widest = Math.max(widest, pixels[at]);
  }
  const wrong = marks[NEAR] + marks[WRONG] + marks[NOT_A_NUMBER];
  const passed = wrong <= STRAYS + STRAY_SHARE * marks[FORGIVEN];
  const causes = { nan: marks[NOT_A_NUMBER] > STRAYS, faint: widest <= FAINT, near: marks[NEAR] > 0.9 * wrong };
  const fault = (["nan", "faint", "near"] as const).find((cause) => causes[cause]) ?? "differs";
  const distance = passed ? 0 : (4 * sum) / pixels.length;
  return { passed, distance, fault: fault as keyof typeof ADVICE, blank: !answerVaries, plain: !targetVaries };
}

export const distanceOf = (results: Result[]) => results.reduce((sum, { distance }) => sum + distance, 0);

/** The score is the share of the way to the target from the starter, which is at the distance `start`. */
export function verdictOf(results: Result[], start: number): Verdict {
  const miss = results.find(({ passed }) => !passed);
  const { trial, frames, fault } = miss ?? results[results[0].trial.checks.length - 1];
  const check = { trial, frames };
  if (!miss) return { ...failed("Your picture matches the target."), score: 1, passed: true, check };
  const unless = frames > trial.checks[0] ? "after more frames" : trial.unless;
  const later = unless ? `It matches at first, but not ${unless}.` : "";
  const feedback = later && fault === "differs" ? later : `${later} ${ADVICE[fault]}`.trim();
  // One flat colour can be nearer than a shape in the wrong place, and is no work at all.
  const isBlank = results.every(({ blank }) => blank) && !results.every(({ plain }) => plain);
  const share = isBlank || !start ? 0 : 1 - distanceOf(results) / start;
  const score = Math.min(NEARLY, Math.max(0, Math.round(100 * share) / 100));
  return { ...failed(feedback), score, check };
}

/** Tell the student which undefined cases their picture depends on. If it `needsValues` that do not exist, it fails. */
export function withNotes(verdict: Verdict, relied: UndefinedCase[], needsValues: boolean): Verdict {
  const notes = relied.map(noteOn);
  if (!verdict.passed || !needsValues) return { ...verdict, feedback: [verdict.feedback, ...notes].join(" ") };
  return { ...failed(["It matches here, but would not elsewhere.", ...notes].join(" ")), score: NEARLY };
}
