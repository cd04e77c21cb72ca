// The conditions that an answer is tried under. No GPU here.

import type { Size } from "../../gpu/gpu";
import { clockAt, type Inputs } from "../../pipeline/inputs";
import { DAY } from "../../pipeline/replaying";

export type Viewpoint = Record<"yaw" | "pitch" | "zoom", number>;

/** Sealed exercises store these, so a change here needs a new version of their file. */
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
  /** Whether the solution reads its last frame, so that every frame must be run. */
  feedback: boolean;
  /** What code must read, for this to tell anything. */
  needs?: "clock" | "pointer";
  /** In each frame: how far the pointer moves on its path, and how many degrees a mesh turns. */
  stride?: number;
  spin?: number;
  /** In a sealed exercise, for each check: the numbers of the solution's picture, and of each mistake's. */
  pictures?: number[][];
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
    ...(clock ? times.map((time) => ({ time, needs: "clock", unless: `at other times, such as ${time} s` })) : []),
    ...(pointer ? phases.map((phase) => ({ phase, needs: "pointer", unless: "with the pointer somewhere else" })) : []),
    ...(pointer ? [{ held: false, needs: "pointer", unless: "once the button is let go" }] : []),
    ...(rate ? [{ delta: 1 / 24, unless: "at another frame rate", advice: WRITTEN.rate }] : []),
    ...(view ? [{ view: { ...view, yaw: view.yaw + 130, pitch: -35 }, unless: "from another side" }] : []),
    ...others.map((other) => ({ uniforms: other, unless: "when the uniforms change", advice: WRITTEN.uniform })),
  ];
  return changes.map(
    (change) => ({ ...FIRST, uniforms, view, feedback, checks: [feedback ? 8 : 1], ...change }) as Trial,
  );
}

/** Three seconds at 12 pictures a second, at the pace of the live pictures. A mesh turns once. */
export function filmOf(first: Trial): Trial {
  const checks = Array.from({ length: 36 }, (_, at) => 5 * (at + 1));
  return { ...first, size: { width: 320, height: 200 }, time: 0, phase: 0, stride: 0.025, spin: 2, checks };
}

/**
 * For each trial, one of the same kind with other numbers, so that only an answer that knows the first does worse.
 * They follow from the `secret`, so that every teacher has the same and no student can work them out. Times that are
 * far off tell more, but would change a part score by chance.
 */
export function twinsOf(all: Trial[], secret: string, isFar: boolean) {
  let state = [...secret].reduce((sum, each) => (sum * 131 + each.charCodeAt(0)) % 0x7ffffffe, 0) + 1;
  const between = (low: number, high: number) =>
    low + ((high - low) * (state = (state * 48271) % 0x7fffffff)) / 0x7fffffff;
  const toward = (usual: unknown, other: unknown): unknown => {
    if (Array.isArray(other)) return other.map((part, at) => toward((usual as unknown[])[at], part));
    if (typeof usual !== "number" || typeof other !== "number") return other;
    const value = other + between(0.1, 0.4) * (usual - other);
    return Number.isInteger(usual) && Number.isInteger(other) ? Math.round(value) : value;
  };
  return all.map(({ size, time, phase, view, uniforms, ...rest }): Trial => {
    const scale = 1 + Math.ceil(between(0, 4)) / 25;
    const [width, height] = [size.width, size.height].map((side) => 2 * Math.round((scale * side) / 2));
    const settings = Object.entries(uniforms).map(([name, value]) => [name, toward(all[0].uniforms[name], value)]);
    const moved = { time: time + between(0.2, 0.6) * (isFar ? 3 + time : 1), phase: phase + between(0.1, 0.3) };
    const turned = view && { ...view, yaw: view.yaw + between(8, 20) };
    return { ...rest, ...moved, size: { width, height }, view: turned, uniforms: Object.fromEntries(settings) };
  });
}

export const viewOf = ({ view, spin = 0 }: Trial, step: number) =>
  view && { ...view, yaw: view.yaw + spin * step, wireframe: false };

/** The inputs after `step` frames of a trial. With feedback, frames count from 0, where a buffer sets itself up. */
export function inputsOf(trial: Trial, step: number): Inputs {
  const { size, time, delta, phase, held, uniforms, feedback, stride = 0.09 } = trial;
  const pixel = (at: number) => wander(at).map((share, axis) => Math.floor(share * (axis ? size.height : size.width)));
  const [x, y] = pixel(phase - 0.8);
  const now = time + step * delta;
  const frame = feedback ? step : Math.round(now / delta);
  const mouse = [...pixel(phase + stride * step), held ? x : -x, -y];
  return { ...clockAt(now, delta, frame, new Date(DAY + 1000 * now)), mouse, uniforms };
}
