// Draws the pictures that a sealed exercise keeps. teaching/sealing/recording.py asks for them.

import type { Code } from "../../pipeline/pipeline";
import { type Judge, triedFor } from "./judge";
import { filmOf, type Trial } from "./trials";

/** About as far as one GPU's sines are from another's. */
const OTHER_SINES = "#define sin(x) (sin(x) + 0.0003)\n#define cos(x) (cos(x) + 0.0003)\n";

/** The pictures are in the order that the trials number them, bottom row first. */
export async function record(judge: Judge) {
  const { comparison, task, facts, signal } = judge;
  const solution = task.solution as Code;
  const [first] = judge.trials;
  const blank = (trial: Trial): Trial => ({ ...trial, pictures: trial.checks.map(() => []) });
  const moves = facts.feedback || task.view || triedFor(judge.trials, facts.reads).some(({ needs }) => needs);
  const [trials, film] = [judge.trials.map(blank), moves ? blank(filmOf(first)) : null];

  await judge.pit({ ...solution, texts: { ...solution.texts, common: OTHER_SINES + solution.texts.common } });
  const isFragile = !(await judge.run([first])).every(({ isClose }) => isClose);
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
  return { seal: { facts, relies, trials, film }, isFragile, pictures };
}
