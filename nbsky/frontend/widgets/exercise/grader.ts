// Marks an answer on the GPU. It needs no view and no frames, so it works out of sight and in a hidden tab.

import { Assets } from "../../assets/assets";
import { Senses } from "../../assets/senses";
import { mayLoop } from "../../glsl/text";
import { currentGpu } from "../../gpu/gpu";
import { CLOCK_UNIFORMS, HOVER_UNIFORMS } from "../../pipeline/inputs";
import type { MeshView } from "../../pipeline/mesh";
import type { Code } from "../../pipeline/pipeline";
import type { Host } from "../../platform/host";
import { Listeners } from "../../platform/listeners";
import { RETRY, STUCK } from "../../runtime/recovery";
import { firstOf } from "../../platform/signals";
import { same } from "../../platform/json";
import { Comparison } from "./comparison";
import { casesReliedOn } from "./reliance";
import { distanceOf, failed, type Result, STARTER_PASSES, type Verdict, verdictOf, withNotes } from "./score";
import { type Trial, trials, type Viewpoint } from "./trials";

export interface Task {
  answer: Code;
  starter: Code;
  solution: Code;
  settings: Trial["uniforms"][];
  view?: Viewpoint;
  mesh?: MeshView;
}

/** For code that the GPU was stuck in when the browser reset it. Running it again would do the same. */
export const HANGS = {
  ...failed(`${STUCK}. A loop that never ends would do that. Edit the code to try again.`),
  hangs: true,
};

const BLACK = { texts: { image: "void mainImage(out vec4 color, in vec2 pixel) { color = vec4(0); }" } };

/** Exercises are marked one at a time, so that a whole lesson does not hold its float targets at once. */
let queue: Promise<unknown> = Promise.resolve();

/** How far each exercise's starter is from its target, under the trials that some answer got. */
const starters = new Map<string, number>();
/** The exercises whose starter has been seen to fail. */
const sound = new Set<string>();

async function runTrials(comparison: Comparison, all: Trial[], feedback: boolean, signal: AbortSignal, toEnd = true) {
  const results: Result[] = [];
  for (const trial of all) {
    for (const [index, frames] of trial.checks.entries()) {
      await comparison.run(trial, trial.checks[index - 1] ?? 0, frames, signal, feedback);
      results.push({ ...(await comparison.count()), trial, frames });
      if (!toEnd && !results.at(-1)!.passed) return results;
    }
  }
  return results;
}

function trialsOf(comparison: Comparison, { settings, view }: Task) {
  const clock = comparison.both.some((pipeline) => pipeline.readsClock);
  const rate = comparison.target.uses("iTimeDelta", "iFrameRate", "u_delta");
  return trials({ clock, pointer: comparison.usesPointer, feedback: comparison.hasFeedback, rate }, settings, view);
}

/** What the solution reads and the answer does not, in words. */
function unreadBy({ answer, target }: Comparison, { settings }: Task) {
  const inputs = Object.keys(settings[0]).map((name): [string, string[]] => [name, [name]]);
  inputs.push(["the time", [...CLOCK_UNIFORMS]], ["the pointer", ["iMouse", ...HOVER_UNIFORMS]]);
  return inputs.filter(([, names]) => target.uses(...names) && !answer.uses(...names)).map(([words]) => words);
}

async function judge(comparison: Comparison, task: Task, prepare: () => Promise<void>, signal: AbortSignal) {
  /** A verdict on some code, with the undefined cases that its picture relies on. */
  async function noted(code: Code, verdict: Verdict) {
    const reliedOnBy = (each: Code) => casesReliedOn(comparison, each, verdict.check!, prepare, signal);
    const relied = await reliedOnBy(code);
    const valueless = relied.filter(({ hasNoValue }) => hasNoValue);
    // A student may do whatever the solution does.
    const allowed = verdict.passed && valueless.length ? await reliedOnBy(task.solution) : valueless;
    const needsValues = valueless.some((each) => !allowed.includes(each));
    return withNotes(verdict, relied, needsValues);
  }

  const [feedback, all, unread] = [comparison.hasFeedback, trialsOf(comparison, task), unreadBy(comparison, task)];
  const results = await runTrials(comparison, all, feedback, signal);
  const mayRely = comparison.answer.undefinedCases.length > 0;
  const exercise = JSON.stringify([task.starter, task.solution, task.settings, task.mesh?.geometry()?.uuid]);
  const key = exercise + JSON.stringify(all);
  const isStarter = same(task.answer, task.starter);
  const passes = results.every(({ passed }) => passed);
  let start = isStarter ? results : undefined;
  if (!start && (passes ? !sound.has(exercise) : !starters.has(key))) {
    // A starter with blanks to fill in does not compile, and counts as a black picture.
    await comparison.answer.load(task.starter);
    if (comparison.answer.errors.length) {
      sound.add(exercise);
      await comparison.answer.load(BLACK);
    }
    await prepare();
    start = await runTrials(comparison, all, feedback, signal, !passes);
  }
  if (start && !passes) starters.set(key, distanceOf(start));
  if (start && !sound.has(exercise)) {
    // A starter may draw the target and still fail, by an operation that has no value.
    const own = verdictOf(start, 0);
    if (!own.passed || !(await noted(task.starter, own)).passed) sound.add(exercise);
  }
  if (!sound.has(exercise)) return STARTER_PASSES;
  const plain = verdictOf(results, starters.get(key) ?? 0, unread);
  const verdict = mayRely ? await noted(task.answer, plain) : plain;
  return isStarter && !verdict.passed ? { ...verdict, score: 0 } : verdict;
}

/** Undefined if something else lost the context. */
async function attempt(host: Host, task: Task, signal: AbortSignal) {
  const { answer, solution } = task;
  signal.throwIfAborted();
  const gpu = currentGpu();
  const loaded = new Listeners();
  const assets = new Assets(gpu, host, new Senses(), () => loaded.call());
  const comparison = new Comparison(gpu, "rgba32f"); // Floats, to tell NaN from black.
  comparison.mesh = task.mesh;
  const ended = new AbortController();
  const stopped = firstOf(signal, gpu.lost, ended.signal);
  const prepare = async () => {
    while (!comparison.prepare(assets)) await loaded.next(stopped);
    if (assets.error) throw new Error(assets.error);
  };
  try {
    await comparison.target.load(solution);
    const [broken] = comparison.target.errors;
    if (broken) return failed(`This exercise's solution does not compile. Line ${broken.line}: ${broken.message}`);
    await comparison.answer.load(answer);
    if (!comparison.answer.ready) return failed("Your code does not compile yet.", comparison.answer.errors);
    await prepare();
    return await judge(comparison, task, prepare, signal);
  } catch (error) {
    if (!gpu.gl.isContextLost()) throw error;
    return gpu.wasStuck && mayLoop(Object.values(answer.texts).join("\n")) ? HANGS : undefined;
  } finally {
    ended.abort();
    comparison.dispose();
    assets.release();
  }
}

/** How an answer compares with the solution. Rejects if the signal aborts. */
export async function grade(host: Host, task: Task, signal: AbortSignal): Promise<Verdict> {
  for (;;) {
    const attempted = queue.then(() => attempt(host, task, signal));
    queue = attempted.catch(() => {});
    const verdict = await attempted;
    if (verdict) return verdict;
    await new Promise((resolve) => setTimeout(resolve, RETRY));
  }
}
