import { expect, test } from "vitest";
import { countMarks, MOST_EDGES, verdictOf } from "../../nbsky/frontend/widgets/exercise/score";
import { trials } from "../../nbsky/frontend/widgets/exercise/trials";

const READS = { clock: false, pointer: false, feedback: false, rate: false };
const [first, second] = trials(READS, [{}]);

/** Runs of pixels, each a count, a difference in colour and a mark. */
function result(runs: number[][], trial = first, varies = 255) {
  const pixels = runs.flatMap(([count, gap, mark]) => Array(count).fill([gap, varies, 255, mark]).flat());
  return { ...countMarks(pixels, MOST_EDGES.drawn), trial, frames: 1 };
}
const off = (count: number, gap = 200) => [
  [1000 - count, 0, 0],
  [count, gap, 3],
];

test("the score is the share of the way from the starter", () => {
  const { distance } = result(off(400));
  const scores = [off(400), off(100), off(400, 100), off(900)].map((runs) => verdictOf([result(runs)], distance).score);
  expect(scores).toEqual([0, 0.75, 0.5, 0]);
});

test("one flat colour earns nothing", () => {
  expect(verdictOf([result(off(100), first, 0)], result(off(400)).distance).score).toBe(0);
});

test("only a pass scores 1, and a later failure says when", () => {
  expect(verdictOf([result(off(0))], 100).score).toBe(1);
  expect(verdictOf([result(off(0)), result(off(5), second)], 1000)).toMatchObject({
    score: 0.99,
    feedback: "It matches at first, but not on a canvas of another size.",
    check: { trial: second },
  });
});

test("only what the code reads is varied", () => {
  const times = (changes: object) => new Set(trials({ ...READS, ...changes }, [{}]).map(({ time }) => time)).size;
  expect([times({}), times({ clock: true })]).toEqual([1, 5]);
});
