// The conditions that an answer is tried under. No GPU here.

import type { Size } from "../../gpu/gpu";
import { clockAt, type Inputs } from "../../pipeline/inputs";
import { DAY } from "../../pipeline/replaying";

export type Viewpoint = Record<"yaw" | "pitch" | "zoom", number>;

export interface Trial {
  size: Size;
  time: number;
  delta: number;
  /** Where on its path the pointer is, and whether its button is down. */
  phase: number;
  held: boolean;
  uniforms: Record<string, unknown>;
  /** Where a mesh is seen from, if not as on screen. */
  view?: Viewpoint;
  /** The frame counts at which to compare. */
  checks: number[];
  /** Words for a failure, and its likely cause if that is not in how the pictures differ. */
  unless?: string;
  advice?: string;
}

/** Each trial changes one thing about this one, so that a failure can be explained. */
const FIRST = { size: { width: 512, height: 320 }, time: 0.83, delta: 1 / 60, phase: 0.4, held: true };

const WRITTEN = {
  uniform: "Is a number written where a uniform belongs?",
  shape: "Is a number written where the canvas's width or height belongs?",
  rate: "Is something counted in frames that should be counted in seconds?",
};

/** A place on a path that loops all over the canvas, from 0 to 1. */
export const wander = (phase: number) => [
  0.5 + 0.33 * Math.sin(1.3 * phase - 1),
  0.5 + 0.28 * Math.sin(2.1 * phase - 0.5),
];

/**
 * `reads` is what the code depends on. The settings are the solution's uniforms: their defaults, then other values.
 * `view` is the teacher's view of a mesh.
 */
export function trials(
  reads: Record<"clock" | "pointer" | "feedback" | "rate", boolean>,
  settings: Trial["uniforms"][],
  view?: Viewpoint,
) {
  const { clock, pointer, feedback, rate } = reads;
  const [uniforms, ...others] = settings;
  const times = feedback ? [7.39] : [0, 2.71, 7.39, 31.7];
  const phases = feedback ? [2.9] : [1.7, 2.9];
  const changes = [
    feedback ? { checks: [1, 3, 24] } : {},
    { size: { width: 400, height: 250 }, unless: "on a canvas of another size", ...(feedback && { checks: [8, 90] }) },
    { size: { width: 352, height: 320 }, unless: "on a canvas of another shape", advice: WRITTEN.shape },
    ...(clock ? times.map((time) => ({ time, unless: `at other times, such as ${time} s` })) : []),
    ...(pointer ? phases.map((phase) => ({ phase, unless: "with the pointer somewhere else" })) : []),
    ...(pointer ? [{ held: false, unless: "once the button is let go" }] : []),
    ...(rate ? [{ delta: 1 / 24, unless: "at another frame rate", advice: WRITTEN.rate }] : []),
    ...(view ? [{ view: { ...view, yaw: view.yaw + 130, pitch: -35 }, unless: "from another side" }] : []),
    ...others.map((other) => ({ uniforms: other, unless: "when the uniforms change", advice: WRITTEN.uniform })),
  ];
  return changes.map((change): Trial => ({ ...FIRST, uniforms, view, checks: [feedback ? 8 : 1], ...change }));
}

/** The inputs after `step` frames of a trial. With feedback, frames count from 0, where a buffer sets itself up. */
export function inputsOf({ size, time, delta, phase, held, uniforms }: Trial, step: number, feedback: boolean): Inputs {
  const pixel = (at: number) => wander(at).map((share, axis) => Math.floor(share * (axis ? size.height : size.width)));
  const [x, y] = pixel(phase - 0.8);
  const now = time + step * delta;
  const frame = feedback ? step : Math.round(time / delta);
  const mouse = [...pixel(phase + 0.09 * step), held ? x : -x, -y];
  return { ...clockAt(now, delta, frame, new Date(DAY + 1000 * now)), mouse, uniforms };
}
