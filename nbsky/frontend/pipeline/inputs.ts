// The values of the built-in uniforms.

import type { Size } from "../gpu/gpu";
import type { MeshView } from "./mesh";

/** The uniforms that make a picture change by itself. */
export const CLOCK_UNIFORMS = [
  ...["iTime", "iTimeDelta", "iFrame", "iFrameRate", "iDate", "iGlobalTime", "iGlobalDelta", "iGlobalFrame"],
  ...["u_time", "u_delta", "u_frame", "u_date", "sandbox_time", "sandbox_frame"],
];
/** Those that follow the pointer whether or not its button is down. */
export const HOVER_UNIFORMS = ["u_mouse", "sandbox_mouse"];

export interface Clock {
  /** In seconds, as is `delta`, the time since the frame before. */
  time: number;
  delta: number;
  frame: number;
  /** Frames a second. */
  rate: number;
  date: Date;
}

export const clockAt = (time: number, delta: number, frame: number, date = new Date()): Clock => ({
  time,
  delta,
  frame,
  date,
  rate: 1 / delta,
});

/** What a frame is drawn with. Positions are pixels from the bottom left. */
export interface Inputs extends Clock {
  /** iMouse, and u_mouse where that is not its xy. */
  mouse: number[];
  pointer?: number[];
  /** The keyboard's 256 x 3 texels. A change is a new array. */
  keys?: Uint8Array;
  /** The user's own, by name, over their defaults. */
  uniforms?: Record<string, unknown>;
  mesh?: MeshView;
  /** For videos and the like, on a screen. Otherwise a step waits until each has the very frame for its time. */
  pace?: "running" | "resting";
}

/** Values for every dialect, for drawing at `size` what was measured at `measured`. */
export function builtins(inputs: Inputs, size: Size, measured: Size) {
  const { time, delta, frame, rate, date, mouse, pointer = mouse.slice(0, 2) } = inputs;
  const scale = [size.width / measured.width, size.height / measured.height];
  const scaled = (position: number[]) => position.map((part, index) => part * scale[index % 2]);
  const seconds = (date.getHours() * 60 + date.getMinutes()) * 60 + date.getSeconds() + date.getMilliseconds() / 1000;
  const day = [date.getFullYear(), date.getMonth(), date.getDate(), seconds]; // January is 0 in both.
  const resolution = [size.width, size.height, 1];
  return {
    ...{ iResolution: resolution, u_resolution: resolution },
    ...{ iTime: time, iGlobalTime: time, u_time: time },
    ...{ iTimeDelta: delta, iGlobalDelta: delta, u_delta: delta },
    ...{ iFrame: frame, iGlobalFrame: frame, u_frame: frame },
    ...{ iMouse: scaled(mouse), u_mouse: scaled(pointer) },
    ...{ iDate: day, u_date: day },
    // GLSL Sandbox's mouse starts in the middle, and twigl counts frames from 1.
    ...{ sandbox_time: time, sandbox_frame: frame + 1, sandbox_resolution: resolution },
    sandbox_mouse: pointer.some(Boolean) ? [pointer[0] / measured.width, pointer[1] / measured.height] : [0.5, 0.5],
    sandbox_surfaceSize: [size.width / size.height, 1],
    ...{ iFrameRate: rate, iSampleRate: 44100 },
  };
}
