// From the marks of shaders/teaching/compare.frag.glsl to a verdict. No GPU here.

import type { ShaderError } from "../../glsl/errors";
import { noteOn, UNDEFINED_CASES } from "../../glsl/undefined-cases";
import type { Slip } from "./slips";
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
  /** The number of the teacher's known mistake, whose words the feedback starts with. */
  mistake?: number;
  /** Whether the code cannot be run to its end. */
  hangs?: boolean;
  /** Whether the edges that are only smoothed otherwise were so many that they count as wrong. */
  textured?: boolean;
  /** Whether the exercise itself is at fault, and gives nobody a mark. */
  isFaulty?: boolean;
}

export type Result = ReturnType<typeof countMarks> & Check;

const [FORGIVEN, NEAR, WRONG, NOT_A_NUMBER] = [1, 2, 3, 4];
/** Corners are not edges, so other smoothing leaves a few of their pixels wrong: this many, and a share of the rest. */
const [STRAYS, STRAY_SHARE] = [4, 0.02];
/** GPUs round a mesh's corners each in its own way, which moves a sliver. This share of a picture may be that. */
const SLIVERS = 0.0006;
/**
 * The share of a picture that may differ by how its edges are smoothed. More than that is a texture, blurred or moved.
 * The edges in a channel's picture are not the student's to smooth, so with one there is room only for a shape or two.
 */
export const MOST_EDGES = { drawn: 0.15, withPicture: 0.025 };
/** Levels in 255 by which a colour is wrong, though it looks right. */
const FAINT = 12;

/** The best score that is no pass. */
const NEARLY = 0.99;
/** The least for a picture that is right but for a slip. */
const SLIPPED = 0.8;
/** How much less a part answer must score on unseen trials, to have been made for the others. */
const SUSPICIOUS = 0.5;
/** Times the stray pixels of a pass, which an honest answer may leave on a trial that it was not tried on. */
const LUCK = 5;

const ADVICE = {
  nan: "Some pixels are not a number. Look for a value that grows without end, or a division by 0.",
  near: "An edge is a pixel or two out of place. Is a number rounded? 0.33 is not quite 1.0 / 3.0.",
  faint: "The colour differs slightly, where the third picture lights up.",
  textured: "The fine detail differs: yours is sharper, softer or a little out of place.",
  differs: "The third picture lights up where yours differs.",
};

export function failed(feedback: string, errors: ShaderError[] = []): Verdict {
  return { score: 0, passed: false, feedback, errors };
}

export const STARTER_PASSES: Verdict = {
  ...failed(
    "This exercise's starter already passes, so it can mark nobody. Its author must make the solution draw something " +
      "else: colours within 3 levels in 255, and edges that are only smoothed otherwise, count as the same.",
  ),
  score: null,
  isFaulty: true,
};

/** `distance` is the mean difference in colour, less that of edges which are only smoothed otherwise. */
export function countMarks(pixels: ArrayLike<number>, mostEdges: number, isMesh = false) {
  const [marks, sums] = [Array(5).fill(0), Array(5).fill(0)];
  let [widest, answerVaries, targetVaries] = [0, 0, 0];
  for (let at = 0; at < pixels.length; at += 4) {
    const mark = pixels[at + 3];
    marks[mark]++;
    sums[mark] += pixels[at];
    answerVaries |= pixels[at + 1];
    targetVaries |= pixels[at + 2];
    if (mark >= NEAR) widest = Math.max(widest, pixels[at]);
  }
  const count = pixels.length / 4;
  const wrong = marks[NEAR] + marks[WRONG] + marks[NOT_A_NUMBER];
  const textured = marks[FORGIVEN] > mostEdges * count;
  const strays = STRAYS + STRAY_SHARE * marks[FORGIVEN] + (isMesh ? Math.min(marks[NEAR], SLIVERS * count) : 0);
  const passed = !textured && wrong <= strays;
  const causes = {
    nan: marks[NOT_A_NUMBER] > STRAYS,
    textured: textured && marks[FORGIVEN] > wrong,
    faint: widest <= FAINT,
    near: marks[NEAR] > 0.9 * wrong,
  };
  const fault = (["nan", "textured", "faint", "near"] as const).find((cause) => causes[cause]) ?? "differs";
  const sum = sums.reduce((total, each, mark) => total + (mark === FORGIVEN && !textured ? 0 : each), 0);
  const distance = passed ? 0 : sum / count;
  return {
    passed,
    isClose: !textured && (wrong <= LUCK * strays || fault === "faint" || fault === "near"),
    distance,
    textured,
    fault: fault as keyof typeof ADVICE,
    blank: !answerVaries,
    plain: !targetVaries,
  };
}

export const distanceOf = (results: Result[]) => results.reduce((sum, { distance }) => sum + distance, 0);

/** Why a check failed. A guess at the cause is given only where the trial that failed leaves it likely. */
function adviceOn({ trial, frames, fault }: Result, unread: string[]) {
  const unless = frames > trial.checks[0] ? "after more frames" : trial.unless;
  const later = unless ? `It matches at first, but not ${unless}.` : "";
  const isSlight = fault === "faint" || fault === "near";
  const ignored = `Your code does not use ${unread.join(" or ")}, and the target does.`;
  if (fault === "nan") return `${later} ${ADVICE.nan}`.trim();
  if (unread.length && (later || isSlight)) return `${later} ${ignored}`.trim();
  return later ? `${later} ${trial.advice ?? (fault === "differs" ? "" : ADVICE[fault])}`.trim() : ADVICE[fault];
}

/**
 * The score is the share of the way to the target from the starter, which is at the distance `start`.
 * `unread` are the inputs that the solution reads and the answer does not.
 */
export function verdictOf(results: Result[], start: number, unread: string[] = []): Verdict {
  const miss = results.find(({ passed }) => !passed);
  const { trial, frames, textured } = miss ?? results[results[0].trial.checks.length - 1];
  const check = { trial, frames };
  if (!miss) return { ...failed("Your picture matches the target."), score: 1, passed: true, check };
  // One flat colour can be nearer than a shape in the wrong place, and is no work at all.
  const isBlank = results.every(({ blank }) => blank) && !results.every(({ plain }) => plain);
  const share = isBlank || !start ? 0 : 1 - distanceOf(results) / start;
  const score = Math.min(NEARLY, Math.max(0, Math.round(100 * share) / 100));
  return { ...failed(adviceOn(miss, unread)), score, check, textured };
}

export function withSlip(verdict: Verdict, { words, isOnTheWay }: Slip): Verdict {
  const score = isOnTheWay ? verdict.score : Math.max(verdict.score!, SLIPPED);
  return { ...verdict, score, feedback: `It differs from the target only by ${words}` };
}

/** An honest answer keeps the mark that its student saw. `mustMatch` says that it matched before, and has not now. */
export function withUnseen(seen: Verdict, unseen: Verdict, mustMatch: boolean): Verdict {
  if (unseen.passed || (!mustMatch && unseen.score! > seen.score! - SUSPICIOUS)) return seen;
  const feedback =
    `It scores ${seen.score} on the checks that students can see, but fails others like them. ` +
    "Read its code: it may only copy the stored pictures, or have a fault that those do not show.";
  return { ...unseen, score: Math.min(seen.score!, unseen.score!), feedback };
}

export const hasNoValue = (number: number) => UNDEFINED_CASES[number - 1].hasNoValue;

/** Tell the student which undefined cases their picture depends on. If it `needsValues` that do not exist, it fails. */
export function withNotes(verdict: Verdict, relied: number[], needsValues: boolean): Verdict {
  const notes = relied.map((number) => noteOn(UNDEFINED_CASES[number - 1]));
  if (!verdict.passed || !needsValues) return { ...verdict, feedback: [verdict.feedback, ...notes].join(" ") };
  return { ...failed(["It matches here, but would not elsewhere.", ...notes].join(" ")), score: NEARLY };
}
