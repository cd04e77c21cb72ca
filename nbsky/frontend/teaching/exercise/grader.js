// Marks an answer on the GPU. It needs no view and no frames, so it works out of sight and in a hidden tab.

import { AssetUser } from "../../assets/assets.js";
import { contextEvents, currentGpu } from "../../gpu/context.js";
import { Pass } from "../../gpu/pass.js";
import { Target } from "../../gpu/texture.js";
import { CLOCK_UNIFORMS } from "../../shader/pipeline/inputs.js";
import { Pacer } from "../../shader/pipeline/pacer.js";
import compare from "../../shaders/teaching/compare.frag.glsl";
import { turns } from "./loops.js";
import { Pair } from "./pair.js";
import { tally } from "./tally.js";
import { inputsOf, trials } from "./trials.js";

/** @typedef {{score: number, passed: boolean, feedback: string, errors: object[], hangs?: boolean}} Verdict */

/** Exercises are marked one at a time, so that a whole lesson does not hold its float targets at once. */
let queue = Promise.resolve();

const failed = (feedback, errors = []) => ({ score: 0, passed: false, feedback, errors });

/** For code that was running when the browser reset the GPU. Running it again would do the same. */
export const HANGS = {
  ...failed("The GPU stopped while running this code. Look for a loop that never ends, then edit to try again."),
  hangs: true,
};

/** One marking of one answer. */
class Marking {
  #wake = () => {};

  constructor(stage, signal) {
    const gpu = currentGpu();
    Object.assign(this, { gpu, signal, pair: new Pair(gpu, "rgba32f") }); // Floats, to tell NaN from black.
    this.pacer = new Pacer(gpu, (error) => this.#wake(error));
    this.assets = new AssetUser({ gpu, find: (ref) => stage.find(ref), hurry: () => this.#wake(), notify() {} });
    signal.addEventListener("abort", () => this.#wake());
    contextEvents.addEventListener("lost", () => this.#wake(), { signal });
  }

  async #until(condition) {
    while (!this.signal.aborted && !condition()) {
      if (this.gpu.gl.isContextLost()) throw new Error("the WebGL context was lost.");
      const error = await new Promise((resolve) => (this.#wake = resolve));
      if (error) throw error;
    }
    this.signal.throwIfAborted();
  }

  async run(answer, solution, settings) {
    const { pair } = this;
    const [broken] = await pair.target.load(solution);
    if (broken) return failed(`This exercise's solution does not compile. Line ${broken.line}: ${broken.message}`);
    const errors = await pair.answer.load(answer);
    if (errors.length) return failed("Your code does not compile yet.", errors);
    await this.#until(() =>
      pair.running.every((pipeline) => pipeline.prepare((...asked) => this.assets.use(...asked))),
    );

    const feedback = pair.running.some((pipeline) => pipeline.hasFeedback);
    const clock = pair.running.some((pipeline) => CLOCK_UNIFORMS.some((name) => pipeline.uses(name)));
    const rate = ["iTimeDelta", "iFrameRate", "u_delta"].some((name) => pair.target.uses(name));
    const results = [];
    for (const trial of trials({ clock, pointer: pair.usesPointer, feedback, rate }, settings)) {
      pair.restart(trial.size);
      for (const [index, count] of trial.checks.entries()) {
        const done = trial.checks[index - 1] ?? 0;
        this.pacer.run(pair.play(Array.from({ length: count - done }, (_, i) => inputsOf(trial, done + i, feedback))));
        await this.#until(() => !this.pacer.busy);
        results.push({ ...tally(await this.#compare()), unless: index ? "after more frames" : trial.unless });
      }
    }
    return verdictOf(results);
  }

  async #compare() {
    const { gpu, pair } = this;
    const marks = new Target(gpu, pair.pictures[0].width, pair.pictures[0].height);
    try {
      Pass.shared(gpu, "compare", { fragment: compare }).set(pair.sampled).draw(marks);
      await gpu.fence().wait();
      const pixels = marks.readPixels();
      // A lost context reads as zeros, and zero is the mark for "the same".
      if (gpu.gl.isContextLost()) throw new Error("the WebGL context was lost.");
      this.signal.throwIfAborted();
      return pixels;
    } finally {
      marks.dispose();
    }
  }

  dispose() {
    this.pacer.cancel();
    this.pair.dispose();
    this.assets.release();
  }
}

function verdictOf(results) {
  const miss = results.find(({ passed }) => !passed);
  if (!miss) return { score: 1, passed: true, feedback: "Your picture matches the target.", errors: [] };
  const mean = results.reduce((sum, { share }) => sum + share, 0) / results.length;
  let feedback = miss.unless
    ? `It matches at first, but not ${miss.unless}.`
    : "The third picture lights up where yours differs.";
  if (miss.nan)
    feedback = "Some pixels are not a number. Look for 0.0 / 0.0, or sqrt, pow or log of a negative number.";
  return { ...failed(feedback), score: Math.min(0.99, Math.floor(100 * mean) / 100) };
}

/**
 * @param {import("../../stage/stage.js").Stage} stage The exercise.
 * @param {object} answer The description of the student's shader.
 * @param {AbortSignal} signal Gives up, and rejects.
 * @returns {Promise<Verdict>} How it compares with the solution.
 */
export function grade(stage, answer, signal) {
  const graded = queue.then(async () => {
    signal.throwIfAborted();
    const marking = new Marking(stage, signal);
    try {
      return await marking.run(answer, stage.model.get("_solution"), stage.model.get("_settings"));
    } catch (error) {
      if (!marking.gpu.gl.isContextLost()) throw error;
      return turns(answer) > 1 ? HANGS : null;
    } finally {
      marking.dispose();
    }
  });
  queue = graded.catch(() => {});
  return graded.then(async (verdict) => {
    if (verdict) return verdict;
    // Something else lost the context. A browser refuses a new one for a moment.
    await new Promise((resolve) => setTimeout(resolve, 2000));
    return grade(stage, answer, signal);
  });
}
