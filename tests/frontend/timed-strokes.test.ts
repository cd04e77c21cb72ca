import { expect, test } from "vitest";
import { wrapped } from "../../nbsky/frontend/ui/lettering";
import { TimedStrokes } from "../../nbsky/frontend/widgets/reveal/timed-strokes";

const path = (...numbers: number[]) => numbers.flatMap((x, at) => (at % 2 ? [] : [[x, numbers[at + 1]]]));

test("a stroke keeps an even speed on screen, and turns at its corners", () => {
  const strokes = new TimedStrokes<string>();
  strokes.add(path(0, 0, 0.5, 0, 0.5, 0, 0.5, 1), 4, "brush", 2);
  expect(strokes.advance(1)[0].segments).toEqual([[0, 0, 0.25, 0]]);
  expect(strokes.advance(2)[0].segments.map((segment) => segment.slice(2))).toEqual(path(0.5, 0, 0.5, 0, 0.5, 0.5));
  expect(strokes.advance(1)[0].segments).toEqual([[0.5, 0.5, 0.5, 1]]);
  expect(strokes.drawing).toBe(false);
});

test("time that one stroke leaves over goes to the next, and a dot is held", () => {
  const strokes = new TimedStrokes<string>();
  strokes.add(path(0.3, 0.3), 1, "dot", 1);
  strokes.add(path(0, 0, 1, 0), 1, "line", 1);
  expect(strokes.advance(1.25)).toEqual([
    { brush: "dot", segments: [[0.3, 0.3, 0.3, 0.3]] },
    { brush: "line", segments: [[0, 0, 0.25, 0]] },
  ]);
});

test("a caption breaks between words, and within one only if it must", () => {
  const lines = (text: string) => wrapped(text, (line) => line.length <= 7);
  expect(lines("one two,\nthree four")).toEqual(["one two,", "three", "four"]);
  expect(lines("abcdefghij")).toEqual(["abcdefg", "hij"]);
});
