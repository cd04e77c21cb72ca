// Marks an answer on the GPU. It needs no view and no frames, so it works out of sight and in a hidden tab.

import { Assets } from "../../assets/assets";
import { Senses } from "../../assets/senses";
import { mayLoop } from "../../glsl/text";
import { currentGpu } from "../../gpu/gpu";
import type { Host } from "../../platform/host";
import { Listeners } from "../../platform/listeners";
import { RETRY, STUCK } from "../../runtime/recovery";
import { firstOf } from "../../platform/signals";
import { Comparison } from "./comparison";
import { Judge, type Task } from "./judge";
import { failed, type Verdict } from "./score";

/** For code that the GPU was stuck in when the browser reset it. Running it again would do the same. */
export const HANGS = {
  ...failed(`${STUCK}. A loop that never ends would do that. Edit the code to try again.`),
  hangs: true,
};

/** Exercises are marked one at a time, so that a whole lesson does not hold its float targets at once. */
let queue: Promise<unknown> = Promise.resolve();

/** Undefined if something else lost the context. */
async function attempt<Result>(host: Host, task: Task, signal: AbortSignal, work: (judge: Judge) => Promise<Result>) {
  const { answer, solution } = task;
  signal.throwIfAborted();
  const gpu = currentGpu();
  const loaded = new Listeners();
  const assets = new Assets(gpu, host, new Senses(), () => loaded.call());
  const comparison = new Comparison(gpu, "rgba32f", task); // Floats, to tell NaN from black.
  comparison.mesh = task.mesh;
  const ended = new AbortController();
  const stopped = firstOf(signal, gpu.lost, ended.signal);
  const prepare = async () => {
    while (!comparison.prepare(assets)) await loaded.next(stopped);
    if (assets.error) throw new Error(assets.error);
  };
  try {
    const [broken] = await comparison.aim(solution);
    if (broken) return failed(`This exercise's solution does not compile. Line ${broken.line}: ${broken.message}`);
    await comparison.answer.load(answer);
    if (!comparison.answer.ready) return failed("Your code does not compile yet.", comparison.answer.errors);
    await prepare();
    return await work(new Judge(comparison, task, prepare, signal));
  } catch (error) {
    if (!gpu.gl.isContextLost()) throw error;
    return gpu.wasStuck && mayLoop(Object.values(answer.texts).join("\n")) ? HANGS : undefined;
  } finally {
    ended.abort();
    comparison.dispose();
    assets.release();
  }
}

/** Some work on a task in its turn, or the verdict on code that cannot run. Rejects if the signal aborts. */
export async function inTurn<Result>(
  host: Host,
  task: Task,
  signal: AbortSignal,
  work: (judge: Judge) => Promise<Result>,
) {
  for (;;) {
    const attempted = queue.then(() => attempt(host, task, signal, work));
    queue = attempted.catch(() => {});
    const result = await attempted;
    if (result) return result;
    await new Promise((resolve) => setTimeout(resolve, RETRY));
  }
}

export const grade = (host: Host, task: Task, signal: AbortSignal): Promise<Verdict> =>
  inTurn(host, task, signal, (judge) => judge.verdict());
