import { expect, test } from "vitest";
import { FUNCTIONS } from "../../nbsky/frontend/glsl/advice";
import { CANVAS, CHANNELS, SHADERTOY } from "../../nbsky/frontend/glsl/builtins";
import { COLOR, hexOf, nudged, numberAt, recolored } from "../../nbsky/frontend/ui/codemirror/literals";
import { REFERENCE } from "../../nbsky/frontend/ui/codemirror/reference";

test("every built-in has help", () => {
  const names = [...FUNCTIONS, ...CANVAS, ...CHANNELS, ...Object.keys(SHADERTOY)];
  expect(names.filter((name) => !REFERENCE.has(name))).toEqual([]);
});

test.each([
  ["a = -0.5;", 6, "-0.5"],
  ["a = b -0.5;", 8, "0.5"],
  ["vec3(.5, 1.)", 10, "1."],
  ["vec3(x)", 3, undefined],
  ["1.5e-3 + 7u", 6, undefined],
])("the number in %s at %d is %s", (line, column, text) => expect(numberAt(line, column)?.text).toBe(text));

test.each([
  ["0.5", 10, "0.60"],
  ["1.", -100, "0.00"],
  ["0.005", 3, "0.0053"],
  ["360.0", -1, "359.0"],
  ["4", 20, "6"],
  ["0.125", 0.2, "0.125"],
])("%s moved by %d steps is %s", (text, steps, moved) => expect(nudged(text, steps)).toBe(moved));

test("a colour comes back from its text as it was picked", () => {
  const found = "vec4(1.0, .5,0., 1.0) vec3(0, 1, 0) vec3(0.2, 2.0, 0.1) // #1F8AD6".match(COLOR)!;
  expect(found.map(hexOf)).toEqual(["#ff8000", "#1f8ad6"]);
  expect(recolored(found[0], "#ff0033")).toBe("1.0, 0.0,0.2");
  for (let level = 0; level < 256; level++) {
    const hex = `#00${level.toString(16).padStart(2, "0")}ff`;
    expect(hexOf(recolored(found[0], hex))).toBe(hex);
  }
});
