// Finds out which of GLSL's undefined cases a picture depends on: it gives each another result, and looks for a change.

import { ANY_CASE } from "../../glsl/portable-library";
import type { Code } from "../../pipeline/pipeline";
import type { Comparison } from "./comparison";
import type { Check } from "./score";

/** A quarter of a trial's side. A case that changes only a few pixels there is not worth a word. */
const SIZE = { width: 128, height: 80 };

/** Their numbers. `comparison` gets the code on both sides, and `prepare` waits for its channels. */
export async function casesReliedOn(
  comparison: Comparison,
  code: Code,
  { trial, frames }: Check,
  prepare: () => Promise<void>,
  signal: AbortSignal,
) {
  await comparison.answer.load(code);
  await comparison.aim(code);
  await prepare();
  const changes = async (doubted: number) => {
    comparison.answer.doubted = doubted;
    await comparison.run({ ...trial, size: SIZE }, 0, frames, signal);
    comparison.answer.doubted = 0;
    return !(await comparison.count()).passed;
  };
  const possible = comparison.answer.undefinedCases;
  const relied = [];
  if (possible.length && (await changes(ANY_CASE))) {
    for (const number of possible) if (await changes(number)) relied.push(number);
  }
  return relied;
}
