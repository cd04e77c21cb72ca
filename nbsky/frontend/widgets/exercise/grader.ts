// Marks an answer on the GPU. It needs no view and no frames, so it works out of sight and in a hidden tab.

import { Assets } from "../../assets/assets";
import { currentGpu, type Gpu } from "../../gpu/gpu";
import { Pass } from "../../gpu/pass";
import { createTarget } from "../../gpu/targets";
import type { Code } from "../../pipeline/pipeline";
import { hasLoop } from "../../pipeline/user-pass";
import type { Host } from "../../runtime/host";
import { Listeners } from "../../runtime/listeners";
import compare from "../../shaders/teaching/compare.frag.glsl";
import { Comparison } from "./comparison";
import { countMarks, failed, verdictOf } from "./score";
import { inputsOf, type Trial, trials } from "./trials";

export interface Task {
  answer: Code;
  solution: Code;
  settings: Trial["uniforms"][];
}

/** For code that was running when the browser reset the GPU. Running it again would do the same. */
export const HANGS = failed(
  "The GPU stopped while running this code. Look for a loop that never ends, then edit to try again.",
);

/** Exercises are marked one at a time, so that a whole lesson does not hold its float targets at once. */
let queue: Promise<unknown> = Promise.resolve();

async function marksOf(gpu: Gpu, comparison: Comparison) {
  const marks = createTarget(comparison.pictures[0]);
  Pass.shared(gpu, { fragment: compare }).set(comparison.uniforms).draw(marks);
  return countMarks(await gpu.read(marks).finally(() => marks.dispose()));
}

async function runTrials(gpu: Gpu, comparison: Comparison, settings: Task["settings"], signal: AbortSignal) {
  const feedback = comparison.both.some((pipeline) => pipeline.hasFeedback);
  const clock = comparison.both.some((pipeline) => pipeline.readsClock);
  const rate = comparison.target.uses("iTimeDelta", "iFrameRate", "u_delta");
  const results = [];
  for (const trial of trials({ clock, pointer: comparison.usesPointer, feedback, rate }, settings)) {
    comparison.restart(trial.size);
    for (const [index, count] of trial.checks.entries()) {
      const done = trial.checks[index - 1] ?? 0;
      const frames = Array.from({ length: count - done }, (_, at) => inputsOf(trial, done + at, feedback));
      await comparison.play(frames, signal);
      await gpu.guard.finish();
      results.push({ ...(await marksOf(gpu, comparison)), unless: index ? "after more frames" : trial.unless });
    }
  }
  return verdictOf(results);
}

/** Undefined if something else lost the context. */
async function attempt(host: Host, { answer, solution, settings }: Task, signal: AbortSignal) {
  signal.throwIfAborted();
  const gpu = currentGpu();
  const loaded = new Listeners();
  const assets = new Assets(gpu, host, () => loaded.call());
  const comparison = new Comparison(gpu, "rgba32f"); // Floats, to tell NaN from black.
  try {
    await comparison.target.load(solution);
    const [broken] = comparison.target.errors;
    if (broken) return failed(`This exercise's solution does not compile. Line ${broken.line}: ${broken.message}`);
    await comparison.answer.load(answer);
    if (!comparison.answer.ready) return failed("Your code does not compile yet.", comparison.answer.errors);
    while (!comparison.prepare(assets)) await loaded.next(AbortSignal.any([signal, gpu.lost]));
    if (assets.error) throw new Error(assets.error);
    return await runTrials(gpu, comparison, settings, signal);
  } catch (error) {
    if (!gpu.gl.isContextLost()) throw error;
    return hasLoop(Object.values(answer.texts).join("\n")) ? HANGS : undefined;
  } finally {
    comparison.dispose();
    assets.release();
  }
}

/** How an answer compares with the solution. Rejects if the signal aborts. */
export async function grade(host: Host, task: Task, signal: AbortSignal) {
  for (;;) {
    const attempted = queue.then(() => attempt(host, task, signal));
    queue = attempted.catch(() => {});
    const verdict = await attempted;
    if (verdict) return verdict;
    await new Promise((resolve) => setTimeout(resolve, 2000)); // A browser refuses a new context for a moment.
  }
}
