// What is tried, and in what order, to reach a verdict on one answer.

import { same } from "../../platform/json";
import { CLOCK_UNIFORMS, HOVER_UNIFORMS } from "../../pipeline/inputs";
import type { MeshView } from "../../pipeline/mesh";
import type { Code, Pipeline } from "../../pipeline/pipeline";
import type { Comparison, Reference, Rules } from "./comparison";
import { casesReliedOn } from "./reliance";
import * as score from "./score";
import type { Check, Result, Verdict } from "./score";
import type { Facts } from "./seal";
import { type Slip, slipsIn } from "./slips";
import { type Trial, trials, twinsOf, type Viewpoint } from "./trials";

export interface Task extends Rules {
  answer: Code;
  starter: Code;
  solution: Reference;
  /** The teacher's known wrong answers. */
  mistakes: { reference: Reference; words: string }[];
  settings: Trial["uniforms"][];
  view?: Viewpoint;
  mesh?: MeshView;
  /** Whether to go on to trials that no student has seen. They need the solution. */
  unseen?: boolean;
}

const BLACK = { texts: { image: "void mainImage(out vec4 color, in vec2 pixel) { color = vec4(0); }" } };
const [TIME, POINTER] = ["the time", "the pointer"];

/** How far each exercise's starter is from its target, under the trials that some answer got. */
const starters = new Map<string, number>();
/** The exercises whose starter has been seen to fail. */
const sound = new Set<string>();

/** Of the trials, those that could tell apart code that reads these inputs. */
export const triedFor = (all: Trial[], reads: string[]) =>
  all.filter(({ needs }) => !needs || reads.includes({ clock: TIME, pointer: POINTER }[needs]));

/** The comparison has the answer and is aimed at the solution. `prepare` waits for the channels of newly loaded code. */
export class Judge {
  readonly facts: Facts;
  /** For any answer. */
  readonly trials: Trial[];
  readonly #exercise: string;

  constructor(
    readonly comparison: Comparison,
    readonly task: Task,
    readonly prepare: () => Promise<void>,
    readonly signal: AbortSignal,
  ) {
    const { target } = comparison;
    const { starter, solution, settings, view, mesh, tolerance, seal } = task;
    const [feedback, rate] = [target.hasFeedback, target.uses("iTimeDelta", "iFrameRate", "u_delta")];
    this.facts = seal?.facts ?? { feedback, picture: target.readsPicture, reads: this.#readBy(target) };
    this.trials = seal?.trials ?? trials({ clock: true, pointer: true, feedback, rate }, settings, view);
    this.#exercise = JSON.stringify([starter, solution, seal?.album, settings, tolerance, mesh?.shape().source?.uuid]);
  }

  /** In words. */
  #readBy(pipeline: Pipeline) {
    const inputs = Object.keys(this.task.settings[0]).map((name): [string, string[]] => [name, [name]]);
    inputs.push([TIME, CLOCK_UNIFORMS], [POINTER, ["iMouse", ...HOVER_UNIFORMS]]);
    return inputs.filter(([, names]) => pipeline.uses(...names)).map(([words]) => words);
  }

  /** It stops at the first result that `stops` is true of. */
  async run(all: Trial[], stops?: (result: Result) => boolean, slip?: Slip) {
    const results: Result[] = [];
    for (const trial of all) {
      for (const [index, frames] of trial.checks.entries()) {
        await this.comparison.run(trial, trial.checks[index - 1] ?? 0, frames, this.signal);
        results.push({ ...(await this.comparison.count(slip)), trial, frames });
        if (stops?.(results.at(-1)!)) return results;
      }
    }
    return results;
  }

  async #matches(all: Trial[], slip?: Slip) {
    return (await this.run(all, ({ passed }) => !passed, slip)).at(-1)!.passed;
  }

  /** A starter with blanks to fill in does not compile, and counts as a black picture. Returns whether it compiles. */
  async #load(pipeline: Pipeline, code: Code) {
    await pipeline.load(code);
    const compiles = !pipeline.errors.length;
    if (!compiles) await pipeline.load(BLACK);
    await this.prepare();
    return compiles;
  }

  /** Put some code in the answer's place, against the solution. */
  async pit(code: Code) {
    await this.comparison.aim(this.task.solution);
    return this.#load(this.comparison.answer, code);
  }

  /** The starter's distance. Only an answer that fails needs it, and `results` are its own if it is the answer. */
  async #start(all: Trial[], results?: Result[]) {
    const key = this.#exercise + JSON.stringify(all);
    if (!starters.has(key)) {
      if (!results) await this.pit(this.task.starter);
      results ??= await this.run(all);
      starters.set(key, score.distanceOf(results));
      if (results.some(({ passed }) => !passed)) sound.add(this.#exercise);
    }
    return starters.get(key)!;
  }

  /** A starter may draw the target and still fail, by an operation that has no value. */
  async #isSound(all: Trial[]) {
    const { starter } = this.task;
    if (!sound.has(this.#exercise) && (await this.pit(starter))) {
      const own = score.verdictOf(await this.run(all, ({ passed }) => !passed), 0);
      if (own.passed && (await this.#noted(starter, own)).passed) return false;
    }
    sound.add(this.#exercise);
    return true;
  }

  /** The numbers of the undefined cases that some code's picture relies on. */
  reliedOnBy(code: Code, check: Check) {
    return casesReliedOn(this.comparison, code, check, this.prepare, this.signal);
  }

  async #noted(code: Code, verdict: Verdict) {
    const { solution, seal } = this.task;
    const relied = await this.reliedOnBy(code, verdict.check!);
    const valueless = verdict.passed ? relied.filter(score.hasNoValue) : [];
    // A student may do whatever the solution does.
    const allowed = seal?.relies ?? (valueless.length ? await this.reliedOnBy(solution as Code, verdict.check!) : []);
    const needsValues = valueless.some((each) => !allowed.includes(each));
    return score.withNotes(verdict, relied, needsValues);
  }

  /** One that explains the check that failed, and all the others. */
  async #slip(all: Trial[], { trial, frames }: Check) {
    const { comparison, task } = this;
    await this.#load(comparison.starter, task.starter);
    await comparison.run(trial, 0, frames, this.signal);
    for (const slip of slipsIn(await comparison.read(), task.tolerance))
      if (await this.#matches(all, slip)) return slip;
    comparison.starter.dispose(); // Or it would be drawn in every trial from here on.
  }

  /** The number of the first known mistake that draws what the answer does. */
  async #mistake(all: Trial[]) {
    for (const [at, { reference }] of this.task.mistakes.entries()) {
      if ((await this.comparison.aim(reference)).length) continue;
      await this.prepare();
      if (await this.#matches(all)) return at;
    }
  }

  async #unseen(seen: Verdict, all: Trial[], slip?: Slip) {
    const isWhole = seen.passed || Boolean(slip);
    const twins = twinsOf(all, JSON.stringify((this.task.solution as Code).texts), isWhole);
    await this.pit(this.task.answer);
    const isOff = ({ isClose }: Result) => !isClose;
    if (isWhole && !(await this.run(twins, isOff, slip)).some(isOff)) return seen;
    const results = await this.run(twins);
    return score.withUnseen(seen, score.verdictOf(results, await this.#start(twins)), isWhole);
  }

  async verdict() {
    const { comparison, task, facts } = this;
    const [reads, mayRely] = [this.#readBy(comparison.answer), comparison.answer.undefinedCases.length > 0];
    const all = triedFor(this.trials, [...facts.reads, ...reads]);
    const results = await this.run(all);
    const [isStarter, passes] = [same(task.answer, task.starter), results.every(({ passed }) => passed)];
    const start = passes ? 0 : await this.#start(all, isStarter ? results : undefined);
    if (!(await this.#isSound(all))) return score.STARTER_PASSES;

    const unread = facts.reads.filter((each) => !reads.includes(each));
    let verdict = score.verdictOf(results, start, unread);
    let slip;
    if (!passes && !isStarter) {
      await this.pit(task.answer);
      slip = await this.#slip(all, verdict.check!);
      const mistake = await this.#mistake(all);
      if (slip) verdict = score.withSlip(verdict, slip);
      if (mistake !== undefined) verdict = { ...verdict, mistake, feedback: task.mistakes[mistake].words };
    }
    if (task.unseen && !task.seal && verdict.score) verdict = await this.#unseen(verdict, all, slip);
    if (mayRely) verdict = await this.#noted(task.answer, verdict);
    return isStarter && !verdict.passed ? { ...verdict, score: 0 } : verdict;
  }
}
