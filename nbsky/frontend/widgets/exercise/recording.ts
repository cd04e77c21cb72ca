// Draws the pictures that a sealed exercise keeps. teaching/sealing/recording.py asks for them.

import type { Code } from "../../pipeline/pipeline";
import { type Judge, triedFor } from "./judge";
import { filmOf, type Trial } from "./trials";

/** About as far as one GPU is from another. */
const OTHER_GPUS = {
  sines: "#define sin(x) (sin(x) + 0.0003)\n#define cos(x) (cos(x) + 0.0003)\n",
  mipmaps: "#define texture(sampler, place) texture(sampler, place, 0.3)\n",
};

/** The key of what another GPU would draw otherwise, if anything. Code that a macro does not fit is let through. */
async function fragility(judge: Judge, solution: Code) {
  for (const [name, macros] of Object.entries(OTHER_GPUS)) {
    const texts = { ...solution.texts, common: macros + solution.texts.common };
    if (!(await judge.pit({ ...solution, texts }))) continue;
    const results = await judge.run(
      judge.trials.slice(0, 3).map((trial) => ({ ...trial, checks: trial.checks.slice(0, 1) })),
    );
    if (results.some((result) => !(name === "sines" ? result.isClose : result.passed))) return name;
  }
  return null;
}

/** The pictures are in the order that the trials number them, bottom row first. */
export async function record(judge: Judge) {
  const { comparison, task, facts, signal } = judge;
  const solution = task.solution as Code;
  const [first] = judge.trials;
  const blank = (trial: Trial): Trial => ({ ...trial, pictures: trial.checks.map(() => []) });
  const moves = facts.feedback || task.view || triedFor(judge.trials, facts.reads).some(({ needs }) => needs);
  const [trials, film] = [judge.trials.map(blank), moves ? blank(filmOf(first)) : null];

  const fragile = await fragility(judge, solution);
  const relies = await judge.reliedOnBy(solution, { trial: first, frames: first.checks.at(-1)! });

  const pictures = [];
  for (const code of [solution, ...task.mistakes.map(({ reference }) => reference as Code)]) {
    await judge.pit(code);
    await comparison.aim(code);
    await judge.prepare();
    for (const { pictures: numbers, ...trial } of film && code === solution ? [...trials, film] : trials) {
      for (const [index, frames] of trial.checks.entries()) {
        await comparison.run(trial, trial.checks[index - 1] ?? 0, frames, signal);
        numbers![index].push(pictures.length);
        pictures.push({ ...trial.size, bytes: await comparison.readTarget() });
      }
    }
  }
  return { seal: { facts, relies, trials, film }, fragile, pictures };
}
