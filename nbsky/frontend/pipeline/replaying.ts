// Brings a shader to an exact time, the same way every time.

import { clockAt, type Inputs } from "./inputs";
import { STEP } from "../platform/numbers";
import type { Pipeline } from "./pipeline";

/** Half an hour of frames. */
const MAX_STEPS = 108_000;
/** What iDate starts from: the hour that clocks show in shop windows. */
export const DAY = new Date(2024, 4, 17, 10, 8, 42).getTime();

const clock = (time: number, frame: number) => clockAt(time, STEP, frame, new Date(DAY + 1000 * time));

/** Feedback runs through every frame on the way, 1/60 s apart. The image then gets the very time. Returns its clock. */
export async function replayTo(
  pipeline: Pipeline,
  time: number,
  others: Pick<Inputs, "mouse" | "uniforms" | "mesh">,
  signal: AbortSignal,
) {
  const last = Math.round(time / STEP);
  if (pipeline.hasFeedback && last > MAX_STEPS) {
    throw new Error(`a shader with feedback is replayed for at most ${MAX_STEPS * STEP} seconds.`);
  }
  if (!pipeline.inputs) pipeline.reset();
  for (let frame = (pipeline.inputs?.frame ?? -1) + 1; pipeline.hasFeedback && frame <= last; frame++) {
    await pipeline.step({ ...others, ...clock(frame * STEP, frame) }, signal);
  }
  const isThere = pipeline.hasFeedback && Math.abs(pipeline.inputs!.time - time) < 1e-9;
  if (!isThere) await pipeline.step({ ...others, ...clock(time, last) }, signal, pipeline.hasFeedback);
  return clock(time, last);
}
