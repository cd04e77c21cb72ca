import { expect, test } from "vitest";
import { parseNumber, readout } from "../../nbsky/frontend/platform/numbers";

test.each([
  [0.95, 0.001, "0.950"],
  [0.9500000000000001, 0.001, "0.950"],
  [12.34, 1, "12.34"],
  [37.51234567, 1, "38"],
  [0.000123456789, 0.01, "0.00012"],
  [1e-9, 0.01, "1e-9"],
  [0, 0.1, "0.0"],
])("%d, on a slider of step %d, reads %s", (value, step, text) => expect(readout(value, step)).toBe(text));

test("numbers are read as people type them", () => {
  expect(["0,5", " \u22123 ", "1e2", "", "abc"].map(parseNumber)).toEqual([0.5, -3, 100, NaN, NaN]);
});
