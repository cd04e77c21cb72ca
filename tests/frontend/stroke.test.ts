import { expect, test } from "vitest";
import { Stroke } from "../../nbsky/frontend/widgets/reveal/stroke";

function follow(points: number[][], interval = 16) {
  const stroke = new Stroke();
  return points.map(([x, y], at) => stroke.to(x, y, at * interval));
}

const onCircle = (degrees: number) => [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];

test("a stroke starts with a dot, and a corner stays sharp", () => {
  expect(follow([0, 1, 1].map((x, at) => [x, at >> 1]))).toEqual([[[0, 0, 0, 0]], [[0, 0, 1, 0]], [[1, 0, 1, 1]]]);
});

test("a few points of a fast circle give the circle, with no gaps", () => {
  const segments = follow([0, 40, 80, 120].map(onCircle)).slice(2).flat();
  for (const [x, y] of segments) expect(Math.hypot(x, y)).toBeCloseTo(1, 2);
  segments.slice(1).forEach(([x], at) => expect(x).toBeCloseTo(segments[at][2], 9));
  expect(segments.length).toBeGreaterThan(10);
});

test("after a rest it sets off straight", () => {
  expect(follow([0, 40, 80].map(onCircle), 1000).at(-1)).toHaveLength(1);
});
