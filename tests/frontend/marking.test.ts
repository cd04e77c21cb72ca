import { expect, test } from "vitest";
import { countMarks, verdictOf } from "../../nbsky/frontend/widgets/exercise/score";
import { trials } from "../../nbsky/frontend/widgets/exercise/trials";

/** Runs of pixels, each a count, the target's grey and a mark. */
const marks = (...runs: number[][]) =>
  countMarks(runs.flatMap(([count, grey, mark]) => Array(count).fill([grey, grey, grey, mark]).flat()));

test("plain background earns nothing", () => {
  expect(marks([990, 0, 0], [10, 255, 2])).toMatchObject({ passed: false, share: 0 });
  expect(marks([900, 0, 0], [50, 255, 0], [50, 255, 2]).share).toBe(0.5);
});

test("only a pass scores 1, and a later failure says when", () => {
  const [right, nearly] = [marks([1000, 0, 0]), marks([9000, 0, 0], [5000, 255, 0], [5, 255, 2])];
  expect(verdictOf([right]).score).toBe(1);
  expect(verdictOf([right, { ...nearly, unless: "later" }])).toMatchObject({
    score: 0.99,
    feedback: "It matches at first, but not later.",
  });
});

test("only what the code reads is varied", () => {
  const reads = { clock: false, pointer: false, feedback: false, rate: false };
  const times = (changes: object) => new Set(trials({ ...reads, ...changes }, [{}]).map(({ time }) => time)).size;
  expect([times({}), times({ clock: true })]).toEqual([1, 5]);
});
